// The functions that the formulas of meanings.def call. Only evaluate.c includes this.
#ifndef MF_EXECUTE_FORMULAS_H
#define MF_EXECUTE_FORMULAS_H

#include <stdlib.h>
#include <sys/param.h>

#include "execute/floats.h"
#include "execute/meanings.h"

// Bits

static inline uint64_t joined(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }
static inline uint32_t halves(uint32_t high, uint32_t low) { return high << 16 | (low & 0xffff); }
static inline uint64_t below(size_t lane) { return mf_lane_bit(lane) - 1; }
static inline uint64_t field(uint64_t bits, unsigned first, unsigned count) {
  return bits >> first & mf_low_bits(count);
}
static inline int64_t signed_field(int64_t bits, unsigned first, unsigned count) {
  unsigned unused = 64 - MIN(count, 64);
  return count ? (int64_t)((uint64_t)(bits >> first) << unused) >> unused : 0;
}
static inline int lowest_one(uint64_t bits) { return bits ? __builtin_ctzll(bits) : -1; }
// Counted from the top.
static inline int highest_one(uint64_t bits, int size) {
  return bits ? __builtin_clzll(bits) - (64 - size) : -1;
}

static inline uint64_t reversed(uint64_t bits) {
  bits = (bits & 0x5555555555555555U) << 1 | (bits >> 1 & 0x5555555555555555U);
  bits = (bits & 0x3333333333333333U) << 2 | (bits >> 2 & 0x3333333333333333U);
  return __builtin_bswap64((bits & 0x0f0f0f0f0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0fU));
}

static inline uint64_t quad_mask(uint64_t lanes) {
  uint64_t quads = 0;
  for (unsigned quad = 0; quad < 16; quad++)
    quads |= (uint64_t)(field(lanes, 4 * quad, 4) != 0) << quad;
  return quads;
}

static inline uint64_t doubled_bits(uint32_t bits) {
  uint64_t result = 0;
  for (unsigned bit = 0; bit < 32; bit++)
    result |= field(bits, bit, 1) * 3 << 2 * bit;
  return result;
}

static inline uint32_t truth_table(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (unsigned row = 0; row < 8; row++)
    result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c) & -(table >> row & 1);
  return result;
}

// A selector picks a byte, or the sign of one of the four halves, or 0, or 255.
static inline uint32_t permuted_bytes(uint64_t bytes, uint32_t selectors) {
  uint32_t result = 0;
  for (unsigned at = 0; at < 32; at += 8) {
    unsigned selector = selectors >> at & 255;
    uint32_t byte = selector < 8    ? field(bytes, 8 * selector, 8)
                    : selector < 12 ? field(bytes, 16 * (selector - 8) + 15, 1) * 255
                                    : (selector > 12) * 255ULL;
    result |= byte << at;
  }
  return result;
}

// Integers

static inline int64_t clamped(int64_t value, int64_t least, int64_t most) {
  return MAX(least, MIN(value, most));
}
static inline bool is_sum_negative(int64_t a, int64_t b) { return (a >> 1) + (b >> 1) + (a & b & 1) < 0; }

static inline uint32_t distances(uint32_t a, uint32_t b, unsigned bits, bool skips_zeros) {
  uint32_t sum = 0;
  for (unsigned at = 0; at < 32; at += bits)
    if (!skips_zeros || field(b, at, bits))
      sum += (uint32_t)llabs((int64_t)field(a, at, bits) - (int64_t)field(b, at, bits));
  return sum;
}

// Bit 0 of `signs` says that the elements of `a` are signed, and bit 1 that those of `b` are.
static inline int64_t dot(int64_t a, int64_t b, unsigned bits, unsigned signs) {
  int64_t sum = 0;
  for (unsigned at = 0; at < 32; at += bits)
    sum += (signs & 1 ? signed_field(a, at, bits) : (int64_t)field(a, at, bits)) *
           (signs & 2 ? signed_field(b, at, bits) : (int64_t)field(b, at, bits));
  return sum;
}

// Floats. -0 is less than 0.

static inline double minimum(double a, double b) {
  return isunordered(a, b) ? NAN : a < b || (a == b && signbit(a)) ? a : b;
}
static inline double maximum(double a, double b) { return -minimum(-a, -b); }
static inline double min_number(double a, double b) { return isnan(a) ? b : isnan(b) ? a : minimum(a, b); }
static inline double max_number(double a, double b) { return -min_number(-a, -b); }

// The same for floats, as integers and without branches, so that the loops become vector code.
static inline int32_t ordinal(float value) {
  int32_t bits = (int32_t)mf_float_bits(value);
  return bits ^ (int32_t)((uint32_t)(bits >> 31) >> 1);
}
static inline uint32_t is_nan(float value) {
  return (int32_t)(mf_float_bits(value) & INT32_MAX) > 0x7f800000;
}
static inline float either(uint32_t is_first, float a, float b) {
  return mf_float_value((mf_float_bits(a) & -is_first) | (mf_float_bits(b) & (is_first - 1)));
}
static inline float min_numberf(float a, float b) {
  return either(is_nan(b) | ((uint32_t)!is_nan(a) & (ordinal(a) < ordinal(b))), a, b);
}
static inline float max_numberf(float a, float b) { return -min_numberf(-a, -b); }

static inline double median(double a, double b, double c) {
  return isnan(a) || isunordered(b, c) ? min_number(min_number(a, b), c)
                                       : maximum(minimum(a, b), minimum(maximum(a, b), c));
}

static inline int64_t truncated(double value, double least, double most) {
  return isnan(value) ? 0 : (int64_t)MAX(least, MIN(value, most));
}
static inline uint32_t signed_norm(double value) {
  return truncated(mf_round_to_even(value * 32767), -32767, 32767);
}
static inline uint32_t unsigned_norm(double value) {
  return truncated(mf_round_to_even(value * 65535), 0, 65535);
}

static inline uint32_t brain_float(float value) {
  uint32_t bits = mf_float_bits(value);
  return isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

static inline uint32_t brain_float_sum(uint32_t a, uint32_t b) {
  return brain_float(mf_float_value(a << 16) + mf_float_value(b << 16));
}

// As frexp gives it.
static inline int exponent_of(double value) { return isfinite(value) && value != 0 ? ilogb(value) + 1 : 0; }

static inline double sine_of_turns(double turns) {
  double rest = turns - mf_round_to_even(turns);
  rest = fabs(rest) > 0.25 ? copysign(0.5, rest) - rest : rest;
  return turns == 0 ? turns : sin(2 * M_PI * rest);
}

// 53 bits of 2/pi, for reducing an angle. Those that would only give whole turns of it are skipped, and for
// the largest angles the result is scaled, so that it stays normal.
static inline double part_of_two_over_pi(uint64_t angle, unsigned part) {
  static const uint64_t fraction[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
      0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
      0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  enum { KNOWN_BITS = 1201 };
  int exponent = (int)field(angle, 52, 11);
  int first = 53 * (int)part + MAX(exponent - 1077, 0);
  uint64_t bits = 0;
  for (int at = first; at < first + 53; at++)
    bits = bits << 1 | (at < KNOWN_BITS && fraction[at / 64] >> (63 - at % 64) & 1);
  return scalbn((double)bits, (exponent >= 1968 ? 128 : 0) - first - 53);
}

// The number of its bit in the mask of V_CMP_CLASS.
static inline unsigned class_of(uint64_t bits, mf_float_format format) {
  uint64_t magnitude = mf_magnitude(bits, format);
  if (magnitude > mf_infinity(format))
    return (bits & mf_quiet_bit(format)) != 0;
  unsigned size =
      (magnitude != 0) + (magnitude >> format.fraction_bits != 0) + (magnitude == mf_infinity(format));
  return bits & mf_sign_bit(format) ? 5 - size : 6 + size;
}

// `value` is one of the other two. They are scaled so that no step of the division meets a denormal, and
// `changes_quotient` tells V_DIV_FMAS to undo it.
static inline double scaled_for_division(double value, double divisor, double dividend,
                                         mf_float_format format, uint32_t *changes_quotient) {
  bool is_double = format.fraction_bits > 23;
  double scale = is_double ? 0x1p128 : 0x1p64;
  double least_normal = is_double ? 0x1p-1022 : 0x1p-126;
  if (divisor == 0 || dividend == 0)
    return NAN;
  if (exponent_of(dividend) - exponent_of(divisor) >= (is_double ? 768 : 96)) {
    *changes_quotient = true;
    return value == divisor ? value * scale : value;
  }
  if (fabs(divisor) < least_normal)
    return value * scale;
  *changes_quotient = fabs(dividend / divisor) < least_normal;
  if (fabs(1 / divisor) < least_normal)
    return !*changes_quotient || value == divisor ? value / scale : value;
  if (*changes_quotient)
    return value == dividend ? value * scale : value;
  return fabs(dividend) < scalbn(least_normal, (int)format.fraction_bits + is_double) ? value * scale : value;
}

// A quotient that is no number has overflowed on the way.
static inline double fixed_quotient(double quotient, double divisor, double dividend) {
  if (!isfinite(divisor) || !isfinite(dividend) || divisor == 0 || dividend == 0)
    return dividend / divisor;
  return copysign(isnan(quotient) ? INFINITY : quotient, dividend / divisor);
}

#endif
