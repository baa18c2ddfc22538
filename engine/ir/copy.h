// A copy of a function, to compare it with later.
#ifndef MF_IR_COPY_H
#define MF_IR_COPY_H

#include "ir/ir.h"

// Its nodes keep their numbers. It shares the envelope and the new globals, which must be replaced before it
// is edited, and has no analyses yet.
mf_function *mf_copy_function(mf_arena *arena, const mf_function *f);

#endif
