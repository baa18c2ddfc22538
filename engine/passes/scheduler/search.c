#include "passes/scheduler/search.h"

#include "passes/scheduler/cost.h"
#include "passes/scheduler/list.h"

enum {
  VECTOR_LOADS = 1 << MF_VECTOR_LOAD,
  LOADS = VECTOR_LOADS | 1 << MF_SCALAR_LOAD | 1 << MF_LDS_LOAD,
  STORES = 1 << MF_VECTOR_STORE | 1 << MF_LDS_STORE,
};

// Five ways to an order of low pressure. None is best for all regions.
static const mf_tactic low_pressure_tactics[] = {
    {.from = MF_BOTTOM, .heuristic = MF_NO_GROWTH},   {.from = MF_BOTTOM, .heuristic = MF_LEAST_GROWTH},
    {.from = MF_BOTTOM, .heuristic = MF_DEPTH_FIRST}, {.from = MF_TOP, .heuristic = MF_LEAST_GROWTH},
    {.from = MF_TOP, .heuristic = MF_DEPTH_FIRST},
};

typedef struct {
  const mf_node *order;
  mf_profile profile;
} candidate;

typedef struct {
  mf_arena *arena;
  const mf_region *region;
  mf_pressure limit;
  bool is_tight; // some order has passed the limit, so all later ones are held to it
  uint32_t *seen;
  int32_t *issued_at;
  candidate best;
  int64_t least;       // the score of `best`
  int64_t good_enough; // a score below it is so near the bound that the search ends
} search;

static candidate with_profile(const search *s, const mf_node *order) {
  return (candidate){order, mf_profile_order(s->region, order, s->seen)};
}

static search start_search(mf_arena *parent, const mf_region *region, mf_pressure limit) {
  mf_arena *arena = mf_arena_child(parent);
  search s = {arena,
              region,
              limit,
              .seen = MF_NEW(arena, uint32_t, region->ranges.count),
              .issued_at = MF_NEW(arena, int32_t, region->count),
              .least = INT64_MAX};
  s.best = with_profile(&s, region->order);
  return s;
}

static void consider(search *s, candidate c, int64_t score) {
  if (score < s->least) {
    s->best = c;
    s->least = score;
  }
}

static candidate reschedule(const search *s, candidate start, mf_tactic tactic) {
  mf_node *order = MF_NEW(s->arena, mf_node, s->region->count);
  mf_arena *scratch = mf_arena_child(s->arena);
  mf_list_schedule(scratch, s->region, &(mf_list_terms){start.order, tactic, s->limit, s->is_tight}, order);
  mf_arena_free(scratch);
  return with_profile(s, order);
}

// Pressure

// Lower is better. Orders are compared by how many waves short of `waves` their peak leaves the function.
// Among equals, each register above the search's limit counts, and so does the mean VGPR pressure, since a
// long stretch at high pressure is harder to allocate. VGPRs with_profile more: they spill to memory, and
// SGPRs only to the lanes of a VGPR.
static int64_t pressure_score(const search *s, const mf_budget *budget, unsigned waves, mf_profile profile) {
  enum { VECTOR_WEIGHT = 256, SCALAR_WEIGHT = 64, WAVE_SHIFT = 40 };
  int64_t score = (int64_t)mf_greater(0, (int32_t)waves - (int32_t)mf_waves_at(budget, profile.peak))
                  << WAVE_SHIFT;
  for (int file = 0; file < MF_FILE_COUNT; file++)
    score += (int64_t)mf_greater(0, profile.peak.of[file] - s->limit.of[file]) *
             (file == MF_SGPRS ? SCALAR_WEIGHT : VECTOR_WEIGHT);
  if (profile.peak.of[MF_VGPRS] > s->limit.of[MF_VGPRS])
    score += profile.area * VECTOR_WEIGHT / s->region->count;
  return score;
}

// Applies the tactic, and then reschedules from alternate ends, moving up only the nodes that need no more
// registers, for as long as that helps.
static void reduce_pressure(search *s, const mf_budget *budget, unsigned waves, mf_tactic tactic) {
  enum { MOST_SWEEPS = 3 };
  candidate latest = s->best;
  int64_t previous = INT64_MAX;
  for (int sweep = 0; sweep < MOST_SWEEPS && s->least; sweep++) {
    latest = reschedule(s, latest, tactic);
    int64_t score = pressure_score(s, budget, waves, latest.profile);
    consider(s, latest, score);
    if (score >= previous)
      return;
    previous = score;
    tactic = (mf_tactic){.from = mf_other_end(tactic.from), .heuristic = MF_NO_GROWTH};
  }
}

// Whether the best order loses a wave or spills, where what is live at the region's ends would not.
static bool could_do_better(const search *s, const mf_budget *budget, unsigned waves) {
  mf_pressure peak = s->best.profile.peak;
  mf_pressure floor = mf_pressure_max(s->region->pressure_at[MF_TOP], s->region->pressure_at[MF_BOTTOM]);
  unsigned reached = mf_waves_at(budget, peak);
  return (reached < waves && reached < mf_waves_at(budget, floor)) ||
         !mf_pressure_within(peak, mf_hard_limit(budget, budget->fewest_waves, peak));
}

// The order with the node, and all that must lie between it and that end, moved to that end.
static candidate shift(const search *s, const mf_node *order, mf_node node, mf_end end) {
  const mf_region *region = s->region;
  bool *goes = MF_NEW(s->arena, bool, region->count);
  uint32_t gone = 0;
  goes[node] = true;
  for (uint32_t position = region->count; position--;) {
    mf_node next = mf_node_at(region, order, end, position);
    gone += goes[next];
    MF_EACH_LINK (link, region, next, end)
      goes[link->node] |= goes[next];
  }
  mf_node *shifted = MF_NEW(s->arena, mf_node, region->count);
  uint32_t next_position[2] = {gone, 0};
  for (uint32_t position = 0; position < region->count; position++) {
    mf_node next = mf_node_at(region, order, end, position);
    uint32_t at = next_position[goes[next]]++;
    shifted[end == MF_TOP ? at : region->count - 1 - at] = next;
  }
  return (candidate){.order = shifted};
}

static bool misses_narrowly(const search *s, const mf_budget *budget, unsigned waves) {
  enum { FEW_LANES = 8 * MF_LANES_PER_REG };
  mf_pressure peak = s->best.profile.peak;
  unsigned reached = mf_waves_at(budget, peak);
  return reached < waves && could_do_better(s, budget, waves) &&
         peak.of[MF_VGPRS] <= mf_hard_limit(budget, reached + 1, peak).of[MF_VGPRS] + FEW_LANES;
}

// The five tactics all issue the loads in much the same sequence, and another may need fewer registers. This
// tries each load first and last, as far as a fixed amount of work allows.
static void resequence_loads(search *s, const mf_budget *budget, unsigned waves) {
  enum { MOST_WORK = 2048 };
  const mf_region *region = s->region;
  uint32_t tries = MOST_WORK / region->count;
  for (mf_node node = 0; node < region->count && tries && misses_narrowly(s, budget, waves); node++) {
    if (region->nodes[node].clause_kind != MF_VECTOR_LOAD && region->nodes[node].clause_kind != MF_LDS_LOAD)
      continue;
    tries--;
    for (mf_end end = MF_TOP; end <= MF_BOTTOM; end++) {
      candidate next = reschedule(s, shift(s, s->best.order, node, end),
                                  (mf_tactic){.from = MF_TOP, .heuristic = MF_NO_GROWTH});
      consider(s, next, pressure_score(s, budget, waves, next.profile));
    }
  }
}

void mf_lower_pressure(mf_arena *arena, mf_region *region, const mf_budget *budget, unsigned waves,
                       mf_pressure goal) {
  if (region->count < 2 || mf_pressure_within(region->peak, goal))
    return;
  search s = start_search(arena, region, goal);
  s.least = pressure_score(&s, budget, waves, s.best.profile);
  for (size_t index = 0;
       index < MF_COUNT(low_pressure_tactics) && (!index || could_do_better(&s, budget, waves)); index++)
    reduce_pressure(&s, budget, waves, low_pressure_tactics[index]);
  resequence_loads(&s, budget, waves);
  memmove(region->order, s.best.order, region->count * sizeof *region->order);
  region->peak = s.best.profile.peak;
  mf_arena_free(s.arena);
}

// Latency

// Lower is better: the fewest cycles, and among equals the fewest VGPRs.
static int64_t latency_score(const search *s, candidate c) {
  return mf_ranked(mf_total_cycles(mf_time_order(s->region, c.order, s->issued_at)),
                   c.profile.peak.of[MF_VGPRS]);
}

// Reschedules within the limit, and offers the result as the best order. Gives it, or `start` if it does not
// fit.
static candidate try_tactic(search *s, candidate start, mf_tactic tactic) {
  candidate next = reschedule(s, start, tactic);
  if (!s->is_tight && !mf_pressure_within(next.profile.peak, s->limit)) {
    s->is_tight = true;
    next = reschedule(s, start, tactic);
  }
  if (!mf_pressure_within(next.profile.peak, s->limit))
    return start;
  consider(s, next, latency_score(s, next));
  return next;
}

// Going up gathers loads into clauses and leaves all else as late as may be, which saves registers. Going
// down then starts each clause as early as those registers allow, and fills the stalls.
static void go_up_and_down(search *s, candidate start, mf_heuristic heuristic) {
  candidate gathered = try_tactic(s, start, (mf_tactic){MF_BOTTOM, heuristic, .gathered = LOADS});
  try_tactic(s, gathered, (mf_tactic){MF_TOP, heuristic, .gathered = STORES, .kept = VECTOR_LOADS});
}

static const mf_tactic greedy = {.from = MF_TOP, .heuristic = MF_CRITICAL_PATH};

// A very long region gets only the first tactic.
static bool is_worth_searching(const search *s) {
  enum { LONG_REGION = 3000 };
  return s->least >= s->good_enough && s->region->count < LONG_REGION;
}

static void try_tactics(search *s, candidate start) {
  if (s->least >= s->good_enough)
    go_up_and_down(s, start, MF_CRITICAL_PATH);
  // A greedy order spends the registers on whatever is ready first, so it wins only where there are enough.
  if (!s->is_tight && is_worth_searching(s))
    try_tactic(s, start, greedy);
  if (is_worth_searching(s))
    go_up_and_down(s, start, MF_NO_STALL);
}

static void find_fastest(search *s) {
  candidate start = s->best;
  int32_t bound = mf_least_cycles(s->region, s->issued_at) + mf_least_clause_cycles(s->region);
  s->good_enough = mf_ranked(bound + (int32_t)s->region->count / 100 + 1, 0);
  s->least = latency_score(s, start);
  try_tactics(s, start);
  if (s->is_tight && is_worth_searching(s))
    try_tactics(s, try_tactic(s, start, (mf_tactic){.from = MF_BOTTOM, .heuristic = MF_DEPTH_FIRST}));
}

// For a region that the allocator could not fit. The first variations each start from another low-pressure
// order, and hide latency from there. MF_LAST_VARIATION hides none, so that few values are live for long.
// Those after it also move one node, chosen as if at random, to an end of the region first.
static void find_another(search *s, unsigned variation) {
  enum { SCATTER = 7919 };
  const mf_region *region = s->region;
  mf_tactic low_pressure = low_pressure_tactics[variation % MF_COUNT(low_pressure_tactics)];
  if (variation > MF_LAST_VARIATION) {
    candidate shifted = shift(s, region->order, variation * SCATTER % region->count, variation % 2);
    candidate next = reschedule(s, shifted, low_pressure);
    if (mf_pressure_within(next.profile.peak, s->limit)) {
      s->best = next;
      s->is_tight = true;
      return;
    }
  }
  s->is_tight = true;
  candidate start = try_tactic(s, s->best, low_pressure);
  if (variation < MF_LAST_VARIATION)
    go_up_and_down(s, start, MF_CRITICAL_PATH);
}

// Going down a low-pressure order, whatever would stall is passed over for the next address and its load.
static void find_without_clauses(search *s, unsigned variation) {
  s->is_tight = true;
  candidate start =
      variation ? try_tactic(s, s->best, low_pressure_tactics[variation % MF_COUNT(low_pressure_tactics)])
                : s->best;
  try_tactic(s, start, (mf_tactic){.from = MF_TOP, .heuristic = MF_NO_STALL});
}

mf_region_schedule mf_hide_latency(mf_arena *arena, const mf_region *region, mf_schedule_terms terms) {
  if (region->count < 2 || (region->peak.of[MF_VGPRS] > terms.spill_level && !region->is_steered))
    return (mf_region_schedule){.order = region->order, .peak = region->peak};
  search s = start_search(arena, region, mf_pressure_max(terms.limit, region->peak));
  if (terms.avoids_clauses)
    find_without_clauses(&s, terms.variation);
  else if (terms.variation && !mf_pressure_within(region->peak, terms.limit))
    find_another(&s, terms.variation);
  else
    find_fastest(&s);
  if (region->is_steered)
    s.best = try_tactic(&s, s.best, greedy);
  mf_node *order = MF_NEW(arena, mf_node, region->count);
  memcpy(order, s.best.order, region->count * sizeof *order);
  mf_arena_free(s.arena);
  return (mf_region_schedule){.order = order, .peak = s.best.profile.peak, .is_tight = s.is_tight};
}
