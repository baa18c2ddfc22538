// Tries one clause on a function for gfx900, with a pointer %p, vectors %a and %b, a scalar %s and a mask %k.
#ifndef MF_TESTS_EDIT_CLAUSES_H
#define MF_TESTS_EDIT_CLAUSES_H

#include "tests/harness/shell.h"

#define VALU ", implicit $exec\n"
#define STEERS ", implicit-def dead $exec, implicit-def dead $scc, implicit $exec\n"
#define STORE(value) "GLOBAL_STORE_DWORD %p, " value ", 0, 0, implicit $exec :: (store (s32), addrspace 1)\n"

// The lanes of %k run `inside`: by a branch, and by masking the others.
#define IF(inside)                                                                                           \
  "%saved:sreg_64 = SI_IF %k, %bb.2" STEERS "S_BRANCH %bb.1\nbb.1:\n" inside "bb.2:\nSI_END_CF "             \
  "%saved" STEERS
#define MASKED(inside)                                                                                       \
  "%saved:sreg_64 = S_AND_SAVEEXEC_B64 %k, implicit-def $exec, implicit-def dead $scc" VALU inside           \
  "$exec = S_MOV_B64 %saved\n"

// The output, which is verified. The clause must fire wherever it matches.
const char *made(const char *clause, const char *body);
void expect_refused(const char *clause, const char *body, const char *reason);
// Each part is in the text, after the one before it.
#define expect_in_order(text, ...) expect_all_in_order(text, (const char *const[]){__VA_ARGS__, NULL})
void expect_all_in_order(const char *text, const char *const *parts);

#endif
