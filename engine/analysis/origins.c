#include "analysis/origins.h"

#include "analysis/cfg.h"
#include "analysis/graph.h"
#include "analysis/state.h"

// None if the block does not write the track before the place.
static mf_origin local_origin(mf_function *f, mf_track track, mf_place place) {
  return mf_previous_access(f, track, MF_DEFS, mf_position_at(place)).owner;
}

// Forgets what the edited blocks handed on. Each name that goes was paid for when it was found.
static void catch_up(mf_function *f, mf_memo *memo) {
  while (memo->rewritten.count) {
    mf_block block = MF_POP(memo->rewritten);
    MF_EACH_ITEM (edge, mf_block_at(f, block)->succs) {
      if (!mf_map_get(&memo->origins, edge->block))
        continue;
      *mf_map_slot(&memo->origins, edge->block) = 0;
      if (!local_origin(f, memo->track, mf_block_end(edge->block)))
        MF_PUSH(memo->origins.arena, memo->rewritten, edge->block);
    }
  }
}

// The blocks between a place and the known origins behind it, as a graph in which node 0 leads to each of
// those origins. Different writes meet exactly at the blocks that only node 0 dominates.
typedef struct {
  mf_block block; // none for a known origin
  mf_origin origin;
} region_node;

typedef struct {
  mf_arena *arena;
  MF_VECTOR(region_node) nodes;
  mf_map node_of_block, node_of_origin;
  mf_arcs arcs;
} region;

static uint32_t node_for(region *r, mf_block block, mf_origin origin) {
  uint64_t *node = origin ? mf_map_slot(&r->node_of_origin, origin) : mf_map_slot(&r->node_of_block, block);
  if (!*node) {
    *node = r->nodes.count;
    MF_PUSH(r->arena, r->nodes, (region_node){origin ? 0 : block, origin});
    if (origin)
      MF_PUSH(r->arena, r->arcs, (mf_arc){0, (uint32_t)*node});
  }
  return (uint32_t)*node;
}

static void add_preds(mf_function *f, const mf_memo *memo, region *r, uint32_t node) {
  mf_block block = r->nodes.items[node].block;
  if (block == f->first_block)
    MF_PUSH(r->arena, r->arcs, (mf_arc){0, node});
  MF_EACH_ITEM (pred, mf_block_at(f, block)->preds) {
    if (!mf_is_reachable(f, *pred))
      continue;
    mf_origin origin = local_origin(f, memo->track, mf_block_end(*pred));
    uint32_t from = node_for(r, *pred, origin ? origin : mf_map_get(&memo->origins, *pred));
    MF_PUSH(r->arena, r->arcs, (mf_arc){from, node});
  }
}

static void name_region(mf_function *f, mf_memo *memo, mf_block block) {
  mf_arena *arena = mf_arena_child(f->arena);
  region r = {.arena = arena, .node_of_block.arena = arena, .node_of_origin.arena = arena};
  MF_EXTEND(arena, r.nodes, 1);
  for (uint32_t node = node_for(&r, block, 0); node < r.nodes.count; node++)
    if (r.nodes.items[node].block)
      add_preds(f, memo, &r, node);
  mf_graph succs = mf_graph_of(arena, r.nodes.count, &r.arcs);
  mf_graph preds = mf_reversed_graph_of(arena, r.nodes.count, &r.arcs);
  mf_search search = mf_search_graph(arena, &succs, 1);
  const uint32_t *dominators = mf_find_dominators(arena, &preds, &search);
  for (uint32_t index = 1; index < search.count; index++) {
    region_node *node = &r.nodes.items[search.preorder[index]];
    uint32_t dominator = dominators[search.preorder[index]];
    if (node->block) {
      node->origin = dominator ? r.nodes.items[dominator].origin : mf_meeting_at(node->block);
      *mf_map_slot(&memo->origins, node->block) = node->origin;
    }
  }
  mf_arena_free(arena);
}

mf_origin mf_origin_at(mf_function *f, mf_track track, mf_place place) {
  mf_origin origin = local_origin(f, track, place);
  if (origin)
    return origin;
  if (place.block == f->first_block || !mf_is_reachable(f, place.block))
    return mf_meeting_at(place.block);
  mf_memo *memo = mf_memo_of(f, track);
  catch_up(f, memo);
  if (!mf_map_get(&memo->origins, place.block))
    name_region(f, memo, place.block);
  return mf_map_get(&memo->origins, place.block);
}
