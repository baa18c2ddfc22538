#include "edit/blocks.h"

#include "edit/live_ranges.h"
#include "tests/harness/fixture.h"

TestSuite(blocks, .init = fixture_set_up, .fini = fixture_tear_down);

static void expect_body(const mf_function *f, const char *body) {
  cr_assert_str_eq(body_of(f), body, "the result is\n%s", body_of(f));
}

Test(blocks, tails_are_numbered_as_asked_and_list_what_is_live) {
  mf_function *f = function_from_body(
      "gfx900", "bb.0:\n  liveins: $sgpr0_sgpr1\n  S_NOP 0\n  $sgpr1 = S_MOV_B32 1\n  S_NOP 1\n"
                "  S_ENDPGM 0, implicit $sgpr0_sgpr1, implicit $exec\n");
  mf_split_blocks(f, (const mf_inst[]){nth_inst(f, 2), nth_inst(f, 0), nth_inst(f, 3), nth_inst(f, 2)}, 4);
  expect_body(f, "bb.0:\n  liveins: $sgpr0_sgpr1\n  S_NOP 0\n"
                 "bb.2:\n  liveins: $sgpr0\n  $sgpr1 = S_MOV_B32 1\n  S_NOP 1\n"
                 "bb.1:\n  liveins: $sgpr0_sgpr1\n  S_ENDPGM 0, implicit $sgpr0_sgpr1, implicit $exec\n");
}

Test(blocks, the_tail_of_a_loop_takes_over_its_back_edge) {
  mf_function *f = function_from_body(
      "gfx900", "bb.0:\n  %0:sreg_32 = IMPLICIT_DEF\n"
                "bb.1:\n  %1:sreg_32 = PHI %0, %bb.0, %1, %bb.1\n  S_NOP 0\n  S_BRANCH %bb.1\n");
  mf_split_blocks(f, (const mf_inst[]){nth_inst(f, 2)}, 1);
  expect_body(f, "bb.0:\n  %0:sreg_32 = IMPLICIT_DEF\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0, %1, %bb.2\n  "
                 "S_NOP 0\nbb.2:\n  S_BRANCH %bb.1\n");
}

Test(blocks, a_block_that_fell_into_a_bypassed_one_gets_a_branch) {
  mf_function *f =
      function_from_body("gfx900", "bb.0:\n  S_CBRANCH_EXECZ %bb.2, implicit $exec\nbb.1:\n  S_BRANCH %bb.3\n"
                                   "bb.2:\n  S_NOP 0\nbb.3:\n  S_ENDPGM 0\n");
  cr_assert_not(mf_bypass_block(f, mf_inst_at(f, nth_inst(f, 2))->block));
  cr_assert(mf_bypass_block(f, mf_inst_at(f, nth_inst(f, 1))->block));
  expect_body(f, "bb.0:\n  S_CBRANCH_EXECZ %bb.2, implicit $exec\n  S_BRANCH %bb.3\nbb.2:\n  S_NOP "
                 "0\nbb.3:\n  S_ENDPGM 0\n");
}

Test(blocks, refreshing_splits_only_a_register_with_a_dead_definition) {
  mf_function *f = function_from_body("gfx900", "bb.0:\n"
                                                "  %0:sreg_32 = S_MOV_B32 1\n"
                                                "  %1:sreg_32 = S_MOV_B32 1\n"
                                                "  S_NOP 0, implicit killed %0, implicit %1\n"
                                                "  DBG_PHI %1, 1\n"
                                                "  %0 = S_MOV_B32 2\n"
                                                "  %1 = S_MOV_B32 2\n"
                                                "  S_ENDPGM 0, implicit %0\n");
  mf_refresh_and_split_live_ranges(f);
  expect_body(f, "bb.0:\n"
                 "  %0:sreg_32 = S_MOV_B32 1\n"
                 "  %2:sreg_32 = S_MOV_B32 1\n"
                 "  S_NOP 0, implicit %0, implicit %2\n"
                 "  DBG_PHI %2, 1\n"
                 "  %0:sreg_32 = S_MOV_B32 2\n"
                 "  dead %1:sreg_32 = S_MOV_B32 2\n"
                 "  S_ENDPGM 0, implicit %0\n");
}
