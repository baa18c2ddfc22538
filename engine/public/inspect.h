// Reading a function from an extern. These give 0, false or NULL where there is no such thing, and for none.
// Debug instructions are passed over, and a bundle counts as its first instruction.
#ifndef MF_PUBLIC_INSPECT_H
#define MF_PUBLIC_INSPECT_H

#include "public/types.h"

// Such as "gfx1100".
const char *mf_processor_name(const mf_function *f);

// In layout order.
mf_block mf_first_block(const mf_function *f);
mf_block mf_block_after(const mf_function *f, mf_block block);
mf_block mf_successor(const mf_function *f, mf_block block, unsigned index);
mf_block mf_predecessor(const mf_function *f, mf_block block, unsigned index);

// Within a block. An erased instruction still knows the one that followed it.
mf_inst mf_first_inst(const mf_function *f, mf_block block);
mf_inst mf_inst_after(const mf_function *f, mf_inst inst);
mf_block mf_block_of(const mf_function *f, mf_inst inst);

mf_opcode mf_opcode_of(const mf_function *f, mf_inst inst);
// Of a bundle, whether any member has the trait.
bool mf_inst_is(const mf_function *f, mf_inst inst, mf_trait trait);

// By its index, with the implicit ones last; or by LLVM's name for it, such as "src0".
mf_operand mf_operand_of(const mf_function *f, mf_inst inst, unsigned index);
mf_operand mf_operand_named(const mf_function *f, mf_inst inst, const char *name);
mf_inst mf_inst_of(const mf_function *f, mf_operand operand);
mf_reg mf_reg_of(const mf_function *f, mf_operand operand);
bool mf_is_def(const mf_function *f, mf_operand operand);
// If it is an immediate, stores it.
bool mf_get_immediate(const mf_function *f, mf_operand operand, int64_t *immediate);
// The size of the register, or of the part of it, that the operand names.
unsigned mf_operand_bits(const mf_function *f, mf_operand operand);

// A virtual register's class, or a physical one's base class.
mf_class mf_class_of(const mf_function *f, mf_reg reg);

// As MIR spells them: "S_NOP", "vreg_64", "vgpr0". A virtual register has none.
const char *mf_opcode_name(mf_opcode opcode);
const char *mf_class_name(mf_class register_class);
const char *mf_reg_name(mf_reg reg);

#endif
