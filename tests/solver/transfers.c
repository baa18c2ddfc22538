// The step `transfer`, and its states.
#include "tests/harness/shell.h"

TestSuite(transfers, .init = shell_set_up, .fini = shell_tear_down);

static shell_result run_on(const char *spec, const char *blocks, const char *options) {
  write_file("t.spec", mf_format(fixture_arena(), "pass t %s", spec));
  write_file("t.mir", mf_format(fixture_arena(), "---\nname: f\nbody: |\n%s...\n", blocks));
  return shell("mirflow -mcpu=gfx900 -spec t.spec -simplify-mir %s t.mir", options);
}

static const char *messages_of(const char *spec, const char *blocks) {
  return run_on(spec, blocks, "").errors;
}

static const char diamond[] =
    "  bb.0:\n    $vgpr0_vgpr1 = IMPLICIT_DEF\n    S_CBRANCH_SCC1 %bb.2, implicit undef $scc\n"
    "  bb.1:\n    S_NOP 0\n    $vgpr1 = IMPLICIT_DEF\n    S_NOP 0\n    S_NOP 0\n"
    "  bb.2:\n    S_ENDPGM 0\n";
static const char loop[] =
    "  bb.0:\n    S_NOP 0\n"
    "  bb.1:\n    S_NOP 1\n    S_SLEEP 2\n    S_CBRANCH_SCC1 %bb.1, implicit undef $scc\n"
    "  bb.2:\n    S_ENDPGM 0\n";

Test(transfers, join_each_unit_where_paths_meet) {
  const char *messages =
      messages_of("state reg.young : min 0..9  state reg.old : max 0..9\n"
                  "transfer { tick: `S_NOP _` => advance(young, 1), advance(old, 1)\n"
                  "  write: `{r} = IMPLICIT_DEF` => set r.reg.young = 0, set r.reg.old = 0\n"
                  "  end: `S_ENDPGM _` => report warning \"{$vgpr0.young} {$vgpr2.old} {$vgpr0.old} "
                  "{$vgpr0_vgpr1.old} {$vgpr1.old}\" }",
                  diamond);
  expect_part(messages, "warning: 0 none 3 3 2\n");
  expect_part(messages, "t.mir:9:5: note: 'old' comes from here, by the clause 'write'");
}

Test(transfers, edit_and_report_once_with_the_stable_state) {
  shell_result result =
      run_on("state slept : bool\n"
             "transfer { sleep: `S_SLEEP _` => set slept\n"
             "  wake: `S_NOP _` as i if slept => before i `S_WAKEUP`, report warning \"woken\" }",
             loop, "");
  expect_part(result.output, "bb.1:\n    S_WAKEUP\n    S_NOP 1\n");
  expect_part(result.output, "bb.0:\n    S_NOP 0\n");
  expect_no_part(strstr(result.errors, "warning: woken") + 1, "warning: woken");
}

Test(transfers, a_count_of_rounds_goes_to_its_bound) {
  expect_part(messages_of("state laps : max 0..2000000000\n"
                          "transfer { start: func => set laps = 0  lap: `S_SLEEP _` => advance(laps, 1)\n"
                          "  end: `S_ENDPGM _` => report warning \"{laps}\" }",
                          loop),
              "warning: 2000000000\n");
}

Test(transfers, go_backward_from_the_exits) {
  expect_part(
      messages_of(
          "state next : set opcode\n"
          "transfer backward { tell: `S_SLEEP _` => report warning \"{count(next)} {next has S_ENDPGM}\"\n"
          "  see: inst i if not i.isBranch => set next = i.opcode }",
          loop),
      "warning: 2 true\n");
}

Test(transfers, keys_keep_values_apart_and_a_fact_stays) {
  expect_part(
      messages_of("flags Key { a, b, c }  state level(Key) : max 0..9  fact inst.seen(Key) : max 0..9\n"
                  "transfer { start: func => set level(a | c) = 1, set level(b) = 5, forget(level, 5)\n"
                  "  sleep: `S_SLEEP _` => set level(c) += 4\n"
                  "  note: `S_NOP 1` as i => for k in level { set i.seen(k) += level(k) } }\n"
                  "report warning `S_NOP 1` as i: \"{i.seen}, {i.seen(a)}, {i.seen(a | c)}\"",
                  loop),
      "warning: a | c, 1, 4\n");
}

Test(transfers, holders_are_the_nodes_with_a_value) {
  expect_part(messages_of("state inst.passed : bool\n"
                          "transfer { pass: `S_NOP _` as i => set i.passed\n"
                          "  end: `S_ENDPGM _` => report warning \"{count(holders(passed))} "
                          "{origin(last(holders(passed)).passed)}\" }",
                          loop),
              "warning: 2 S_NOP 1\n");
}

Test(transfers, shared_clauses_stand_where_they_are_run) {
  expect_part(
      messages_of("state n : max 0..99  transfer double { twice: `S_ENDPGM _` => set n = n * 2 }\n"
                  "transfer { start: func => set n = 1  run double  more: `S_ENDPGM _` => set n = n + 1\n"
                  "  end: `S_ENDPGM _` => report warning \"{n}\" }",
                  loop),
      "warning: 3\n");
  expect_part(messages_of("transfer some { c: inst => keep }  rewrite { run some }", loop),
              "only a transfer can run");
}

// The constant that the `if` would have given is used again.
Test(transfers, a_choice_that_gives_none_spoils_no_constant) {
  expect_part(messages_of("flags Key { a, b }  state on(Key) : bool\n"
                          "transfer { c: `S_ENDPGM _` => set on(b - (if on(a) then a) | a)\n"
                          "  end: `S_ENDPGM _` => report warning \"{on}\" }",
                          loop),
              "warning: a | b\n");
}

Test(transfers, only_a_transfer_sees_a_state) {
  expect_part(messages_of("state on : bool  report warning inst if on: \"on\"", loop),
              "only a transfer sees it");
  expect_part(messages_of("state n : int", loop), "this needs a lattice");
  expect_part(messages_of("state n : min 3..1", loop), "rising bounds");
  expect_part(messages_of("state on : bool  transfer { c: inst => advance(on, 1) }", loop),
              "a bounded integer");
}

Test(transfers, the_new_words_stay_names) {
  shell_result result =
      run_on("def state = 1  def transfer = 2  action forget(i: inst) { erase i }\n"
             "rewrite { c: inst state if state is S_SLEEP and transfer == 2 => forget(state) }",
             loop, "");
  cr_assert_str_empty(result.errors);
  expect_no_part(result.output, "S_SLEEP");
}
