// Whatever `uniformity` calls uniform can be taken from the first active lane.
#include "tests/wave/pipeline.h"

TestSuite(wave_uniformity, .init = fixture_set_up, .fini = fixture_tear_down);

#define BROADCAST(condition)                                                                                 \
  "pass broadcast\n"                                                                                         \
  "import uniformity\n"                                                                                      \
  "fact operand.same : bool\n"                                                                               \
  "rewrite { mark: operand u if u.use and u.class is vgpr_32 and " condition " => set u.same }\n"            \
  "rewrite {\n"                                                                                              \
  "  first: operand u if u.same and not u.inst is PHI and not u.tied and not u.undef and not u.implicit\n"   \
  "    => before u.inst `{scalar: sreg_32_xm0} = V_READFIRSTLANE_B32 {u}\n"                                  \
  "                      {vector: vgpr_32} = V_MOV_B32_e32 {scalar}`, set u = vector\n"                      \
  "}\n"

static const char *fault_after(const char *spec, uint64_t seed, shader_style style, const char *passes) {
  shader_run run = start_shader_run(seed, style);
  run.spec = spec;
  run_passes(&run, passes);
  return find_fault(&run);
}

static void broadcast_uniform_values(uint64_t seed) {
  static const struct {
    shader_style style;
    const char *passes;
  } stages[] = {
      {PLAIN_SHADER, "none"},
      {SSA_SHADER, "none"},
      {SSA_SHADER, "si-fix-sgpr-copies"},
      {LANE_SHADER, "none"},
      {LANE_SHADER, "split-kill-blocks,si-lower-control-flow"},
      {PLAIN_SHADER, "split-kill-blocks,si-lower-control-flow,si-wqm"},
  };
  for (size_t at = 0; at < MF_COUNT(stages); at++) {
    const char *fault = fault_after(BROADCAST("uniform(u)"), seed, stages[at].style, stages[at].passes);
    cr_assert_null(fault, "seed %lu, stage %zu: %s", seed, at, fault);
  }
}

Test(wave_uniformity, uniform_values_are_the_same_in_all_lanes) { try_seeds(broadcast_uniform_values); }

// A register may hold one constant in some lanes and another in the rest.
Test(wave_uniformity, a_weaker_test_is_caught) {
  for (uint64_t seed = 1; seed <= QUICK_SEEDS; seed++)
    if (fault_after(BROADCAST("all(d in u.inputs: d.inst is V_MOV_B32_e32 and not d.inst.src0.reg)"), seed,
                    LANE_SHADER, "none"))
      return;
  cr_assert_fail("no shader showed the fault");
}
