// The specs of specs/, as the build turns them into C.
#ifndef MF_PASSES_BUILTIN_H
#define MF_PASSES_BUILTIN_H

#include "spec/compile.h"

// The tables of each spec that is a pass. A NULL ends the list.
extern const mf_program *const mf_builtin_programs[];

// The text of each, named from specs/ down, as in "lints/undefined-lanes.spec". A NULL name ends the list.
extern const mf_source mf_shipped_specs[];

#endif
