// Each tree is a treap in program order. Its nodes hold no order keys, since those are relabelled.
#include "analysis/access_trees.h"

#include "analysis/state.h"

enum { EARLIER, LATER };

typedef struct {
  mf_access_position position;
  uint32_t parent, children[2];
  mf_lanes lanes, subtree_lanes;
} node;

// A tree hangs on the EARLIER side of a header node. The trees of a virtual register are built together,
// which a header for block 0 records.
struct mf_access_trees {
  MF_VECTOR(node) nodes;
  mf_map headers, long_scans; // by tree_key
};

static uint64_t tree_key(uint32_t key, mf_access_kind kind, mf_block block) {
  return mf_pair(key, block * 2 + kind);
}

static uint32_t header_of(mf_function *f, uint32_t key, mf_access_kind kind, mf_block block) {
  struct mf_access_trees *trees = f->analyses->trees;
  uint64_t *header = mf_map_slot(&trees->headers, tree_key(key, kind, block));
  if (!*header) {
    *header = trees->nodes.count;
    MF_PUSH(f->arena, trees->nodes, (node){0});
  }
  return (uint32_t)*header;
}

static void summarize(node *nodes, uint32_t at) {
  const uint32_t *children = nodes[at].children;
  nodes[at].subtree_lanes =
      nodes[at].lanes | nodes[children[EARLIER]].subtree_lanes | nodes[children[LATER]].subtree_lanes;
}

static void adopt(node *nodes, uint32_t parent, bool side, uint32_t child) {
  nodes[parent].children[side] = child;
  if (child)
    nodes[child].parent = parent;
}

static bool side_of(const node *nodes, uint32_t at) { return nodes[nodes[at].parent].children[LATER] == at; }

static void rotate_up(node *nodes, uint32_t at) {
  uint32_t parent = nodes[at].parent;
  bool side = side_of(nodes, at);
  adopt(nodes, nodes[parent].parent, side_of(nodes, parent), at);
  adopt(nodes, parent, side, nodes[at].children[!side]);
  adopt(nodes, at, !side, parent);
  summarize(nodes, parent);
  summarize(nodes, at);
}

static bool outranks(uint32_t a, uint32_t b) { return a && (!b || mf_mix(mf_mix(a)) > mf_mix(mf_mix(b))); }

static void add_node(mf_function *f, mf_track track, mf_access_kind kind, mf_operand operand) {
  struct mf_access_trees *trees = f->analyses->trees;
  mf_access_position position = mf_position_of_access(f, operand);
  uint32_t header = header_of(f, track.key, kind, position.block);
  uint32_t added = trees->nodes.count;
  MF_PUSH(f->arena, trees->nodes,
          (node){.position = position, .lanes = track.lanes, .subtree_lanes = track.lanes});
  node *nodes = trees->nodes.items;
  uint32_t parent = header;
  bool side = EARLIER;
  while (nodes[parent].children[side]) {
    parent = nodes[parent].children[side];
    nodes[parent].subtree_lanes |= track.lanes;
    side = mf_access_precedes(f, nodes[parent].position, position);
  }
  adopt(nodes, parent, side, added);
  while (nodes[added].parent != header && outranks(added, nodes[added].parent))
    rotate_up(nodes, added);
}

static void remove_node(mf_function *f, uint32_t key, mf_access_kind kind, mf_operand operand) {
  mf_access_position position = mf_position_of_access(f, operand);
  uint32_t header = header_of(f, key, kind, position.block);
  node *nodes = f->analyses->trees->nodes.items;
  uint32_t at = nodes[header].children[EARLIER];
  while (nodes[at].position.operand != operand)
    at = nodes[at].children[mf_access_precedes(f, nodes[at].position, position)];
  for (const uint32_t *children = nodes[at].children; children[EARLIER] || children[LATER];)
    rotate_up(nodes, children[outranks(children[LATER], children[EARLIER])]);
  adopt(nodes, nodes[at].parent, side_of(nodes, at), 0);
  for (at = nodes[at].parent; at != header; at = nodes[at].parent)
    summarize(nodes, at);
}

bool mf_has_access_tree(const mf_function *f, uint32_t key, mf_access_kind kind, mf_block block) {
  const struct mf_access_trees *trees = f->analyses ? f->analyses->trees : NULL;
  return trees && mf_map_get(&trees->headers, tree_key(key, kind, mf_is_virtual(key) ? 0 : block));
}

void mf_update_access_tree(mf_function *f, mf_track track, mf_access_kind kind, mf_operand operand,
                           bool arrived) {
  if (!mf_has_access_tree(f, track.key, kind, mf_position_of_access(f, operand).block))
    return;
  if (arrived)
    add_node(f, track, kind, operand);
  else
    remove_node(f, track.key, kind, operand);
}

static void add_if_access(mf_function *f, uint32_t key, mf_access_kind kind, mf_operand operand) {
  mf_lanes lanes = mf_accessed_lanes(f, operand, key, kind);
  if (lanes && !mf_is_debug(f, mf_operand_at(f, operand)->inst))
    add_node(f, (mf_track){key, lanes}, kind, operand);
}

static struct mf_access_trees *trees_of(mf_function *f) {
  struct mf_analyses *all = mf_analyses_of(f);
  if (!all->trees) {
    all->trees = MF_NEW(f->arena, struct mf_access_trees, 1);
    all->trees->headers.arena = all->trees->long_scans.arena = f->arena;
    MF_EXTEND(f->arena, all->trees->nodes, 1);
  }
  return all->trees;
}

bool mf_access_tree_pays(mf_function *f, uint32_t key, mf_access_kind kind, mf_block block) {
  enum { SCANS_PER_TREE = 6 };
  return mf_has_access_tree(f, key, kind, block) ||
         ++*mf_map_slot(&trees_of(f)->long_scans, tree_key(key, kind, block)) > SCANS_PER_TREE;
}

static void build(mf_function *f, uint32_t key, mf_access_kind kind, mf_block block) {
  trees_of(f);
  mf_observe_edits(f, key);
  header_of(f, key, kind, mf_is_virtual(key) ? 0 : block);
  if (mf_is_virtual(key)) {
    mf_operand operand = kind == MF_USES ? mf_vreg_at(f, key)->uses.first : mf_vreg_at(f, key)->defs.first;
    for (; operand; operand = mf_operand_at(f, operand)->next)
      add_if_access(f, key, kind, operand);
    return;
  }
  mf_register_filter filter = mf_filter_for((mf_track){key, MF_ALL_LANES}, kind);
  mf_unit_span span = mf_span_of((mf_track){key, MF_ALL_LANES});
  MF_EACH_INST (inst, f, block)
    MF_EACH_MEMBER (member, f, mf_inst_at(f, inst)->filter & filter ? inst : 0)
      MF_EACH_OPERAND (operand, f, member)
        if (mf_may_touch_span(mf_value_of(f, operand), span))
          add_if_access(f, key, kind, operand);
}

mf_access_position mf_search_access_tree(mf_function *f, mf_track track, mf_access_kind kind,
                                         mf_access_position from, bool forward) {
  if (!mf_has_access_tree(f, track.key, kind, from.block))
    build(f, track.key, kind, from.block);
  const node *nodes = f->analyses->trees->nodes.items;
  uint64_t header = mf_map_get(&f->analyses->trees->headers, tree_key(track.key, kind, from.block));
  // The nearest node beyond `from` that has a lane of the track, itself or on its far side.
  uint32_t found = 0;
  for (uint32_t at = nodes[header].children[EARLIER]; nodes[at].subtree_lanes & track.lanes;) {
    bool is_beyond = forward ? mf_access_precedes(f, from, nodes[at].position)
                             : mf_access_precedes(f, nodes[at].position, from);
    if (is_beyond && (nodes[at].lanes | nodes[nodes[at].children[forward]].subtree_lanes) & track.lanes)
      found = at;
    at = nodes[at].children[forward != is_beyond];
  }
  while (found && !(nodes[found].lanes & track.lanes)) {
    found = nodes[found].children[forward];
    while (nodes[nodes[found].children[!forward]].subtree_lanes & track.lanes)
      found = nodes[found].children[!forward];
  }
  return nodes[found].position;
}
