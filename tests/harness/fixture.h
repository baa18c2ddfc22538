// What most tests need: an arena, and a function made from a few lines of MIR.
//
//   TestSuite(name, .init = fixture_set_up, .fini = fixture_tear_down);
//
// Criterion gives each test a process of its own. Call what may fail inside errors_of or expect_success.
// The fixture's arena owns all that these functions return.
#ifndef MF_TESTS_FIXTURE_H
#define MF_TESTS_FIXTURE_H

#include <criterion/criterion.h>

#include "mir/mir.h"

void fixture_set_up(void);
void fixture_tear_down(void);
mf_arena *fixture_arena(void);

// The diagnostics so far, as the program would print them. It forgets them.
const char *take_diagnostics(void);
// Calls work(data), which must fail, and takes the diagnostics.
const char *errors_of(void (*work)(void *data), void *data);
// Calls work(data). An error ends the test, and is shown.
void expect_success(void (*work)(void *data), void *data);

// The first function of a whole MIR file.
mf_function *function_from_file_text(const char *cpu, const char *text);
// A function that tracks liveness, from its blocks: "bb.0:\n  S_ENDPGM 0\n".
mf_function *function_from_body(const char *cpu, const char *body);
// In the same form, simplified as by -simplify-mir, and without blank lines.
const char *body_of(const mf_function *f);

// Compiles the text as t.spec, and runs it.
void run_spec_text(const char *text, mf_function *f);

// Counts from 0 in layout order, across blocks.
mf_inst nth_inst(const mf_function *f, unsigned index);

#endif
