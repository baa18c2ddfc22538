// A cache of what has been found out about the forms of instructions.
//
// Two instructions of a function have the same form if they differ only in the targets of branches, in their
// memory operands, and by a renaming of registers that keeps each in its classes. Most of a function's
// instructions have one of a few forms, so a check that sees no more than the form need not be repeated. The
// verifier's checks of a single instruction are of that kind.
#ifndef MF_IR_FORMS_H
#define MF_IR_FORMS_H

#include "ir/ir.h"

enum { MF_FORM_SLOTS = 128 };

// Start with (mf_form_cache){.arena = arena}; the arena owns what it holds.
typedef struct {
  mf_arena *arena;
  MF_VECTOR(uint64_t) forms;
  uint16_t starts[MF_FORM_SLOTS]; // in `forms`, from 1
  uint8_t findings[MF_FORM_SLOTS + 1];
} mf_form_cache;

// Eight bits for the caller to read and set, until the next call. They are zero for a form that is new or has
// been evicted, and for an instruction too rare to be worth caching. The function's properties are part of
// the form, except MF_NO_VREGS.
uint8_t *mf_findings_of_form(mf_form_cache *cache, const mf_function *f, mf_inst inst);

// Physical registers for which this gives the same number belong to the same classes. 0 for all but the
// numbered 32-bit SGPRs and VGPRs.
static inline unsigned mf_register_group(mf_reg reg) {
  enum { SGPRS = 106, VGPRS = 256, VGPRS_PER_GROUP = 128 };
  if (reg - MF_REG_VGPR0 < VGPRS)
    return 2 + ((reg - MF_REG_VGPR0) / VGPRS_PER_GROUP);
  return reg - MF_REG_SGPR0 < SGPRS;
}

#endif
