// The machine verifier. Each fault is reported as an error at its instruction or block, through the
// function's reporter. Nothing here changes the function.
#ifndef MF_VERIFY_VERIFY_H
#define MF_VERIFY_VERIFY_H

#include "ir/forms.h"

// Of a function just read, only what passes rely on: an instruction has at least its opcode's operands, each
// of the right kind, and a register has a class where the opcode wants one. Code that llc's verifier refuses
// may well pass.
void mf_check_shape(mf_function *f);
// That, and everything else.
void mf_verify(mf_function *f);
// After a pass. The warnings about single instructions were given for the input, and no edit adds any.
void mf_verify_again(mf_function *f);

// The rest report nothing.

// While edits are tracked, an unedited instruction is taken to be legal by itself.
bool mf_is_valid(mf_function *f);

typedef struct {
  const char *message;
  const char *kind; // the same text for two faults of which one follows from the other
  mf_severity severity;
} mf_inst_fault;
typedef MF_VECTOR(mf_inst_fault) mf_inst_faults;

// The faults of the instruction taken alone, its memory operands aside, in the function's arena.
// It need not be in a block.
mf_inst_faults mf_faults_in_inst(mf_function *f, mf_inst inst);
// The first of those errors, or NULL. The cache, which is for this function alone, spares repeated checks.
const char *mf_fault_in_inst(mf_function *f, mf_form_cache *cache, mf_inst inst);

// Whether the physical register may stand where the class is needed. Until instruction selection is
// finalised, $private_rsrc_reg stands for a buffer descriptor.
static inline bool mf_class_takes(mf_class wanted, mf_reg reg) {
  return mf_class_contains(wanted, reg) || (reg == MF_REG_PRIVATE_RSRC_REG && mf_class_bits(wanted) == 128 &&
                                            mf_class_banks(wanted) == MF_BANK_SGPR);
}

#endif
