// Plain directed graphs over numbered nodes, and the classic algorithms on them. None recurses, and each
// takes about linear time. The arena that a function is given owns its result and its scratch.
#ifndef MF_ANALYSIS_GRAPH_H
#define MF_ANALYSIS_GRAPH_H

#include "support/vector.h"

#define MF_UNREACHED UINT32_MAX

typedef struct {
  uint32_t from, to;
} mf_arc;
typedef MF_VECTOR(mf_arc) mf_arcs;

// Node n leads to targets[starts[n]] up to targets[starts[n + 1]], in the order of the arcs.
typedef struct {
  uint32_t node_count;
  const uint32_t *starts, *targets;
} mf_graph;

mf_graph mf_graph_of(mf_arena *arena, uint32_t node_count, const mf_arcs *arcs);
mf_graph mf_reversed_graph_of(mf_arena *arena, uint32_t node_count, const mf_arcs *arcs);

#define MF_EACH_TARGET(target, graph, node)                                                                  \
  for (const uint32_t *(target) = (graph).targets + (graph).starts[node];                                    \
       (target) < (graph).targets + (graph).starts[(node) + 1]; (target)++)

// A depth-first search from each of the first `root_count` nodes in turn.
typedef struct {
  uint32_t count; // of the nodes that it reached
  uint32_t *preorder, *postorder;
  uint32_t *parents; // a root is its own; MF_UNREACHED for a node that was not reached
} mf_search;

mf_search mf_search_graph(mf_arena *arena, const mf_graph *graph, uint32_t root_count);

// Each node's immediate dominator, given a search from node 0; MF_UNREACHED for a node that it missed.
uint32_t *mf_find_dominators(mf_arena *arena, const mf_graph *reversed, const mf_search *search);

// Strongly connected components. An arc never leads to a component with a higher number.
typedef struct {
  uint32_t *of_node;
  mf_graph members; // from each component to its nodes
} mf_components;

mf_components mf_find_components(mf_arena *arena, uint32_t node_count, const mf_arcs *arcs);

// Disjoint sets: each node names another of its set, and the set's representative names itself.
uint32_t *mf_new_sets(mf_arena *arena, uint32_t count);
static inline uint32_t mf_find_set(uint32_t *sets, uint32_t node) {
  for (; sets[node] != node; node = sets[node])
    sets[node] = sets[sets[node]];
  return node;
}

#endif
