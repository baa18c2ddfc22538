// Dependences through memory and side effects.
//
// Each access is compared with those since the last fence. Each of them knows, as a bit set, the writes that
// it is already ordered with, so that a chain of accesses that all may alias costs one dependence apiece.
#include "analysis/effects.h"
#include "passes/scheduler/graph.h"
#include "target/families.h"

// A write that finds more than this many acts as a fence, which keeps the work linear.
enum { MOST_WRITES = 64, MOST_READS = 256 };

typedef struct {
  mf_node node;
  mf_footprint footprint;
  uint64_t writes; // for a write, itself and those before it; for a read, those after it
} pending;

typedef struct {
  mf_graph_builder *builder;
  mf_node fence, side_effect;
  MF_VECTOR(pending) reads, writes;
  mf_ids traps;
} history;

// Equal address registers may be taken for equal values: a write of one in between orders the two anyway.
static bool conflict(const history *h, const pending *a, const pending *b) {
  return mf_may_alias(h->builder->f, &a->footprint, &b->footprint, MF_SAME_VALUES);
}

static pending access_at(const history *h, mf_node node) {
  return (pending){node, mf_footprint_of(h->builder->f, h->builder->region->nodes[node].inst), 0};
}

// Returns the writes that the node now follows.
static uint64_t follow_writes(history *h, const pending *access) {
  mf_node node = access->node;
  uint64_t followed = 0;
  for (uint32_t index = h->writes.count; index--;) {
    const pending *write = &h->writes.items[index];
    if (!(followed >> index & 1) && conflict(h, write, access)) {
      mf_depend(h->builder, write->node, node, 0);
      followed |= write->writes;
    }
  }
  if (!followed)
    mf_depend(h->builder, h->fence, node, 0);
  return followed;
}

static void add_write(history *h, mf_node node) {
  pending write = access_at(h, node);
  uint64_t followed = follow_writes(h, &write);
  uint64_t own = (uint64_t)1 << h->writes.count;
  MF_EACH_ITEM (read, h->reads)
    if (!(read->writes & followed) && conflict(h, read, &write)) {
      mf_depend(h->builder, read->node, node, 0);
      read->writes |= own;
    }
  write.writes = followed | own;
  MF_PUSH(h->builder->scratch, h->writes, write);
}

static void await(history *h, mf_node access, mf_node fence) {
  const mf_node_data *nodes = h->builder->region->nodes;
  bool waits = mf_opcode_of(h->builder->f, nodes[fence].inst) == MF_OP_ATOMIC_FENCE;
  mf_depend(h->builder, access, fence, waits ? nodes[access].latency : 0);
}

static void add_fence(history *h, mf_node node) {
  mf_depend(h->builder, h->fence, node, 0);
  MF_EACH_ITEM (read, h->reads)
    await(h, read->node, node);
  MF_EACH_ITEM (write, h->writes)
    await(h, write->node, node);
  h->reads.count = h->writes.count = 0;
  h->fence = node;
}

static void add_side_effect(history *h, mf_node node) {
  add_fence(h, node);
  while (h->traps.count)
    mf_depend(h->builder, MF_POP(h->traps), node, 0);
  h->side_effect = node;
}

void mf_order_memory(mf_graph_builder *builder) {
  history h = {builder, .fence = MF_NO_NODE, .side_effect = MF_NO_NODE};
  for (mf_node node = 0; node < builder->region->count; node++) {
    mf_side_effect effect = mf_side_effect_of(builder->f, builder->region->nodes[node].inst);
    // A load that passed a kill would run for lanes that are dead.
    if (mf_is_kill(mf_opcode_of(builder->f, builder->region->nodes[node].inst)))
      effect = MF_FENCES;
    if (effect == MF_STORES && (h.writes.count == MOST_WRITES || h.reads.count > MOST_READS))
      effect = MF_FENCES;
    switch (effect) {
    case MF_NO_EFFECT: break;
    case MF_MAY_TRAP:
      mf_depend(builder, h.side_effect, node, 0);
      MF_PUSH(builder->scratch, h.traps, node);
      break;
    case MF_LOADS:
      MF_PUSH(builder->scratch, h.reads, access_at(&h, node));
      follow_writes(&h, &MF_LAST(h.reads));
      break;
    case MF_STORES: add_write(&h, node); break;
    case MF_FENCES: add_fence(&h, node); break;
    case MF_UNKNOWN_EFFECT: add_side_effect(&h, node); break;
    }
  }
}
