// Runs a loop element by element, and hands it to its summary when it turns out long or meets a merge.
#include "solver/walk.h"

// Up to here a loop costs less than looking up its summary.
enum { SHORT_LOOP = 12 };

mf_walk mf_walk_graph(const mf_run *run, const mf_loop *loop, uint32_t node) {
  const mf_reaching *graph = run->graph;
  bool wants_inputs = mf_word_at(loop->edge)->traits & MF_WORD_INPUTS;
  const uint32_t *starts = wants_inputs ? graph->input_starts : graph->reader_starts;
  const uint32_t *nodes = wants_inputs ? graph->inputs : graph->readers;
  return nodes ? (mf_walk){.next = nodes + starts[node], .end = nodes + starts[node + 1]} : (mf_walk){0};
}

mf_walk mf_walk_edge(mf_run *run, const mf_loop *loop, mf_datum source) {
  mf_ids *list = &run->loop_lists[loop - run->program->loops];
  list->count = 0;
  return (mf_walk){.edge = mf_word_at(loop->edge),
                   .question = {.f = run->f, .arena = run->arena, .subject = source, .list = list}};
}

// Only premises that changed the result explain it.
static mf_datum explained_step(mf_run *run, const mf_loop *loop, mf_datum sum) {
  uint32_t premise_count = run->premises.count;
  mf_datum next = mf_fold_in(run, loop, sum, mf_evaluate(run, loop->body));
  bool explains = loop->fold == MF_FOLD_ALL || (loop->fold < MF_FOLD_SPREAD && next != sum);
  if (!explains && run->premises.count > premise_count)
    run->premises.count = premise_count;
  return next;
}

// False once the result is final.
static inline bool step(mf_run *run, const mf_loop *loop, mf_datum *sum, mf_datum element) {
  run->slots[loop->slot] = element;
  if (run->keeps_reasons) {
    *sum = explained_step(run, loop, *sum);
  } else {
    mf_datum value = mf_evaluate(run, loop->body);
    if (value == mf_fold_start(loop))
      return true;
    *sum = mf_fold_in(run, loop, *sum, value);
  }
  return !mf_fold_is_over(loop, *sum);
}

// A set that has overflowed may hold anything.
static mf_datum fold_of_many(const mf_loop *loop) {
  if (loop->fold == MF_FOLD_COUNT)
    return MF_MANY;
  return loop->fold == MF_FOLD_ANY || loop->fold == MF_FOLD_JOIN ? loop->top : 0;
}

static mf_datum run_over_set(mf_run *run, const mf_loop *loop, mf_datum set) {
  if (set == MF_MANY)
    return fold_of_many(loop);
  mf_datum sum = mf_fold_start(loop);
  for (uint32_t n = 0; mf_set_element(run, set, n); n++)
    if (!step(run, loop, &sum, mf_set_element(run, set, n)))
      break;
  return sum;
}

mf_datum mf_run_along_edge(mf_run *run, const mf_loop *loop, mf_datum source, bool may_summarize) {
  mf_walk walk = mf_walk_edge(run, loop, source);
  mf_datum sum = mf_fold_start(loop);
  uint32_t left = may_summarize ? SHORT_LOOP : UINT32_MAX;
  for (mf_datum element = 0; (element = walk.edge->answer(&walk.question));) {
    if (!left--)
      return mf_summarize(run, loop, source);
    if (!step(run, loop, &sum, element))
      break;
  }
  return sum;
}

static bool meets_merge(const mf_run *run, mf_walk walk) {
  while (walk.next != walk.end && *walk.next < run->graph->first_merge)
    walk.next++;
  return walk.next != walk.end;
}

static mf_datum run_in_graph(mf_run *run, const mf_loop *loop, mf_datum source) {
  mf_walk walk = mf_walk_graph(run, loop, (uint32_t)source);
  if (!mf_crosses_merges(loop) && meets_merge(run, walk))
    return mf_run_along_edge(run, loop, source, loop->is_summarized);
  mf_datum sum = mf_fold_start(loop);
  uint32_t left = loop->is_summarized ? SHORT_LOOP : UINT32_MAX;
  for (mf_datum part = 0; !mf_fold_is_over(loop, sum) && (part = mf_next_part(run, &walk));) {
    if (!left--)
      return mf_summarize(run, loop, source);
    if (part & MF_NESTED)
      sum = mf_fold_in(run, loop, sum, mf_summarize(run, loop, part));
    else
      step(run, loop, &sum, part);
  }
  return sum;
}

mf_datum mf_run_loop(mf_run *run, const mf_code *code) {
  const mf_loop *loop = &run->program->loops[code->a];
  mf_datum source = mf_evaluate(run, loop->source);
  if (!source)
    return mf_fold_start(loop);
  if (loop->edge == MF_ELEMENTS_OF_SET)
    return run_over_set(run, loop, source);
  if (mf_walks_graph(run, loop) && source < run->graph->first_merge)
    return run_in_graph(run, loop, source);
  return mf_run_along_edge(run, loop, source, loop->is_summarized);
}
