// The machine verifier. Each fault is reported as an error at its instruction or block, through the
// function's reporter. Neither entry point changes the function or keeps any memory.
#ifndef MF_VERIFY_VERIFY_H
#define MF_VERIFY_VERIFY_H

#include "ir/ir.h"

// Only what passes rely on: an instruction has at least its opcode's operands, each of the right kind, and a
// register has a class where the opcode wants one. Code that llc's verifier refuses may well pass.
void mf_check_shape(mf_function *f);
// That, and everything else.
void mf_verify(mf_function *f);

#endif
