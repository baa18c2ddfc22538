// A trial register allocation. Pressure is only a lower bound on what a function needs: tuples must
// lie side by side, and llc's allocator never moves a register to close a gap while it has others free.
#ifndef MF_PASSES_SCHEDULER_ALLOCATION_H
#define MF_PASSES_SCHEDULER_ALLOCATION_H

#include "analysis/liveness.h"

// How many VGPRs the function, as it stands, is likely to be given. With `holds_clauses`, the addresses of
// neighbouring loads stay live until the last has issued, as si-form-memory-clauses arranges for XNACK.
unsigned mf_predict_vgprs(const mf_function *f, const mf_liveness *liveness, bool holds_clauses);

#endif
