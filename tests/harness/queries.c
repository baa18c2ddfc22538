#include "tests/harness/queries.h"

void write_function(const char *body) {
  write_file("f.mir", mf_format(fixture_arena(), "name: f\ntracksRegLiveness: true\nbody: |\n%s", body));
}

const char *printed_by(const char *steps) {
  write_file("t.spec", mf_format(fixture_arena(), "pass t\n%s", steps));
  return output_of("mirflow -mcpu=gfx900 -Werror -spec t.spec f.mir -o out.mir");
}

const char counting_loop[] = "  bb.0:\n"
                             "    liveins: $vgpr0, $sgpr0\n"
                             "    %0:vgpr_32 = COPY $vgpr0\n"
                             "    %1:sreg_32 = COPY $sgpr0\n"
                             "    %2:sreg_32 = S_MOV_B32 1\n"
                             "  bb.1:\n"
                             "    %3:sreg_32 = PHI %2, %bb.0, %4, %bb.1\n"
                             "    %4:sreg_32 = S_ADD_I32 %3, 4, implicit-def dead $scc\n"
                             "    %5:sreg_32 = S_AND_B32 %4, 255, implicit-def dead $scc\n"
                             "    %6:sreg_32 = S_AND_B32 %4, 255, implicit-def dead $scc\n"
                             "    %7:sreg_32 = S_AND_B32 %6, 1021, implicit-def dead $scc\n"
                             "    S_WAITCNT 0\n"
                             "    S_CMP_LT_U32 %7, %1, implicit-def $scc\n"
                             "    S_CBRANCH_SCC1 %bb.1, implicit $scc\n"
                             "  bb.2:\n"
                             "    %8:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %5, %subreg.sub1\n"
                             "    S_ENDPGM 0, implicit %8.sub1\n";
