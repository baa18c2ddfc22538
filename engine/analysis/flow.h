// The graph and the trees behind analysis/cfg.h, which last until the CFG changes. No other folder includes
// this.
#ifndef MF_ANALYSIS_FLOW_H
#define MF_ANALYSIS_FLOW_H

#include "analysis/cfg.h"
#include "analysis/graph.h"

// A tree over the blocks, below node 0. A subtree is numbered from `first` on, and has `size` nodes. Taking a
// node's jump or else its parent reaches any ancestor in logarithmic time (Myers).
typedef struct {
  const uint32_t *parents;
  uint32_t *first, *size, *jumps;
} mf_block_tree;

// Node 0 leads to the entry block. Each tree is made when it is first asked for.
typedef struct mf_flow {
  mf_arena *arena;
  mf_arcs arcs; // in the order of the targets of `succs`
  mf_graph succs;
  mf_search search;
  bool has_stray_arcs; // from unreachable blocks
  mf_ids order;
  mf_block_tree dominators, post_dominators, loops;
  bool *is_header;
  mf_block *ranked; // by rank
} mf_flow;

mf_flow *mf_flow_of(mf_function *f);

// Each parent is an ancestor in the search. Children are numbered in reverse post-order.
mf_block_tree mf_number_tree(const mf_flow *flow, const uint32_t *parents, const mf_search *search);

static inline mf_block mf_parent_in(const mf_block_tree *tree, mf_block block) {
  return tree->size[block] ? tree->parents[block] : 0;
}

static inline bool mf_is_above(const mf_block_tree *tree, mf_block upper, mf_block lower) {
  return tree->size[lower] && tree->first[lower] - tree->first[upper] < tree->size[upper];
}

#endif
