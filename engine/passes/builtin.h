// The specs of specs/, as the build turns them into C.
#ifndef MF_PASSES_BUILTIN_H
#define MF_PASSES_BUILTIN_H

#include "spec/compile.h"

// The name stands apart, so that a search touches no other program's pages.
typedef struct {
  char name[40];
  const mf_program *program;
} mf_builtin_program;

// The tables of each spec that is a pass. A NULL program ends the list.
extern const mf_builtin_program mf_builtin_programs[];

// The text of each, named from specs/ down, as in "lints/undefined-lanes.spec". A NULL name ends the list.
extern const mf_source mf_shipped_specs[];

#endif
