// Keeps memory operands true through edits. llc reorders accesses by what these say, so one that tells of
// other bytes than its instruction touches is wrong code in waiting.
#ifndef MF_EDIT_MEMORY_OPERANDS_H
#define MF_EDIT_MEMORY_OPERANDS_H

#include "ir/ir.h"

// Gives a new access the memory operands of the old ones that it stands for, if it touches the bytes of just
// one. Otherwise it gets what is still true: its own size, the address space, and whether it is volatile or
// invariant; and a pointer, if it merges or splits accesses to one object.
void mf_inherit_accesses(mf_function *f, mf_inst heir, const mf_inst *olds, uint32_t count);

// Gives it one of its own size, with no pointer. One that loads and stores is a relaxed atomic.
void mf_describe_access(mf_function *f, mf_inst inst, int64_t address_space);

// Call these in place of mf_set_value and mf_set_opcode. `is_equal` vouches that the new value is the old
// one.
void mf_set_operand_of_access(mf_function *f, mf_operand operand, mf_value value, bool is_equal);
void mf_set_opcode_of_access(mf_function *f, mf_inst inst, mf_opcode opcode);

#endif
