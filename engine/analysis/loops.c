// Loops are found from the inside out, in Havlak's way. As Ramalingam showed, it stays near linear on
// irreducible graphs if an arc is ignored until the search has finished the common ancestor of its ends.
#include "analysis/flow.h"

typedef struct {
  mf_flow *flow;
  uint32_t *outermost; // sets: the header of the outermost loop so far around each block
  uint32_t *parents;
  uint32_t *next_arc; // arcs are chained by their index, and the first arc belongs to no loop
  uint32_t *waiting, *entering;
  mf_ids work;
} loop_finder;

static void chain_arc(loop_finder *finder, uint32_t *chain, uint32_t arc) {
  finder->next_arc[arc] = *chain;
  *chain = arc;
}

static void close_loop(loop_finder *finder, mf_block header) {
  mf_flow *flow = finder->flow;
  for (uint32_t arc = finder->waiting[header], next = 0; arc; arc = next) {
    next = finder->next_arc[arc];
    chain_arc(finder, &finder->entering[mf_find_set(finder->outermost, flow->arcs.items[arc].to)], arc);
  }
  flow->is_header[header] = finder->entering[header];
  MF_PUSH(flow->arena, finder->work, header);
  while (finder->work.count) {
    uint32_t *chain = &finder->entering[MF_POP(finder->work)];
    for (; *chain; *chain = finder->next_arc[*chain]) {
      mf_block inner = mf_find_set(finder->outermost, flow->arcs.items[*chain].from);
      if (inner != header) {
        finder->parents[inner] = finder->outermost[inner] = header;
        MF_PUSH(flow->arena, finder->work, inner);
      }
    }
  }
}

static const mf_flow *loops_of(mf_function *f) {
  mf_flow *flow = mf_flow_of(f);
  if (flow->loops.parents)
    return flow;
  mf_arena *arena = flow->arena;
  uint32_t count = f->blocks.count;
  loop_finder finder = {.flow = flow,
                        .outermost = mf_new_sets(arena, count),
                        .parents = MF_NEW(arena, uint32_t, count),
                        .next_arc = MF_NEW(arena, uint32_t, flow->arcs.count),
                        .waiting = MF_NEW(arena, uint32_t, count),
                        .entering = MF_NEW(arena, uint32_t, count)};
  uint32_t *unfinished_ancestors = mf_new_sets(arena, count);
  flow->is_header = MF_NEW(arena, bool, count);
  for (uint32_t index = 0; index < flow->order.count; index++) {
    mf_block block = flow->search.postorder[index];
    for (uint32_t arc = flow->succs.starts[block]; arc < flow->succs.starts[block + 1]; arc++)
      chain_arc(&finder, &finder.waiting[mf_find_set(unfinished_ancestors, flow->succs.targets[arc])], arc);
    close_loop(&finder, block);
    unfinished_ancestors[block] = flow->search.parents[block];
  }
  flow->loops = mf_number_tree(flow, finder.parents, &flow->search);
  flow->ranked = MF_NEW(arena, mf_block, count + 1);
  MF_EACH_ITEM (block, flow->order)
    flow->ranked[flow->loops.first[*block]] = *block;
  return flow;
}

mf_block mf_loop_header(mf_function *f, mf_block block) {
  return loops_of(f)->is_header[block] ? block : mf_outer_loop(f, block);
}

mf_block mf_outer_loop(mf_function *f, mf_block header) { return mf_parent_in(&loops_of(f)->loops, header); }

bool mf_loop_contains(mf_function *f, mf_block header, mf_block block) {
  const mf_flow *flow = loops_of(f);
  return flow->is_header[header] && mf_is_above(&flow->loops, header, block);
}

uint32_t mf_block_rank(mf_function *f, mf_block block) { return loops_of(f)->loops.first[block]; }

mf_block mf_block_of_rank(mf_function *f, uint32_t rank) { return loops_of(f)->ranked[rank]; }

uint32_t mf_loop_size(mf_function *f, mf_block header) {
  return loops_of(f)->is_header[header] ? loops_of(f)->loops.size[header] : 0;
}

// The header of the innermost loop that holds both the block and the rank, which is not below the block's.
static mf_block loop_reaching(const mf_flow *flow, mf_block block, uint32_t rank) {
  const mf_block_tree *tree = &flow->loops;
  while (block && (!flow->is_header[block] || tree->first[block] + tree->size[block] <= rank)) {
    mf_block jump = tree->jumps[block];
    block = jump && tree->first[jump] + tree->size[jump] <= rank ? jump : tree->parents[block];
  }
  return block;
}

// A writer can get between a dominator and the block only if its rank lies between theirs, or if it shares
// with the block a loop that starts between them.
mf_block mf_skip_to_dominator(mf_function *f, mf_block block, const mf_ids *writer_ranks) {
  const mf_flow *flow = loops_of(f);
  const uint32_t *ranks = flow->loops.first;
  if (flow->has_stray_arcs || !ranks[block])
    return 0;
  uint32_t earlier = 0;
  for (uint32_t end = writer_ranks->count; earlier < end;) {
    uint32_t middle = earlier + ((end - earlier) / 2);
    if (writer_ranks->items[middle] < ranks[block])
      earlier = middle + 1;
    else
      end = middle;
  }
  uint32_t lowest =
      earlier < writer_ranks->count ? ranks[loop_reaching(flow, block, writer_ranks->items[earlier])] : 0;
  if (earlier && writer_ranks->items[earlier - 1] > lowest)
    lowest = writer_ranks->items[earlier - 1];
  mf_block top = mf_climb_dominators(f, block, ranks, lowest);
  return top == block ? 0 : top;
}
