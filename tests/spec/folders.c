// The specs of tests/specs/accepted must compile, and those of rejected/ must not. Each gives just the
// diagnostics that its lines name, as in `#! error: part of the message`.
#include <glob.h>

#include "spec/compile.h"
#include "support/file.h"
#include "support/scan.h"
#include "tests/harness/shell.h"

TestSuite(spec_folders, .init = fixture_set_up, .fini = fixture_tear_down);

static void compile(void *source) { mf_compile_spec(fixture_arena(), source, (mf_importer){0}); }

// Crosses off a diagnostic of the line that fits "severity: part".
static bool take_diagnostic(const mf_reporter *reporter, bool *is_taken, mf_text line, mf_text wanted) {
  static const char *const severities[] = {
      [MF_ERROR] = "error: ", [MF_WARNING] = "warning: ", [MF_NOTE] = "note: "};
  for (uint32_t n = 0; n < reporter->count; n++) {
    const mf_diagnostic *given = &reporter->items[n];
    const char *at = mf_text_at(given->location).start;
    if (!is_taken[n] && at >= line.start && at <= mf_text_end(line) &&
        mf_text_starts(wanted, severities[given->severity]) &&
        strstr(given->message, mf_copy_text(fixture_arena(), mf_text_after(wanted, ": "))))
      return is_taken[n] = true;
  }
  return false;
}

static void check_file(const char *path, bool must_compile) {
  mf_source source = *mf_source_of(fixture_arena(), path, mf_text_of(contents_of(path)));
  mf_reporter *reporter = mf_arena_reporter(fixture_arena());
  cr_expect_eq(mf_attempt(reporter, compile, &source), must_compile, "%s", path);
  bool *is_taken = MF_NEW(fixture_arena(), bool, reporter->count);
  uint32_t expected = 0;
  bool has_all = true;
  for (mf_text rest = source.text, line; mf_take_part(&rest, "\n", &line);) {
    mf_text marks = mf_text_find(line, " #! ") ? mf_text_after(line, " #! ") : (mf_text){0};
    for (mf_text wanted; marks.length && mf_take_part(&marks, " #! ", &wanted); expected++)
      has_all &= take_diagnostic(reporter, is_taken, line, wanted);
  }
  has_all &= expected == reporter->count;
  const char *given = take_diagnostics();
  cr_expect(has_all, "%s gave\n%s", path, given);
}

static void check_folder(const char *folder, bool must_compile) {
  glob_t found = {0};
  cr_assert_eq(
      glob(mf_format(fixture_arena(), "%s/tests/specs/%s/*.spec", source_root(), folder), 0, NULL, &found),
      0);
  for (size_t n = 0; n < found.gl_pathc; n++)
    check_file(found.gl_pathv[n], must_compile);
  globfree(&found);
}

Test(spec_folders, accepted) { check_folder("accepted", true); }
Test(spec_folders, rejected) { check_folder("rejected", false); }
