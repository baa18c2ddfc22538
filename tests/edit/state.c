// Edits of instructions that read or write registers without naming them.
#include "tests/edit/clauses.h"

TestSuite(state, .init = shell_set_up, .fini = shell_tear_down);

#define COMPARE(limit) "S_CMP_EQ_U32 %s, " #limit ", implicit-def $scc\n"
#define SELECT "%t:sreg_32 = S_CSELECT_B32 -1, 0, implicit $scc\n"
#define INVERT "%u:sreg_32 = S_BREV_B32 %t\n"

Test(state, a_folded_select_needs_its_own_condition) {
  const char *const folds[] = {
      "`{d} = S_BREV_B32 {x}` with `{x} = S_CSELECT_B32 -1, 0` => `{d} = S_CSELECT_B32 -1, 0`",
      "`{d} = S_BREV_B32 {x}` if x.definition.inst is S_CSELECT_B32 => `{d} = S_CSELECT_B32 -1, 0`",
      "`_ = S_BREV_B32 {x}` as i => before i `{t: sreg_32} = S_CSELECT_B32 -1, 0`, set x = t"};
  for (size_t n = 0; n < MF_COUNT(folds); n++) {
    expect_in_order(made(folds[n], COMPARE(0) SELECT INVERT), "S_CSELECT", "S_CSELECT");
    expect_refused(folds[n], COMPARE(0) SELECT COMPARE(1) INVERT, "$scc is written again on the way");
  }
}

Test(state, the_same_opcode_under_another_mode_or_m0_is_no_twin) {
  const char *reuse = "inst i if i.VALU with j = first(j in i.earlier if j.opcode == i.opcode)\n"
                      "=> replace i.result by j.result, erase";
#define SUM(name) name ":vgpr_32 = nofpexcept V_ADD_F32_e32 %a, %b, implicit $mode" VALU
#define PARAMETER(name) name ":vgpr_32 = V_INTERP_MOV_F32 2, 0, 0, implicit $mode, implicit $m0" VALU
  expect_part(made(reuse, SUM("%x") SUM("%y") STORE("%y")), "%p, %x");
  expect_refused(reuse,
                 SUM("%x") "S_SETREG_B32_mode %s, 129, implicit-def $mode, implicit $mode\n" SUM("%y")
                     STORE("%y"),
                 "$mode is written again on the way");
  expect_refused(reuse, "$m0 = COPY %s\n" PARAMETER("%x") "$m0 = S_MOV_B32 0\n" PARAMETER("%y") STORE("%y"),
                 "$m0 is written again on the way");
}

Test(state, a_by_product_does_not_pass_for_the_old_condition) {
  expect_refused("`{d} = S_CSELECT_B32 -1, 0` => `{t: sreg_32} = S_NOT_B32 0\n{d} = S_CSELECT_B32 {t}, 0`",
                 COMPARE(0) SELECT, "$scc is overwritten before the change reads it");
}

Test(state, a_test_goes_only_if_its_source_has_left_the_same_in_scc) {
  const char *drop = "`S_CMP_LG_U32 {x}, 0, implicit-def $scc` if x.definition.inst is S_AND_B32 => erase";
#define MASK "%m:sreg_32 = S_AND_B32 %s, 7, implicit-def dead $scc\n"
#define TEST "S_CMP_LG_U32 %m, 0, implicit-def $scc\n"
  expect_part(made(drop, MASK TEST SELECT), "7, implicit-def $scc\n    %t");
  expect_refused(drop, MASK COMPARE(1) TEST SELECT, "$scc is written again on the way");
}

Test(state, a_compare_shrinks_onto_its_own_vcc) {
  expect_part(made("`{_d} = V_CMP_EQ_U32_e64 {l}, {r}` => `V_CMP_EQ_U32_e32 {l}, {r}`",
                   "$vcc = V_CMP_EQ_U32_e64 %a, %b" VALU
                   "%x:vgpr_32 = V_CNDMASK_B32_e32 0, %a, implicit $vcc" VALU),
              "V_CMP_EQ_U32_e32 %a, %b, implicit-def $vcc");
}

Test(state, another_opcode_does_not_write_the_old_one_s_scc) {
  expect_refused("inst i if i is S_ADD_U32 => set i.opcode = S_MUL_I32",
                 "%m:sreg_32 = S_ADD_U32 %s, 1, implicit-def $scc\n" SELECT, "$scc still has a reader");
}

Test(state, a_physical_write_that_is_written_anew_keeps_its_readers) {
  expect_refused("`$m0 = COPY {x}` as i => after i.next `$m0 = COPY {x}`, erase",
                 "$m0 = COPY %s\n" PARAMETER("%x"), "$m0 has a reader that its new definition would miss");
}

Test(state, a_definition_and_its_reader_move_together_in_their_order) {
  const char *body = "S_NOP 0\n%t:sreg_32 = S_MOV_B32 1\n" INVERT;
  expect_in_order(made("`S_NOP 0` as i => move i.next to i.before, move i.next.next to i.before", body),
                  "S_MOV", "S_BREV", "S_NOP");
  expect_refused("`S_NOP 0` as i => move i.next.next to i.before, move i.next to i.before", body,
                 "%t is read by the change");
}

#define BUNDLE                                                                                               \
  "BUNDLE implicit-def $sgpr4, implicit-def $sgpr5, implicit $sgpr2 {\n$sgpr4 = S_MOV_B32 $sgpr2\n"          \
  "$sgpr5 = S_BREV_B32 internal $sgpr4\n}\n"

Test(state, a_header_is_not_written_anew_without_its_members) {
  expect_refused("inst i if i is BUNDLE => `{i.opcode} {i.implicit_operands}`", BUNDLE,
                 "a header without members");
}

Test(state, a_header_follows_its_members) {
  expect_in_order(made("operand o if o.reg == $sgpr5 and not o.implicit => set o.reg = $sgpr6", BUNDLE),
                  "BUNDLE implicit-def $sgpr4, implicit-def $sgpr6, implicit $sgpr2 {");
  expect_in_order(made("operand o if o.internal => set o = $sgpr0", BUNDLE),
                  "implicit $sgpr2, implicit $sgpr0 {", "S_BREV_B32 $sgpr0");
  expect_refused("operand o if o.def and o.reg == $sgpr4 and not o.implicit => set o.reg = $sgpr6", BUNDLE,
                 "$sgpr4 still has a reader");
}
