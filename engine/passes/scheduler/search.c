#include "passes/scheduler/search.h"

#include "passes/scheduler/cost.h"
#include "passes/scheduler/list.h"

enum {
  VECTOR_LOADS = 1 << MF_VECTOR_LOAD,
  LOADS = VECTOR_LOADS | 1 << MF_SCALAR_LOAD | 1 << MF_LDS_LOAD,
  VECTOR_STORES = 1 << MF_VECTOR_STORE,
  STORES = VECTOR_STORES | 1 << MF_LDS_STORE,
};

typedef struct {
  mf_arena *arena;
  mf_region *region;
  uint32_t *seen;
  int32_t *issued_at;
} search;

typedef struct {
  const mf_node *order;
  mf_pressure peak;
} candidate;

static search start_search(mf_arena *parent, mf_region *region) {
  mf_arena *arena = mf_arena_child(parent);
  return (search){arena, region, MF_NEW(arena, uint32_t, region->ranges.count),
                  MF_NEW(arena, int32_t, region->count)};
}

static candidate current(const search *s) {
  mf_node *order = MF_NEW(s->arena, mf_node, s->region->count);
  return (candidate){memcpy(order, s->region->order, s->region->count * sizeof *order), s->region->peak};
}

static void adopt(const search *s, candidate best) {
  memcpy(s->region->order, best.order, s->region->count * sizeof *best.order);
  s->region->peak = best.peak;
}

static candidate attempt(const search *s, mf_attempt_terms terms) {
  mf_node *order = MF_NEW(s->arena, mf_node, s->region->count);
  mf_arena *scratch = mf_arena_child(s->arena);
  mf_list_schedule(scratch, s->region, &terms, order);
  mf_arena_free(scratch);
  return (candidate){order, mf_peak_pressure(s->region, order, s->seen)};
}

// Lower is better. A vector register that spills costs memory, and a scalar one only a lane.
static int64_t strain(const mf_budget *budget, unsigned waves, mf_pressure goal, mf_pressure peak) {
  int64_t lost_waves = mf_greater(0, (int32_t)waves - (int32_t)mf_waves_at(budget, peak));
  int64_t excess = 0;
  for (int file = 0; file < MF_FILE_COUNT; file++)
    excess += (int64_t)mf_greater(0, peak.of[file] - goal.of[file]) * (file == MF_SGPRS ? 1 : 4);
  return (lost_waves << 40) + excess;
}

// Each opening gives an order of its own shape, which sweeps that take only harmless nodes early then
// tighten.
static candidate least_pressure(const search *s, const mf_budget *budget, unsigned waves, mf_pressure goal) {
  static const mf_tactic openings[] = {
      {MF_BOTTOM, MF_NO_GROWTH, 0, 0}, {MF_BOTTOM, MF_LEAST_GROWTH, 0, 0}, {MF_BOTTOM, MF_DEPTH_FIRST, 0, 0},
      {MF_TOP, MF_LEAST_GROWTH, 0, 0}, {MF_TOP, MF_DEPTH_FIRST, 0, 0},
  };
  candidate best = current(s);
  int64_t least = strain(budget, waves, goal, best.peak);
  for (size_t index = 0; index < MF_COUNT(openings) && least; index++) {
    mf_attempt_terms terms = {best.order, openings[index], goal, false};
    for (int sweep = 0; sweep < 3 && least; sweep++) {
      candidate next = attempt(s, terms);
      int64_t found = strain(budget, waves, goal, next.peak);
      if (found < least) {
        best = next;
        least = found;
      }
      terms.plan = next.order;
      terms.tactic = (mf_tactic){.from = mf_other_end(terms.tactic.from), .aim = MF_NO_GROWTH};
    }
  }
  return best;
}

void mf_lower_pressure(mf_arena *arena, mf_region *region, const mf_budget *budget, unsigned waves,
                       mf_pressure goal) {
  if (region->count < 2 || mf_pressure_within(region->peak, goal))
    return;
  search s = start_search(arena, region);
  adopt(&s, least_pressure(&s, budget, waves, goal));
  mf_arena_free(s.arena);
}

typedef struct {
  search search;
  mf_pressure limit;
  bool is_tight; // some order has passed the limit, so the rest are bound to it from the start
  candidate best;
  int64_t least;
} race;

// Cycles decide, and then registers.
static int64_t slowness(const search *s, candidate c) {
  int64_t cycles = mf_total_cycles(mf_time_order(s->region, c.order, s->issued_at));
  return cycles * 1024 + c.peak.of[MF_VGPRS];
}

static candidate enter(race *r, candidate plan, mf_tactic tactic) {
  candidate next = attempt(&r->search, (mf_attempt_terms){plan.order, tactic, r->limit, r->is_tight});
  if (!r->is_tight && !mf_pressure_within(next.peak, r->limit)) {
    r->is_tight = true;
    next = attempt(&r->search, (mf_attempt_terms){plan.order, tactic, r->limit, true});
  }
  if (!mf_pressure_within(next.peak, r->limit))
    return plan;
  int64_t found = slowness(&r->search, next);
  if (found < r->least) {
    r->best = next;
    r->least = found;
  }
  return next;
}

// Going up gathers loads into clauses and leaves all else as late as may be, which saves registers. Going
// down then starts each clause as early as those registers allow, and fills the stalls.
static void run_heats(race *r, candidate plan) {
  uint8_t kept = (uint8_t)VECTOR_LOADS;
  uint8_t stores = (uint8_t)VECTOR_STORES;
  uint8_t loads = (uint8_t)LOADS;
  if (1) {
    candidate up = enter(r, plan, (mf_tactic){MF_BOTTOM, MF_CRITICAL_PATH, loads, 0});
    enter(r, up, (mf_tactic){MF_TOP, MF_CRITICAL_PATH, stores, kept});
  }
  if (1) {
    candidate up = enter(r, plan, (mf_tactic){MF_BOTTOM, MF_NO_STALL, loads, 0});
    enter(r, up, (mf_tactic){MF_TOP, MF_NO_STALL, stores, kept});
  }
  if (1)
    enter(r, plan, (mf_tactic){MF_TOP, MF_CRITICAL_PATH, 0, 0});
  for (int i = 0; i < 1; i++) {
    candidate up = enter(r, r->best, (mf_tactic){MF_BOTTOM, MF_CRITICAL_PATH, 0, kept | stores});
    enter(r, up, (mf_tactic){MF_TOP, MF_CRITICAL_PATH, 0, kept | stores});
  }
}

void mf_hide_latency(mf_arena *arena, mf_region *region, mf_pressure limit) {
  if (region->count < 2)
    return;
  race r = {.search = start_search(arena, region), .limit = mf_pressure_max(limit, region->peak)};
  candidate start = r.best = current(&r.search);
  r.least = slowness(&r.search, start);
  run_heats(&r, start);
  if (r.is_tight && 1) {
    candidate lean =
        attempt(&r.search, (mf_attempt_terms){start.order, {MF_TOP, MF_NO_GROWTH, 0, 0}, r.limit, true});
    lean =
        attempt(&r.search, (mf_attempt_terms){lean.order, {MF_BOTTOM, MF_LEAST_GROWTH, 0, 0}, r.limit, true});
    if (mf_pressure_within(lean.peak, r.limit))
      run_heats(&r, lean);
  }
  if (region->is_steered)
    r.best = enter(&r, r.best, (mf_tactic){MF_TOP, MF_CRITICAL_PATH, 0, 0});
  adopt(&r.search, r.best);
  mf_arena_free(r.search.arena);
}
