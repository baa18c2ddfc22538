// The lattices of integers. In each, none is the bottom and `many` the top, and every operation is monotone.
//
//   bits       two masks: the bits that may be 0, and those that may be 1. So a join is an OR.
//   interval   two bounds, each stored so that it rises as the interval grows
//   min, max   an integer
#ifndef MF_BUILTINS_NUMBERS_H
#define MF_BUILTINS_NUMBERS_H

#include "builtins/arithmetic.h"
#include "spec/types.h"

static inline uint64_t mf_known_zeros(mf_datum bits) { return ~(uint64_t)bits; }
static inline uint64_t mf_known_ones(mf_datum bits) { return ~(uint64_t)(bits >> 64); }

static inline mf_datum mf_interval(int64_t low, int64_t high) {
  return low <= high ? MF_DATUM((uint64_t)low ^ INT64_MAX, (uint64_t)high ^ (uint64_t)INT64_MIN) : 0;
}
static inline int64_t mf_low_end(mf_datum interval) { return (int64_t)(interval >> 64) ^ INT64_MAX; }
static inline int64_t mf_high_end(mf_datum interval) { return (int64_t)interval ^ INT64_MIN; }

// The value is not none. As a plain integer it is none unless it is just one.
mf_datum mf_reshape_number(mf_type_shape from, mf_type_shape to, mf_datum value);

// Of all but `bits`. That of intervals is widened: see numbers.c.
mf_datum mf_join_numbers(mf_type_shape shape, mf_datum a, mf_datum b);
bool mf_interval_includes(mf_datum whole, mf_datum part);
// A `min` or a `max`, brought within the interval.
mf_datum mf_bounded(mf_type_shape shape, mf_datum value, mf_datum interval);

// For `bits` and `interval`: what the operation may give on any two of their integers.
mf_datum mf_calculate_bits(mf_arithmetic operation, mf_datum a, mf_datum b);
mf_datum mf_calculate_intervals(mf_arithmetic operation, mf_datum a, mf_datum b);
mf_datum mf_sign_extended_number(mf_type_shape shape, mf_datum value, int64_t width);
// For `min` and `max`. It saturates, since wrapping is not monotone. `right` is the shape of b.
mf_datum mf_calculate_extremes(mf_arithmetic operation, mf_type_shape shape, mf_type_shape right, mf_datum a,
                               mf_datum b);
// The lesser or the greater of two that have one shape.
mf_datum mf_choose_number(mf_type_shape shape, bool wants_greater, mf_datum a, mf_datum b);

// For argmin and argmax: an element with its rank, so that the higher rank is the greater datum.
static inline mf_datum mf_ranked_element(mf_datum element, int64_t rank) {
  return MF_DATUM((uint64_t)(rank == INT64_MIN ? rank + 1 : rank) ^ (uint64_t)INT64_MIN, element);
}
static inline mf_datum mf_better_ranked(mf_datum best, mf_datum next) {
  return next >> 64 > best >> 64 ? next : best;
}

#endif
