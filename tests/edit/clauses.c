#include "tests/edit/clauses.h"

#include "support/scan.h"

static const char command[] = "mirflow -mcpu=gfx900 -verify-machineinstrs -simplify-mir -spec t.spec t.mir";

static void write_files(const char *clause, const char *body) {
  const char *whole =
      mf_format(fixture_arena(),
                "bb.0:\nliveins: $vgpr0_vgpr1, $vgpr2, $vgpr3, $sgpr0_sgpr1, $sgpr2\n"
                "%%p:vreg_64 = COPY $vgpr0_vgpr1\n%%a:vgpr_32 = COPY $vgpr2\n%%b:vgpr_32 = COPY $vgpr3\n"
                "%%k:sreg_64_xexec = COPY $sgpr0_sgpr1\n%%s:sreg_32 = COPY $sgpr2\n%sS_ENDPGM 0",
                body);
  mf_buffer file = {.arena = fixture_arena()};
  mf_put(&file, "name: f\ntracksRegLiveness: true\nbody: |\n");
  for (mf_text rest = mf_text_of(whole), line; mf_take_part(&rest, "\n", &line);)
    mf_putf(&file, "  %s%.*s\n", mf_text_starts(line, "bb.") ? "" : "  ", MF_TEXT_ARGS(line));
  write_file("t.mir", mf_buffer_string(&file));
  write_file("t.spec", mf_format(fixture_arena(), "pass t\nrewrite { must c: %s }", clause));
}

const char *made(const char *clause, const char *body) {
  write_files(clause, body);
  return output_of("%s", command);
}

void expect_refused(const char *clause, const char *body, const char *reason) {
  write_files(clause, body);
  expect_refusal(command, reason);
}

void expect_all_in_order(const char *text, const char *const *parts) {
  for (; *parts; parts++) {
    expect_part(text, *parts);
    text = strstr(text, *parts) + strlen(*parts);
  }
}
