// The files of editors/, in a real editor.
#include "tests/harness/shell.h"

TestSuite(editors, .init = shell_set_up, .fini = shell_tear_down);

Test(editors, neovim_highlights_a_spec_and_uses_the_server) {
  need_program("nvim");
  expect_part(output_of("sh \"$SOURCE/tests/lsp/neovim.sh\" \"$SOURCE/editors\" 2>&1"), "all is well");
}

Test(editors, each_knows_every_keyword) {
  write_file("keywords", output_of("sed -nE 's/^ *\"([a-z]+)\" .*(return (soft|hard)|\\{$).*/\\1/p' "
                                   "\"$SOURCE/grammar/spec_scanner.re\""));
  expect_part(contents_of("keywords"), "rewrite\n");
  cr_assert_str_empty(output_of(
      "for file in vim/syntax/mirflow.vim vscode/mirflow.tmLanguage.json; do\n"
      "  while read word; do grep -qw $word \"$SOURCE/editors/$file\" || echo $file $word; done < keywords\n"
      "done"));
}
