// What an instruction may read: constants, literals and the constant bus.
#include "target/operands.h"
#include "verify/verifier.h"

enum { MAX_SOURCES = 4 };

// The different scalar values that a vector instruction reads.
typedef struct {
  mf_reg regs[MAX_SOURCES + 1];
  unsigned reg_count;
  const mf_value *literal;
} bus_load;

// A frame index becomes a register or a constant later, as it fits.
static bool is_literal(const mf_verifier *v, unsigned index) {
  const mf_value *value = mf_value_at(v, index);
  if (value->kind == MF_VALUE_IMM)
    return !mf_is_inline_constant(v->subtarget, value->imm, mf_opcode_operand(v->opcode, index).type);
  return value->kind != MF_VALUE_REG && value->kind != MF_VALUE_FRAME_INDEX;
}

static bool names_source(mf_named name) {
  switch (name) {
  case MF_NAMED_src0:
  case MF_NAMED_src1:
  case MF_NAMED_src2:
  case MF_NAMED_src0X:
  case MF_NAMED_src0Y:
  case MF_NAMED_vsrc1X:
  case MF_NAMED_vsrc1Y: return true;
  default: return false;
  }
}

static void add_register(bus_load *load, mf_reg reg) {
  for (unsigned at = 0; at < load->reg_count; at++)
    if (load->regs[at] == reg)
      return;
  load->regs[load->reg_count++] = reg;
}

// The first that the instruction names, unless a source is part of it already.
static void add_implicit_register(const mf_verifier *v, bus_load *load) {
  for (unsigned index = v->explicit_count; index < v->operand_count; index++) {
    mf_reg reg = mf_reg_at(v, index);
    if (mf_value_at(v, index)->flags & MF_DEF ||
        !(mf_reg_takes_constant_bus(reg, true) || reg == MF_REG_VCC_HI || reg == MF_REG_FLAT_SCR))
      continue;
    for (unsigned at = 0; at < load->reg_count; at++)
      if (mf_is_physical(load->regs[at]) && mf_regs_overlap(load->regs[at], reg))
        return;
    add_register(load, reg);
    return;
  }
}

static void add_literal(const mf_verifier *v, bus_load *load, unsigned index) {
  if (load->literal && !mf_values_equal(load->literal, mf_value_at(v, index)))
    mf_operand_fault(v, index, "is a second literal, and an instruction has room for one");
  else if (mf_has_trait(v, MF_IS_VOP3) && !mf_processor_has(v, MF_FEATURE_vop3_literal))
    mf_operand_fault(v, index, "is a literal, which a VOP3 instruction can have only from gfx10 on");
  load->literal = mf_value_at(v, index);
}

static void check_constant_bus(const mf_verifier *v) {
  bus_load load = {0};
  // V_WRITELANE_B32 has paths of its own for $m0 and for constants.
  bool writes_lane = v->opcode == MF_OP_V_WRITELANE_B32;
  for (unsigned index = mf_opcode_def_count(v->opcode); index < mf_opcode_operand_count(v->opcode); index++) {
    mf_named name = mf_opcode_operand(v->opcode, index).name;
    if (name != MF_NAMED_imm && !names_source(name))
      continue;
    if (mf_is_scalar_source(v->f, mf_value_at(v, index)) &&
        !(writes_lane && mf_reg_at(v, index) == MF_REG_M0))
      add_register(&load, mf_reg_at(v, index));
    else if (!writes_lane && (name == MF_NAMED_imm || is_literal(v, index)))
      add_literal(v, &load, index);
  }
  if (!writes_lane)
    add_implicit_register(v, &load);
  unsigned count = load.reg_count + (load.literal != NULL);
  unsigned limit = mf_constant_bus_limit(v->subtarget, v->opcode);
  if (count > limit)
    mf_fault(v, "%s reads %u scalar registers and literals, and the constant bus carries %u",
             mf_shown_opcode(v->opcode), count, limit);
}

static void check_scalar_literals(const mf_verifier *v) {
  unsigned first = mf_index_named(v, MF_NAMED_src0);
  unsigned second = mf_index_named(v, MF_NAMED_src1);
  if (is_literal(v, first) && is_literal(v, second) &&
      !mf_values_equal(mf_value_at(v, first), mf_value_at(v, second)))
    mf_operand_fault(v, second, "is a second literal, and an instruction has room for one");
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
  enum { ABSOLUTE = 2 };
  bool has_constant = !mf_reg_at(v, mf_index_named(v, MF_NAMED_src0)) ||
                      !mf_reg_at(v, mf_index_named(v, MF_NAMED_src1)) ||
                      !mf_reg_at(v, mf_index_named(v, MF_NAMED_src2));
  if (!has_constant && !same_source(v, MF_NAMED_src0, MF_NAMED_src1) &&
      !same_source(v, MF_NAMED_src0, MF_NAMED_src2))
    mf_fault(v, "src0 of %s must be its src1 or its src2", mf_shown_opcode(v->opcode));
  if ((mf_number_named(v, MF_NAMED_src0_modifiers) | mf_number_named(v, MF_NAMED_src1_modifiers) |
       mf_number_named(v, MF_NAMED_src2_modifiers)) &
      ABSOLUTE)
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
