// Takes a program's steps in order.
#include "edit/open_bundles.h"
#include "solver/states.h"

void mf_check_program(const mf_program *program, const mf_run_settings *settings, mf_arena *arena) {
  mf_datum value = 0;
  for (uint32_t n = 0; n < program->externs_count; n++)
    mf_bind_extern(program, n, settings, arena);
  for (uint32_t n = 0; n < program->options_count; n++)
    mf_given_option(program, n, settings, arena, &value);
}

static void start_run(mf_run *run, const mf_program *program, mf_function *f,
                      const mf_run_settings *settings) {
  mf_arena *arena = mf_arena_child(f->arena);
  *run = (mf_run){
      .f = f,
      .facts = MF_NEW(arena, mf_fact_state, program->facts_count),
      .program = program,
      .arena = arena,
      .settings = settings,
      .globals = MF_NEW(arena, mf_datum, program->global_count),
      .lists = MF_NEW(arena, mf_ids, program->list_count),
      .externs = MF_NEW(arena, mf_binding, program->externs_count),
      .text.arena = arena,
      .strings.arena = arena,
      .physical_numbers.arena = arena,
      .dispatchers = MF_NEW(arena, mf_dispatcher, program->groups_count),
      .epoch = 1,
      .memos = MF_NEW(arena, mf_memo_entry, program->memo_count),
      .has_changed = MF_NEW(arena, bool, program->rules_count),
      .states = MF_NEW(arena, mf_state_values, program->states_count),
      .keeps_reasons = program->reports,
      .element_origins.arena = arena,
  };
  for (const mf_observer *observer = settings->observer; observer; observer = observer->next) {
    run->keeps_reasons |= observer->wants_reasons;
    run->shows_states |= observer->reached != NULL;
    run->is_observed |= observer->wants_reasons || observer->trying || observer->tried;
  }
  run->sweeps_rule_by_rule = run->is_observed || run->keeps_reasons || settings->shuffle;
  run->native = run->is_observed || settings->interprets ? NULL : program->native;
  for (uint32_t n = 0; n < program->options_count; n++)
    if (!mf_given_option(program, n, settings, arena, &run->globals[program->options[n].global]))
      run->globals[program->options[n].global] = mf_invoke(run, program->options[n].initial, NULL);
}

// Few repeats take more rounds than this. One that does, and is a single rewrite, then follows its changes.
enum { WHOLE_ROUNDS = 8 };

static uint32_t repeat(mf_run *run, uint32_t index, uint32_t *rounds) {
  const mf_step *step = &run->program->steps[index];
  bool goes_on = run->has_changed[step->first_rule];
  run->has_changed[step->first_rule] = false;
  *rounds = goes_on ? *rounds + 1 : 0;
  run->followed_clause = *rounds >= WHOLE_ROUNDS && step->target + 1 == index ? step->first_rule + 1 : 0;
  return goes_on ? step->target : index + 1;
}

// Gives the next step.
static uint32_t take_step(mf_run *run, uint32_t index, uint32_t *rounds) {
  const mf_step *step = &run->program->steps[index];
  switch (step->kind) {
  case MF_STEP_SOLVE: mf_solve(run, step); break;
  case MF_STEP_REWRITE: mf_rewrite(run, step); break;
  case MF_STEP_TRANSFER: mf_transfer(run, step); break;
  case MF_STEP_EVALUATE: mf_invoke(run, step->routine, NULL); break;
  case MF_STEP_JUMP_UNLESS: return mf_invoke(run, step->routine, NULL) ? index + 1 : step->target;
  default: return repeat(run, index, rounds);
  }
  return index + 1;
}

void mf_run_program(const mf_program *program, mf_function *f, const mf_run_settings *settings) {
  mf_run run;
  start_run(&run, program, f, settings);
  uint32_t errors = f->reporter->errors;
  for (uint32_t next = 0, rounds = 0; next < program->steps_count && f->reporter->errors == errors;) {
    run.graph = NULL;
    run.graph_version = f->version;
    run.premises.count = 0;
    next = take_step(&run, next, &rounds);
    mf_update_cfg(f);
    mf_new_epoch(&run);
  }
  MF_TELL(&run, finished, &run);
  mf_close_bundles(f);
  mf_arena_free(run.arena);
  if (f->reporter->errors != errors)
    mf_give_up(f->reporter);
}
