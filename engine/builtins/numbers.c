#include "builtins/numbers.h"

__extension__ typedef __int128 wide;

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a < b ? b : a; }

// With every bit below its highest set too.
static uint64_t smeared(uint64_t bits) { return bits ? UINT64_MAX >> __builtin_clzll(bits) : 0; }
static uint64_t low_mask(unsigned count) { return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX; }
static unsigned trailing_ones(uint64_t bits) { return ~bits ? (unsigned)__builtin_ctzll(~bits) : 64; }

// Known bits

static mf_datum bits_with(uint64_t zeros, uint64_t ones) { return MF_DATUM(~ones, ~zeros); }
static uint64_t known_in(mf_datum bits) { return mf_known_zeros(bits) | mf_known_ones(bits); }
static mf_datum complement(mf_datum bits) { return bits << 64 | bits >> 64; }

static mf_datum interval_of_bits(mf_datum bits) {
  uint64_t open_sign = ~known_in(bits) & (uint64_t)INT64_MIN;
  return mf_interval((int64_t)(mf_known_ones(bits) | open_sign),
                     (int64_t)(~mf_known_zeros(bits) & ~open_sign));
}

static mf_datum bits_of_interval(mf_datum interval) {
  uint64_t low = (uint64_t)mf_low_end(interval);
  uint64_t shared = ~smeared(low ^ (uint64_t)mf_high_end(interval));
  return bits_with(~low & shared, low & shared);
}

// A carry that is the same in the least sum and in the greatest is the same in all.
static mf_datum sum_of_bits(mf_datum a, mf_datum b, bool carry) {
  uint64_t least = mf_known_ones(a) + mf_known_ones(b) + carry;
  uint64_t greatest = ~mf_known_zeros(a) + ~mf_known_zeros(b) + carry;
  uint64_t known = known_in(a) & known_in(b) & ~(least ^ greatest);
  return bits_with(~least & known, least & known);
}

// The low bits follow from the factors' low bits, and the high ones from their size.
static mf_datum product_of_bits(mf_datum a, mf_datum b) {
  uint64_t known = low_mask(trailing_ones(known_in(a)) + trailing_ones(mf_known_zeros(b))) &
                   low_mask(trailing_ones(known_in(b)) + trailing_ones(mf_known_zeros(a)));
  uint64_t low = mf_known_ones(a) * mf_known_ones(b);
  uint64_t greatest = 0;
  bool wraps = __builtin_mul_overflow(~mf_known_zeros(a), ~mf_known_zeros(b), &greatest);
  uint64_t zeros = wraps ? 0 : ~smeared(greatest);
  return bits_with(zeros | (~low & known), low & known);
}

static mf_datum shifted_bits(mf_arithmetic operation, mf_datum a, mf_datum amounts) {
  if ((uint64_t)amounts >= 64)
    return MF_MANY;
  mf_datum joined = 0;
  uint64_t open = ~known_in(amounts);
  for (uint64_t part = open;; part = (part - 1) & open) {
    unsigned by = (unsigned)(mf_known_ones(amounts) | part);
    joined |= operation == MF_SHIFT_LEFT
                  ? bits_with(mf_known_zeros(a) << by | low_mask(by), mf_known_ones(a) << by)
                  : bits_with((uint64_t)((int64_t)mf_known_zeros(a) >> by),
                              (uint64_t)((int64_t)mf_known_ones(a) >> by));
    if (!part)
      return joined;
  }
}

mf_datum mf_calculate_bits(mf_arithmetic operation, mf_datum a, mf_datum b) {
  uint64_t known = known_in(a) & known_in(b);
  uint64_t differing = mf_known_ones(a) ^ mf_known_ones(b);
  switch (operation) {
  case MF_PLUS: return sum_of_bits(a, b, false);
  case MF_MINUS: return sum_of_bits(a, complement(b), true);
  case MF_TIMES: return product_of_bits(a, b);
  case MF_SHIFT_LEFT:
  case MF_SHIFT_RIGHT: return shifted_bits(operation, a, b);
  case MF_BIT_AND:
    return bits_with(mf_known_zeros(a) | mf_known_zeros(b), mf_known_ones(a) & mf_known_ones(b));
  case MF_BIT_OR:
    return bits_with(mf_known_zeros(a) & mf_known_zeros(b), mf_known_ones(a) | mf_known_ones(b));
  case MF_BIT_XOR: return bits_with(known & ~differing, known & differing);
  default:
    return bits_of_interval(mf_calculate_intervals(operation, interval_of_bits(a), interval_of_bits(b)));
  }
}

// Intervals

// The operation is monotone in each argument, so its extremes lie at the corners.
static wide corner(mf_arithmetic operation, wide a, wide b) {
  switch (operation) {
  case MF_PLUS: return a + b;
  case MF_MINUS: return a - b;
  case MF_TIMES: return a * b;
  case MF_DIVIDED: return a / b;
  case MF_SHIFT_LEFT: return a * ((wide)1 << (b & 63));
  default: return a >> (b & 63);
  }
}

static mf_datum between_corners(mf_arithmetic operation, mf_datum a, mf_datum b) {
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
  for (int n = 0; n < 4; n++) {
    wide value =
        corner(operation, n & 1 ? mf_high_end(a) : mf_low_end(a), n & 2 ? mf_high_end(b) : mf_low_end(b));
    if (value != (int64_t)value)
      return MF_MANY;
    low = lesser(low, (int64_t)value);
    high = greater(high, (int64_t)value);
  }
  return mf_interval(low, high);
}

static mf_datum common_part(mf_datum a, mf_datum b) {
  return mf_interval(greater(mf_low_end(a), mf_low_end(b)), lesser(mf_high_end(a), mf_high_end(b)));
}

// What a mask or a remainder of it can be.
static mf_datum up_to(mf_datum interval) {
  return mf_low_end(interval) < 0 ? MF_MANY : mf_interval(0, mf_high_end(interval));
}

mf_datum mf_calculate_intervals(mf_arithmetic operation, mf_datum a, mf_datum b) {
  switch (operation) {
  case MF_SHIFT_LEFT:
  case MF_SHIFT_RIGHT:
    return mf_low_end(b) >= 0 && mf_high_end(b) < 64 ? between_corners(operation, a, b) : MF_MANY;
  case MF_DIVIDED:
    return mf_low_end(b) > 0 || mf_high_end(b) < 0 ? between_corners(operation, a, b) : MF_MANY;
  case MF_REMAINDER:
    return mf_low_end(a) >= 0 && mf_low_end(b) > 0 ? common_part(up_to(a), mf_interval(0, mf_high_end(b) - 1))
                                                   : MF_MANY;
  case MF_BIT_AND:
  case MF_BIT_OR:
  case MF_BIT_XOR: {
    mf_datum result =
        interval_of_bits(mf_calculate_bits(operation, bits_of_interval(a), bits_of_interval(b)));
    return operation == MF_BIT_AND ? common_part(result, common_part(up_to(a), up_to(b))) : result;
  }
  default: return between_corners(operation, a, b);
  }
}

// Widening. The usual kind jumps when it sees a bound move, so its result depends on the order of the work.
// Here a join rounds the bounds outward to fixed steps instead. That is a closure, so the rounded intervals
// and the single numbers form a lattice of their own, with a least fixed point and a height of a few hundred.
enum { EXACT_UP_TO = 64 };

// The steps beyond the exact ones are each power of two, and its neighbour towards zero.
static int64_t step_from(int64_t number, bool goes_up) {
  uint64_t size = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
  if (size <= EXACT_UP_TO || !(size & (size - 1)) || !(size & (size + 1)))
    return number;
  int64_t step = (int64_t)(goes_up == (number > 0) ? smeared(size) : smeared(size) / 2 + 1);
  return number < 0 ? -step : step;
}

static mf_datum hull(mf_datum a, mf_datum b) {
  return a && b ? mf_interval(lesser(mf_low_end(a), mf_low_end(b)), greater(mf_high_end(a), mf_high_end(b)))
                : a | b;
}

static mf_datum widened(mf_datum interval) {
  if (!interval || mf_low_end(interval) == mf_high_end(interval))
    return interval;
  return mf_interval(step_from(mf_low_end(interval), false), step_from(mf_high_end(interval), true));
}

// `min` and `max`

static int64_t extreme_of(mf_type_shape shape, mf_datum value) {
  if (value != MF_MANY)
    return mf_to_int(value);
  return shape == MF_LEAST ? INT64_MIN : INT64_MAX;
}

// The top stays the top, so that no arithmetic brings it back among the numbers.
mf_datum mf_calculate_extremes(mf_arithmetic operation, mf_type_shape shape, mf_type_shape right, mf_datum a,
                               mf_datum b) {
  if (operation >= MF_LESS)
    return mf_calculate(operation, extreme_of(shape, a), extreme_of(right, b));
  if (a == MF_MANY || b == MF_MANY)
    return MF_MANY;
  wide result = corner(operation, mf_to_int(a), mf_to_int(b));
  if (result != (int64_t)result)
    return mf_from_int(result < 0 ? INT64_MIN : INT64_MAX);
  return mf_from_int((int64_t)result);
}

mf_datum mf_bounded(mf_type_shape shape, mf_datum value, mf_datum interval) {
  return mf_from_int(lesser(greater(extreme_of(shape, value), mf_low_end(interval)), mf_high_end(interval)));
}

// All of them

mf_datum mf_choose_number(mf_type_shape shape, bool wants_greater, mf_datum a, mf_datum b) {
  int64_t (*choose)(int64_t, int64_t) = wants_greater ? greater : lesser;
  if (shape == MF_INTERVAL)
    return mf_interval(choose(mf_low_end(a), mf_low_end(b)), choose(mf_high_end(a), mf_high_end(b)));
  if (shape == MF_BITS)
    return (a | b) & bits_of_interval(mf_choose_number(MF_INTERVAL, wants_greater, interval_of_bits(a),
                                                       interval_of_bits(b)));
  if (a == MF_MANY || b == MF_MANY)
    return wants_greater == (shape == MF_GREATEST) ? MF_MANY : a & b;
  return mf_from_int(choose(mf_to_int(a), mf_to_int(b)));
}

mf_datum mf_join_numbers(mf_type_shape shape, mf_datum a, mf_datum b) {
  if (shape == MF_INTERVAL)
    return widened(hull(a, b));
  return a && b ? mf_choose_number(shape, shape == MF_GREATEST, a, b) : a | b;
}

bool mf_interval_includes(mf_datum whole, mf_datum part) { return hull(whole, part) == whole; }

mf_datum mf_sign_extended_number(mf_type_shape shape, mf_datum value, int64_t width) {
  if (width < 1 || width > 64)
    return 0;
  if (shape == MF_BITS)
    return MF_DATUM((uint64_t)mf_sign_extended((uint64_t)(value >> 64), width),
                    mf_sign_extended((uint64_t)value, width));
  int64_t low = mf_to_int(mf_sign_extended((uint64_t)mf_low_end(value), width));
  int64_t high = mf_to_int(mf_sign_extended((uint64_t)mf_high_end(value), width));
  int64_t greatest = (int64_t)low_mask((unsigned)width - 1);
  return (wide)high - low == (wide)mf_high_end(value) - mf_low_end(value) ? mf_interval(low, high)
                                                                          : mf_interval(~greatest, greatest);
}

mf_datum mf_reshape_number(mf_type_shape from, mf_type_shape to, mf_datum value) {
  if (value == MF_MANY)
    return to ? MF_MANY : 0;
  mf_datum interval = from == MF_BITS ? interval_of_bits(value) : value;
  if (from != MF_BITS && from != MF_INTERVAL)
    interval = mf_interval(mf_to_int(value), mf_to_int(value));
  switch (to) {
  case MF_BITS: return bits_of_interval(interval);
  case MF_INTERVAL: return interval;
  case MF_LEAST: return mf_from_int(mf_low_end(interval));
  case MF_GREATEST: return mf_from_int(mf_high_end(interval));
  default:
    if (mf_low_end(interval) == mf_high_end(interval))
      return mf_from_int(mf_low_end(interval));
    return to ? MF_MANY : 0;
  }
}
