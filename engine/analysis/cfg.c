#include "analysis/cfg.h"

#include "analysis/graph.h"
#include "analysis/state.h"

// A tree over the blocks, below node 0. A subtree is numbered from `first` on, and has `size` nodes.
typedef struct {
  const uint32_t *parents;
  uint32_t *first, *size;
} block_tree;

// Node 0 leads to the entry block. Each tree is made when it is first asked for.
struct mf_flow {
  mf_arena *arena;
  mf_arcs arcs; // in the order of the targets of `succs`
  mf_graph succs;
  mf_search search;
  mf_ids order;
  block_tree dominators, post_dominators, loops;
  bool *is_header;
};

static struct mf_flow *flow_of(mf_function *f) {
  struct mf_analyses *all = mf_analyses_of(f);
  if (all->cfg.flow)
    return all->cfg.flow;
  mf_arena *arena = all->cfg.arena;
  struct mf_flow *flow = MF_NEW(arena, struct mf_flow, 1);
  flow->arena = arena;
  MF_PUSH(arena, flow->arcs, (mf_arc){0, f->first_block});
  for (mf_block block = 1; block < f->blocks.count; block++)
    MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
      MF_PUSH(arena, flow->arcs, (mf_arc){block, edge->block});
  flow->succs = mf_graph_of(arena, f->blocks.count, &flow->arcs);
  flow->search = mf_search_graph(arena, &flow->succs, 1);
  for (uint32_t index = flow->search.count - 1; index--;)
    MF_PUSH(arena, flow->order, flow->search.postorder[index]);
  return all->cfg.flow = flow;
}

const mf_ids *mf_reverse_post_order(mf_function *f) { return &flow_of(f)->order; }

bool mf_is_reachable(mf_function *f, mf_block block) {
  return flow_of(f)->search.parents[block] != MF_UNREACHED;
}

// The search meets each parent before its children.
static block_tree number_tree(const struct mf_flow *flow, const uint32_t *parents, const mf_search *search) {
  block_tree tree = {parents, MF_NEW(flow->arena, uint32_t, flow->succs.node_count),
                     MF_NEW(flow->arena, uint32_t, flow->succs.node_count)};
  // First each subtree's offset within its parent's, then its place in the whole.
  for (uint32_t index = search->count; --index;) {
    uint32_t node = search->preorder[index];
    tree.first[node] = tree.size[parents[node]] + 1;
    tree.size[parents[node]] += ++tree.size[node];
  }
  for (uint32_t index = 1; index < search->count; index++)
    tree.first[search->preorder[index]] += tree.first[parents[search->preorder[index]]];
  return tree;
}

static mf_block parent_in(const block_tree *tree, mf_block block) {
  return tree->size[block] ? tree->parents[block] : 0;
}

static bool is_above(const block_tree *tree, mf_block upper, mf_block lower) {
  return tree->size[lower] && tree->first[lower] - tree->first[upper] < tree->size[upper];
}

static const block_tree *dominators_of(mf_function *f) {
  struct mf_flow *flow = flow_of(f);
  if (!flow->dominators.parents) {
    mf_graph preds = mf_reversed_graph_of(flow->arena, f->blocks.count, &flow->arcs);
    flow->dominators =
        number_tree(flow, mf_find_dominators(flow->arena, &preds, &flow->search), &flow->search);
  }
  return &flow->dominators;
}

// The CFG's arcs, with one to node 0 from each exit and from one block of each endless loop.
static mf_arcs arcs_with_exits(const mf_function *f, const struct mf_flow *flow) {
  mf_components components = mf_find_components(flow->arena, f->blocks.count, &flow->arcs);
  bool *leads_on = MF_NEW(flow->arena, bool, components.members.node_count);
  mf_arcs arcs = {0};
  MF_EACH_ITEM (arc, flow->arcs) {
    leads_on[components.of_node[arc->from]] |= components.of_node[arc->from] != components.of_node[arc->to];
    if (arc->from)
      MF_PUSH(flow->arena, arcs, *arc);
  }
  for (mf_block block = f->last_block; block; block = mf_block_at(f, block)->prev) {
    if (!leads_on[components.of_node[block]])
      MF_PUSH(flow->arena, arcs, (mf_arc){block, 0});
    leads_on[components.of_node[block]] = true;
  }
  return arcs;
}

static const block_tree *post_dominators_of(mf_function *f) {
  struct mf_flow *flow = flow_of(f);
  if (!flow->post_dominators.parents) {
    mf_arcs arcs = arcs_with_exits(f, flow);
    mf_graph succs = mf_graph_of(flow->arena, f->blocks.count, &arcs);
    mf_graph preds = mf_reversed_graph_of(flow->arena, f->blocks.count, &arcs);
    mf_search search = mf_search_graph(flow->arena, &preds, 1);
    flow->post_dominators = number_tree(flow, mf_find_dominators(flow->arena, &succs, &search), &search);
  }
  return &flow->post_dominators;
}

mf_block mf_immediate_dominator(mf_function *f, mf_block block) { return parent_in(dominators_of(f), block); }

mf_block mf_immediate_post_dominator(mf_function *f, mf_block block) {
  return parent_in(post_dominators_of(f), block);
}

bool mf_dominates(mf_function *f, mf_block a, mf_block b) {
  return a == b || a == f->first_block || !mf_is_reachable(f, b) || is_above(dominators_of(f), a, b);
}

bool mf_post_dominates(mf_function *f, mf_block a, mf_block b) {
  return a == b || is_above(post_dominators_of(f), a, b);
}

bool mf_place_dominates(mf_function *f, mf_place a, mf_place b) {
  return a.block == b.block ? mf_place_order(f, a) <= mf_place_order(f, b)
                            : mf_dominates(f, a.block, b.block);
}

bool mf_inst_dominates(mf_function *f, mf_inst a, mf_inst b) {
  return mf_place_dominates(f, mf_before(f, a), mf_before(f, b));
}

// Loops are found from the inside out, in Havlak's way. As Ramalingam showed, it stays near linear on
// irreducible graphs if an arc is ignored until the search has finished the common ancestor of its ends.
typedef struct {
  struct mf_flow *flow;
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
  struct mf_flow *flow = finder->flow;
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

static const struct mf_flow *loops_of(mf_function *f) {
  struct mf_flow *flow = flow_of(f);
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
  flow->loops = number_tree(flow, finder.parents, &flow->search);
  return flow;
}

mf_block mf_loop_header(mf_function *f, mf_block block) {
  return loops_of(f)->is_header[block] ? block : mf_outer_loop(f, block);
}

mf_block mf_outer_loop(mf_function *f, mf_block header) { return parent_in(&loops_of(f)->loops, header); }

bool mf_loop_contains(mf_function *f, mf_block header, mf_block block) {
  const struct mf_flow *flow = loops_of(f);
  return flow->is_header[header] && is_above(&flow->loops, header, block);
}
