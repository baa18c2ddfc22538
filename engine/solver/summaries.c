// A summary is a loop's result for one source, kept for all who ask. It is what makes any spec linear.
//
// If the body reads growing facts, each element is a task of its own that folds its new value in, so one
// change costs one evaluation, however long the collection. Summaries nest, as merges and the rests of chains
// do. For a loop that spreads a value, the summary is what has been spread from that source so far.
#include "solver/walk.h"

enum { MAX_WITNESSES = 8 };

typedef struct {
  mf_datum value;
  const mf_loop *loop;
  mf_task author;
  uint32_t captured; // where the values of its loop's captured slots begin
  uint32_t failing;  // of a growing `all`: the elements that do not hold yet
  uint32_t watchers;
  uint32_t witnesses, witness_count; // a list of the premises of its value
} summary;

typedef struct {
  mf_datum part;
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
  mf_walk walk;
  mf_datum chain_rest; // of a chain, the part after the first element
  mf_datum waiting;    // a nested part to fold in, once it is built
} frame;

struct mf_summaries {
  mf_arena *arena;
  mf_map numbers;          // a context and a source, to a summary
  mf_map values, contexts; // a context is a loop with values for its captured slots
  MF_VECTOR(summary) all;
  MF_VECTOR(element) elements;
  MF_VECTOR(mf_datum) captured;
  MF_VECTOR(witness) witnesses;
  MF_VECTOR(frame) stack;
};

void mf_new_epoch(mf_run *run) {
  run->epoch++;
  if (run->summaries)
    mf_arena_free(run->summaries->arena);
  run->summaries = NULL;
}

static mf_summaries *summaries_of(mf_run *run) {
  if (!run->summaries) {
    mf_arena *arena = mf_arena_child(run->arena);
    mf_summaries *s = run->summaries = MF_NEW(arena, mf_summaries, 1);
    s->arena = s->numbers.arena = s->values.arena = s->contexts.arena = arena;
    MF_EXTEND(arena, s->all, 1);
    MF_EXTEND(arena, s->witnesses, 1);
  }
  return run->summaries;
}

static uint32_t number_in(mf_map *map, uint64_t key, uint32_t first) {
  uint64_t *number = mf_map_slot(map, key);
  if (!*number)
    *number = first + map->count;
  return (uint32_t)*number;
}

static uint32_t context_of(mf_run *run, const mf_loop *loop) {
  mf_summaries *s = run->summaries;
  uint32_t context = (uint32_t)(loop - run->program->loops);
  const uint32_t *slots = &run->program->lists[loop->captured];
  for (uint32_t n = 1; n <= *slots; n++) {
    mf_datum value = run->slots[slots[n]];
    uint32_t numbered = value == MF_MANY ? 0 : number_in(&s->values, value, 0);
    context = number_in(&s->contexts, mf_pair(context, numbered), run->program->loops_count);
  }
  return context;
}

// Finds the summary. True if it is new, or has yet to spread the value at hand, and so must be walked.
static bool find(mf_run *run, const mf_loop *loop, mf_datum source, uint32_t *found) {
  mf_summaries *s = run->summaries;
  uint64_t key = mf_pair(context_of(run, loop), (uint32_t)source);
  uint64_t *number = mf_map_slot(&s->numbers, key);
  bool is_new = !*number;
  if (is_new) {
    *number = s->all.count;
    MF_PUSH(s->arena, s->all,
            (summary){.value = mf_fold_start(loop),
                      .loop = loop,
                      .author = run->author,
                      .captured = s->captured.count});
    const uint32_t *slots = &run->program->lists[loop->captured];
    for (uint32_t n = 1; n <= *slots; n++)
      MF_PUSH(s->arena, s->captured, run->slots[slots[n]]);
  }
  *found = (uint32_t)*number;
  if (loop->fold != MF_FOLD_SPREAD)
    return is_new;
  mf_datum before = s->all.items[*found].value;
  s->all.items[*found].value = mf_join(run, loop->shape, before, run->slots[loop->spread]);
  return s->all.items[*found].value != before;
}

// Whether no element need be looked at again. A loop that runs for its effects has no such value.
static bool is_final(const summary *whole) {
  return whole->value == whole->loop->top && whole->loop->fold != MF_FOLD_EACH;
}

static mf_datum read_summary(mf_run *run, uint32_t index) {
  mf_summaries *s = run->summaries;
  summary *read = &s->all.items[index];
  if (read->loop->is_growing && read->loop->fold != MF_FOLD_EACH && !is_final(read))
    mf_watch(run, &read->watchers);
  for (uint32_t link = read->witnesses; link; link = s->witnesses.items[link].next)
    MF_PUSH(run->arena, run->premises, s->witnesses.items[link].premise);
  return read->value;
}

// Evaluates one part and folds it in. A nested part is built already.
static void fold_part(mf_run *run, uint32_t index, mf_datum part, uint32_t element_index) {
  mf_summaries *s = run->summaries;
  const mf_loop *loop = s->all.items[index].loop;
  uint32_t first_premise = run->premises.count;
  mf_datum value = 0;
  if (part & MF_NESTED) {
    uint32_t nested = 0;
    find(run, loop, part, &nested);
    value = read_summary(run, nested);
  } else {
    run->slots[loop->slot] = part;
    value = mf_evaluate(run, loop->body);
  }
  summary *whole = &s->all.items[index];
  mf_datum before = whole->value;
  if (loop->is_growing && loop->fold == MF_FOLD_ALL) {
    s->elements.items[element_index].holds = value;
    whole->failing -= value;
    whole->value = !whole->failing;
  } else if (loop->fold != MF_FOLD_SPREAD) {
    whole->value = mf_fold_in(run, loop, before, value);
  }
  bool explains = loop->fold == MF_FOLD_ALL ? value : whole->value != before;
  for (uint32_t n = first_premise;
       explains && n < run->premises.count && whole->witness_count < MAX_WITNESSES; n++) {
    MF_PUSH(s->arena, s->witnesses, (witness){run->premises.items[n], whole->witnesses});
    whole->witnesses = s->witnesses.count - 1;
    whole->witness_count++;
  }
  run->premises.count = first_premise;
}

static void add_part(mf_run *run, uint32_t index, mf_datum part) {
  mf_summaries *s = run->summaries;
  if (!s->all.items[index].loop->is_growing) {
    fold_part(run, index, part, 0);
    return;
  }
  mf_task outer = run->task;
  run->task = (mf_task){MF_ELEMENT_TASK, s->elements.count};
  MF_PUSH(s->arena, s->elements, (element){.part = part, .summary = index});
  s->all.items[index].failing++;
  fold_part(run, index, part, run->task.node);
  run->task = outer;
}

static void push_frame(mf_run *run, const mf_loop *loop, uint32_t index, mf_datum source) {
  frame fresh = {.summary = index};
  bool in_graph = mf_walks_graph(run, loop) && mf_crosses_merges(loop);
  fresh.walk =
      in_graph ? mf_walk_graph(run, loop, (uint32_t)source) : mf_walk_edge(run, loop, (uint32_t)source);
  MF_PUSH(run->summaries->arena, run->summaries->stack, fresh);
}

// A chain is its first element, and then the chain that starts from that.
static mf_datum next_part(const mf_run *run, frame *top) {
  if (!top->walk.edge || !(top->walk.edge->traits & MF_WORD_CHAIN))
    return mf_next_part(run, &top->walk);
  mf_datum part = top->walk.question.cursor ? top->chain_rest : mf_next_part(run, &top->walk);
  top->chain_rest = part && !(part & MF_NESTED) ? part | MF_NESTED : 0;
  return part;
}

// Nested parts come first, on a stack of our own, since they go as deep as the function is long.
static void build(mf_run *run, const mf_loop *loop, uint32_t root, mf_datum source) {
  mf_summaries *s = run->summaries;
  uint32_t base = s->stack.count;
  push_frame(run, loop, root, source);
  while (s->stack.count > base) {
    frame *top = &MF_LAST(s->stack);
    uint32_t index = top->summary;
    bool may_stop = !loop->is_growing || loop->fold != MF_FOLD_ALL;
    mf_datum part = top->waiting;
    uint32_t nested = 0;
    top->waiting = 0;
    if (!part && !(may_stop && mf_fold_is_over(loop, s->all.items[index].value)))
      part = next_part(run, top);
    if (!part) {
      s->stack.count--;
    } else if (part & MF_NESTED && find(run, loop, part, &nested)) {
      top->waiting = part;
      push_frame(run, loop, nested, part);
    } else {
      add_part(run, index, part);
    }
  }
}

// Whether the summary is no more than the loop's result: nothing in it nests, changes later or is explained.
static bool is_plain(const mf_run *run, const mf_loop *loop) {
  return !loop->is_growing && !run->keeps_reasons && loop->fold != MF_FOLD_SPREAD &&
         !(mf_word_at(loop->edge)->traits & (MF_WORD_CHAIN | MF_WORD_INPUTS | MF_WORD_READERS));
}

mf_datum mf_summarize(mf_run *run, const mf_loop *loop, mf_datum source) {
  summaries_of(run);
  uint32_t index = 0;
  if (!find(run, loop, source, &index))
    return read_summary(run, index);
  if (is_plain(run, loop)) {
    mf_datum result = mf_run_along_edge(run, loop, source, false);
    return run->summaries->all.items[index].value = result;
  }
  build(run, loop, index, source);
  return read_summary(run, index);
}

bool mf_queue_element(mf_run *run, uint32_t index) {
  element *queued = &run->summaries->elements.items[index];
  if (queued->is_queued || queued->holds)
    return false;
  return queued->is_queued = true;
}

void mf_update_element(mf_run *run, uint32_t index) {
  mf_summaries *s = run->summaries;
  s->elements.items[index].is_queued = false;
  element updated = s->elements.items[index];
  summary before = s->all.items[updated.summary];
  if (updated.holds || is_final(&before))
    return;
  const uint32_t *slots = &run->program->lists[before.loop->captured];
  for (uint32_t n = 1; n <= *slots; n++)
    run->slots[slots[n]] = s->captured.items[before.captured + n - 1];
  run->task = (mf_task){MF_ELEMENT_TASK, index};
  run->author = before.author;
  run->premises.count = 0;
  fold_part(run, updated.summary, updated.part, index);
  if (s->all.items[updated.summary].value != before.value)
    mf_wake(run, &s->all.items[updated.summary].watchers);
}
