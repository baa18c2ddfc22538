#include "tests/verify/cases.h"

static const char *whole_body(const char *body) {
  if (mf_text_starts(mf_text_of(body), "bb."))
    return body;
  return mf_format(fixture_arena(),
                   "bb.0:\nliveins: $vgpr0_vgpr1_vgpr2_vgpr3, $sgpr0_sgpr1_sgpr2_sgpr3, $vcc\n%s\n", body);
}

void expect_verdicts(void (*check)(mf_function *f), const verifier_case *cases, size_t count) {
  for (const verifier_case *one = cases; one < cases + count; one++) {
    check(function_from_body(one->cpu, whole_body(one->body)));
    const char *said = take_diagnostics();
    cr_expect(one->expected ? strstr(said, one->expected) != NULL : !*said, "for\n%s\nexpected: %s\ngot: %s",
              one->body, one->expected ? one->expected : "nothing", said);
  }
}
