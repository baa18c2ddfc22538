// The meanings of built-in names and of keywords. They come from the tables of docs/vocabulary.md and
// docs/language.md, which are compiled into the program, so that each is written once.
#ifndef MF_LSP_MANUAL_H
#define MF_LSP_MANUAL_H

#include "support/buffer.h"

typedef MF_VECTOR(struct mf_manual_row) mf_manual_page;

typedef struct {
  mf_manual_page vocabulary, language;
} mf_manual;

mf_manual mf_index_manual(mf_arena *arena);

// Each puts paragraphs of Markdown, or nothing. The receiver is the name of the first parameter's type.
void mf_put_meaning_of_builtin(mf_buffer *out, const mf_manual *manual, mf_text name, const char *receiver);
void mf_put_meanings_of_keyword(mf_buffer *out, const mf_manual *manual, mf_text name);

#endif
