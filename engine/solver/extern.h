// What the engine's own externs have beside public/externs.h.
#ifndef MF_SOLVER_EXTERN_H
#define MF_SOLVER_EXTERN_H

#include "builtins/datum.h"
#include "public/externs.h"
#include "solver/run.h"

const mf_run_settings *mf_run_settings_of(const mf_run *run);
// Freed when the pass is done with the function.
mf_arena *mf_run_arena(const mf_run *run);

#endif
