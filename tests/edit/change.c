#include "edit/change.h"

#include "tests/harness/fixture.h"

TestSuite(change, .init = fixture_set_up, .fini = fixture_tear_down);

static mf_function *f;
static mf_change *change;
static const char *original;

static void begin(const char *body) {
  f = function_from_body("gfx900", body);
  original = body_of(f);
  change = mf_change_begin(f, 0);
}

static mf_operand operand(unsigned inst, unsigned index) {
  return mf_operand_of(f, nth_inst(f, inst), index);
}
static mf_value seen(unsigned inst, unsigned index) { return mf_read_of(f, operand(inst, index)); }
static mf_place before(unsigned inst) { return mf_before(f, nth_inst(f, inst)); }
static mf_value implicit_def(mf_reg reg) { return mf_with_flags(mf_def(reg), MF_IMPLICIT); }

#define INSERT(place, opcode, ...)                                                                           \
  mf_change_insert(change, place, MF_OP_##opcode, (const mf_value[]){__VA_ARGS__},                           \
                   sizeof((const mf_value[]){__VA_ARGS__}) / sizeof(mf_value))

static void expect_result(const char *body) {
  cr_assert_eq(mf_change_commit(change), MF_COMMITTED, "%s", mf_change_refusal(change, f->arena));
  mf_update_cfg(f);
  cr_assert_str_eq(body_of(f), body, "the result is\n%s", body_of(f));
}

static void expect_refusal(mf_verdict verdict, const char *reason) {
  cr_assert_eq(mf_change_commit(change), verdict);
  cr_assert_str_eq(mf_change_refusal(change, f->arena), reason);
  cr_assert_str_eq(body_of(f), original);
}

Test(change, refuses_a_value_that_was_written_again) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  %1:sreg_32 = COPY %0\n  %0 = S_MOV_B32 2\n  S_ENDPGM 0, "
        "implicit %1\n");
  mf_change_set_operand(change, operand(3, 1), seen(1, 1));
  expect_refusal(MF_REFUSED_STALE_VALUE, "%0 is written again on the way");
}

Test(change, refuses_a_value_that_a_loop_writes_after_the_read) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  %1:sreg_32 = COPY %0\n"
        "bb.1:\n  S_NOP 0, implicit %1\n  %0 = S_MOV_B32 2\n  S_BRANCH %bb.1\n");
  mf_change_replace_reads(change, operand(1, 0), seen(1, 1));
  expect_refusal(MF_REFUSED_STALE_VALUE, "%0 is written again on the way");
}

Test(change, refuses_a_read_above_the_definition) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  S_ENDPGM 0\n");
  INSERT(before(0), COPY, mf_def(mf_change_new_vreg(change, MF_CLASS_SReg_32)), seen(0, 0));
  expect_refusal(MF_REFUSED_STALE_VALUE, "%0 is not defined there yet");
  cr_assert_eq(f->vregs.count, 1);
}

Test(change, refuses_a_source_that_its_own_result_overwrites) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  %0 = S_BREV_B32 %0\n  S_ENDPGM 0, implicit %0\n");
  INSERT(before(1), S_MOV_B32, seen(1, 0), mf_imm(0));
  INSERT(before(1), S_BREV_B32, seen(1, 0), seen(1, 1));
  mf_change_erase(change, nth_inst(f, 1));
  expect_refusal(MF_REFUSED_STALE_VALUE, "%0 is overwritten by the change itself");
}

Test(change, a_replacement_may_read_its_own_result_from_the_last_time_round) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\nbb.1:\n  %0 = COPY %0\n  S_BRANCH %bb.1\n");
  INSERT(before(1), S_BREV_B32, seen(1, 0), seen(1, 1));
  mf_change_erase(change, nth_inst(f, 1));
  expect_result("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\nbb.1:\n  %0:sreg_32 = S_BREV_B32 %0\n  S_BRANCH %bb.1\n");
}

Test(change, a_scalar_cannot_stand_for_its_vector_copy_after_a_divergent_loop) {
  begin("bb.0:\n  %0:sreg_32 = S_GETREG_B32 1, implicit $mode\n  %1:vgpr_32 = COPY %0\n  $exec = S_LSHR_B64 "
        "$exec, 1, implicit-def $scc\n"
        "  S_CBRANCH_EXECNZ %bb.0, implicit $exec\nbb.1:\n  S_ENDPGM 0, implicit %1\n");
  mf_change_replace_reads(change, operand(1, 0), seen(1, 1));
  expect_refusal(MF_REFUSED_STALE_VALUE, "%0 changes in a loop that lanes leave at different times");
}

Test(change, looks_past_a_write_that_it_erases) {
  begin("bb.0:\n  $vcc = S_MOV_B64 1\n  S_NOP 0, implicit killed $vcc\n  $vcc = S_MOV_B64 2\n  S_ENDPGM 0, "
        "implicit $vcc\n");
  mf_change_erase(change, nth_inst(f, 2));
  mf_change_set_operand(change, operand(3, 1), seen(1, 1));
  expect_result("bb.0:\n  $vcc = S_MOV_B64 1\n  S_NOP 0, implicit $vcc\n  S_ENDPGM 0, implicit $vcc\n");
}

Test(change, refuses_to_erase_what_is_still_read) {
  begin("bb.0:\n  %0:sreg_32 = S_NOT_B32 1, implicit-def $scc\n  S_ENDPGM 0, implicit $scc\n");
  mf_change_erase(change, nth_inst(f, 0));
  expect_refusal(MF_REFUSED_STILL_READ, "$scc still has a reader");
}

static void erase_all(mf_opcode opcode) {
  for (mf_inst inst = 1; inst < f->insts.count; inst++)
    if (mf_opcode_of(f, inst) == opcode)
      mf_change_erase(change, inst);
}

Test(change, a_sweep_finds_the_one_reader_that_stays_behind_many_merges) {
  enum { WRITES = 80 };
  mf_buffer body = {.arena = fixture_arena()};
  for (unsigned n = 0; n < WRITES; n++)
    mf_putf(&body, "bb.%u:\n  S_CBRANCH_EXECZ %%bb.%u, implicit $exec\nbb.%u:\n  $sgpr%u = S_MOV_B32 1\n",
            2 * n, 2 * n + 2, 2 * n + 1, 2 * n / WRITES);
  mf_putf(&body, "bb.%u:\n  $m0 = S_MOV_B32 $sgpr0\n  S_NOP 0, implicit $sgpr1\n", 2 * WRITES);
  begin(mf_buffer_string(&body));
  erase_all(MF_OP_S_MOV_B32);
  expect_refusal(MF_REFUSED_STILL_READ, "$sgpr1 still has a reader");
  change = mf_change_begin(f, 0);
  erase_all(MF_OP_S_MOV_B32);
  erase_all(MF_OP_S_NOP);
  cr_assert_eq(mf_change_commit(change), MF_COMMITTED);
}

Test(change, an_implied_write_does_not_stand_in_for_an_erased_one) {
  begin(
      "bb.0:\n  %0:sreg_32 = S_ADD_U32 1, 2, implicit-def $scc\n  S_ENDPGM 0, implicit $scc, implicit %0\n");
  INSERT(before(0), S_OR_B32, seen(0, 0), mf_imm(1), mf_imm(2));
  mf_change_erase(change, nth_inst(f, 0));
  expect_refusal(MF_REFUSED_STILL_READ, "$scc still has a reader");
}

Test(change, a_new_definition_must_reach_every_reader_of_the_old) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  S_NOP 0, implicit %0\n  S_ENDPGM 0, implicit %0\n");
  INSERT(before(2), S_MOV_B32, seen(0, 0), mf_imm(1));
  mf_change_erase(change, nth_inst(f, 0));
  expect_refusal(MF_REFUSED_STILL_READ, "%0 has a reader that its new definition would miss");
}

Test(change, refuses_to_read_what_it_erases) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  S_ENDPGM 0\n");
  INSERT(before(1), S_MOV_B32, mf_def(MF_REG_M0), seen(0, 0));
  mf_change_erase(change, nth_inst(f, 0));
  expect_refusal(MF_REFUSED_STILL_READ, "%0 is read by the change that erases its definition");
}

Test(change, erases_a_cycle_with_its_readers) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0, %2, %bb.1\n  %2:sreg_32 = "
        "COPY %1\n  S_BRANCH %bb.1\n");
  for (unsigned inst = 0; inst < 3; inst++)
    mf_change_erase(change, nth_inst(f, inst));
  expect_result("bb.0:\nbb.1:\n  S_BRANCH %bb.1\n");
}

Test(change, an_unused_result_does_not_take_an_effect_along) {
  begin("bb.0:\n  %0:vreg_64 = IMPLICIT_DEF\n  %1:vgpr_32 = GLOBAL_ATOMIC_ADD_RTN %0, %0.sub0, 0, 1, "
        "implicit $exec\n"
        "  $m0 = S_MOV_B32 0\n  %2:sreg_32 = S_MOV_B32 0\n");
  for (unsigned inst = 1; inst < 4; inst++)
    mf_change_erase_if_unused(change, nth_inst(f, inst));
  expect_result("bb.0:\n  %0:vreg_64 = IMPLICIT_DEF\n  %1:vgpr_32 = GLOBAL_ATOMIC_ADD_RTN %0, %0.sub0, 0, 1, "
                "implicit $exec\n"
                "  $m0 = S_MOV_B32 0\n");
}

Test(change, preserves_a_live_scc) {
  begin("bb.0:\n  S_CMP_EQ_U32 0, 1, implicit-def $scc\n  %0:sreg_32 = S_CSELECT_B32 1, 2, implicit $scc\n");
  INSERT(before(1), S_NOT_B32, mf_def(MF_REG_SGPR0), mf_imm(1));
  INSERT(before(1), S_NOT_B32, mf_def(MF_REG_SGPR1), mf_imm(2));
  expect_result("bb.0:\n"
                "  S_CMP_EQ_U32 0, 1, implicit-def $scc\n"
                "  %1:sreg_32_xm0 = COPY $scc\n"
                "  $sgpr0 = S_NOT_B32 1, implicit-def $scc\n"
                "  $sgpr1 = S_NOT_B32 2, implicit-def $scc\n"
                "  $scc = COPY %1\n"
                "  %0:sreg_32 = S_CSELECT_B32 1, 2, implicit $scc\n");
}

Test(change, refuses_an_implied_clobber_and_takes_a_spelled_one) {
  begin("bb.0:\n  liveins: $vcc, $vgpr0\n  S_ENDPGM 0, implicit $vcc\n");
  INSERT(before(0), V_CMP_EQ_U32_e32, mf_imm(0), mf_use(MF_REG_VGPR0));
  expect_refusal(MF_REFUSED_CLOBBER,
                 "$vcc is live there, and an opcode would overwrite it; spell the write out if it is meant");
  change = mf_change_begin(f, 0);
  INSERT(before(0), V_CMP_EQ_U32_e32, mf_imm(0), mf_use(MF_REG_VGPR0), implicit_def(MF_REG_VCC));
  cr_assert_eq(mf_change_commit(change), MF_COMMITTED);
}

Test(change, narrows_a_class_or_refuses) {
  begin("bb.0:\n  %0:sreg_64 = S_MOV_B64 1\n  %1:vgpr_32 = IMPLICIT_DEF\n  S_ENDPGM 0\n");
  INSERT(before(2), S_MOV_B32, mf_def(MF_REG_SGPR0), seen(1, 0));
  expect_refusal(MF_REFUSED_CLASS, "%1 cannot be given the class that its operand needs");
  change = mf_change_begin(f, 0);
  INSERT(before(2), V_CNDMASK_B32_e64, mf_def(MF_REG_VGPR0), mf_imm(0), mf_imm(0), mf_imm(0), mf_imm(1),
         seen(0, 0));
  cr_assert_eq(mf_change_commit(change), MF_COMMITTED);
  cr_assert_eq(mf_class_of(f, seen(0, 0).reg), MF_CLASS_SReg_64_XEXEC);
}

Test(change, refuses_operands_that_do_not_fit_the_opcode) {
  begin("bb.0:\n  $sgpr0 = S_MOV_B32 1\n");
  mf_change_set_opcode(change, nth_inst(f, 0), MF_OP_S_AND_B32);
  expect_refusal(MF_REFUSED_MALFORMED, "S_AND_B32 is given too few operands");
}

Test(change, a_new_read_clears_only_the_flags_that_it_makes_wrong) {
  begin("bb.0:\n  dead %0:sreg_32 = S_MOV_B32 1\n  %1:sreg_32 = S_MOV_B32 2\n  %2:sreg_32 = S_MOV_B32 3\n"
        "  S_NOP 0, implicit killed %1, implicit killed %2\n  S_ENDPGM 0\n");
  INSERT(before(4), S_CMP_EQ_U32, seen(0, 0), seen(3, 1));
  expect_result(
      "bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  %1:sreg_32 = S_MOV_B32 2\n  %2:sreg_32 = S_MOV_B32 3\n"
      "  S_NOP 0, implicit %1, implicit killed %2\n  S_CMP_EQ_U32 %0, %1, implicit-def $scc\n  S_ENDPGM 0\n");
}

Test(change, a_physical_read_becomes_a_live_in_of_the_blocks_on_the_way) {
  begin("bb.0:\n  dead $sgpr0_sgpr1 = S_MOV_B64 1\nbb.1:\n  $sgpr1 = S_MOV_B32 2\nbb.2:\n  S_ENDPGM 0\n");
  INSERT(before(2), S_MOV_B64, mf_def(MF_REG_EXEC), mf_use(mf_reg_of(f, operand(0, 0))));
  expect_result("bb.0:\n  $sgpr0_sgpr1 = S_MOV_B64 1\nbb.1:\n  liveins: $sgpr0\n  $sgpr1 = S_MOV_B32 2\n"
                "bb.2:\n  liveins: $sgpr0_sgpr1\n  $exec = S_MOV_B64 $sgpr0_sgpr1\n  S_ENDPGM 0\n");
}

Test(change, the_next_write_of_a_part_inherits_undef) {
  begin("bb.0:\n  undef %0.sub0:sreg_64 = S_MOV_B32 1\n  %0.sub1 = S_MOV_B32 2\n  S_ENDPGM 0, implicit "
        "%0.sub1\n");
  mf_change_erase(change, nth_inst(f, 0));
  expect_result("bb.0:\n  undef %0.sub1:sreg_64 = S_MOV_B32 2\n  S_ENDPGM 0, implicit %0.sub1\n");
}

Test(change, replaced_reads_keep_their_parts_and_debug_uses_follow) {
  begin("bb.0:\n  %0:sgpr_128 = IMPLICIT_DEF\n  %1:sreg_64 = COPY %0.sub2_sub3\n  DBG_PHI %1, 1\n  S_ENDPGM "
        "0, implicit %1.sub1\n");
  mf_change_replace_reads(change, operand(1, 0), seen(1, 1));
  mf_change_erase(change, nth_inst(f, 1));
  expect_result(
      "bb.0:\n  %0:sgpr_128 = IMPLICIT_DEF\n  DBG_PHI %0.sub2_sub3, 1\n  S_ENDPGM 0, implicit %0.sub3\n");
}

Test(change, a_move_may_pass_neither_a_reader_nor_a_live_value) {
  begin("bb.0:\n  $sgpr0 = S_MOV_B32 1\n  S_NOP 0, implicit $sgpr0\n  S_NOP 1\n  $sgpr0 = S_MOV_B32 2\n  "
        "S_ENDPGM 0, implicit $sgpr0\n");
  mf_change_move(change, nth_inst(f, 0), before(2));
  expect_refusal(MF_REFUSED_STILL_READ, "$sgpr0 has a reader that its new definition would miss");
  change = mf_change_begin(f, 0);
  mf_change_move(change, nth_inst(f, 3), before(1));
  expect_refusal(MF_REFUSED_CLOBBER, "$sgpr0 is live where its definition would move to");
  change = mf_change_begin(f, 0);
  mf_change_move(change, nth_inst(f, 3), before(2));
  expect_result("bb.0:\n  $sgpr0 = S_MOV_B32 1\n  S_NOP 0, implicit $sgpr0\n  $sgpr0 = S_MOV_B32 2\n  S_NOP "
                "1\n  S_ENDPGM 0, implicit $sgpr0\n");
}

Test(change, an_inserted_branch_splits_its_block_and_feeds_the_phis_of_its_target) {
  begin("bb.0:\n  liveins: $sgpr0\n  %0:sreg_32 = S_MOV_B32 1\n  S_NOP 0, implicit $sgpr0\n"
        "bb.1:\n  %1:sreg_32 = PHI %0, %bb.0\n  S_ENDPGM 0\n");
  INSERT(before(1), S_CBRANCH_EXECZ, mf_block_value(f->last_block));
  expect_result("bb.0:\n  successors: %bb.2, %bb.1\n  liveins: $sgpr0\n  %0:sreg_32 = S_MOV_B32 1\n  "
                "S_CBRANCH_EXECZ %bb.1, implicit $exec\n"
                "bb.2:\n  liveins: $sgpr0\n  S_NOP 0, implicit $sgpr0\n"
                "bb.1:\n  %1:sreg_32 = PHI %0, %bb.2, %0, %bb.0\n  S_ENDPGM 0\n");
}

Test(change, an_erased_branch_takes_its_edge_and_its_phi_inputs_along) {
  begin("bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  S_CBRANCH_EXECZ %bb.2, implicit $exec\nbb.1:\n"
        "bb.2:\n  %1:sreg_32 = PHI %0, %bb.0, %0, %bb.1\n  S_ENDPGM 0\n");
  mf_change_erase(change, nth_inst(f, 1));
  expect_result(
      "bb.0:\n  %0:sreg_32 = S_MOV_B32 1\nbb.1:\nbb.2:\n  %1:sreg_32 = PHI %0, %bb.1\n  S_ENDPGM 0\n");
}
