// Dependences, weak ones too, and how they become a region's links.
#include "passes/scheduler/graph.h"
#include "support/bitset.h"

void mf_depend(mf_graph_builder *builder, mf_node before, mf_node after, int32_t latency) {
  if (before == MF_NO_NODE || after == MF_NO_NODE || before == after)
    return;
  uint32_t *latest = &builder->latest_from[before];
  mf_dependence *twin = *latest ? &builder->dependences.items[*latest - 1] : NULL;
  if (twin && twin->after == after) {
    twin->latency = mf_greater(twin->latency, latency);
    return;
  }
  MF_PUSH(builder->arena, builder->dependences, (mf_dependence){before, after, latency});
  *latest = builder->dependences.count;
}

void mf_depend_weakly(mf_graph_builder *builder, mf_node before, mf_node after) {
  if (before != MF_NO_NODE && after != MF_NO_NODE && before != after)
    MF_PUSH(builder->arena, builder->weak_dependences, (mf_dependence){before, after, 0});
}

// A counting sort.
static void link_toward(mf_region *region, mf_end end, const mf_dependences *dependences, mf_arena *arena) {
  uint32_t *first = MF_NEW(arena, uint32_t, (size_t)region->count + 2);
  mf_link *links = MF_NEW(arena, mf_link, dependences->count);
  MF_EACH_ITEM (each, *dependences)
    first[(end == MF_TOP ? each->after : each->before) + 2]++;
  for (mf_node node = 0; node < region->count; node++)
    first[node + 2] += first[node + 1];
  MF_EACH_ITEM (each, *dependences)
    links[first[(end == MF_TOP ? each->after : each->before) + 1]++] = (mf_link){
        (uint16_t)(end == MF_TOP ? each->before : each->after), (int16_t)mf_lesser(each->latency, INT16_MAX)};
  region->first_link[end] = first;
  region->links[end] = links;
}

void mf_link_nodes(mf_graph_builder *builder) {
  link_toward(builder->region, MF_TOP, &builder->dependences, builder->arena);
  link_toward(builder->region, MF_BOTTOM, &builder->dependences, builder->arena);
}

// A topological sort that breaks a weak dependence only when every node that may go next has one.
typedef struct {
  const mf_region *region;
  mf_region weak; // the same nodes, linked by the weak dependences alone
  uint32_t *missing, *missing_weak;
  uint64_t *is_legal, *is_ready;
  uint32_t *position_of; // from 1
} sorter;

static void reconsider(sorter *s, mf_node node) {
  if (s->missing[node] || s->position_of[node])
    return;
  mf_bit_set(s->is_legal, node);
  if (!s->missing_weak[node])
    mf_bit_set(s->is_ready, node);
}

static mf_node take_next(sorter *s, uint32_t position) {
  uint32_t count = s->region->count;
  mf_node node = (mf_node)mf_next_bit(s->is_ready, count, 0);
  if (node == count)
    node = (mf_node)mf_next_bit(s->is_legal, count, 0);
  mf_bit_clear(s->is_legal, node);
  mf_bit_clear(s->is_ready, node);
  s->position_of[node] = position + 1;
  MF_EACH_LINK (link, s->region, node, MF_BOTTOM) {
    s->missing[link->node]--;
    reconsider(s, link->node);
  }
  MF_EACH_LINK (link, &s->weak, node, MF_BOTTOM) {
    s->missing_weak[link->node]--;
    reconsider(s, link->node);
  }
  return node;
}

static const uint32_t *sort_with_weak_dependences(mf_graph_builder *builder) {
  mf_region *region = builder->region;
  sorter s = {
      .region = region,
      .weak.count = region->count,
      .missing = MF_NEW(builder->scratch, uint32_t, region->count),
      .missing_weak = MF_NEW(builder->scratch, uint32_t, region->count),
      .is_legal = mf_bitset_new(builder->scratch, region->count),
      .is_ready = mf_bitset_new(builder->scratch, region->count),
      .position_of = MF_NEW(builder->scratch, uint32_t, region->count),
  };
  link_toward(&s.weak, MF_BOTTOM, &builder->weak_dependences, builder->scratch);
  MF_EACH_ITEM (dependence, builder->dependences)
    s.missing[dependence->after]++;
  MF_EACH_ITEM (weak, builder->weak_dependences)
    s.missing_weak[weak->after]++;
  for (mf_node node = 0; node < region->count; node++)
    reconsider(&s, node);
  for (uint32_t position = 0; position < region->count; position++)
    region->order[position] = take_next(&s, position);
  return s.position_of;
}

void mf_accept_weak_dependences(mf_graph_builder *builder) {
  mf_region *region = builder->region;
  region->order = MF_NEW(builder->arena, mf_node, region->count);
  for (mf_node node = 0; node < region->count; node++)
    region->order[node] = node;
  if (!builder->weak_dependences.count)
    return;
  const uint32_t *position_of = sort_with_weak_dependences(builder);
  MF_EACH_ITEM (weak, builder->weak_dependences)
    if (position_of[weak->before] < position_of[weak->after])
      mf_depend(builder, weak->before, weak->after, 0);
  mf_link_nodes(builder);
}
