// Runs the built program as a user would. These need the fixture, whose arena owns what they return.
#ifndef MF_TESTS_SHELL_H
#define MF_TESTS_SHELL_H

#include "tests/harness/fixture.h"

typedef struct {
  int status;
  const char *output, *errors;
} shell_result;

// The fixture, and a new folder that is the current one while the test runs. It holds shader.mir, the
// example.
void shell_set_up(void);
void shell_tear_down(void);

// Runs a command of sh, with `mirflow` on the PATH and the project's root in $SOURCE. That is the program of
// the build tree, or the one in $INSTALLED_BINDIR if that is set.
shell_result shell(const char *format, ...) MF_PRINTF(1, 2);
// The output of a command that must succeed.
const char *output_of(const char *format, ...) MF_PRINTF(1, 2);
// The command must end with status 1, print nothing, and give the reason on standard error.
void expect_refusal(const char *command, const char *reason);
void expect_part(const char *text, const char *part);
void expect_no_part(const char *text, const char *part);

// Skips the test unless the program is on the PATH.
void need_program(const char *name);
// Whether the plugin was built, and the programs of LLVM 22 are installed. The second skips the test if not.
bool has_plugin(void);
void need_plugin(void);

const char *source_root(void);
const char *contents_of(const char *path);
void write_file(const char *path, const char *text);

#endif
