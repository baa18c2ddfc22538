// Integer arithmetic in specs, for the compiler's constants and for the solver.
#ifndef MF_SPEC_ARITHMETIC_H
#define MF_SPEC_ARITHMETIC_H

#include "spec/program.h"

// It wraps, and gives none for none, for a division by zero and for a shift outside 0 to 63.
static inline mf_datum mf_calculate(mf_arithmetic operation, mf_datum left, mf_datum right) {
  if (!left || !right)
    return 0;
  int64_t a = mf_to_int(left);
  int64_t b = mf_to_int(right);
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

#endif
