// What code costs on the function's processor, and how likely it is to run. Each gives -1 if that is unknown.
#ifndef MF_IR_COSTS_H
#define MF_IR_COSTS_H

#include "ir/ir.h"

// Of its encoding, with its literal. Unknown of inline assembly, and of a pseudo that is yet to be expanded.
int64_t mf_bytes_of(const mf_function *f, mf_inst inst);
// By LLVM's scheduling model: the cycles until its results are ready, and those for which it holds its unit.
// The members of a bundle issue one after the other.
int64_t mf_latency_of(const mf_function *f, mf_inst inst);
int64_t mf_issue_cycles_of(const mf_function *f, mf_inst inst);
// Of MF_CERTAIN. Edges that have none share what the others leave.
int64_t mf_probability_of(const mf_function *f, mf_block from, mf_block to);

#endif
