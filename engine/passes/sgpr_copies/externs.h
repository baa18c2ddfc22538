// The C halves of specs/fix-sgpr-copies.spec: the choice between the two repairs of a copy, the order in
// which instructions move to the vector unit, legal operands, and the merging of $m0 initialisations.
#ifndef MF_PASSES_SGPR_COPIES_EXTERNS_H
#define MF_PASSES_SGPR_COPIES_EXTERNS_H

#include "solver/extern.h"

extern const mf_extern mf_sgpr_copies_externs[];

#endif
