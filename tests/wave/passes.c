// Runs random shaders before and after each pass: the lanes must store the same.
//
// MIRFLOW_WAVE_SEEDS=FIRST-LAST chooses other seeds than the quick few.
#include <stdio.h>
#include <stdlib.h>

#include "driver/pipeline.h"
#include "ir/mutate.h"
#include "support/file.h"
#include "tests/harness/fixture.h"
#include "tests/harness/random.h"
#include "tests/wave/generator.h"
#include "tests/wave/interpreter.h"

TestSuite(wave, .init = fixture_set_up, .fini = fixture_tear_down);

enum { QUICK_SEEDS = 100, LAUNCHES = 3 };

// One shader on its way through the passes.
typedef struct {
  uint64_t seed;
  const char *text, *passes;
  const char *spec; // runs after the passes, if there is one
  bool is_wqm_placed;
  const trace *expected[LAUNCHES];
} journey;

// Each input is copied to the PHI's register at the end of its block. That is enough, since the generator
// never reads a PHI's result after the next one has been computed for it.
static void eliminate_phis(mf_function *f) {
  MF_EACH_BLOCK (block, f)
    for (mf_inst phi = 0; mf_is_phi(f, phi = mf_block_at(f, block)->first); mf_erase(f, phi))
      for (unsigned index = 1; index < mf_inst_at(f, phi)->operand_count; index += 2) {
        mf_operand input = mf_operand_of(f, phi, index);
        MF_BUILD(f, mf_before_terminators(f, mf_incoming_block(f, input)), phi, MF_OP_COPY,
                 mf_read_of(f, mf_operand_of(f, phi, 0)), mf_read_of(f, input));
      }
  for (mf_operand operand = 1; operand < f->operands.count; operand++)
    mf_set_flags(f, operand, MF_KILLED, false);
  f->properties = (f->properties & ~MF_SSA) | MF_NO_PHIS;
}

static mf_function *runnable(const journey *j) {
  mf_function *f = function_from_file_text("", j->text);
  eliminate_phis(f);
  return f;
}

// The text up to the function stays, since it names the processor.
static void put_back(journey *j, const mf_function *f) {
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

static journey set_out(uint64_t seed, bool is_ssa) {
  journey j = {.seed = seed, .text = generate_shader(fixture_arena(), seed, is_ssa)};
  const mf_function *f = runnable(&j);
  for (unsigned index = 0; index < LAUNCHES; index++)
    j.expected[index] = run_wave(fixture_arena(), f, launch_for(&j, index));
  return j;
}

static const char *find_fault(const journey *j) {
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

// A failure shows the input of the passes, as a file for mirflow.
static void run_passes(journey *j, const char *passes) {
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

static void try_seeds(void (*try_seed)(uint64_t seed)) {
  char *range = getenv("MIRFLOW_WAVE_SEEDS");
  uint64_t first = range ? strtoull(range, &range, 10) : 1;
  uint64_t last = !range ? QUICK_SEEDS : *range ? strtoull(range + 1, NULL, 10) : first;
  for (uint64_t seed = first; seed <= last; seed++) {
    try_seed(seed);
    fixture_tear_down();
    fixture_set_up();
  }
}

// A pass that only improves the code is left out at times, so that the later ones see other shapes.
static void perhaps_run(journey *j, random_source *random, const char *pass) {
  if (!one_in(random, 3))
    run_passes(j, pass);
}

static void run_one_by_one(uint64_t seed) {
  random_source random = {~seed};
  bool is_ssa = seed % 2;
  journey j = set_out(seed, is_ssa);
  if (is_ssa)
    run_passes(&j, "si-fix-sgpr-copies");
  run_passes(&j, "split-kill-blocks");
  perhaps_run(&j, &random, "dead-mi-elimination");
  if (is_ssa) {
    perhaps_run(&j, &random, "detect-dead-lanes");
    perhaps_run(&j, &random, "dead-mi-elimination");
    put_back(&j, runnable(&j));
  }
  run_passes(&j, "si-lower-control-flow");
  perhaps_run(&j, &random, "machine-scheduler");
  run_passes(&j, "si-wqm");
  perhaps_run(&j, &random, "si-optimize-exec-masking-pre-ra");
  run_passes(&j, "si-late-branch-lowering");
}

Test(wave, each_pass_keeps_what_every_lane_stores) { try_seeds(run_one_by_one); }

// Without printing and reading in between, each pass works with the analyses that the last one left.
static void run_as_a_chain(uint64_t seed) {
  journey j = set_out(seed, seed % 2);
  if (seed % 2) {
    run_passes(
        &j, "si-fix-sgpr-copies,split-kill-blocks,dead-mi-elimination,detect-dead-lanes,dead-mi-elimination");
    put_back(&j, runnable(&j));
  }
  run_passes(
      &j, "split-kill-blocks,si-lower-control-flow,machine-scheduler,si-wqm,si-optimize-exec-masking-pre-ra,"
          "si-late-branch-lowering");
}

Test(wave, the_whole_chain_keeps_what_every_lane_stores) { try_seeds(run_as_a_chain); }

// Planted faults, each of which passes the verifier

// Some of the quick seeds must show the fault, after the passes and then the spec or the edit.
static void expect_caught(const char *passes, const char *spec, void (*edit)(mf_function *f),
                          const char *symptom) {
  for (uint64_t seed = 1; seed <= QUICK_SEEDS; seed++) {
    journey j = set_out(seed, false);
    j.spec = spec;
    run_passes(&j, passes);
    if (edit) {
      mf_function *f = runnable(&j);
      edit(f);
      put_back(&j, f);
    }
    const char *fault = find_fault(&j);
    if (fault && strstr(fault, symptom))
      return;
  }
  cr_assert_fail("no shader showed the fault");
}

static mf_inst definer_of(const mf_function *f, mf_inst inst, mf_named source) {
  return mf_operand_at(f, mf_only_def(f, mf_reg_of(f, mf_named_operand(f, inst, source))))->inst;
}

// The ANDN2 fold, without asking whether the condition was written again. A spec cannot make this mistake.
static void fold_without_looking(mf_function *f) {
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, block) {
      if (mf_reg_of(f, mf_operand_of(f, inst, 0)) != mf_implied_reg(f, MF_REG_VCC))
        continue;
      mf_inst select = definer_of(f, definer_of(f, inst, MF_NAMED_src1), MF_NAMED_src1);
      mf_set_opcode(f, inst, f->subtarget.wave_size == 32 ? MF_OP_S_ANDN2_B32 : MF_OP_S_ANDN2_B64);
      mf_set_value(f, mf_named_operand(f, inst, MF_NAMED_src1),
                   mf_read_of(f, mf_named_operand(f, select, MF_NAMED_src2)));
    }
}

Test(wave, catches_a_fold_across_a_redefinition) {
  expect_caught("none", NULL, fold_without_looking, "lane");
}

Test(wave, catches_helper_lanes_that_store) {
  expect_caught(
      "split-kill-blocks,si-lower-control-flow,si-wqm",
      "pass stay-in-wqm \"Wrong\"\n"
      "rewrite { stay: `{saved} = S_AND_SAVEEXEC_B@ _, implicit-def $exec` => `{saved} = COPY $exec@` }\n",
      NULL, "stores too often");
}

Test(wave, catches_a_sample_without_its_helper_lanes) {
  expect_caught("split-kill-blocks,si-lower-control-flow,si-wqm",
                "pass no-helpers \"Wrong\"\n"
                "rewrite { narrow: `$exec@ = S_WQM_B@ $exec@` => erase }\n",
                NULL, "wrong value");
}

Test(wave, catches_an_if_that_brings_killed_lanes_back) {
  expect_caught("split-kill-blocks,si-lower-control-flow,si-wqm",
                "pass save-all \"Wrong\"\n"
                "rewrite {\n"
                "  save_all: `{waiting} = S_XOR_B@ _, {entered}`\n"
                "    if entered.reg.definition.inst is COPY and only(waiting.reg.uses).inst is S_OR_B@\n"
                "    => `{waiting} = COPY {entered}`\n"
                "}\n",
                NULL, "stores too often");
}
