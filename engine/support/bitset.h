// Bit sets of a fixed size, as plain arrays of words in an arena.
#ifndef MF_SUPPORT_BITSET_H
#define MF_SUPPORT_BITSET_H

#include "support/arena.h"

static inline size_t mf_bitset_words(size_t bits) { return (bits + 63) / 64; }
static inline uint64_t *mf_bitset_new(mf_arena *arena, size_t bits) {
  return MF_NEW(arena, uint64_t, mf_bitset_words(bits));
}

static inline bool mf_bit(const uint64_t *set, size_t bit) { return set[bit / 64] >> bit % 64 & 1; }
static inline void mf_bit_set(uint64_t *set, size_t bit) { set[bit / 64] |= (uint64_t)1 << bit % 64; }
static inline void mf_bit_clear(uint64_t *set, size_t bit) { set[bit / 64] &= ~((uint64_t)1 << bit % 64); }

// Sets the bit. True if it was clear.
static inline bool mf_bit_add(uint64_t *set, size_t bit) {
  bool was_clear = !mf_bit(set, bit);
  mf_bit_set(set, bit);
  return was_clear;
}

// The first set bit at or after `from`, or `bits`.
static inline size_t mf_next_bit(const uint64_t *set, size_t bits, size_t from) {
  for (; from < bits; from = (from | 63) + 1) {
    uint64_t rest = set[from / 64] >> from % 64;
    if (rest)
      return from + (size_t)__builtin_ctzll(rest);
  }
  return bits;
}

#define MF_EACH_BIT(bit, set, bits)                                                                          \
  for (size_t(bit) = mf_next_bit(set, bits, 0); (bit) < (bits); (bit) = mf_next_bit(set, bits, (bit) + 1))

// The same for one word, which is read once.
#define MF_EACH_WORD_BIT(bit, word)                                                                          \
  for (uint64_t bit##_left = (word), (bit) = 0;                                                              \
       bit##_left && ((bit) = (uint64_t)__builtin_ctzll(bit##_left), true); bit##_left &= bit##_left - 1)

#endif
