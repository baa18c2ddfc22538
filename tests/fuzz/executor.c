// The executor, on each function that the reader accepts. A function must never differ from itself.
#include <stdio.h>
#include <stdlib.h>

#include "tests/fuzz/harness.h"
#include "validate/trial.h"
#include "verify/verify.h"

static void expect_same_as_itself(mf_arena *arena, const mf_function *f, const mf_input *input) {
  mf_judgement judgement = mf_validate_on(arena, f, f, &(mf_validation_options){0}, input);
  if (judgement.agreement != MF_DIFFERS)
    return;
  (void)fprintf(stderr, "a function differs from itself: %s\n", judgement.reason);
  abort();
}

// The validator tracks undefined bits only after it has seen a difference, so that mode is started here.
static void run_carefully(mf_arena *arena, const mf_function *f, const mf_input *input) {
  mf_validation_options options = {0};
  mf_pairing pair = mf_pair_up(arena, f, f, &options);
  mf_run_options careful = {.step_limit = mf_step_limit(&pair, input), .is_careful = true, .variant = 1};
  mf_execute(pair.waves[MF_BEFORE], input, &careful, arena);
}

void fuzz(mf_arena *arena, const mf_source *input) {
  const mf_module *module = mf_read_module(arena, input, target_named_in(input));
  uint64_t seed = mf_text_hash(input->text);
  mf_input start = {
      .seed = seed, .lanes = seed % 2 ? UINT64_MAX : mf_mix(seed), .theme = seed % (MF_WILD + 1)};
  for (uint32_t index = 0; index < mf_function_count(module); index++) {
    mf_function *f = mf_read_function(arena, module, index);
    mf_check_shape(f);
    if (mf_arena_reporter(arena)->errors || !f->first_block)
      return;
    expect_same_as_itself(arena, f, &start);
    run_carefully(arena, f, &start);
  }
}
