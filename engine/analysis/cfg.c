#include "analysis/flow.h"
#include "analysis/state.h"

mf_flow *mf_flow_of(mf_function *f) {
  struct mf_analyses *all = mf_analyses_of(f);
  if (all->cfg.flow)
    return all->cfg.flow;
  mf_arena *arena = all->cfg.arena;
  mf_flow *flow = MF_NEW(arena, mf_flow, 1);
  flow->arena = arena;
  MF_PUSH(arena, flow->arcs, (mf_arc){0, f->first_block});
  for (mf_block block = 1; block < f->blocks.count; block++)
    MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
      MF_PUSH(arena, flow->arcs, (mf_arc){block, edge->block});
  flow->succs = mf_graph_of(arena, f->blocks.count, &flow->arcs);
  flow->search = mf_search_graph(arena, &flow->succs, 1);
  for (uint32_t index = flow->search.count - 1; index--;)
    MF_PUSH(arena, flow->order, flow->search.postorder[index]);
  MF_EACH_ITEM (arc, flow->arcs)
    flow->has_stray_arcs |= flow->search.parents[arc->from] == MF_UNREACHED;
  return all->cfg.flow = flow;
}

const mf_ids *mf_reverse_post_order(mf_function *f) { return &mf_flow_of(f)->order; }

bool mf_is_reachable(mf_function *f, mf_block block) {
  return mf_flow_of(f)->search.parents[block] != MF_UNREACHED;
}

mf_block_tree mf_number_tree(const mf_flow *flow, const uint32_t *parents, const mf_search *search) {
  uint32_t count = flow->succs.node_count;
  mf_block_tree tree = {parents, MF_NEW(flow->arena, uint32_t, count), MF_NEW(flow->arena, uint32_t, count),
                        MF_NEW(flow->arena, uint32_t, count)};
  uint32_t *numbered = MF_NEW(flow->arena, uint32_t, count); // so far, below each node
  uint32_t *depths = MF_NEW(flow->arena, uint32_t, count);
  for (uint32_t index = 0; index < search->count - 1; index++)
    tree.size[parents[search->postorder[index]]] += ++tree.size[search->postorder[index]];
  for (uint32_t index = search->count - 1; index--;) {
    uint32_t node = search->postorder[index];
    uint32_t parent = parents[node];
    uint32_t jump = tree.jumps[parent];
    tree.first[node] = tree.first[parent] + 1 + numbered[parent];
    numbered[parent] += tree.size[node];
    depths[node] = depths[parent] + 1;
    tree.jumps[node] =
        depths[parent] - depths[jump] == depths[jump] - depths[tree.jumps[jump]] ? tree.jumps[jump] : parent;
  }
  return tree;
}

static const mf_block_tree *dominators_of(mf_function *f) {
  mf_flow *flow = mf_flow_of(f);
  if (!flow->dominators.parents) {
    mf_graph preds = mf_reversed_graph_of(flow->arena, f->blocks.count, &flow->arcs);
    flow->dominators =
        mf_number_tree(flow, mf_find_dominators(flow->arena, &preds, &flow->search), &flow->search);
  }
  return &flow->dominators;
}

// The CFG's arcs, with one to node 0 from each exit and from one block of each endless loop.
static mf_arcs arcs_with_exits(const mf_function *f, const mf_flow *flow) {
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

static const mf_block_tree *post_dominators_of(mf_function *f) {
  mf_flow *flow = mf_flow_of(f);
  if (!flow->post_dominators.parents) {
    mf_arcs arcs = arcs_with_exits(f, flow);
    mf_graph succs = mf_graph_of(flow->arena, f->blocks.count, &arcs);
    mf_graph preds = mf_reversed_graph_of(flow->arena, f->blocks.count, &arcs);
    mf_search search = mf_search_graph(flow->arena, &preds, 1);
    flow->post_dominators = mf_number_tree(flow, mf_find_dominators(flow->arena, &succs, &search), &search);
  }
  return &flow->post_dominators;
}

mf_block mf_immediate_dominator(mf_function *f, mf_block block) {
  return mf_parent_in(dominators_of(f), block);
}

mf_block mf_climb_dominators(mf_function *f, mf_block block, const uint32_t *ranks, uint32_t lowest) {
  const mf_block_tree *tree = dominators_of(f);
  while (mf_parent_in(tree, block) && ranks[tree->parents[block]] >= lowest)
    block =
        tree->jumps[block] && ranks[tree->jumps[block]] >= lowest ? tree->jumps[block] : tree->parents[block];
  return block;
}

mf_block mf_immediate_post_dominator(mf_function *f, mf_block block) {
  return mf_parent_in(post_dominators_of(f), block);
}

bool mf_dominates(mf_function *f, mf_block a, mf_block b) {
  return a == b || a == f->first_block || !mf_is_reachable(f, b) || mf_is_above(dominators_of(f), a, b);
}

bool mf_post_dominates(mf_function *f, mf_block a, mf_block b) {
  return a == b || mf_is_above(post_dominators_of(f), a, b);
}

bool mf_inst_dominates(mf_function *f, mf_inst a, mf_inst b) {
  return mf_place_dominates(f, mf_before(f, a), mf_before(f, b));
}
