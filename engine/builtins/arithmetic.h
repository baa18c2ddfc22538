// Integer arithmetic in specs, for the compiler's constants and at run time.
#ifndef MF_BUILTINS_ARITHMETIC_H
#define MF_BUILTINS_ARITHMETIC_H

#include "builtins/datum.h"

typedef enum {
  MF_PLUS,
  MF_MINUS,
  MF_TIMES,
  MF_DIVIDED,
  MF_REMAINDER,
  MF_SHIFT_LEFT,
  MF_SHIFT_RIGHT,
  MF_BIT_AND,
  MF_BIT_OR,
  MF_BIT_XOR,
  MF_LESS,
  MF_AT_MOST,
  MF_GREATER,
  MF_AT_LEAST,
} mf_arithmetic;

// It wraps, and gives none for a division by zero and for a shift outside 0 to 63.
static inline mf_datum mf_calculate(mf_arithmetic operation, int64_t a, int64_t b) {
  bool divides = b && (b != -1 || a != INT64_MIN);
  bool shifts = b >= 0 && b < 64;
  switch (operation) {
  case MF_PLUS: return mf_from_int((int64_t)((uint64_t)a + (uint64_t)b));
  case MF_MINUS: return mf_from_int((int64_t)((uint64_t)a - (uint64_t)b));
  case MF_TIMES: return mf_from_int((int64_t)((uint64_t)a * (uint64_t)b));
  case MF_DIVIDED: return divides ? mf_from_int(a / b) : 0;
  case MF_REMAINDER: return divides ? mf_from_int(a % b) : 0;
  case MF_SHIFT_LEFT: return shifts ? mf_from_int((int64_t)((uint64_t)a << b)) : 0;
  case MF_SHIFT_RIGHT: return shifts ? mf_from_int(a >> b) : 0;
  case MF_BIT_AND: return mf_from_int(a & b);
  case MF_BIT_OR: return mf_from_int(a | b);
  case MF_BIT_XOR: return mf_from_int(a ^ b);
  case MF_LESS: return a < b;
  case MF_AT_MOST: return a <= b;
  case MF_GREATER: return a > b;
  default: return a >= b;
  }
}

// Whether one of its four 16-bit parts is that.
MF_ALWAYS_INLINE bool mf_has_halfword(uint64_t word, uint16_t part) {
  return part == (uint16_t)word || part == (uint16_t)(word >> 16) || part == (uint16_t)(word >> 32) ||
         part == word >> 48;
}

static inline mf_datum mf_exact_log2(uint64_t bits) {
  return __builtin_popcountll(bits) == 1 ? mf_from_int(__builtin_ctzll(bits)) : 0;
}

static inline mf_datum mf_sign_extended(uint64_t bits, int64_t width) {
  return width < 1 || width > 64 ? 0 : mf_from_int((int64_t)(bits << (64 - width)) >> (64 - width));
}

static inline mf_datum mf_reversed_bits(uint64_t bits, int64_t width) {
  uint64_t reversed = __builtin_bswap64(bits);
  reversed = (reversed & 0x0f0f0f0f0f0f0f0f) << 4 | (reversed >> 4 & 0x0f0f0f0f0f0f0f0f);
  reversed = (reversed & 0x3333333333333333) << 2 | (reversed >> 2 & 0x3333333333333333);
  reversed = (reversed & 0x5555555555555555) << 1 | (reversed >> 1 & 0x5555555555555555);
  return width < 1 || width > 64 ? 0 : mf_from_int((int64_t)reversed >> (64 - width));
}

static inline mf_datum mf_unless_negative(int64_t number) { return number < 0 ? 0 : mf_from_int(number); }

#endif
