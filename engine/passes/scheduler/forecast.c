#include "passes/scheduler/forecast.h"

// The positions that touch a range lie in `positions`, from `first` to `last`. The one at `last` is not yet
// placed.
typedef struct mf_forecast_range {
  uint32_t first, last, left;
  bool is_open;
} range_state;

// A run of positions: what it does to the pressure in all, and at its highest. The spans form a binary heap.
typedef struct mf_forecast_span {
  mf_pressure total, highest;
} span;

static span join(const span *early, const span *late) {
  return (span){mf_pressure_sum(early->total, late->total),
                mf_pressure_max(early->highest, mf_pressure_sum(early->total, late->highest))};
}

static void invalidate_parent(mf_forecast *forecast, uint32_t at) {
  if (at == 1 || forecast->is_stale[at / 2])
    return;
  forecast->is_stale[at / 2] = true;
  forecast->stale[forecast->stale_count++] = at / 2;
}

// Most nodes go in the guide's order, which needs no forecast, so the tree is updated only for a question.
// All leaves are equally deep, so the queue meets each span after those below it.
static void update_tree(mf_forecast *forecast) {
  for (uint32_t next = 0; next < forecast->stale_count; next++) {
    size_t at = forecast->stale[next];
    forecast->tree[at] = join(&forecast->tree[2 * at], &forecast->tree[2 * at + 1]);
    forecast->is_stale[at] = false;
    invalidate_parent(forecast, (uint32_t)at);
  }
  forecast->stale_count = 0;
}

static void adjust_leaf(span *leaf, mf_file file, int32_t amount) {
  int32_t transient = leaf->highest.of[file] - mf_greater(0, leaf->total.of[file]);
  leaf->total.of[file] += amount;
  leaf->highest.of[file] = mf_greater(0, leaf->total.of[file]) + transient;
}

// That position no longer starts the range, or now ends it.
static void relieve(mf_forecast *forecast, uint32_t position, const mf_range *range) {
  if (!forecast->tree)
    return;
  adjust_leaf(&forecast->tree[forecast->leaves + position], range->file, -range->weight);
  invalidate_parent(forecast, forecast->leaves + position);
}

static void list_positions(mf_forecast *forecast, const mf_node *guide) {
  const mf_region *region = forecast->region;
  for (uint32_t index = 0, first = 0; index < region->ranges.count; index++) {
    const mf_range *range = &region->ranges.items[index];
    forecast->ranges[index] =
        (range_state){first, first + range->touches - 1, .is_open = range->crosses[forecast->from]};
    first += range->touches;
  }
  for (uint32_t position = 0; position < region->count; position++)
    MF_EACH_RANGE (index, region, mf_node_at(region, guide, forecast->from, position)) {
      const mf_range *range = &region->ranges.items[*index];
      range_state *state = &forecast->ranges[*index];
      forecast->positions[state->first + state->left++] = position;
      bool closes = range->touches == 1 && !range->crosses[mf_other_end(forecast->from)];
      forecast->change[position].of[range->file] += (!state->is_open - closes) * range->weight;
    }
}

static void build_tree(mf_forecast *forecast, mf_arena *arena, const mf_node *guide) {
  const mf_region *region = forecast->region;
  for (forecast->leaves = 1; forecast->leaves < region->count;)
    forecast->leaves *= 2;
  forecast->tree = MF_NEW(arena, span, 2 * (size_t)forecast->leaves);
  forecast->is_stale = MF_NEW(arena, bool, forecast->leaves);
  forecast->stale = MF_NEW(arena, uint32_t, forecast->leaves);
  span *leaves = forecast->tree + forecast->leaves;
  for (uint32_t position = 0; position < region->count; position++)
    leaves[position].highest = region->nodes[mf_node_at(region, guide, forecast->from, position)].transient;
  for (uint32_t index = 0; index < region->ranges.count; index++) {
    const mf_range *range = &region->ranges.items[index];
    const range_state *state = &forecast->ranges[index];
    if (range->touches && !state->is_open)
      adjust_leaf(&leaves[forecast->positions[state->first]], range->file, range->weight);
    if (range->touches && !range->crosses[mf_other_end(forecast->from)])
      adjust_leaf(&leaves[forecast->positions[state->last]], range->file, -range->weight);
  }
  for (uint32_t position = 0; position < region->count; position += 2)
    invalidate_parent(forecast, forecast->leaves + position);
}

mf_forecast mf_start_forecast(mf_arena *arena, const mf_region *region, const mf_node *guide, mf_end from,
                              bool looks_ahead) {
  mf_forecast forecast = {
      .region = region,
      .from = from,
      .now = region->pressure_at[from],
      .change = MF_NEW(arena, mf_pressure, region->count),
      .is_placed = MF_NEW(arena, bool, region->count),
      .ranges = MF_NEW(arena, range_state, region->ranges.count),
      .positions = MF_NEW(arena, uint32_t, region->touched.count),
  };
  list_positions(&forecast, guide);
  if (looks_ahead)
    build_tree(&forecast, arena, guide);
  return forecast;
}

static void open_range(mf_forecast *forecast, const mf_range *range, range_state *state, uint32_t position) {
  state->is_open = true;
  for (uint32_t at = state->first; at <= state->last; at++)
    forecast->change[forecast->positions[at]].of[range->file] -= range->weight;
  if (forecast->positions[state->first] != position)
    relieve(forecast, forecast->positions[state->first], range);
}

static void shorten_range(mf_forecast *forecast, const mf_range *range, range_state *state,
                          uint32_t position) {
  if (forecast->positions[state->last] == position) {
    while (forecast->is_placed[forecast->positions[state->last]])
      state->last--;
    relieve(forecast, forecast->positions[state->last], range);
  }
  if (state->left == 1)
    forecast->change[forecast->positions[state->last]].of[range->file] -= range->weight;
}

void mf_forecast_place(mf_forecast *forecast, uint32_t position, mf_node node) {
  forecast->now = mf_pressure_sum(forecast->now, forecast->change[position]);
  forecast->is_placed[position] = true;
  MF_EACH_RANGE (index, forecast->region, node) {
    const mf_range *range = &forecast->region->ranges.items[*index];
    range_state *state = &forecast->ranges[*index];
    if (!state->is_open)
      open_range(forecast, range, state, position);
    if (--state->left && !range->crosses[mf_other_end(forecast->from)])
      shorten_range(forecast, range, state, position);
  }
  if (forecast->tree) {
    forecast->tree[forecast->leaves + position] = (span){0};
    invalidate_parent(forecast, forecast->leaves + position);
  }
}

mf_pressure mf_peak_before(mf_forecast *forecast, uint32_t position) {
  update_tree(forecast);
  span before = {0};
  for (size_t at = forecast->leaves + position; at > 1; at /= 2)
    if (at % 2)
      before = join(&forecast->tree[at - 1], &before);
  return mf_pressure_sum(forecast->now, before.highest);
}

mf_pressure mf_peak_ahead(mf_forecast *forecast) {
  update_tree(forecast);
  return mf_pressure_sum(forecast->now, forecast->tree[1].highest);
}
