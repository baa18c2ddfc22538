// Asks a spec about a function for gfx900, through the program. These need shell_set_up.
#ifndef MF_TESTS_QUERIES_H
#define MF_TESTS_QUERIES_H

#include "tests/harness/shell.h"

// Three blocks, of which the second counts up in fours.
extern const char counting_loop[];

// Writes f.mir.
void write_function(const char *body);
// What the steps print for f.mir. It leaves them in t.spec, and the code in out.mir.
const char *printed_by(const char *steps);

#endif
