// How many waves of a function fit on a SIMD, and how many registers each may then have.
#ifndef MF_PASSES_SCHEDULER_BUDGET_H
#define MF_PASSES_SCHEDULER_BUDGET_H

#include "passes/scheduler/region.h"

typedef struct {
  const mf_subtarget *subtarget;
  // What LDS, the work-group size and "amdgpu-waves-per-eu" allow. The allocator spills to reach the fewest.
  unsigned fewest_waves, most_waves;
  unsigned hidden_sgprs;           // $vcc and its like
  unsigned most_sgprs, most_vgprs; // that a wave may name
  bool is_callee, shares_file;
} mf_budget;

mf_budget mf_budget_of(const mf_function *f);
unsigned mf_waves_at(const mf_budget *budget, mf_pressure peak);
// The most that so many waves can have. Where VGPRs and AGPRs share a file, the AGPRs of `peak` come first.
mf_pressure mf_hard_limit(const mf_budget *budget, unsigned waves, mf_pressure peak);
// The same, less what the register allocator is likely to waste.
mf_pressure mf_safe_limit(const mf_budget *budget, unsigned waves, mf_pressure peak);

#endif
