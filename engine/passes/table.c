#include "passes/table.h"

#include "passes/builtin.h"

static const mf_pass hand_written[] = {
    {0},
};

const mf_extern *const mf_builtin_externs[] = {
    NULL,
};

mf_pass mf_builtin_pass(uint32_t index) {
  for (const mf_pass *pass = hand_written; pass->name; pass++)
    if (index-- == 0)
      return *pass;
  return mf_builtin_programs[index] ? mf_pass_of_program(mf_builtin_programs[index]) : (mf_pass){0};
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
