#include "builtins/edits.h"

#include "edit/memory_operands.h"

mf_value mf_with_part_of(mf_value value, const mf_value *old) {
  if (value.kind == MF_VALUE_REG)
    value.subreg = mf_subreg_compose(value.subreg, old->subreg);
  return mf_with_flags(value, old->flags & (MF_UNDEF | MF_KILLED));
}

void mf_replace_register(const mf_function *f, mf_change *change, mf_reg reg, mf_value value) {
  if (mf_is_virtual(reg))
    MF_EACH_DEF (def, f, reg)
      mf_change_replace_reads(change, def, value);
}

void mf_inherit(mf_function *f, mf_inst heir, mf_inst from) {
  f->version++;
  mf_note_edit(f, heir);
  mf_inst_at(f, heir)->flags |= mf_inst_at(f, from)->flags;
  // Such as the address spaces that a fence is for, which mean nothing to another opcode.
  if (mf_opcode_of(f, heir) == mf_opcode_of(f, from))
    mf_inst_at(f, heir)->annotations = mf_inst_at(f, from)->annotations;
  if (mf_inst_at(f, from)->accesses || mf_inst_at(f, heir)->accesses)
    mf_inherit_accesses(f, heir, &from, 1);
}

void mf_remove_implicit_operand(mf_function *f, mf_operand operand) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  unsigned index = mf_index_of(f, operand);
  if (index < mf_inst_at(f, inst)->operand_count && mf_has_flag(f, operand, MF_IMPLICIT))
    mf_remove_operand(f, inst, index);
}
