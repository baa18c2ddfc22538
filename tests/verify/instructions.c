#include "tests/verify/cases.h"
#include "verify/verify.h"

TestSuite(verify_instructions, .init = fixture_set_up, .fini = fixture_tear_down);

Test(verify_instructions, shape_is_only_what_passes_rely_on) {
  static const verifier_case cases[] = {
      {"gfx900", "$sgpr0 = S_MOV_B32", "takes 2 explicit operands, and has 1"},
      {"gfx900", "S_MOV_B32 $sgpr0, 1", "must be a register that the instruction defines"},
      {"gfx900", "$sgpr0 = COPY 1", "must be a register"},
      {"gfx900", "S_BRANCH 1", "must be a block"},
      {"gfx900", "S_NOP $sgpr0", "must be a number"},
      {"gfx900", "%0:sreg_64 = REG_SEQUENCE $sgpr0, %subreg.sub0, $sgpr1",
       "must have its sub-register index"},
      {"gfx900", "%0:sreg_32 = PHI $sgpr0, 0", "must be a block"},
      {"gfx900", "%0:_(s32) = S_MOV_B32 0", "has no register class"},
      {"gfx900", "$vgpr0 = S_MOV_B32 $sgpr9, 0, 0", NULL},
  };
  expect_verdicts(mf_check_shape, cases, MF_COUNT(cases));
}

Test(verify_instructions, operands) {
  static const verifier_case cases[] = {
      {"gfx900", "$sgpr0 = S_MOV_B32 0, 0", "is one too many"},
      {"gfx900", "$vgpr0 = S_MOV_B32 0", "sdst of S_MOV_B32, $vgpr0, is not in sreg_32"},
      {"gfx900", "%0:vgpr_32 = S_MOV_B32 0", "must be within sreg_32"},
      {"gfx900", "%0:vreg_64 = IMPLICIT_DEF\n$vgpr0 = COPY %0.sub2", "no registers of vreg_64 have"},
      {"gfx900", "%0:vreg_64 = IMPLICIT_DEF\n$sgpr0 = S_MOV_B32 %0.sub1",
       "part of a register of class vreg_64"},
      {"gfx900", "$vgpr0 = V_MOV_B32_e32 0", "lacks its operand 'implicit $exec'"},
      {"gfx900", "undef %0:vgpr_32 = IMPLICIT_DEF", "cannot be undef"},
      {"gfx900", "renamable $m0 = S_MOV_B32 0", "cannot be renamable"},
      {"gfx900", "$vgpr0 = V_MAC_F32_e32 $vgpr1, $vgpr2, $vgpr3, implicit $mode, implicit $exec",
       "tied to, $vgpr0"},
      {"gfx900", "$vgpr1_vgpr2 = V_LSHLREV_B64_e64 1, $vgpr0_vgpr1, implicit $exec", NULL},
      {"gfx90a", "$vgpr1_vgpr2 = V_LSHLREV_B64_e64 1, $vgpr0_vgpr1, implicit $exec",
       "is not in vreg_64_align2"},
      {"gfx1030", "$vcc = V_CMP_EQ_U32_e64 0, $vgpr0, implicit $exec", "is not in sreg_32"},
      {"gfx900", "%0:vgpr_32 = COPY $vgpr0\n%0 = COPY $vgpr1\n$sgpr0 = COPY %0", "a value for each lane"},
      {"gfx900", "%0:vgpr_32 = COPY $vgpr0\n$sgpr0 = COPY %0", NULL},
      {"gfx900", "INLINEASM &\"\", 1, 17, $sgpr0", "lacks operands"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_instructions, constant_bus_and_literals) {
  static const verifier_case cases[] = {
      {"gfx900", "$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr0, implicit $exec", NULL},
      {"gfx900", "$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec", "the constant bus carries 1"},
      {"gfx1030", "$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1, implicit $exec", NULL},
      {"gfx1030", "$vgpr0 = V_OR3_B32_e64 $sgpr0, $sgpr1, 100, implicit $exec", "the constant bus carries 2"},
      {"gfx900", "$vgpr0 = V_CNDMASK_B32_e32 $sgpr0, $vgpr0, implicit $vcc, implicit $exec", "constant bus"},
      {"gfx900", "$vgpr0 = V_AND_B32_e64 100, $vgpr0, implicit $exec", "only from gfx10 on"},
      {"gfx1030", "$vgpr0 = V_AND_B32_e64 100, 200, implicit $exec", "second literal"},
      {"gfx900", "$sgpr0 = S_MUL_I32 100, 100", NULL},
      {"gfx900", "$sgpr0 = S_MUL_I32 100, 200", "second literal"},
      {"gfx900", "$vgpr0 = V_WRITELANE_B32 $sgpr0, $m0, $vgpr0", NULL},
      {"gfx900", "$vgpr0 = V_WRITELANE_B32 $sgpr0, $sgpr1, $vgpr0", "constant bus"},
      {"gfx900", "$sgpr0 = V_READLANE_B32 $vgpr0, 100", "a register or an inline constant"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_instructions, encodings) {
  static const verifier_case cases[] = {
      {"gfx900", "$sgpr0 = S_MOVK_I32 40000", "from -32768 to 32767"},
      {"gfx900", "S_CMPK_EQ_U32 $sgpr0, 40000, implicit-def $scc", NULL},
      {"gfx900", "$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 304, 15, 15, 0, implicit $exec", NULL},
      {"gfx1030", "$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 304, 15, 15, 0, implicit $exec", "no DPP control"},
      {"gfx900", "$vgpr0 = V_MOV_B32_sdwa 0, $sgpr0, 0, 6, 0, 5, implicit $exec", NULL},
      {"fiji", "$vgpr0 = V_MOV_B32_sdwa 0, $sgpr0, 0, 6, 0, 5, implicit $exec", "must be a VGPR"},
      {"gfx900", "$vgpr0 = V_MOV_B32_sdwa 0, $vgpr0, 0, 5, 2, 5, implicit $exec", "keeps its unused bits"},
      {"gfx900", "$vgpr0 = V_MOVRELS_B32_e32 $vgpr0, implicit $m0, implicit $exec", "part of a vector"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_instructions, memory) {
#define IMAGE "undef $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15"
#define FLAT "$vgpr0_vgpr1, 4, 0, implicit $exec, implicit $flat_scr"
  static const verifier_case cases[] = {
      {"gfx900", "$vgpr0 = FLAT_LOAD_DWORD " FLAT " :: (load (s32))", NULL},
      {"gfx900", "$vgpr0 = FLAT_LOAD_DWORD " FLAT " :: (store (s32))", "does not store"},
      {"fiji", "$vgpr0 = FLAT_LOAD_DWORD " FLAT, "must be 0 on this processor"},
      {"gfx908", "$agpr0 = FLAT_LOAD_DWORD " FLAT, "only from gfx90a on"},
      {"gfx1030",
       "$vgpr0 = IMAGE_LOAD_V1_V1_gfx10 $vgpr0, " IMAGE
       ", 1, 0, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))",
       NULL},
      {"gfx1030",
       "$vgpr0 = IMAGE_LOAD_V1_V1_gfx10 $vgpr0, " IMAGE
       ", 3, 0, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))",
       "too small for the 2 dwords"},
      {"gfx1030",
       "$vgpr0 = IMAGE_LOAD_V1_V1_gfx10 $vgpr0, " IMAGE
       ", 1, 2, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))",
       "this dimension needs 3"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_instructions, generic_types) {
#define WORD "%0:_(s32) = COPY $vgpr0\n"
  static const verifier_case cases[] = {
      {"gfx900", WORD "%1:_(s16), %2:_(s16) = G_UNMERGE_VALUES %0\n%3:_(<2 x s16>) = G_BUILD_VECTOR %1, %2",
       NULL},
      {"gfx900", WORD "%1:_(s64) = G_ADD %0, %0", "must have the type s64"},
      {"gfx900", WORD "%1:_(s16) = G_ZEXT %0", "must widen"},
      {"gfx900", WORD "%1:_(s96) = G_MERGE_VALUES %0, %0", "just fill its result"},
      {"gfx900", WORD "%1:_(s32) = G_LOAD %0 :: (load (s32))", "a pointer as its address"},
      {"gfx900", "%0:_(s32) = G_CONSTANT i64 1", "as wide as"},
      {"gfx900", "%0:_(p3) = COPY $vgpr0_vgpr1", "cannot make 32 bits of 64"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}
