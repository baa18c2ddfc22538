// Debug values in a random shader change no code.
#include "tests/wave/pipeline.h"

TestSuite(wave_debug, .init = fixture_set_up, .fini = fixture_tear_down);

// One follows each definition of a virtual register, but for those of PHIs and branches.
static void add_debug_values(shader_run *run) {
  mf_buffer text = {.arena = fixture_arena()};
  const char *body = strstr(run->text, "\nbody:");
  mf_put_text(&text, mf_text_between(run->text, body));
  for (const char *line = body; *line;) {
    const char *end = strchrnul(line + 1, '\n');
    mf_text whole = mf_text_between(line, end);
    mf_put_text(&text, whole);
    const char *words = mf_copy_text(fixture_arena(), whole);
    words += strspn(words, "\n ");
    if (*words == '%' && !strstr(words, "= PHI") && !strstr(words, "%bb."))
      mf_putf(&text, "\n    DBG_VALUE %.*s, $noreg", (int)strcspn(words, ":., "), words);
    line = end;
  }
  run->text = mf_buffer_string(&text);
}

// And without blank lines, of which a block that holds only debug values has one more.
static const char *without_debug_values(const char *text) {
  mf_buffer rest = {.arena = fixture_arena()};
  for (const char *line = strstr(text, "\nbody:"), *end = NULL; *line; line = end) {
    end = strchrnul(line + 1, '\n');
    const char *words = line + strspn(line, "\n ");
    if (words < end && !mf_text_starts(mf_text_between(words, end), "DBG_VALUE"))
      mf_put_text(&rest, mf_text_between(line, end));
  }
  return mf_buffer_string(&rest);
}

static void compare(uint64_t seed) {
  const char *passes = seed % 2
                           ? "si-fix-sgpr-copies,split-kill-blocks,detect-dead-lanes,dead-mi-elimination"
                           : "split-kill-blocks,dead-mi-elimination,si-lower-control-flow,machine-scheduler,"
                             "si-wqm,si-optimize-exec-masking-pre-ra,si-late-branch-lowering";
  shader_run plain = start_shader_run(seed, seed % 2 ? SSA_SHADER : PLAIN_SHADER);
  shader_run debugged = plain;
  add_debug_values(&debugged);
  run_passes(&plain, passes);
  run_passes(&debugged, passes);
  cr_assert_not_null(strstr(debugged.text, "DBG_VALUE"));
  cr_assert_str_eq(without_debug_values(debugged.text), without_debug_values(plain.text), "seed %lu", seed);
}

Test(wave_debug, debug_values_change_no_code) { try_seeds(compare); }
