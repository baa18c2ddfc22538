// -test: runs the tests inside specs, and with -update rewrites what they expect.
#ifndef MF_CLI_TESTS_H
#define MF_CLI_TESTS_H

#include "cli/options.h"

// Puts a line for each file. A failure is an error in the arena's reporter, and stops no other test.
void mf_test_specs(const mf_options *options, mf_buffer *out, mf_buffer *log);

#endif
