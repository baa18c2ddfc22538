// Rows, which hold one 32-bit word of every lane, as the host's vectors.
#ifndef MF_EXECUTE_ROWS_H
#define MF_EXECUTE_ROWS_H

#include "execute/meanings.h"

// The C library has asked the processor already. Asking again, as `target_clones` does, would slow the start
// of every command.
#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define MF_HAS_AVX2 (CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA))
#define MF_WITH_AVX2 __attribute__((target("avx2,fma")))
#else
#define MF_HAS_AVX2 false
#define MF_WITH_AVX2
#endif

// Defines `name`, which calls `body` as compiled for AVX2 if the condition holds, and as usual otherwise.
// NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters and arguments
#define MF_VECTORIZED(type, name, body, has_avx2, parameters, arguments)                                     \
  __attribute__((flatten)) MF_WITH_AVX2 static type body##_with_avx2 parameters {                            \
    MF_RETURN_##type body arguments;                                                                         \
  }                                                                                                          \
  __attribute__((noinline)) static type body##_without_avx2 parameters { MF_RETURN_##type body arguments; }  \
  type name parameters { MF_RETURN_##type((has_avx2) ? body##_with_avx2 : body##_without_avx2) arguments; }
// NOLINTEND(bugprone-macro-parentheses)
#define MF_RETURN_void
#define MF_RETURN_bool return

typedef uint32_t mf_lane_group __attribute__((vector_size(4 * MF_LANE_GROUP), aligned(4), may_alias));

#define MF_GROUP(row, lane) (*(mf_lane_group *)&(row)[lane])
#define MF_CONST_GROUP(row, lane) (*(const mf_lane_group *)&(row)[lane])
#define MF_EACH_GROUP(lane, count)                                                                           \
  for (size_t lane = 0, lane##_end = (count); (lane) < lane##_end; (lane) += MF_LANE_GROUP)
#define MF_LANE_NUMBERS ((mf_lane_group){0, 1, 2, 3, 4, 5, 6, 7})

// Of a 32-bit number or a group, in place. Unlike mf_mix, it needs no product of 64 bits, which AVX2 lacks.
#define MF_MIX_32(bits)                                                                                      \
  ((bits) *= 0x9e3779b1U, (bits) ^= (bits) >> 15, (bits) *= 0x85ebca6bU, (bits) ^= (bits) >> 13)

static inline void mf_fill_row(uint32_t *row, uint32_t value, unsigned wave_size) {
  const mf_lane_group each = (mf_lane_group){0} + value;
  for (size_t half = 0; half < wave_size; half += 32)
    MF_GROUP(row, half) = MF_GROUP(row, half + 8) = MF_GROUP(row, half + 16) = MF_GROUP(row, half + 24) =
        each;
}

static inline void mf_copy_row(uint32_t *row, const uint32_t *values, unsigned wave_size) {
  for (size_t half = 0; half < wave_size; half += 32)
#pragma GCC unroll 4
    for (size_t lane = half; lane < half + 32; lane += MF_LANE_GROUP)
      MF_GROUP(row, lane) = MF_CONST_GROUP(values, lane);
}

// `mask` has all ones or zeros in each lane.
static inline void mf_blend_row(uint32_t *row, const uint32_t *values, const uint32_t *old,
                                const uint32_t *mask, unsigned wave_size) {
  for (size_t half = 0; half < wave_size; half += 32)
#pragma GCC unroll 4
    for (size_t lane = half; lane < half + 32; lane += MF_LANE_GROUP)
      MF_GROUP(row, lane) = (MF_CONST_GROUP(values, lane) & MF_CONST_GROUP(mask, lane)) |
                            (MF_CONST_GROUP(old, lane) & ~MF_CONST_GROUP(mask, lane));
}

#endif
