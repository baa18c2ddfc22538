// Open bundles. While a function's bundles are open, each member stands in its block's list like any other
// instruction, and only a mark says that it belongs with the one before. That is the view of LLVM's
// instr_iterator. A new or moved instruction takes the mark of the one that it is put before.
// edit/bundles.h opens and closes them, and keeps their headers true.
#ifndef MF_IR_BUNDLES_H
#define MF_IR_BUNDLES_H

#include "ir/ir.h"

static inline bool mf_joins_previous(const mf_function *f, mf_inst inst) {
  return inst < f->joins_previous.count && f->joins_previous.items[inst];
}
void mf_set_joins_previous(mf_function *f, mf_inst inst, bool joins);

// The next member of the open bundle, or none.
static inline mf_inst mf_next_joined(const mf_function *f, mf_inst inst) {
  mf_inst next = mf_is_placed(f, inst) ? mf_inst_at(f, inst)->next : 0;
  return mf_joins_previous(f, next) ? next : 0;
}
// The first instruction of the open bundle that it is in or heads, or none.
mf_inst mf_open_leader(const mf_function *f, mf_inst inst);

// Puts the members of a closed bundle into the block's list, and marks them.
void mf_spread_members(mf_function *f, mf_inst leader);
// Takes the marked instructions after the leader out of the list, and attaches them to it again.
void mf_gather_members(mf_function *f, mf_inst leader);
// The operands past the count leave the instruction but keep their slots, so a higher count brings them back.
void mf_set_operand_count(mf_function *f, mf_inst inst, unsigned count);
// For a header that has no operands.
void mf_give_operands(mf_function *f, mf_inst inst, const mf_value *values, unsigned count);

#endif
