#include "analysis/lane_sets.h"

static mf_lane_set_data *at(const mf_lane_sets *all, mf_lane_set set) { return &all->sets.items[set]; }

mf_lane_sets mf_new_lane_sets(mf_arena *arena) {
  mf_lane_sets all = {.arena = arena};
  MF_EXTEND(arena, all.sets, 1);
  return all;
}

mf_lane_set mf_some_lanes_of(mf_lane_sets *all, mf_lane_set parent) {
  const mf_lane_set_data *up = at(all, parent);
  const mf_lane_set_data *far = at(all, up->jump);
  bool doubles = up->depth - far->depth == far->depth - at(all, far->jump)->depth;
  MF_PUSH(all->arena, all->sets,
          (mf_lane_set_data){.parent = parent, .jump = doubles ? far->jump : parent, .depth = up->depth + 1});
  return all->sets.count - 1;
}

void mf_pair_lane_sets(mf_lane_sets *all, mf_lane_set a, mf_lane_set b, mf_lane_set whole) {
  at(all, a)->rest = b;
  at(all, b)->rest = a;
  at(all, a)->whole = at(all, b)->whole = whole;
}

static bool is_split_from(const mf_lane_sets *all, mf_lane_set set, mf_lane_set whole) {
  return set && (at(all, set)->rest ? at(all, set)->whole : at(all, set)->parent) == whole;
}

mf_lane_set mf_other_lanes(mf_lane_sets *all, mf_lane_set set) {
  mf_lane_set parent = at(all, set)->parent;
  if (!at(all, set)->rest)
    mf_pair_lane_sets(all, set, mf_some_lanes_of(all, parent), parent);
  return at(all, set)->rest;
}

bool mf_lanes_lie_within(const mf_lane_sets *all, mf_lane_set inner, mf_lane_set outer) {
  for (uint32_t depth = at(all, outer)->depth; at(all, inner)->depth > depth;)
    inner = at(all, at(all, inner)->jump)->depth >= depth ? at(all, inner)->jump : at(all, inner)->parent;
  return inner == outer;
}

mf_lane_set mf_lanes_around(const mf_lane_sets *all, mf_lane_set a, mf_lane_set b) {
  while (!mf_lanes_lie_within(all, b, a))
    a = mf_lanes_lie_within(all, b, at(all, a)->jump) ? at(all, a)->parent : at(all, a)->jump;
  return a;
}

static mf_lane_set intersect(mf_lane_sets *all, mf_lane_set a, mf_lane_set b) {
  if (is_split_from(all, b, a))
    return b;
  return mf_lanes_lie_within(all, a, b) ? a : mf_some_lanes_of(all, a);
}

static mf_lane_set subtract(mf_lane_sets *all, mf_lane_set a, mf_lane_set b) {
  if (is_split_from(all, b, a))
    return mf_other_lanes(all, b);
  return at(all, b)->rest && mf_lanes_lie_within(all, a, at(all, b)->rest) ? a : mf_some_lanes_of(all, a);
}

static mf_lane_set unite(mf_lane_sets *all, mf_lane_set a, mf_lane_set b) {
  if (b && at(all, a)->rest == b)
    return at(all, a)->whole;
  if (at(all, b)->rest && mf_lanes_lie_within(all, a, at(all, b)->rest))
    return mf_some_lanes_of(all, at(all, b)->whole);
  mf_lane_set around = mf_lanes_around(all, a, b);
  return around == a || around == b ? around : mf_some_lanes_of(all, around);
}

static mf_lane_set differ(mf_lane_sets *all, mf_lane_set a, mf_lane_set b) {
  mf_lane_set around = mf_lanes_around(all, a, b);
  if (around == a || around == b)
    return subtract(all, around, around == a ? b : a);
  return at(all, a)->rest == b ? at(all, a)->whole : mf_some_lanes_of(all, around);
}

mf_lane_set mf_combine_lanes(mf_lane_sets *all, mf_mask_operation operation, mf_lane_set a, mf_lane_set b) {
  switch (operation) {
  case MF_MASK_MOVE: return a;
  case MF_MASK_AND: return intersect(all, a, b);
  case MF_MASK_AND_NOT: return subtract(all, a, b);
  case MF_MASK_OR: return unite(all, a, b);
  case MF_MASK_XOR: return differ(all, a, b);
  default: return mf_some_lanes_of(all, MF_WHOLE_WAVE);
  }
}
