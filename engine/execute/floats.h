// Floating-point numbers as bits, and the formats that C lacks.
#ifndef MF_EXECUTE_FLOATS_H
#define MF_EXECUTE_FLOATS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  unsigned exponent_bits, fraction_bits;
} mf_float_format;

static inline mf_float_format mf_format_of_size(unsigned bits) {
  unsigned exponent_bits = bits == 16 ? 5 : bits == 32 ? 8 : 11;
  return (mf_float_format){exponent_bits, bits - 1 - exponent_bits};
}
static inline uint64_t mf_sign_bit(mf_float_format format) {
  return (uint64_t)1 << (format.exponent_bits + format.fraction_bits);
}
// Also the mask of the exponent.
static inline uint64_t mf_infinity(mf_float_format format) {
  return mf_sign_bit(format) - ((uint64_t)1 << format.fraction_bits);
}
static inline uint64_t mf_quiet_bit(mf_float_format format) {
  return (uint64_t)1 << (format.fraction_bits - 1);
}
static inline uint64_t mf_magnitude(uint64_t bits, mf_float_format format) {
  return bits & (mf_sign_bit(format) - 1);
}

static inline uint32_t mf_float_bits(float value) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}
static inline float mf_float_value(uint32_t bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}
static inline uint64_t mf_double_bits(double value) {
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}
static inline double mf_double_value(uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

// Whatever the host's rounding is. The static C library has no roundeven.
static inline double mf_round_to_even(double value) {
  double nearest = round(value);
  return fabs(value - nearest) == 0.5 ? 2 * round(value / 2) : nearest;
}

// Of the low 16 bits.
static inline double mf_half_value(uint32_t bits) {
  uint32_t magnitude = (bits & 0x7fff) << 13;
  float value = magnitude >= 0x7c00U << 13 ? mf_float_value(magnitude | 0x7f800000)
                                           : mf_float_value(magnitude) * 0x1p112F;
  return bits & 0x8000 ? -value : value;
}

// As the MODE register numbers them.
typedef enum { MF_TO_NEAREST, MF_UPWARD, MF_DOWNWARD, MF_TOWARD_ZERO } mf_rounding;

static inline uint32_t mf_half_bits(double value, mf_rounding rounding) {
  uint32_t sign = signbit(value) ? 0x8000 : 0;
  if (!isfinite(value))
    return isnan(value) ? 0x7e00 : sign | 0x7c00;
  int exponent = (int)(mf_double_bits(value) >> 52 & 0x7ff) - 1023;
  exponent = exponent < -14 ? -14 : exponent;
  double units = fabs(value) * mf_double_value((uint64_t)(1023 + 10 - exponent) << 52);
  bool is_outward = rounding == (sign ? MF_DOWNWARD : MF_UPWARD);
  units = rounding == MF_TO_NEAREST ? mf_round_to_even(units) : is_outward ? ceil(units) : floor(units);
  uint32_t magnitude = ((uint32_t)(exponent + 14) << 10) + (uint32_t)units;
  uint32_t largest = rounding == MF_TO_NEAREST || is_outward ? 0x7c00 : 0x7bff;
  return sign | (magnitude < largest ? magnitude : largest);
}

#endif
