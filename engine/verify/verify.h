// The machine verifier. Both report each fault that they find as an error.
#ifndef MF_VERIFY_VERIFY_H
#define MF_VERIFY_VERIFY_H

#include "ir/ir.h"

// Only what passes rely on.
void mf_check_shape(mf_function *f);
void mf_verify(mf_function *f);

#endif
