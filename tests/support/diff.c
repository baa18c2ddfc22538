#include "support/diff.h"

#include "tests/harness/random.h"
#include "tests/harness/shell.h"

TestSuite(line_diff, .init = shell_set_up, .fini = shell_tear_down);

static const char *diff_of(const char *before, const char *after, uint32_t context) {
  mf_buffer out = {.arena = fixture_arena()};
  mf_put_diff(&out, mf_text_of(before), mf_text_of(after), context);
  return mf_buffer_string(&out);
}

static const char *random_lines(random_source *random, uint32_t count, uint32_t kinds) {
  mf_buffer text = {.arena = fixture_arena()};
  while (count--)
    mf_putf(&text, "%u\n", random_below(random, kinds));
  return mf_buffer_string(&text);
}

// Leaves the files `before`, `after` and `ours`.
static void expect_patch_to_apply(const char *before, const char *after, uint32_t context) {
  write_file("before", before);
  write_file("after", after);
  write_file("ours", diff_of(before, after, context));
  cr_assert_str_eq(output_of("patch --silent --fuzz=0 --output=- before ours"), after);
}

Test(line_diff, has_the_unified_format) {
  cr_assert_str_empty(diff_of("", "", 3));
  cr_assert_str_empty(diff_of("a\nb", "a\nb", 3));
  cr_assert_str_eq(diff_of("", "a\n", 3), "@@ -0,0 +1,1 @@\n+a\n");
  cr_assert_str_eq(diff_of("a\n", "a", 3), "@@ -1,1 +1,1 @@\n-a\n+a\n\\ No newline at end of file\n");
  cr_assert_str_eq(diff_of("a\nb\nc\nd\ne\nf\n", "A\nb\nc\nd\nf\n", 1),
                   "@@ -1,2 +1,2 @@\n-a\n+A\n b\n@@ -4,3 +4,2 @@\n d\n-e\n f\n");
  cr_assert_str_eq(diff_of("a\nb\nc\n", "a\nc\n", UINT32_MAX), "@@ -1,3 +1,2 @@\n a\n-b\n c\n");
}

Test(line_diff, names_the_partner_of_each_line) {
  const mf_ids before = {.items = (uint32_t[]){7, 8, 9}, .count = 3};
  const mf_ids after = {.items = (uint32_t[]){8, 5, 9, 9}, .count = 4};
  const mf_ids partners = mf_match_lines(fixture_arena(), &before, &after);
  cr_assert_eq(partners.count, 4);
  cr_assert_arr_eq(partners.items, ((uint32_t[]){2, 0, 3, 0}), 4 * sizeof(uint32_t));
}

Test(line_diff, is_as_short_as_possible) {
  random_source random = {1};
  for (uint32_t round = 0; round < 20; round++) {
    expect_patch_to_apply(random_lines(&random, 30, 4), random_lines(&random, 3 * round, 4), round % 4);
    cr_assert_str_eq(output_of("grep -c '^[-+]' ours"),
                     output_of("diff --minimal before after | grep -c '^[<>]'"));
  }
}

Test(line_diff, is_right_when_it_takes_several_searches) {
  random_source random = {2};
  expect_patch_to_apply(random_lines(&random, 5000, 50), random_lines(&random, 3000, 50), 3);
}
