// The types of the spec language.
#ifndef MF_SPEC_TYPES_H
#define MF_SPEC_TYPES_H

#include "support/text.h"

typedef enum {
  MF_TYPE_VOID, // no value at all: a missing parameter, or the result of an action
  // The kinds of node.
  MF_TYPE_FUNC,
  MF_TYPE_BLOCK,
  MF_TYPE_INST,
  MF_TYPE_OPERAND,
  MF_TYPE_REG,
  // The other values that are equal when their bits are, and so can stand in a `flat` or a `set`.
  MF_TYPE_INT,
  MF_TYPE_OPCODE,
  MF_TYPE_CLASS,
  MF_TYPE_SUBREG,
  MF_TYPE_CC,
  MF_TYPE_KEY,
  MF_TYPE_ACCESS,
  MF_TYPE_PLACE,
  // The rest.
  MF_TYPE_BOOL,
  MF_TYPE_LANES,
  MF_TYPE_STRING,
  MF_TYPE_VALUE,
  MF_TYPE_FLAGS,
  // Of the two constants that take their type from their surroundings.
  MF_TYPE_NONE,
  MF_TYPE_MANY,
  // Of what has a mistake in it. It fits everywhere, so that the mistake is reported once.
  MF_TYPE_WRONG,
  MF_TYPE_COUNT
} mf_base_type;

// From MF_LEAST on they are the lattices of integers: see builtins/numbers.h.
typedef enum { MF_PLAIN, MF_FLAT, MF_SET, MF_LEAST, MF_GREATEST, MF_INTERVAL, MF_BITS } mf_type_shape;

typedef struct {
  uint8_t base, shape;
  uint16_t flags; // which `flags` type; the first is Banks
} mf_type;

#define MF_TYPE(name) ((mf_type){.base = MF_TYPE_##name})

static inline bool mf_types_equal(mf_type a, mf_type b) {
  return a.base == b.base && a.shape == b.shape && a.flags == b.flags;
}
static inline bool mf_type_is(mf_type type, mf_base_type base) { return type.base == base && !type.shape; }
static inline mf_type mf_type_shaped(mf_type type, mf_type_shape shape) {
  return (mf_type){type.base, (uint8_t)shape, type.flags};
}
static inline bool mf_is_node_type(mf_type type) {
  return type.base >= MF_TYPE_FUNC && type.base <= MF_TYPE_REG && !type.shape;
}
static inline bool mf_is_element_type(mf_type type) {
  return type.base >= MF_TYPE_FUNC && type.base <= MF_TYPE_PLACE && !type.shape;
}
static inline bool mf_is_mask_type(mf_type type) {
  return type.base == MF_TYPE_FLAGS || type.base == MF_TYPE_LANES;
}
static inline bool mf_is_number_lattice(mf_type type) { return type.shape >= MF_LEAST; }
static inline bool mf_is_extreme(mf_type type) { return type.shape == MF_LEAST || type.shape == MF_GREATEST; }
static inline bool mf_is_lattice(mf_type type) {
  return type.shape || type.base == MF_TYPE_BOOL || mf_is_mask_type(type);
}

const char *mf_base_type_name(mf_base_type base);
bool mf_converts(mf_type from, mf_type to);

// As the number that an operation takes.
static inline uint32_t mf_pack_type(mf_type type) {
  return (uint32_t)type.flags << 16 | (uint32_t)type.shape << 8 | type.base;
}
static inline mf_type mf_unpack_type(uint32_t packed) {
  return (mf_type){(uint8_t)packed, (uint8_t)(packed >> 8), (uint16_t)(packed >> 16)};
}

#endif
