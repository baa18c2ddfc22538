#include "tests/verify/cases.h"
#include "verify/verify.h"

TestSuite(verify_flow, .init = fixture_set_up, .fini = fixture_tear_down);

#define BRANCH(block) "S_CBRANCH_SCC1 %bb." #block ", implicit undef $scc\n"
#define DEFINE "%0:sreg_32 = S_MOV_B32 0\n"
#define READ "S_NOP 0, implicit %0\n"
#define KILL "S_NOP 0, implicit killed %0\n"

Test(verify_flow, terminators_and_successors) {
  static const verifier_case cases[] = {
      {"gfx900", "S_ENDPGM 0\nS_NOP 0", "follows the terminator S_ENDPGM"},
      {"gfx900", "bb.0:\nsuccessors: %bb.1\nS_BRANCH %bb.2\nbb.1:\nbb.2:\n", "error: this branches to %bb.2"},
      {"gfx900", "bb.0:\nsuccessors: %bb.1, %bb.2\nbb.1:\nbb.2:\n",
       "nor falls through to its successor %bb.2"},
      {"gfx900", "bb.0:\nsuccessors: %bb.2\n" BRANCH(2) "bb.1:\nbb.2:\n", "falls through to %bb.1"},
      {"gfx900", "bb.0:\n" BRANCH(0), "falls out of the function"},
      {"gfx900",
       "bb.0:\nsuccessors: %bb.1\n%0:sreg_64 = SI_IF undef $vcc, %bb.2, implicit-def $exec, "
       "implicit-def $scc, implicit $exec\nbb.1:\nbb.2:\n",
       "warning: this branches to %bb.2"},
      {"gfx900", "ADJCALLSTACKUP 0, 0, implicit-def $scc\nSI_RETURN", "with a call frame open"},
      {"gfx900", "ADJCALLSTACKDOWN 0, 0, implicit-def $scc", "none is open"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_flow, phis) {
#define TRIANGLE "bb.0:\n" DEFINE BRANCH(2) "bb.1:\n%1:sreg_32 = S_MOV_B32 1\nbb.2:\n"
  static const verifier_case cases[] = {
      {"gfx900", TRIANGLE "%2:sreg_32 = PHI %0, %bb.0, %1, %bb.1\n", NULL},
      {"gfx900", TRIANGLE "%2:sreg_32 = PHI %0, %bb.0\n", "no input from the predecessor %bb.1"},
      {"gfx900", TRIANGLE "%2:sreg_32 = PHI %0, %bb.0, %1, %bb.1, %0, %bb.2\n", "no predecessor"},
      {"gfx900", TRIANGLE "%2:sreg_32 = PHI %1, %bb.0, %1, %bb.1\n", "on some path nothing has defined it"},
      {"gfx900", TRIANGLE "S_NOP 0\n%2:sreg_32 = PHI %0, %bb.0, %1, %bb.1\n", "must come before"},
      {"gfx900", TRIANGLE "liveins: $sgpr0\n%2:sreg_32 = PHI %0, %bb.0, %1, %bb.1\n", "only its entry"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_flow, virtual_registers) {
  static const verifier_case cases[] = {
      {"gfx900", "S_NOP 0, implicit %0:sreg_32", "nothing defines it"},
      {"gfx900", DEFINE KILL READ, "after it is killed"},
      {"gfx900", "bb.0:\n" DEFINE KILL "bb.1:\n" READ, "is still needed"},
      {"gfx900", "bb.0:\ndead " DEFINE "bb.1:\n" READ, "this definition is marked dead"},
      {"gfx900", "bb.0:\n" BRANCH(2) "bb.1:\n" DEFINE "bb.2:\n" READ, "error: %0 is read here"},
      // Defined on both paths, though neither definition dominates.
      {"gfx900", "bb.0:\n" BRANCH(2) "bb.1:\n" DEFINE "S_BRANCH %bb.3\nbb.2:\n" DEFINE "bb.3:\n" READ, NULL},
      // The search leaps over the blocks after the last definition, but not past a path that avoids them all.
      {"gfx900", "bb.0:\n" BRANCH(2) "bb.1:\n" DEFINE "bb.2:\nbb.3:\nbb.4:\nbb.5:\nbb.6:\n" READ,
       "error: %0 is read here"},
      // A loop brings control back to the kill, unless it defines the register again.
      {"gfx900", "bb.0:\n" DEFINE "bb.1:\n" KILL BRANCH(1) "bb.2:\n", "is still needed"},
      {"gfx900", "bb.0:\nbb.1:\n" DEFINE "bb.2:\n" KILL BRANCH(1) "bb.3:\n", NULL},
      {"gfx900", "bb.0:\n" DEFINE BRANCH(2) "bb.1:\n" KILL "S_ENDPGM 0\nbb.2:\n" KILL, NULL},
      {"gfx900", "bb.0:\n" DEFINE BRANCH(2) "bb.1:\n" KILL "bb.2:\n" READ, "is still needed"},
      {"gfx900", READ DEFINE, "warning: %0 is read here"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

Test(verify_flow, physical_registers) {
#define CALL "$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, 0, csr_amdgpu\n"
  static const verifier_case cases[] = {
      {"gfx900", "S_NOP 0, implicit $sgpr9", "$sgpr9 is read here"},
      {"gfx900", "S_NOP 0, implicit undef $sgpr9, implicit $m0, implicit $sgpr0_sgpr1_sgpr2_sgpr3_sgpr4",
       NULL},
      {"gfx900", "S_NOP 0, implicit killed $sgpr0_sgpr1\nS_NOP 0, implicit $sgpr1",
       "marks it killed or dead"},
      {"gfx900", "dead $sgpr0 = S_MOV_B32 0\nS_NOP 0, implicit $sgpr0", "marks it killed or dead"},
      {"gfx900", "S_NOP 0, implicit killed $sgpr0, implicit killed $sgpr1\nS_NOP 0, implicit $sgpr0_sgpr1",
       NULL},
      {"gfx900", CALL "S_NOP 0, implicit $vgpr0", "$vgpr0 is read here"},
      {"gfx900", "$vgpr40 = COPY $vgpr0\n" CALL "S_NOP 0, implicit $vgpr40", NULL},
      {"gfx900", "bb.0:\n$sgpr0 = S_MOV_B32 0\nbb.1:\nS_NOP 0, implicit $sgpr0\n", "no live-in"},
      {"gfx900", "bb.0:\nbb.1:\nliveins: $scc\n", "not live at the end of %bb.0"},
  };
  expect_verdicts(mf_verify, cases, MF_COUNT(cases));
}

#define READS_BASE_POINTER(alignment)                                                                        \
  "name: f\ntracksRegLiveness: true\nframeInfo:\n  maxAlignment: " alignment "\nbody: |\n  bb.0:\n"          \
  "    S_NOP 0, implicit $sgpr34\n"

Test(verify_flow, only_a_realigned_frame_may_read_the_base_pointer_unwritten) {
  cr_expect(mf_is_valid(function_from_file_text("gfx900", READS_BASE_POINTER("32"))));
  cr_expect(!mf_is_valid(function_from_file_text("gfx900", READS_BASE_POINTER("16"))));
}

Test(verify_flow, every_fault_is_reported_with_the_claims_that_it_breaks) {
  mf_verify(function_from_file_text(
      "gfx900", "name: claims\nisSSA: true\nnoVRegs: true\nbody: |\n  bb.0:\n  " DEFINE "  " DEFINE));
  const char *said = take_diagnostics();
  cr_expect(strstr(said, ":6:3: error: sdst of S_MOV_B32, %0, is virtual"), "%s", said);
  cr_expect(strstr(said, ":7:3: error: %0 is defined again"), "%s", said);
}
