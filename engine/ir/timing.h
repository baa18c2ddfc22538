// Which of its opcode's timings an instruction has.
#ifndef MF_IR_TIMING_H
#define MF_IR_TIMING_H

#include "ir/ir.h"

// The moves to and from AGPRs belong to the matrix unit too, but have no third source.
static inline bool mf_is_matrix(mf_opcode opcode) {
  return (mf_opcode_is(opcode, MF_IS_IsMAI) && mf_opcode_named(opcode, MF_NAMED_src2) >= 0) ||
         mf_opcode_is(opcode, MF_IS_IsWMMA) || mf_opcode_is(opcode, MF_IS_IsSWMMAC);
}

// A matrix instruction with formats takes twice as long on 8-bit floats, which are formats 0 and 1.
static inline mf_timing_variant mf_timing_variant_of(const mf_function *f, mf_inst inst) {
  bool is_mfma = mf_opcode_is(mf_opcode_of(f, inst), MF_IS_IsMAI);
  if (!is_mfma && !mf_opcode_is(mf_opcode_of(f, inst), MF_IS_IsWMMA))
    return MF_TIMING_PLAIN;
  mf_operand a = mf_named_operand(f, inst, is_mfma ? MF_NAMED_cbsz : MF_NAMED_matrix_a_fmt);
  mf_operand b = mf_named_operand(f, inst, is_mfma ? MF_NAMED_blgp : MF_NAMED_matrix_b_fmt);
  bool has_bytes = mf_value_of(f, a)->imm <= 1 || mf_value_of(f, b)->imm <= 1;
  return (is_mfma || a) && has_bytes ? MF_TIMING_VECTOR : MF_TIMING_PLAIN;
}

// How long a matrix instruction takes, in passes through its unit. 0 of any other.
static inline unsigned mf_passes_of(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  return mf_is_matrix(opcode)
             ? mf_opcode_timing(&f->subtarget, opcode, mf_timing_variant_of(f, inst))->latency
             : 0;
}

#endif
