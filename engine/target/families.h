// Families of opcodes for which LLVM's tables have no trait.
#ifndef MF_TARGET_FAMILIES_H
#define MF_TARGET_FAMILIES_H

#include "target/target.h"

// It copies between LDS and other memory, past the registers: LDS DMA, and asynchronous and tensor transfers.
static inline bool mf_is_lds_transfer(mf_opcode opcode) {
  return mf_opcode_is(opcode, MF_IS_VALU) &&
         (mf_opcode_is(opcode, MF_IS_MUBUF) || mf_opcode_is(opcode, MF_IS_FLAT) ||
          mf_opcode_is(opcode, MF_IS_TENSOR_CNT));
}

// It turns lanes off for good, and may end the wave.
static inline bool mf_is_kill(mf_opcode opcode) {
  return opcode == MF_OP_SI_DEMOTE_I1 || opcode == MF_OP_SI_KILL_I1_PSEUDO ||
         opcode == MF_OP_SI_KILL_I1_TERMINATOR || opcode == MF_OP_SI_KILL_F32_COND_IMM_PSEUDO ||
         opcode == MF_OP_SI_KILL_F32_COND_IMM_TERMINATOR;
}

// Its result in one lane depends on other lanes, or on which are on. A compare does not count.
bool mf_opcode_crosses_lanes(mf_opcode opcode);
// It is known to compute the same function in each lane, of that lane's operands and of memory that all
// share. So equal operands give equal results. False of an opcode that is new to this list.
bool mf_opcode_is_lanewise(mf_opcode opcode);

// Of an image instruction with a register for each address (NSA), the same with one tuple for all; or none.
mf_opcode mf_opcode_without_nsa(mf_opcode opcode);

#endif
