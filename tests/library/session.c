// The library as a program outside the engine sees it: through the installed headers alone.
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "mirflow-tables.h"

static void expect_part(const char *text, const char *part) {
  cr_assert(text && strstr(text, part), "'%s' is not in:\n%s", part, text ? text : "NULL");
}

static mf_session *session;

static void set_up(void) {
  session = mf_session_new();
  cr_assert(session && mf_session_set_target(session, "", "gfx900", ""));
}

static void tear_down(void) { mf_session_free(session); }

TestSuite(session, .init = set_up, .fini = tear_down);

static const char two_nops[] = "name: f\nbody: |\n  bb.0:\n    S_NOP 1\n    S_NOP 2\n    S_ENDPGM 0\n";
static const char unused_move[] = "name: f\nbody: |\n  bb.0:\n    %0:sreg_32 = S_MOV_B32 0\n";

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
  for (mf_inst inst = mf_first_inst(f, mf_first_block(f)); inst; inst = mf_inst_after(f, inst))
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
  cr_assert_not(mf_session_add_passes(session, "dead-mi-elimination,no-such-pass"));
  cr_assert_eq(mf_session_diagnostics(session)->errors, 1);
  cr_assert_null(mf_session_run(session, "bad.mir", "name: f\nbody: |\n  bb.0:\n    S_NOPE\n"));
  expect_part(mf_session_messages(session), "bad.mir:4:5: error");
  expect_part(mf_session_run(session, "good.mir", unused_move), "S_MOV_B32");
}

Test(session, another_target_and_an_empty_input_are_refused) {
  cr_assert_not(mf_session_set_target(session, "x86_64-linux-gnu", "", ""));
  expect_part(mf_session_messages(session), "'x86_64-linux-gnu' is for another target");
  cr_assert_not_null(mf_session_run(session, "in.mir", two_nops));
  cr_assert_null(mf_session_run(session, "in.mir", "\n"));
  expect_part(mf_session_messages(session), "in.mir is empty");
}

Test(session, tables_of_another_version_are_refused) {
  static const mf_program old = {.version = "0.0.9"};
  cr_assert_not(mf_session_add_program(session, &old));
  expect_part(mf_session_messages(session), "not those of mirflow " MIRFLOW_VERSION);
}

Test(session, the_header_and_the_library_have_one_version) {
  char joined[32];
  (void)snprintf(joined, sizeof joined, "%d.%d.%d", MIRFLOW_VERSION_MAJOR, MIRFLOW_VERSION_MINOR,
                 MIRFLOW_VERSION_PATCH);
  cr_assert_str_eq(mf_version(), MIRFLOW_VERSION);
  cr_assert_str_eq(mf_version(), joined);
}

Test(session, the_shipped_specs_need_no_folder) {
  cr_assert(mf_session_add_spec(session, "dead-mi-elimination.spec"), "%s", mf_session_messages(session));
  const char *output = mf_session_run(session, "in.mir", unused_move);
  cr_assert(output && !strstr(output, "S_MOV_B32"));
}

Test(session, the_options_take_effect_at_the_next_run) {
  static const char two_blocks[] = "name: f\nbody: |\n  bb.0:\n    S_NOP\n  bb.1:\n    S_ENDPGM 0\n";
  mf_pipeline *options = mf_session_pipeline(session);
  expect_part(mf_session_run(session, "in.mir", two_blocks), "successors:");
  options->print.simplify = true;
  cr_assert_null(strstr(mf_session_run(session, "in.mir", two_blocks), "successors:"));
  options->verify = true;
  cr_assert_null(mf_session_run(session, "in.mir", two_blocks));

  const mf_diagnostic *first = mf_session_diagnostics(session)->items;
  mf_position position = mf_session_position(session, first->location);
  cr_assert_eq(first->severity, MF_ERROR);
  cr_assert_str_eq(first->location.source->name, "in.mir");
  cr_assert(position.line == 4 && position.column == 5);
  cr_assert_eq(mf_session_position(session, (mf_location){0}).line, 0);
}

static const char branching[] = "name: branching\nbody: |\n"
                                "  bb.0:\n"
                                "    %0:sreg_64 = S_AND_B64 $exec, -7, implicit-def $scc\n"
                                "    S_CBRANCH_SCC1 %bb.2, implicit $scc\n"
                                "  bb.1:\n"
                                "    S_NOP 0, implicit %0.sub1\n"
                                "  bb.2:\n"
                                "    S_ENDPGM 0\n";

// Runs the extern `ask(func): string`, whose answer is printed.
static const char *answer_of(mf_datum (*ask)(mf_run *, const mf_datum *)) {
  static mf_extern externs[2];
  externs[0] = (mf_extern){"ask", "(func): string", ask};
  cr_assert(mf_session_add_externs(session, externs) &&
                mf_session_add_spec_text(session, "ask.spec",
                                         "pass ask\nextern ask(func): string\n"
                                         "report remark func: \"{ask(func)}\"\n"),
            "%s", mf_session_messages(session));
  return mf_session_run(session, "in.mir", branching);
}

static mf_datum describe_function(mf_run *run, const mf_datum *arguments) {
  (void)arguments;
  const mf_function *f = mf_run_function(run);
  char text[64];
  (void)snprintf(text, sizeof text, "%.*s, %s, gfx%d, wave%d", (int)f->name.length, f->name.start,
                 mf_processor_name(f), f->subtarget.generation, f->subtarget.wave_size);
  return mf_run_string(run, text);
}

Test(session, an_extern_sees_the_start_of_the_function) {
  cr_assert_not_null(answer_of(describe_function));
  expect_part(mf_session_messages(session), "branching, gfx900, gfx9, wave64");
}

static void check_blocks(const mf_function *f) {
  mf_block first = mf_first_block(f);
  mf_block second = mf_block_after(f, first);
  mf_block third = mf_block_after(f, second);
  cr_expect(third && !mf_block_after(f, third) && !mf_block_after(f, 0));
  cr_expect(mf_successor(f, first, 0) == third && mf_successor(f, first, 1) == second);
  cr_expect(!mf_successor(f, first, 2) && !mf_successor(f, 0, 0));
  cr_expect(mf_predecessor(f, second, 0) == first && !mf_predecessor(f, second, 1));
  cr_expect_eq(mf_block_of(f, mf_first_inst(f, second)), second);
  cr_expect_eq(mf_operand_bits(f, mf_operand_of(f, mf_first_inst(f, second), 1)), 32);
}

static void check_operands(const mf_function *f, mf_inst inst) {
  mf_operand result = mf_operand_of(f, inst, 0);
  mf_operand mask = mf_operand_named(f, inst, "src0");
  int64_t number = 0;
  cr_expect(mf_is_def(f, result) && !mf_is_def(f, mask) && mf_inst_of(f, mask) == inst);
  cr_expect_eq(mf_class_of(f, mf_reg_of(f, result)), MF_CLASS_SReg_64);
  cr_expect_str_eq(mf_class_name(MF_CLASS_SReg_64), "sreg_64");
  cr_expect_eq(mf_operand_bits(f, result), 64);
  cr_expect_null(mf_reg_name(mf_reg_of(f, result)));
  cr_expect_eq(mf_reg_of(f, mask), MF_REG_EXEC);
  cr_expect_str_eq(mf_reg_name(MF_REG_EXEC), "exec");
  cr_expect(!mf_get_immediate(f, mask, &number) && !mf_get_immediate(f, 0, &number));
  cr_expect(mf_get_immediate(f, mf_operand_named(f, inst, "src1"), &number) && number == -7);
  cr_expect(!mf_operand_of(f, inst, 4) && !mf_operand_named(f, inst, "src2") &&
            !mf_operand_named(f, inst, "x"));
  cr_expect(!mf_reg_of(f, 0) && !mf_inst_of(f, 0) && !mf_is_def(f, 0) && !mf_operand_bits(f, 0));
  cr_expect(!mf_class_of(f, 0) && !mf_class_name(0));
}

static mf_datum inspect(mf_run *run, const mf_datum *arguments) {
  (void)arguments;
  const mf_function *f = mf_run_function(run);
  mf_inst first = mf_first_inst(f, mf_first_block(f));
  mf_inst branch = mf_inst_after(f, first);
  check_blocks(f);
  check_operands(f, first);
  cr_expect_eq(mf_opcode_of(f, first), MF_OP_S_AND_B64);
  cr_expect(mf_inst_is(f, branch, MF_IS_isBranch) && !mf_inst_is(f, first, MF_IS_isBranch));
  cr_expect(!mf_inst_after(f, branch) && !mf_inst_after(f, 0) && !mf_first_inst(f, 0) && !mf_block_of(f, 0));
  cr_expect(!mf_opcode_of(f, 0) && !mf_inst_is(f, 0, MF_IS_isPseudo) && !mf_operand_of(f, 0, 0));
  return mf_from_string(mf_opcode_name(mf_opcode_of(f, branch)));
}

Test(session, an_extern_reads_blocks_instructions_and_operands) {
  cr_assert_not_null(answer_of(inspect));
  expect_part(mf_session_messages(session), "remark: S_CBRANCH_SCC1");
}

static mf_datum object(mf_run *run, const mf_datum *arguments) {
  (void)arguments;
  const mf_function *f = mf_run_function(run);
  mf_run_report(run, MF_ERROR, mf_first_inst(f, mf_first_block(f)), "100% wrong");
  return mf_from_string("");
}

Test(session, an_error_of_an_extern_fails_the_run) {
  cr_assert_null(answer_of(object));
  expect_part(mf_session_messages(session), "in.mir:4:5: error: 100% wrong");
}
