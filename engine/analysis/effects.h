// What an instruction does besides reading and writing the registers that it names, and which two may
// therefore not change places. An instruction need be in no block, and a bundle counts as all of its members.
#ifndef MF_ANALYSIS_EFFECTS_H
#define MF_ANALYSIS_EFFECTS_H

#include "analysis/alias.h"

// Rising in strength. A change of $exec is a write of a register, and no effect, whatever LLVM's tables say
// of SI_END_CF and its like.
typedef enum {
  MF_NO_EFFECT,
  MF_MAY_TRAP, // strict floating point, or a load of memory that never changes but may not be there
  MF_LOADS,    // an ordinary load; a kill too, which may end the wave, so that no write may pass it
  MF_STORES,   // an ordinary store, a transfer to or from LDS, or an export
  MF_FENCES,   // no ordinary access passes it: a fence, a barrier, a volatile, atomic or undescribed access
  MF_UNKNOWN_EFFECT, // nothing with an effect passes it: a call, a wait, a message
} mf_side_effect;

mf_side_effect mf_side_effect_of(const mf_function *f, mf_inst inst);
// Whether their effects, or the memory that they touch, forbid them to change places. Registers may too.
bool mf_must_keep_order(const mf_function *f, mf_inst a, mf_inst b, mf_shared_values values);
// It does nothing but write its results, so it can go if they are not read.
bool mf_is_removable(const mf_function *f, mf_inst inst);
// A scheduler moves nothing across it (LLVM's isSchedulingBoundary).
bool mf_is_boundary(const mf_function *f, mf_inst inst);

#endif
