// An index of the LLVM IR in a MIR file. It knows where each top-level thing stands and no more, and is not
// changed once it is made. The module's arena owns it.
#ifndef MF_MIR_EMBEDDED_H
#define MF_MIR_EMBEDDED_H

#include "ir/ir.h"
#include "mir/tokens.h"

// A definition's text runs from its first word to the start of the next definition.
typedef struct {
  mf_names names;
  MF_VECTOR(mf_text) texts;
} mf_definitions;

typedef struct {
  mf_text text; // empty if the file has no IR
  mf_text triple;
  mf_definitions globals;     // functions and variables, by their plain names
  mf_definitions others;      // "#0", "!7", "%struct.pair"
  MF_VECTOR(mf_text) unnamed; // the numbers of the functions that are defined with no name
  mf_ids comments;            // where YAML's comments and FileCheck's lines start in the text
} mf_embedded;

// Takes the indented lines from `start` on, and returns their end.
const char *mf_index_embedded(mf_arena *arena, mf_embedded *ir, const char *start, const char *end);
// The first definition of a name counts. Returns its text, or NULL for a later one.
mf_text *mf_add_definition(mf_definitions *definitions, mf_text name, mf_text text);
// Empty if there is none.
mf_text mf_find_definition(const mf_definitions *definitions, mf_text name);
// A name that follows its sigil, without quotes and escapes.
mf_text mf_plain_name(mf_arena *arena, mf_text name);
// Sets the calling convention and the attributes.
void mf_read_signature(mf_function *f, const mf_embedded *ir, mf_text definition);

// A walk over the tokens of some IR, which ends with the text.
typedef struct {
  mf_token token;
  const char *end;
} mf_llvm_cursor;

mf_llvm_cursor mf_llvm_start(mf_text text);
// Passes over line breaks.
void mf_llvm_next(mf_llvm_cursor *cursor);
// Passes a token or, from an opening bracket, all up to its match.
void mf_llvm_skip(mf_llvm_cursor *cursor);
// Passes tokens up to one of that kind outside brackets. False at the end, or at a closing bracket.
bool mf_llvm_seek(mf_llvm_cursor *cursor, int kind);

static inline bool mf_llvm_is(const mf_llvm_cursor *cursor, const char *word) {
  return mf_text_is(cursor->token.text, word);
}

#endif
