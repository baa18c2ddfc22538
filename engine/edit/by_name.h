// Puts operands that are given by name where an opcode has them, and takes the rest from another instruction.
#ifndef MF_EDIT_BY_NAME_H
#define MF_EDIT_BY_NAME_H

#include "edit/change.h"

// Whether an operand of this name changes nothing while it is 0, so that it may be left out.
static inline bool mf_is_modifier(mf_named name) {
  return name == MF_NAMED_src0_modifiers || name == MF_NAMED_src1_modifiers ||
         name == MF_NAMED_src2_modifiers || name == MF_NAMED_clamp || name == MF_NAMED_omod ||
         name == MF_NAMED_op_sel;
}
bool mf_has_modifiers(const mf_function *f, mf_inst inst);

// A value has no tie until it is an operand, so that field can carry its name.
_Static_assert(MF_NAMED_COUNT <= UINT8_MAX, "a name fits in `tied`");
static inline mf_value mf_with_name(mf_value value, mf_named name) {
  value.tied = (uint8_t)name;
  return value;
}
// With a name, it says that the other instruction's operand of that name is meant to go.
static inline mf_value mf_dropped(void) { return (mf_value){.kind = MF_VALUE_OTHER}; }

typedef MF_VECTOR(mf_value) mf_values;

// `values` holds results without names, then operands with names, then implicit ones. This turns it into the
// whole list for mf_change_insert. `model`, if there is one, gives all that is missing, and its implicit
// operands but for those that only its opcode implied. The change is refused if an operand is still missing,
// or if one that has an effect finds no place.
void mf_arrange_by_name(mf_change *change, mf_opcode opcode, mf_inst model, mf_arena *arena,
                        mf_values *values);

#endif
