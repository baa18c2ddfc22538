// Edits of the control-flow graph that keep successors, probabilities, PHI inputs and live-ins right.
#ifndef MF_EDIT_BLOCKS_H
#define MF_EDIT_BLOCKS_H

#include "ir/mutate.h"

// The one block splitter. Each instruction, in any order, becomes the last of its block; what followed it
// goes to a new block, next in the layout, which inherits the successors. New blocks are numbered in the
// order of `ends`. One call walks each block once.
void mf_split_blocks(mf_function *f, const mf_inst *ends, uint32_t count);

// Gives `to`'s PHIs an input from `from`: the one that they have from `like`, or else an undefined one.
void mf_add_phi_inputs(mf_function *f, mf_block from, mf_block to, mf_block like);
void mf_remove_phi_inputs(mf_function *f, mf_block from, mf_block to);

// Removes a block that holds at most a branch and has one successor, to which its predecessors then go. One
// that fell through into it gets a branch if it needs one. False, with nothing changed, for any other block.
bool mf_bypass_block(mf_function *f, mf_block block);

#endif
