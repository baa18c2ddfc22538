// The rest of the encoding of an mf_datum, which is in public/types.h.
//
// It has 128 bits so that all 64-bit integers fit beside `none` and `many`, and an operand's value needs no
// memory. Facts and the variables of compiled specs are stored only as wide as their type needs.
#ifndef MF_BUILTINS_DATUM_H
#define MF_BUILTINS_DATUM_H

#include "ir/ir.h"

// The top of `flat T` and `set T`. It is what a 32-bit -1 extends to.
#define MF_MANY (~(mf_datum)0)
#define MF_THE_FUNCTION 1U

static inline mf_datum mf_from_place(mf_place place) {
  return place.block ? mf_pair(place.block, place.before) : 0;
}
static inline mf_place mf_to_place(mf_datum datum) {
  return (mf_place){(mf_block)((uint64_t)datum >> 32), (mf_inst)datum};
}

typedef union {
  mf_datum datum;
  mf_value value;
} mf_datum_bits;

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
