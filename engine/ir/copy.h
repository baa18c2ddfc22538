// A copy of a function, to compare it with later.
#ifndef MF_IR_COPY_H
#define MF_IR_COPY_H

#include "ir/ir.h"

// Its nodes keep their numbers. It has no analyses yet. It shares the envelope, which must be replaced before
// the copy is edited.
mf_function *mf_copy_function(mf_arena *arena, const mf_function *f);

#endif
