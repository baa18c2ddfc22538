// How the values of the spec language are held: each in 64 bits, with `none` as 0 in every type.
// Nodes, opcodes, classes and indices are their numbers; bools, flags and lanes are their bits.
#ifndef MF_SPEC_DATUM_H
#define MF_SPEC_DATUM_H

#include "ir/ir.h"

typedef uint64_t mf_datum;

// The top of `flat T` and `set T`.
#define MF_MANY UINT64_MAX
#define MF_THE_FUNCTION ((mf_datum)1)

// The integer that gives way to `none`: a signalling NaN with an arbitrary payload, which no program needs.
#define MF_NO_INT UINT64_C(0x7ff6d1f10e5eed01)

static inline mf_datum mf_from_int(int64_t number) { return (uint64_t)number ^ MF_NO_INT; }
static inline int64_t mf_to_int(mf_datum datum) { return (int64_t)(datum ^ MF_NO_INT); }

static inline mf_datum mf_from_place(mf_place place) {
  return place.block ? mf_pair(place.block, place.before) : 0;
}
static inline mf_place mf_to_place(mf_datum datum) {
  return (mf_place){(mf_block)(datum >> 32), (mf_inst)datum};
}

// Strings and values are pointers to memory that lasts as long as the run.
typedef union {
  mf_datum datum;
  const char *string;
  const mf_value *value;
} mf_boxed;

static inline mf_datum mf_from_string(const char *string) { return (uintptr_t)string; }
static inline const char *mf_to_string(mf_datum datum) { return (mf_boxed){.datum = datum}.string; }

static inline mf_datum mf_from_value(mf_arena *arena, mf_value value) {
  mf_value *boxed = MF_NEW(arena, mf_value, 1);
  *boxed = value;
  return (uintptr_t)boxed;
}
static inline mf_value mf_to_value(mf_datum datum) { return *(mf_boxed){.datum = datum}.value; }

#endif
