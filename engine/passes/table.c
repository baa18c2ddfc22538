#include "passes/table.h"

#include "passes/builtin.h"
#include "passes/kills/split.h"
#include "passes/scheduler/scheduler.h"
#include "passes/sgpr_copies/externs.h"
#include "passes/wqm/switches.h"
#include "support/suggest.h"

static const mf_pass hand_written[] = {
    {"split-kill-blocks", "Ends a block at each kill", .run = mf_split_kill_blocks},
    {"machine-scheduler", "Orders instructions for occupancy and latency", .run = mf_run_scheduler,
     .options = mf_scheduler_options},
    {0},
};

const mf_extern *const mf_builtin_externs[] = {
    mf_scheduler_externs,
    mf_sgpr_copies_externs,
    mf_wqm_externs,
    NULL,
};

mf_pass mf_builtin_pass(uint32_t index) {
  for (const mf_pass *pass = hand_written; pass->name; pass++)
    if (index-- == 0)
      return *pass;
  const mf_builtin_program *builtin = &mf_builtin_programs[index];
  if (!builtin->program)
    return (mf_pass){0};
  mf_pass pass = mf_pass_of_program(builtin->program);
  pass.name = builtin->name; // reading the program's own copy would cost a page fault
  return pass;
}

mf_pass mf_find_pass(mf_arena *arena, mf_text name) {
  for (const mf_pass *pass = hand_written; pass->name; pass++)
    if (mf_text_is(name, pass->name))
      return *pass;
  for (const mf_builtin_program *builtin = mf_builtin_programs; builtin->program; builtin++)
    if (mf_text_is(name, builtin->name))
      return mf_pass_of_program(builtin->program);
  mf_pass pass;
  mf_suggestion suggestion = {.typed = name};
  for (uint32_t n = 0; (pass = mf_builtin_pass(n)).name; n++)
    mf_suggest(&suggestion, mf_text_of(pass.name));
  const char *hint = mf_suggestion_hint(&suggestion, arena);
  mf_fail(mf_arena_reporter(arena), MF_NOWHERE, "mirflow has no pass named '%.*s'%s", MF_TEXT_ARGS(name),
          *hint ? hint : "; -list-passes shows those that it has");
}

mf_pass mf_pass_of_program(const mf_program *program) {
  return (mf_pass){
      .name = mf_program_name(program), .summary = mf_program_summary(program), .program = program};
}

bool mf_pass_has_option(const mf_pass *pass, mf_text name) {
  for (const char *const *option = pass->options; option && *option; option++)
    if (mf_text_is(name, *option))
      return true;
  return pass->program && mf_program_has_option(pass->program, name);
}

void mf_run_pass(const mf_pass *pass, mf_function *f, const mf_run_settings *settings) {
  if (pass->program)
    mf_run_program(pass->program, f, settings);
  else
    pass->run(f, settings);
}
