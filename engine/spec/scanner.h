// What the scanner and the parser of specs share, in grammar/.
#ifndef MF_SPEC_SCANNER_H
#define MF_SPEC_SCANNER_H

#include "spec/syntax.h"

enum { MF_MAX_SCANNER_DEPTH = 16 };

typedef struct {
  mf_syntax *first, *last;
} mf_syntax_list;

typedef struct {
  mf_arena *arena;
  const mf_source *source;
  const char *cursor, *start; // the token lies between them
  int previous;               // token
  unsigned braces, parentheses;
  bool in_name_list; // of `flags` or `table`
  unsigned depth;
  struct {
    mf_scanner_mode mode;
    const char *opening;
  } modes[MF_MAX_SCANNER_DEPTH];
  mf_syntax_list result; // so far

  // For going on after a syntax error
  const char *clause;             // the name of the latest clause or rule that the parser has accepted
  const char *unindented_keyword; // the latest keyword at the start of a line that was taken for a name
  mf_pieces broken_clauses;       // those that an earlier attempt failed in; they are skipped

  // If set, the parser fails at the end of the text, and records here what it expected instead.
  mf_expected *expected;
} mf_scanner;

typedef union {
  mf_syntax *node;
  mf_syntax_list list;
  mf_text text;
  int64_t number;
} mf_semantic_value;

int mf_spec_lex(mf_semantic_value *value, mf_location *location, mf_scanner *scanner);

#endif
