// -validate, as a user runs it.
#include "tests/harness/shell.h"

// No input reaches the second block, since no square is 8 modulo 16.
static void set_up(void) {
  shell_set_up();
  write_file(
      "in.mir",
      "name: f\ntracksRegLiveness: true\nbody: |\n"
      "  bb.0:\n    liveins: $vgpr0_vgpr1, $vgpr2, $vgpr3, $sgpr4\n"
      "    %p:vreg_64 = COPY $vgpr0_vgpr1\n    %a:vgpr_32 = COPY $vgpr2\n    %b:vgpr_32 = COPY $vgpr3\n"
      "    %s:sreg_32 = COPY $sgpr4\n"
      "    %byte:vgpr_32 = V_AND_B32_e64 255, %a, implicit $exec\n"
      "    %sum:vgpr_32 = V_ADD_U32_e64 %a, %b, 0, implicit $exec\n"
      "    %t:sreg_32 = S_MUL_I32 %s, %s\n"
      "    S_CMP_EQ_U32 %t, 305419896, implicit-def $scc\n"
      "    S_CBRANCH_SCC0 %bb.2, implicit $scc\n"
      "  bb.1:\n"
      "    %x:vgpr_32 = V_SUB_U32_e64 %sum, %b, 0, implicit $exec\n"
      "    %y:vgpr_32 = V_MIN_U32_e64 %byte, -1, implicit $exec\n"
      "    %z:vgpr_32 = V_BFE_U32_e64 %y, 0, 8, implicit $exec\n"
      "    %w:vgpr_32 = V_MUL_LO_U32_e64 %t, %z, implicit $exec\n"
      "    GLOBAL_STORE_DWORD %p, %x, 4, 0, implicit $exec\n"
      "    GLOBAL_STORE_DWORD %p, %z, 8, 0, implicit $exec\n"
      "    GLOBAL_STORE_DWORD %p, %w, 12, 0, implicit $exec\n"
      "  bb.2:\n"
      "    GLOBAL_STORE_DWORD %p, %sum, 0, 0, implicit $exec\n"
      "    S_ENDPGM 0\n");
}

TestSuite(validate, .init = set_up, .fini = shell_tear_down);

#define OPENCL "clang-22 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib "
#define COMMUTE "  commute: `{d} = V_ADD_U32_e64 {a}, {b}, 0` => `{d} = V_ADD_U32_e64 {b}, {a}, 0`\n"
#define NARROW "  narrow: `{d} = V_BFE_U32_e64 {a}, 0, 8` => `{d} = COPY {a}`\n"
#define SWAP "  swap: `{d} = V_SUB_U32_e64 {a}, {b}, 0` => `{d} = V_SUB_U32_e64 {b}, {a}, 0`\n"

static shell_result validate(const char *declarations, const char *clauses) {
  write_file("p.spec", mf_format(fixture_arena(), "pass p\n%srewrite {\n%s}\n", declarations, clauses));
  return shell("mirflow -mcpu=gfx900 -validate -spec p.spec in.mir -o out.mir");
}

Test(validate, the_wrong_clause_is_named_though_no_input_reaches_it) {
  shell_result result = validate("", COMMUTE SWAP NARROW);
  cr_assert_eq(result.status, 1);
  expect_part(result.errors, "in.mir:16:5: error: 'f' differs once the clause swap of p");
  expect_part(result.errors, "$vgpr2 = ");
  output_of("! test -e out.mir");
}

Test(validate, a_rule_may_rest_on_known_bits) {
  shell_result result = validate("", COMMUTE NARROW);
  cr_assert_eq(result.status, 0, "%s", result.errors);
  expect_part(result.errors, "p: same in 1 of the 1 functions");
}

Test(validate, looking_into_bundles_is_no_change) {
  write_file("look.spec", "pass look\nrun open_bundles()\n");
  write_file("bundle.mir", "name: f\nbody: |\n  bb.0:\n    BUNDLE {\n      S_NOP 0\n      S_NOP 1\n    }\n");
  expect_part(output_of("mirflow -mcpu=gfx900 -validate -spec look.spec bundle.mir 2>&1"),
              "look: changed nothing");
}

Test(validate, a_rule_may_rest_on_the_branch_that_leads_to_it) {
  shell_result result =
      validate("", "  known: `{d} = V_MUL_LO_U32_e64 _, {z}`\n"
                   "    => `{k: sreg_32} = S_MOV_B32 305419896\n        {d} = V_MUL_LO_U32_e64 {k}, {z}`\n");
  cr_assert_eq(result.status, 0, "%s", result.errors);
  expect_part(result.errors, "p: same in 1 of the 1 functions");
}

// Forcing the old compare leaves the new one alone, so the two sides go different ways.
Test(validate, a_rule_may_repeat_a_compare_that_is_forced) {
  shell_result result =
      validate("", NARROW "  again: `S_CBRANCH_SCC0 {to}` as i with `S_CMP_EQ_U32 {a}, {b}` at i.prev\n"
                          "    => `S_CMP_LG_U32 {a}, {b}\n        S_CBRANCH_SCC1 {to}`\n");
  cr_assert_eq(result.status, 0, "%s", result.errors);
}

Test(validate, a_pass_can_say_that_it_adds_effects) {
  const char *count =
      "  count: inst i if i is S_ENDPGM => before i `S_SENDMSG 1, implicit $exec, implicit undef $m0`\n";
  expect_part(validate("", count).errors, "differs");
  cr_assert_eq(validate("option adds_effects = true\n", count).status, 0);
  expect_part(validate("option adds_effects = true\n", SWAP).errors, "differs");
}

// Two passes at one place, each of which asks about the pointers.
Test(validate, it_follows_calls_inside_llc) {
  need_plugin();
  write_file("k.cl", "__attribute__((noinline)) int get(global int *p, int n) { return p[n] * n; }\n"
                     "kernel void k(global int *p, global int *restrict q) {\n"
                     "  int id = __builtin_amdgcn_workitem_id_x();\n"
                     "  q[id] = get(p, id) - get(p, p[id] + id);\n"
                     "}\n");
  write_file("commute.spec", "pass commute\nrewrite {\n" COMMUTE "}\n");
  write_file("swap.spec", "pass p\nrewrite {\n" SWAP "}\n");
  output_of(OPENCL
            "-S -emit-llvm k.cl && mirflow -compile -validate -Werror -after=finalize-isel "
            "-spec commute.spec -spec commute.spec -replace=machine-scheduler,si-insert-waitcnts k.ll");
  expect_refusal("mirflow -compile -validate -after=finalize-isel -spec swap.spec k.ll", "'k' differs");
}

Test(validate, it_follows_passes_into_llc_and_clang) {
  need_plugin();
  write_file("k.cl",
             "kernel void k(global int *p) { p += 2 * __builtin_amdgcn_workitem_id_x(); p[0] -= p[1]; }\n");
  write_file("swap.spec", "pass p\nrewrite {\n" SWAP "}\n");
  output_of(
      OPENCL
      "-S -emit-llvm k.cl && mirflow -compile -validate -replace=si-fix-sgpr-copies,machine-scheduler k.ll");
  expect_refusal("mirflow -compile -validate -after=finalize-isel -spec swap.spec k.ll",
                 "differs once the clause swap");
  shell_result launched =
      shell("mirflow -validate -after=finalize-isel -spec swap.spec -- " OPENCL "-c k.cl");
  cr_assert_neq(launched.status, 0);
  expect_part(launched.errors, "differs once the clause swap");
}
