// What the code itself asks of the scheduler: SCHED_BARRIER, SCHED_GROUP_BARRIER and IGLP_OPT.
#include "passes/scheduler/graph.h"
#include "passes/scheduler/groups.h"
#include "passes/scheduler/machine.h"
#include "support/bitset.h"

static mf_inst inst_of(const mf_graph_builder *builder, mf_node node) {
  return builder->region->nodes[node].inst;
}

static mf_node find_opcode(const mf_graph_builder *builder, mf_opcode opcode, mf_node from) {
  while (from < builder->region->count && mf_opcode_of(builder->f, inst_of(builder, from)) != opcode)
    from++;
  return from < builder->region->count ? from : MF_NO_NODE;
}

// Ties each node to the nearest barriers that stop it, on the side of that end. Barriers stop each other.
static void tie_to_barriers(mf_graph_builder *builder, mf_end end) {
  mf_node nearest[MF_GROUP_COUNT + 1];
  memset(nearest, 0xff, sizeof nearest);
  for (uint32_t position = 0; position < builder->region->count; position++) {
    mf_node node = end == MF_TOP ? position : builder->region->count - 1 - position;
    mf_inst inst = inst_of(builder, node);
    unsigned barriers = mf_opcode_of(builder->f, inst) == MF_OP_SCHED_BARRIER ? 1U << MF_GROUP_COUNT : 0;
    unsigned groups = mf_groups_of(builder->f, inst) | barriers;
    unsigned stopped = mf_groups_stopped_by(builder->f, inst) | barriers;
    for (unsigned group = 0; group <= MF_GROUP_COUNT; group++) {
      if (groups >> group & 1)
        mf_depend(builder, end == MF_TOP ? nearest[group] : node, end == MF_TOP ? node : nearest[group], 0);
      if (stopped >> group & 1)
        nearest[group] = node;
    }
  }
}

void mf_obey_sched_barriers(mf_graph_builder *builder) {
  if (find_opcode(builder, MF_OP_SCHED_BARRIER, 0) == MF_NO_NODE)
    return;
  tie_to_barriers(builder, MF_TOP);
  tie_to_barriers(builder, MF_BOTTOM);
}

// Groups are filled in their order, each with the first nodes of its kinds that are still free. A node uses
// up all that it depends on, so the dependences of one pipeline can never form a cycle.
typedef struct {
  mf_graph_builder *builder;
  uint16_t *groups;
  uint64_t *is_used;
  mf_map first_free; // for each mask, a node before which none is free
  mf_map last_of;    // the latest node of each pipeline, plus one
  mf_ids stack;
} filler;

static void append(filler *fill, uint32_t pipeline, mf_node node) {
  uint64_t *last = mf_map_slot(&fill->last_of, pipeline);
  mf_depend_weakly(fill->builder, (mf_node)(*last - 1), node);
  *last = node + 1;
  mf_bit_set(fill->is_used, node);
  MF_PUSH(fill->builder->scratch, fill->stack, node);
  while (fill->stack.count) {
    mf_node used = MF_POP(fill->stack);
    MF_EACH_LINK (link, fill->builder->region, used, MF_TOP)
      if (mf_bit_add(fill->is_used, link->node))
        MF_PUSH(fill->builder->scratch, fill->stack, link->node);
  }
}

// Takes only nodes before `end`, and returns how many.
static int64_t fill_group(filler *fill, uint32_t pipeline, uint16_t mask, int64_t size, mf_node end) {
  uint64_t *node = mf_map_slot(&fill->first_free, mask);
  int64_t taken = 0;
  for (; *node < end && taken < size; ++*node)
    if (fill->groups[*node] & mask && !mf_bit(fill->is_used, *node)) {
      append(fill, pipeline, (mf_node)*node);
      taken++;
    }
  return taken;
}

// The barrier closes its group, so that llc's later scheduler finds the same members above it.
static void follow_group_barriers(filler *fill) {
  const mf_graph_builder *builder = fill->builder;
  for (mf_node node = find_opcode(builder, MF_OP_SCHED_GROUP_BARRIER, 0); node != MF_NO_NODE;
       node = find_opcode(builder, MF_OP_SCHED_GROUP_BARRIER, node + 1)) {
    mf_inst inst = inst_of(builder, node);
    uint32_t pipeline = (uint32_t)mf_immediate_at(builder->f, inst, 2);
    fill_group(fill, pipeline, (uint16_t)mf_immediate_at(builder->f, inst, 0),
               mf_immediate_at(builder->f, inst, 1), node);
    append(fill, pipeline, node);
  }
}

// Each strategy repeats a pattern: so many of some kinds, and then one matrix instruction.
static void follow_strategy(filler *fill, int64_t strategy) {
  static const struct {
    uint16_t mask, size;
  } patterns[][2] = {
      {{MF_GROUP_DS, 2}},
      {{MF_GROUP_DS, 1}, {MF_GROUP_VMEM_READ, 1}},
      {{MF_GROUP_TRANS, 2}},
      {{MF_GROUP_TRANS, 1}},
  };
  if (strategy < 0 || strategy >= (int64_t)MF_COUNT(patterns))
    return;
  mf_node end = fill->builder->region->count;
  do {
    for (size_t step = 0; step < MF_COUNT(*patterns); step++)
      fill_group(fill, 0, patterns[strategy][step].mask, patterns[strategy][step].size, end);
  } while (fill_group(fill, 0, MF_GROUP_MATRIX, 1, end));
}

void mf_order_pipelines(mf_graph_builder *builder) {
  bool has_groups = find_opcode(builder, MF_OP_SCHED_GROUP_BARRIER, 0) != MF_NO_NODE;
  mf_node strategy = find_opcode(builder, MF_OP_IGLP_OPT, 0);
  if (!has_groups && strategy == MF_NO_NODE)
    return;
  filler fill = {
      .builder = builder,
      .groups = MF_NEW(builder->scratch, uint16_t, builder->region->count),
      .is_used = mf_bitset_new(builder->scratch, builder->region->count),
      .first_free.arena = builder->scratch,
      .last_of.arena = builder->scratch,
  };
  for (mf_node node = 0; node < builder->region->count; node++)
    fill.groups[node] = (uint16_t)mf_groups_of(builder->f, inst_of(builder, node));
  if (has_groups)
    follow_group_barriers(&fill);
  else
    follow_strategy(&fill, mf_immediate_at(builder->f, inst_of(builder, strategy), 0));
}
