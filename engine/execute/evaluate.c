// Expands each row of meanings.def into a loop over the lanes, which the C compiler turns into the host's
// vector instructions.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("tree-vectorize", "no-trapping-math")
#endif

#include <fenv.h>

#include "execute/formulas.h"
#include "execute/rows.h"

#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#endif

// The MODE register, in the form that the loops want. `kept` has the bits of a denormal that are kept.
typedef struct {
  uint32_t kept_in_f32, kept_out_f32;
  uint64_t kept_in_f64, kept_out_f64; // and of halves
  mf_rounding half_rounding;
  uint32_t is_ieee, clamps_nan, ignores_omod_F16, ignores_omod_F32, ignores_omod_F64;
} float_mode;

static inline float_mode mode_of(uint32_t bits) {
  bool is_ieee = bits >> MF_MODE_IEEE & 1;
  uint32_t singles = bits >> MF_MODE_DENORMALS_F32;
  uint32_t doubles = bits >> MF_MODE_DENORMALS_F64;
  return (float_mode){.kept_in_f32 = -(singles & 1),
                      .kept_out_f32 = -(singles >> 1 & 1),
                      .kept_in_f64 = -(uint64_t)(doubles & 1),
                      .kept_out_f64 = -(uint64_t)(doubles >> 1 & 1),
                      .half_rounding = bits >> MF_MODE_ROUND_F64 & 3,
                      .is_ieee = is_ieee,
                      .clamps_nan = bits >> MF_MODE_DX10_CLAMP & 1,
                      .ignores_omod_F16 = is_ieee || doubles & 2,
                      .ignores_omod_F32 = is_ieee || singles & 2,
                      .ignores_omod_F64 = is_ieee || doubles & 2};
}

// Types, and how each is read from a source and written to a result.

typedef uint32_t NO_t, BIT_t, U24_t, U32_t;
typedef uint16_t U16_t;
typedef int16_t I16_t;
typedef int32_t I24_t, I32_t;
typedef uint64_t U64_t;
typedef int64_t I64_t;
typedef float F32_t;
typedef double F16_t, F64_t;

static inline uint32_t flush_16(uint32_t bits, uint32_t kept) {
  return bits & (bits & 0x7c00 ? ~0U : kept | 0x8000);
}
static inline uint32_t flush_32(uint32_t bits, uint32_t kept) {
  return bits & (-(uint32_t)((bits & 0x7f800000) != 0) | kept | 1U << 31);
}
static inline uint64_t flush_64(uint64_t bits, uint64_t kept) {
  return bits & (bits << 1 >> 53 ? UINT64_MAX : kept | 1ULL << 63);
}
static inline uint32_t canonical_32(uint32_t bits) {
  return (int32_t)(bits & INT32_MAX) > 0x7f800000 ? 0x7fc00000 : bits;
}

#define GET_NO(n) 0
#define GET_U32(n) in.low[n][lane]
#define GET_BIT GET_U32
#define GET_I32 (I32_t) GET_U32
#define GET_U16 (U16_t) GET_U32
#define GET_I16 (I16_t) GET_U32
#define GET_U24(n) (GET_U32(n) & 0xffffff)
#define GET_I24(n) ((I32_t)(GET_U32(n) << 8) >> 8)
#define GET_U64(n) joined(in.high[n][lane], in.low[n][lane])
#define GET_I64 (I64_t) GET_U64
#define GET_F16(n) mf_half_value(flush_16(GET_U32(n), mode.kept_in_f64))
#define GET_F32(n) mf_float_value(flush_32(GET_U32(n), mode.kept_in_f32))
#define GET_F64(n) mf_double_value(flush_64(GET_U64(n), mode.kept_in_f64))

#define PUT_BIT(d) (out->carry[lane] = (d))
#define PUT_U32(d) (out->low[lane] = (uint32_t)(d))
#define PUT_I32 PUT_U32
#define PUT_U16(d) PUT_U32((U16_t)(d))
#define PUT_I16 PUT_U16
#define PUT_U64(d) (PUT_U32(d), out->high[lane] = (U64_t)(d) >> 32)
#define PUT_I64 PUT_U64
#define PUT_F16(d) PUT_U32(HALF_BY_MODE(d))
#define PUT_F32(d) PUT_U32(canonical_32(flush_32(mf_float_bits(d), mode.kept_out_f32)))
#define PUT_F64(d) PUT_U64(flush_64(mf_double_bits(isnan(d) ? NAN : (d)), mode.kept_out_f64))

// The words of the formulas that depend on a type or on the mode.

#define FORMAT_F16 mf_format_of_size(16)
#define FORMAT_F32 mf_format_of_size(32)
#define FORMAT_F64 mf_format_of_size(64)
#define BELOW_ONE_F16 (1 - 0x1p-11)
#define BELOW_ONE_F32 (1 - 0x1p-24)
#define BELOW_ONE_F64 (1 - 0x1p-53)
#define RANGE_U16 0, UINT16_MAX
#define RANGE_I16 INT16_MIN, INT16_MAX
#define RANGE_U32 0, UINT32_MAX
#define RANGE_I32 INT32_MIN, INT32_MAX
#define CLAMP(T, value) clamped(value, RANGE_##T)
#define CLAMP_U16(value) clamped(value, RANGE_U16)
#define CLAMP_I16(value) clamped(value, RANGE_I16)
#define TRUNCATE(T, value) truncated(value, RANGE_##T)
#define HALF_BY_MODE(value) flush_16(mf_half_bits(value, mode.half_rounding), mode.kept_out_f64)
#define HALF_TOWARD_ZERO(value) flush_16(mf_half_bits(value, MF_TOWARD_ZERO), mode.kept_out_f64)

// Rounded to the type, and flushed whatever the mode says.
#define FLUSHED(T, value) FLUSHED_##T(value)
#define FLUSHED_F16(value) mf_half_value(flush_16(mf_half_bits(value, mode.half_rounding), 0))
#define FLUSHED_F32(value) mf_float_value(flush_32(mf_float_bits(value), 0))
#define FLUSHED_F64(value) mf_double_value(flush_64(mf_double_bits(value), 0))

// A formula in x, which is a as a double. The approximations of 32 bits know no denormals.
#define APPROXIMATE_F16(formula) (x = a, (formula))
#define APPROXIMATE_F32(formula) (x = FLUSHED_F32(a), FLUSHED_F32((float)(formula)))
#define APPROXIMATE_F64 APPROXIMATE_F16

// The value or, in IEEE mode, a NaN if a or b is a signalling one.
#define SIGNALS(bits, format)                                                                                \
  (mf_magnitude(bits, format) - mf_infinity(format) - 1 < mf_quiet_bit(format) - 1)
#define SIGNALS_32(bits) (((bits)&INT32_MAX) - 0x7f800001U < 0x3fffffU)
#define QUIETED_F16(value)                                                                                   \
  (mode.is_ieee && (SIGNALS(GET_U16(0), FORMAT_F16) || SIGNALS(GET_U16(1), FORMAT_F16)) ? NAN : (value))
#define QUIETED_F32(value) either(mode.is_ieee &(SIGNALS_32(GET_U32(0)) | SIGNALS_32(GET_U32(1))), NAN, value)
#define QUIETED_F64(value)                                                                                   \
  (mode.is_ieee && (SIGNALS(GET_U64(0), FORMAT_F64) || SIGNALS(GET_U64(1), FORMAT_F64)) ? NAN : (value))

// One of mf_compare_outcome, without a branch.
#define RELATION(a, b) (MF_UNORDERED_PAIR - 7 * ((a) == (b)) - 6 * ((a) > (b)) - 4 * ((a) < (b)))
// One of three, by the major axis of the direction (a, b, c).
#define ON_CUBE(x, y, z)                                                                                     \
  (fabsf(c) >= fabsf(a) && fabsf(c) >= fabsf(b) ? (z) : fabsf(b) >= fabsf(a) ? (y) : (x))

// Each row is a function of its own, since a compiler's time grows faster than a function does. Neither form
// of it is inlined, so that no arithmetic can move across a change of the host's rounding.
#define PARAMETERS const mf_sources *sources, uint32_t mode_bits, size_t lanes, mf_results *restrict out

// NOLINTBEGIN(readability-function-size,bugprone-*,clang-analyzer-deadcode.DeadStores): the table's loops
#define ROW(name, D, A, B, C, E, spoils, has_carry, ...)                                                     \
  __attribute__((always_inline)) static inline void loop_##name(PARAMETERS) {                                \
    __attribute__((unused)) const mf_sources in = *sources;                                                  \
    __attribute__((unused)) const float_mode mode = mode_of(mode_bits);                                      \
    for (size_t group = 0; group < lanes; group += MF_LANE_GROUP)                                            \
      for (size_t n = 0; n < MF_LANE_GROUP; n++) {                                                           \
        const size_t lane = group + n;                                                                       \
        __attribute__((unused)) const A##_t a = GET_##A(0);                                                  \
        __attribute__((unused)) const B##_t b = GET_##B(1);                                                  \
        __attribute__((unused)) const C##_t c = GET_##C(2);                                                  \
        __attribute__((unused)) const E##_t e = GET_##E(3);                                                  \
        __attribute__((unused)) double x = 0;                                                                \
        uint32_t carry = 0;                                                                                  \
        const D##_t d = (D##_t)(__VA_ARGS__);                                                                \
        PUT_##D(d);                                                                                          \
        if (has_carry)                                                                                       \
          PUT_BIT(carry);                                                                                    \
      }                                                                                                      \
  }                                                                                                          \
  __attribute__((noinline)) MF_WITH_AVX2 static void wide_##name(PARAMETERS) {                               \
    loop_##name(sources, mode_bits, lanes, out);                                                             \
  }                                                                                                          \
  __attribute__((noinline)) static void plain_##name(PARAMETERS) {                                           \
    loop_##name(sources, mode_bits, lanes, out);                                                             \
  }
#include "execute/meanings.def"

mf_lane_loop *mf_loop_of(mf_meaning meaning, bool has_avx2) {
  mf_lane_loop *loop = NULL;
  switch (meaning) {
#define ROW(name, ...)                                                                                       \
  case MF_DO_##name:                                                                                         \
    loop = has_avx2 ? wide_##name : plain_##name;                                                            \
    break;
#include "execute/meanings.def"
  default: break;
  }
  return loop;
}
// NOLINTEND(readability-function-size,bugprone-*,clang-analyzer-deadcode.DeadStores)

void mf_evaluate(mf_meaning meaning, const mf_sources *sources, uint32_t mode, unsigned lanes,
                 mf_results *out) {
  static const int host_roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  mf_number_type type = mf_meanings[meaning].result;
  // llc narrows a double by the rounding of doubles.
  bool is_single = type == MF_AS_F32 && meaning != MF_DO_V_CVT_F32_F64;
  mf_rounding rounding =
      mf_is_float(type) ? mode >> (is_single ? MF_MODE_ROUND_F32 : MF_MODE_ROUND_F64) & 3 : 0;
  if (rounding)
    fesetround(host_roundings[rounding]);
  mf_loop_of(meaning, MF_HAS_AVX2)(sources, mode, lanes, out);
  if (rounding)
    fesetround(FE_TONEAREST);
}
