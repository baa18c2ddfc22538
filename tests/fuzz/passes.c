// Each built-in pass, and then the verifier, on whatever the reader accepts.
#include "driver/pipeline.h"
#include "tests/fuzz/harness.h"

typedef struct {
  mf_arena *arena;
  const mf_source *input;
  const char *pass;
  bool verify;
} run;

static void run_pipeline(void *data) {
  const run *job = data;
  mf_pipeline pipeline = mf_pipeline_make(job->arena);
  pipeline.target = target_named_in(job->input);
  pipeline.verify = job->verify;
  pipeline.threads = 1;
  mf_add_passes(&pipeline, job->pass);
  mf_buffer log = {.arena = job->arena};
  mf_run_pipeline(&pipeline, job->input, &log);
}

void fuzz(mf_arena *arena, const mf_source *input) {
  run job = {arena, input, "none", false};
  run_pipeline(&job);
  for (uint32_t index = 0; (job.pass = mf_builtin_pass(index).name); index++)
    mf_attempt(mf_arena_reporter(arena), run_pipeline, &job);
  run_pipeline(&(run){arena, input, "none", true});
}
