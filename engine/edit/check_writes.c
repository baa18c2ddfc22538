// The check that the reads which a change leaves alone keep their values, when it takes a definition away or
// writes it at another place.
#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/reaching.h"
#include "analysis/values.h"
#include "edit/pending.h"

enum { FEW_DEFS = 16 };

static bool stands_in(const mf_function *f, const mf_touch *write, mf_operand def) {
  return !write->is_implied && mf_values_overlap(f, &write->value, mf_value_of(f, def));
}

// Definitions that go

// Many definitions may share their readers, so a change looks behind each merge once. It writes nothing.
static bool keeps_reader_in(mf_change *change, const mf_reaching *graph, mf_operand def) {
  mf_arena *arena = change->f->arena;
  MF_PUSH(arena, change->scratch, def);
  while (change->scratch.count) {
    uint32_t node = MF_POP(change->scratch);
    for (uint32_t arc = graph->reader_starts[node]; arc < graph->reader_starts[node + 1]; arc++) {
      uint32_t reader = graph->readers[arc];
      if (reader < graph->first_merge) {
        if (!mf_is_to_go(change, reader))
          return true;
      } else if (!mf_is_marked(&change->searched_merges, reader - graph->first_merge)) {
        mf_mark_node(change, &change->searched_merges, reader - graph->first_merge);
        MF_PUSH(arena, change->scratch, reader);
      }
    }
  }
  return false;
}

static bool stays(const void *change, mf_operand use) { return !mf_is_to_go(change, use); }

bool mf_keeps_reader(mf_change *change, mf_operand def) {
  mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, def);
  if (mf_only_def(f, value->reg)) {
    MF_EACH_USE (use, f, value->reg)
      if (mf_is_read(mf_value_of(f, use)) && !mf_is_to_go(change, use))
        return true;
    return false;
  }
  // A flag speaks for masked lanes too.
  if (mf_is_flagged_unread(f, def) ||
      (value->flags & MF_DEAD && !mf_is_live(f, *value, mf_place_of_value(f, def))))
    return false;
  change->scratch.count = 0;
  bool is_sweep = !change->writes.count && change->lost_defs.count > FEW_DEFS;
  const mf_reaching *graph = is_sweep ? mf_reaching_if_it_pays(f) : NULL;
  return graph ? keeps_reader_in(change, graph, def) : mf_has_such_reader(f, def, stays, change);
}

// A copy of a vector register obeys $exec without naming it.
static bool steers_unnamed_reader(const mf_change *change, mf_operand def) {
  const mf_function *f = change->f;
  mf_place after = mf_place_of_value(f, def);
  for (mf_inst inst = after.before; inst; inst = mf_inst_at(f, inst)->next) {
    if (mf_is_to_depart(change, inst))
      continue;
    if (mf_obeys_exec(f, inst) || mf_changes_exec(f, inst))
      return mf_obeys_exec(f, inst);
  }
  return mf_block_at(f, after.block)->succs.count;
}

static bool keeps_reader_in_bundle(const mf_change *change, mf_operand def) {
  const mf_function *f = change->f;
  mf_inst inst = mf_operand_at(f, def)->inst;
  if (mf_is_to_depart(change, mf_owner_of(f, def)) || mf_opcode_of(f, inst) == MF_OP_BUNDLE)
    return false;
  MF_EACH_MEMBER (member, f, mf_inst_at(f, inst)->next_member)
    MF_EACH_OPERAND (use, f, member)
      if (mf_has_flag(f, use, MF_INTERNAL) && !mf_is_to_go(change, use) &&
          mf_values_overlap(f, mf_value_of(f, use), mf_value_of(f, def)))
        return true;
  return false;
}

// Definitions that are written at another place

static bool is_raised(mf_function *f, mf_operand def, mf_place place) {
  return mf_place_dominates(f, place, mf_before(f, mf_owner_of(f, def)));
}

static bool holds_up_to(const mf_change *change, mf_value value, mf_operand def, mf_place place) {
  mf_function *f = change->f;
  return mf_will_hold(change, value, place,
                      is_raised(f, def, place) ? mf_before(f, mf_owner_of(f, def))
                                               : mf_place_of_value(f, def));
}

static bool reaches(const mf_change *change, const mf_touch *write, mf_operand def, mf_operand use) {
  mf_function *f = change->f;
  return (is_raised(f, def, write->place) || mf_place_dominates(f, write->place, mf_place_of(f, use))) &&
         (mf_only_def(f, write->value.reg) || holds_up_to(change, write->value, def, write->place));
}

static bool is_computed_by_lane(const mf_change *change, const mf_touch *write) {
  const mf_function *f = change->f;
  return mf_is_vector_reg(f, write->value.reg) && mf_opcode_of(f, write->inst) != MF_OP_IMPLICIT_DEF &&
         !mf_is_phi(f, write->inst) && (!change->writes_exec || mf_is_placed(f, write->inst));
}

// Where the instruction of the write runs. One that stays has written when its place is reached.
static mf_place runs_at(const mf_function *f, const mf_touch *write) {
  return write->turn ? write->place : mf_before(f, mf_inst_before(f, write->place));
}

// The write runs for other lanes than the definition did. Lanes that the definition skipped may hold what an
// earlier one wrote, be it the same instruction in an earlier round.
static bool serves_lanes(mf_function *f, const mf_touch *write, mf_operand def, mf_operand use) {
  mf_place old = mf_before(f, mf_owner_of(f, def));
  mf_place new = runs_at(f, write);
  mf_inst reader = mf_operand_at(f, use)->inst;
  if (mf_same_lanes_on(f, old, new))
    return true;
  if (mf_crosses_lanes(f, reader) && !mf_lanes_on_within(f, old, new))
    return false;
  mf_place read = mf_lanes_place(f, reader, mf_place_of(f, use));
  bool may_accumulate =
      !mf_only_def(f, write->value.reg) || (mf_loop_header(f, old.block) && mf_loop_header(f, new.block));
  return mf_lanes_served(f, new, read) && (!may_accumulate || mf_lanes_served(f, old, read));
}

static bool check_reader(mf_change *change, mf_operand def, mf_operand use) {
  mf_function *f = change->f;
  mf_tracks tracks = mf_tracks_of(f, mf_value_of(f, def));
  MF_EACH_TRACK (track, tracks) {
    mf_lanes lanes = track->lanes & mf_lanes_in_key(f, mf_value_of(f, use), track->key);
    MF_EACH_ITEM (write, change->writes) {
      mf_lanes written = write->is_implied ? 0 : lanes & mf_lanes_in_key(f, &write->value, track->key);
      if (!written || !(mf_is_in_place(change, write, def) || reaches(change, write, def, use)))
        continue;
      if (is_computed_by_lane(change, write) && !serves_lanes(f, write, def, use))
        return mf_refuse_value(change, MF_REFUSED_STILL_READ, write->value,
                               "would be computed in other lanes than its readers need");
      if (mf_crosses_too_early(change, write->value, write->place.block, mf_place_of(f, use).block))
        return false;
      lanes &= ~written;
    }
    if (lanes)
      return mf_refuse_value(change, MF_REFUSED_STILL_READ, *mf_value_of(f, def),
                             "has a reader that its new definition would miss");
  }
  return true;
}

// Whether an instruction that stays reads the value between two places of one block.
static bool is_read_between(const mf_change *change, const mf_value *value, mf_place from, mf_place to) {
  mf_function *f = change->f;
  mf_tracks tracks = mf_tracks_of(f, value);
  MF_EACH_TRACK (track, tracks)
    for (mf_access_position read = mf_next_access(f, *track, MF_USES, mf_position_at(from));
         read.operand && mf_access_precedes(f, read, mf_position_at(to));
         read = mf_next_access(f, *track, MF_USES, read))
      if (!mf_is_to_go(change, read.operand))
        return true;
  return false;
}

static bool lands_on_live_value(const mf_change *change, const mf_touch *write, mf_operand def) {
  mf_function *f = change->f;
  mf_place own = mf_place_of_value(f, def);
  if (mf_only_def(f, write->value.reg) || !mf_is_live_in_any_lane(f, write->value, write->place))
    return false;
  if (!is_raised(f, def, write->place))
    return !mf_will_hold(change, write->value, own, write->place);
  return own.block != write->place.block || !mf_values_equal(&write->value, mf_value_of(f, def)) ||
         mf_may_be_masked(f, &write->value) || is_read_between(change, &write->value, write->place, own);
}

// More lanes than before overwrite a register. The allocator keeps other values in the lanes that are off.
static bool lands_on_masked_lanes(mf_function *f, const mf_touch *write, mf_operand def) {
  mf_place old = mf_before(f, mf_owner_of(f, def));
  mf_place new = runs_at(f, write);
  return !mf_lanes_served(f, old, new) && (!mf_only_def(f, write->value.reg) || mf_is_whole_wave(f, new));
}

static bool check_landing(mf_change *change, const mf_touch *write, mf_operand def) {
  mf_function *f = change->f;
  mf_reg reg = write->value.reg;
  if (mf_is_virtual(reg) && mf_vreg_at(f, reg)->may_be_written_in_parts && !mf_only_def(f, reg) &&
      (mf_place_of(f, def).block != write->place.block ||
       !holds_up_to(change, mf_use(reg), def, write->place)))
    return mf_refuse_value(change, MF_REFUSED_CLOBBER, mf_use(reg),
                           "is written in parts, which must keep their order and their block");
  if (lands_on_live_value(change, write, def))
    return mf_refuse_value(change, MF_REFUSED_CLOBBER, write->value,
                           "is live where its definition would move to");
  if (is_computed_by_lane(change, write) && lands_on_masked_lanes(f, write, def))
    return mf_refuse_value(change, MF_REFUSED_CLOBBER, write->value,
                           "would be written in lanes that are off now");
  return true;
}

// Of the writes that are spelled out with no regard to an unread definition, each is intended where it
// stands.
static bool check_rewritten(mf_change *change, mf_operand def) {
  mf_function *f = change->f;
  change->readers.count = 0;
  if (!mf_is_flagged_unread(f, def))
    mf_collect_readers(f, def, f->arena, &change->readers);
  MF_EACH_ITEM (write, change->writes)
    if (stands_in(f, write, def) && !mf_is_in_place(change, write, def) &&
        (change->readers.count || write->value.seen_at == def) && !check_landing(change, write, def))
      return false;
  MF_EACH_ITEM (use, change->readers)
    if (!mf_is_to_go(change, *use) && !check_reader(change, def, *use))
      return false;
  return true;
}

bool mf_has_stand_in(const mf_change *change, mf_operand def) {
  MF_EACH_ITEM (write, change->writes)
    if (stands_in(change->f, write, def))
      return true;
  return false;
}

static bool is_repeated_elsewhere(const mf_change *change, mf_operand def) {
  MF_EACH_ITEM (write, change->writes)
    if (write->value.seen_at == def && stands_in(change->f, write, def) &&
        !mf_is_in_place(change, write, def))
      return true;
  return false;
}

// edit/check_effects.c follows a write of $exec to its new place.
static bool check_lost_def(mf_change *change, mf_operand def) {
  const mf_function *f = change->f;
  bool is_exec = mf_is_exec(mf_reg_of(f, def));
  if (mf_has_stand_in(change, def))
    return is_exec || (mf_is_rewritten_in_place(change, def) && !is_repeated_elsewhere(change, def)) ||
           check_rewritten(change, def);
  if (mf_is_marked(&change->dropped_writes, def))
    return true;
  bool is_read = mf_keeps_reader(change, def) || keeps_reader_in_bundle(change, def) ||
                 (is_exec && steers_unnamed_reader(change, def));
  return !is_read ||
         mf_refuse_value(change, MF_REFUSED_STILL_READ, *mf_value_of(f, def), "still has a reader");
}

// The definition that the write repeats, or none.
static mf_operand relocated_by(const mf_change *change, const mf_touch *write) {
  mf_operand old = write->value.seen_at;
  return old && mf_has_flag(change->f, old, MF_DEF) && mf_is_to_go(change, old) &&
                 mf_values_overlap(change->f, mf_value_of(change->f, old), &write->value)
             ? old
             : 0;
}

// Each definition is checked against the code that stays, so two of one register cannot go separate ways.
static bool go_together(mf_change *change, const mf_touch *first, const mf_touch *second) {
  mf_function *f = change->f;
  mf_operand earlier = first->value.seen_at;
  mf_operand later = second->value.seen_at;
  if (mf_is_flagged_unread(f, earlier) && mf_is_flagged_unread(f, later))
    return true;
  if (mf_inst_dominates(f, mf_owner_of(f, later), mf_owner_of(f, earlier)))
    return false;
  return (mf_is_in_place(change, first, earlier) && mf_is_in_place(change, second, later)) ||
         (mf_same_place(first->place, second->place) && !mf_keeps_reader(change, earlier));
}

static bool check_rivals(mf_change *change, const mf_touch *write) {
  mf_function *f = change->f;
  if (!relocated_by(change, write) || mf_only_def(f, write->value.reg) || mf_is_exec(write->value.reg))
    return true;
  MF_EACH_ITEM (other, change->writes) {
    bool is_rival =
        (other->value.reg == write->value.reg || mf_values_overlap(f, &other->value, &write->value)) &&
        relocated_by(change, other) &&
        mf_owner_of(f, other->value.seen_at) != mf_owner_of(f, write->value.seen_at);
    if (is_rival && !mf_touch_precedes(change, other, write) && !go_together(change, write, other))
      return mf_refuse_value(change, MF_REFUSED_CLOBBER, write->value,
                             "has two definitions that the change moves");
  }
  return true;
}

bool mf_check_writes(mf_change *change) {
  MF_EACH_ITEM (write, change->writes)
    if (!check_rivals(change, write))
      return false;
  MF_EACH_ITEM (def, change->lost_defs)
    if (!check_lost_def(change, *def))
      return false;
  return true;
}
