// What the files of this folder share to keep a function's lists whole. No other folder includes it.
#ifndef MF_IR_LINKS_H
#define MF_IR_LINKS_H

#include "ir/mutate.h"

// The operands of one instruction join or leave the lists of their registers.
void mf_list_operands(mf_function *f, mf_inst inst);
void mf_unlist_operands(mf_function *f, mf_inst inst);
// Tells the observer of every operand of the instruction and of its bundle.
void mf_tell_observer(mf_function *f, mf_inst inst, bool arrived);

// Gives an instruction or a debug instruction its place, and does nothing about its operands.
void mf_link_inst(mf_function *f, mf_place place, mf_inst inst);

// A chain of debug instructions is named by its first, whose `prev` is its last. Either may be empty.
mf_inst mf_join_debug(mf_function *f, mf_inst first, mf_inst second);
static inline mf_inst *mf_debug_slot(mf_function *f, mf_place place) {
  return place.before ? &mf_inst_at(f, place.before)->debug : &mf_block_at(f, place.block)->debug;
}
mf_inst mf_take_debug(mf_function *f, mf_place place);
// Moves the debug instructions of the gap out from before a PHI, or from after a terminator.
void mf_tidy_debug(mf_function *f, mf_place place);

// Makes `next` follow `prev` in the block. None stands for the block's start or end.
static inline void mf_chain(mf_function *f, mf_block block, mf_inst prev, mf_inst next) {
  *(prev ? &mf_inst_at(f, prev)->next : &mf_block_at(f, block)->first) = next;
  *(next ? &mf_inst_at(f, next)->prev : &mf_block_at(f, block)->last) = prev;
}

// function.c. An empty cache for what mf_is_reserved and mf_preserved_units work out.
struct mf_unit_sets *mf_new_unit_sets(mf_arena *arena);

#endif
