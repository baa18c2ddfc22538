// Takes states through the blocks until the state at each block's start is stable. Clauses act on the states
// in every round, but their edits and reports are dropped, until one last round of the blocks that had any.
// A block that no loop leads to is stable when it is first visited, so that is its last round.
#include "analysis/cfg.h"
#include "solver/dispatch.h"
#include "solver/states.h"

// An integer that counts a loop's rounds would take as many of them as its range is wide.
enum { EXACT_GROWTHS = 2 };

typedef struct {
  mf_holdings start;
  uint32_t rank;    // from 1, in the order of the visits; 0 if it is unreachable
  uint32_t growths; // by way of a back edge
  uint32_t unstable_edges;
  bool is_stable_at_once; // no loop leads to it
  bool has_edits;
} block_flow;

typedef struct {
  mf_run *run;
  mf_arena *arena;
  bool is_backward;
  const mf_dispatcher *dispatchers[MF_TYPE_INST + 1]; // by kind of anchor
  mf_ids order, insts;
  block_flow *blocks;
  uint64_t *pending;             // a bit for each rank
  MF_VECTOR(mf_holdings) spares; // the snapshots of blocks that are done with, for reuse
  mf_block present;              // whose start the states hold now
  bool goes_round;
} transfer;

static inline void visit(const transfer *t, mf_base_type anchor, uint32_t node) {
  const mf_dispatcher *dispatcher = t->dispatchers[anchor];
  if (dispatcher && mf_is_visited(t->run->f, anchor, node))
    mf_run_rules(t->run, dispatcher, node, mf_rules_at(t->run, dispatcher, node));
}

static uint32_t successor_count(const transfer *t, mf_block block) {
  const mf_block_data *data = mf_block_at(t->run->f, block);
  return t->is_backward ? data->preds.count : data->succs.count;
}

static mf_block successor(const transfer *t, mf_block block, uint32_t n) {
  const mf_block_data *data = mf_block_at(t->run->f, block);
  return t->is_backward ? data->preds.items[n] : data->succs.items[n].block;
}

static inline void show_states(const transfer *t, mf_block block, mf_inst inst) {
  if (t->run->shows_states && !t->run->is_dry_run)
    MF_TELL(t->run, reached, t->run, block, inst);
}

// The instructions are listed first, so that the last round does not visit its own output.
static void go_through(transfer *t, mf_block block) {
  const mf_function *f = t->run->f;
  if (t->present != block)
    mf_restore_snapshot(t->run, t->blocks[block].start);
  t->present = 0;
  t->insts.count = 0;
  MF_EACH_INST (inst, f, block)
    MF_PUSH(t->arena, t->insts, inst);
  show_states(t, block, 0);
  for (uint32_t n = 0; n < t->insts.count; n++) {
    mf_inst inst = t->insts.items[t->is_backward ? t->insts.count - 1 - n : n];
    show_states(t, block, inst);
    visit(t, MF_TYPE_INST, inst);
  }
  visit(t, MF_TYPE_BLOCK, block);
}

static void flow_into(transfer *t, mf_block block, uint32_t from_rank) {
  block_flow *next = &t->blocks[block];
  bool goes_back = next->rank <= from_rank;
  if (!next->rank)
    return;
  if (!next->start.count && next->rank == from_rank + 1)
    t->present = block;
  if (!next->start.capacity && t->spares.count)
    next->start = MF_POP(t->spares);
  if (!mf_join_into_snapshot(t->run, t->arena, &next->start, goes_back && next->growths >= EXACT_GROWTHS))
    return;
  mf_bit_set(t->pending, next->rank);
  next->growths += goes_back;
  t->goes_round |= goes_back;
}

static void take_block(transfer *t, mf_block block) {
  block_flow *own = &t->blocks[block];
  t->run->is_dry_run = !own->is_stable_at_once;
  t->run->has_dropped_edits = false;
  go_through(t, block);
  own->has_edits = t->run->has_dropped_edits;
  if (own->is_stable_at_once && own->start.capacity) {
    own->start.count = 0;
    MF_PUSH(t->arena, t->spares, own->start);
  }
  for (uint32_t n = 0; n < successor_count(t, block); n++)
    flow_into(t, successor(t, block, n), own->rank);
}

static void find_fixed_point(transfer *t) {
  for (t->goes_round = t->order.items; t->goes_round;) {
    t->goes_round = false;
    MF_EACH_BIT (rank, t->pending, t->order.count + 1) {
      mf_bit_clear(t->pending, rank);
      take_block(t, t->order.items[rank - 1]);
    }
  }
}

static void order_blocks(transfer *t) {
  mf_function *f = t->run->f;
  const mf_ids *order = mf_reverse_post_order(f);
  t->blocks = MF_NEW(t->arena, block_flow, f->blocks.count);
  t->pending = mf_bitset_new(t->arena, order->count + 1);
  for (uint32_t n = 0; n < order->count; n++) {
    mf_block block = order->items[t->is_backward ? order->count - 1 - n : n];
    MF_PUSH(t->arena, t->order, block);
    t->blocks[block].rank = n + 1;
    mf_bit_set(t->pending, n + 1);
  }
  MF_EACH_ITEM (block, t->order)
    for (uint32_t n = 0; n < successor_count(t, *block); n++)
      t->blocks[successor(t, *block, n)].unstable_edges++;
  MF_EACH_ITEM (block, t->order) {
    t->blocks[*block].is_stable_at_once = !t->blocks[*block].unstable_edges;
    for (uint32_t n = 0; t->blocks[*block].is_stable_at_once && n < successor_count(t, *block); n++)
      t->blocks[successor(t, *block, n)].unstable_edges--;
  }
}

void mf_transfer(mf_run *run, const mf_step *step) {
  transfer t = {run, mf_arena_child(run->arena), .is_backward = step->is_backward};
  for (uint32_t group = step->first_group; group < step->first_group + step->group_count; group++)
    t.dispatchers[run->program->groups[group].anchor] = mf_dispatcher_of(run, group);
  visit(&t, MF_TYPE_FUNC, MF_THE_FUNCTION);
  order_blocks(&t);
  MF_EACH_ITEM (block, t.order)
    if (t.is_backward ? !mf_block_at(run->f, *block)->succs.count : *block == run->f->first_block)
      flow_into(&t, *block, 0);
  find_fixed_point(&t);

  // An observer is to hear of the clauses that only act on states, too.
  run->is_dry_run = false;
  t.present = 0;
  MF_EACH_ITEM (block, t.order)
    if (!t.blocks[*block].is_stable_at_once &&
        (t.blocks[*block].has_edits || run->is_observed || run->shows_states))
      go_through(&t, *block);
  mf_restore_snapshot(run, (mf_holdings){0});
  run->task = (mf_task){0};
  mf_arena_free(t.arena);
}
