#include "tests/verify/cases.h"
#include "verify/verify.h"

TestSuite(verify_fields, .init = fixture_set_up, .fini = fixture_tear_down);

#define EXEC ", implicit $exec"
#define GLOBAL(rest) "$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, " rest EXEC
#define FLAT(rest) "$vgpr0 = FLAT_LOAD_DWORD $vgpr0_vgpr1, " rest EXEC ", implicit $flat_scr"
#define SCRATCH(rest) "$vgpr0 = SCRATCH_LOAD_DWORD $vgpr0, " rest EXEC ", implicit $flat_scr"
#define RESOURCE "undef $sgpr4_sgpr5_sgpr6_sgpr7"
#define BUFFER(form, rest) "$vgpr0 = BUFFER_LOAD_DWORD_" form " " RESOURCE ", $sgpr0, " rest EXEC

Test(verify_fields, an_opcode_needs_its_features) {
#define BITOP3 "$vgpr0 = V_BITOP3_B32_e64 $vgpr0, 0, 0, 150" EXEC
  static const verifier_case cases[] = {
      {"gfx950", BITOP3, NULL},
      {"gfx942", BITOP3, "warning: this processor has no V_BITOP3_B32_e64, which needs +bitop3-insts"},
      {"gfx1030", BITOP3, "has no V_BITOP3_B32_e64\n"},
      {"gfx900",
       "$vgpr0_vgpr1 = V_CEIL_F64_dpp $vgpr0_vgpr1, 0, $vgpr0_vgpr1, 0, 15, 15, 0, implicit $mode" EXEC,
       "needs +dpp-64bit"},
      {"gfx900", "S_WAITCNT_soft 0", NULL},
      {"gfx900", "S_WAIT_LOADCNT_soft 0", "has no S_WAIT_LOADCNT_soft"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_fields, offsets) {
  static const verifier_case cases[] = {
      {"gfx900", GLOBAL("-4096, 0"), NULL},
      {"gfx900", GLOBAL("4096, 0"), "error: offset of GLOBAL_LOAD_DWORD, 4096, must be from -4096 to 4095"},
      {"gfx1030", GLOBAL("2048, 0"), "from -2048 to 2047"},
      {"gfx1200", GLOBAL("8388608, 0"), "from -8388608 to 8388607"},
      {"gfx1100", FLAT("-4, 0"), "from 0 to 4095"},
      {"gfx1200", FLAT("-4, 0"), NULL},
      {"gfx1030", FLAT("4, 0"), NULL},
      {"gfx1010", FLAT("4, 0"), "known to get wrong"},
      {"gfx1010", SCRATCH("-4, 0"), NULL},
      {"gfx1010", SCRATCH("-3, 0"), "known to get wrong"},
      {"gfx900", BUFFER("OFFSET", "4096, 0, 0"), "from 0 to 4095"},
      {"gfx1200", BUFFER("VBUFFER_OFFSET", "-4, 0, 0"), "from 0 to 8388607"},
      {"gfx900", "$vgpr0 = DS_READ_B32_gfx9 $vgpr0, 65536, 0" EXEC, "from 0 to 65535"},
      {"gfx900", "$vgpr0 = DS_READ_B32_gfx9 $vgpr0, -4, 0" EXEC, NULL},
      {"gfx900", "$vgpr0_vgpr1 = DS_READ2_B32_gfx9 $vgpr0, 0, 256, 0" EXEC, "from 0 to 255"},
      {"tahiti", "$sgpr0 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 256, 0", "from 0 to 255"},
      {"fiji", "$sgpr0 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, -4, 0", "from 0 to 1048575"},
      {"gfx900", "$sgpr0 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, -4, 0", NULL},
      {"gfx900", "$sgpr0 = S_BUFFER_LOAD_DWORD_IMM " RESOURCE ", -4, 0", "from 0 to 1048575"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_fields, flags_and_modifiers) {
#define PACKED(modifiers, rest) "$vgpr0 = V_PK_ADD_U16 " modifiers ", $vgpr0, 8, $vgpr0, 0, " rest EXEC
  static const verifier_case cases[] = {
      {"gfx900", GLOBAL("0, 4"), "warning: cpol of GLOBAL_LOAD_DWORD, 4, must be from 0 to 3"},
      {"gfx942", GLOBAL("0, 4"), "can have only the bits 0x13"},
      {"gfx1030", GLOBAL("0, 4"), NULL},
      {"gfx1200", GLOBAL("0, 2048"), "error: cpol"},
      {"gfx1200", "$vgpr0 = DS_READ_B32_gfx9 $vgpr0, 0, -1" EXEC, "error: gds"},
      {"gfx1250", GLOBAL("0, 2048"), "error: cpol"},
      {"gfx1250", "$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 0, 2048" EXEC, NULL},
      {"gfx1030", "EXP 32, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 15" EXEC, NULL},
      {"gfx1100", "EXP 32, $vgpr0, $vgpr0, $vgpr0, $vgpr0, 0, 0, 15" EXEC, "is no target"},
      {"gfx1200", "GLOBAL_ATOMIC_ADD $vgpr0_vgpr1, $vgpr2, 0, 1" EXEC, "can have only the bits 0x1e"},
      {"gfx900", "S_SLEEP 65536", "from -32768 to 65535"},
      {"gfx900", "$vgpr0, $vcc = V_ADD_CO_U32_e64 $vgpr0, 1, 1" EXEC, NULL},
      {"tahiti", "$vgpr0, $vcc = V_ADD_CO_U32_e64 $vgpr0, 1, 1" EXEC,
       "clamp of V_ADD_CO_U32_e64, 1, must be 0"},
      {"gfx900", "$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, 0, 16, 15, 0" EXEC, "from 0 to 15"},
      {"gfx900", PACKED("12", "1, 3, 0, 0"), NULL},
      {"gfx900", PACKED("8", "1, 0, 0, 0"), "op_sel of V_PK_ADD_U16, 1, has no effect"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_fields, literals) {
#define CEILING(number) "$vgpr0_vgpr1 = V_CEIL_F64_e32 " number ", implicit $mode" EXEC
  static const verifier_case cases[] = {
      {"gfx900", "$sgpr0 = S_MOV_B32 4294967295", NULL},
      {"gfx900", "$sgpr0 = S_MOV_B32 4294967296", "error: src0 of S_MOV_B32, 4294967296, does not fit"},
      {"gfx900", "$sgpr0_sgpr1 = S_MOV_B64 4294967295", NULL},
      {"gfx900", "$sgpr0_sgpr1 = S_MOV_B64 4294967296", "error: src0 of S_MOV_B64, 4294967296, does not fit"},
      {"gfx900", "$sgpr0_sgpr1 = S_MOV_B64 -100", "may change"},
      {"gfx900", "$sgpr0_sgpr1 = S_MOV_B64_IMM_PSEUDO 4294967296", NULL},
      {"gfx1250", "$sgpr0_sgpr1 = S_MOV_B64 4294967296", NULL},
      {"gfx1250", "$vgpr0_vgpr1 = V_LSHRREV_B64_e64 1, 4294967296" EXEC, "does not fit"},
      {"gfx1200", "$sgpr0 = S_FMAAK_F32 100, $sgpr0, 200, implicit $mode", "second literal"},
      {"gfx900", CEILING("4621819117588971520"), NULL},
      {"gfx900", CEILING("4621819117588971521"), "does not fit"},
      {"gfx900", "%0:sgpr_64 = IMPLICIT_DEF\n$vgpr0 = V_AND_B32_e64 %0.sub0, %0.sub1" EXEC,
       "warning: each part"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}
