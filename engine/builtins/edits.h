// The built-in actions whose meaning does not fit in their row.
#ifndef MF_BUILTINS_EDITS_H
#define MF_BUILTINS_EDITS_H

#include "edit/by_name.h"

// With only the flags that belong to a value, and not those of the operand's role.
static inline mf_value mf_without_role(mf_value value) {
  value.flags &= value.flags & MF_DEF ? MF_RENAMABLE : MF_RENAMABLE | MF_UNDEF;
  value.tied = 0;
  return value;
}

// A copy of an operand, with new flags. Its own tell of the value only in the same role.
static inline mf_value mf_in_role(mf_value value, unsigned flags) {
  bool same_role = !((value.flags ^ flags) & MF_DEF);
  value.flags &= same_role ? MF_RENAMABLE | MF_UNDEF | MF_DEAD | MF_KILLED : MF_RENAMABLE;
  return mf_with_flags(value, flags);
}

// The same part of the value as `old` names of its register, as undefined and as killed.
mf_value mf_with_part_of(mf_value value, const mf_value *old);

void mf_replace_register(const mf_function *f, mf_change *change, mf_reg reg, mf_value value);
// The heir takes the flags and the memory operands.
void mf_inherit(mf_function *f, mf_inst heir, mf_inst from);
// An explicit operand stays.
void mf_remove_implicit_operand(mf_function *f, mf_operand operand);

#endif
