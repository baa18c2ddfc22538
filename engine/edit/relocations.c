// Lists the effects that a change takes to another place, by a move or by writing an instruction anew.
#include "analysis/active_lanes.h"
#include "analysis/effects.h"
#include "edit/pending.h"
#include "target/mask_opcodes.h"

static bool loads(const mf_function *f, mf_inst inst) {
  return mf_inst_is(f, inst, MF_IS_mayLoad) && !mf_inst_is(f, inst, MF_IS_mayStore);
}

bool mf_has_effect(const mf_function *f, mf_inst inst) {
  return mf_inst_is(f, inst, MF_IS_mayLoad) || mf_inst_is(f, inst, MF_IS_mayStore) ||
         mf_inst_is(f, inst, MF_IS_hasSideEffects);
}

static bool are_of_a_kind(const mf_function *f, mf_inst old, mf_inst new) {
  if (mf_opcode_of(f, old) == mf_opcode_of(f, new))
    return true;
  if (mf_changes_exec(f, old))
    return false;
  return loads(f, new) ? loads(f, old)
                       : mf_inst_is(f, new, MF_IS_mayStore) && mf_inst_is(f, old, MF_IS_mayStore);
}

// Where several new accesses work together, the operands show which one succeeds which.
static bool is_heir(const mf_change *change, mf_inst new, mf_inst old) {
  const mf_function *f = change->f;
  if (!are_of_a_kind(f, old, new) || !(mf_is_to_be_erased(change, old) || loads(f, old)))
    return false;
  if (!mf_borrows_from(change, new, old))
    MF_EACH_ITEM (edit, change->edits)
      if (edit->kind == MF_EDIT_INSERT && are_of_a_kind(f, old, edit->inst) &&
          mf_borrows_from(change, edit->inst, old))
        return false;
  return true;
}

// Finding the ancestors is costly. A new load may succeed any of them, but other code only one that is
// erased.
static bool may_be_heir(const mf_change *change, mf_inst new) {
  MF_EACH_EDIT (erasure, change, MF_EDIT_ERASE)
    if (are_of_a_kind(change->f, erasure->inst, new))
      return true;
  return loads(change->f, new) || mf_opcode_of(change->f, new) == MF_OP_INLINEASM;
}

static void relocate(mf_change *change, mf_inst old, mf_inst new, mf_place place, uint32_t turn) {
  MF_PUSH(change->f->arena, change->relocations, (mf_relocation){old, new, place, turn});
}

// A pseudo such as SI_END_CF says what is to happen to $exec, and its lowering decides where.
static bool has_no_fixed_place(const mf_function *f, mf_inst inst) {
  mf_mask_operation operation = mf_mask_opcode_of(mf_opcode_of(f, inst)).operation;
  return operation >= MF_MASK_IF;
}

static void relocate_exec(mf_change *change, mf_operand def) {
  const mf_function *f = change->f;
  mf_inst old = mf_owner_of(f, def);
  if (!mf_is_exec(mf_reg_of(f, def)) || mf_move_of(change, old) || mf_is_rewritten_in_place(change, def))
    return;
  MF_EACH_ITEM (write, change->writes)
    if (mf_is_exec(write->value.reg) &&
        (mf_opcode_of(f, write->inst) == mf_opcode_of(f, old) || !has_no_fixed_place(f, old)))
      relocate(change, old, write->inst, write->place, write->turn);
}

void mf_list_relocations(mf_change *change) {
  const mf_function *f = change->f;
  MF_EACH_ITEM (edit, change->edits) {
    uint32_t turn = (uint32_t)(edit - change->edits.items) + 1;
    if (edit->kind == MF_EDIT_MOVE)
      relocate(change, edit->inst, edit->inst, edit->place, turn);
    if (edit->kind != MF_EDIT_INSERT || !mf_has_effect(f, edit->inst) || !may_be_heir(change, edit->inst))
      continue;
    const mf_ids *ancestors = mf_ancestors_of(change, edit);
    MF_EACH_ITEM (old, *ancestors)
      if (is_heir(change, edit->inst, *old))
        relocate(change, *old, edit->inst, edit->place, turn);
  }
  if (change->writes_exec)
    MF_EACH_ITEM (def, change->lost_defs)
      relocate_exec(change, *def);
}

void mf_note_same_memory(mf_change *change, mf_inst load, mf_inst other) {
  const mf_function *f = change->f;
  bool is_access = mf_inst_is(f, other, MF_IS_mayLoad) || mf_inst_is(f, other, MF_IS_mayStore);
  // A replacement says so again for each reader.
  bool is_known = change->relocations.count && MF_LAST(change->relocations).old == load &&
                  !MF_LAST(change->relocations).new;
  if (loads(f, load) && is_access && !is_known)
    relocate(change, load, 0, mf_after(f, other), 0);
}
