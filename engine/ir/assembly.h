// Inline assembly. Its operands are its text, its effects, and groups that each start with a number.
#ifndef MF_IR_ASSEMBLY_H
#define MF_IR_ASSEMBLY_H

#include "target/target.h"

// The bits of the effects.
enum {
  MF_ASM_SIDE_EFFECTS = 1 << 0,
  MF_ASM_ALIGNS_STACK = 1 << 1,
  MF_ASM_INTEL_DIALECT = 1 << 2,
  MF_ASM_MAY_LOAD = 1 << 3,
  MF_ASM_MAY_STORE = 1 << 4,
  MF_ASM_CONVERGENT = 1 << 5,
  MF_ASM_UNWINDS = 1 << 6,
  MF_ASM_ALL_EFFECTS = (1 << 7) - 1,
};

static inline bool mf_is_asm(mf_opcode opcode) {
  return opcode == MF_OP_INLINEASM || opcode == MF_OP_INLINEASM_BR;
}

// How many operands follow the group's number.
static inline uint32_t mf_asm_group_size(int64_t bits) { return (uint32_t)bits >> 3 & 0x1fff; }
// A group of inputs that must lie in the registers of a group of outputs.
static inline bool mf_asm_group_is_tied(int64_t bits) { return bits >> 31 & 1; }
// Of a group of registers that is not tied.
static inline mf_class mf_asm_group_class(int64_t bits) {
  enum { INPUT = 1, EARLY_OUTPUT = 3 };
  uint32_t class = bits >> 16 & 0x3fff;
  return (bits & 7) >= INPUT && (bits & 7) <= EARLY_OUTPUT && class < MF_CLASS_COUNT ? (mf_class) class : 0;
}
static inline int64_t mf_asm_group_with_class(int64_t bits, mf_class class) {
  return (bits & ~(int64_t)0x3fff0000) | (int64_t) class << 16;
}

#endif
