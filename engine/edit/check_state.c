// The check of what instructions read without being given it: $scc, $vcc, $m0, $mode, and which lanes are on.
// Where an instruction takes over the work of another, and both depend on such state, both must see the same.
#include "analysis/active_lanes.h"
#include "analysis/values.h"
#include "edit/plan.h"
#include "target/mask_opcodes.h"

// Which lanes are on

static bool names_exec(const mf_function *f, mf_inst inst, unsigned implicit) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (mf_is_read(value) && (value->flags & MF_IMPLICIT) == implicit &&
          (mf_is_exec(value->reg) || value->reg == MF_REG_EXEC_HI))
        return true;
    }
  return false;
}

static bool is_scalar_result(const mf_function *f, mf_operand operand) {
  return mf_is_write(mf_value_of(f, operand)) && !mf_has_flag(f, operand, MF_DEAD) &&
         !mf_is_vector_reg(f, mf_reg_of(f, operand));
}

static bool has_scalar_result(const mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if (is_scalar_result(f, operand))
        return true;
  return false;
}

// Its result has a bit for each lane, and $exec goes into it: a compare, a carry, or arithmetic on $exec.
static bool makes_mask_of_exec(const mf_function *f, mf_inst inst) {
  if (mf_inst_is(f, inst, MF_IS_VALU))
    return !mf_crosses_lanes(f, inst) && (has_scalar_result(f, inst) || names_exec(f, inst, 0));
  return names_exec(f, inst, 0) || mf_mask_opcode_of(mf_opcode_of(f, inst)).operation == MF_MASK_IF_BREAK;
}

// A copy from a vector register to a scalar one takes the first lane that is on.
static bool reads_first_lane(const mf_function *f, mf_inst inst) {
  mf_reg source = mf_opcode_of(f, inst) == MF_OP_COPY ? mf_reg_of(f, mf_operand_of(f, inst, 1)) : 0;
  return source && mf_is_vector_reg(f, source) && has_scalar_result(f, inst);
}

static bool sees_whole_exec(const mf_function *f, mf_inst inst) {
  return mf_crosses_lanes(f, inst) || reads_first_lane(f, inst) ||
         (mf_inst_is(f, inst, MF_IS_SALU) && names_exec(f, inst, MF_IMPLICIT));
}

// A write of $exec keeps its order among all that obey it, which edit/check_effects.c sees to.
static bool depends_on_exec(const mf_function *f, mf_inst inst) {
  return (makes_mask_of_exec(f, inst) || sees_whole_exec(f, inst)) && !mf_changes_exec(f, inst);
}

// Each lane that is on looks at its own bit of the mask, and at no other.
static bool selects_by_lane(const mf_function *f, mf_operand use) {
  mf_inst inst = mf_operand_at(f, use)->inst;
  mf_opcode opcode = mf_opcode_of(f, inst);
  if (mf_mask_opcode_of(opcode).operation == MF_MASK_IF)
    return true;
  bool takes_mask = mf_has_flag(f, use, MF_IMPLICIT)
                        ? mf_regs_overlap(mf_reg_of(f, use), MF_REG_VCC)
                        : use == mf_named_operand(f, inst, MF_NAMED_src2) &&
                              mf_opcode_operand(opcode, mf_index_of(f, use)).type == MF_OPERAND_TYPE_REGISTER;
  return takes_mask && mf_opcode_is(opcode, MF_IS_VALU) && !mf_crosses_lanes(f, inst);
}

static bool is_read_only_within(mf_change *change, mf_operand def, mf_place place) {
  mf_function *f = change->f;
  change->scratch.count = 0;
  mf_collect_readers(f, def, f->arena, &change->scratch);
  MF_EACH_ITEM (use, change->scratch)
    if (!selects_by_lane(f, *use) || !mf_lanes_on_within(f, mf_place_of(f, *use), place) ||
        !mf_lanes_on_within(f, mf_place_of(f, *use), mf_place_of(f, def)))
      return false;
  return true;
}

// Whether the instruction's readers would get the same from it if it ran for the lanes that are on at the
// place.
static bool check_lanes(mf_change *change, mf_inst inst, mf_place place) {
  mf_function *f = change->f;
  if (mf_same_lanes_on(f, mf_before(f, inst), place))
    return true;
  bool holds = mf_inst_is(f, inst, MF_IS_VALU) && !sees_whole_exec(f, inst) && !names_exec(f, inst, 0);
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (def, f, member)
      holds = holds && (!is_scalar_result(f, def) || is_read_only_within(change, def, place));
  return holds || mf_refuse_inst_as(change, MF_REFUSED_STALE_VALUE, mf_opcode_of(f, inst),
                                    "depends on which lanes are on, and others are on there");
}

// Registers

static bool is_fed_by_lost_def(const mf_change *change, mf_operand use) {
  mf_function *f = change->f;
  mf_operand def = mf_last_definition(f, *mf_value_of(f, use), mf_place_of(f, use));
  return def && mf_is_to_go(change, def);
}

static mf_operand read_of(const mf_function *f, mf_inst inst, const mf_value *value) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_is_read(mf_value_of(f, operand)) && mf_values_overlap(f, mf_value_of(f, operand), value))
      return operand;
  return 0;
}

static bool check_unchanged(mf_change *change, mf_operand old, mf_place place) {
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
    mf_operand old = read_of(f, *ancestor, &read->value);
    if (!old || (!write && mf_same_place(mf_place_of(f, old), read->place)) ||
        is_fed_by_lost_def(change, old))
      continue;
    if (write)
      return mf_refuse_value(change, MF_REFUSED_CLOBBER, read->value,
                             "is overwritten before the change reads it; spell the write out if it is meant");
    if (!check_unchanged(change, old, read->place))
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
  if (!change->writes_exec && !change->defers_classes && depends_on_exec(f, edit->inst))
    MF_EACH_ITEM (ancestor, *ancestors)
      if (depends_on_exec(f, *ancestor) && !check_lanes(change, *ancestor, edit->place))
        return false;
  return true;
}

// State that the new code no longer reads

static mf_inst kept_source(mf_change *change, mf_operand use) {
  mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, use);
  bool is_kept = mf_is_read(value) && !mf_is_exec(value->reg) && value->reg != MF_REG_MODE &&
                 mf_is_kept(change, value->reg);
  mf_operand def = is_kept ? mf_sole_definition(f, *value, mf_place_of(f, use)) : 0;
  return def ? mf_owner_of(f, def) : 0;
}

static bool inserts_such(const mf_change *change, bool (*is_such)(const mf_function *f, mf_inst inst)) {
  if (change->inserts)
    MF_EACH_ITEM (edit, change->edits)
      if (edit->kind == MF_EDIT_INSERT && is_such(change->f, edit->inst))
        return true;
  return false;
}

// An instruction may go because one of its inputs has done its work already: has rounded, or has cleared the
// bits of the lanes that are off. That is true only if the input saw the same state.
static bool check_dropped_state(mf_change *change, mf_inst dropped, const mf_ids *ancestors) {
  mf_function *f = change->f;
  mf_value mode = mf_use(MF_REG_MODE);
  bool drops_mode = read_of(f, dropped, &mode) && !mf_is_kept(change, MF_REG_MODE);
  bool drops_exec = !change->writes_exec && makes_mask_of_exec(f, dropped) &&
                    !mf_is_kept(change, MF_REG_EXEC) && !inserts_such(change, depends_on_exec);
  mf_inst other_mask = 0;
  for (uint32_t index = 0; (drops_mode || drops_exec) && index < ancestors->count; index++)
    MF_EACH_OPERAND (use, f, ancestors->items[index]) {
      mf_inst input = kept_source(change, use);
      if (input && drops_mode && read_of(f, input, &mode) &&
          !check_unchanged(change, read_of(f, input, &mode), mf_before(f, dropped)))
        return false;
      if (input && drops_exec && makes_mask_of_exec(f, input)) {
        drops_exec = !mf_same_lanes_on(f, mf_before(f, input), mf_before(f, dropped));
        other_mask = drops_exec ? input : 0;
      }
    }
  return !other_mask || check_lanes(change, dropped, mf_before(f, other_mask));
}

// The readers of one instruction get the result of another, which does not feed it.
static bool check_twin(mf_change *change, mf_inst old, mf_operand result) {
  mf_function *f = change->f;
  mf_inst twin = mf_owner_of(f, result);
  bool are_alike = mf_opcode_of(f, old) == mf_opcode_of(f, twin);
  MF_EACH_OPERAND (operand, f, old) {
    const mf_value *value = mf_value_of(f, operand);
    bool counts = mf_is_read(value) && !mf_is_exec(value->reg) && (are_alike || value->flags & MF_IMPLICIT);
    mf_operand shared = counts && !mf_is_phi(f, old) ? read_of(f, twin, value) : 0;
    if (shared && !check_unchanged(change, shared, mf_before(f, old)))
      return false;
  }
  if (depends_on_exec(f, old) && depends_on_exec(f, twin) &&
      makes_mask_of_exec(f, old) == makes_mask_of_exec(f, twin))
    return check_lanes(change, old, mf_before(f, twin));
  bool is_by_lane = mf_is_vector_reg(f, mf_reg_of(f, result)) && !mf_is_phi(f, twin) && !mf_is_phi(f, old) &&
                    mf_opcode_of(f, twin) != MF_OP_IMPLICIT_DEF;
  return !is_by_lane || mf_lanes_served(f, mf_before(f, twin), mf_before(f, old)) ||
         mf_refuse_value(change, MF_REFUSED_STALE_VALUE, *mf_value_of(f, result),
                         "is not computed in all the lanes that would read it");
}

// A result may both feed an instruction and look just like it, as when each updates one register.
static bool only_feeds(const mf_function *f, const mf_value *value, mf_inst source, const mf_ids *ancestors) {
  bool is_alike = mf_opcode_of(f, source) == mf_opcode_of(f, ancestors->items[0]);
  if (is_alike && (mf_only_def(f, value->reg) || !mf_has_flag(f, value->seen_at, MF_DEF)))
    return read_of(f, ancestors->items[0], value);
  MF_EACH_ITEM (ancestor, *ancestors)
    if (read_of(f, *ancestor, value))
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
      !mf_obeys_exec(f, old) || read_of(f, old, &read.value) || change->defers_classes)
    return true;
  const mf_touch *write = mf_own_write_for(change, &read);
  mf_operand def = write ? 0 : mf_last_definition(f, read.value, read.place);
  return !(write || def) ||
         mf_lanes_on_within(f, mf_before(f, old), write ? write->place : mf_place_of(f, def)) ||
         mf_refuse_value(change, MF_REFUSED_STALE_VALUE, read.value,
                         "is not computed in all the lanes that would be read");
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
  if (change->masked_input && mf_obeys_exec(f, edit->inst))
    return mf_refuse_value(change, MF_REFUSED_STALE_VALUE, *mf_value_of(f, change->masked_input),
                           "keeps an older value in the lanes that were off at its definition");
  const mf_value *substitute =
      edit->kind == MF_EDIT_INSERT ? copied_for_old_result(change, edit->inst, ancestors) : &edit->value;
  if (!ancestors->count || !check_descendant(change, edit, ancestors))
    return !ancestors->count;
  MF_EACH_ITEM (ancestor, *ancestors)
    if (!check_dropped_state(change, *ancestor, ancestors))
      return false;
  if (edit->kind == MF_EDIT_SET_OPERAND && !check_cross_lane_source(change, edit, ancestors->items[0]))
    return false;
  return !substitute || check_substitute(change, substitute, ancestors);
}

// The readers of a write that is meant to go get the value before it. That must be the one which the
// instruction's own inputs read or wrote, if they have to do with the register at all.
static bool check_dropped_write(mf_change *change, const mf_edit *erasure, mf_operand def) {
  const mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, def);
  if (!mf_is_marked(&change->dropped_writes, def) || !mf_is_physical(value->reg) || mf_is_exec(value->reg) ||
      mf_has_stand_in(change, def) || !mf_keeps_reader(change, def))
    return true;
  const mf_ids *ancestors = mf_ancestors_of(change, erasure);
  for (uint32_t index = 1; index < ancestors->count; index++)
    MF_EACH_OPERAND (operand, f, ancestors->items[index])
      if (mf_values_overlap(f, mf_value_of(f, operand), value))
        return check_unchanged(change, operand, erasure->place);
  return true;
}

static bool check_edit(mf_change *change, const mf_edit *edit) {
  const mf_function *f = change->f;
  switch (edit->kind) {
  case MF_EDIT_MOVE: return !depends_on_exec(f, edit->inst) || check_lanes(change, edit->inst, edit->place);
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
