// The commonest change of all puts an instruction in the place of another that reads and writes the very same
// registers. No value can go stale by that, so only the new instruction itself needs a look.
#include "edit/plan.h"

static bool only_computes(const mf_function *f, mf_inst inst) {
  static const mf_trait others[] = {MF_IS_mayLoad,      MF_IS_mayStore, MF_IS_hasSideEffects,
                                    MF_IS_isTerminator, MF_IS_isCall,   MF_IS_isConvergent};
  const mf_inst_data *data = mf_inst_at(f, inst);
  for (size_t n = 0; n < MF_COUNT(others); n++)
    if (mf_opcode_is(data->opcode, others[n]))
      return false;
  return !data->next_member && data->operand_count < 64;
}

static bool have_trait(const mf_function *f, mf_inst a, mf_inst b, mf_trait trait) {
  return mf_opcode_is(mf_opcode_of(f, a), trait) && mf_opcode_is(mf_opcode_of(f, b), trait);
}

// It was copied from that operand, and claims no more about liveness.
static bool is_copy_of(const mf_value *value, const mf_value *old) {
  return value->reg == old->reg && value->subreg == old->subreg &&
         !((value->flags ^ old->flags) & (MF_DEF | MF_UNDEF | MF_INTERNAL)) &&
         !(value->flags & ~old->flags & (MF_KILLED | MF_DEAD | MF_EARLY_CLOBBER));
}

static bool has_registers_of(const mf_function *f, mf_inst new, mf_inst old) {
  uint64_t copied = 0;
  MF_EACH_OPERAND (operand, f, new) {
    const mf_value *value = mf_value_of(f, operand);
    if (value->kind != MF_VALUE_REG)
      continue;
    if (!value->seen_at || mf_operand_at(f, value->seen_at)->inst != old ||
        !is_copy_of(value, mf_value_of(f, value->seen_at)) ||
        (value->flags & MF_DEF && mf_is_exec(value->reg)))
      return false;
    copied |= UINT64_C(1) << mf_index_of(f, value->seen_at);
  }
  MF_EACH_OPERAND (operand, f, old)
    if (mf_reg_of(f, operand) && !(copied >> mf_index_of(f, operand) & 1))
      return false;
  return true;
}

bool mf_is_reencoding(const mf_change *change) {
  const mf_function *f = change->f;
  const mf_edit *edits = change->edits.items;
  if (change->edits.count != 2 || change->classes.count || change->new_vregs.count)
    return false;
  const mf_edit *erasure = &edits[edits[0].kind != MF_EDIT_ERASE];
  const mf_edit *insertion = &edits[edits[0].kind == MF_EDIT_ERASE];
  mf_inst old = erasure->inst;
  mf_inst new = insertion->inst;
  if (erasure->kind != MF_EDIT_ERASE || insertion->kind != MF_EDIT_INSERT || insertion->place.before != old)
    return false;
  return (have_trait(f, old, new, MF_IS_VALU) || have_trait(f, old, new, MF_IS_SALU)) &&
         only_computes(f, old) && only_computes(f, new) && has_registers_of(f, new, old);
}
