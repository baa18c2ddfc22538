#include "passes/scheduler/forecast.h"

// The turns that touch a range lie in `turns`, from `first` to `last`. The one at `last` is not yet placed.
typedef struct mf_forecast_range {
  uint32_t first, last, left;
  bool is_open;
} range_state;

// A run of turns: what it does to the pressure in all, and at its highest. The spans form a binary heap.
typedef struct mf_forecast_span {
  mf_pressure total, highest;
} span;

static span join(const span *early, const span *late) {
  return (span){mf_pressure_sum(early->total, late->total),
                mf_pressure_max(early->highest, mf_pressure_sum(early->total, late->highest))};
}

static void spoil_parent(mf_forecast *forecast, uint32_t at) {
  if (at == 1 || forecast->is_stale[at / 2])
    return;
  forecast->is_stale[at / 2] = true;
  forecast->stale[forecast->stale_count++] = at / 2;
}

// Most nodes go in the plan's order, and ask nothing, so the tree is mended only for a question. All leaves
// are equally deep, so the queue meets each span after those below it.
static void mend_tree(mf_forecast *forecast) {
  for (uint32_t next = 0; next < forecast->stale_count; next++) {
    size_t at = forecast->stale[next];
    forecast->tree[at] = join(&forecast->tree[2 * at], &forecast->tree[2 * at + 1]);
    forecast->is_stale[at] = false;
    spoil_parent(forecast, (uint32_t)at);
  }
  forecast->stale_count = 0;
}

static void adjust_leaf(span *leaf, mf_file file, int32_t amount) {
  int32_t fleeting = leaf->highest.of[file] - mf_greater(0, leaf->total.of[file]);
  leaf->total.of[file] += amount;
  leaf->highest.of[file] = mf_greater(0, leaf->total.of[file]) + fleeting;
}

// That turn no longer starts the range, or now ends it.
static void relieve(mf_forecast *forecast, uint32_t turn, const mf_range *range) {
  if (!forecast->tree)
    return;
  adjust_leaf(&forecast->tree[forecast->leaves + turn], range->file, -range->weight);
  spoil_parent(forecast, forecast->leaves + turn);
}

static void list_turns(mf_forecast *forecast, const mf_node *plan) {
  const mf_region *region = forecast->region;
  for (uint32_t index = 0, first = 0; index < region->ranges.count; index++) {
    const mf_range *range = &region->ranges.items[index];
    forecast->ranges[index] =
        (range_state){first, first + range->touches - 1, .is_open = range->crosses[forecast->from]};
    first += range->touches;
  }
  for (uint32_t turn = 0; turn < region->count; turn++)
    MF_EACH_RANGE (index, region, mf_node_at(region, plan, forecast->from, turn)) {
      const mf_range *range = &region->ranges.items[*index];
      range_state *state = &forecast->ranges[*index];
      forecast->turns[state->first + state->left++] = turn;
      bool closes = range->touches == 1 && !range->crosses[mf_other_end(forecast->from)];
      forecast->change[turn].of[range->file] += (!state->is_open - closes) * range->weight;
    }
}

static void plant_tree(mf_forecast *forecast, mf_arena *arena, const mf_node *plan) {
  const mf_region *region = forecast->region;
  for (forecast->leaves = 1; forecast->leaves < region->count;)
    forecast->leaves *= 2;
  forecast->tree = MF_NEW(arena, span, 2 * (size_t)forecast->leaves);
  forecast->is_stale = MF_NEW(arena, bool, forecast->leaves);
  forecast->stale = MF_NEW(arena, uint32_t, forecast->leaves);
  span *leaves = forecast->tree + forecast->leaves;
  for (uint32_t turn = 0; turn < region->count; turn++)
    leaves[turn].highest = region->nodes[mf_node_at(region, plan, forecast->from, turn)].fleeting;
  for (uint32_t index = 0; index < region->ranges.count; index++) {
    const mf_range *range = &region->ranges.items[index];
    const range_state *state = &forecast->ranges[index];
    if (range->touches && !state->is_open)
      adjust_leaf(&leaves[forecast->turns[state->first]], range->file, range->weight);
    if (range->touches && !range->crosses[mf_other_end(forecast->from)])
      adjust_leaf(&leaves[forecast->turns[state->last]], range->file, -range->weight);
  }
  for (uint32_t turn = 0; turn < region->count; turn += 2)
    spoil_parent(forecast, forecast->leaves + turn);
}

mf_forecast mf_start_forecast(mf_arena *arena, const mf_region *region, const mf_node *plan, mf_end from,
                              bool looks_ahead) {
  mf_forecast forecast = {
      .region = region,
      .from = from,
      .now = region->pressure_at[from],
      .change = MF_NEW(arena, mf_pressure, region->count),
      .is_placed = MF_NEW(arena, bool, region->count),
      .ranges = MF_NEW(arena, range_state, region->ranges.count),
      .turns = MF_NEW(arena, uint32_t, region->touched.count),
  };
  list_turns(&forecast, plan);
  if (looks_ahead)
    plant_tree(&forecast, arena, plan);
  return forecast;
}

static void open_range(mf_forecast *forecast, const mf_range *range, range_state *state, uint32_t turn) {
  state->is_open = true;
  for (uint32_t at = state->first; at <= state->last; at++)
    forecast->change[forecast->turns[at]].of[range->file] -= range->weight;
  if (forecast->turns[state->first] != turn)
    relieve(forecast, forecast->turns[state->first], range);
}

static void shorten_range(mf_forecast *forecast, const mf_range *range, range_state *state, uint32_t turn) {
  if (forecast->turns[state->last] == turn) {
    while (forecast->is_placed[forecast->turns[state->last]])
      state->last--;
    relieve(forecast, forecast->turns[state->last], range);
  }
  if (state->left == 1)
    forecast->change[forecast->turns[state->last]].of[range->file] -= range->weight;
}

void mf_forecast_place(mf_forecast *forecast, uint32_t turn, mf_node node) {
  forecast->now = mf_pressure_sum(forecast->now, forecast->change[turn]);
  forecast->is_placed[turn] = true;
  MF_EACH_RANGE (index, forecast->region, node) {
    const mf_range *range = &forecast->region->ranges.items[*index];
    range_state *state = &forecast->ranges[*index];
    if (!state->is_open)
      open_range(forecast, range, state, turn);
    if (--state->left && !range->crosses[mf_other_end(forecast->from)])
      shorten_range(forecast, range, state, turn);
  }
  if (forecast->tree) {
    forecast->tree[forecast->leaves + turn] = (span){0};
    spoil_parent(forecast, forecast->leaves + turn);
  }
}

mf_pressure mf_peak_before(mf_forecast *forecast, uint32_t turn) {
  mend_tree(forecast);
  span before = {0};
  for (size_t at = forecast->leaves + turn; at > 1; at /= 2)
    if (at % 2)
      before = join(&forecast->tree[at - 1], &before);
  return mf_pressure_sum(forecast->now, before.highest);
}

mf_pressure mf_peak_ahead(mf_forecast *forecast) {
  mend_tree(forecast);
  return mf_pressure_sum(forecast->now, forecast->tree[1].highest);
}
