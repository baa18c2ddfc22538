// The register classes that a test need not write, because its instructions imply them.
#ifndef MF_TESTING_CLASSES_H
#define MF_TESTING_CLASSES_H

#include "ir/ir.h"

// A register of GlobalISel has a type in place of a class.
static inline bool mf_is_generic_vreg(const mf_function *f, mf_reg vreg) {
  return mf_extras_of(f, vreg)->type;
}

// `classes` has an item for each virtual register. This fills those that are none, where it can: with the
// usual class for what the opcodes ask, a VGPR if they allow one; or else from a COPY, a PHI or a
// REG_SEQUENCE.
void mf_infer_classes(const mf_function *f, mf_class *classes);

#endif
