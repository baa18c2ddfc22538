// The search for a region's order. Each function tries several and keeps the best by the model. The region's
// own order competes too, and wins a tie.
#ifndef MF_PASSES_SCHEDULER_SEARCH_H
#define MF_PASSES_SCHEDULER_SEARCH_H

#include "analysis/budget.h"
#include "passes/scheduler/region.h"

typedef struct {
  const mf_node *order;
  mf_pressure peak;
  int32_t cycles;
  bool is_tight; // a faster order would have passed the limit
} mf_region_schedule;

enum { MF_LAST_VARIATION = 4 };

typedef struct {
  mf_pressure limit;
  int32_t spill_level; // the VGPR pressure above which the allocator spills
  unsigned variation;  // each gives another order to a region that is tight
  bool avoids_clauses; // each load follows the code for its address, and is not gathered with others
} mf_schedule_terms;

// Seeks the order that allows most waves, up to `waves`, and among those the one that exceeds `goal` least.
// Sets the region's order and peak.
void mf_lower_pressure(mf_arena *arena, mf_region *region, const mf_budget *budget, unsigned waves,
                       mf_pressure goal);
// Seeks fewest cycles within the limit, or within the region's peak where that is higher. The arena owns the
// order, and the caller is left to count its cycles.
mf_region_schedule mf_hide_latency(mf_arena *arena, const mf_region *region, mf_schedule_terms terms);

#endif
