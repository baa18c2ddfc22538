// Each tests/files/AREA/NAME.mir is a test. Its first lines are commands, each `# mirflow ARGUMENTS`, which
// run in its folder, on that file, with -verify-machineinstrs. NAME.expected holds what they print: the name
// and body of each function (or everything, after a line `# whole output`), then any messages and failing
// status.
//
// FILES='wqm/kill*' picks tests, and UPDATE=1 writes their .expected files instead of checking them.
#include <criterion/parameterized.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/harness/shell.h"

#define FOLDER "/tests/files/"
#define COMMAND "# mirflow "

typedef struct {
  char name[NAME_MAX + 1]; // AREA/NAME
} file_test;

static void free_tests(struct criterion_test_params *tests) { free(tests->params); }

ParameterizedTestParameters(files, give_what_is_expected) {
  const char *chosen = getenv("FILES");
  char pattern[PATH_MAX];
  (void)snprintf(pattern, sizeof pattern, "%s" FOLDER "%s.mir", source_root(), chosen ? chosen : "*/*");
  glob_t found = {0};
  glob(pattern, GLOB_NOCHECK | GLOB_BRACE, NULL, &found);
  size_t count = found.gl_pathc;
  file_test *tests = calloc(count, sizeof *tests);
  size_t folder_length = strlen(source_root()) + strlen(FOLDER);
  for (size_t n = 0; n < count; n++) {
    const char *file = found.gl_pathv[n] + folder_length;
    (void)snprintf(tests[n].name, sizeof tests[n].name, "%.*s", (int)(strlen(file) - strlen(".mir")), file);
  }
  globfree(&found);
  return cr_make_param_array(file_test, tests, count, free_tests);
}

static void put_bodies(mf_buffer *out, const char *output) {
  char *rest = mf_copy_text(out->arena, mf_text_of(output));
  bool in_body = false;
  for (const char *line = NULL; (line = strsep(&rest, "\n"));) {
    if (line[0] && line[0] != ' ')
      in_body = mf_text_starts(mf_text_of(line), "body:");
    if (mf_text_starts(mf_text_of(line), "name:") || (in_body && line[0] == ' ' && line[strspn(line, " ")]))
      mf_putf(out, "%s\n", line);
  }
}

static void put_run(mf_buffer *out, const char *stem, const char *arguments, bool whole) {
  shell_result result = shell("cd \"$(dirname '%s')\" && mirflow -verify-machineinstrs %s '%s.mir'", stem,
                              arguments, basename(stem));
  if (whole || !strstr(result.output, "\nbody:"))
    mf_put(out, result.output);
  else
    put_bodies(out, result.output);
  mf_put(out, result.errors);
  if (result.status)
    mf_putf(out, "exit status %d\n", result.status);
}

static const char *results_of(const char *stem) {
  mf_buffer out = {.arena = fixture_arena()};
  const char *text = contents_of(mf_format(out.arena, "%s.mir", stem));
  cr_assert(mf_text_starts(mf_text_of(text), COMMAND), "%s.mir does not start with '" COMMAND "'", stem);
  bool whole = strstr(text, "\n# whole output");
  bool several = strstr(text, "\n" COMMAND);
  char *rest = mf_copy_text(out.arena, mf_text_of(text));
  for (char *line = NULL; (line = strsep(&rest, "\n")) && mf_text_starts(mf_text_of(line), COMMAND);) {
    line[strcspn(line, "\r")] = '\0';
    if (several)
      mf_putf(&out, "%s\n", line);
    put_run(&out, stem, line + strlen(COMMAND), whole);
  }
  return mf_buffer_string(&out);
}

// Criterion 2.4 does not give a parameterized test the fixtures of its suite.
ParameterizedTest(file_test *test, files, give_what_is_expected, .init = shell_set_up,
                  .fini = shell_tear_down) {
  const char *stem = mf_format(fixture_arena(), "%s" FOLDER "%s", source_root(), test->name);
  const char *expected = mf_format(fixture_arena(), "%s.expected", stem);
  const char *results = results_of(stem);
  if (getenv("UPDATE"))
    write_file(expected, results);
  if (strcmp(results, contents_of(expected)) != 0) {
    write_file("actual", results);
    cr_assert_fail("%s.mir:\n%s", stem, shell("diff -u '%s' actual", expected).output);
  }
}
