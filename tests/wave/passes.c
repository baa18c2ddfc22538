// Runs random shaders before and after each pass: the lanes must store the same.
#include "ir/mutate.h"
#include "tests/harness/random.h"
#include "tests/wave/pipeline.h"

TestSuite(wave, .init = fixture_set_up, .fini = fixture_tear_down);

// A pass that only improves the code is left out at times, so that the later ones see other shapes.
static void perhaps_run(shader_run *run, random_source *random, const char *pass) {
  if (!one_in(random, 3))
    run_passes(run, pass);
}

static void run_one_by_one(uint64_t seed) {
  random_source random = {~seed};
  bool is_ssa = seed % 2;
  shader_run run = start_shader_run(seed, is_ssa ? SSA_SHADER : PLAIN_SHADER);
  if (is_ssa)
    run_passes(&run, "si-fix-sgpr-copies");
  run_passes(&run, "split-kill-blocks");
  perhaps_run(&run, &random, "dead-mi-elimination");
  if (is_ssa) {
    perhaps_run(&run, &random, "detect-dead-lanes");
    perhaps_run(&run, &random, "dead-mi-elimination");
    replace_shader(&run, without_phis(&run));
  }
  run_passes(&run, "si-lower-control-flow");
  perhaps_run(&run, &random, "machine-scheduler");
  run_passes(&run, "si-wqm");
  perhaps_run(&run, &random, "si-optimize-exec-masking-pre-ra");
  run_passes(&run, "si-late-branch-lowering");
}

Test(wave, each_pass_keeps_what_every_lane_stores) { try_seeds(run_one_by_one); }

// Without printing and reading in between, each pass works with the analyses that the last one left.
static void run_as_a_chain(uint64_t seed) {
  shader_run run = start_shader_run(seed, seed % 2 ? SSA_SHADER : PLAIN_SHADER);
  if (seed % 2) {
    run_passes(
        &run,
        "si-fix-sgpr-copies,split-kill-blocks,dead-mi-elimination,detect-dead-lanes,dead-mi-elimination");
    replace_shader(&run, without_phis(&run));
  }
  run_passes(
      &run,
      "split-kill-blocks,si-lower-control-flow,machine-scheduler,si-wqm,si-optimize-exec-masking-pre-ra,"
      "si-late-branch-lowering");
}

Test(wave, the_whole_chain_keeps_what_every_lane_stores) { try_seeds(run_as_a_chain); }

// Planted faults, each of which passes the verifier

// Some of the quick seeds must show the fault, after the passes and then the spec or the edit.
static void expect_caught(const char *passes, const char *spec, void (*edit)(mf_function *f),
                          const char *symptom) {
  for (uint64_t seed = 1; seed <= QUICK_SEEDS; seed++) {
    shader_run run = start_shader_run(seed, PLAIN_SHADER);
    run.spec = spec;
    run_passes(&run, passes);
    if (edit) {
      mf_function *f = without_phis(&run);
      edit(f);
      replace_shader(&run, f);
    }
    const char *fault = find_fault(&run);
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
      NULL, "gets nothing before");
}

Test(wave, catches_a_sample_without_its_helper_lanes) {
  expect_caught("split-kill-blocks,si-lower-control-flow,si-wqm",
                "pass no-helpers \"Wrong\"\n"
                "rewrite { narrow: `$exec@ = S_WQM_B@ $exec@` => erase }\n",
                NULL, "before, and 0x");
}

Test(wave, catches_an_if_that_brings_killed_lanes_back) {
  expect_caught("split-kill-blocks,si-lower-control-flow,si-wqm",
                "pass save-all \"Wrong\"\n"
                "rewrite {\n"
                "  save_all: `{waiting} = S_XOR_B@ _, {entered}`\n"
                "    if entered.reg.definition.inst is COPY and only(waiting.reg.uses).inst is S_OR_B@\n"
                "    => `{waiting} = COPY {entered}`\n"
                "}\n",
                NULL, "gets nothing before");
}
