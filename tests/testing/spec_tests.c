// -test and -update, as a user runs them.
#include "tests/harness/shell.h"

TestSuite(spec_tests, .init = shell_set_up, .fini = shell_tear_down);

static const char rules[] =
    "pass p\noption loud = false\nrewrite {\n"
    "  triple: `{r} = V_MUL_LO_U32_e64 {x}, 3` => `{twice: vgpr_32} = V_LSHLREV_B32_e64 1, {x}\n"
    "                                              {r} = V_ADD_U32_e64 {twice}, {x}, 0`\n"
    "  zero: `{r} = V_OR_B32_e64 {x}, 0` => replace r by x, erase\n"
    "  swap: `{r} = V_SUB_U32_e64 {x}, {y}, 0` => `{r} = V_SUB_U32_e64 {y}, {x}, 0`\n"
    "  flip: `S_CMP_LT_U32 {x}, {y}` => `S_CMP_LT_U32 {y}, {x}`\n"
    "  nop: `S_NOP {n}` if loud => report warning \"{n} in wave{@}\", print \"seen\"\n"
    "  trap: `S_TRAP _` => report error \"no traps\"\n"
    "}\n";

static void write_test(const char *settings, const char *lines) {
  write_file("p.spec", mf_format(fixture_arena(), "%stest \"t\" %s {\n%s}\n", rules, settings, lines));
}

static shell_result run_test(const char *settings, const char *lines) {
  write_test(settings, lines);
  return shell("mirflow -test p.spec");
}

static void expect_pass(const char *settings, const char *lines) {
  shell_result result = run_test(settings, lines);
  cr_expect_eq(result.status, 0, "%s", result.errors);
  expect_part(result.output, "p.spec: 1 passed");
}

static void expect_failure(const char *settings, const char *lines, const char *reason) {
  shell_result result = run_test(settings, lines);
  cr_expect_eq(result.status, 1, "%s", lines);
  expect_part(result.errors, reason);
}

Test(spec_tests, those_of_the_shipped_specs_pass) {
  const char *summary = output_of(
      "mirflow -Werror -test $(find \"$SOURCE/specs\" \"$SOURCE/tests/specs/tested\" -name '*.spec')");
  expect_part(summary, " validated)");
}

Test(spec_tests, spelling_does_not_matter) {
  expect_pass("gfx900", "  - %1 = V_MUL_LO_U32_e64 %0, 0x3\n"
                        "  + %double = V_LSHLREV_B32_e64 1, %0\n"
                        "  + %1:vgpr_32 = V_ADD_U32_e64 killed %double, %0, 0, implicit $exec ; the sum\n");
  expect_pass("gfx900", "-\t%1 = V_OR_B32_e64 %0, 0\n\n# a comment\n+\tS_ENDPGM 0, implicit %0\n");
}

Test(spec_tests, stack_objects_and_globals_need_no_declaration) {
  expect_pass("gfx900",
              "  %0 = V_MOV_B32_e32 %stack.3\n  %1 = V_MOV_B32_e32 %stack.1\n"
              "  %2 = V_ADD_U32_e32 %stack.3, %1\n  %3 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @x\n");
}

Test(spec_tests, any_other_output_fails) {
  const char *input = "  - %1 = V_MUL_LO_U32_e64 %0, 3\n";
  static const char *const outputs[] = {
      "  + %t = V_LSHLREV_B32_e64 2, %0\n  + %1 = V_ADD_U32_e64 %t, %0, 0\n",
      "  + %t = V_LSHLREV_B32_e64 1, %0\n  + %1 = V_ADD_U32_e64 %t, %t, 0\n",
      "  + %t = V_LSHLREV_B32_e64 1, %0\n  + %u = V_ADD_U32_e64 %t, %0, 0\n",
      "  + %t:av_32 = V_LSHLREV_B32_e64 1, %0\n  + %1 = V_ADD_U32_e64 %t, %0, 0\n",
      "  + %t = V_LSHLREV_B32_e64 1, %0\n  + %1 = V_ADD_U32_e64 %t, undef %0, 0\n",
      "",
  };
  for (size_t n = 0; n < MF_COUNT(outputs); n++)
    expect_failure("gfx900", mf_format(fixture_arena(), "%s%s", input, outputs[n]), "this test fails");
}

Test(spec_tests, a_wrong_rule_fails_whatever_is_expected) {
  static const char *const tests[] = {
      "  - %2 = V_SUB_U32_e64 %0, %1, 0\n  + %2 = V_SUB_U32_e64 %1, %0, 0\n",
      "  $vgpr0 = V_SUB_U32_e64 $vgpr0, $vgpr1, 0\n",
      "  S_CMP_LT_U32 %0, %1\n",
      "  %3 = S_NOT_B32 %1\n  %2 = V_SUB_U32_e64 %0, %3, 0\n",
      "  bb.0:\n  %2 = V_SUB_U32_e64 %0, %1, 0\n  bb.1:\n  S_CMP_EQ_U32 1, 2\n  S_CBRANCH_SCC1 %bb.1\n",
  };
  for (size_t n = 0; n < MF_COUNT(tests); n++) {
    expect_failure("gfx900", tests[n], "differs once the clause");
    const char *before = contents_of("p.spec");
    cr_expect_eq(shell("mirflow -test -update p.spec").status, 1);
    cr_expect_str_eq(contents_of("p.spec"), before);
  }
  expect_failure("gfx900", tests[0], "%0 = COPY $vgpr0");
}

Test(spec_tests, reports_are_compared_with_their_lines) {
  const char *settings = "gfx1100 +wavefrontsize64 loud=true";
  expect_pass(settings, "  S_NOP 1\n  ! warning: 1 in wave64\n  ! print: seen\n  S_SLEEP 0\n");
  expect_failure(settings, "  S_NOP 1\n  S_SLEEP 0\n  ! warning: 1 in wave64\n  ! print: seen\n",
                 "+ ! warning: 1 in wave64 (at line 13)");
  expect_failure("gfx1100", "  S_NOP 1\n  ! warning: 1 in wave32\n", "- ! warning");
  expect_pass("gfx900", "  S_TRAP 2\n  ! error: no traps\n");
  expect_pass("gfx900 in known-bits", "  %1 = V_AND_B32_e64 %0, 12\n  ! facts: %1.known = 0b0??00\n");
}

Test(spec_tests, mistakes_are_shown_in_the_spec) {
  expect_failure("gfx900", "  - %1 = V_MOV_B33 0\n", "p.spec:13:10: error: AMDGPU has no instruction");
  expect_failure("gfx900", "  S_NOP 0\n  + %1 = V_MOV_B33 0\n", "p.spec:14:10: error: AMDGPU has no");
  expect_failure("gfx900", "  %1 = V_ADD_U32_e64 %0\n", "p.spec:13:3: error");
  expect_failure("gfx900", "  %1 = COPY %0\n", "no opcode implies the class of %1");
  expect_failure("gfx900", "  ! oops\n", "p.spec:13:5: error: expected 'error:'");
  expect_failure("gfx900", "S_NOP 0\n", "p.spec:12:1: error: this test is not closed");
  expect_failure("gfx901x", "", "p.spec:12:6: error");
  expect_failure("gfx900 +wave", "", "p.spec:12:6: error");
  expect_failure("gfx900 gfx942", "", "has one of these already");
  expect_failure("gfx900 quiet=1", "", "an option 'quiet'");
  expect_failure("gfx900 pixel", "", "p.spec:12:17: error: expected a processor");
  expect_failure("gfx900 in q", "", "there is no q.spec");
  expect_failure("", "", "name a processor");
  cr_expect_eq(shell("mirflow -test -mcpu=gfx900 p.spec").status, 0);
  write_file("none.spec", "pass none\n");
  expect_part(shell("mirflow -test none.spec").errors, "there is no test to run");
  expect_refusal("mirflow -update p.spec", "needs -test");
  expect_refusal("mirflow -test p.spec -o p.spec", "-test takes only specs");
}

Test(spec_tests, a_failure_stops_no_other_test) {
  write_test("gfx900", "  - S_NOP 0\n}\ntest \"u\" gfx900 {\n  S_NOP 0\n");
  shell_result result = shell("cp p.spec q.spec && mirflow -test missing.spec p.spec q.spec");
  cr_expect_eq(result.status, 1);
  cr_expect_str_eq(result.output, "p.spec: 1 passed, 1 failed\nq.spec: 1 passed, 1 failed\n");
}

Test(spec_tests, update_keeps_all_but_the_expectations) {
  write_test("gfx900 loud=1",
             "  bb.0:\n  liveins: $vgpr7\n  + stale text\n  # why\n  %sum = V_MUL_LO_U32_e64 %0, 0x3\n"
             "  ! remark: gone\n  - S_NOP 1 ; stays\n");
  output_of(
      "cp p.spec lf.spec && { printf '\\357\\273\\277'; sed 's/$/\\r/' p.spec; } | head -c -2 > crlf.spec");
  expect_part(output_of("mirflow -test -update lf.spec crlf.spec"), "1 updated");
  write_test("gfx900 loud=1",
             "    bb.0:\n      liveins: $vgpr7\n  # why\n  -   %sum = V_MUL_LO_U32_e64 %0, 0x3\n"
             "  +   %2 = V_LSHLREV_B32_e64 1, %0\n  +   %sum = V_ADD_U32_e64 %2, %0, 0\n"
             "      S_NOP 1 ; stays\n  !   warning: 1 in wave64\n  !   print: seen\n");
  cr_expect_str_eq(contents_of("lf.spec"), contents_of("p.spec"));
  output_of("{ printf '\\357\\273\\277'; sed 's/$/\\r/' p.spec; } | head -c -2 | cmp - crlf.spec");
  cr_expect_str_eq(output_of("mirflow -test crlf.spec"), "crlf.spec: 1 passed (1 validated)\n");
  expect_refusal("mirflow -test -update wqm.spec", "is a shipped spec");
}

Test(spec_tests, update_runs_each_file_with_its_own_spec) {
  output_of(
      "for n in 1 2 3 4; do printf 'pass p\\nprint \"%%s\"\\ntest \"t\" gfx900 {\\n}\\n' $n > $n.spec; done\n"
      "printf 'test \"t\" gfx900 in 2 {\\n}\\n' > 5.spec && mirflow -test -update ?.spec ./1.spec");
  cr_expect_str_eq(output_of("grep -h ! ?.spec | tr -d ' \\n'"), "!print:1!print:2!print:3!print:4!print:2");
}

Test(spec_tests, loading_a_spec_ignores_them_and_test_is_still_a_name) {
  write_file("p.spec", "pass test \"A name\"\ndef test(i: inst) =\n  i is S_ENDPGM\nrewrite {\n"
                       "  test: inst i if\n  test(i) => report note at\n  i \"here\"\n"
                       "  test \"not read\" whatever {\n    `{ ((\n  }\n}\n");
  expect_part(shell("mirflow -spec p.spec shader.mir").errors, "note: here");
}
