// What the shared library exports is what its manual lists.
#include "tests/harness/shell.h"

TestSuite(exports, .init = shell_set_up, .fini = shell_tear_down);

Test(exports, are_the_functions_in_the_tables_of_the_manual) {
  // The library lies beside the program.
  const char *exported =
      output_of("nm -D --defined-only -j \"$(dirname \"$(command -v mirflow)\")/libmirflow.so\" | sort");
  const char *listed =
      output_of("grep '^| `mf_' \"$SOURCE/docs/library.md\" | cut -d '|' -f 2 | grep -o 'mf_[a-z_]*' | sort");
  expect_part(exported, "mf_session_new\n");
  cr_assert_str_eq(exported, listed);
}
