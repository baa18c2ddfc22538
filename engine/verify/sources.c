// What an instruction may read: constants, literals and the constant bus.
#include "ir/bus.h"
#include "target/operands.h"
#include "verify/verifier.h"

// A frame index becomes a register or a constant later, as it fits.
static bool is_literal(const mf_verifier *v, unsigned index) {
  return mf_is_literal(v->f, v->first_operand + index) && mf_value_at(v, index)->kind != MF_VALUE_FRAME_INDEX;
}

// llc's verifier takes the parts of one virtual register for one value.
static bool is_another_part(const mf_bus *bus, unsigned at) {
  for (unsigned other = 0; other < at; other++)
    if (bus->values[other]->kind == MF_VALUE_REG && bus->values[other]->reg == bus->values[at]->reg)
      return true;
  return false;
}

static void check_constant_bus(const mf_verifier *v) {
  mf_bus bus = mf_bus_of(v->f, v->inst, 0);
  unsigned literals = 0;
  unsigned registers = 0;
  unsigned other_parts = 0;
  for (unsigned at = 0; at < bus.count; at++) {
    bool is_register = bus.values[at]->kind == MF_VALUE_REG;
    registers += is_register;
    other_parts += is_register && is_another_part(&bus, at);
    literals += !is_register && bus.values[at]->kind != MF_VALUE_FRAME_INDEX;
  }
  if (literals > 1)
    mf_fault(v, "%s has a second literal, and an instruction has room for one", mf_shown_opcode(v->opcode));
  if (literals && mf_has_trait(v, MF_IS_VOP3) && !mf_processor_has(v, MF_FEATURE_vop3_literal))
    mf_fault(v, "%s has a literal, which a VOP3 instruction can have only from gfx10 on",
             mf_shown_opcode(v->opcode));
  unsigned count = registers + (literals > 0);
  if (count - other_parts > bus.limit)
    mf_fault(v, "%s reads %u scalar registers and literals, and the constant bus carries %u",
             mf_shown_opcode(v->opcode), count, bus.limit);
  else if (count > bus.limit)
    mf_encoding_fault(v, MF_WARNING, MF_NO_INDEX,
                      "each part of a register takes a place on the constant bus, which carries %u",
                      bus.limit);
}

static void check_scalar_literals(const mf_verifier *v) {
  const mf_value *literal = NULL;
  for (unsigned index = mf_opcode_def_count(v->opcode); index < mf_opcode_operand_count(v->opcode); index++) {
    if (!is_literal(v, index))
      continue;
    if (literal && !mf_values_equal(literal, mf_value_at(v, index)))
      mf_operand_fault(v, index, "is a second literal, and an instruction has room for one");
    literal = mf_value_at(v, index);
  }
}

static bool takes_only_inline(unsigned type) {
  return mf_operand_is_source(type) && !mf_operand_takes_literal(type) && !mf_operand_is_fixed_literal(type);
}

static void check_constants(const mf_verifier *v) {
  for (unsigned index = mf_opcode_def_count(v->opcode); index < mf_opcode_operand_count(v->opcode); index++) {
    unsigned type = mf_opcode_operand(v->opcode, index).type;
    mf_value_kind kind = mf_value_at(v, index)->kind;
    if (kind == MF_VALUE_REG)
      continue;
    if (type == MF_OPERAND_TYPE_IMMEDIATE || type == MF_OPERAND_TYPE_KIMM32 ||
        type == MF_OPERAND_TYPE_KIMM64) {
      if (kind != MF_VALUE_IMM && kind != MF_VALUE_SUBREG && kind != MF_VALUE_FRAME_INDEX)
        mf_operand_fault(v, index, "must be a number");
    } else if (takes_only_inline(type) && (kind != MF_VALUE_IMM || is_literal(v, index))) {
      mf_operand_fault(v, index, "must be a register or an inline constant");
    }
  }
}

static bool same_source(const mf_verifier *v, mf_named a, mf_named b) {
  return mf_reg_at(v, mf_index_named(v, a)) == mf_reg_at(v, mf_index_named(v, b));
}

static void check_division_scale(const mf_verifier *v) {
  bool has_constant = !mf_reg_at(v, mf_index_named(v, MF_NAMED_src0)) ||
                      !mf_reg_at(v, mf_index_named(v, MF_NAMED_src1)) ||
                      !mf_reg_at(v, mf_index_named(v, MF_NAMED_src2));
  if (!has_constant && !same_source(v, MF_NAMED_src0, MF_NAMED_src1) &&
      !same_source(v, MF_NAMED_src0, MF_NAMED_src2))
    mf_fault(v, "src0 of %s must be its src1 or its src2", mf_shown_opcode(v->opcode));
  if ((mf_number_named(v, MF_NAMED_src0_modifiers) | mf_number_named(v, MF_NAMED_src1_modifiers) |
       mf_number_named(v, MF_NAMED_src2_modifiers)) &
      MF_MODIFIER_ABS)
    mf_fault(v, "%s has no abs modifier", mf_shown_opcode(v->opcode));
}

void mf_check_sources(const mf_verifier *v) {
  // Labels and directives have symbols where their descriptions say numbers.
  if (mf_has_trait(v, MF_IS_isMeta) || v->opcode == MF_OP_ANNOTATION_LABEL)
    return;
  check_constants(v);
  if (mf_has_trait(v, MF_IS_VALU))
    check_constant_bus(v);
  if (mf_has_trait(v, MF_IS_SOP2) || mf_has_trait(v, MF_IS_SOPC))
    check_scalar_literals(v);
  if (v->opcode == MF_OP_V_DIV_SCALE_F32_e64 || v->opcode == MF_OP_V_DIV_SCALE_F64_e64)
    check_division_scale(v);
  if (v->opcode == MF_OP_V_ACCVGPR_WRITE_B32_e64 && mf_banks_at(v, 1) == MF_BANK_SGPR &&
      !mf_processor_has(v, MF_FEATURE_gfx90a_insts))
    mf_operand_fault(v, 1, "can be an SGPR only from gfx90a on");
}
