// What the tests of the views and of the page run on.
#ifndef MF_TESTS_EXPLAIN_INPUTS_H
#define MF_TESTS_EXPLAIN_INPUTS_H

#include "tests/harness/shell.h"

#define FILES "$SOURCE/tests/files/explain/"
#define HELPERS "mirflow -mcpu=gfx900 -spec " FILES "helpers.spec "
#define FOLD "mirflow -mcpu=gfx900 -spec " FILES "fold.spec "
#define HOSTILE_NAME "</script><img src=x>\\N&lt;\"]"

// %0 is on line 4, and a sample reads the last of `length` additions.
void write_chain(const char *path, unsigned length);
// A function with markup in its name and in a string.
void write_hostile(const char *path);

#endif
