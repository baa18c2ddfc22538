// Edits across changes of $exec.
#include "tests/edit/clauses.h"

TestSuite(lanes, .init = shell_set_up, .fini = shell_tear_down);

#define PRODUCT "%x:vgpr_32 = V_MUL_LO_U32_e64 %a, %a" VALU
#define MATCH "`{d} = V_MUL_LO_U32_e64 {l}, {r}` "
#define AT_THE_STORE "first(j in func.insts if j is GLOBAL_STORE_DWORD).before"

static const char *const sinks[] = {
    "inst i if i is V_MUL_LO_U32_e64 => move i to " AT_THE_STORE,
    MATCH "=> at " AT_THE_STORE " `{d} = V_MUL_LO_U32_e64 {l}, {r}`, erase",
    MATCH "=> at " AT_THE_STORE " `{t: vgpr_32} = V_MUL_LO_U32_e64 {l}, {r}`, replace d by t, erase"};

Test(lanes, a_value_sinks_as_far_as_its_readers_however_that_is_put) {
  for (size_t n = 0; n < MF_COUNT(sinks); n++) {
    expect_in_order(made(sinks[n], PRODUCT IF(STORE("%x"))), "SI_IF", "V_MUL_LO");
    expect_in_order(made(sinks[n], PRODUCT MASKED(STORE("%x"))), "SAVEEXEC", "V_MUL_LO");
    expect_refused(sinks[n], PRODUCT MASKED(STORE("%x")) STORE("%x"), "lanes");
  }
}

Test(lanes, a_value_does_not_sink_to_a_reader_of_other_lanes) {
  expect_refused(sinks[0], PRODUCT IF(STORE("%a") "%y:sreg_32_xm0 = V_READLANE_B32 %x, 3\n"), "lanes");
}

Test(lanes, a_value_does_not_stop_short_of_the_end_of_an_if) {
  expect_refused("`_ = V_MUL_LO_U32_e64 ...` as i => move i to i.block.start", IF("") PRODUCT STORE("%x"),
                 "lanes");
}

#define HOIST(opcode) "inst i if i is " opcode " => move i to func.entry.before_terminators"
#define LOOP(inside)                                                                                         \
  "%none:sreg_64 = S_MOV_B64 0\nbb.1:\n%before:sreg_64 = PHI %none, %bb.0, %left, %bb.1\n" inside            \
  "%left:sreg_64 = SI_IF_BREAK %k, %before, implicit-def dead $scc\nSI_LOOP %left, %bb.1" STEERS             \
  "S_BRANCH %bb.2\nbb.2:\nSI_END_CF %left" STEERS
#define COMPARE "%c:sreg_64_xexec = V_CMP_EQ_U32_e64 %a, %b" VALU
#define SELECT "%x:vgpr_32 = V_CNDMASK_B32_e64 0, 1, 0, 2, %c" VALU
#define COUNT "%n:sreg_32 = S_BCNT1_I32_B64 %c, implicit-def dead $scc\n"

Test(lanes, what_each_lane_computes_alone_leaves_a_divergent_loop) {
  expect_in_order(made(HOIST("V_MUL_LO_U32_e64"), LOOP(PRODUCT STORE("%x"))), "V_MUL_LO", "PHI");
  expect_in_order(made(HOIST("V_CMP_EQ_U32_e64"), LOOP(COMPARE SELECT STORE("%x"))), "V_CMP", "PHI");
}

Test(lanes, it_is_then_killed_only_after_the_loop) {
  expect_part(made(HOIST("V_MUL_LO_U32_e64"), LOOP(PRODUCT STORE("killed %x"))), "DWORD %p, %x");
  expect_part(made(HOIST("V_MUL_LO_U32_e64"), LOOP(PRODUCT) STORE("killed %x")), "DWORD %p, killed %x");
}

Test(lanes, a_ballot_and_a_first_lane_stay_in_it) {
  expect_refused(HOIST("V_CMP_EQ_U32_e64"), LOOP(COMPARE COUNT), "depends on which lanes are on");
  expect_refused(HOIST("V_READFIRSTLANE_B32"), LOOP("%x:sreg_32_xm0 = V_READFIRSTLANE_B32 %a" VALU),
                 "depends on which lanes are on");
}

static const char reuse[] = "inst i if i.isCompare with j = first(j in func.insts if j.isCompare) if j != i\n"
                            "=> replace i.result by j.result, erase";
#define BALLOT "%first:sreg_64_xexec = V_CMP_EQ_U32_e64 %a, %b" VALU

Test(lanes, a_ballot_is_the_same_once_all_lanes_are_back) {
  const char *bodies[] = {BALLOT IF("") COMPARE COUNT, BALLOT MASKED("") COMPARE COUNT,
                          BALLOT LOOP("") COMPARE COUNT};
  for (size_t n = 0; n < MF_COUNT(bodies); n++) {
    expect_part(made(reuse, bodies[n]), "S_BCNT1_I32_B64 %first");
    write_file("t.mir", output_of("mirflow -mcpu=gfx900 -run-pass=si-lower-control-flow t.mir"));
    expect_part(output_of("mirflow -mcpu=gfx900 -spec t.spec t.mir | grep -c V_CMP"), "1");
  }
}

Test(lanes, but_not_under_another_mask_or_after_a_kill) {
  expect_refused(reuse, BALLOT IF(COMPARE COUNT), "depends on which lanes are on");
  expect_refused(reuse,
                 BALLOT "SI_KILL_F32_COND_IMM_PSEUDO %a, 0, 3, implicit-def dead $vcc" VALU COMPARE COUNT,
                 "depends on which lanes are on");
}

Test(lanes, nor_if_its_reader_is_written_anew) {
  const char *rewrite = "`{d} = S_BCNT1_I32_B64 _` with j = first(j in func.insts if j.isCompare)\n"
                        "=> `{d} = S_BCNT1_I32_B64 {j.result}`";
  expect_part(made(rewrite, BALLOT COMPARE COUNT), "S_BCNT1_I32_B64 %first");
  expect_refused(rewrite, BALLOT IF(COMPARE COUNT), "depends on which lanes are on");
}

Test(lanes, a_compare_has_cleared_only_the_bits_of_its_own_mask) {
  const char *drop = "`{d} = S_AND_B64 $exec, {c}` if c.definition.inst.isCompare => `{d} = COPY {c}`";
#define AND "%m:sreg_64 = S_AND_B64 $exec, %c, implicit-def dead $scc\n"
  expect_part(made(drop, COMPARE AND), "%m:sreg_64 = COPY %c");
  expect_refused(drop, COMPARE IF(AND), "depends on which lanes are on");
}

#define NINE_OR_FIVE                                                                                         \
  "%x:vgpr_32 = V_MOV_B32_e32 9" VALU MASKED("%x = V_MOV_B32_e32 5" VALU STORE("%x")) STORE("%x")

Test(lanes, a_masked_write_lets_the_one_before_it_through) {
  write_file("inputs.spec", "pass t\nreport warning inst i if i.mayStore:\n"
                            "\"{count(i.vdata.inputs)} {i.vdata.definition != none}\"");
  expect_refused("`_ = V_MOV_B32_e32 9` => erase", NINE_OR_FIVE, "still has a reader");
  expect_in_order(shell("mirflow -mcpu=gfx900 -spec inputs.spec t.mir 2>&1").output, "1 true", "2 false");
  expect_refused("inst i if i.mayStore and i.next is S_ENDPGM\n"
                 "=> before i `{t: vgpr_32} = V_MOV_B32_e32 5`, set i.vdata = t",
                 NINE_OR_FIVE, "keeps an older value");
}

Test(lanes, a_write_of_exec_passes_only_scalar_code) {
  const char *const delays[] = {
      "`$exec = S_MOV_B64 {_m}` as i => move i to i.next.after",
      "`$exec = S_MOV_B64 {m}` as i => after i.next `$exec = S_MOV_B64 {m}`, erase"};
  for (size_t n = 0; n < MF_COUNT(delays); n++) {
    expect_in_order(made(delays[n], MASKED("") "%t:sreg_32 = COPY %s\n"), "%t:sreg_32", "$exec = S_MOV");
    expect_refused(delays[n], MASKED("") "%x:vgpr_32 = COPY %a\n", "would pass COPY, which depends on $exec");
  }
  expect_refused("inst i if i is S_MOV_B64 => erase", MASKED("") "%x:vgpr_32 = COPY %a\n",
                 "still has a reader");
}
