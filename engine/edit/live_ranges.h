// The side effects that computing LiveIntervals has on a function in llc, for the passes whose output depends
// on them.
#ifndef MF_EDIT_LIVE_RANGES_H
#define MF_EDIT_LIVE_RANGES_H

#include "ir/mutate.h"

// Clears the `killed` flags of virtual registers and of arguments, and marks unread definitions `dead`. Then
// it renames: a register with such a definition is split into its webs, the groups of definitions and uses
// that no value connects, and all but one get a new virtual register.
void mf_refresh_and_split_live_ranges(mf_function *f);

#endif
