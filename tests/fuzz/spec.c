// The spec compiler, which may import the shipped specs, and the writing of its tables as C. A spec that
// compiles then runs on the first of its own tests, so the solver and the checks of edits meet odd specs too.
#include "driver/specs.h"
#include "support/scan.h"
#include "testing/run.h"
#include "tests/fuzz/harness.h"

static void run_test(mf_arena *arena, const mf_program *program, const mf_test *test) {
  mf_pipeline pipeline = mf_pipeline_make(arena);
  pipeline.target.cpu = test->processor;
  MF_PUSH(arena, pipeline.passes, mf_pass_of_program(program));
  mf_check_pipeline(&pipeline);
  mf_run_test(test, &pipeline, &(mf_buffer){.arena = arena});
}

void fuzz(mf_arena *arena, const mf_source *input) {
  mf_spec_finder finder = {.arena = arena};
  mf_buffer tables = {.arena = arena};
  const mf_program *program = mf_load_spec(&finder, input);
  mf_emit_c(program, "program", &tables);
  mf_tests tests = mf_read_tests(arena, input);
  // A range may rightly take billions of steps.
  if (tests.count && !mf_text_find(input->text, "range"))
    run_test(arena, program, tests.items);
}
