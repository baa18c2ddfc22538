// Lists what a change reads, writes and takes away. From here on the checks do not ask how it was put: a move
// is an erasure and an insertion of the same operands.
#include "analysis/cfg.h"
#include "analysis/values.h"
#include "edit/pending.h"

// A new instruction takes its turn at its place. One that stays reads after all of those, and writes before
// those of the next place.
static inline void locate(const mf_change *change, const mf_edit *edit, mf_touch *touch) {
  touch->inst = edit->inst;
  touch->edit = (uint32_t)(edit - change->edits.items);
  touch->place = edit->place;
  if (edit->kind == MF_EDIT_INSERT || edit->kind == MF_EDIT_MOVE) {
    touch->turn = touch->edit + 1;
  } else if (touch->value.flags & MF_DEF) {
    touch->place = mf_after(change->f, edit->place.before);
    touch->turn = 0;
  } else {
    touch->turn = MF_LAST_TURN;
  }
  mf_block incoming = mf_is_phi(change->f, edit->inst) ? mf_incoming_block(change->f, touch->operand) : 0;
  if (incoming) {
    touch->place = mf_block_end(incoming);
    touch->turn = MF_LAST_TURN;
  }
}

// NULL if the value is neither read nor written. Which lanes an instruction runs for is no matter of the bits
// in $exec, and has checks of its own.
MF_ALWAYS_INLINE mf_touch *add_touch(mf_change *change, const mf_edit *edit, const mf_value *value,
                                     mf_operand operand) {
  const mf_function *f = change->f;
  bool is_write = mf_is_write(value);
  if (!is_write && !mf_is_read(value))
    return NULL;
  if (mf_is_exec(value->reg)) {
    if (value->flags & MF_IMPLICIT && (!is_write || mf_is_pin(f, operand)))
      return NULL;
    change->writes_exec |= is_write;
  }
  mf_touches *touches = is_write ? &change->writes : &change->reads;
  MF_RESERVE(f->arena, *touches, touches->count + 1);
  mf_touch *touch = &touches->items[touches->count++];
  touch->value = *value;
  touch->operand = operand;
  touch->is_implied = touch->is_carried_over = false;
  locate(change, edit, touch);
  return touch;
}

static void lose(mf_change *change, mf_operand operand) {
  if (mf_is_write(mf_value_of(change->f, operand)) && !mf_is_pin(change->f, operand))
    MF_PUSH(change->f->arena, change->lost_defs, operand);
}

static void add_inserted(mf_change *change, const mf_edit *edit) {
  const mf_function *f = change->f;
  MF_EACH_OPERAND (operand, f, edit->inst) {
    mf_touch *touch = add_touch(change, edit, mf_value_of(f, operand), operand);
    if (touch && touch->value.flags & MF_IMPLICIT)
      touch->is_implied = mf_is_marked(&change->implied_writes, operand);
  }
}

static void add_departing(mf_change *change, const mf_edit *edit) {
  const mf_function *f = change->f;
  MF_EACH_MEMBER (member, f, edit->inst)
    MF_EACH_OPERAND (operand, f, member) {
      if (!mf_reg_of(f, operand) || mf_is_debug(f, member))
        continue;
      lose(change, operand);
      if (edit->kind == MF_EDIT_ERASE || mf_is_marked(&change->replaced_operands, operand))
        continue;
      mf_touch *touch = add_touch(change, edit, mf_value_of(f, operand), operand);
      if (touch)
        touch->value.seen_at = operand;
    }
}

const mf_edit *mf_move_of(const mf_change *change, mf_inst inst) {
  if (mf_is_to_depart(change, inst))
    MF_EACH_EDIT (edit, change, MF_EDIT_MOVE)
      if (edit->inst == inst)
        return edit;
  return NULL;
}

static void add_set_operand(mf_change *change, const mf_edit *edit) {
  mf_inst owner = edit->place.before;
  const mf_edit *move = mf_move_of(change, owner);
  if (!mf_is_to_depart(change, owner))
    lose(change, edit->operand);
  if (edit->value.kind == MF_VALUE_REG && !mf_is_to_be_erased(change, owner))
    add_touch(change, move ? move : edit, &edit->value, edit->operand);
}

static bool implies_write(const mf_function *f, mf_opcode opcode, mf_reg reg) {
  mf_target_list defs = mf_opcode_implicit_defs(opcode);
  for (uint32_t index = 0; index < defs.count; index++)
    if (mf_implied_reg(f, defs.items[index]) == mf_implied_reg(f, reg))
      return true;
  return false;
}

// An implicit definition that only the old opcode has keeps its operand, but the hardware no longer writes
// it.
static void add_set_opcode(mf_change *change, const mf_edit *edit) {
  const mf_function *f = change->f;
  mf_opcode opcode = (mf_opcode)edit->number;
  const mf_edit *move = mf_move_of(change, edit->place.before);
  mf_target_list defs = mf_opcode_implicit_defs(opcode);
  for (uint32_t index = 0; index < defs.count; index++)
    if (!mf_has_implied(f, edit->inst, defs.items[index], true)) {
      mf_value write = mf_def(mf_implied_reg(f, defs.items[index]));
      add_touch(change, move ? move : edit, &write, 0)->is_implied = true;
    }
  MF_EACH_OPERAND (operand, f, edit->inst) {
    mf_reg reg = mf_has_flag(f, operand, MF_IMPLICIT) ? mf_reg_of(f, operand) : 0;
    if (mf_is_physical(reg) && implies_write(f, mf_opcode_of(f, edit->inst), reg) &&
        !implies_write(f, opcode, reg) && !mf_is_to_go(change, operand) && mf_has_flag(f, operand, MF_DEF)) {
      mf_mark_node(change, &change->replaced_operands, operand);
      lose(change, operand);
    }
  }
}

static bool has_sources_of(const mf_function *f, mf_inst inst, mf_inst other) {
  for (unsigned index = mf_opcode_def_count(mf_opcode_of(f, inst)); index < mf_explicit_count(f, inst);
       index++) {
    bool is_found = false;
    MF_EACH_OPERAND (operand, f, other)
      is_found |= mf_values_equal(mf_value_of(f, mf_operand_of(f, inst, index)), mf_value_of(f, operand));
    if (!is_found)
      return false;
  }
  return true;
}

// The $scc of a sum is no stand-in for that of another sum. That of a compare, or of the same sum, is.
static bool is_meant_as(const mf_change *change, const mf_touch *write, mf_operand def) {
  const mf_function *f = change->f;
  mf_inst old = mf_operand_at(f, def)->inst;
  mf_opcode opcode = mf_pending_opcode(change, write->inst);
  return !mf_has_flag(f, def, MF_IMPLICIT) || !mf_opcode_def_count(opcode) ||
         (opcode == mf_opcode_of(f, old) && has_sources_of(f, write->inst, old));
}

// A write that an opcode only implies is as good as spelled out where it is the result that readers wait for.
static void adopt_implied_write(mf_change *change, mf_operand def) {
  mf_function *f = change->f;
  mf_touch *last = NULL;
  MF_EACH_ITEM (write, change->writes) {
    if (!mf_values_overlap(f, &write->value, mf_value_of(f, def)))
      continue;
    if (!write->is_implied)
      return;
    last = write;
  }
  if (last && is_meant_as(change, last, def) && !mf_is_flagged_unread(f, def) && mf_has_reader(f, def))
    last->is_implied = false;
}

void mf_list_touches(mf_change *change) {
  const mf_function *f = change->f;
  MF_EACH_ITEM (edit, change->edits) {
    if (mf_is_debug(f, edit->inst))
      continue;
    switch (edit->kind) {
    case MF_EDIT_INSERT: add_inserted(change, edit); break;
    case MF_EDIT_ERASE:
    case MF_EDIT_MOVE: add_departing(change, edit); break;
    case MF_EDIT_SET_OPERAND: add_set_operand(change, edit); break;
    case MF_EDIT_SET_OPCODE: add_set_opcode(change, edit); break;
    default: break;
    }
  }
  if (change->writes.count)
    MF_EACH_ITEM (def, change->lost_defs)
      if (mf_is_physical(mf_reg_of(f, *def)))
        adopt_implied_write(change, *def);
}

mf_block mf_fork_between(mf_function *f, mf_block a, mf_block b) {
  mf_block fork = a;
  while (fork && !mf_dominates(f, fork, b))
    fork = mf_immediate_dominator(f, fork);
  mf_block loop = mf_loop_header(f, a);
  bool share_loop = fork && mf_loop_header(f, b) == loop && mf_loop_header(f, fork) == loop;
  return share_loop && fork != a && fork != b ? fork : 0;
}

bool mf_will_hold(const mf_change *change, mf_value value, mf_place a, mf_place b) {
  mf_function *f = change->f;
  if (mf_holds_same_value(f, value, a, b))
    return true;
  if (!mf_place_dominates(f, a, b) && !mf_place_dominates(f, b, a)) {
    mf_block fork = mf_fork_between(f, a.block, b.block);
    return fork && mf_holds_same_value(f, value, mf_block_end(fork), a) &&
           mf_holds_same_value(f, value, mf_block_end(fork), b);
  }
  mf_place upper = mf_place_dominates(f, a, b) ? a : b;
  mf_place lower = mf_same_place(upper, a) ? b : a;
  for (bool advanced = true; advanced;) {
    advanced = false;
    MF_EACH_ITEM (def, change->lost_defs) {
      mf_place before = mf_before(f, mf_owner_of(f, *def));
      if (!mf_values_overlap(f, mf_value_of(f, *def), &value) || !mf_place_dominates(f, upper, before) ||
          !mf_place_dominates(f, mf_place_of_value(f, *def), lower) ||
          !mf_holds_same_value(f, value, upper, before))
        continue;
      mf_place gap = mf_gap_at(change, before);
      if (!mf_same_place(gap, mf_gap_at(change, upper)) && !mf_same_place(gap, mf_gap_at(change, b)) &&
          mf_is_rewritten_in_place(change, *def))
        return false;
      upper = mf_place_of_value(f, *def);
      if (mf_holds_same_value(f, value, upper, lower))
        return true;
      advanced = true;
    }
  }
  return false;
}

bool mf_touch_precedes(const mf_change *change, const mf_touch *a, const mf_touch *b) {
  return mf_same_place(a->place, b->place) ? a->turn < b->turn
                                           : mf_place_dominates(change->f, a->place, b->place);
}

// Nothing else defines a new register, nor one whose only definition goes.
static bool is_only_writer(const mf_change *change, mf_reg reg) {
  mf_operand def = mf_only_def(change->f, reg);
  return mf_is_new_vreg(change, reg) || (def && mf_is_to_go(change, def));
}

const mf_touch *mf_own_write_for(const mf_change *change, const mf_touch *read) {
  const mf_touch *last = NULL;
  MF_EACH_ITEM (write, change->writes)
    if (mf_values_overlap(change->f, &write->value, &read->value) && mf_touch_precedes(change, write, read) &&
        (!last || !mf_touch_precedes(change, write, last)) &&
        (is_only_writer(change, read->value.reg) ||
         mf_will_hold(change, read->value, write->place, read->place)))
      last = write;
  return last;
}

bool mf_is_in_place(const mf_change *change, const mf_touch *write, mf_operand def) {
  mf_place own = mf_after(change->f, mf_owner_of(change->f, def));
  return mf_same_place(mf_gap_at(change, write->place), mf_gap_at(change, own));
}

bool mf_is_rewritten_in_place(const mf_change *change, mf_operand def) {
  const mf_function *f = change->f;
  mf_tracks tracks = mf_tracks_of(f, mf_value_of(f, def));
  MF_EACH_TRACK (track, tracks) {
    mf_lanes lanes = track->lanes;
    MF_EACH_ITEM (write, change->writes) {
      mf_lanes written = write->is_implied ? 0 : lanes & mf_lanes_in_key(f, &write->value, track->key);
      lanes &= written && mf_is_in_place(change, write, def) ? ~written : MF_ALL_LANES;
    }
    if (lanes)
      return false;
  }
  return true;
}
