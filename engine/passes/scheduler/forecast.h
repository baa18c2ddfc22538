// What the pressure will be if the nodes that are not yet placed follow in the order of a guide.
//
// A scheduler that takes a node out of that order only when the forecast stays within a limit can never be
// trapped: the guide's next node is always safe. It is the banker's algorithm, with registers for money.
// Positions count from the end where work starts. The arena owns the memory.
#ifndef MF_PASSES_SCHEDULER_FORECAST_H
#define MF_PASSES_SCHEDULER_FORECAST_H

#include "passes/scheduler/region.h"

typedef struct {
  const mf_region *region;
  mf_end from;
  mf_pressure now;
  mf_pressure *change; // for each position, what placing its node next would do to `now`
  bool *is_placed;
  struct mf_forecast_range *ranges;
  uint32_t *positions;
  struct mf_forecast_span *tree;
  uint32_t leaves;
  bool *is_stale; // of each inner span
  uint32_t *stale, stale_count;
} mf_forecast;

// Without `looks_ahead` it keeps only `now` and `change`, which is faster.
mf_forecast mf_start_forecast(mf_arena *arena, const mf_region *region, const mf_node *guide, mf_end from,
                              bool looks_ahead);
void mf_forecast_place(mf_forecast *forecast, uint32_t position, mf_node node);
// The highest pressure from now until that position, and from now on. Both need `looks_ahead`.
mf_pressure mf_peak_before(mf_forecast *forecast, uint32_t position);
mf_pressure mf_peak_ahead(mf_forecast *forecast);

#endif
