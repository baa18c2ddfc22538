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

void mf_sort_ids(mf_ids *ids) {
  uint32_t sorted = 1;
  while (sorted < ids->count && ids->items[sorted - 1] <= ids->items[sorted])
    sorted++;
  if (sorted < ids->count)
    qsort(ids->items, ids->count, sizeof *ids->items, compare_ids);
}
