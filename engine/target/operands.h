// Which constants and scalar registers an operand can hold. A `type` is an MF_OPERAND_TYPE_….
#ifndef MF_TARGET_OPERANDS_H
#define MF_TARGET_OPERANDS_H

#include "target/target.h"

// Bits of src0_modifiers and its like (SISrcMods). A packed opcode takes ABS to negate the high half. Another
// takes OP_SEL_HI of its first source to write the high half of its result.
enum { MF_MODIFIER_NEG = 1, MF_MODIFIER_ABS = 2, MF_MODIFIER_OP_SEL = 4, MF_MODIFIER_OP_SEL_HI = 8 };
// A bit of a `cpol` operand.
enum { MF_SCALE_OFFSET = 1 << 11 };

// A source that is a register or any constant.
static inline bool mf_operand_takes_literal(unsigned type) {
  return type >= MF_OPERAND_TYPE_REG_IMM_INT32 && type <= MF_OPERAND_TYPE_REG_IMM_V2FP32;
}

// The constant that always follows an instruction such as V_FMAAK_F32.
static inline bool mf_operand_is_fixed_literal(unsigned type) {
  return type >= MF_OPERAND_TYPE_KIMM32 && type <= MF_OPERAND_TYPE_KIMM64;
}

// A source that need not be a register (isSISrcOperand).
static inline bool mf_operand_is_source(unsigned type) {
  return type >= MF_OPERAND_TYPE_REG_IMM_INT32 && type <= MF_OPERAND_TYPE_REG_INLINE_AC_FP64;
}
// A generic opcode gives its operands type variables, in place of classes. MF_TYPE_VARIABLES or more for
// none.
enum { MF_TYPE_VARIABLES = MF_OPERAND_TYPE_GENERIC_5 - MF_OPERAND_TYPE_GENERIC_0 + 1 };
static inline unsigned mf_operand_type_variable(unsigned type) { return type - MF_OPERAND_TYPE_GENERIC_0; }

// 16, 32 or 64; a packed pair of halves counts as 32.
unsigned mf_operand_constant_bits(unsigned type);

// Whether the instruction's own bits can hold it, so that it needs no literal. True of any plain field.
bool mf_is_inline_constant(const mf_subtarget *subtarget, int64_t number, unsigned type);

// How many different scalar registers and literals a vector instruction may read.
unsigned mf_constant_bus_limit(const mf_subtarget *subtarget, mf_opcode opcode);
// Whether reading a physical register counts towards that limit. A virtual one does if it is an SGPR.
bool mf_reg_takes_constant_bus(mf_reg reg, bool is_implicit);

#endif
