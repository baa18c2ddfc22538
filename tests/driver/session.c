#include <stdio.h>

#include "driver/session.h"
#include "solver/extern.h"
#include "tests/harness/shell.h"

static mf_session *session;

static void set_up(void) {
  session = mf_session_new();
  cr_assert(session && mf_session_set_target(session, "", "gfx900", ""));
}

static void tear_down(void) { mf_session_free(session); }

TestSuite(session, .init = set_up, .fini = tear_down);

static const char two_nops[] = "name: f\nbody: |\n  bb.0:\n    S_NOP 1\n    S_NOP 2\n    S_ENDPGM 0\n";

static mf_datum is_odd(mf_run *run, const mf_datum *arguments) {
  (void)run;
  return mf_to_int(arguments[0]) % 2 != 0;
}

Test(session, a_spec_calls_the_c_of_its_host) {
  static const mf_extern externs[] = {{"is_odd", "(int): bool", is_odd}, {0}};
  cr_assert(mf_session_add_spec_text(session, "odd.spec",
                                     "pass odd\nextern is_odd(int): bool\n"
                                     "rewrite { odd: `S_NOP {wait}` if is_odd(wait.imm) => erase }\n"),
            "%s", mf_session_messages(session));
  cr_assert_null(mf_session_run(session, "in.mir", two_nops));
  expect_part(mf_session_messages(session), "is_odd");

  cr_assert(mf_session_add_externs(session, externs));
  const char *output = mf_session_run(session, "in.mir", two_nops);
  cr_assert_str_empty(mf_session_messages(session));
  cr_assert_null(strstr(output, "S_NOP 1"));
  expect_part(mf_session_run(session, "again.mir", output), "S_NOP 2");
}

#define TIDYING(X) X(keeps, "def(inst): bool") X(drops, "def(inst): bool") X(remove, "rules(inst)")

static mf_datum tidy(mf_run *run, const mf_datum *arguments) {
  MF_ARGUMENTS(TIDYING) spec;
  memcpy(&spec, arguments, sizeof spec);
  const mf_function *f = mf_run_function(run);
  MF_EACH_INST (inst, f, f->first_block)
    if (MF_CALL(run, spec.drops, inst) && !MF_CALL(run, spec.keeps, inst))
      MF_CALL(run, spec.remove, inst);
  return 0;
}

// NULL if it fails.
static const char *tidy_nops(const char *signature, const char *declaration, const char *arguments) {
  tear_down();
  set_up();
  static mf_extern externs[2];
  externs[0] = (mf_extern){"tidy", signature, tidy};
  char spec[512];
  (void)snprintf(spec, sizeof spec,
                 "pass tidy\ndef is_nop(i: inst) = i is S_NOP\ndef is_long(i: inst) = i.operand(0) is 2\n"
                 "rules erasing { gone: inst i => erase }\nextern tidy(%s)\nrun tidy(%s)\n",
                 declaration, arguments);
  cr_assert(mf_session_add_externs(session, externs) && mf_session_add_spec_text(session, "tidy.spec", spec),
            "%s", mf_session_messages(session));
  return mf_session_run(session, "in.mir", two_nops);
}

static void expect_only_long_nop(const char *output) {
  cr_assert_not_null(output, "%s", mf_session_messages(session));
  cr_assert_null(strstr(output, "S_NOP 1"));
  expect_part(output, "S_NOP 2");
}

Test(session, callbacks_are_bound_by_name) {
  expect_only_long_nop(tidy_nops(MF_SIGNATURE(TIDYING),
                                 "remove: rules(inst), drops: def(inst): bool, keeps: def(inst): bool",
                                 "erasing, is_nop, is_long"));
}

Test(session, callbacks_without_a_shared_name_are_bound_by_position) {
  expect_only_long_nop(tidy_nops(MF_SIGNATURE(TIDYING), "def(inst): bool, goes: def(inst): bool, rules(inst)",
                                 "is_long, is_nop, erasing"));
  expect_only_long_nop(tidy_nops("( def(inst):bool ,def(inst): bool, rules(inst) )",
                                 "drops: def(inst): bool, keeps: def(inst): bool, remove: rules(inst)",
                                 "is_long, is_nop, erasing"));
}

Test(session, a_misspelled_callback_out_of_order_is_refused) {
  cr_assert_null(tidy_nops(MF_SIGNATURE(TIDYING),
                           "dorps: def(inst): bool, keeps: def(inst): bool, remove: rules(inst)",
                           "is_nop, is_long, erasing"));
  expect_part(
      mf_session_messages(session),
      "in C, 'tidy' has the type (keeps: def(inst): bool, drops: def(inst): bool, remove: rules(inst))");
}

Test(session, a_failed_call_changes_nothing) {
  cr_assert_not(mf_session_add_passes(session, "si-wqm,no-such-pass"));
  cr_assert_eq(mf_session_diagnostics(session)->errors, 1);
  cr_assert_eq(mf_session_pipeline(session)->passes.count, 0);
  cr_assert_null(mf_session_run(session, "bad.mir", "name: f\nbody: |\n  bb.0:\n    S_NOPE\n"));
  expect_part(mf_session_messages(session), "bad.mir:4:5: error");
  expect_part(mf_session_run(session, "good.mir", two_nops), "S_NOP 1");
}

Test(session, another_target_and_an_empty_input_are_refused) {
  cr_assert_not(mf_session_set_target(session, "x86_64-linux-gnu", "", ""));
  expect_part(mf_session_messages(session), "'x86_64-linux-gnu' is for another target");
  cr_assert_not_null(mf_session_run(session, "in.mir", two_nops));
  cr_assert_null(mf_session_run(session, "in.mir", "\n"));
  expect_part(mf_session_messages(session), "in.mir is empty");
}

Test(session, tables_run_without_their_spec) {
  cr_assert(mf_session_add_program(
      session, mf_find_pass(mf_session_pipeline(session)->arena, mf_text_of("dead-mi-elimination")).program));
  const char *output =
      mf_session_run(session, "in.mir", "name: f\nbody: |\n  bb.0:\n    %0:sreg_32 = S_MOV_B32 0\n");
  cr_assert(output && !strstr(output, "S_MOV_B32"));
}

Test(session, the_shipped_specs_need_no_folder) {
  cr_assert(mf_session_add_spec(session, "wqm.spec"), "%s", mf_session_messages(session));
  cr_assert_str_eq(mf_session_pipeline(session)->passes.items[0].name, "si-wqm");
}
