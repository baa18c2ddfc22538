// Dependences and wishes, and how they become a region's links.
#include "passes/scheduler/graph.h"
#include "support/bitset.h"

void mf_depend(mf_draft *draft, mf_node before, mf_node after, int32_t latency) {
  if (before == MF_NO_NODE || after == MF_NO_NODE || before == after)
    return;
  uint32_t *latest = &draft->latest_from[before];
  mf_dependence *twin = *latest ? &draft->dependences.items[*latest - 1] : NULL;
  if (twin && twin->after == after) {
    twin->latency = mf_greater(twin->latency, latency);
    return;
  }
  MF_PUSH(draft->arena, draft->dependences, (mf_dependence){before, after, latency});
  *latest = draft->dependences.count;
}

void mf_wish(mf_draft *draft, mf_node before, mf_node after) {
  if (before != MF_NO_NODE && after != MF_NO_NODE && before != after)
    MF_PUSH(draft->arena, draft->wishes, (mf_dependence){before, after, 0});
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

void mf_link_nodes(mf_draft *draft) {
  link_toward(draft->region, MF_TOP, &draft->dependences, draft->arena);
  link_toward(draft->region, MF_BOTTOM, &draft->dependences, draft->arena);
}

// A topological sort that breaks a wish only when no node is free of them.
typedef struct {
  const mf_region *region;
  mf_region wished; // the same nodes, linked by the wishes alone
  uint32_t *needs, *wants;
  uint64_t *is_legal, *is_welcome;
  uint32_t *turn_of; // from 1
} sorter;

static void reconsider(sorter *s, mf_node node) {
  if (s->needs[node] || s->turn_of[node])
    return;
  mf_bit_set(s->is_legal, node);
  if (!s->wants[node])
    mf_bit_set(s->is_welcome, node);
}

static mf_node take_next(sorter *s, uint32_t turn) {
  uint32_t count = s->region->count;
  mf_node node = (mf_node)mf_next_bit(s->is_welcome, count, 0);
  if (node == count)
    node = (mf_node)mf_next_bit(s->is_legal, count, 0);
  mf_bit_clear(s->is_legal, node);
  mf_bit_clear(s->is_welcome, node);
  s->turn_of[node] = turn + 1;
  MF_EACH_LINK (link, s->region, node, MF_BOTTOM) {
    s->needs[link->node]--;
    reconsider(s, link->node);
  }
  MF_EACH_LINK (link, &s->wished, node, MF_BOTTOM) {
    s->wants[link->node]--;
    reconsider(s, link->node);
  }
  return node;
}

static const uint32_t *sort_by_wishes(mf_draft *draft) {
  mf_region *region = draft->region;
  sorter s = {
      .region = region,
      .wished.count = region->count,
      .needs = MF_NEW(draft->scratch, uint32_t, region->count),
      .wants = MF_NEW(draft->scratch, uint32_t, region->count),
      .is_legal = mf_bitset_new(draft->scratch, region->count),
      .is_welcome = mf_bitset_new(draft->scratch, region->count),
      .turn_of = MF_NEW(draft->scratch, uint32_t, region->count),
  };
  link_toward(&s.wished, MF_BOTTOM, &draft->wishes, draft->scratch);
  MF_EACH_ITEM (dependence, draft->dependences)
    s.needs[dependence->after]++;
  MF_EACH_ITEM (wish, draft->wishes)
    s.wants[wish->after]++;
  for (mf_node node = 0; node < region->count; node++)
    reconsider(&s, node);
  for (uint32_t turn = 0; turn < region->count; turn++)
    region->order[turn] = take_next(&s, turn);
  return s.turn_of;
}

void mf_grant_wishes(mf_draft *draft) {
  mf_region *region = draft->region;
  region->order = MF_NEW(draft->arena, mf_node, region->count);
  for (mf_node node = 0; node < region->count; node++)
    region->order[node] = node;
  if (!draft->wishes.count)
    return;
  const uint32_t *turn_of = sort_by_wishes(draft);
  MF_EACH_ITEM (wish, draft->wishes)
    if (turn_of[wish->before] < turn_of[wish->after])
      mf_depend(draft, wish->before, wish->after, 0);
  mf_link_nodes(draft);
}
