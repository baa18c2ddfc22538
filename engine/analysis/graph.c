#include "analysis/graph.h"

static inline mf_graph sort_arcs(mf_arena *arena, uint32_t node_count, const mf_arcs *arcs, bool reversed) {
  uint32_t *starts = MF_NEW(arena, uint32_t, (size_t)node_count + 2);
  uint32_t *targets = MF_NEW(arena, uint32_t, arcs->count);
  MF_EACH_ITEM (arc, *arcs)
    starts[(reversed ? arc->to : arc->from) + 2]++;
  for (uint32_t node = 0; node < node_count; node++)
    starts[node + 2] += starts[node + 1];
  MF_EACH_ITEM (arc, *arcs)
    targets[starts[(reversed ? arc->to : arc->from) + 1]++] = reversed ? arc->from : arc->to;
  return (mf_graph){node_count, starts, targets};
}

mf_graph mf_graph_of(mf_arena *arena, uint32_t node_count, const mf_arcs *arcs) {
  return sort_arcs(arena, node_count, arcs, false);
}

mf_graph mf_reversed_graph_of(mf_arena *arena, uint32_t node_count, const mf_arcs *arcs) {
  return sort_arcs(arena, node_count, arcs, true);
}

static uint32_t *new_unreached(mf_arena *arena, uint32_t count) {
  return memset(MF_NEW(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

uint32_t *mf_new_sets(mf_arena *arena, uint32_t count) {
  uint32_t *sets = MF_NEW(arena, uint32_t, count);
  for (uint32_t node = 0; node < count; node++)
    sets[node] = node;
  return sets;
}

mf_search mf_search_graph(mf_arena *arena, const mf_graph *graph, uint32_t root_count) {
  mf_search search = {.preorder = MF_NEW(arena, uint32_t, graph->node_count),
                      .postorder = MF_NEW(arena, uint32_t, graph->node_count),
                      .parents = new_unreached(arena, graph->node_count)};
  uint32_t *arcs_taken = MF_NEW(arena, uint32_t, graph->node_count);
  uint32_t finished = 0;
  for (uint32_t root = 0; root < root_count; root++) {
    if (search.parents[root] != MF_UNREACHED)
      continue;
    search.parents[root] = search.preorder[search.count++] = root;
    for (uint32_t node = root; finished < search.count;) {
      uint32_t arc = graph->starts[node] + arcs_taken[node]++;
      if (arc == graph->starts[node + 1]) {
        search.postorder[finished++] = node;
        node = search.parents[node];
      } else if (search.parents[graph->targets[arc]] == MF_UNREACHED) {
        search.parents[graph->targets[arc]] = node;
        node = search.preorder[search.count++] = graph->targets[arc];
      }
    }
  }
  return search;
}

// Lengauer and Tarjan's forest, over preorder numbers.
typedef struct {
  uint32_t semi, ancestor, best, first_waiting, next_waiting, dominator;
} forest_node;

// The node with the least semidominator on the path up from `node`, among those numbered above `limit`.
static uint32_t least_above(forest_node *forest, uint32_t *path, uint32_t node, uint32_t limit) {
  uint32_t depth = 0;
  for (uint32_t at = node; forest[at].ancestor > limit; at = forest[at].ancestor)
    path[depth++] = at;
  while (depth--) {
    forest_node *below = &forest[path[depth]];
    const forest_node *above = &forest[below->ancestor];
    if (forest[above->best].semi < forest[below->best].semi)
      below->best = above->best;
    below->ancestor = above->ancestor;
  }
  return forest[node].best;
}

uint32_t *mf_find_dominators(mf_arena *arena, const mf_graph *reversed, const mf_search *search) {
  uint32_t *numbers = new_unreached(arena, reversed->node_count);
  uint32_t *path = MF_NEW(arena, uint32_t, search->count);
  forest_node *forest = MF_NEW(arena, forest_node, search->count);
  for (uint32_t n = 0; n < search->count; n++) {
    numbers[search->preorder[n]] = n;
    forest[n] =
        (forest_node){.semi = n, .ancestor = numbers[search->parents[search->preorder[n]]], .best = n};
  }
  for (uint32_t n = search->count; n--;) {
    for (uint32_t waiting = forest[n].first_waiting; waiting; waiting = forest[waiting].next_waiting) {
      uint32_t least = least_above(forest, path, waiting, n);
      forest[waiting].dominator = forest[least].semi < n ? least : n;
    }
    MF_EACH_TARGET (pred, *reversed, search->preorder[n]) {
      if (numbers[*pred] == MF_UNREACHED)
        continue;
      uint32_t semi = forest[least_above(forest, path, numbers[*pred], n)].semi;
      forest[n].semi = semi < forest[n].semi ? semi : forest[n].semi;
    }
    forest[n].next_waiting = forest[forest[n].semi].first_waiting;
    forest[forest[n].semi].first_waiting = n;
  }
  uint32_t *dominators = numbers;
  for (uint32_t n = 0; n < search->count; n++) {
    if (forest[n].dominator != forest[n].semi)
      forest[n].dominator = forest[forest[n].dominator].dominator;
    dominators[search->preorder[n]] = search->preorder[forest[n].dominator];
  }
  return dominators;
}

// Kosaraju's method: flood forwards, from the nodes that a backward search finished last.
mf_components mf_find_components(mf_arena *arena, uint32_t node_count, const mf_arcs *arcs) {
  mf_graph graph = mf_graph_of(arena, node_count, arcs);
  mf_graph reversed = mf_reversed_graph_of(arena, node_count, arcs);
  mf_search search = mf_search_graph(arena, &reversed, node_count);
  uint32_t *of_node = new_unreached(arena, node_count);
  uint32_t *starts = MF_NEW(arena, uint32_t, (size_t)node_count + 1);
  uint32_t *members = MF_NEW(arena, uint32_t, node_count);
  uint32_t count = 0;
  for (uint32_t index = node_count, end = 0; index--;) {
    if (of_node[search.postorder[index]] != MF_UNREACHED)
      continue;
    of_node[members[end++] = search.postorder[index]] = count;
    for (uint32_t at = starts[count]; at < end; at++)
      MF_EACH_TARGET (target, graph, members[at])
        if (of_node[*target] == MF_UNREACHED)
          of_node[members[end++] = *target] = count;
    starts[++count] = end;
  }
  return (mf_components){of_node, {count, starts, members}};
}
