// The check of a result that the change takes in place of another: both must rest on the same state and
// memory.
#include "analysis/active_lanes.h"
#include "analysis/values.h"
#include "edit/pending.h"

static mf_inst kept_source(mf_change *change, mf_operand use) {
  mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, use);
  bool is_kept = mf_is_read(value) && !mf_is_exec(value->reg) && value->reg != MF_REG_MODE &&
                 mf_is_kept(change, value->reg);
  mf_operand def = is_kept ? mf_sole_definition(f, *value, mf_place_of(f, use)) : 0;
  return def ? mf_owner_of(f, def) : 0;
}

static bool inserts_such(const mf_change *change, bool (*is_such)(const mf_function *f, mf_inst inst)) {
  MF_EACH_EDIT (edit, change, MF_EDIT_INSERT)
    if (is_such(change->f, edit->inst))
      return true;
  return false;
}

// An instruction may go because one of its inputs has done its work already: has rounded, or has cleared the
// bits of the lanes that are off. That is true only if the input saw the same state.
static bool check_dropped_state(mf_change *change, mf_inst dropped, const mf_ids *ancestors) {
  mf_function *f = change->f;
  mf_value mode = mf_use(MF_REG_MODE);
  bool drops_mode = mf_read_in(f, dropped, &mode) && !mf_is_kept(change, MF_REG_MODE);
  bool drops_exec = !change->writes_exec && mf_makes_mask_of_exec(f, dropped) &&
                    !mf_is_kept(change, MF_REG_EXEC) && !inserts_such(change, mf_depends_on_exec);
  mf_inst other_mask = 0;
  for (uint32_t index = 0; (drops_mode || drops_exec) && index < ancestors->count; index++)
    MF_EACH_OPERAND (use, f, ancestors->items[index]) {
      mf_inst input = kept_source(change, use);
      if (input && drops_mode && mf_read_in(f, input, &mode) &&
          !mf_check_unchanged(change, mf_read_in(f, input, &mode), mf_before(f, dropped)))
        return false;
      if (input && drops_exec && mf_makes_mask_of_exec(f, input)) {
        drops_exec = !mf_same_lanes_on(f, mf_before(f, input), mf_before(f, dropped));
        other_mask = drops_exec ? input : 0;
      }
    }
  return !other_mask || mf_check_same_lanes(change, dropped, mf_before(f, other_mask));
}

static bool check_computed_for(mf_change *change, mf_operand result, mf_place place) {
  mf_function *f = change->f;
  mf_inst inst = mf_owner_of(f, result);
  bool is_by_lane = mf_is_vector_reg(f, mf_reg_of(f, result)) && !mf_is_phi(f, inst) &&
                    mf_opcode_of(f, inst) != MF_OP_IMPLICIT_DEF;
  return !is_by_lane || mf_lanes_served(f, mf_before(f, inst), place) ||
         mf_refuse_value(change, MF_REFUSED_STALE_VALUE, *mf_value_of(f, result),
                         "is not computed in all the lanes that would read it");
}

// The readers of one instruction get the result of another, which does not feed it.
static bool check_twin(mf_change *change, mf_inst old, mf_operand result) {
  mf_function *f = change->f;
  mf_inst twin = mf_owner_of(f, result);
  bool are_alike = mf_opcode_of(f, old) == mf_opcode_of(f, twin);
  MF_EACH_OPERAND (operand, f, old) {
    const mf_value *value = mf_value_of(f, operand);
    bool counts = mf_is_read(value) && !mf_is_exec(value->reg) && (are_alike || value->flags & MF_IMPLICIT);
    mf_operand shared = counts && !mf_is_phi(f, old) ? mf_read_in(f, twin, value) : 0;
    if (shared && !mf_check_unchanged(change, shared, mf_before(f, old)))
      return false;
  }
  if (mf_depends_on_exec(f, old) && mf_depends_on_exec(f, twin) &&
      mf_makes_mask_of_exec(f, old) == mf_makes_mask_of_exec(f, twin))
    return mf_check_same_lanes(change, old, mf_before(f, twin));
  return mf_is_phi(f, old) || check_computed_for(change, result, mf_before(f, old));
}

// A result may both feed an instruction and look just like it, as when each updates one register.
static bool only_feeds(const mf_function *f, const mf_value *value, mf_inst source, const mf_ids *ancestors) {
  bool is_alike = mf_opcode_of(f, source) == mf_opcode_of(f, ancestors->items[0]);
  if (is_alike && (mf_only_def(f, value->reg) || !mf_has_flag(f, value->seen_at, MF_DEF)))
    return mf_read_in(f, ancestors->items[0], value);
  MF_EACH_ITEM (ancestor, *ancestors)
    if (mf_read_in(f, *ancestor, value))
      return !is_alike;
  return false;
}

static bool check_substitute(mf_change *change, const mf_value *value, const mf_ids *ancestors) {
  mf_function *f = change->f;
  if (!mf_is_read(value) || mf_is_new_vreg(change, value->reg))
    return true;
  mf_inst old = ancestors->items[0];
  mf_inst lender = mf_lender_of(change, value);
  if (lender == old && !mf_has_flag(f, value->seen_at, MF_DEF))
    return true;
  if (lender)
    mf_note_same_memory(change, old, lender);
  mf_operand result = mf_last_definition(
      f, *value, value->seen_at ? mf_place_of_value(f, value->seen_at) : mf_before(f, old));
  if (!result || mf_owner_of(f, result) == old || only_feeds(f, value, mf_owner_of(f, result), ancestors))
    return true;
  if (!lender)
    mf_note_same_memory(change, old, mf_owner_of(f, result));
  return check_twin(change, old, result);
}

// The value that a new copy hands to the readers of an old result, or NULL.
static const mf_value *copied_for_old_result(const mf_change *change, mf_inst inst, const mf_ids *ancestors) {
  const mf_function *f = change->f;
  bool copies = mf_opcode_of(f, inst) == MF_OP_COPY || mf_inst_is(f, inst, MF_IS_isMoveImm) ||
                mf_inst_is(f, inst, MF_IS_isMoveReg);
  return copies && ancestors->count && mf_result_of(f, inst) == mf_result_of(f, ancestors->items[0])
             ? mf_value_of(f, mf_operand_of(f, inst, 1))
             : NULL;
}

// A sample, or a shuffle, reads lanes that are off. So its new source must be there in all that the old one
// was.
static bool check_cross_lane_source(mf_change *change, const mf_edit *edit, mf_inst old) {
  mf_function *f = change->f;
  mf_touch read = {edit->value, edit->place, edit->inst, MF_LAST_TURN, .is_implied = false};
  if (!mf_is_read(&read.value) || !mf_is_vector_reg(f, read.value.reg) || !mf_crosses_lanes(f, edit->inst) ||
      !mf_obeys_exec(f, old) || mf_read_in(f, old, &read.value) || change->defers_classes)
    return true;
  const mf_touch *write = mf_own_write_for(change, &read);
  mf_operand def = write ? 0 : mf_last_definition(f, read.value, read.place);
  return !(write || def) ||
         mf_lanes_on_within(f, mf_before(f, old), write ? write->place : mf_place_of(f, def)) ||
         mf_refuse_value(change, MF_REFUSED_STALE_VALUE, read.value,
                         "is not computed in all the lanes that would be read");
}

// New code may read a result that none of its ancestors read, in place of one that looks the same.
static bool check_adopted_result(mf_change *change, const mf_edit *edit, const mf_value *value,
                                 const mf_ids *ancestors) {
  mf_function *f = change->f;
  mf_operand result = mf_is_read(value) && mf_has_flag(f, value->seen_at, MF_DEF) ? value->seen_at : 0;
  if (!result || mf_is_to_go(change, result))
    return true;
  mf_inst twin = mf_owner_of(f, result);
  MF_EACH_ITEM (ancestor, *ancestors)
    if (*ancestor == twin || mf_read_in(f, *ancestor, value))
      return true;
  MF_EACH_ITEM (old, *ancestors)
    if (mf_opcode_of(f, *old) == mf_opcode_of(f, twin)) {
      mf_note_same_memory(change, *old, twin);
      if (!check_twin(change, *old, result))
        return false;
    }
  return mf_is_phi(f, edit->inst) || check_computed_for(change, result, edit->place);
}

bool mf_check_substitutes(mf_change *change, const mf_edit *edit, const mf_ids *ancestors) {
  const mf_function *f = change->f;
  MF_EACH_ITEM (ancestor, *ancestors)
    if (!check_dropped_state(change, *ancestor, ancestors))
      return false;
  if (edit->kind == MF_EDIT_SET_OPERAND)
    return check_cross_lane_source(change, edit, ancestors->items[0]) &&
           check_substitute(change, &edit->value, ancestors);
  const mf_value *copied = copied_for_old_result(change, edit->inst, ancestors);
  if (copied)
    return check_substitute(change, copied, ancestors);
  MF_EACH_OPERAND (operand, f, edit->inst)
    if (!check_adopted_result(change, edit, mf_value_of(f, operand), ancestors))
      return false;
  return true;
}
