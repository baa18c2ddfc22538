// Seeded random numbers that are the same everywhere (SplitMix64).
#ifndef MF_TESTS_RANDOM_H
#define MF_TESTS_RANDOM_H

#include "support/text.h"

// Start with (random_source){seed}.
typedef struct {
  uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source *random) {
  uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31;
}

static inline uint32_t random_below(random_source *random, size_t limit) {
  return (uint32_t)(random_bits(random) % limit);
}

static inline bool one_in(random_source *random, uint32_t times) { return random_below(random, times) == 0; }

#define RANDOM_ITEM(random, array) ((array)[random_below(random, MF_COUNT(array))])

#endif
