// The number and kinds of an instruction's operands: all that passes take on trust.
#include "target/operands.h"
#include "verify/verifier.h"

static bool expect(const mf_verifier *v, unsigned index, mf_value_kind kind) {
  static const char *const wanted[] = {[MF_VALUE_REG] = "a register",
                                       [MF_VALUE_IMM] = "a number",
                                       [MF_VALUE_BLOCK] = "a block",
                                       [MF_VALUE_SUBREG] = "a sub-register index"};
  if (mf_value_at(v, index)->kind == kind)
    return true;
  mf_operand_fault(v, index, "must be %s", wanted[kind]);
  return false;
}

static bool expect_use(const mf_verifier *v, unsigned index) {
  if (!(mf_value_at(v, index)->flags & MF_DEF))
    return expect(v, index, MF_VALUE_REG);
  mf_operand_fault(v, index, "must be read, not defined");
  return false;
}

static bool expect_def(const mf_verifier *v, unsigned index) {
  if (mf_value_at(v, index)->kind == MF_VALUE_REG && mf_value_at(v, index)->flags & MF_DEF)
    return true;
  mf_operand_fault(v, index, "must be a register that the instruction defines");
  return false;
}

static inline bool check_class_is_given(const mf_verifier *v, unsigned index, const mf_value *value,
                                        mf_operand_desc desc) {
  if (v->have_all_classes || !desc.class_row || value->kind != MF_VALUE_REG || !mf_is_virtual(value->reg) ||
      mf_vreg_at(v->f, value->reg)->class || mf_has_trait(v, MF_IS_isPreISelOpcode))
    return true;
  mf_operand_fault(v, index, "has no register class, and needs one within %s",
                   mf_shown_class(mf_desc_class(v->subtarget, desc)));
  return false;
}

static inline bool check_input(const mf_verifier *v, unsigned index, const mf_value *value,
                               mf_operand_desc desc) {
  if (desc.type == MF_OPERAND_TYPE_PCREL)
    return value->kind != MF_VALUE_REG && !mf_has_trait(v, MF_IS_isTerminator)
               ? true
               : expect(v, index, MF_VALUE_BLOCK);
  if (value->kind != MF_VALUE_REG) {
    bool is_generic = mf_operand_type_variable(desc.type) < MF_TYPE_VARIABLES;
    bool wants_register = desc.type == MF_OPERAND_TYPE_REGISTER && value->kind != MF_VALUE_FRAME_INDEX;
    return !(is_generic || wants_register || desc.tied_to >= 0) || expect(v, index, MF_VALUE_REG);
  }
  if (desc.type == MF_OPERAND_TYPE_IMMEDIATE || mf_operand_is_fixed_literal(desc.type))
    return expect(v, index, MF_VALUE_IMM);
  return !(value->flags & MF_DEF) || mf_has_trait(v, MF_IS_variadicOpsAreDefs) || expect_use(v, index);
}

static bool check_described(const mf_verifier *v) {
  const mf_opcode_info *info = mf_opcode_info_of(v->opcode);
  // The last operand of a variadic opcode only says that more may follow.
  unsigned count = info->operand_count;
  if (mf_has_trait(v, MF_IS_isVariadic) && count > info->def_count &&
      !mf_opcode_operand(v->opcode, count - 1).class_row)
    count--;
  const mf_operand_data *operands = mf_operand_at(v->f, v->first_operand);
  bool is_shaped = true;
  for (unsigned index = 0; index < count; index++) {
    mf_operand_desc desc = mf_operand_descs[info->first_operand + index];
    const mf_value *value = &operands[index].value;
    is_shaped &= (index < info->def_count ? expect_def(v, index) : check_input(v, index, value, desc)) &&
                 check_class_is_given(v, index, value, desc);
  }
  return is_shaped;
}

// A result, and then pairs of a register and its block or index.
static bool check_pairs(const mf_verifier *v, mf_value_kind second) {
  if (v->explicit_count % 2 == 0) {
    mf_fault(v, "each input of %s must have its %s after it", mf_shown_opcode(v->opcode),
             second == MF_VALUE_BLOCK ? "block" : "sub-register index");
    return false;
  }
  bool is_shaped = true;
  for (unsigned index = 1; index < v->explicit_count; index += 2)
    is_shaped &= expect_use(v, index) && expect(v, index + 1, second);
  if (mf_is_virtual(mf_reg_at(v, 0)))
    return is_shaped;
  mf_operand_fault(v, 0, "must be a virtual register");
  return false;
}

// The descriptions of these opcodes leave their kinds open.
static bool check_layout(const mf_verifier *v) {
  switch (v->opcode) {
  case MF_OP_PHI:
  case MF_OP_G_PHI: return check_pairs(v, MF_VALUE_BLOCK);
  case MF_OP_REG_SEQUENCE: return check_pairs(v, MF_VALUE_SUBREG);
  case MF_OP_COPY: return expect_use(v, 1);
  case MF_OP_EXTRACT_SUBREG: return expect_use(v, 1) && expect(v, 2, MF_VALUE_SUBREG);
  case MF_OP_INSERT_SUBREG:
  case MF_OP_SUBREG_TO_REG: return expect_use(v, 2) && expect(v, 3, MF_VALUE_SUBREG);
  case MF_OP_G_BR: return expect(v, 0, MF_VALUE_BLOCK);
  case MF_OP_G_BRCOND: return expect(v, 1, MF_VALUE_BLOCK);
  default: return true;
  }
}

bool mf_check_inst_shape(const mf_verifier *v) {
  unsigned wanted = mf_opcode_operand_count(v->opcode);
  if (v->explicit_count < wanted) {
    mf_fault(v, "%s takes %s%u explicit operand%s, and has %u", mf_shown_opcode(v->opcode),
             mf_has_trait(v, MF_IS_isVariadic) ? "at least " : "", wanted, wanted == 1 ? "" : "s",
             v->explicit_count);
    return false;
  }
  return check_described(v) && check_layout(v);
}
