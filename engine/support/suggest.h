// Finds the name that a misspelt one was meant to be: offer each candidate, then ask for the hint.
#ifndef MF_SUPPORT_SUGGEST_H
#define MF_SUPPORT_SUGGEST_H

#include "support/arena.h"

// Start with (mf_suggestion){.typed = text}.
typedef struct {
  mf_text typed, best;
  unsigned distance;
  bool adds_suffix;
} mf_suggestion;

void mf_suggest(mf_suggestion *suggestion, mf_text candidate);
// "; did you mean 'x'?", or "" if nothing came close.
const char *mf_suggestion_hint(const mf_suggestion *suggestion, mf_arena *arena);

#endif
