// Calls from a spec to C, and from C back.
#include "solver/state.h"
#include "solver/visit.h"

mf_function *mf_run_function(const mf_run *run) { return run->f; }

const mf_run_settings *mf_run_settings_of(const mf_run *run) { return run->settings; }

mf_arena *mf_run_arena(const mf_run *run) { return run->arena; }

mf_datum mf_run_flag(const mf_run *run, const char *name) {
  const mf_program *program = run->program;
  for (uint32_t type = 0; type < program->flags_types_count; type++) {
    const uint32_t *members = &program->lists[program->flags_types[type].members];
    for (uint32_t bit = 0; bit < *members; bit++)
      if (strcmp(mf_program_text(program, members[bit + 1]), name) == 0)
        return UINT64_C(1) << bit;
  }
  mf_fail(run->f->reporter, (mf_location){program->sources, 0, 0},
          "the C that this spec calls needs a flag '%s'", name);
}

// C may have edited the function behind the spec's back.
static void catch_up(mf_run *run) {
  if (run->seen_version != run->f->version && !run->change && !run->solving) {
    run->seen_version = run->f->version;
    mf_new_epoch(run);
  }
}

mf_datum mf_call_extern(mf_run *run, const mf_code *code) {
  mf_binding *binding = &run->externs[code->b];
  if (!binding->callee)
    *binding = mf_bind_extern(run->program, code->b, run->settings, run->arena);
  mf_datum arguments[MF_MAX_ARGUMENTS];
  arguments[0] = 0;
  const uint32_t *codes = &run->program->lists[code->a];
  for (uint32_t n = 0; n < *codes; n++)
    arguments[binding->positions[n]] = mf_evaluate(run, codes[n + 1]);
  bool is_procedure = code->detail;
  return is_procedure || !*codes || arguments[0] ? binding->callee->call(run, arguments) : 0;
}

mf_datum mf_call(mf_run *run, mf_datum routine, const mf_datum *arguments) {
  const mf_routine *called = &run->program->routines[routine];
  uint32_t errors = run->f->reporter->errors;
  mf_datum result = 0;
  catch_up(run);
  if (called->rule_count) {
    mf_base_type anchor = run->program->rules[called->first_rule].anchor;
    result = *arguments && mf_is_visited(run->f, anchor, *arguments) &&
             mf_try_clauses(run, called->first_rule, called->rule_count, anchor, *arguments);
  } else {
    for (uint32_t n = 0; n < called->parameter_count; n++)
      run->slots[called->first_slot + n] = arguments[n];
    run->premises.count = 0;
    result = mf_evaluate(run, called->code);
  }
  if (run->f->reporter->errors != errors)
    mf_give_up(run->f->reporter);
  return result;
}
