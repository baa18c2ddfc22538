// Which lanes of the wave are on at a place, compared with those at another. It follows $exec through saved
// masks, before and after si-lower-control-flow, and answers "no" where it cannot tell.
//
// Mostly a lane that is turned off takes a branch, to where it is turned on again. Then each lane has its own
// path through the CFG, and ordinary dataflow is true of every lane. A lane that is turned off without a
// branch is *masked*: it passes instructions that do nothing for it, and its registers keep their old values.
//
// One of the two places of a question must dominate the other. The answers stay true through edits.
#ifndef MF_ANALYSIS_ACTIVE_LANES_H
#define MF_ANALYSIS_ACTIVE_LANES_H

#include "ir/ir.h"

bool mf_same_lanes_on(mf_function *f, mf_place a, mf_place b);
// Each lane that is on at `inner` is on at `outer`.
bool mf_lanes_on_within(mf_function *f, mf_place inner, mf_place outer);
// No lane that is on at `reader` is masked at `writer`.
bool mf_lanes_served(mf_function *f, mf_place writer, mf_place reader);
bool mf_lanes_killed_between(mf_function *f, mf_place a, mf_place b);
// Lanes may be on that were off when the function was entered, as in strict whole-wave mode.
bool mf_is_whole_wave(mf_function *f, mf_place place);

// The definition is one of several of a vector register, and leaves masked lanes that are turned on later.
bool mf_is_masked_write(mf_function *f, mf_operand def);
// False if no definition of the register is such a one.
bool mf_may_be_masked(mf_function *f, const mf_value *value);

// A VGPR or an AGPR, with a value for each lane.
static inline bool mf_is_vector_reg(const mf_function *f, mf_reg reg) {
  mf_class class = mf_class_of(f, reg);
  return class != MF_CLASS_VReg_1 && mf_class_banks(class) & (MF_BANK_VGPR | MF_BANK_AGPR);
}

// Of an instruction or a bundle. Some kills do not name $exec.
bool mf_changes_exec(const mf_function *f, mf_inst inst);

// What it does depends on $exec. A copy into a vector register and a call do not say so.
bool mf_obeys_exec(const mf_function *f, mf_inst inst);
// Its result in one lane depends on other lanes, or on which are on. A compare does not count.
bool mf_crosses_lanes(const mf_function *f, mf_inst inst);

// For analysis/state.c, which learns of each edit.
void mf_note_edit_of_masks(mf_function *f, mf_operand operand);

#endif
