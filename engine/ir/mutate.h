// The primitive edits. They keep the structure whole (lists, use lists, predecessors, the places of debug
// instructions) and tell the analyses, each at a cost that does not depend on the size of the function.
// They do not ask whether the program still means the same: edit/change.h does.
#ifndef MF_IR_MUTATE_H
#define MF_IR_MUTATE_H

#include "ir/ir.h"

// The function lives in the arena, and reports to the arena's reporter.
mf_function *mf_function_new(mf_arena *arena);

// While edits are tracked, the function knows which instructions still say what they said at the start.
void mf_track_edits(mf_function *f, bool on);
static inline bool mf_is_unedited(const mf_function *f, mf_inst inst) {
  return inst < f->is_unedited.count && f->is_unedited.items[inst];
}
// For whoever changes an instruction other than by the functions below.
static inline void mf_note_edit(mf_function *f, mf_inst inst) {
  if (inst < f->is_unedited.count)
    f->is_unedited.items[inst] = false;
}

// Registers

mf_reg mf_new_vreg(mf_function *f, mf_class class);
void mf_set_class(mf_function *f, mf_reg vreg, mf_class class);
void mf_set_preferred(mf_function *f, mf_reg vreg, mf_reg preferred);
// Valid until a register is added.
mf_vreg_extras *mf_writable_extras(mf_function *f, mf_reg vreg);
// In every operand, the debug ones too, as replaceRegWith does.
void mf_rename(mf_function *f, mf_reg from_vreg, mf_reg to);

// Instructions

// With exactly these operands, and in no block yet. Its operands join their lists when it is inserted.
mf_inst mf_new_inst(mf_function *f, mf_opcode opcode, const mf_value *values, unsigned count);
// It goes after the debug instructions of the place, unless it is a PHI.
void mf_insert(mf_function *f, mf_place place, mf_inst inst);
// For the reader: at the block's end, or to the debug instructions there; or to the end of a bundle.
void mf_append(mf_function *f, mf_block block, mf_inst inst);
void mf_append_member(mf_function *f, mf_inst last_member, mf_inst inst);

// LLVM's BuildMI. Makes and inserts an instruction as its opcode describes it: the leading values become
// definitions, ties and early clobbers are set, and the implicit operands that `values` lacks are added, in
// this wave size's spelling. It takes its source position and debug location from `origin`, if there is one.
mf_inst mf_build(mf_function *f, mf_place place, mf_inst origin, mf_opcode opcode, const mf_value *values,
                 unsigned count);
// The same, but in no block yet.
mf_inst mf_describe(mf_function *f, mf_inst origin, mf_opcode opcode, const mf_value *values, unsigned count);
#define MF_BUILD(f, place, origin, opcode, ...)                                                              \
  mf_build(f, place, origin, opcode, (const mf_value[]){__VA_ARGS__},                                        \
           sizeof((const mf_value[]){__VA_ARGS__}) / sizeof(mf_value))

// Sets what the opcode says of one explicit operand: whether it is a definition, an early clobber, or tied.
void mf_apply_constraints(mf_function *f, mf_inst inst, unsigned index);

// A bundle goes whole. Debug instructions stay where they are.
void mf_erase(mf_function *f, mf_inst inst);
void mf_move(mf_function *f, mf_inst inst, mf_place place);
// Puts the `count` instructions just before `end` in the order of `insts`. A debug instruction stays after
// the instruction that it followed, or after the definition that it names if that now comes later.
void mf_reorder(mf_function *f, mf_place end, const mf_inst *insts, uint32_t count);
// Moves all that follows the instruction in its block to an empty block.
void mf_move_tail(mf_function *f, mf_inst inst, mf_block to);
// Changes nothing else.
void mf_set_opcode(mf_function *f, mf_inst inst, mf_opcode opcode);

// Operands. Inserting or removing one renumbers the others of its instruction.

void mf_set_value(mf_function *f, mf_operand operand, mf_value value);
void mf_set_flags(mf_function *f, mf_operand operand, unsigned flags, bool on);
void mf_insert_operand(mf_function *f, mf_inst inst, unsigned index, mf_value value);
void mf_remove_operand(mf_function *f, mf_inst inst, unsigned index);

// Blocks

// Empty, with the next free number, after `prev` in the layout (first, if that is none).
mf_block mf_new_block(mf_function *f, mf_block prev);
// With its instructions and edges.
void mf_erase_block(mf_function *f, mf_block block);
void mf_add_edge(mf_function *f, mf_block from, mf_block to, uint32_t probability);
void mf_remove_edge(mf_function *f, mf_block from, mf_block to);
// The edge keeps its place and probability, and the branches of `from` follow it.
void mf_redirect_edge(mf_function *f, mf_block from, mf_block old_to, mf_block new_to);
// Each block in `blocks` hands its successors to the one at the same index of `receivers`, which has none
// yet. PHI inputs follow, as in transferSuccessorsAndUpdatePHIs. One call walks each successor's PHIs once.
void mf_hand_over_edges(mf_function *f, const mf_block *blocks, const mf_block *receivers, uint32_t count);
// Scales the block's probabilities to a sum of one, rounding as LLVM does. Unknown ones share what is left.
void mf_normalize_probabilities(mf_function *f, mf_block block);

#endif
