// The check that each new or altered instruction is one that the processor has. It is tried on: the planned
// operands and classes stand in the function while the verifier looks, unknown to use lists and analyses.
#include "edit/plan.h"
#include "target/operands.h"
#include "verify/verify.h"

// Only a PHI or a list of implicit operands is longer, and a look at the whole for each edit is quadratic.
enum { MAX_OPERANDS = 64 };

// A literal has 32 bits. They are the high half of a double, and opcodes differ on how they extend to an
// integer.
static bool is_cut_short(const mf_subtarget *subtarget, mf_opcode opcode, unsigned index, int64_t number) {
  unsigned type = mf_opcode_operand(opcode, index).type;
  if (!mf_operand_is_source(type))
    return false;
  if (mf_operand_constant_bits(type) < 64)
    return number < INT32_MIN || number > UINT32_MAX;
  if (mf_is_inline_constant(subtarget, number, type) || opcode == MF_OP_V_MOV_B64_PSEUDO ||
      opcode == MF_OP_S_MOV_B64_IMM_PSEUDO || mf_has_feature(subtarget, MF_FEATURE_64_bit_literals))
    return false;
  if (type == MF_OPERAND_TYPE_REG_IMM_FP64)
    return (uint32_t)number;
  return number < (opcode == MF_OP_S_MOV_B64 ? INT32_MIN : 0) || number > INT32_MAX;
}

// NULL if there is none.
static const char *fault_of(mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  if (mf_inst_at(f, inst)->operand_count > MAX_OPERANDS || mf_is_debug(f, inst))
    return NULL;
  if (mf_opcode_is_encoded(opcode))
    return mf_format(f->arena, "%s is an encoding, where a pseudo is needed",
                     mf_target_string(MF_NAMES_OPCODE, opcode));
  if (!mf_opcode_exists(&f->subtarget, opcode))
    return mf_format(f->arena, "this processor has no %s", mf_target_string(MF_NAMES_OPCODE, opcode));
  for (unsigned index = 0; index < mf_opcode_operand_count(opcode); index++) {
    const mf_value *value = mf_value_of(f, mf_operand_of(f, inst, index));
    // Such a boolean is not legal yet, and is not meant to be.
    if (value->kind == MF_VALUE_REG && mf_class_of(f, value->reg) == MF_CLASS_VReg_1)
      return NULL;
    if (value->kind == MF_VALUE_IMM && is_cut_short(&f->subtarget, opcode, index, value->imm))
      return mf_format(f->arena, "%s cannot hold the number %lld", mf_target_string(MF_NAMES_OPCODE, opcode),
                       (long long)value->imm);
  }
  return mf_fault_in_inst(f, inst);
}

// Trying on

static void exchange_operand(mf_function *f, mf_edit *edit) {
  mf_value *held = &mf_operand_at(f, edit->operand)->value;
  mf_value old = *held;
  if (edit->kind == MF_EDIT_SET_OPERAND) {
    *held = edit->value;
    edit->value = old;
  } else {
    held->flags ^= (uint16_t)edit->toggled;
  }
}

static void exchange_class(mf_function *f, mf_new_class *planned) {
  mf_class old = mf_vreg_at(f, planned->vreg)->class;
  mf_vreg_at(f, planned->vreg)->class = planned->class;
  planned->class = old;
}

static void put_on(mf_change *change) {
  MF_EACH_ITEM (planned, change->classes)
    exchange_class(change->f, planned);
  MF_EACH_ITEM (edit, change->edits) {
    if (!edit->operand)
      continue;
    unsigned flags = mf_value_of(change->f, edit->operand)->flags;
    edit->toggled = edit->number & (edit->kind == MF_EDIT_SET_FLAGS ? ~flags : flags);
    exchange_operand(change->f, edit);
  }
}

static void take_off(mf_change *change) {
  for (uint32_t index = change->edits.count; index--;)
    if (change->edits.items[index].operand)
      exchange_operand(change->f, &change->edits.items[index]);
  for (uint32_t index = change->classes.count; index--;)
    exchange_class(change->f, &change->classes.items[index]);
}

// A copy in no block, with the ties and the implicit operands of its new opcode.
static mf_inst with_planned_opcode(const mf_change *change, mf_inst inst) {
  mf_function *f = change->f;
  mf_opcode opcode = mf_planned_opcode(change, inst);
  if (opcode == mf_opcode_of(f, inst) || mf_inst_at(f, inst)->operand_count > MAX_OPERANDS)
    return inst;
  mf_value values[MAX_OPERANDS];
  unsigned count = 0;
  MF_EACH_OPERAND (operand, f, inst)
    values[count++] = *mf_value_of(f, operand);
  return mf_describe(f, inst, opcode, values, count);
}

// Judging

// What was at fault before the change is not held against it: nor is what is made from that.
static bool judge(mf_change *change, mf_inst inst) {
  mf_function *f = change->f;
  const char *fault =
      mf_is_to_be_erased(change, inst) ? NULL : fault_of(f, with_planned_opcode(change, inst));
  if (!fault)
    return true;
  mf_inst forerunner = mf_inst_at(f, inst)->block ? inst : change->origin;
  take_off(change);
  bool was_at_fault = forerunner && fault_of(f, forerunner);
  put_on(change);
  return was_at_fault || mf_refuse_change(change, MF_REFUSED_ILLEGAL, fault);
}

static bool judge_mentions(mf_change *change, mf_reg vreg) {
  MF_EACH_DEF (def, change->f, vreg)
    if (!judge(change, mf_operand_at(change->f, def)->inst))
      return false;
  MF_EACH_USE (use, change->f, vreg)
    if (!judge(change, mf_operand_at(change->f, use)->inst))
      return false;
  return true;
}

static bool judge_all(mf_change *change) {
  MF_EACH_ITEM (edit, change->edits)
    if ((edit->operand || edit->kind == MF_EDIT_INSERT || edit->kind == MF_EDIT_SET_OPCODE) &&
        !judge(change, edit->inst))
      return false;
  MF_EACH_ITEM (planned, change->classes)
    if (!planned->is_narrowed && planned->class != mf_class_of(change->f, planned->vreg) &&
        !judge_mentions(change, planned->vreg))
      return false;
  return true;
}

bool mf_check_legal(mf_change *change) {
  if (change->defers_classes)
    return true;
  // A new register takes this property away.
  uint32_t properties = change->f->properties;
  change->f->properties &= ~(uint32_t)MF_NO_VREGS;
  put_on(change);
  bool is_legal = judge_all(change);
  take_off(change);
  change->f->properties = properties;
  return is_legal;
}
