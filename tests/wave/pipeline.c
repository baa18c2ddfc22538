#include "tests/wave/pipeline.h"

#include <stdio.h>
#include <stdlib.h>

#include "analysis/values.h"
#include "driver/pipeline.h"
#include "ir/mutate.h"
#include "support/file.h"
#include "tests/harness/random.h"
#include "validate/trial.h"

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

mf_function *without_phis(const shader_run *run) {
  mf_function *f = function_from_file_text("", run->text);
  eliminate_phis(f);
  return f;
}

// The text up to the function stays, since it names the processor.
void replace_shader(shader_run *run, const mf_function *f) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_put_text(&text, mf_text_between(run->text, strstr(run->text, "\n---\n") + 1));
  mf_print_function(f, &(mf_print_options){0}, &text);
  run->text = mf_buffer_string(&text);
}

static void give(mf_input *input, mf_reg reg, unsigned lane, uint32_t value) {
  MF_PUSH(fixture_arena(), input->given, (mf_given){mf_register_spot(mf_word_of_reg(reg), lane), value});
}

// A full wave, one with a few helper lanes, and one with mostly helpers and empty quads.
static mf_input input_for(const shader_run *run, unsigned index) {
  enum { ADD_TID_ENABLE = 1 << 23 };
  random_source random = {run->seed * LAUNCHES + index};
  uint64_t some = random_bits(&random);
  uint64_t others = random_bits(&random);
  uint64_t pixels[LAUNCHES] = {UINT64_MAX, some | others, (some & others) | 1};
  mf_input input = {.seed = random_bits(&random), .lanes = pixels[index]};
  for (unsigned lane = 0; lane < MF_MAX_LANES; lane++) {
    give(&input, MF_REG_VGPR0, lane, random_bits(&random));
    give(&input, MF_REG_VGPR1, lane, mf_hash_pair(input.seed, lane / 4));
  }
  give(&input, MF_REG_SGPR0, 0, random_bits(&random));
  give(&input, MF_REG_SGPR1, 0, random_bits(&random));
  give(&input, MF_REG_SGPR4, 0, 0x1000);
  give(&input, MF_REG_SGPR5, 0, 4 * SLOT_COUNT << 16);
  give(&input, MF_REG_SGPR6, 0, UINT32_MAX);
  give(&input, MF_REG_SGPR7, 0, ADD_TID_ENABLE);
  return input;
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

shader_run start_shader_run(uint64_t seed, shader_style style) {
  shader_run run = {.seed = seed, .text = generate_shader(fixture_arena(), seed, style)};
  if (seed % 4 < 2) {
    mf_function *flagged = function_from_file_text("", run.text);
    flag_last_uses(flagged);
    replace_shader(&run, flagged);
  }
  run.start = function_from_file_text("", run.text);
  return run;
}

const char *find_fault(const shader_run *run) {
  const mf_validation_options options = {.compares_each_store = true,
                                         .helpers_before = MF_IMPLIED_HELPERS,
                                         .helpers_after =
                                             run->is_wqm_placed ? MF_EXPLICIT_HELPERS : MF_IMPLIED_HELPERS};
  mf_arena *arena = mf_arena_child(fixture_arena());
  mf_pairing pair = mf_pair_up(arena, run->start, function_from_file_text("", run->text), &options);
  mf_judgement judgement = {0};
  for (unsigned index = 0; !judgement.reason && index < LAUNCHES; index++) {
    mf_input input = input_for(run, index);
    mf_attempted_input tried = mf_try_input(&pair, &input, arena);
    unsigned side = tried.traces[MF_BEFORE]->ending == MF_FINISHED ? MF_AFTER : MF_BEFORE;
    if (tried.result == MF_DISAGREED)
      mf_describe_difference(&pair, &input, &judgement);
    else if (tried.result != MF_AGREED)
      mf_explain_ending(arena, tried.traces[side], side, &judgement);
  }
  const char *fault = judgement.reason ? mf_copy_text(fixture_arena(), mf_text_of(judgement.reason)) : NULL;
  mf_arena_free(arena);
  return fault;
}

static void transform(void *data) {
  shader_run *run = data;
  mf_arena *arena = fixture_arena();
  mf_pipeline pipeline = mf_pipeline_make(arena);
  pipeline.verify = true;
  mf_add_passes(&pipeline, run->passes);
  if (run->spec)
    mf_add_spec(&pipeline, mf_source_of(arena, "planted.spec", mf_text_of(run->spec)));
  mf_buffer log = {.arena = arena};
  const mf_source *input = mf_source_of(arena, "shader.mir", mf_text_of(run->text));
  run->text = mf_join_pieces(arena, mf_run_pipeline(&pipeline, input, &log)).start;
}

void run_passes(shader_run *run, const char *passes) {
  const char *input = run->text;
  run->passes = passes;
  run->is_wqm_placed |= strstr(passes, "si-wqm") != NULL;
  const char *fault =
      mf_attempt(mf_arena_reporter(fixture_arena()), transform, run) ? NULL : take_diagnostics();
  if (!fault && !run->spec)
    fault = find_fault(run);
  if (fault)
    (void)fputs(input, stderr);
  cr_assert_null(fault, "seed %lu, after %s: %s", run->seed, passes, fault);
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
