#include "cli/queries.h"

#include <ctype.h>

#include "cli/home.h"
#include "cli/overwrite.h"
#include "cli/setup.h"
#include "spec/describe.h"

static void list_passes(mf_buffer *out) {
  mf_pass pass;
  for (uint32_t n = 0; (pass = mf_builtin_pass(n)).name; n++)
    mf_putf(out, "%-32s %s\n", pass.name, pass.summary);
}

// "my-pass" gives my_pass_program.
static const char *symbol_of(mf_arena *arena, const mf_program *program) {
  char *symbol = mf_format(arena, "%s_program", mf_program_name(program));
  for (char *at = symbol; *at; at++)
    if (!isalnum((unsigned char)*at))
      *at = '_';
  return symbol;
}

// Externs are left unchecked, since the spec may be meant for a program that brings its own.
static void compile_spec(mf_pipeline *pipeline, mf_command_step step, const mf_options *options,
                         mf_buffer *out) {
  const mf_program *program = mf_load_spec(&pipeline->specs, mf_find_spec(&pipeline->specs, step.text));
  if (!options->emit_c)
    return;
  mf_put(out, "#include <mirflow-tables.h>\n\n");
  mf_emit_c(program, symbol_of(out->arena, program), out);
}

static void compile_specs(const mf_options *options, mf_buffer *out) {
  mf_pipeline *pipeline = mf_empty_pipeline(out->arena, options);
  MF_VECTOR(mf_command_step) specs = {0};
  MF_EACH_ITEM (step, options->steps) {
    if (step->kind == MF_STEP_UNKNOWN)
      mf_fail_unknown_option(out->arena, step->text);
    if (step->kind == MF_STEP_SPEC)
      MF_PUSH(out->arena, specs, *step);
  }
  if (!specs.count && options->input)
    MF_PUSH(out->arena, specs, (mf_command_step){.kind = MF_STEP_SPEC, .text = options->input});
  if (!specs.count)
    mf_fail(mf_arena_reporter(out->arena), MF_NOWHERE, "-%s needs a spec",
            options->emit_c ? "emit-c" : "check-spec");
  MF_EACH_ITEM (spec, specs)
    compile_spec(pipeline, *spec, options, out);
  mf_protect_specs(&pipeline->specs, options);
}

mf_text mf_answer_query(mf_arena *arena, const mf_options *options) {
  mf_buffer answer = {.arena = arena};
  mf_buffer *out = &answer;
  if (options->help)
    mf_put_usage(out);
  else if (options->version)
    mf_put(out, PACKAGE_STRING ", for the AMDGPU Machine IR of LLVM 22\n");
  else if (options->list_passes)
    list_passes(out);
  else if (options->print_plugin)
    mf_putf(out, "%s\n", mf_find_plugin(arena));
  else if (options->describe)
    mf_describe_opcode(options->describe, mf_target_of(options), out);
  else
    compile_specs(options, out);
  return mf_buffer_text(out);
}
