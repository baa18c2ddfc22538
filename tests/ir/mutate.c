#include "ir/mutate.h"

#include "tests/analysis/random_function.h"
#include "tests/harness/fixture.h"

TestSuite(mutate, .init = fixture_set_up, .fini = fixture_tear_down);

static bool is_in_order(const mf_function *f, mf_block block) {
  mf_inst prev = 0;
  MF_EACH_INST (inst, f, block) {
    const mf_inst_data *data = mf_inst_at(f, inst);
    if (data->prev != prev || data->block != block || data->order <= mf_inst_at(f, prev)->order)
      return false;
    prev = inst;
  }
  return mf_block_at(f, block)->last == prev;
}

Test(mutate, order_keys_rise_however_often_one_gap_is_filled) {
  mf_function *f = function_from_body("gfx900", "bb.0:\n  S_NOP 0\n  S_NOP 1\n  S_ENDPGM 0\n");
  mf_inst middle = nth_inst(f, 1);
  for (unsigned count = 0; count < 20000; count++) {
    MF_BUILD(f, mf_before(f, middle), 0, MF_OP_S_NOP, mf_imm(2));
    MF_BUILD(f, mf_after(f, middle), 0, MF_OP_S_NOP, mf_imm(3));
    MF_BUILD(f, mf_block_start(f, f->first_block), 0, MF_OP_S_NOP, mf_imm(4));
  }
  cr_assert(is_in_order(f, f->first_block));
}

static uint32_t count_named(const mf_function *f, mf_inst inst) {
  uint32_t count = 0;
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      count += mf_is_virtual(mf_reg_of(f, operand));
  return count;
}

static uint32_t count_named_in(const mf_function *f, mf_block block) {
  uint32_t count = 0;
  MF_EACH_INST (inst, f, block) {
    count += count_named(f, inst);
    MF_EACH_DEBUG (debug, f, mf_before(f, inst))
      count += count_named(f, debug);
  }
  MF_EACH_DEBUG (debug, f, mf_block_end(block))
    count += count_named(f, debug);
  return count;
}

static uint32_t count_listed(const mf_function *f, mf_reg vreg, const mf_operand_list *list) {
  uint32_t count = 0;
  for (mf_operand operand = list->first; operand; operand = mf_operand_at(f, operand)->next)
    count += mf_reg_of(f, operand) == vreg && mf_inst_at(f, mf_operand_at(f, operand)->inst)->block;
  cr_assert_eq(count, list->count);
  return count;
}

Test(mutate, lists_stay_whole_through_random_edits) {
  for (uint64_t seed = 0; seed < 50; seed++) {
    random_source random = {seed};
    mf_function *f = random_function(&random);
    for (unsigned count = 0; count < 500; count++)
      edit_at_random(f, &random);
    uint32_t named = 0;
    MF_EACH_BLOCK (block, f) {
      cr_assert(is_in_order(f, block), "seed %lu", seed);
      named += count_named_in(f, block);
      MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
        cr_assert_eq(mf_block_at(f, edge->block)->preds.items[edge->pred_index], block);
    }
    for (mf_reg vreg = MF_FIRST_VREG; vreg < MF_FIRST_VREG + f->vregs.count; vreg++) {
      const mf_vreg_data *data = mf_vreg_at(f, vreg);
      named -= count_listed(f, vreg, &data->defs) + count_listed(f, vreg, &data->uses) +
               count_listed(f, vreg, &mf_extras_of(f, vreg)->debug_uses);
    }
    cr_assert_eq(named, 0, "seed %lu", seed);
  }
}

Test(mutate, a_built_instruction_gets_what_its_opcode_implies) {
  mf_function *f = function_from_body("gfx1030", "bb.0:\n  S_ENDPGM 0\n");
  mf_place start = mf_block_start(f, f->first_block);
  MF_BUILD(f, start, 0, MF_OP_V_CMP_EQ_U32_e32, mf_imm(0), mf_use(MF_REG_VGPR0));
  MF_BUILD(f, start, 0, MF_OP_S_NOT_B32, mf_use(MF_REG_SGPR0), mf_imm(1),
           mf_with_flags(mf_use(MF_REG_M0), MF_IMPLICIT),
           mf_with_flags(mf_def(MF_REG_SCC), MF_IMPLICIT | MF_DEAD));
  cr_assert_str_eq(body_of(f), "bb.0:\n"
                               "  V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc_lo, implicit $exec\n"
                               "  $sgpr0 = S_NOT_B32 1, implicit-def dead $scc, implicit $m0\n"
                               "  S_ENDPGM 0\n");
}

Test(mutate, debug_instructions_never_follow_a_terminator) {
  mf_function *f =
      function_from_body("gfx900", "bb.0:\n  $exec = S_MOV_B64 0\n  DBG_PHI $sgpr0, 1\n  S_ENDPGM 0\n");
  mf_set_opcode(f, nth_inst(f, 0), MF_OP_S_MOV_B64_term);
  cr_assert_str_eq(body_of(f), "bb.0:\n  DBG_PHI $sgpr0, 1\n  $exec = S_MOV_B64_term 0\n  S_ENDPGM 0\n");
}

Test(mutate, debug_instructions_never_precede_a_phi) {
  mf_function *f = function_from_body("gfx900", "bb.0:\n  DBG_PHI $sgpr0, 1\n  S_ENDPGM 0\n");
  MF_BUILD(f, mf_block_start(f, f->first_block), 0, MF_OP_PHI, mf_def(mf_new_vreg(f, MF_CLASS_VGPR_32)));
  cr_assert_str_eq(body_of(f), "bb.0:\n  %0:vgpr_32 = PHI\n  DBG_PHI $sgpr0, 1\n  S_ENDPGM 0\n");
}

Test(mutate, debug_instructions_follow_their_definitions_into_a_new_order) {
  mf_function *f = function_from_body("gfx900", "bb.0:\n"
                                                "  $sgpr0 = S_MOV_B32 0\n"
                                                "  $sgpr1 = S_MOV_B32 1\n"
                                                "  DBG_PHI $sgpr0, 1\n"
                                                "  DBG_PHI $sgpr1, 2\n"
                                                "  S_ENDPGM 0\n");
  mf_reorder(f, mf_before(f, nth_inst(f, 2)), (const mf_inst[]){nth_inst(f, 1), nth_inst(f, 0)}, 2);
  cr_assert_str_eq(body_of(f), "bb.0:\n"
                               "  $sgpr1 = S_MOV_B32 1\n"
                               "  DBG_PHI $sgpr1, 2\n"
                               "  $sgpr0 = S_MOV_B32 0\n"
                               "  DBG_PHI $sgpr0, 1\n"
                               "  S_ENDPGM 0\n");
}

Test(mutate, the_stack_pointer_and_the_hardware_registers_are_reserved) {
  mf_function *f = function_from_file_text(
      "gfx900", "name: f\nmachineFunctionInfo:\n  stackPtrOffsetReg: '$sgpr32'\nbody: |\n  bb.0:\n");
  cr_assert(mf_is_reserved(f, MF_REG_EXEC_HI));
  cr_assert(mf_is_reserved(f, mf_target_find(MF_NAMES_REG, mf_text_of("sgpr32_sgpr33"))));
  cr_assert_not(mf_is_reserved(f, MF_REG_SGPR33));
  cr_assert_not(mf_is_reserved(f, MF_REG_VCC));
}
