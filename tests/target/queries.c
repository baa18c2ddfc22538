// The expected values are LLVM 22's.
#include "target/encodings.h"
#include "target/families.h"
#include "target/limits.h"
#include "target/operands.h"
#include "tests/harness/fixture.h"

TestSuite(target, .init = fixture_set_up, .fini = fixture_tear_down);

static mf_subtarget subtarget(const char *cpu, const char *features) {
  return mf_subtarget_make(mf_text_of("amdgcn--"), mf_text_of(cpu), mf_text_of(features),
                           mf_arena_reporter(fixture_arena()), MF_NOWHERE);
}

static mf_reg reg(const char *name) {
  mf_reg found = mf_target_find(MF_NAMES_REG, mf_text_of(name));
  cr_assert(found, "no register %s", name);
  return found;
}

Test(target, an_opcode_exists_by_features_not_by_name) {
  static const struct {
    const char *cpu, *features;
    mf_opcode opcode;
    bool exists;
  } cases[] = {
      {"gfx906", "", MF_OP_V_FMAC_F32_e32, true},
      {"gfx906", "-dl-insts", MF_OP_V_FMAC_F32_e32, false},
      {"gfx900", "+dl-insts", MF_OP_V_FMAC_F32_e32, true},
      {"gfx1100", "+real-true16", MF_OP_V_ADD_F16_t16_e64, true},
      {"gfx1100", "-real-true16", MF_OP_V_ADD_F16_t16_e64, false},
      {"gfx1100", "+wavefrontsize64", MF_OP_V_WMMA_F32_16X16X16_F16_twoaddr_w32, false},
      {"generic", "", MF_OP_V_MAC_F32_e32, true},
      {"generic", "", MF_OP_V_ADD_U16_e32, false},
      {"generic", "+volcanic-islands", MF_OP_V_ADD_U16_e32, true},
      // A form that TableGen makes and no processor has, and pseudos that llc renames or expands.
      {"gfx900", "", MF_OP_V_BCNT_U32_B32_sdwa, false},
      {"gfx900", "", MF_OP_V_FMA_MIX_F16_t16, false},
      {"gfx900", "", MF_OP_S_AND_B64_term, true},
      {"gfx900", "", MF_OP_V_ADD_U64_PSEUDO, true},
  };
  for (size_t at = 0; at < MF_COUNT(cases); at++) {
    mf_subtarget chosen = subtarget(cases[at].cpu, cases[at].features);
    cr_expect_eq(mf_opcode_exists(&chosen, cases[at].opcode), cases[at].exists, "case %zu", at);
  }
}

Test(target, every_name_is_found_under_its_number) {
  for (mf_name_space space = 0; space < MF_NAME_SPACE_COUNT; space++) {
    uint32_t id = 1;
    while (id < mf_target_count(space) && mf_target_find(space, mf_target_name(space, id)) == id)
      id++;
    cr_expect_eq(id, mf_target_count(space), "%s is lost", mf_target_string(space, id));
    cr_expect_eq(mf_target_find(space, mf_text_of("no such name")), 0);
    cr_expect_eq(mf_target_find(space, mf_text_of("")), 0);
  }
  cr_expect_eq(MF_OPCODE_COUNT - 1, 47278);
}

Test(target, an_opcode_has_its_operands_and_traits) {
  cr_expect(mf_opcode_is(MF_OP_S_BRANCH, MF_IS_isBarrier));
  cr_expect_not(mf_opcode_is(MF_OP_S_CBRANCH_SCC0, MF_IS_isBarrier));
  cr_expect_eq(mf_opcode_named(MF_OP_V_MAC_F32_e32, MF_NAMED_src2), 3);
  cr_expect_eq(mf_opcode_named(MF_OP_V_MAC_F32_e32, MF_NAMED_clamp), -1);
  cr_expect_eq(mf_opcode_operand(MF_OP_V_MAC_F32_e32, 3).tied_to, 0);
  cr_expect_eq(mf_opcode_implicit_defs(MF_OP_S_ADDC_U32).items[0], MF_REG_SCC);
  cr_expect_eq(mf_opcode_implicit_uses(MF_OP_V_MOV_B32_e32).items[0], MF_REG_EXEC);
  mf_opcode sample = mf_target_find(MF_NAMES_OPCODE, mf_text_of("IMAGE_SAMPLE_V4_V2"));
  cr_expect(mf_opcode_is(sample, MF_IS_WQM) && mf_opcode_is(sample, MF_IS_ImageSampler));
  cr_expect_eq(mf_opcode_image(sample).data_dwords, 4);
}

Test(target, operand_classes_follow_wave_size_and_alignment) {
  mf_subtarget wave32 = subtarget("gfx1030", "");
  mf_subtarget wave64 = subtarget("gfx1030", "+wavefrontsize64");
  mf_subtarget aligned = subtarget("gfx90a", "");
  cr_expect_eq(mf_class_bits(mf_opcode_operand_class(&wave32, MF_OP_V_CMP_EQ_U32_e64, 0)), 32);
  cr_expect_eq(mf_class_bits(mf_opcode_operand_class(&wave64, MF_OP_V_CMP_EQ_U32_e64, 0)), 64);
  cr_expect_eq(mf_opcode_operand_class(&wave64, MF_OP_V_ADD_F64_e64, 0), MF_CLASS_VReg_64);
  cr_expect_eq(mf_opcode_operand_class(&aligned, MF_OP_V_ADD_F64_e64, 0), MF_CLASS_VReg_64_Align2);
}

Test(target, maps_respect_what_a_processor_encodes) {
  mf_subtarget gfx6 = subtarget("tahiti", "");
  mf_subtarget gfx9 = subtarget("gfx900", "");
  cr_expect_eq(mf_opcode_map(MF_MAP_getVOPe64, MF_OP_V_AND_B32_e32), MF_OP_V_AND_B32_e64);
  cr_expect_eq(mf_opcode_map(MF_MAP_getVOPe64, MF_OP_S_AND_B32), 0);
  cr_expect_eq(mf_commuted_opcode(&gfx6, MF_OP_V_LSHLREV_B32_e32), MF_OP_V_LSHL_B32_e32);
  cr_expect_eq(mf_commuted_opcode(&gfx9, MF_OP_V_LSHLREV_B32_e32), 0);
  cr_expect_eq(mf_commuted_opcode(&gfx9, MF_OP_V_AND_B32_e32), MF_OP_V_AND_B32_e32);
}

Test(target, timings_have_variants) {
  mf_subtarget gfx908 = subtarget("gfx908", "");
  const mf_timing *load = mf_opcode_timing(&gfx908, MF_OP_GLOBAL_LOAD_DWORD, MF_TIMING_PLAIN);
  cr_expect_eq(load->latency, 80);
  cr_expect_eq(load->busy[MF_RESOURCE_HWVMEM], 1);
  cr_expect(mf_opcode_timing(&gfx908, MF_OP_COPY, MF_TIMING_PLAIN)->busy[MF_RESOURCE_HWSALU]);
  cr_expect(mf_opcode_timing(&gfx908, MF_OP_COPY, MF_TIMING_VECTOR)->busy[MF_RESOURCE_HWVALU]);
}

Test(target, features_imply_and_are_switched) {
  mf_subtarget plain = subtarget("gfx1100", "");
  mf_subtarget changed = subtarget("gfx1100", "-vop3-literal,,+wavefrontsize32,+wavefrontsize64,+cumode");
  cr_expect(plain.generation == 11 && plain.wave_size == 32 &&
            mf_has_feature(&plain, MF_FEATURE_vop3_literal));
  cr_expect(changed.generation == 11 && changed.wave_size == 64 &&
            mf_has_feature(&changed, MF_FEATURE_cumode));
  cr_expect_not(mf_has_feature(&changed, MF_FEATURE_vop3_literal));
  cr_expect_eq(subtarget("", "").generation, 6);
  subtarget("gfx900", "+wavefront");
  cr_expect(strstr(take_diagnostics(), "unknown feature 'wavefront'"));
}

static void ask_for_misspelt_processor(void *unused) {
  (void)unused;
  subtarget("tahitti", "");
}

Test(target, an_unknown_processor_gets_a_suggestion) {
  cr_expect(strstr(errors_of(ask_for_misspelt_processor, NULL), "did you mean 'tahiti'"));
}

Test(target, registers_have_parts) {
  cr_expect_eq(mf_reg_part(reg("vgpr4_vgpr5_vgpr6"), MF_SUBREG_sub1_sub2), reg("vgpr5_vgpr6"));
  cr_expect_eq(mf_reg_part(reg("sgpr4_sgpr5_sgpr6"), MF_SUBREG_sub1_sub2), 0);
  cr_expect_eq(mf_reg_part(MF_REG_VGPR1, MF_SUBREG_hi16), reg("vgpr1_hi16"));
  cr_expect_eq(mf_reg_part(MF_REG_SRC_SHARED_BASE, MF_SUBREG_sub0), MF_REG_SRC_SHARED_BASE_LO);
  cr_expect(mf_regs_overlap(reg("vgpr4_vgpr5"), reg("vgpr5_vgpr6")));
  cr_expect_not(mf_regs_overlap(reg("vgpr4_vgpr5"), MF_REG_VGPR6));
  cr_expect(mf_mask_preserves(MF_REGMASK_csr_amdgpu, MF_REG_VGPR40));
  cr_expect_not(mf_mask_preserves(MF_REGMASK_csr_amdgpu, MF_REG_VGPR48));
}

Test(target, lanes_move_with_their_index) {
  cr_expect_eq(mf_subreg_compose(MF_SUBREG_sub2_sub3, MF_SUBREG_sub1), MF_SUBREG_sub3);
  cr_expect_eq(mf_subreg_compose(MF_SUBREG_sub2_sub3, MF_SUBREG_sub2), 0);
  for (unsigned subreg = 1; subreg < MF_SUBREG_COUNT; subreg++) {
    cr_assert_eq(mf_subreg_at(mf_subreg_offset(subreg), mf_subreg_bits(subreg)), subreg);
    cr_assert_eq(mf_lanes_widen(subreg, mf_lanes_narrow(subreg, MF_ALL_LANES)), mf_subreg_lanes(subreg));
  }
  cr_expect_eq(mf_lanes_narrow(MF_SUBREG_sub2_sub3, mf_subreg_lanes(MF_SUBREG_sub3)),
               mf_subreg_lanes(MF_SUBREG_sub1));
}

Test(target, classes_are_related) {
  cr_expect(mf_class_contains(MF_CLASS_SReg_32, MF_REG_M0));
  cr_expect_not(mf_class_contains(MF_CLASS_VReg_64_Align2, reg("vgpr1_vgpr2")));
  cr_expect_eq(mf_class_common(MF_CLASS_VS_32, MF_CLASS_AV_32), MF_CLASS_VGPR_32);
  cr_expect_eq(mf_class_common(MF_CLASS_SReg_32, MF_CLASS_VGPR_32), 0);
  cr_expect_eq(mf_class_part(MF_CLASS_VReg_128_Align2, MF_SUBREG_sub2_sub3), MF_CLASS_VReg_64_Align2);
  cr_expect_eq(mf_class_with_part(MF_CLASS_VReg_64, MF_SUBREG_sub2), 0);
  cr_expect_eq(mf_class_with_part_in(MF_CLASS_AV_64, MF_SUBREG_sub0, MF_CLASS_VGPR_32), MF_CLASS_VReg_64);
  cr_expect_eq(mf_class_joining(MF_CLASS_VReg_64, MF_SUBREG_sub1, MF_CLASS_VReg_64, MF_SUBREG_sub0),
               MF_CLASS_VReg_96);
  cr_expect_eq(mf_class_joining(MF_CLASS_SGPR_64, MF_SUBREG_sub1, MF_CLASS_SGPR_64, MF_SUBREG_sub0), 0);
  // An AGPR has a low half too, but it is not in the class of the part.
  cr_expect(mf_class_has_part(MF_CLASS_AV_32, MF_SUBREG_lo16));
  cr_expect_not(mf_class_has_part_in(MF_CLASS_AV_32, MF_SUBREG_lo16, MF_CLASS_VGPR_16));
}

Test(target, inline_constants_depend_on_the_type) {
  mf_subtarget gfx6 = subtarget("tahiti", "");
  mf_subtarget gfx9 = subtarget("gfx900", "");
  mf_subtarget gfx10 = subtarget("gfx1030", "");
  cr_expect(mf_is_inline_constant(&gfx9, 64, MF_OPERAND_TYPE_REG_IMM_INT32));
  cr_expect_not(mf_is_inline_constant(&gfx9, 65, MF_OPERAND_TYPE_REG_IMM_INT32));
  cr_expect(mf_is_inline_constant(&gfx9, 0xfffffff0, MF_OPERAND_TYPE_REG_IMM_INT32));
  cr_expect_not(mf_is_inline_constant(&gfx9, 0xfffffff0, MF_OPERAND_TYPE_REG_IMM_INT64));
  cr_expect(mf_is_inline_constant(&gfx9, 0xbc00, MF_OPERAND_TYPE_REG_IMM_FP16));
  cr_expect_not(mf_is_inline_constant(&gfx9, 0xbc00, MF_OPERAND_TYPE_REG_IMM_FP32));
  cr_expect(mf_is_inline_constant(&gfx9, 0x3e22f983, MF_OPERAND_TYPE_REG_IMM_FP32));
  cr_expect_not(mf_is_inline_constant(&gfx6, 0x3e22f983, MF_OPERAND_TYPE_REG_IMM_FP32));
  cr_expect_eq(mf_constant_bus_limit(&gfx10, MF_OP_V_AND_B32_e64), 2);
  cr_expect_eq(mf_constant_bus_limit(&gfx10, MF_OP_V_LSHLREV_B64_e64), 1);
}

Test(target, occupancy_falls_with_registers_and_lds) {
  mf_subtarget gfx9 = subtarget("gfx900", "");
  cr_expect_eq(mf_waves_with_vgprs(&gfx9, 24, 0), 10);
  cr_expect_eq(mf_waves_with_vgprs(&gfx9, 25, 0), 9);
  cr_expect_eq(mf_waves_with_sgprs(&gfx9, 81), 9);
  cr_expect_eq(mf_vgprs_for_waves(&gfx9, 3, 0), 84);
  cr_expect_eq(mf_waves_with_lds(&gfx9, 32768, (mf_bounds){256, 256}), 2);
}

Test(target, dynamic_vgprs_come_in_eight_blocks) {
  mf_subtarget gfx12 = subtarget("gfx1200", "");
  cr_expect_eq(mf_limits_of(&gfx12, &(mf_requests){.is_graphics_shader = true}).vgprs, 256);
  cr_expect_eq(mf_limits_of(&gfx12, &(mf_requests){.is_graphics_shader = true, .vgpr_block = 16}).vgprs, 128);
  cr_expect_eq(mf_limits_of(&gfx12, &(mf_requests){.is_graphics_shader = true, .vgpr_block = 32}).vgprs, 256);
  cr_expect_eq(mf_waves_with_vgprs(&gfx12, 101, 0), 12);
  cr_expect_eq(mf_waves_with_vgprs(&gfx12, 101, 16), 13);
  cr_expect_eq(mf_vgprs_for_waves(&gfx12, 10, 32), 128);
}

Test(target, only_listed_operations_are_lanewise) {
  static const mf_opcode lanewise[] = {
      MF_OP_V_ACCVGPR_READ_B32_e64, MF_OP_V_ADD_U32_e32,  MF_OP_V_ADD3_U32_e64,   MF_OP_V_PK_FMA_F16,
      MF_OP_V_PERM_B32_e64,         MF_OP_V_XOR3_B32_e64, MF_OP_GLOBAL_LOAD_DWORD};
  static const mf_opcode others[] = {MF_OP_V_ADD_U32_dpp,
                                     MF_OP_V_PERMLANE64_B32,
                                     MF_OP_V_MOVRELS_B32_e32,
                                     MF_OP_V_MOV_B64_DPP_PSEUDO,
                                     MF_OP_V_INTERP_P2_F16,
                                     MF_OP_V_CVT_SCALE_PK8_F16_FP8_e64,
                                     MF_OP_GLOBAL_LOAD_DWORD_ADDTID,
                                     MF_OP_GLOBAL_LOAD_TR4_B64,
                                     MF_OP_GLOBAL_LOAD_LDS_DWORD,
                                     MF_OP_SCRATCH_LOAD_DWORD};
  for (size_t at = 0; at < MF_COUNT(lanewise); at++)
    cr_expect(mf_opcode_is_lanewise(lanewise[at]), "%zu", at);
  for (size_t at = 0; at < MF_COUNT(others); at++)
    cr_expect_not(mf_opcode_is_lanewise(others[at]), "%zu", at);
}

Test(target, registers_beyond_the_limits_are_reserved) {
  mf_subtarget gfx9 = subtarget("gfx900", "");
  mf_limits limits = mf_limits_of(&gfx9, &(mf_requests){0});
  cr_expect(limits.waves.least == 4 && limits.sgprs == 102 && limits.vgprs == 64 && limits.agprs == 0);
  uint64_t *units = mf_bitset_new(fixture_arena(), MF_UNIT_COUNT);
  mf_add_reserved_units(units, &limits);
  static const mf_reg reserved[] = {MF_REG_EXEC_HI, MF_REG_VGPR64, MF_REG_SGPR102, MF_REG_AGPR0,
                                    MF_REG_TTMP15};
  static const mf_reg free_to_use[] = {MF_REG_VCC, MF_REG_SCC, MF_REG_VGPR63, MF_REG_SGPR101, MF_REG_VGPR0};
  for (size_t at = 0; at < MF_COUNT(reserved); at++) {
    cr_expect(mf_bit(units, mf_reg_units(reserved[at]).items[0]));
    cr_expect_not(mf_bit(units, mf_reg_units(free_to_use[at]).items[0]));
  }
}
