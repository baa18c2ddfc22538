// A summary is a long loop's result for one source, kept for all who ask.
//
// If the body reads growing facts, each element is a task of its own that folds its new value in, so one
// change costs one evaluation, however long the collection; an `all` is a counter of the elements that do not
// hold yet. Summaries nest, as merges of reaching definitions and the rests of chains do. For a loop that
// spreads a value, the summary is what has been spread from that source so far.
#include "solver/sets.h"

enum { MAX_WITNESSES = 8 };

// An element or, with this bit, the source of a summary that stands for many.
typedef uint64_t part;
#define NESTED (UINT64_C(1) << 32)

// A loop, with the values of the variables that it captures.
typedef struct {
  const mf_loop *loop;
  const mf_datum *captured;
  uint32_t number;
} context;

typedef struct {
  mf_datum value;
  context context;
  mf_task author;
  uint32_t failing; // of a growing `all`
  uint32_t watchers;
  uint32_t witnesses, witness_count; // a list of the premises of its value
} summary;

typedef struct {
  part part;
  uint32_t summary;
  bool is_queued, holds;
} element;

typedef struct {
  mf_premise premise;
  uint32_t next;
} witness;

// A summary that is being built, or spread through.
typedef struct {
  uint32_t summary;
  bool is_in_graph;
  mf_cursor cursor;
  const uint32_t *next, *end; // in the graph
  part chain_rest;            // of a chain, the part after the first element
  part waiting;               // a nested part to fold in, once it is built
} frame;

typedef struct mf_summaries {
  mf_arena *arena;
  mf_names contexts; // the bytes of a loop's number and its captured values
  mf_map numbers;    // a context and a source, to a summary
  MF_VECTOR(summary) all;
  MF_VECTOR(element) elements;
  MF_VECTOR(witness) witnesses;
  MF_VECTOR(frame) stack;
} summaries;

static summaries *summaries_of(mf_run *run) {
  if (!run->summaries) {
    summaries *s = run->summaries = MF_NEW(mf_epoch_arena(run), summaries, 1);
    s->arena = s->numbers.arena = s->contexts.arena = run->epoch_arena;
    MF_EXTEND(s->arena, s->all, 1);
    MF_EXTEND(s->arena, s->witnesses, 1);
  }
  return run->summaries;
}

static uint32_t captured_count(const mf_run *run, const mf_loop *loop) {
  return run->program->routines[loop->body].parameter_count - 1;
}

// Folds

static mf_datum fold_in(mf_run *run, const mf_loop *loop, mf_datum sum, mf_datum value) {
  switch (loop->fold) {
  case MF_FOLD_ALL: return sum && value;
  case MF_FOLD_JOIN: return mf_join(run, loop->shape, sum, value);
  case MF_FOLD_COUNT: return mf_add_counts(sum, value);
  case MF_FOLD_BEST: return mf_better_ranked(sum, value);
  case MF_FOLD_SPREAD:
  case MF_FOLD_EACH: return sum;
  default: return value ? value : sum;
  }
}

// Whether no further element can change the value.
static bool is_complete(const summary *whole) {
  const mf_loop *loop = whole->context.loop;
  switch (loop->fold) {
  case MF_FOLD_ANY:
  case MF_FOLD_FIRST: return whole->value;
  case MF_FOLD_ALL: return !whole->value && !loop->is_growing;
  case MF_FOLD_JOIN: return whole->value == MF_MANY;
  case MF_FOLD_COUNT: return loop->limit && whole->value >= loop->limit;
  default: return false;
  }
}

// Whether no fact that grows can change it.
static bool is_final(const summary *whole) {
  return whole->context.loop->fold == MF_FOLD_ALL ? whole->value : is_complete(whole);
}

// Finds the summary. True if it is new, or has yet to spread the value at hand, and so must be walked.
static bool find(mf_run *run, context in, uint32_t source, uint32_t *found) {
  summaries *s = run->summaries;
  uint64_t *number = mf_map_slot(&s->numbers, mf_pair(in.number, source));
  bool is_new = !*number;
  if (is_new) {
    *number = s->all.count;
    MF_PUSH(s->arena, s->all, (summary){in.loop->fold == MF_FOLD_ALL, in, .author = run->author});
  }
  *found = (uint32_t)*number;
  if (in.loop->fold != MF_FOLD_SPREAD || !captured_count(run, in.loop))
    return is_new;
  mf_datum before = s->all.items[*found].value;
  s->all.items[*found].value = mf_join(run, in.loop->shape, before, *in.captured);
  return s->all.items[*found].value != before;
}

static mf_datum read_summary(mf_run *run, uint32_t index) {
  summaries *s = run->summaries;
  summary *read = &s->all.items[index];
  if (read->context.loop->is_growing && read->context.loop->fold != MF_FOLD_EACH && !is_final(read))
    mf_watch(run, &read->watchers);
  for (uint32_t link = read->witnesses; link; link = s->witnesses.items[link].next)
    MF_PUSH(run->arena, run->premises, s->witnesses.items[link].premise);
  return read->value;
}

// A nested part is built already.
static mf_datum evaluate(mf_run *run, context in, part piece) {
  if (piece & NESTED) {
    uint32_t nested = 0;
    find(run, in, (uint32_t)piece, &nested);
    return read_summary(run, nested);
  }
  uint32_t base = run->arguments.count;
  mf_push_argument(run, piece);
  for (uint32_t n = 0; n < captured_count(run, in.loop); n++)
    mf_push_argument(run, in.captured[n]);
  run->arguments.count = base;
  return mf_invoke(run, in.loop->body, run->arguments.items + base);
}

static void fold_part(mf_run *run, context in, uint32_t index, part piece, uint32_t element_index) {
  summaries *s = run->summaries;
  uint32_t first_premise = run->premises.count;
  mf_datum value = evaluate(run, in, piece);
  summary *whole = &s->all.items[index];
  mf_datum before = whole->value;
  if (in.loop->is_growing && in.loop->fold == MF_FOLD_ALL) {
    s->elements.items[element_index].holds = value;
    whole->failing -= value != 0;
    whole->value = !whole->failing;
  } else {
    whole->value = fold_in(run, in.loop, before, value);
  }
  bool explains = in.loop->fold == MF_FOLD_ALL ? value != 0 : whole->value != before;
  for (uint32_t n = first_premise;
       explains && n < run->premises.count && whole->witness_count < MAX_WITNESSES; n++) {
    MF_PUSH(s->arena, s->witnesses, (witness){run->premises.items[n], whole->witnesses});
    whole->witnesses = s->witnesses.count - 1;
    whole->witness_count++;
  }
  run->premises.count = first_premise;
}

static void add_part(mf_run *run, context in, uint32_t index, part piece) {
  summaries *s = run->summaries;
  mf_task outer = run->task;
  if (in.loop->is_growing) {
    run->task = (mf_task){MF_ELEMENT_TASK, s->elements.count};
    MF_PUSH(s->arena, s->elements, (element){.part = piece, .summary = index});
    s->all.items[index].failing++;
  }
  fold_part(run, in, index, piece, run->task.node);
  run->task = outer;
}

// Building

static bool walks_graph(const mf_run *run, const mf_loop *loop, uint32_t source, frame *walk) {
  return mf_operation_has(loop->edge, MF_INPUTS | MF_READERS) && mf_ignores_order(loop->fold) &&
         mf_graph_neighbours(run, source, mf_operation_has(loop->edge, MF_INPUTS), &walk->next, &walk->end);
}

static void push_frame(mf_run *run, const mf_loop *loop, uint32_t index, uint32_t source) {
  frame fresh = {.summary = index};
  fresh.is_in_graph = walks_graph(run, loop, source, &fresh);
  if (!fresh.is_in_graph)
    fresh.cursor = mf_start_edge(run, loop->edge, mf_edge_detail(loop->list, false), source);
  MF_PUSH(run->summaries->arena, run->summaries->stack, fresh);
}

// None at the end. A chain is its first element, and then the chain that starts from that.
static part next_part(mf_run *run, const mf_loop *loop, frame *top) {
  if (top->is_in_graph) {
    uint32_t node = top->next == top->end ? 0 : *top->next++;
    return node < run->graph->first_merge ? node : node | NESTED;
  }
  bool is_chain = mf_operation_has(loop->edge, MF_CHAIN);
  part next = is_chain && top->cursor.steps++
                  ? top->chain_rest
                  : mf_step_edge(run, loop->edge, mf_edge_detail(loop->list, false), &top->cursor);
  top->chain_rest = next && !(next & NESTED) ? next | NESTED : 0;
  return next;
}

// Nested parts come first, on a stack of our own, since they go as deep as the function is long.
static void build(mf_run *run, context in, uint32_t root, uint32_t source) {
  summaries *s = run->summaries;
  uint32_t base = s->stack.count;
  push_frame(run, in.loop, root, source);
  while (s->stack.count > base) {
    frame *top = &MF_LAST(s->stack);
    uint32_t index = top->summary;
    part piece = top->waiting;
    uint32_t nested = 0;
    top->waiting = 0;
    if (!piece && !is_complete(&s->all.items[index]))
      piece = next_part(run, in.loop, top);
    if (!piece) {
      s->stack.count--;
    } else if (piece & NESTED && find(run, in, (uint32_t)piece, &nested)) {
      top->waiting = piece;
      push_frame(run, in.loop, nested, (uint32_t)piece);
    } else {
      add_part(run, in, index, piece);
    }
  }
}

// The value that a loop spreads is no part of its context.
static context take_context(mf_run *run, uint32_t number, mf_datum *spread) {
  summaries *s = summaries_of(run);
  context in = {&run->program->loops[number], spread, number};
  uint32_t count = captured_count(run, in.loop);
  if (!count || in.loop->fold == MF_FOLD_SPREAD) {
    *spread = count ? MF_POP(run->arguments) : 0;
    return in;
  }
  mf_push_argument(run, number);
  run->arguments.count -= count + 1;
  mf_text bytes = {(const char *)(run->arguments.items + run->arguments.count),
                   (count + 1) * (uint32_t)sizeof(mf_datum)};
  uint32_t known = mf_names_find(&s->contexts, bytes);
  if (!known)
    known = mf_names_add(&s->contexts, (mf_text){mf_copy_text(s->arena, bytes), bytes.length});
  in.captured = (const void *)mf_names_text(&s->contexts, known).start;
  in.number = run->program->loops_count + known;
  return in;
}

mf_datum mf_summarize(mf_run *run, uint32_t loop, uint32_t source) {
  mf_datum spread = 0;
  context in = take_context(run, loop, &spread);
  // Most reads that meet a merge have no other input, and need no summary of their own.
  frame walk = {0};
  if (walks_graph(run, in.loop, source, &walk) && walk.next && walk.end == walk.next + 1 &&
      *walk.next >= run->graph->first_merge)
    source = *walk.next;
  uint32_t index = 0;
  if (find(run, in, source, &index))
    build(run, in, index, source);
  return read_summary(run, index);
}

// Following facts as they grow

bool mf_queue_element(mf_run *run, uint32_t index) {
  element *queued = &run->summaries->elements.items[index];
  if (queued->is_queued || queued->holds)
    return false;
  return queued->is_queued = true;
}

void mf_update_element(mf_run *run, uint32_t index) {
  summaries *s = run->summaries;
  s->elements.items[index].is_queued = false;
  element updated = s->elements.items[index];
  summary before = s->all.items[updated.summary];
  if (updated.holds || is_final(&before))
    return;
  run->task = (mf_task){MF_ELEMENT_TASK, index};
  run->author = before.author;
  run->premises.count = 0;
  fold_part(run, before.context, updated.summary, updated.part, index);
  if (s->all.items[updated.summary].value != before.value)
    mf_wake(run, &s->all.items[updated.summary].watchers);
}
