// How often each clause fired, and how often it was refused for each reason. The plugin counts, and sends
// the counts as text to the mirflow that sums them. The arena owns the counts and their texts.
#ifndef MF_COMPARE_CLAUSES_H
#define MF_COMPARE_CLAUSES_H

#include "passes/watcher.h"

typedef struct {
  mf_text reason; // with "a register" in place of a register's number
  uint64_t count;
} mf_refusal_count;

typedef struct {
  mf_text pass, name;
  uint64_t fired, refused;
  MF_VECTOR(mf_refusal_count) refusals; // the commonest first
} mf_clause_count;

// Start with only the arena set.
typedef struct {
  mf_arena *arena;
  MF_VECTOR(mf_clause_count) clauses; // in the order of the passes and of their specs
  mf_names keys;
} mf_clause_counts;

// For the plugin, which runs one function at a time. It leaves out the pass that measures.
mf_watcher mf_watch_clauses(mf_arena *arena);

// Adds what that watcher has sent.
void mf_add_clause_counts(mf_clause_counts *counts, mf_text sent);

#endif
