// The passes that -run-pass can name: the hand-written ones, then the built-in specs. All is constant.
#ifndef MF_PASSES_TABLE_H
#define MF_PASSES_TABLE_H

#include "solver/run.h"

typedef struct {
  const char *name, *summary;
  // One of these two is set.
  const mf_program *program;
  void (*run)(mf_function *f, const mf_run_settings *settings);
  const char *const *options; // those that `run` reads from its settings, if any; a NULL ends the list
  bool is_loaded;             // from a file, so that no test of ours vouches for it
} mf_pass;

// The C that any spec may call, in the form of mf_run_settings.externs.
extern const mf_extern *const mf_builtin_externs[];

// Past the last pass, the name is NULL.
mf_pass mf_builtin_pass(uint32_t index);
// Fails if there is none.
mf_pass mf_find_pass(mf_arena *arena, mf_text name);
mf_pass mf_pass_of_program(const mf_program *program);

bool mf_pass_has_option(const mf_pass *pass, mf_text name);
void mf_run_pass(const mf_pass *pass, mf_function *f, const mf_run_settings *settings);

#endif
