// What the scheduler does with a function whose liveness is too large to list, or whose VGPRs are dynamic.
#include "analysis/budget.h"
#include "passes/scheduler/allocation.h"
#include "passes/scheduler/scheduler.h"
#include "tests/harness/fixture.h"

TestSuite(scheduler_limits, .init = fixture_set_up, .fini = fixture_tear_down);

enum { VALUES = 1000, FEW_BLOCKS = 10, TOO_MANY_BLOCKS = 600 };

// The values are live through all the blocks but the last, where the second load had better go early.
static mf_function *function_with_blocks(unsigned blocks) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_put(&text, "bb.0:\n");
  for (unsigned value = 0; value < VALUES; value++)
    mf_putf(&text, "  %%%u:sreg_32 = IMPLICIT_DEF\n", value);
  for (unsigned block = 1; block < blocks; block++)
    mf_putf(&text, "bb.%u:\n", block);
  for (unsigned value = 0; value < VALUES; value++)
    mf_putf(&text, "  S_NOP 0, implicit %%%u\n", value);
  mf_putf(&text,
          "bb.%u:\n"
          "  %%address:vreg_64 = IMPLICIT_DEF\n"
          "  %%first:vgpr_32 = GLOBAL_LOAD_DWORD %%address, 0, 0, implicit $exec :: (load (s32))\n"
          "  %%inverse:vgpr_32 = V_NOT_B32_e32 %%first, implicit $exec\n"
          "  %%second:vgpr_32 = GLOBAL_LOAD_DWORD %%address, 4, 0, implicit $exec :: (load (s32))\n"
          "  S_ENDPGM 0, implicit %%inverse, implicit %%second\n",
          blocks);
  return function_from_body("gfx900", mf_buffer_string(&text));
}

static void schedule(void *f) { mf_run_scheduler(f, &(mf_run_settings){0}); }

static bool second_load_goes_early(mf_function *f) {
  expect_success(schedule, f);
  const char *body = body_of(f);
  return strstr(body, "%second:") < strstr(body, "%inverse:");
}

Test(scheduler_limits, within_the_cap_a_function_is_scheduled_quietly) {
  cr_expect(second_load_goes_early(function_with_blocks(FEW_BLOCKS)));
  cr_expect_str_empty(take_diagnostics());
}

Test(scheduler_limits, past_the_cap_it_keeps_its_order_with_a_warning) {
  cr_expect_not(second_load_goes_early(function_with_blocks(TOO_MANY_BLOCKS)));
  cr_expect(strstr(take_diagnostics(), "warning: this function keeps its order"));
}

Test(scheduler_limits, dynamic_vgprs_bound_the_budget) {
  mf_function *f = function_from_file_text(
      "gfx1200", "--- |\n"
                 "  define amdgpu_cs void @f() \"amdgpu-dynamic-vgpr-block-size\"=\"16\" { ret void }\n"
                 "...\n---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n");
  mf_budget budget = mf_budget_of(f);
  cr_expect_eq(budget.limits[budget.fewest_waves].of[MF_VGPRS], 128 * MF_LANES_PER_REG);
  cr_expect_eq(budget.limits[13].of[MF_VGPRS], 112 * MF_LANES_PER_REG);
}

// Gathered, the loads would hold 32 VGPRs of addresses, where ten waves may have 24.
Test(scheduler_limits, loads_overlap_without_a_clause_where_one_would_cost_waves) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_put(&text, "--- |\n  define amdgpu_kernel void @f() { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n"
                "    %base:vreg_64 = IMPLICIT_DEF\n    %sum:vgpr_32 = IMPLICIT_DEF\n");
  for (unsigned n = 0; n < 16; n++)
    mf_putf(&text,
            "    %%a%u:vreg_64 = V_LSHLREV_B64_e64 %u, %%base, implicit $exec\n"
            "    %%x%u:vgpr_32 = GLOBAL_LOAD_DWORD %%a%u, 0, 0, implicit $exec :: (load (s32), addrspace 1)\n"
            "    %%sum:vgpr_32 = V_XOR_B32_e32 %%x%u, %%sum, implicit $exec\n",
            n, n, n, n, n);
  mf_put(&text, "    S_ENDPGM 0, implicit %sum\n...\n");
  mf_function *f = function_from_file_text("gfx900", mf_buffer_string(&text));
  expect_success(schedule, f);
  cr_expect_leq(mf_predict_vgprs(f, mf_compute_liveness(f, fixture_arena()), true), 24);
  cr_expect_null(strstr(strstr(body_of(f), "V_XOR"), "GLOBAL_LOAD"));
}
