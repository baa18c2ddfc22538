// The manual keeps up with the language.
#include "spec/operations.h"
#include "tests/harness/shell.h"

TestSuite(reference, .init = shell_set_up, .fini = shell_tear_down);

Test(reference, lists_every_built_in_function) {
  const char *page = contents_of(mf_format(fixture_arena(), "%s/docs/vocabulary.md", source_root()));
  const char *language = contents_of(mf_format(fixture_arena(), "%s/docs/language.md", source_root()));
  mf_builtin_names builtins = mf_list_builtins(fixture_arena());
  MF_EACH_ITEM (builtin, builtins) {
    const char *name = builtin->signature->name;
    const char *text = builtin->signature->parameters[0].exists ? page : language;
    cr_expect(!*name || strstr(text, mf_format(fixture_arena(), "`%s`", name)) ||
                  strstr(text, mf_format(fixture_arena(), "`%s(", name)),
              "%s", name);
  }
}
