// What the steps of the scheduler share, for one function. Its arena owns it all.
#ifndef MF_PASSES_SCHEDULER_STATE_H
#define MF_PASSES_SCHEDULER_STATE_H

#include "passes/scheduler/schedule.h"

typedef struct {
  mf_schedule schedule;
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
  mf_pressure peak; // of the regions' low-pressure orders
  unsigned waves;   // that the schedules aim at
  const mf_region_schedule *committed;
  mf_choice chosen; // with no waves until a schedule has been chosen for these regions
  uint32_t rematerialised;
} mf_scheduling;

// Finds the regions of the function as it now is, a low-pressure order for each, and the waves that those
// allow.
void mf_find_occupancy(mf_scheduling *p);
// Chooses the fastest schedule among those that are likely to keep most waves. It commits the schedules that
// it tries.
void mf_choose_schedule(mf_scheduling *p);
// Puts the function's instructions in the schedule's order.
void mf_commit_schedule(mf_scheduling *p, const mf_schedule *schedule);
// Puts them back in the order in which the regions were found.
void mf_revert_schedule(mf_scheduling *p);
unsigned mf_likely_vgprs(const mf_scheduling *p);

#endif
