// Giving every reader of a definition another value.
#include "analysis/values.h"
#include "edit/pending.h"

// The index of `part` within `whole`, which is none if they are the same. False if it is no part of it.
static bool find_part(const mf_value *whole, const mf_value *part, mf_subreg *found) {
  *found = whole->subreg ? 0 : part->subreg;
  if (whole->reg == part->reg && (!whole->subreg || whole->subreg == part->subreg))
    return true;
  for (*found = 1; *found < MF_SUBREG_COUNT; ++*found)
    if (mf_is_virtual(whole->reg) ? part->subreg && mf_subreg_compose(whole->subreg, *found) == part->subreg
                                  : mf_reg_part(whole->reg, *found) == part->reg)
      return true;
  return false;
}

// Makes the value the part of itself that `use` reads of `def`. False if there is no such part.
static bool take_part(const mf_value *def, const mf_value *use, mf_value *value) {
  mf_subreg part = 0;
  if (!find_part(def, use, &part) || (part && value->kind != MF_VALUE_REG))
    return false;
  if (!part)
    return true;
  *value = mf_part_of(*value, part);
  return mf_is_virtual(value->reg) ? value->subreg : value->reg;
}

static void replace_read(mf_change *change, mf_operand def, mf_operand use, mf_value value) {
  mf_function *f = change->f;
  const mf_value *old = mf_value_of(f, use);
  bool is_real = mf_is_read(old) && !mf_is_debug(f, mf_operand_at(f, use)->inst);
  if (mf_is_to_be_erased(change, mf_owner_of(f, use)) || mf_is_marked(&change->replaced_operands, use))
    return;
  if (!take_part(mf_value_of(f, def), old, &value) || (!is_real && value.kind != MF_VALUE_REG)) {
    if (is_real)
      mf_refuse_value(change, MF_REFUSED_STILL_READ, *old,
                      "is read in a form that the replacement cannot take");
    return;
  }
  if (is_real && !mf_only_def(f, old->reg) && mf_sole_definition(f, *old, mf_place_of(f, use)) != def)
    mf_refuse_value(change, MF_REFUSED_STALE_VALUE, *old, "has a reader that another definition reaches too");
  if (value.kind == MF_VALUE_REG)
    value.flags =
        (value.flags & MF_UNDEF) | (old->flags & MF_UNDEF ? old->flags & (MF_UNDEF | MF_KILLED) : 0);
  uint32_t index = change->edits.count;
  mf_change_set_operand(change, use, value);
  if (index < change->edits.count)
    change->edits.items[index].keeps_value = true;
}

void mf_change_replace_reads(mf_change *change, mf_operand def, mf_value value) {
  mf_function *f = change->f;
  mf_reg reg = mf_reg_of(f, def);
  if (value.kind == MF_VALUE_REG && !value.seen_at)
    value.seen_at = mf_only_def(f, value.reg) ? mf_only_def(f, value.reg) : def;
  if (mf_only_def(f, reg)) {
    MF_EACH_USE (use, f, reg)
      if (mf_values_overlap(f, mf_value_of(f, use), mf_value_of(f, def)))
        replace_read(change, def, use, value);
    MF_EACH_DEBUG_USE (use, f, reg)
      replace_read(change, def, use, value);
    return;
  }
  change->scratch.count = 0;
  mf_collect_readers(f, def, f->arena, &change->scratch);
  MF_EACH_ITEM (use, change->scratch)
    replace_read(change, def, *use, value);
}
