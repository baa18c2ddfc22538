// Making a constant again where it is read, so that it holds no register on the way there.
#ifndef MF_PASSES_SCHEDULER_CONSTANTS_H
#define MF_PASSES_SCHEDULER_CONSTANTS_H

#include "passes/scheduler/graph.h"

// The instruction that makes the register from immediates alone, if nothing else writes it; or none.
mf_inst mf_constant_def(const mf_function *f, mf_reg reg);

// Does nothing unless that can bring every region within the limit. Returns the number of constants that it
// took, and if there are any, the regions and the liveness are out of date.
uint32_t mf_rematerialise(mf_function *f, mf_arena *scratch, const mf_regions *regions,
                          const mf_liveness *liveness, mf_pressure limit, mf_pressure goal);

#endif
