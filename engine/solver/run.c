// Takes a program's steps in order.
#include "solver/state.h"

void mf_check_program(const mf_program *program, const mf_run_settings *settings, mf_arena *arena) {
  mf_datum value = 0;
  for (uint32_t n = 0; n < program->externs_count; n++)
    mf_bind_extern(program, n, settings, arena);
  for (uint32_t n = 0; n < program->options_count; n++)
    mf_given_option(program, n, settings, arena, &value);
}

void mf_start_run(mf_run *run, const mf_program *program, mf_function *f, const mf_run_settings *settings) {
  mf_arena *arena = mf_arena_child(f->arena);
  *run = (mf_run){
      .program = program,
      .code = program->code,
      .slots = mf_reallocate(arena, NULL, 0, program->slot_count * sizeof(mf_datum)),
      .f = f,
      .arena = arena,
      .settings = settings,
      .externs = MF_NEW(arena, mf_binding, program->externs_count),
      .facts = MF_NEW(arena, mf_fact_state, program->facts_count),
      .physical_indices = {.arena = arena},
      .epoch = 1,
      .caches = MF_NEW(arena, mf_cache, program->cache_count),
      .loop_lists = MF_NEW(arena, mf_ids, program->loops_count),
      .queued = MF_NEW(arena, uint64_t *, program->rules_count),
      .has_changed = MF_NEW(arena, bool, program->rules_count),
      .keeps_reasons = program->reports,
  };
  for (const mf_observer *observer = settings->observer; observer; observer = observer->next)
    run->keeps_reasons |= observer->wants_reasons;
  // A `let` inside a `when` that does not run is none.
  for (const mf_step *step = program->steps; step && step < program->steps + program->steps_count; step++)
    if (step->kind == MF_STEP_EVALUATE && run->code[step->code].kind == MF_CODE_BIND)
      run->slots[run->code[step->code].c] = 0;
  for (uint32_t n = 0; n < program->options_count; n++)
    if (!mf_given_option(program, n, settings, arena, &run->slots[program->options[n].slot]))
      run->slots[program->options[n].slot] = mf_evaluate(run, program->options[n].initial);
}

// Gives the next step.
static uint32_t take_step(mf_run *run, uint32_t index) {
  const mf_step *step = &run->program->steps[index];
  switch (step->kind) {
  case MF_STEP_SOLVE: mf_solve(run, step); break;
  case MF_STEP_EVALUATE: mf_evaluate(run, step->code); break;
  case MF_STEP_JUMP_UNLESS: return mf_evaluate(run, step->code) ? index + 1 : step->target;
  case MF_STEP_REPEAT:
    if (!run->has_changed[step->first_rule])
      break;
    run->has_changed[step->first_rule] = false;
    return step->target;
  default: mf_rewrite(run, step); break;
  }
  return index + 1;
}

void mf_run_program(const mf_program *program, mf_function *f, const mf_run_settings *settings) {
  mf_run run;
  mf_start_run(&run, program, f, settings);
  uint32_t errors = f->reporter->errors;
  for (uint32_t next = 0; next < program->steps_count && f->reporter->errors == errors;) {
    // A step may use the graph of reaching definitions until its first edit.
    run.graph = NULL;
    run.graph_version = f->version;
    run.premises.count = 0;
    next = take_step(&run, next);
    mf_settle_blocks(f);
    mf_new_epoch(&run);
  }
  mf_tell_finished(&run);
  mf_arena_free(run.arena);
  if (f->reporter->errors != errors)
    mf_give_up(f->reporter);
}
