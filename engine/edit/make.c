// Making the edits of a change that passed its checks.
#include "analysis/effects.h"
#include "analysis/values.h"
#include "edit/bundles.h"
#include "edit/memory_operands.h"
#include "edit/pending.h"
#include "edit/repair_liveness.h"

static void set_operand(mf_change *change, const mf_edit *edit) {
  mf_function *f = change->f;
  bool is_branch = edit->value.kind == MF_VALUE_BLOCK;
  if (is_branch)
    mf_note_departure(change, edit->inst);
  mf_set_operand_of_access(f, edit->operand, edit->value, edit->keeps_value || change->defers_classes);
  if (is_branch)
    mf_note_arrival(change, edit->inst);
}

static void add_implied(mf_function *f, mf_inst inst, mf_target_list regs, bool is_def) {
  for (uint32_t index = 0; index < regs.count; index++) {
    if (mf_has_implied(f, inst, regs.items[index], is_def))
      continue;
    unsigned end = mf_inst_at(f, inst)->operand_count;
    mf_value value = mf_use(mf_implied_reg(f, regs.items[index]));
    mf_insert_operand(f, inst, end, mf_with_flags(value, is_def ? MF_IMPLICIT | MF_DEF : MF_IMPLICIT));
    mf_repair_operand_liveness(f, mf_operand_of(f, inst, end));
  }
}

static void set_opcode(mf_change *change, mf_inst inst, mf_opcode opcode) {
  mf_function *f = change->f;
  mf_note_departure(change, inst);
  mf_set_opcode_of_access(f, inst, opcode);
  for (unsigned index = 0; index < mf_opcode_operand_count(opcode); index++)
    mf_apply_constraints(f, inst, index);
  add_implied(f, inst, mf_opcode_implicit_defs(opcode), true);
  add_implied(f, inst, mf_opcode_implicit_uses(opcode), false);
  mf_note_arrival(change, inst);
}

static void erase(mf_change *change, mf_inst inst) {
  mf_note_departure(change, inst);
  mf_erase(change->f, inst);
}

// An erased instruction still knows the one that followed it. The first learns the answer, for the next
// asker.
static mf_place surviving_place(mf_function *f, mf_place place) {
  mf_inst survivor = place.before;
  while (survivor && !mf_inst_at(f, survivor)->block)
    survivor = mf_inst_at(f, survivor)->next;
  if (survivor != place.before)
    mf_inst_at(f, place.before)->next = survivor;
  return survivor ? mf_before(f, survivor) : mf_block_end(place.block);
}

static bool is_rewritten(const mf_change *change, mf_reg reg) {
  MF_EACH_ITEM (write, change->writes)
    if (write->value.reg == reg)
      return true;
  return false;
}

static void add_loss(mf_change *change, mf_operand def) {
  const mf_function *f = change->f;
  mf_touch loss = {.value = *mf_value_of(f, def), .place = mf_after(f, mf_owner_of(f, def))};
  while (mf_is_to_depart(change, loss.place.before) && !mf_is_to_be_erased(change, loss.place.before))
    loss.place = mf_after(f, loss.place.before);
  MF_PUSH(f->arena, change->losses, loss);
}

// Most losses leave nothing to repair: that of a register's only definition, or of a physical write whose
// readers are gone. The checks have seen to it that any other is dropped on purpose, or has a stand-in.
static bool needs_repair(const mf_change *change, mf_operand def) {
  const mf_function *f = change->f;
  mf_reg reg = mf_reg_of(f, def);
  if (mf_is_virtual(reg))
    return !mf_only_def(f, reg) && !is_rewritten(change, reg);
  // A successor may list $scc without reading it.
  return !mf_has_flag(f, def, MF_DEAD) && !mf_is_exec(reg) &&
         (reg == MF_REG_SCC || mf_is_marked(&change->dropped_writes, def) || mf_has_stand_in(change, def));
}

static void note_loss(mf_change *change, mf_operand def) {
  if (needs_repair(change, def))
    add_loss(change, def);
}

// A reserved register may be read by what no operand shows.
static bool is_unused(mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if (mf_is_write(mf_value_of(f, operand)) &&
          (mf_is_reserved(f, mf_reg_of(f, operand)) || mf_has_reader(f, operand)))
        return false;
  return true;
}

static void erase_if_unused(mf_change *change, mf_inst inst) {
  mf_function *f = change->f;
  if (!mf_inst_at(f, inst)->block || mf_inst_at(f, inst)->leader || !mf_is_removable(f, inst) ||
      !is_unused(f, inst))
    return;
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_is_write(mf_value_of(f, operand)))
      note_loss(change, operand);
  erase(change, inst);
}

// Places are named by the instructions after them, which may move too. So among several edits, a marker holds
// the place of a move until all are placed.
static void move(mf_change *change, const mf_edit *edit) {
  mf_function *f = change->f;
  mf_note_departure(change, edit->inst);
  mf_move(f, edit->inst, edit->number ? mf_before(f, edit->number) : edit->place);
  if (edit->number)
    mf_erase(f, edit->number);
  mf_note_arrival(change, edit->inst);
}

static void hold_place(mf_change *change, mf_edit *edit) {
  if (change->edits.count == 1)
    return;
  edit->number = mf_new_inst(change->f, mf_is_phi(change->f, edit->inst) ? MF_OP_PHI : MF_OP_KILL, NULL, 0);
  mf_insert(change->f, edit->place, edit->number);
}

static mf_inst copy_at(mf_change *change, mf_place place, mf_reg to, mf_reg from) {
  mf_inst copy = MF_BUILD(change->f, place, change->origin, MF_OP_COPY, mf_def(to), mf_use(from));
  mf_note_arrival(change, copy);
  return copy;
}

static void preserve_scc(mf_change *change, mf_inst first, mf_inst last) {
  mf_function *f = change->f;
  mf_reg saved = mf_new_vreg(f, MF_CLASS_SReg_32_XM0);
  mf_repair_inst_liveness(f, copy_at(change, mf_before(f, first), saved, MF_REG_SCC));
  copy_at(change, mf_after(f, last), MF_REG_SCC, saved);
}

static void add(mf_change *change, mf_edit *edit) {
  mf_function *f = change->f;
  switch (edit->kind) {
  case MF_EDIT_INSERT:
    mf_insert(f, edit->place, edit->inst);
    mf_note_arrival(change, edit->inst);
    break;
  case MF_EDIT_MOVE: hold_place(change, edit); break;
  case MF_EDIT_SET_OPERAND: set_operand(change, edit); break;
  case MF_EDIT_SET_FLAGS:
  case MF_EDIT_CLEAR_FLAGS:
    mf_set_flags(f, edit->operand, edit->number, edit->kind == MF_EDIT_SET_FLAGS);
    f->version++; // no analysis reads `killed` or `dead`, but what a spec remembers may
    break;
  case MF_EDIT_END_BLOCK: MF_PUSH(f->arena, change->block_ends, edit->inst); break;
  default: break;
  }
}

// The first write of a new register starts it, even if that writes only a part.
static void start_new_vregs(mf_change *change) {
  mf_function *f = change->f;
  MF_EACH_ITEM (vreg, change->new_vregs) {
    mf_operand def = mf_vreg_at(f, *vreg)->defs.first;
    if (mf_value_of(f, def)->subreg)
      mf_set_flags(f, def, MF_UNDEF, true);
  }
}

static bool is_read_again(const mf_change *change, const mf_touch *touch) {
  MF_EACH_ITEM (read, change->reads)
    if (read != touch && mf_values_overlap(change->f, &read->value, &touch->value))
      return true;
  return false;
}

// A last read that rises in its block is still the last, unless it passes another.
static bool rises_past_no_read(const mf_change *change, const mf_touch *read) {
  mf_function *f = change->f;
  mf_operand seen = read->value.seen_at;
  mf_place old = mf_place_of(f, seen);
  return mf_is_read(&read->value) && mf_only_def(f, read->value.reg) && old.block == read->place.block &&
         mf_next_access(f, (mf_track){read->value.reg, MF_ALL_LANES}, MF_USES, mf_position_at(read->place))
                 .operand == seen;
}

static bool is_carried_over(const mf_change *change, const mf_touch *touch) {
  const mf_function *f = change->f;
  mf_operand seen = touch->value.seen_at;
  mf_inst old = mf_owner_of(f, seen);
  unsigned flags = touch->value.flags;
  unsigned old_flags = mf_value_of(f, seen)->flags;
  return mf_is_to_be_erased(change, old) && !mf_is_phi(f, old) && !mf_is_phi(f, touch->inst) &&
         mf_values_equal(&touch->value, mf_value_of(f, seen)) &&
         !((flags ^ old_flags) & (MF_DEF | MF_UNDEF | MF_INTERNAL)) &&
         !(flags & ~old_flags & (MF_KILLED | MF_DEAD)) &&
         (mf_same_place(mf_gap_at(change, touch->place), mf_gap_at(change, mf_before(f, old))) ||
          rises_past_no_read(change, touch)) &&
         !(flags & (MF_KILLED | MF_DEAD) && is_read_again(change, touch));
}

// A tuple in place of the registers that the erased instruction named one by one.
static bool joins_old_reads(const mf_change *change, const mf_touch *read) {
  const mf_function *f = change->f;
  mf_reg tuple = read->value.reg;
  if (!mf_is_physical(tuple) || read->value.flags & (MF_DEF | MF_KILLED) || !change->origin ||
      !mf_is_to_be_erased(change, change->origin) ||
      !mf_same_place(mf_gap_at(change, read->place), mf_gap_at(change, mf_before(f, change->origin))))
    return false;
  mf_unit end = mf_reg_infos[tuple].first_unit;
  bool is_read = false;
  MF_EACH_OPERAND (operand, f, change->origin) {
    mf_reg part = mf_has_flag(f, operand, MF_DEF) ? 0 : mf_reg_of(f, operand);
    if (mf_is_physical(part) && part != tuple && mf_reg_infos[part].first_unit == end) {
      end += mf_reg_infos[part].unit_count;
      is_read |= mf_is_read(mf_value_of(f, operand));
    }
  }
  return is_read && end >= mf_reg_infos[tuple].first_unit + mf_reg_infos[tuple].unit_count;
}

static void find_carried_over(const mf_change *change, const mf_touches *touches) {
  MF_EACH_ITEM (touch, *touches)
    touch->is_carried_over =
        touch->value.seen_at ? is_carried_over(change, touch) : joins_old_reads(change, touch);
}

static void repair_liveness_of_inserted(const mf_change *change, const mf_touches *touches) {
  MF_EACH_ITEM (touch, *touches)
    if (change->edits.items[touch->edit].kind == MF_EDIT_INSERT && !touch->is_carried_over)
      mf_repair_operand_liveness(change->f, touch->operand);
}

static void repair_liveness(mf_function *f, const mf_edit *edit) {
  if (!mf_inst_at(f, edit->inst)->block || mf_is_debug(f, edit->inst))
    return;
  if (edit->kind == MF_EDIT_INSERT)
    mf_update_properties(f, edit->inst);
  else if (edit->kind == MF_EDIT_MOVE)
    mf_repair_inst_liveness(f, edit->inst);
  else if (edit->kind == MF_EDIT_SET_OPERAND ||
           (edit->kind == MF_EDIT_CLEAR_FLAGS && edit->number & MF_UNDEF))
    mf_repair_operand_liveness(f, edit->operand);
}

static bool is_in_bundle(const mf_function *f, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  return data->block && (data->leader || data->next_member) && !mf_is_debug(f, inst);
}

static void renew_bundles(const mf_change *change) {
  if (mf_has_edit(change, MF_EDIT_SET_OPERAND) || mf_has_edit(change, MF_EDIT_SET_OPCODE))
    MF_EACH_ITEM (edit, change->edits)
      if ((edit->kind == MF_EDIT_SET_OPERAND || edit->kind == MF_EDIT_SET_OPCODE) &&
          is_in_bundle(change->f, edit->inst))
        mf_renew_bundle(change->f, edit->place.before);
}

void mf_make_edits(mf_change *change) {
  mf_function *f = change->f;
  if (mf_has_edit(change, MF_EDIT_INSERT)) {
    find_carried_over(change, &change->reads);
    find_carried_over(change, &change->writes);
  }
  MF_EACH_ITEM (def, change->lost_defs)
    note_loss(change, *def);
  MF_EACH_ITEM (entry, change->classes)
    mf_set_class(f, entry->vreg, entry->class);
  MF_EACH_ITEM (block, change->new_blocks)
    mf_note_new_block(change, *block);
  MF_EACH_ITEM (edit, change->edits)
    add(change, edit);
  MF_EACH_ITEM (edit, change->edits) {
    if (edit->restore_scc_after)
      preserve_scc(change, edit->inst, edit->restore_scc_after);
    if (edit->kind == MF_EDIT_MOVE)
      move(change, edit);
  }
  MF_EACH_EDIT (edit, change, MF_EDIT_ERASE)
    erase(change, edit->inst);
  start_new_vregs(change);
  MF_EACH_ITEM (edit, change->edits)
    repair_liveness(f, edit);
  repair_liveness_of_inserted(change, &change->writes);
  repair_liveness_of_inserted(change, &change->reads);
  // Adding an operand renumbers the others, so this waits until no edit names one any more.
  MF_EACH_EDIT (edit, change, MF_EDIT_SET_OPCODE)
    if (mf_is_placed(f, edit->inst))
      set_opcode(change, edit->inst, (mf_opcode)edit->number);
  renew_bundles(change);
  MF_EACH_EDIT (edit, change, MF_EDIT_ERASE_IF_UNUSED)
    erase_if_unused(change, edit->inst);
  while (change->losses.count) {
    mf_touch loss = MF_POP(change->losses);
    mf_repair_after_lost_def(f, loss.value, surviving_place(f, loss.place));
  }
}
