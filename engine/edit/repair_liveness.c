#include "edit/repair_liveness.h"

#include "analysis/cfg.h"
#include "analysis/values.h"

enum { FEW = 16 };

static void clear_on_overlap(mf_function *f, mf_inst inst, mf_track track, unsigned flag) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if (mf_has_flag(f, operand, flag) &&
          mf_lanes_in_key(f, mf_value_of(f, operand), track.key) & track.lanes)
        mf_set_flags(f, operand, flag, false);
}

// Clears the flag on the nearest access of each lane before the place. Returns the lanes that the block does
// not access there: whatever it does access was live already.
static mf_lanes extend_in_block(mf_function *f, mf_track track, mf_place place) {
  mf_access_position read = mf_position_at(place);
  mf_access_position write = read;
  while (track.lanes) {
    mf_access_position last_write = mf_previous_access(f, track, MF_DEFS, write);
    mf_access_position last_read = mf_nearest_access(f, track, MF_USES, read, false, last_write.owner);
    if (!last_read.operand && !last_write.operand)
      break;
    if (!last_read.operand ||
        (last_write.operand && mf_access_order(f, last_write) >= mf_access_order(f, last_read))) {
      clear_on_overlap(f, last_write.owner, track, MF_DEAD);
      track.lanes &= ~mf_effect_of(f, last_write.operand, track.key).ended;
      write = last_write;
    } else {
      mf_lanes lanes = mf_effect_of(f, last_read.operand, track.key).read;
      // LLVM lets the last read of a tuple take in a part that was killed before.
      bool may_be_over = mf_has_flag(f, last_read.operand, MF_KILLED) && lanes & ~track.lanes &&
                         mf_is_physical(mf_reg_of(f, last_read.operand));
      clear_on_overlap(f, last_read.owner, track, MF_KILLED);
      track.lanes &= may_be_over ? MF_ALL_LANES : ~lanes;
      read = last_read;
    }
  }
  return track.lanes;
}

// Lists the largest parts of the register that lie within the lanes.
static void list_lanes(mf_function *f, mf_block block, mf_reg reg, mf_track track) {
  mf_value whole = mf_use(reg);
  if (track.lanes == mf_lanes_in_key(f, &whole, track.key)) {
    MF_PUSH(f->arena, mf_block_at(f, block)->live_ins, (mf_live_in){reg, MF_ALL_LANES});
    return;
  }
  while (track.lanes) {
    mf_target_list candidates =
        mf_regs_starting_at((mf_unit)((64 * track.key) + __builtin_ctzll(track.lanes)));
    mf_value part = mf_use(candidates.items[0]);
    for (uint32_t index = 1; index < candidates.count; index++) {
      mf_value wider = mf_use(candidates.items[index]);
      if (mf_reg_contains(reg, wider.reg) && !(mf_lanes_in_key(f, &wider, track.key) & ~track.lanes))
        part = wider;
    }
    MF_PUSH(f->arena, mf_block_at(f, block)->live_ins, (mf_live_in){part.reg, MF_ALL_LANES});
    track.lanes &= ~mf_lanes_in_key(f, &part, track.key);
  }
}

typedef struct {
  mf_block block;
  mf_lanes lanes;
} arrival;

// From the start of a block back through its predecessors.
static void extend_across_blocks(mf_function *f, mf_reg reg, uint32_t key, arrival first) {
  bool is_listed = mf_is_physical(reg) && f->properties & MF_TRACKS_LIVENESS;
  if (is_listed && !(first.lanes & ~mf_listed_lanes(f, first.block, (mf_track){key, first.lanes})))
    return;
  mf_map seen = {.arena = mf_arena_child(f->arena)};
  MF_VECTOR(arrival) work = {0};
  MF_PUSH(seen.arena, work, first);
  while (work.count) {
    arrival at = MF_POP(work);
    uint64_t *seen_lanes = mf_map_slot(&seen, at.block);
    mf_track track = {key, at.lanes & ~*seen_lanes};
    track.lanes &= ~(is_listed ? mf_listed_lanes(f, at.block, track) : 0);
    if (!track.lanes)
      continue;
    *seen_lanes |= track.lanes;
    if (is_listed)
      list_lanes(f, at.block, reg, track);
    MF_EACH_ITEM (pred, mf_block_at(f, at.block)->preds)
      MF_PUSH(seen.arena, work, (arrival){*pred, extend_in_block(f, track, mf_block_end(*pred))});
  }
  mf_arena_free(seen.arena);
}

static void extend_by_walking(mf_function *f, mf_value value, mf_place place) {
  mf_tracks tracks = mf_tracks_of(f, &value);
  MF_EACH_TRACK (track, tracks) {
    mf_lanes lanes = extend_in_block(f, *track, place);
    if (lanes)
      extend_across_blocks(f, value.reg, track->key, (arrival){place.block, lanes});
  }
}

// Once registers are allocated, the live-ins of the successors say what LLVM takes to outlive a block.
static bool is_live_for_llvm(mf_function *f, mf_track track, mf_lanes lanes, mf_place place) {
  if (mf_is_virtual(track.key) || ~f->properties & (MF_TRACKS_LIVENESS | MF_NO_VREGS))
    return mf_is_track_live(f, track, lanes, place);
  mf_fate fate = mf_fate_of(f, (mf_track){track.key, lanes}, place);
  MF_EACH_ITEM (edge, mf_block_at(f, place.block)->succs)
    if (!fate.read && fate.untouched &&
        mf_listed_lanes(f, edge->block, (mf_track){track.key, fate.untouched}))
      return true;
  return fate.read;
}

// A kill is wrong if some lane outlives the instruction other than by being written there.
static bool is_wrong_kill(mf_function *f, mf_operand use) {
  mf_inst inst = mf_owner_of(f, use);
  mf_value value = mf_use(mf_reg_of(f, use));
  mf_operand def = mf_only_def(f, value.reg);
  if (def && mf_vreg_at(f, value.reg)->uses.count == 1 &&
      mf_place_of(f, def).block == mf_place_of(f, use).block)
    return false;
  mf_tracks tracks = mf_tracks_of(f, &value);
  MF_EACH_TRACK (track, tracks) {
    mf_lanes lanes = mf_surviving_lanes(f, *track, mf_before(f, inst), mf_after(f, inst));
    if (is_live_for_llvm(f, *track, lanes, mf_after(f, inst)))
      return true;
  }
  return false;
}

// In SSA form, a definition that has moved can spoil a kill only by leaving a loop around it.
static bool is_repeated_without_def(mf_function *f, mf_operand use) {
  mf_block home = mf_place_of(f, mf_only_def(f, mf_reg_of(f, use))).block;
  mf_block block = mf_place_of(f, use).block;
  mf_block loop = block == home ? 0 : mf_loop_header(f, block);
  return loop && !mf_loop_contains(f, loop, home);
}

// A register with many uses loses all its kills at once, so that each new reader does not look at them again.
// So does one that is written in parts, which a kill must outlast.
static void clear_wrong_kills(mf_function *f, mf_reg vreg, bool (*is_wrong)(mf_function *f, mf_operand use)) {
  mf_vreg_data *data = mf_vreg_at(f, vreg);
  if (!(data->may_be & MF_KILLED))
    return;
  bool clears_all = data->uses.count > FEW || data->may_be_written_in_parts;
  data->may_be &= ~MF_KILLED;
  MF_EACH_USE (use, f, vreg) {
    if (mf_has_flag(f, use, MF_KILLED) && (clears_all || is_wrong(f, use)))
      mf_set_flags(f, use, MF_KILLED, false);
    data->may_be |= mf_value_of(f, use)->flags & MF_KILLED;
  }
}

static void clear_wrong_deads(mf_function *f, mf_reg vreg) {
  mf_vreg_data *data = mf_vreg_at(f, vreg);
  if (!(data->may_be & MF_DEAD))
    return;
  data->may_be &= ~MF_DEAD;
  MF_EACH_DEF (def, f, vreg) {
    if (mf_has_flag(f, def, MF_DEAD) && mf_has_reader(f, def))
      mf_set_flags(f, def, MF_DEAD, false);
    data->may_be |= mf_value_of(f, def)->flags & MF_DEAD;
  }
}

// The way from a register's only definition to a place in the same block passes no other block.
static bool clear_kills_in_block(mf_function *f, mf_reg vreg, mf_place place) {
  mf_operand def = mf_only_def(f, vreg);
  if (!def || mf_place_of(f, def).block != place.block || mf_vreg_at(f, vreg)->uses.count > FEW)
    return false;
  MF_EACH_USE (use, f, vreg) {
    mf_place read = mf_has_flag(f, use, MF_KILLED) ? mf_place_of(f, use) : (mf_place){0};
    if (read.block == place.block && mf_place_order(f, read) < mf_place_order(f, place))
      mf_set_flags(f, use, MF_KILLED, false);
  }
  return true;
}

void mf_extend_liveness(mf_function *f, mf_value value, mf_place place) {
  if (mf_is_virtual(value.reg)) {
    if (mf_vreg_at(f, value.reg)->may_be & MF_KILLED && !clear_kills_in_block(f, value.reg, place))
      clear_wrong_kills(f, value.reg, is_wrong_kill);
    if (mf_vreg_at(f, value.reg)->defs.count <= FEW)
      clear_wrong_deads(f, value.reg);
    else if (mf_vreg_at(f, value.reg)->may_be & MF_DEAD)
      extend_by_walking(f, value, place);
  } else if (!mf_is_reserved(f, value.reg)) {
    extend_by_walking(f, value, place);
  }
}

static mf_live_in *find_listed_scc(const mf_function *f, mf_block block) {
  MF_EACH_ITEM (entry, mf_block_at(f, block)->live_ins)
    if (entry->reg == MF_REG_SCC)
      return entry;
  return NULL;
}

// Whether a successor lists the value that $scc has at the place, be it read there or not.
static bool is_scc_handed_on(mf_function *f, mf_place place) {
  MF_EACH_ITEM (edge, mf_block_at(f, place.block)->succs)
    if (find_listed_scc(f, edge->block))
      return mf_holds_same_value(f, mf_use(MF_REG_SCC), place, mf_block_end(place.block));
  return false;
}

static void update_properties(mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  if (!mf_is_virtual(mf_reg_of(f, operand)))
    return;
  f->properties &= ~MF_NO_VREGS;
  if (value->flags & MF_DEF && (value->subreg || !mf_only_def(f, value->reg)))
    f->properties &= ~MF_SSA;
  if (value->flags & MF_DEF && value->subreg && mf_only_def(f, value->reg))
    mf_set_flags(f, operand, MF_UNDEF, true);
}

void mf_update_properties(mf_function *f, mf_inst inst) {
  if (mf_is_phi(f, inst))
    f->properties &= ~MF_NO_PHIS;
  MF_EACH_OPERAND (operand, f, inst)
    update_properties(f, operand);
}

void mf_repair_operand_liveness(mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  mf_reg reg = mf_reg_of(f, operand);
  if (!reg || mf_is_reserved(f, reg))
    return;
  update_properties(f, operand);
  if (value->flags & (MF_KILLED | MF_DEAD) &&
      ((value->flags & MF_DEF ? mf_has_reader(f, operand) : is_wrong_kill(f, operand)) ||
       (reg == MF_REG_SCC && is_scc_handed_on(f, mf_after(f, mf_owner_of(f, operand))))))
    mf_set_flags(f, operand, MF_KILLED | MF_DEAD, false);
  if (mf_is_read(value))
    mf_extend_liveness(f, *value, mf_place_of(f, operand));
  if (mf_is_virtual(reg) && value->flags & MF_DEF)
    clear_wrong_kills(f, reg, f->properties & MF_SSA ? is_repeated_without_def : is_wrong_kill);
}

void mf_repair_inst_liveness(mf_function *f, mf_inst inst) {
  if (mf_is_phi(f, inst))
    f->properties &= ~MF_NO_PHIS;
  MF_EACH_MEMBER (member, f, inst)
    if (!mf_is_debug(f, member))
      MF_EACH_OPERAND (operand, f, member)
        mf_repair_operand_liveness(f, operand);
}

static void start_afresh(mf_function *f, mf_operand def) {
  const mf_value *value = mf_value_of(f, def);
  mf_value whole = mf_use(value->reg);
  mf_track track = {value->reg, mf_lanes_of(f, &whole)};
  if (value->subreg && !(value->flags & MF_UNDEF) &&
      !mf_is_track_live(f, track, track.lanes & ~mf_lanes_of(f, value), mf_after(f, mf_owner_of(f, def))))
    mf_set_flags(f, def, MF_UNDEF, true);
}

static void repair_after_lost_virtual_def(mf_function *f, mf_value def, mf_place place) {
  if (!mf_vreg_at(f, def.reg)->defs.count || (def.subreg && !(def.flags & MF_UNDEF)))
    return;
  mf_operand next =
      mf_next_access(f, (mf_track){def.reg, MF_ALL_LANES}, MF_DEFS, mf_position_at(place)).operand;
  if (next && mf_value_of(f, next)->subreg)
    mf_set_flags(f, next, MF_UNDEF, true);
  if (next || !mf_vreg_at(f, def.reg)->may_be_written_in_parts)
    return;
  MF_EACH_DEF (other, f, def.reg)
    start_afresh(f, other);
}

// The verifier lets other live-ins be undefined on some paths, but not $scc.
static void unlist_scc_after(mf_function *f, mf_block first) {
  mf_arena *scratch = mf_arena_child(f->arena);
  mf_ids work = {0};
  MF_PUSH(scratch, work, first);
  while (work.count) {
    mf_block block = MF_POP(work);
    MF_EACH_ITEM (edge, mf_block_at(f, block)->succs) {
      mf_block_data *succ = mf_block_at(f, edge->block);
      mf_live_in *entry = find_listed_scc(f, edge->block);
      if (!entry || mf_is_live(f, mf_use(MF_REG_SCC), mf_block_start(f, edge->block)))
        continue;
      memmove(entry, entry + 1,
              (size_t)(&succ->live_ins.items[--succ->live_ins.count] - entry) * sizeof *entry);
      MF_PUSH(scratch, work, edge->block);
    }
  }
  mf_arena_free(scratch);
}

// Most definitions give way to another close by, which is as good as it is unless it is flagged `dead`.
static bool is_just_written(const mf_function *f, mf_value value, mf_place place) {
  enum { NEARBY = 4 };
  mf_inst inst = mf_inst_before(f, place);
  for (unsigned steps = 1; steps < NEARBY && inst && !mf_touches_value(f, inst, value, 0); steps++)
    inst = mf_inst_at(f, inst)->prev;
  const mf_value *result = mf_value_of(f, mf_operand_of(f, inst, 0));
  return mf_is_write(result) && result->reg == value.reg && !mf_touches_value(f, inst, value, MF_DEAD);
}

void mf_repair_after_lost_def(mf_function *f, mf_value def, mf_place place) {
  if (mf_is_virtual(def.reg))
    repair_after_lost_virtual_def(f, def, place);
  else if (def.reg == MF_REG_SCC && is_scc_handed_on(f, place))
    unlist_scc_after(f, place.block);
  if (mf_is_physical(def.reg) && !(def.flags & MF_DEAD) && !mf_is_reserved(f, def.reg) &&
      !is_just_written(f, def, place) && mf_is_live(f, def, place))
    mf_extend_liveness(f, def, place);
}
