#include "tests/wave/journey.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/values.h"
#include "driver/pipeline.h"
#include "ir/mutate.h"
#include "support/file.h"
#include "tests/harness/random.h"

// Each input is copied to the PHI's register at the end of its block. That is enough, since the generator
// never reads a PHI's result after the next one has been computed for it.
static void eliminate_phis(mf_function *f) {
  uint64_t version = f->version;
  MF_EACH_BLOCK (block, f)
    for (mf_inst phi = 0; mf_is_phi(f, phi = mf_block_at(f, block)->first); mf_erase(f, phi))
      for (unsigned index = 1; index < mf_inst_at(f, phi)->operand_count; index += 2) {
        mf_operand input = mf_operand_of(f, phi, index);
        MF_BUILD(f, mf_before_terminators(f, mf_incoming_block(f, input)), phi, MF_OP_COPY,
                 mf_read_of(f, mf_operand_of(f, phi, 0)), mf_read_of(f, input));
      }
  for (mf_operand operand = 1; f->version != version && operand < f->operands.count; operand++)
    mf_set_flags(f, operand, MF_KILLED, false);
  f->properties = (f->properties & ~MF_SSA) | MF_NO_PHIS;
}

mf_function *runnable(const journey *j) {
  mf_function *f = function_from_file_text("", j->text);
  eliminate_phis(f);
  return f;
}

// The text up to the function stays, since it names the processor.
void put_back(journey *j, const mf_function *f) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_put_text(&text, mf_text_between(j->text, strstr(j->text, "\n---\n") + 1));
  mf_print_function(f, &(mf_print_options){0}, &text);
  j->text = mf_buffer_string(&text);
}

// A full wave, one with a few helper lanes, and one with mostly helpers and empty quads.
static launch launch_for(const journey *j, unsigned index) {
  random_source random = {j->seed * LAUNCHES + index};
  uint64_t some = random_bits(&random);
  uint64_t others = random_bits(&random);
  uint64_t pixels[LAUNCHES] = {UINT64_MAX, some | others, (some & others) | 1};
  return (launch){pixels[index], random_bits(&random), !j->is_wqm_placed};
}

// As llc's passes leave them, so that the passes have flags to keep right.
static void flag_last_uses(mf_function *f) {
  for (mf_operand operand = 1; operand < f->operands.count; operand++) {
    mf_inst inst = mf_owner_of(f, operand);
    mf_reg reg = mf_reg_of(f, operand);
    if (reg && !mf_is_reserved(f, reg) && !mf_is_phi(f, inst) &&
        !mf_is_live_in_any_lane(f, mf_use(reg), mf_after(f, inst)))
      mf_set_flags(f, operand, mf_has_flag(f, operand, MF_DEF) ? MF_DEAD : MF_KILLED, true);
  }
}

journey set_out(uint64_t seed, shader_style style) {
  journey j = {.seed = seed, .text = generate_shader(fixture_arena(), seed, style)};
  if (seed % 4 < 2) {
    mf_function *flagged = function_from_file_text("", j.text);
    flag_last_uses(flagged);
    put_back(&j, flagged);
  }
  const mf_function *f = runnable(&j);
  for (unsigned index = 0; index < LAUNCHES; index++)
    j.expected[index] = run_wave(fixture_arena(), f, launch_for(&j, index));
  return j;
}

const char *find_fault(const journey *j) {
  const mf_function *f = runnable(j);
  const char *fault = NULL;
  for (unsigned index = 0; !fault && index < LAUNCHES; index++)
    fault = find_difference(fixture_arena(), j->expected[index],
                            run_wave(fixture_arena(), f, launch_for(j, index)));
  return fault;
}

static void transform(void *data) {
  journey *j = data;
  mf_arena *arena = fixture_arena();
  mf_pipeline pipeline = mf_pipeline_make(arena);
  pipeline.verify = true;
  mf_add_passes(&pipeline, j->passes);
  if (j->spec)
    mf_add_spec(&pipeline, mf_source_of(arena, "planted.spec", mf_text_of(j->spec)));
  mf_buffer log = {.arena = arena};
  const mf_source *input = mf_source_of(arena, "shader.mir", mf_text_of(j->text));
  j->text = mf_join_pieces(arena, mf_run_pipeline(&pipeline, input, &log)).start;
}

void run_passes(journey *j, const char *passes) {
  const char *input = j->text;
  j->passes = passes;
  j->is_wqm_placed |= strstr(passes, "si-wqm") != NULL;
  const char *fault =
      mf_attempt(mf_arena_reporter(fixture_arena()), transform, j) ? NULL : take_diagnostics();
  if (!fault && !j->spec)
    fault = find_fault(j);
  if (fault)
    (void)fputs(input, stderr);
  cr_assert_null(fault, "seed %lu, after %s: %s", j->seed, passes, fault);
}

void try_seeds(void (*try_seed)(uint64_t seed)) {
  char *range = getenv("MIRFLOW_WAVE_SEEDS");
  uint64_t first = range ? strtoull(range, &range, 10) : 1;
  uint64_t last = !range ? QUICK_SEEDS : *range ? strtoull(range + 1, NULL, 10) : first;
  for (uint64_t seed = first; seed <= last; seed++) {
    try_seed(seed);
    fixture_tear_down();
    fixture_set_up();
  }
}
