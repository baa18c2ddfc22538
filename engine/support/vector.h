// Arrays that grow in an arena. A vector starts zeroed and always grows in the same arena. Growing moves
// the items, so hold an index across a push, not a pointer. The macros read `vector` more than once.
#ifndef MF_SUPPORT_VECTOR_H
#define MF_SUPPORT_VECTOR_H

#include "support/arena.h"

#define MF_VECTOR(type)                                                                                      \
  struct {                                                                                                   \
    type *items;                                                                                             \
    uint32_t count, capacity;                                                                                \
  }

// Node numbers of any kind.
typedef MF_VECTOR(uint32_t) mf_ids;

void mf_sort_ids(mf_ids *ids);

void *mf_vector_grow(mf_arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size);

// Makes room for `total` items.
#define MF_RESERVE(arena, vector, total)                                                                     \
  ((size_t)(total) > (vector).capacity                                                                       \
       ? (void)((vector).items = mf_vector_grow(arena, (vector).items, &(vector).capacity, total,            \
                                                sizeof *(vector).items))                                     \
       : (void)0)

// The item is computed first, so it may read the vector.
#define MF_PUSH(arena, vector, ...)                                                                          \
  do {                                                                                                       \
    __typeof__(*(vector).items) pushed_ = (__VA_ARGS__);                                                     \
    MF_RESERVE(arena, vector, (size_t)(vector).count + 1);                                                   \
    (vector).items[(vector).count++] = pushed_;                                                              \
  } while (0)

// Lengthens the vector to at least `total` items. The new ones are zero.
#define MF_EXTEND(arena, vector, total)                                                                      \
  do {                                                                                                       \
    size_t total_ = (total);                                                                                 \
    if (total_ > (vector).count) {                                                                           \
      MF_RESERVE(arena, vector, total_);                                                                     \
      memset((vector).items + (vector).count, 0, (total_ - (vector).count) * sizeof *(vector).items);        \
      (vector).count = (uint32_t)total_;                                                                     \
    }                                                                                                        \
  } while (0)

// For a large vector that has stopped growing: see mf_release_tail.
#define MF_RELEASE_SPARE(vector)                                                                             \
  mf_release_tail((vector).items, (vector).count * sizeof *(vector).items,                                   \
                  (vector).capacity * sizeof *(vector).items)

#define MF_POP(vector) ((vector).items[--(vector).count])
#define MF_LAST(vector) ((vector).items[(vector).count - 1])

// `item` points at each in turn. The vector must not grow meanwhile.
#define MF_EACH_ITEM(item, vector)                                                                           \
  for (__typeof__(*(vector).items) *(item) = (vector).items;                                                 \
       (item) && (item) < (vector).items + (vector).count; (item)++)

#endif
