// Merges instructions that set $m0 to the same constant, and lifts the remaining ones in their blocks.
#ifndef MF_PASSES_SGPR_COPIES_M0_H
#define MF_PASSES_SGPR_COPIES_M0_H

#include "solver/extern.h"

// `stops` is a def of the spec, which says of an instruction that no initialisation may pass it.
void mf_merge_m0_inits(mf_run *run, mf_datum stops);

#endif
