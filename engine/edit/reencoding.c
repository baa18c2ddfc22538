// The commonest change of all puts an instruction in the place of another that reads and writes the very same
// registers. No value can go stale by that, so only the new instruction itself needs checking, and liveness
// flags, live-ins and edges stay as they are.
#include "edit/pending.h"

static inline bool only_computes(const mf_function *f, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  mf_opcode opcode = data->opcode;
  return !mf_opcode_is(opcode, MF_IS_mayLoad) && !mf_opcode_is(opcode, MF_IS_mayStore) &&
         !mf_opcode_is(opcode, MF_IS_hasSideEffects) && !mf_opcode_is(opcode, MF_IS_isTerminator) &&
         !mf_opcode_is(opcode, MF_IS_isCall) && !mf_opcode_is(opcode, MF_IS_isConvergent) &&
         !data->next_member && data->operand_count < 64;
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
  mf_operand first = mf_inst_at(f, old)->first_operand;
  uint32_t count = mf_inst_at(f, old)->operand_count;
  uint64_t copied = 0;
  MF_EACH_OPERAND (operand, f, new) {
    const mf_value *value = mf_value_of(f, operand);
    if (value->kind != MF_VALUE_REG)
      continue;
    if (value->seen_at - first >= count || !is_copy_of(value, mf_value_of(f, value->seen_at)) ||
        (value->flags & MF_DEF && mf_is_exec(value->reg)))
      return false;
    copied |= UINT64_C(1) << (value->seen_at - first);
  }
  for (uint64_t rest = ~copied & ((UINT64_C(1) << count) - 1); rest; rest &= rest - 1)
    if (mf_reg_of(f, first + (unsigned)__builtin_ctzll(rest)))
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

void mf_make_reencoding(mf_change *change) {
  const mf_edit *insertion = &change->edits.items[change->edits.items[0].kind == MF_EDIT_ERASE];
  mf_insert(change->f, insertion->place, insertion->inst);
  mf_note_arrival(change, insertion->inst);
  mf_erase(change->f, insertion->place.before);
}
