// The search for a region's order. Each function tries several, and keeps the best by the model in the
// region's `order` and `peak`. The one that is there competes too, and wins a tie.
#ifndef MF_PASSES_SCHEDULER_SEARCH_H
#define MF_PASSES_SCHEDULER_SEARCH_H

#include "passes/scheduler/budget.h"

// Seeks most waves, up to `waves`, and then least pressure beyond the goal.
void mf_lower_pressure(mf_arena *arena, mf_region *region, const mf_budget *budget, unsigned waves,
                       mf_pressure goal);
// Seeks fewest cycles within the limit, or within the region's peak where that is higher.
void mf_hide_latency(mf_arena *arena, mf_region *region, mf_pressure limit);

#endif
