// -validate: compares each function before and after each pass that changes it, and blames a clause.
#ifndef MF_VALIDATE_WATCHER_H
#define MF_VALIDATE_WATCHER_H

#include "passes/watcher.h"
#include "spec/program.h"
#include "validate/validate.h"

// A difference is an error, and what cannot be judged is a warning. The log gets a line for each pass.
mf_watcher mf_watch_validity(mf_arena *arena, const mf_validation_options *options);

// Gives an earlier copy of `f` an envelope of its own, with the stack objects and names that `f` has now.
void mf_copy_envelope(mf_function *copy, const mf_function *f);

// blame.c. The firing after which a function first differs on the counterexample.
typedef struct {
  const mf_rule *clause; // NULL if no firing is to blame
  mf_inst inst;          // at which it fired, if its anchor is in one
} mf_blame;

// It runs the pass again, on copies of `before`. `after` is what the pass made of that.
mf_blame mf_blame_firing(const mf_function *before, const mf_function *after, const mf_pass *pass,
                         mf_run_settings settings, const mf_validation_options *options,
                         const mf_input *input);

#endif
