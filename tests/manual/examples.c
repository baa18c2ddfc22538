// Every example in the manual runs. The blocks of a page go in order, in one folder:
//
//   ```spec         must compile
//   ```TYPE NAME    is saved under that name
//   ```console      each line that starts with "$ " is run, and must print the lines below it; there a line
//                   of "..." stands for any lines, and one that ends in "..." for any that starts as it does
#include <glob.h>

#include "tests/harness/shell.h"

TestSuite(manual, .init = shell_set_up, .fini = shell_tear_down);

static mf_text take_line(const char **text) {
  mf_text line = mf_text_between(*text, strchrnul(*text, '\n'));
  *text += line.length + ((*text)[line.length] == '\n');
  return line;
}

// Blanks at the end of a line cannot be seen on a page.
static mf_text trimmed(mf_text line) {
  while (line.length && line.start[line.length - 1] == ' ')
    line.length--;
  return line;
}

static bool line_matches(mf_text expected, mf_text got) {
  const uint32_t dots = (uint32_t)strlen("...");
  if (expected.length > dots && memcmp(expected.start + expected.length - dots, "...", dots) == 0) {
    expected.length -= dots;
    got.length = got.length < expected.length ? got.length : expected.length;
  }
  return mf_text_equal(trimmed(expected), trimmed(got));
}

// After a mismatch, the latest "..." takes one more line.
static bool matches(const char *expected, const char *got) {
  const char *after_dots = NULL;
  const char *skipped = NULL;
  while (*expected || *got) {
    bool has_both = *expected && *got;
    mf_text line = take_line(&expected);
    if (mf_text_is(line, "...")) {
      after_dots = expected;
      skipped = got;
    } else if (!has_both || !line_matches(line, take_line(&got))) {
      if (!skipped || !*skipped)
        return false;
      take_line(&skipped);
      expected = after_dots;
      got = skipped;
    }
  }
  return true;
}

// The lines up to one that starts so, which is left.
static const char *take_until(const char **text, const char *start) {
  const char *first = *text;
  while (**text && strncmp(*text, start, strlen(start)) != 0)
    take_line(text);
  return mf_copy_text(fixture_arena(), mf_text_between(first, *text));
}

static bool needs_missing_llvm(const char *block) {
  return (strstr(block, "-compile") || strstr(block, "-compare") || strstr(block, "-22 ")) && !has_plugin();
}

static void run_console(const char *page, const char *block) {
  if (needs_missing_llvm(block))
    return;
  while (*block) {
    const char *start = block + strlen("$ ");
    for (mf_text line = take_line(&block); line.length && line.start[line.length - 1] == '\\';)
      line = take_line(&block);
    const char *command = mf_copy_text(fixture_arena(), mf_text_between(start, block));
    const char *expected = take_until(&block, "$ ");
    shell_result result = shell("exec 2>&1\n%s", command);
    cr_expect(matches(expected, result.output), "%s: $ %sprints\n%s", page, command, result.output);
    cr_expect(!result.status || strstr(expected, "error"), "%s: $ %sfails", page, command);
  }
}

static void run_block(const char *page, mf_text heading, const char *block) {
  const char *space = memchr(heading.start, ' ', heading.length);
  const char *name =
      space ? mf_copy_text(fixture_arena(), mf_text_between(space + 1, heading.start + heading.length))
            : NULL;
  if (name)
    write_file(name, block);
  if (mf_text_is(heading, "```spec")) {
    write_file("example.spec", block);
    shell_result result = shell("mirflow -check-spec -spec example.spec");
    cr_expect_eq(result.status, 0, "%s: %s", page, result.errors);
  } else if (mf_text_is(heading, "```console")) {
    run_console(page, block);
  }
}

static unsigned run_page(const char *page) {
  unsigned count = 0;
  const char *text = contents_of(page);
  for (take_until(&text, "```"); *text; take_until(&text, "```"), count++) {
    mf_text heading = take_line(&text);
    run_block(page, heading, take_until(&text, "```"));
    take_line(&text);
  }
  return count;
}

// A test of its own, which starts from an empty folder, and which `make installcheck` runs again.
#define WORKFLOW "workflow.md"

Test(manual, the_workflow_runs) {
  need_plugin();
  cr_assert_gt(run_page(mf_format(fixture_arena(), "%s/docs/" WORKFLOW, source_root())), 0);
}

Test(manual, every_example_runs) {
  output_of("ln -s \"$SOURCE/examples\" examples");
  glob_t pages;
  cr_assert_eq(
      glob(mf_format(fixture_arena(), "%s/{README,docs/*}.md", source_root()), GLOB_BRACE, NULL, &pages), 0);
  unsigned count = 0;
  for (size_t n = 0; n < pages.gl_pathc; n++)
    count += strcmp(basename(pages.gl_pathv[n]), WORKFLOW) ? run_page(pages.gl_pathv[n]) : 0;
  globfree(&pages);
  cr_assert_gt(count, 0);
}

Test(manual, dots_stand_for_lines) {
  cr_assert(matches("a\n...\nc d...\n", "a\nc\nb\nc d e\n"));
  cr_assert_not(matches("a\n...\nc\n", "a\nc\nb\n"));
  cr_assert_not(matches("a\n", "a\nb\n"));
  cr_assert_not(matches("a\nb\n", "a\n"));
}
