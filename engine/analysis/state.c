#include "analysis/state.h"

#include "analysis/access_trees.h"
#include "analysis/active_lanes.h"
#include "analysis/cfg.h"

struct mf_analyses *mf_analyses_of(mf_function *f) {
  if (!f->analyses)
    f->analyses = MF_NEW(f->arena, struct mf_analyses, 1);
  struct mf_analyses *all = f->analyses;
  if (!all->cfg.arena || all->cfg.version != f->cfg_version) {
    mf_arena_free(all->cfg.arena);
    memset(&all->cfg, 0, sizeof all->cfg);
    all->cfg.memo_of_key.arena = all->cfg.arena = mf_arena_child(f->arena);
    all->cfg.version = f->cfg_version;
  }
  return all;
}

void mf_clear_marks(mf_function *f, mf_marks *marks) {
  MF_EXTEND(f->arena, marks->marks, f->blocks.count);
  marks->round++;
}

static mf_memo *first_memo(const struct mf_analyses *all, uint32_t key) {
  uint64_t number = mf_map_get(&all->cfg.memo_of_key, key);
  return number ? all->cfg.memos.items[number - 1] : NULL;
}

mf_memo *mf_memo_of(mf_function *f, mf_track track) {
  struct mf_analyses *all = mf_analyses_of(f);
  mf_memo *first = first_memo(all, track.key);
  for (mf_memo *memo = first; memo; memo = memo->next)
    if (memo->track.lanes == track.lanes)
      return memo;
  mf_memo *memo = MF_NEW(all->cfg.arena, mf_memo, 1);
  *memo = (mf_memo){.track = track, .next = first, .origins.arena = all->cfg.arena};
  MF_PUSH(all->cfg.arena, all->cfg.memos, memo);
  *mf_map_slot(&all->cfg.memo_of_key, track.key) = all->cfg.memos.count;
  mf_observe_edits(f, track.key);
  return memo;
}

void mf_release_analyses(mf_function *f) {
  struct mf_analyses *all = f->analyses;
  if (!all)
    return;
  mf_arena_free(all->cfg.arena);
  memset(&all->cfg, 0, sizeof all->cfg);
  mf_arena_free(all->reaching_arena);
  all->reaching_arena = NULL;
  all->reaching = NULL;
}

static void note_block(mf_arena *arena, mf_ids *blocks, mf_block block) {
  if (!blocks->count || MF_LAST(*blocks) != block)
    MF_PUSH(arena, *blocks, block);
}

static uint32_t index_of_key(uint32_t key) {
  return mf_is_virtual(key) ? key - MF_FIRST_VREG + MF_PHYSICAL_KEYS : key;
}

static bool is_observed(const struct mf_analyses *all, uint32_t key) {
  return index_of_key(key) < all->is_observed.count && all->is_observed.items[index_of_key(key)];
}

static void observe_key(mf_function *f, mf_operand operand, uint32_t key, bool arrived) {
  mf_effect effect = mf_effect_of(f, operand, key);
  mf_access_kind kind = effect.read ? MF_USES : MF_DEFS;
  mf_lanes lanes = effect.read | effect.ended;
  if (!lanes)
    return;
  mf_update_access_tree(f, (mf_track){key, lanes}, kind, operand, arrived);
  struct mf_analyses *all = f->analyses;
  if (all->cfg.version != f->cfg_version)
    return;
  mf_block block = mf_position_of_access(f, operand).block;
  for (mf_memo *memo = first_memo(all, key); memo; memo = memo->next) {
    if (memo->track.lanes & effect.ended && memo->origins.count)
      note_block(all->cfg.arena, &memo->rewritten, block);
    if (memo->track.lanes & lanes && memo->has_range)
      note_block(all->cfg.arena, &memo->touched, block);
  }
}

static void observe(mf_function *f, mf_operand operand, bool arrived) {
  const mf_value *value = mf_value_of(f, operand);
  if (f->analyses->cfg.masks && f->analyses->cfg.version == f->cfg_version)
    mf_note_edit_of_masks(f, operand);
  if (value->kind == MF_VALUE_REG_MASK) {
    for (uint32_t key = 0; key < MF_UNIT_GROUPS; key++)
      if (is_observed(f->analyses, key))
        observe_key(f, operand, key, arrived);
    return;
  }
  mf_tracks tracks = mf_tracks_of(f, value);
  MF_EACH_TRACK (track, tracks)
    if (is_observed(f->analyses, track->key))
      observe_key(f, operand, track->key, arrived);
}

void mf_observe_edits(mf_function *f, uint32_t key) {
  MF_EXTEND(f->arena, f->analyses->is_observed, (size_t)index_of_key(key) + 1);
  f->analyses->is_observed.items[index_of_key(key)] = true;
  f->observer = observe;
}
