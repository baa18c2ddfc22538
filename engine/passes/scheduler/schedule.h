// A schedule is an order for every region of a function, made for one limit on registers.
#ifndef MF_PASSES_SCHEDULER_SCHEDULE_H
#define MF_PASSES_SCHEDULER_SCHEDULE_H

#include "passes/scheduler/graph.h"
#include "passes/scheduler/search.h"

typedef struct {
  mf_region_schedule *regions;
  mf_schedule_terms terms;
  mf_pressure peak;
  int64_t cycles;       // as if each region ran once, in layout order
  int64_t least_cycles; // of any schedule, given when results arrive in this one
  bool is_tight;        // some region is
} mf_schedule;

// Keeps what it can of an earlier schedule, if there is one. The arena owns the result.
mf_schedule mf_make_schedule(mf_arena *arena, const mf_function *f, const mf_regions *regions,
                             mf_schedule_terms terms, const mf_schedule *earlier);

#endif
