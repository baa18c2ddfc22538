// Understanding a name in text that is still being typed. The checker sees only clauses and declarations that
// parse. So the text is cut off after the name, and finished with the least that the grammar asks for.
#ifndef MF_LSP_UNFINISHED_H
#define MF_LSP_UNFINISHED_H

#include "lsp/checked.h"
#include "lsp/features.h"

// What the grammar allows at that place of the document.
mf_expected mf_expected_at(const mf_question *question, const char *place);
bool mf_allows_word(const mf_expected *expected, const char *word);

typedef struct {
  mf_checked spec;               // its text may be a finished one, whose other lines are where they were
  const mf_reference *reference; // NULL for a keyword, or for a name that the checker did not come to
} mf_name_in_spec;

// Checks the document with `text` in place of the word, and finds what the name at its start means.
mf_name_in_spec mf_check_name_at(const mf_question *question, mf_text word, const char *text);

// The letters, digits, and characters of `others` on both sides of the cursor.
mf_text mf_word_at_cursor(const mf_question *question, const char *others);

#endif
