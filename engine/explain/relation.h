// How two nodes stand to each other in the code, in a word or two.
//
// A rule may reach from one node to another along any path, through any defs. Looking at the two ends gives
// natural words for every spec, and its author need not write any.
#ifndef MF_EXPLAIN_RELATION_H
#define MF_EXPLAIN_RELATION_H

#include "explain/rows.h"

// "EFFECT verb CAUSE" or "CAUSE verb EFFECT". The verb is NULL if nothing in the code relates them.
typedef struct {
  const char *verb;
  bool cause_acts;
} mf_relation;

// `rule` is the text of the rule that led from one to the other.
mf_relation mf_relation_between(mf_function *f, mf_typed_node effect, mf_typed_node cause, mf_text rule);

#endif
