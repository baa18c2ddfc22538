// The facts of a function as one line of text for each row, gathered pass by pass. The function owns it.
#ifndef MF_EXPLAIN_COMMENTS_H
#define MF_EXPLAIN_COMMENTS_H

#include "explain/findings.h"

// What the threads share.
typedef struct {
  mf_arena *arena;
  mf_line_index *lines;
  bool names_passes; // since several have facts
  mf_pieces *pieces; // for a view that makes a file
} mf_comment_style;

typedef struct {
  mf_explainer explainer;
  mf_observer observer;
  const char *pass; // NULL if passes go unnamed
  MF_VECTOR(struct mf_comment) rows;
} mf_comments;

// A watcher that gathers them. Its data is an mf_comment_style, and its state starts with an mf_comments.
mf_watcher mf_watch_comments(mf_arena *arena, mf_pieces *pieces);

// "asked = wqm, after_kill". Empty for a row without facts.
mf_text mf_comment_on(const mf_comments *comments, mf_row row);

#endif
