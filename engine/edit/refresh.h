// What computing live intervals does to a function in llc, for the passes whose output depends on it.
#ifndef MF_EDIT_REFRESH_H
#define MF_EDIT_REFRESH_H

#include "ir/mutate.h"

// Clears the `killed` flags of virtual registers and of arguments, and marks their unread definitions `dead`.
// A register with such a definition is split into its webs: the groups of definitions and uses that no value
// connects.
void mf_refresh_liveness(mf_function *f);

#endif
