#include "passes/scheduler/allocation.h"
#include "tests/harness/fixture.h"

TestSuite(scheduler_allocation, .init = fixture_set_up, .fini = fixture_tear_down);

static unsigned predict(const char *cpu, bool holds_clauses, const char *body) {
  mf_function *f = function_from_body(cpu, body);
  return mf_predict_vgprs(f, mf_compute_liveness(f, fixture_arena()), holds_clauses);
}

Test(scheduler_allocation, a_result_takes_the_place_of_a_source) {
  cr_expect_eq(predict("gfx900", false,
                       "bb.0:\n"
                       "  %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec\n"
                       "  %1:vgpr_32 = V_NOT_B32_e32 %0, implicit $exec\n"
                       "  S_ENDPGM 0, implicit %1\n"),
               1);
}

Test(scheduler_allocation, aligned_tuples_leave_gaps) {
  const char *body = "bb.0:\n"
                     "  %0:vreg_96_align2 = IMPLICIT_DEF\n"
                     "  %1:vreg_96_align2 = IMPLICIT_DEF\n"
                     "  S_ENDPGM 0, implicit %0, implicit %1\n";
  cr_expect_eq(predict("gfx90a", false, body), 7);
}

Test(scheduler_allocation, a_clause_may_hold_its_addresses) {
  const char *body = "bb.0:\n"
                     "  %0:vreg_64 = IMPLICIT_DEF\n"
                     "  %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec\n"
                     "  %2:vgpr_32 = GLOBAL_LOAD_DWORD %0, 4, 0, implicit $exec\n"
                     "  S_ENDPGM 0, implicit %1, implicit %2\n";
  cr_expect_eq(predict("gfx900", false, body), 3);
  cr_expect_eq(predict("gfx900", true, body), 4);
}
