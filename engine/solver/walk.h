// What loops and their summaries share: walking a collection, and folding what a body gives.
#ifndef MF_SOLVER_WALK_H
#define MF_SOLVER_WALK_H

#include "solver/state.h"

// Where collections overlap, a part of one stands for all of another: a merge of the graph of reaching
// definitions, or the rest of a chain. Such a part has this bit beside the number of its source.
#define MF_NESTED (UINT64_C(1) << 32)

typedef struct {
  const mf_spec_word *edge;
  mf_question question;
  const uint32_t *next, *end; // in the graph, instead
} mf_walk;

static inline bool mf_ignores_order(const mf_loop *loop) {
  return loop->fold <= MF_FOLD_JOIN || loop->fold == MF_FOLD_SPREAD;
}

// An element may lie behind several merges, so only a fold that minds neither order nor repeats can go
// through them.
static inline bool mf_crosses_merges(const mf_loop *loop) {
  return loop->is_summarized && mf_ignores_order(loop);
}

// Whether the loop walks the graph, and so may meet merges.
static inline bool mf_walks_graph(mf_run *run, const mf_loop *loop) {
  if (!(mf_word_at(loop->edge)->traits & (MF_WORD_INPUTS | MF_WORD_READERS)) ||
      run->graph_version != run->f->version)
    return false;
  // The edge and the graph give the same elements, but not always in the same order.
  if (!run->graph)
    run->graph = mf_ignores_order(loop) ? mf_reaching_if_it_pays(run->f) : mf_reaching_definitions(run->f);
  return run->graph;
}

mf_walk mf_walk_graph(const mf_run *run, const mf_loop *loop, uint32_t node);
mf_walk mf_walk_edge(mf_run *run, const mf_loop *loop, mf_datum source);

// None at the end.
static inline mf_datum mf_next_part(const mf_run *run, mf_walk *walk) {
  if (walk->edge)
    return walk->edge->answer(&walk->question);
  if (walk->next == walk->end)
    return 0;
  uint32_t node = *walk->next++;
  return node < run->graph->first_merge ? node : node | MF_NESTED;
}

static inline mf_datum mf_fold_start(const mf_loop *loop) {
  return loop->fold == MF_FOLD_ALL || loop->fold == MF_FOLD_EVERY;
}

static inline mf_datum mf_fold_in(mf_run *run, const mf_loop *loop, mf_datum sum, mf_datum part) {
  switch (loop->fold) {
  case MF_FOLD_ALL:
  case MF_FOLD_EVERY: return sum && part;
  case MF_FOLD_JOIN: return mf_join(run, loop->shape, sum, part);
  case MF_FOLD_COUNT: return sum == MF_MANY || part == MF_MANY ? MF_MANY : sum + part;
  default: return part ? part : sum;
  }
}

// Whether no further element can change the result.
static inline bool mf_fold_is_over(const mf_loop *loop, mf_datum sum) {
  switch (loop->fold) {
  case MF_FOLD_ANY:
  case MF_FOLD_FIRST:
  case MF_FOLD_UNTIL: return sum;
  case MF_FOLD_ALL:
  case MF_FOLD_EVERY: return !sum;
  case MF_FOLD_JOIN: return sum == MF_MANY;
  case MF_FOLD_COUNT: return loop->limit && sum >= loop->limit;
  default: return false;
  }
}

// The loop's result for a source, element by element unless it may hand a long walk to its summary.
mf_datum mf_run_along_edge(mf_run *run, const mf_loop *loop, mf_datum source, bool may_summarize);
// The loop's result for a source or, with MF_NESTED, a merge, from its summary.
mf_datum mf_summarize(mf_run *run, const mf_loop *loop, mf_datum source);

#endif
