// Merges instructions that set $m0 to the same constant, and lifts the remaining ones in their blocks.
#ifndef MF_PASSES_SGPR_COPIES_M0_H
#define MF_PASSES_SGPR_COPIES_M0_H

#include "ir/ir.h"

void mf_merge_m0_inits(mf_function *f, mf_arena *scratch);

#endif
