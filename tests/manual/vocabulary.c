// The manual and the editors' files keep up with the language.
#include "spec/operations.h"
#include "tests/harness/shell.h"

TestSuite(reference, .init = shell_set_up, .fini = shell_tear_down);

Test(reference, lists_every_built_in_function) {
  const char *page = contents_of(mf_format(fixture_arena(), "%s/docs/vocabulary.md", source_root()));
  for (const mf_signature *each = mf_signatures; each < mf_signatures + MF_OPERATION_COUNT; each++)
    cr_expect(!each->name || !*each->name || strstr(page, mf_format(fixture_arena(), "`%s`", each->name)) ||
                  strstr(page, mf_format(fixture_arena(), "`%s(", each->name)),
              "%s", each->name);
}

Test(reference, each_editor_knows_every_keyword) {
  write_file(
      "keywords",
      output_of(
          "sed -nE 's/^ *\"([a-z]+)\" *\\{ return (soft|hard).*/\\1/p' \"$SOURCE/grammar/spec_scanner.re\""));
  expect_part(contents_of("keywords"), "rewrite\n");
  cr_assert_str_empty(output_of(
      "for file in vim/syntax/mirflow.vim vscode/mirflow.tmLanguage.json; do\n"
      "  while read word; do grep -qw $word \"$SOURCE/editors/$file\" || echo $file $word; done < keywords\n"
      "done"));
}
