// How many waves of a function fit on a SIMD, and how many registers each may then have.
#ifndef MF_ANALYSIS_BUDGET_H
#define MF_ANALYSIS_BUDGET_H

#include "analysis/pressure.h"
#include "ir/limits.h"

enum { MF_MOST_WAVES = 20 };

typedef struct {
  const mf_subtarget *subtarget;
  // What LDS, the work-group size and "amdgpu-waves-per-eu" allow. The allocator spills to reach the fewest.
  unsigned fewest_waves, most_waves;
  unsigned fewest_useful_waves; // to which a function that waits on memory may come down
  bool is_callee, waits_on_memory;
  // For each number of waves: the registers of each kind, and the size of a file that VGPRs and AGPRs share.
  mf_pressure limits[MF_MOST_WAVES + 1];
  int32_t vectors[MF_MOST_WAVES + 1];
} mf_budget;

mf_budget mf_budget_of(const mf_function *f);
unsigned mf_waves_at(const mf_budget *budget, mf_pressure peak);
// The most that so many waves can have. Where VGPRs and AGPRs share a file, the AGPRs of `peak` come first.
mf_pressure mf_hard_limit(const mf_budget *budget, unsigned waves, mf_pressure peak);
// The same, less the registers that a callee would have to save, and some SGPRs for alignment and later
// passes.
mf_pressure mf_limit_to_plan_for(const mf_budget *budget, unsigned waves, mf_pressure peak);
// The same, less some VGPRs, so that an order which reaches it has room for hiding latency.
mf_pressure mf_pressure_goal(const mf_budget *budget, unsigned waves, mf_pressure peak);
// Whether llc will keep the addresses of a clause live throughout it, at a cost in registers.
bool mf_holds_clauses(const mf_budget *budget, unsigned waves);

#endif
