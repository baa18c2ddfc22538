// Which opcodes a subtarget has, and which numbers their fields and literals can hold.
#ifndef MF_TARGET_ENCODINGS_H
#define MF_TARGET_ENCODINGS_H

#include "target/target.h"

// How the subtarget's family of processors encodes the opcode, or NULL if it does not.
const mf_encoding *mf_encoding_of(const mf_subtarget *subtarget, mf_opcode opcode);
// The first of the encoding's needs that the subtarget does not meet, or NULL. It points into mf_needs.
const uint16_t *mf_unmet_need(const mf_subtarget *subtarget, const mf_encoding *encoding);

// Whether its family encodes it, and it has the features for that: LLVM's subtarget predicates.
static inline bool mf_opcode_exists(const mf_subtarget *subtarget, mf_opcode opcode) {
  const mf_encoding *encoding = mf_encoding_of(subtarget, opcode);
  return encoding && !mf_unmet_need(subtarget, encoding);
}

// A field holds the negative numbers from `least` on, and the others that have only these bits.
typedef struct {
  int64_t least;
  uint64_t bits;
} mf_field_range;

// `field` is one of mf_fields, from the opcode's encoding.
mf_field_range mf_range_of_field(const mf_subtarget *subtarget, mf_opcode opcode, mf_field field);

static inline bool mf_field_holds(mf_field_range range, int64_t number) {
  return number < 0 ? number >= range.least : !((uint64_t)number & ~range.bits);
}

typedef enum {
  MF_LITERAL_FITS,
  MF_LITERAL_MAY_CHANGE, // its 32 bits fit, but the processor may extend them to another number
  MF_LITERAL_TOO_WIDE,
} mf_literal_fit;

// Of a constant in the source at `index`.
mf_literal_fit mf_fit_of_literal(const mf_subtarget *subtarget, mf_opcode opcode, unsigned index,
                                 int64_t number);

#endif
