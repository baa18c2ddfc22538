// Whole files through the reader and the printer. The fixture's arena owns the results.
#ifndef MF_TESTS_MIR_TEXT_H
#define MF_TESTS_MIR_TEXT_H

#include "tests/harness/fixture.h"

// The file as it is printed for gfx1100, or the diagnostics if it is refused.
const char *reprinted_text(mf_text file, mf_print_options options);
const char *reprinted(const char *file);
const char *document_of(const mf_function *f);

#define EXPECT_CONTAINS(text, part)                                                                          \
  do {                                                                                                       \
    const char *whole_ = (text);                                                                             \
    cr_expect(strstr(whole_, part), "expected\n%s\nin\n%s", part, whole_);                                   \
  } while (0)

#endif
