// Calls from a spec to C, and from C back.
#include "solver/state.h"

mf_function *mf_run_function(const mf_run *run) { return run->f; }

const mf_run_settings *mf_run_settings_of(const mf_run *run) { return run->settings; }

const mf_program *mf_run_program_of(const mf_run *run) { return run->program; }

mf_arena *mf_run_arena(const mf_run *run) { return run->arena; }

void mf_run_report(mf_run *run, mf_severity severity, mf_inst inst, const char *message) {
  const mf_function *f = run->f;
  mf_report(f->reporter, severity, inst ? mf_inst_location(f, inst) : f->location, "%s", message);
}

mf_datum mf_run_string(mf_run *run, const char *string) {
  return mf_from_string(mf_copy_text(run->arena, mf_text_of(string)));
}

mf_datum mf_run_flag(const mf_run *run, const char *name) {
  const mf_program *program = run->program;
  for (uint32_t type = 0; type < program->flags_types_count; type++) {
    const uint32_t *members = &program->members[program->flags_types[type].first_member];
    for (uint32_t bit = 0; bit < program->flags_types[type].member_count; bit++)
      if (strcmp(mf_program_text(program, members[bit]), name) == 0)
        return UINT64_C(1) << bit;
  }
  mf_fail(run->f->reporter, (mf_location){program->sources, 0, 0},
          "the C that this spec calls needs a flag '%s'", name);
}

void mf_push_argument(mf_run *run, mf_datum argument) { MF_PUSH(run->arena, run->arguments, argument); }

mf_datum mf_call_extern(mf_run *run, uint32_t index) {
  const mf_declared_extern *declared = &run->program->externs[index];
  mf_binding *binding = &run->externs[index];
  if (!binding->callee)
    *binding = mf_bind_extern(run->program, index, run->settings, run->arena);
  mf_datum arguments[MF_MAX_ARGUMENTS];
  arguments[0] = 0;
  run->arguments.count -= declared->parameter_count;
  for (uint32_t n = 0; n < declared->parameter_count; n++)
    arguments[binding->positions[n]] = run->arguments.items[run->arguments.count + n];
  bool has_subject = declared->is_procedure || !declared->parameter_count || arguments[0];
  return has_subject ? binding->callee->call(run, arguments) : 0;
}

mf_datum mf_call(mf_run *run, mf_datum routine, const mf_datum *arguments) {
  const mf_routine *called = &run->program->routines[(uint32_t)routine];
  uint32_t errors = run->f->reporter->errors;
  // C may have edited the function behind the spec's back.
  if (run->seen_version != run->f->version) {
    run->seen_version = run->f->version;
    mf_new_epoch(run);
  }
  // `then` applies clauses while another's trial is under way.
  mf_task task = run->task;
  mf_trial trial = run->trial;
  run->task = (mf_task){0};
  run->premises.count = 0;
  mf_datum result = called->instruction_count
                        ? mf_invoke(run, (uint32_t)routine, arguments)
                        : *arguments && mf_apply_group(run, called->group, (uint32_t)*arguments);
  run->task = task;
  run->trial = trial;
  if (run->f->reporter->errors != errors)
    mf_give_up(run->f->reporter);
  return result;
}
