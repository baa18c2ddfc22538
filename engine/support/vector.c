#include "support/vector.h"

#include <stdlib.h>

void *mf_vector_grow(mf_arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size) {
  size_t doubled = 2 * (size_t)*capacity + 2;
  size_t grown = needed > doubled ? needed : doubled;
  if (grown > UINT32_MAX)
    mf_fail_out_of_memory(mf_arena_reporter(arena));
  items = mf_reallocate(arena, items, *capacity * size, grown * size);
  *capacity = (uint32_t)grown;
  return items;
}

static int compare_ids(const void *a, const void *b) {
  return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

// Most lists are short or nearly in order, where insertion is done before qsort has started.
void mf_sort_ids(mf_ids *ids) {
  enum { MOST_MOVES = 256 };
  uint32_t sorted = 1;
  for (uint32_t moves = 0; sorted < ids->count && moves < MOST_MOVES; sorted++) {
    uint32_t id = ids->items[sorted];
    uint32_t at = sorted;
    for (; at && ids->items[at - 1] > id; at--)
      ids->items[at] = ids->items[at - 1];
    ids->items[at] = id;
    moves += sorted - at;
  }
  if (sorted < ids->count)
    qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
}
