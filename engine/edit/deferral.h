// For si-fix-sgpr-copies alone, whose input is not legal yet, and whose steps each leave operands for the
// next to mend.
#ifndef MF_EDIT_DEFERRAL_H
#define MF_EDIT_DEFERRAL_H

#include "edit/pending.h"

// While this is on, commits neither check nor narrow register classes, and let illegal instructions through.
// The caller must check every instruction that was made or altered meanwhile.
static inline void mf_defer_classes(mf_function *f, bool on) { mf_change_begin(f, 0)->defers_classes = on; }

#endif
