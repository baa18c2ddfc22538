// The views that a file test cannot pin down: times, large inputs, and what Graphviz and Chromium make of
// them.
#include <unistd.h>

#include "tests/harness/shell.h"

TestSuite(views, .init = shell_set_up, .fini = shell_tear_down);

#define FILES "$SOURCE/tests/files/explain/"
#define HELPERS "mirflow -mcpu=gfx900 -spec " FILES "helpers.spec "
#define FOLD "mirflow -mcpu=gfx900 -spec " FILES "fold.spec "
#define HOSTILE_NAME "</script><img src=x>\\N&lt;\"]"

static void expect_in(const char *text, const char *part) {
  cr_assert_not_null(strstr(text, part), "missing\n%s\nfrom\n%s", part, text);
}

static void need_program(const char *name) {
  if (shell("command -v %s", name).status)
    cr_skip_test("%s is not installed", name);
}

// %0 is on line 4, and a sample reads the last of `length` additions.
static void write_chain(const char *path, unsigned length) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_put(&text, "name: f\nbody: |\n  bb.0:\n    %0:vgpr_32 = COPY $vgpr0\n");
  for (unsigned n = 0; n < length; n++)
    mf_putf(&text, "    %%%u:vgpr_32 = V_ADD_U32_e32 1, %%%u, implicit $exec\n", n + 1, n);
  mf_putf(&text,
          "    $vgpr0 = IMAGE_SAMPLE_V1_V1 %%%u, $sgpr8_sgpr9_sgpr10_sgpr11_sgpr12_sgpr13_sgpr14_sgpr15, "
          "$sgpr0_sgpr1_sgpr2_sgpr3, 1, 0, 0, 0, 0, 0, 0, 0, implicit $exec\n",
          length);
  write_file(path, mf_buffer_string(&text));
}

static void write_hostile(const char *path) {
  write_file(path, "name: '" HOSTILE_NAME "'\nbody: |\n  bb.0:\n    INLINEASM &\"</td></script><img>\", 1\n");
}

// What probe.js sees in page.html, once it has searched for `query` and clicked on the result.
static const char *browse(const char *query) {
  need_program("chromium");
  return output_of(
      "{ cat page.html; echo '<script>'; cat $SOURCE/tests/explain/probe.js; echo '</script>'; } "
      "> probed.html && chromium --headless --disable-gpu --disable-quic --no-first-run "
      "--disable-background-networking --disable-component-update --disable-sync %s "
      "--user-data-dir=profile --window-size=1400,900 "
      "--dump-dom \"file://$PWD/probed.html?find=%s\"",
      geteuid() ? "" : "--no-sandbox", query);
}

Test(views, printed_facts_are_comments) {
  cr_assert_str_eq(output_of(HELPERS "-print-facts " FILES "shader.mir | mirflow -mcpu=gfx900"),
                   output_of(HELPERS FILES "shader.mir"));
}

Test(views, watching_changes_no_code) {
  cr_assert_str_eq(output_of(FOLD "-explain=%%3 -stats -html page.html " FILES "clauses.mir"),
                   output_of(FOLD FILES "clauses.mir"));
}

Test(views, stats_count_each_clause) {
  const char *counts =
      output_of(FOLD FILES "clauses.mir -stats -o /dev/null 2>&1 | awk '{ print $5, $2, $3 }'");
  cr_assert_str_eq(counts, "fold fired refused\nself 1 0\nzero 0 0\nandn2 1 1\n");
}

Test(views, a_long_chain_shows_its_ends) {
  write_chain("chain.mir", 1000);
  const char *story = shell(HELPERS "-explain=4 chain.mir").errors;
  expect_in(story, "because %1 on line 5 reads it");
  expect_in(story, "and so on for 989 steps, to %995 on line 999\n");
  expect_in(story, "which the IMAGE_SAMPLE_V1_V1 on line 1005 reads");
  cr_assert_lt(strlen(story), 3000);
}

Test(views, the_story_is_told_when_a_pass_fails) {
  write_file("must.spec", "pass p\nrewrite { must go: `_ = S_NOT_B32 _` => erase }\n");
  shell_result result = shell("mirflow -mcpu=gfx900 -spec must.spec -explain=%%2 " FILES "clauses.mir");
  cr_assert_eq(result.status, 1);
  expect_in(result.errors, "go (must.spec:2) was refused: %2 still has a reader");
}

Test(views, graphviz_draws_text_as_text) {
  need_program("dot");
  write_hostile("hostile.mir");
  const char *picture = output_of(HELPERS "-dot hostile.mir | dot -Tsvg");
  expect_in(picture, ">&lt;/script&gt;&lt;img src=x&gt;\\N&amp;lt;&quot;]<");
  expect_in(picture, "&lt;/td&gt;&lt;/script&gt;&lt;img&gt;");
}

Test(views, the_page_colours_facts_and_gives_reasons) {
  output_of(HELPERS "-html page.html " FILES "shader.mir");
  const char *seen = browse("V_ADD_U32_e32 1");
  expect_in(seen, "columns: input | helpers\n");
  expect_in(seen, "coloured: 12 | 13 | 14 | 15 | 18 | 19\n");
  expect_in(seen, "chain: because %4 on line 18 reads it");
  expect_in(seen, "which the IMAGE_SAMPLE_V1_V1 on line 19 reads");
  expect_in(seen, "followed: %4:vgpr_32 = V_ADD_U32_e32 2, %3, implicit $exec\n");
}

Test(views, the_page_marks_changes_and_refusals) {
  output_of(FOLD "-html page.html " FILES "clauses.mir");
  const char *seen = browse("S_AND_B32 %251");
  expect_in(seen, "added: %3 = S_MOV_B32 0\n");
  expect_in(seen, "removed: %2 = S_NOT_B32 %0 | %3 = S_AND_B32 %0, %2\n");
  expect_in(seen, "andn2 was refused: $sgpr1 is written again on the way");
}

Test(views, the_page_shows_text_as_text) {
  write_hostile("<img>.mir");
  output_of(HELPERS "-html page.html '<img>.mir'");
  const char *seen = browse("INLINEASM");
  expect_in(seen, "functions: &lt;/script&gt;&lt;img src=x&gt;\\N&amp;lt;\"]\n");
  expect_in(seen, "images: 0\n");
}

Test(views, the_page_is_linear_and_draws_only_what_is_in_sight) {
  write_chain("short.mir", 2000);
  write_chain("long.mir", 20000);
  output_of(HELPERS "-html short.html short.mir && " HELPERS "-html page.html long.mir");
  cr_assert_lt(strlen(contents_of("page.html")), 12 * strlen(contents_of("short.html")));
  const char *seen = browse("4");
  expect_in(seen, "rows: few\n");
  expect_in(seen, "and so on for 19989 steps");
}
