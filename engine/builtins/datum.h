// How the values of the spec language are passed: each in 128 bits, with `none` as 0 in every type.
//
// Nodes, opcodes, classes and indices are their numbers; bools, flags and lanes are their bits. The width is
// for the rest: all 64-bit integers fit beside `none` and `many`, and an operand's value needs no memory.
// Facts and the variables of compiled specs are stored only as wide as their type needs.
#ifndef MF_BUILTINS_DATUM_H
#define MF_BUILTINS_DATUM_H

#include "ir/ir.h"

// Aligned as arenas align.
__extension__ typedef unsigned __int128 mf_datum __attribute__((aligned(8)));

#define MF_DATUM(high, low) ((mf_datum)(high) << 64 | (uint64_t)(low))

// The top of `flat T` and `set T`. It is what a 32-bit -1 extends to.
#define MF_MANY (~(mf_datum)0)
#define MF_THE_FUNCTION 1U

static inline mf_datum mf_from_int(int64_t number) { return MF_DATUM(1, number); }
static inline int64_t mf_to_int(mf_datum datum) { return (int64_t)datum; }

static inline mf_datum mf_from_place(mf_place place) {
  return place.block ? mf_pair(place.block, place.before) : 0;
}
static inline mf_place mf_to_place(mf_datum datum) {
  return (mf_place){(mf_block)((uint64_t)datum >> 32), (mf_inst)datum};
}

typedef union {
  mf_datum datum;
  uintptr_t address;
  const char *string;
  mf_value value;
} mf_datum_bits;

// A string must last as long as the run.
static inline mf_datum mf_from_string(const char *string) { return (uintptr_t)string; }
static inline const char *mf_to_string(mf_datum datum) {
  return (mf_datum_bits){.address = (uintptr_t)datum}.string;
}

// $noreg is all zeros, so a flag that no operand has tells a value from none.
enum { MF_IS_A_VALUE = 1 << 15 };
_Static_assert(sizeof(mf_value) == sizeof(mf_datum), "a datum holds a value");

static inline mf_datum mf_from_value(mf_value value) {
  return (mf_datum_bits){.value = mf_with_flags(value, MF_IS_A_VALUE)}.datum;
}
static inline mf_value mf_to_value(mf_datum datum) {
  mf_value value = (mf_datum_bits){.datum = datum}.value;
  value.flags &= (uint16_t)~MF_IS_A_VALUE;
  return value;
}

#endif
