#include "analysis/ranges.h"

#include "analysis/values.h"

enum { FEW_USES = 8 };

bool mf_is_local(const mf_function *f, mf_reg vreg) {
  mf_operand def = mf_only_def(f, vreg);
  if (!def || mf_value_of(f, def)->subreg)
    return false;
  const mf_inst_data *definer = mf_inst_at(f, mf_owner_of(f, def));
  MF_EACH_USE (use, f, vreg) {
    mf_inst inst = mf_owner_of(f, use);
    if (mf_inst_at(f, inst)->block != definer->block || mf_inst_at(f, inst)->order <= definer->order ||
        mf_is_phi(f, inst))
      return false;
  }
  return true;
}

static mf_lanes mark_live(mf_function *f, mf_marks *marks, mf_block block, mf_lanes lanes) {
  struct mf_analyses *all = f->analyses;
  if (lanes && !mf_marked(&all->range_in, block) && !mf_marked(&all->range_out, block))
    MF_PUSH(f->arena, all->range_blocks, block);
  return mf_mark(marks, block, lanes);
}

// The lanes are read at the place, or after it.
static void spread_from(mf_function *f, mf_track track, mf_place place, bool is_at_end) {
  struct mf_analyses *all = f->analyses;
  if (is_at_end)
    track.lanes = mark_live(f, &all->range_out, place.block, track.lanes);
  track.lanes &= ~mf_marked(&all->range_in, place.block);
  mf_lanes lanes = track.lanes;
  if (!mf_is_virtual(track.key) || (!is_at_end && lanes & mf_marked(&all->range_ended, place.block)))
    lanes = mf_surviving_lanes(f, track, mf_block_start(f, place.block), place);
  else
    lanes &= ~mf_marked(&all->range_ended, place.block);
  if (mark_live(f, &all->range_in, place.block, lanes))
    MF_PUSH(f->arena, all->to_spread, (mf_block_visit){place, lanes});
}

static void spread_reads(mf_function *f, mf_track track) {
  if (mf_is_virtual(track.key)) {
    mf_clear_marks(f, &f->analyses->range_ended);
    MF_EACH_DEF (def, f, track.key)
      mf_mark(&f->analyses->range_ended, mf_place_of(f, def).block, mf_effect_of(f, def, track.key).ended);
    MF_EACH_USE (use, f, track.key) {
      mf_place place = mf_place_of(f, use);
      mf_lanes lanes = mf_effect_of(f, use, track.key).read & track.lanes;
      spread_from(f, (mf_track){track.key, lanes}, place, !place.before);
    }
    return;
  }
  MF_EACH_BLOCK (block, f) {
    mf_place start = mf_block_start(f, block);
    spread_from(f, (mf_track){track.key, mf_fate_of(f, track, start).read}, start, false);
  }
}

mf_live_range mf_find_range(mf_function *f, mf_track track) {
  struct mf_analyses *all = mf_analyses_of(f);
  mf_clear_marks(f, &all->range_in);
  mf_clear_marks(f, &all->range_out);
  all->range_blocks.count = 0;
  spread_reads(f, track);
  while (all->to_spread.count) {
    mf_block_visit visit = MF_POP(all->to_spread);
    MF_EACH_ITEM (pred, mf_block_at(f, visit.place.block)->preds)
      spread_from(f, (mf_track){track.key, visit.lanes}, mf_block_end(*pred), true);
  }
  return (mf_live_range){&all->range_blocks, &all->range_in, &all->range_out};
}

static void remember_range(mf_function *f, mf_memo *memo) {
  mf_live_range range = mf_find_range(f, memo->track);
  memo->live_in = memo->exposed = (mf_map){.arena = f->analyses->cfg.arena};
  MF_EACH_ITEM (block, *range.blocks) {
    *mf_map_slot(&memo->live_in, *block) = mf_marked(range.at_start, *block);
    mf_lanes exposed = mf_fate_of(f, memo->track, mf_block_start(f, *block)).read;
    if (exposed)
      *mf_map_slot(&memo->exposed, *block) = exposed;
  }
  memo->has_range = true;
  memo->touched.count = memo->walked = 0;
}

static mf_lanes remembered_live_out(const mf_function *f, const mf_memo *memo, mf_block block) {
  mf_lanes lanes = 0;
  MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
    lanes |= mf_map_get(&memo->live_in, edge->block);
  return lanes;
}

// The range outlasts edits that leave their blocks' live lanes as they were, unless a read went: its lanes
// may now only seem live, around a loop.
static void catch_up(mf_function *f, mf_memo *memo) {
  while (memo->has_range && memo->touched.count) {
    mf_place start = mf_block_start(f, MF_POP(memo->touched));
    mf_fate fate = mf_fate_of(f, memo->track, start);
    mf_lanes live_in = fate.read | (fate.untouched & remembered_live_out(f, memo, start.block));
    uint64_t *once_exposed = mf_map_slot(&memo->exposed, start.block);
    memo->has_range = live_in == mf_map_get(&memo->live_in, start.block) && !(*once_exposed & ~fate.read);
    *once_exposed = fate.read;
  }
}

// How many blocks to search before the range is worth its cost.
static uint32_t range_cost(const mf_function *f, const mf_memo *memo) {
  return mf_is_virtual(memo->track.key) ? mf_vreg_at(f, memo->track.key)->uses.count + memo->live_in.count + 4
                                        : f->blocks.count;
}

// A search forwards usually ends at once. The range is worked out only when searches have cost as much.
static bool is_live_out(mf_function *f, mf_memo *memo, mf_lanes lanes, mf_block block) {
  struct mf_analyses *all = f->analyses;
  catch_up(f, memo);
  mf_clear_marks(f, &all->searched);
  all->to_search.count = 0;
  MF_PUSH(f->arena, all->to_search, (mf_block_visit){mf_block_end(block), lanes});
  for (uint32_t next = 0; !memo->has_range; next++) {
    if (next == all->to_search.count)
      return false;
    mf_block_visit visit = all->to_search.items[next];
    MF_EACH_ITEM (edge, mf_block_at(f, visit.place.block)->succs) {
      mf_track track = {memo->track.key, mf_mark(&all->searched, edge->block, visit.lanes)};
      mf_place start = mf_block_start(f, edge->block);
      mf_fate fate = mf_fate_of(f, track, start);
      if (fate.read)
        return true;
      if (fate.untouched)
        MF_PUSH(f->arena, all->to_search, (mf_block_visit){start, fate.untouched});
    }
    all->steps_without_graph++;
    if (++memo->walked > range_cost(f, memo))
      remember_range(f, memo);
  }
  return remembered_live_out(f, memo, block) & lanes;
}

// Either half of a word stands for both, since an SGPR's high half has no lane in some lists.
static mf_lanes lanes_listed_by(const mf_live_in *entry, uint32_t key) {
  const mf_reg_info *info = &mf_reg_infos[entry->reg];
  int shift = info->first_unit - (int)(64 * key);
  if (shift >= 64 || shift + info->unit_count <= 0)
    return 0;
  mf_lanes words = (entry->lanes | entry->lanes >> 1) & 0x5555555555555555;
  mf_lanes lanes = words * 3 & MF_ALL_LANES >> (64 - info->unit_count);
  return shift < 0 ? lanes >> -shift : lanes << shift;
}

mf_lanes mf_listed_lanes(const mf_function *f, mf_block block, mf_track track) {
  mf_unit_span span = mf_span_of(track);
  const mf_block_data *data = mf_block_at(f, block);
  mf_lanes lanes = 0;
  for (uint32_t index = 0; index < data->live_ins.count; index++)
    if (mf_reg_meets_span(data->live_ins.items[index].reg, span))
      lanes |= lanes_listed_by(&data->live_ins.items[index], track.key);
  return lanes & track.lanes;
}

static bool is_allocatable_sgpr(const mf_function *f, mf_track track) {
  for (mf_lanes lanes = track.lanes; lanes; lanes &= lanes - 1) {
    mf_reg reg = mf_regs_starting_at((mf_unit)((64 * track.key) + __builtin_ctzll(lanes))).items[0];
    if (mf_class_banks(mf_reg_base_class(reg)) & ~MF_BANK_SGPR || mf_is_reserved(f, reg))
      return false;
  }
  return true;
}

// The lists of live-ins are complete for $scc and $vcc and, once registers are allocated, for SGPRs. They may
// lack a VGPR whose old value a masked lane keeps.
static bool is_always_listed(const mf_function *f, mf_track track) {
  if (!(f->properties & MF_TRACKS_LIVENESS) || track.key == MF_BUSY_KEY)
    return false;
  return !(mf_filter_for(track, MF_USES) & MF_FILTER_OTHERS) ||
         (f->properties & MF_NO_VREGS && is_allocatable_sgpr(f, track));
}

// A quick test, which is false only if it is not.
static bool may_be_live_out(const mf_function *f, mf_track track, mf_block block) {
  if (!track.lanes || !mf_block_at(f, block)->succs.count)
    return false;
  if (mf_is_virtual(track.key))
    return mf_vreg_at(f, track.key)->uses.count > FEW_USES || !mf_is_local(f, track.key);
  if (!is_always_listed(f, track))
    return true;
  MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
    if (mf_listed_lanes(f, edge->block, track))
      return true;
  return false;
}

bool mf_is_track_live(mf_function *f, mf_track track, mf_lanes lanes, mf_place place) {
  if (!mf_is_virtual(track.key) && !(f->filter & mf_filter_for(track, MF_USES)))
    return false;
  mf_fate fate = mf_fate_of(f, (mf_track){track.key, lanes}, place);
  if (fate.read || !may_be_live_out(f, (mf_track){track.key, fate.untouched}, place.block))
    return fate.read;
  const mf_block_data *block = mf_block_at(f, place.block);
  if (block->succs.count == 1 &&
      mf_fate_of(f, (mf_track){track.key, fate.untouched}, mf_block_start(f, block->succs.items[0].block))
          .read)
    return true;
  return is_live_out(f, mf_memo_of(f, track), fate.untouched, place.block);
}
