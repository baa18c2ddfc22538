// The machine scheduler, which runs before register allocation. docs/scheduler.md explains it.
#ifndef MF_PASSES_SCHEDULER_SCHEDULER_H
#define MF_PASSES_SCHEDULER_SCHEDULER_H

#include "solver/extern.h"

// What someone else wants of one instruction. The scheduler obeys as far as the dependences allow.
typedef struct {
  int32_t priority; // of the instructions that are ready, a higher one goes first
  mf_inst follows, precedes;
} mf_advice;

typedef struct {
  mf_advice (*advise)(void *data, mf_inst inst);
  void *data;
} mf_steering;

// `steering` may be NULL.
void mf_schedule_function(mf_function *f, const mf_run_settings *settings, const mf_steering *steering);

// The pass, and the same as a procedure for specs.
void mf_run_scheduler(mf_function *f, const mf_run_settings *settings);
extern const char *const mf_scheduler_options[];
extern const mf_extern mf_scheduler_externs[];

#endif
