#include "ir/forms.h"

#include "tests/harness/fixture.h"

TestSuite(forms, .init = fixture_set_up, .fini = fixture_tear_down);

static bool have_one_form(const char *first, const char *second) {
  const char *body =
      mf_format(fixture_arena(),
                "bb.0:\n  %s\n  %s\n  %%a:vgpr_32 = IMPLICIT_DEF\n  %%b:vgpr_32 = IMPLICIT_DEF\n"
                "  %%c:vgpr_32 = IMPLICIT_DEF\n  %%s:sreg_32 = IMPLICIT_DEF\n  S_ENDPGM 0\n",
                first, second);
  mf_function *f = function_from_body("gfx900", body);
  mf_form_cache cache = {.arena = f->arena};
  *mf_findings_of_form(&cache, f, nth_inst(f, 0)) = 1;
  return *mf_findings_of_form(&cache, f, nth_inst(f, 1));
}

#define AND(result, sources) result " = V_AND_B32_e32 " sources ", implicit $exec"

Test(forms, registers_may_be_renamed) {
  cr_assert(have_one_form(AND("%a", "%b, %c"), AND("%b", "%c, %a")));
  cr_assert(have_one_form(AND("$vgpr0", "$sgpr4, $vgpr2"), AND("$vgpr7", "$sgpr9, $vgpr1")));
}

Test(forms, all_that_the_verifier_sees_counts) {
  cr_assert_not(have_one_form(AND("%a", "%b, %c"), AND("%a", "%b, %s")));
  cr_assert_not(have_one_form(AND("%a", "%b, %c"), AND("%a", "%b, %b")));
  cr_assert_not(have_one_form(AND("%a", "%b, %c"), AND("%a", "%b, undef %c")));
  cr_assert_not(have_one_form(AND("%a", "64, %c"), AND("%a", "65, %c")));
  cr_assert_not(have_one_form(AND("$vgpr0", "$sgpr4, $vgpr2"), AND("$vgpr0", "$sgpr4, $sgpr5")));
  cr_assert_not(have_one_form(AND("$vgpr0", "$sgpr4, $vgpr2"), AND("$vgpr0", "$sgpr105, $vgpr2")));
  cr_assert_not(have_one_form("DS_GWS_INIT $vgpr0, 0, implicit $m0, implicit $exec",
                              "DS_GWS_INIT $vgpr1, 0, implicit $m0, implicit $exec"));
}

Test(forms, the_registers_of_a_group_have_the_same_classes) {
  unsigned compared = 0;
  for (mf_reg reg = 2; reg < MF_REG_COUNT; reg++) {
    if (!mf_register_group(reg) || mf_register_group(reg) != mf_register_group(reg - 1))
      continue;
    compared++;
    cr_assert_eq(mf_reg_base_class(reg), mf_reg_base_class(reg - 1));
    for (unsigned class = 1; class < MF_CLASS_COUNT; class ++)
      cr_assert_eq(mf_class_contains(class, reg), mf_class_contains(class, reg - 1), "%s in %s",
                   mf_target_string(MF_NAMES_REG, reg), mf_target_string(MF_NAMES_CLASS, class));
  }
  cr_assert_gt(compared, 300);
}
