// Runs a compiled spec on a function. A program is constant, so threads may share it.
#ifndef MF_SOLVER_RUN_H
#define MF_SOLVER_RUN_H

#include "ir/ir.h"
#include "spec/compile.h"
#include "support/buffer.h"

typedef struct mf_observer mf_observer;

// May be all zero, for a spec that calls no C.
typedef struct {
  const mf_extern *const *externs; // tables of the C that specs may call; a NULL ends the list
  const mf_attribute *options;     // values for the spec's `option`s
  uint32_t option_count;
  uint64_t shuffle;            // if not 0, seeds a random order of work, which must change no fact
  bool interprets;             // also the routines that are compiled to C, which must change nothing
  const mf_observer *observer; // for explanations and statistics
  bool verify;                 // a pass that can check its own work does
  mf_buffer *work_log;         // if set, a pass that can describe its work does so there
} mf_run_settings;

// Before any function: fails if an extern is missing or has another type, or an option has a bad value.
void mf_check_program(const mf_program *program, const mf_run_settings *settings, mf_arena *arena);
bool mf_program_has_option(const mf_program *program, mf_text name);

void mf_run_program(const mf_program *program, mf_function *f, const mf_run_settings *settings);

#endif
