// The argument of -explain, and finding what it names in a function.
#ifndef MF_EXPLAIN_WHERE_H
#define MF_EXPLAIN_WHERE_H

#include "explain/rows.h"

// A line or, with 0 there, a name.
typedef struct {
  uint32_t line;
  mf_text function; // may be empty
  mf_text name;     // "%7", "$vcc", "bb.2"
} mf_where;

typedef MF_VECTOR(mf_row) mf_rows;

// It points into the text, or into the arena. Fails on a text of no known form.
mf_where mf_parse_where(mf_arena *arena, const char *text);

// Appends the rows made from that line, the label of that block, or the definitions of that register.
void mf_find_rows(const mf_explainer *explainer, const mf_where *where, mf_rows *rows);

#endif
