// Finds the old instructions whose work a new one takes over. A change does not say which those are, but it
// shows: they are erased for it, or lend it operands, or compute a value that it no longer reads.
#include "analysis/active_lanes.h"
#include "analysis/values.h"
#include "edit/pending.h"

// A pattern is a few instructions deep. What lies behind a value that is simply dropped is endless.
enum { MOST_DEPTH = 4, MOST_ANCESTORS = 32 };

static bool is_ancestor(const mf_change *change, mf_inst inst) {
  MF_EACH_ITEM (ancestor, change->ancestors)
    if (*ancestor == inst)
      return true;
  return false;
}

static void add_ancestor(mf_change *change, mf_inst inst) {
  if (mf_is_placed(change->f, inst) && !is_ancestor(change, inst))
    MF_PUSH(change->f->arena, change->ancestors, inst);
}

static void mark_kept_registers(mf_change *change) {
  if (change->has_kept_registers)
    return;
  change->has_kept_registers = true;
  MF_EACH_ITEM (read, change->reads)
    if (mf_is_virtual(read->value.reg))
      mf_mark_node(change, &change->kept_vregs, read->value.reg - MF_FIRST_VREG);
    else
      MF_PUSH(change->f->arena, change->kept_physical, read->value.reg);
}

bool mf_is_kept(mf_change *change, mf_reg reg) {
  mark_kept_registers(change);
  if (mf_is_virtual(reg))
    return mf_is_marked(&change->kept_vregs, reg - MF_FIRST_VREG);
  MF_EACH_ITEM (kept, change->kept_physical)
    if (mf_regs_overlap(*kept, reg))
      return true;
  return false;
}

// Whether the new code reads the very value that the operand does.
static bool is_value_kept(mf_change *change, mf_operand use) {
  mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, use);
  if (!mf_is_kept(change, value->reg) || mf_only_def(f, value->reg))
    return mf_is_kept(change, value->reg);
  MF_EACH_ITEM (read, change->reads) {
    mf_operand seen = read->value.seen_at;
    if (mf_values_overlap(f, &read->value, value) &&
        (!seen || seen == use ||
         mf_holds_same_value(f, *value, mf_place_of_value(f, seen), mf_place_of(f, use))))
      return true;
  }
  return false;
}

static void add_if_bypassed(mf_change *change, mf_operand use) {
  mf_function *f = change->f;
  const mf_value *value = mf_value_of(f, use);
  if (!mf_is_read(value) || mf_is_exec(value->reg) || value->reg == MF_REG_MODE || is_value_kept(change, use))
    return;
  mf_place place = mf_place_of(f, use);
  mf_operand def = mf_last_definition(f, *value, place);
  if (def && change->minds_masks && !mf_writes_all_lanes_for(f, def, place))
    change->masked_input = use;
  if (def && !mf_is_phi(f, mf_owner_of(f, def)))
    add_ancestor(change, mf_owner_of(f, def));
}

static mf_operand mention_in(const mf_function *f, mf_inst inst, const mf_value *value) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_values_overlap(f, mf_value_of(f, operand), value))
      return operand;
  return 0;
}

// Breadth first, so that the nearest come first. Given a value, it stops at the first new ancestor that names
// it, and gives that operand.
static mf_operand add_bypassed_inputs(mf_change *change, const mf_value *sought) {
  const mf_function *f = change->f;
  uint32_t next = 0;
  for (unsigned depth = 0; depth < MOST_DEPTH; depth++)
    for (uint32_t end = change->ancestors.count; next < end && change->ancestors.count < MOST_ANCESTORS;
         next++) {
      mf_inst inst = change->ancestors.items[next];
      MF_EACH_OPERAND (operand, f, mf_is_phi(f, inst) ? 0 : inst) {
        uint32_t count = change->ancestors.count;
        add_if_bypassed(change, operand);
        mf_operand mention =
            sought && change->ancestors.count > count ? mention_in(f, MF_LAST(change->ancestors), sought) : 0;
        if (mention)
          return mention;
      }
    }
  return 0;
}

mf_operand mf_mention_in_ancestors(mf_change *change, const mf_edit *erasure, const mf_value *value) {
  change->ancestors.count = change->masked_input = change->minds_masks = false;
  add_ancestor(change, erasure->inst);
  return add_bypassed_inputs(change, value);
}

// A result that is only read lends nothing, unless its instruction goes.
mf_inst mf_lender_of(const mf_change *change, const mf_value *value) {
  const mf_function *f = change->f;
  if (value->kind != MF_VALUE_REG || !value->seen_at)
    return 0;
  mf_inst lender = mf_owner_of(f, value->seen_at);
  return !mf_has_flag(f, value->seen_at, MF_DEF) || mf_is_to_be_erased(change, lender) ? lender : 0;
}

bool mf_borrows_from(const mf_change *change, mf_inst inst, mf_inst lender) {
  MF_EACH_OPERAND (operand, change->f, inst)
    if (mf_lender_of(change, mf_value_of(change->f, operand)) == lender)
      return true;
  return false;
}

static bool share_gap(const mf_change *change, const mf_edit *a, const mf_edit *b) {
  return a->place.block == b->place.block &&
         mf_same_place(mf_gap_at(change, a->place), mf_gap_at(change, b->place));
}

// The new instructions in one gap work together. They succeed an erased one that stood there or lends to
// them; and one that nothing succeeds in this way has gone into all of them.
static bool succeeds(const mf_change *change, const mf_edit *insertion, const mf_edit *erasure) {
  bool is_claimed = false;
  if (share_gap(change, insertion, erasure))
    return true;
  MF_EACH_ITEM (edit, change->edits) {
    if (edit->kind != MF_EDIT_INSERT)
      continue;
    bool borrows = mf_borrows_from(change, edit->inst, erasure->inst);
    if (borrows && share_gap(change, insertion, edit))
      return true;
    is_claimed |= borrows || share_gap(change, edit, erasure);
  }
  return !is_claimed;
}

static bool writes_in_gap(const mf_change *change, const mf_edit *insertion, const mf_value *value) {
  if (value->kind == MF_VALUE_REG && mf_is_new_vreg(change, value->reg))
    MF_EACH_ITEM (write, change->writes)
      if (write->value.reg == value->reg && share_gap(change, insertion, &change->edits.items[write->edit]))
        return true;
  return false;
}

static void add_lenders(mf_change *change, mf_inst inst) {
  MF_EACH_OPERAND (operand, change->f, inst)
    add_ancestor(change, mf_lender_of(change, mf_value_of(change->f, operand)));
}

const mf_ids *mf_ancestors_of(mf_change *change, const mf_edit *edit) {
  change->ancestors.count = change->masked_input = 0;
  change->minds_masks = mf_obeys_exec(change->f, edit->inst);
  if (edit->kind == MF_EDIT_SET_OPERAND)
    add_if_bypassed(change, edit->operand);
  if (edit->kind == MF_EDIT_INSERT)
    MF_EACH_ITEM (other, change->edits) {
      if (other->kind == MF_EDIT_ERASE && succeeds(change, edit, other))
        add_ancestor(change, other->inst);
      if (other->kind == MF_EDIT_SET_OPERAND && writes_in_gap(change, edit, &other->value))
        add_if_bypassed(change, other->operand);
    }
  add_bypassed_inputs(change, NULL);
  if (edit->kind == MF_EDIT_INSERT)
    add_lenders(change, edit->inst);
  return &change->ancestors;
}
