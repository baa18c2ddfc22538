// Makes a whole, valid function of a test's input, by adding what the test may leave out.
#ifndef MF_TESTING_COMPLETE_H
#define MF_TESTING_COMPLETE_H

#include "ir/ir.h"

// It adds
// - the implicit operands of each opcode;
// - for each virtual register that is read but never written, a COPY from a physical one;
// - an S_ENDPGM, if control would run off the end. That reads each result that nothing else does, so that
//   validation compares it;
// - the live-ins of each block.
// The new instructions and blocks have higher numbers than those that were read.
void mf_complete_function(mf_function *f);

// Whether the operand is one that its opcode implies, and says nothing more than `killed` or `dead`.
bool mf_is_implied_operand(const mf_function *f, mf_operand operand);

#endif
