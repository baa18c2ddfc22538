// The model that judges an order: one wave that issues in order, and stalls for results and busy pipes.
#ifndef MF_PASSES_SCHEDULER_COST_H
#define MF_PASSES_SCHEDULER_COST_H

#include "passes/scheduler/region.h"

typedef struct {
  int32_t cycles;   // until the last node has issued
  int32_t overhang; // for which later code will still wait
  int32_t clauses;  // the cycles that starting its memory clauses costs
} mf_duration;

// Sets the cycle at which each node issues.
mf_duration mf_time_order(const mf_region *region, const mf_node *order, int32_t *issued_at);

// No order has fewer `cycles`: each node takes its issue slot, and the longest chain its time. `ready_at` is
// scratch space.
int32_t mf_least_cycles(const mf_region *region, int32_t *ready_at);
// No order has fewer `clauses`.
int32_t mf_least_clause_cycles(const mf_region *region);

static inline int32_t mf_total_cycles(mf_duration duration) {
  return duration.cycles + duration.overhang + duration.clauses;
}

typedef struct {
  mf_pressure peak;
  int64_t area; // the sum of the VGPR pressures at each node
} mf_profile;

// `seen` is scratch space, with a number for each range.
mf_profile mf_profile_order(const mf_region *region, const mf_node *order, uint32_t *seen);

#endif
