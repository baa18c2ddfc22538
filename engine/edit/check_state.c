// The check of what instructions read without being given it: $scc, $vcc, $m0, $mode, and which lanes are on.
// Where an instruction takes over the work of another, and both depend on such state, both must see the same.
#include "analysis/active_lanes.h"
#include "analysis/values.h"
#include "edit/pending.h"

static bool is_fed_by_lost_def(const mf_change *change, mf_operand use) {
  mf_function *f = change->f;
  mf_operand def = mf_last_definition(f, *mf_value_of(f, use), mf_place_of(f, use));
  return def && mf_is_to_go(change, def);
}

mf_operand mf_read_in(const mf_function *f, mf_inst inst, const mf_value *value) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_is_read(mf_value_of(f, operand)) && mf_values_overlap(f, mf_value_of(f, operand), value))
      return operand;
  return 0;
}

bool mf_check_unchanged(mf_change *change, mf_operand old, mf_place place) {
  mf_function *f = change->f;
  return mf_will_hold(change, *mf_value_of(f, old), mf_place_of_value(f, old), place) ||
         mf_refuse_value(change, MF_REFUSED_STALE_VALUE, *mf_value_of(f, old), "is written again on the way");
}

static bool is_read_before(const mf_change *change, const mf_touch *write) {
  MF_EACH_ITEM (read, change->reads)
    if (mf_values_overlap(change->f, &read->value, &write->value) && !mf_touch_precedes(change, write, read))
      return true;
  return false;
}

// The read names no place where its value was seen, so it means the one that its ancestors read. It may mean
// a new one, but hardly a mere by-product, while the old value goes unused.
static bool check_inherited_read(mf_change *change, const mf_touch *read, const mf_ids *ancestors) {
  const mf_function *f = change->f;
  const mf_touch *write = mf_own_write_for(change, read);
  if (write && (!write->is_implied || !mf_result_of(f, write->inst) || is_read_before(change, write)))
    return true;
  MF_EACH_ITEM (ancestor, *ancestors) {
    mf_operand old = mf_read_in(f, *ancestor, &read->value);
    if (!old || (!write && mf_same_place(mf_place_of(f, old), read->place)) ||
        is_fed_by_lost_def(change, old))
      continue;
    if (write)
      return mf_refuse_value(change, MF_REFUSED_CLOBBER, read->value,
                             "is overwritten before the change reads it; spell the write out if it is meant");
    if (!mf_check_unchanged(change, old, read->place))
      return false;
  }
  return true;
}

static bool is_given_no_value(const mf_change *change, mf_operand operand) {
  const mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, operand);
  if (!mf_is_read(value) || !mf_is_physical(value->reg) || mf_is_exec(value->reg))
    return false;
  return mf_is_placed(f, mf_operand_at(f, operand)->inst)
             ? value->flags & MF_IMPLICIT && !mf_is_to_go(change, operand)
             : !value->seen_at;
}

// For an instruction that is inserted, or given another operand.
static bool check_descendant(mf_change *change, const mf_edit *edit, const mf_ids *ancestors) {
  const mf_function *f = change->f;
  uint32_t turn = edit->kind == MF_EDIT_INSERT ? (uint32_t)(edit - change->edits.items) + 1 : MF_LAST_TURN;
  MF_EACH_OPERAND (operand, f, edit->inst) {
    mf_touch read = {*mf_value_of(f, operand), edit->place, edit->inst, turn, .is_implied = false};
    if (is_given_no_value(change, operand) && !check_inherited_read(change, &read, ancestors))
      return false;
  }
  // A copy that is not legal yet will not stay a copy to a scalar.
  if (!change->writes_exec && !change->defers_classes && mf_depends_on_exec(f, edit->inst))
    MF_EACH_ITEM (ancestor, *ancestors)
      if (mf_depends_on_exec(f, *ancestor) && !mf_check_same_lanes(change, *ancestor, edit->place))
        return false;
  return true;
}

// Scalar code that steers $exec and reads no other state, as most of control flow does.
static bool only_steers(const mf_change *change, mf_inst inst) {
  const mf_function *f = change->f;
  if (!change->writes_exec)
    return false;
  MF_EACH_OPERAND (operand, f, inst)
    if (is_given_no_value(change, operand))
      return false;
  return mf_inst_is(f, inst, MF_IS_SALU) || mf_is_pin(f, mf_operand_of(f, inst, 2));
}

static bool check_new_code(mf_change *change, const mf_edit *edit) {
  const mf_function *f = change->f;
  if (only_steers(change, edit->inst))
    return true;
  const mf_ids *ancestors = mf_ancestors_of(change, edit);
  if (change->masked_input)
    return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, *mf_value_of(f, change->masked_input),
                           "keeps an older value in the lanes that were off at its definition");
  return !ancestors->count ||
         (check_descendant(change, edit, ancestors) && mf_check_substitutes(change, edit, ancestors));
}

// The readers of a write that is meant to go get the value before it. That must be the one which the
// instruction's own inputs read or wrote, if they have to do with the register at all.
static bool check_dropped_write(mf_change *change, const mf_edit *erasure, mf_operand def) {
  const mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, def);
  if (!mf_is_marked(&change->dropped_writes, def) || !mf_is_physical(value->reg) || mf_is_exec(value->reg) ||
      mf_has_stand_in(change, def) || !mf_keeps_reader(change, def))
    return true;
  mf_operand mention = mf_mention_in_ancestors(change, erasure, value);
  return !mention || mf_check_unchanged(change, mention, erasure->place);
}

static bool check_edit(mf_change *change, const mf_edit *edit) {
  const mf_function *f = change->f;
  switch (edit->kind) {
  case MF_EDIT_MOVE:
    return !mf_depends_on_exec(f, edit->inst) || mf_check_same_lanes(change, edit->inst, edit->place);
  case MF_EDIT_INSERT: return check_new_code(change, edit);
  case MF_EDIT_SET_OPERAND: return !mf_is_read(mf_value_of(f, edit->operand)) || check_new_code(change, edit);
  case MF_EDIT_ERASE:
    if (change->drops_writes)
      MF_EACH_OPERAND (def, f, edit->inst)
        if (!check_dropped_write(change, edit, def))
          return false;
    return true;
  default: return true;
  }
}

bool mf_check_state(mf_change *change) {
  MF_EACH_ITEM (edit, change->edits)
    if (!mf_is_debug(change->f, edit->inst) && !check_edit(change, edit))
      return false;
  return true;
}
