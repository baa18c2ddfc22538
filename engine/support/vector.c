#include "support/vector.h"

void *mf_vector_grow(mf_arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size) {
  size_t doubled = 2 * (size_t)*capacity + 2;
  size_t grown = needed > doubled ? needed : doubled;
  if (grown > UINT32_MAX)
    mf_fail_out_of_memory(mf_arena_reporter(arena));
  items = mf_reallocate(arena, items, *capacity * size, grown * size);
  *capacity = (uint32_t)grown;
  return items;
}
