// What specs can rely on as they run, through the program.
#include "tests/harness/shell.h"

TestSuite(model, .init = shell_set_up, .fini = shell_tear_down);

// The lines are what a command of sh prints.
static void write_function(const char *lines) {
  output_of("{ printf 'name: f\\nbody: |\\n  bb.0:\\n'; { %s; } | sed 's/^/    /'; } > f.mir", lines);
}

static shell_result run_spec(const char *spec, const char *flags) {
  write_file("t.spec", mf_format(fixture_arena(), "pass t\n%s\n", spec));
  shell_result result = shell("mirflow -mcpu=gfx900 -simplify-mir -spec t.spec f.mir %s", flags);
  cr_assert_eq(result.status, 0, "%s", result.errors);
  return result;
}

static const char pending[] = "solve { fact inst.pending: set inst\n"
                              "  issue: inst i if i.mayLoad => i.following.pending += i\n"
                              "  stay:  inst i => i.following.pending += i.pending }\n";

static void write_loads(void) {
  write_function("for n in $(seq 300); do echo \"%$n:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM undef "
                 "\\$sgpr0_sgpr1, $n, 0\"; done;"
                 "echo 'S_NOP 0'; echo 'S_ENDPGM 0, implicit %150'");
}

Test(model, a_large_set_stays_exact) {
  write_loads();
  const char *spec =
      mf_format(fixture_arena(), "%sreport warning `S_NOP _` as i: \"{count(i.pending)} loads\"", pending);
  expect_part(run_spec(spec, "").errors, "warning: 300 loads");
}

Test(model, a_note_leads_to_the_element_that_counted) {
  write_loads();
  static const char *const conditions[] = {"if any(l in i.pending: i.reads(l.result))",
                                           "for l in i.pending if i.reads(l.result)",
                                           "if any(l in i.inputs: i.pending has l)"};
  for (size_t n = 0; n < MF_COUNT(conditions); n++) {
    const char *spec =
        mf_format(fixture_arena(), "%sreport warning inst i %s: \"early\"", pending, conditions[n]);
    expect_part(run_spec(spec, "").errors, "by the rule 'issue'\n    %150:");
  }
}

Test(model, every_integer_is_a_value) {
  static const char *const numbers[] = {"0",
                                        "-1",
                                        "9220788120346094849",
                                        "-9220788120346094850",
                                        "9223372036854775807",
                                        "-9223372036854775808"};
  for (size_t n = 0; n < MF_COUNT(numbers); n++) {
    write_function(mf_format(fixture_arena(), "echo '%%0:sreg_64 = S_MOV_B64_IMM_PSEUDO %s'", numbers[n]));
    expect_part(run_spec("solve { fact func.one: flat int  fact func.all: set int\n"
                         "  see: operand o => func.one += o.imm, func.all += o.imm }\n"
                         "report warning func: \"{func.one} {func.all}\"",
                         "")
                    .errors,
                mf_format(fixture_arena(), "warning: %s {%s}", numbers[n], numbers[n]));
  }
}

Test(model, a_repeat_follows_its_changes_along_a_chain) {
  write_function("echo '%0:sreg_32 = S_MOV_B32 0'; for n in $(seq 500); do echo \"%$n:sreg_32 = COPY %$((n - "
                 "1))\"; done;"
                 "echo 'S_ENDPGM 0, implicit %3'");
  shell_result result =
      run_spec("repeat { rewrite { unread: inst i if i.result and not any(i.readers) => erase } } "
               "while unread",
               "-stats");
  expect_part(result.output, "%3:sreg_32 = COPY %2\n    S_ENDPGM");
  cr_expect_lt(strtol(strchr(result.errors, '\n'), NULL, 10), 20L * 500, "%s", result.errors);
}

Test(model, more_than_64_rules_keep_their_order) {
  mf_buffer spec = {.arena = fixture_arena()};
  mf_put(&spec, "solve { fact inst.seen: set int\n");
  for (int n = 0; n < 150; n++)
    mf_putf(&spec, "r%d: `S_NOP _` as i if i.seen has %d => i.seen += %d\n", n, 149 - n, 150 - n);
  mf_put(&spec, "start: inst i => i.seen += 0 }\nrewrite {\n");
  for (int n = 0; n < 150; n++)
    mf_putf(&spec, "c%d: `S_NOP {k}` as i if k.imm <= %d and i.seen has 150 => `S_SLEEP %d`\n", n, n, n);
  mf_put(&spec, "}");
  write_function("echo 'S_NOP 3'; echo 'S_NOP 70'; echo 'S_NOP 131'; echo 'S_NOP 200'");
  expect_part(run_spec(mf_buffer_string(&spec), "").output,
              "S_SLEEP 3\n    S_SLEEP 70\n    S_SLEEP 131\n    S_NOP 200");
}

Test(model, a_clause_that_is_always_refused_is_named_once) {
  write_function(
      "echo '%0:sreg_32 = S_MOV_B32 0'; echo '%1:sreg_32 = S_MOV_B32 1'; echo '%2:sreg_32 = COPY %1';"
      "echo '%3:sreg_32 = COPY %1'; echo 'S_ENDPGM 0, implicit %0, implicit %2'");
  const char *errors =
      run_spec("rewrite { moves: `_ = S_MOV_B32 _` => erase  copies: `_ = COPY _` => erase }", "-Werror")
          .errors;
  expect_part(
      errors,
      "f.mir:4:5: note: the clause 'moves' of t never fired: it was refused 2 times, first here because ");
  cr_expect_null(strstr(strstr(errors, "note:") + 1, "note:"), "%s", errors);
}

Test(model, facts_of_physical_registers_are_printed) {
  write_function("echo '$sgpr4 = S_MOV_B32 0'");
  expect_part(
      run_spec("solve { fact reg.written: bool  w: inst i => i.result.written += true }", "-print-facts")
          .output,
      "$sgpr4.written");
}

Test(model, each_explain_is_answered) {
  write_function("echo 'S_NOP 1'; echo 'S_NOP 2'");
  const char *errors = run_spec("rewrite { go: `S_NOP _` => erase }", "-explain=4 -explain=5").errors;
  expect_part(errors, "- S_NOP 1");
  expect_part(errors, "- S_NOP 2");
}
