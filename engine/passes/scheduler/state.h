// What the steps of the scheduler share, for one function. Its arena owns it all.
#ifndef MF_PASSES_SCHEDULER_STATE_H
#define MF_PASSES_SCHEDULER_STATE_H

#include "passes/scheduler/plan.h"

typedef struct {
  mf_plan plan;
  unsigned waves;  // that it is likely to have once registers are allocated
  int32_t spilled; // lanes of VGPRs, likewise
} mf_choice;

typedef struct {
  mf_function *f;
  const mf_run_settings *settings;
  const mf_steering *steering;
  mf_arena *arena;
  mf_budget budget;
  const mf_liveness *liveness; // NULL if too many values are live to list them
  mf_regions regions;
  mf_pressure incoming_peak;
  mf_pressure peak; // of the regions' leanest orders
  unsigned waves;   // that the plans aim at
  const mf_region_plan *committed;
  mf_choice chosen; // with no waves until a plan has been chosen for these regions
  uint32_t rematerialised;
} mf_scheduling;

// Finds the regions of the function as it now is, a lean order for each, and the waves that those allow.
void mf_settle_occupancy(mf_scheduling *p);
// Chooses the fastest plan among those that are likely to keep most waves. It commits the plans that it
// tries.
void mf_choose_plan(mf_scheduling *p);
// Puts the function's instructions in the plan's order.
void mf_commit_plan(mf_scheduling *p, const mf_plan *plan);
// Puts them back in the order in which the regions were found.
void mf_revert_plan(mf_scheduling *p);
unsigned mf_likely_vgprs(const mf_scheduling *p);

#endif
