// Where a test lies in a spec. The scanner skips a test as it does a comment, so a spec that is only loaded
// does not pay for its tests. testing/test.h reads what is inside.
#ifndef MF_SPEC_TEST_BLOCK_H
#define MF_SPEC_TEST_BLOCK_H

#include "support/diagnostics.h"

// Whether `word` is the `test` of `test "`, and the first word of its line. Anywhere else it is a name.
bool mf_starts_test(const mf_source *source, const char *word);
// The first such word from that line on, or NULL.
const char *mf_next_test(const mf_source *source, const char *line);
// Where its closing brace should be: the first text that is indented no more than the word, or the end.
const char *mf_end_of_test_lines(const mf_source *source, const char *word);
// From that word to the end of the closing brace. Fails if there is none.
mf_text mf_test_block(mf_reporter *reporter, const mf_source *source, const char *word);

#endif
