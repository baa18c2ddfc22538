// A table of small functions, each with what the verifier must say of it.
#ifndef MF_TESTS_VERIFY_CASES_H
#define MF_TESTS_VERIFY_CASES_H

#include "tests/harness/fixture.h"

typedef struct {
  const char *cpu;
  const char *body;     // if it starts with no block, the instructions of the only one
  const char *expected; // part of the diagnostics; NULL if there must be none
} verifier_case;

void expect_verdicts(void (*check)(mf_function *f), const verifier_case *cases, size_t count);

#endif
