// A plan is an order for every region of a function, made for one limit on registers.
#ifndef MF_PASSES_SCHEDULER_PLAN_H
#define MF_PASSES_SCHEDULER_PLAN_H

#include "passes/scheduler/graph.h"
#include "passes/scheduler/search.h"

typedef struct {
  mf_region_plan *regions;
  mf_plan_terms terms;
  mf_pressure peak;
  int64_t cycles;       // as if each region ran once, in layout order
  int64_t least_cycles; // of any plan, given when results arrive in this one
  bool is_tight;
} mf_plan;

// Keeps what it can of an earlier plan, if there is one. The arena owns the result.
mf_plan mf_make_plan(mf_arena *arena, const mf_function *f, const mf_regions *regions, mf_plan_terms terms,
                     const mf_plan *earlier);

#endif
