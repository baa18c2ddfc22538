// A built-in spec gives the same facts, output and messages as compiled C as it does in the interpreter.
#include <glob.h>

#include "driver/pipeline.h"
#include "explain/views.h"
#include "passes/builtin.h"
#include "spec/program.h"
#include "support/file.h"
#include "support/scan.h"
#include "tests/harness/shell.h"
#include "tests/wave/pipeline.h"

TestSuite(compiled_specs, .init = fixture_set_up, .fini = fixture_tear_down);

typedef struct {
  const char *text, *cpu, *passes;
  bool interprets;
  const char *output;
} trial;

static void choose_engine(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  (void)pass;
  settings->interprets = ((const trial *)watch->data)->interprets;
}

static void run_trial(void *data) {
  trial *t = data;
  mf_arena *arena = fixture_arena();
  mf_pipeline pipeline = mf_pipeline_make(arena);
  pipeline.target.cpu = mf_text_of(t->cpu);
  pipeline.threads = 1;
  mf_add_passes(&pipeline, t->passes);
  MF_PUSH(arena, pipeline.watchers, mf_watch_facts(arena));
  MF_PUSH(arena, pipeline.watchers, (mf_watcher){.data = t, .before_pass = choose_engine});
  mf_buffer log = {.arena = arena};
  t->output = mf_join_pieces(
                  arena, mf_run_pipeline(&pipeline, mf_source_of(arena, "t.mir", mf_text_of(t->text)), &log))
                  .start;
}

static const char *outcome_of(trial t) {
  t.output = "";
  mf_attempt(mf_arena_reporter(fixture_arena()), run_trial, &t);
  return mf_format(fixture_arena(), "%s%s", t.output, take_diagnostics());
}

// True if the pass ran to its end.
static bool compare_engines(const char *what, trial t) {
  const char *compiled = outcome_of(t);
  t.interprets = true;
  cr_assert(strcmp(compiled, outcome_of(t)) == 0, "%s with %s", what, t.passes);
  return strstr(compiled, "\nbody:");
}

static void compare_on_shader(uint64_t seed) {
  const char *passes =
      seed % 2 ? "uniformity,lint-undefined-lanes,si-fix-sgpr-copies,detect-dead-lanes,dead-mi-elimination"
               : "split-kill-blocks,si-lower-control-flow,si-wqm,lint-helper-lanes,"
                 "si-optimize-exec-masking-pre-ra,si-late-branch-lowering";
  shader_run run = start_shader_run(seed, seed % 2 ? SSA_SHADER : PLAIN_SHADER);
  cr_assert(
      compare_engines(mf_format(fixture_arena(), "seed %lu", seed), (trial){run.text, "", .passes = passes}));
}

Test(compiled_specs, agree_with_the_interpreter_on_random_shaders) { try_seeds(compare_on_shader); }

// Each file is run through every pass, also those that it was not written for.
Test(compiled_specs, agree_with_the_interpreter_on_the_test_files) {
  glob_t found = {0};
  glob(mf_format(fixture_arena(), "%s/tests/files/*/*.mir", source_root()), 0, NULL, &found);
  for (const mf_builtin_program *builtin = mf_builtin_programs; builtin->program; builtin++) {
    const mf_program *program = builtin->program;
    mf_text name = mf_text_of(mf_program_name(program));
    cr_assert(program->native || mf_text_starts(name, "lint-") || mf_text_starts(name, "report-"));
    size_t finished = 0;
    for (size_t n = 0; n < found.gl_pathc; n++) {
      const char *text = contents_of(found.gl_pathv[n]);
      const char *cpu = strstr(text, "-mcpu=") ? strstr(text, "-mcpu=") + strlen("-mcpu=") : "";
      cpu = mf_copy_text(fixture_arena(), (mf_text){cpu, (uint32_t)strcspn(cpu, " \n")});
      finished += compare_engines(found.gl_pathv[n], (trial){text, cpu, .passes = mf_program_name(program)});
    }
    cr_expect_gt(finished, found.gl_pathc / 3, "%s", mf_program_name(program));
  }
  globfree(&found);
}
