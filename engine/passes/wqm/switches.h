// The C half of specs/wqm.spec: where in each block the mode switches go. The spec says which modes each
// instruction allows, and what a switch consists of.
#ifndef MF_PASSES_WQM_SWITCHES_H
#define MF_PASSES_WQM_SWITCHES_H

#include "solver/extern.h"

extern const mf_extern mf_wqm_externs[];

#endif
