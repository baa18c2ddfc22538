// Collecting a change, and the verdict on it.
#include "edit/pending.h"

#include "edit/memory_operands.h"
#include "mir/mir.h"

void mf_mark_node(mf_change *change, mf_node_set *set, uint32_t node) {
  if (node / 64 >= set->bits.count)
    MF_EXTEND(change->f->arena, set->bits, 2 * mf_bitset_words(node + 1));
  mf_bit_set(set->bits.items, node);
  MF_PUSH(change->f->arena, set->members, node);
}

static inline void empty(mf_node_set *set) {
  while (set->members.count)
    set->bits.items[MF_POP(set->members) / 64] = 0;
}

static void forget(mf_change *change) {
  empty(&change->erased_insts);
  empty(&change->departing_insts);
  empty(&change->replaced_operands);
  empty(&change->implied_writes);
  empty(&change->dropped_writes);
  empty(&change->searched_merges);
  empty(&change->safe_loads);
  empty(&change->kept_vregs);
  change->edits.count = change->classes.count = change->new_vregs.count = change->new_blocks.count = 0;
  change->reads.count = change->writes.count = change->lost_defs.count = 0;
  change->relocations.count = change->kept_physical.count = 0;
  change->edit_kinds = 0;
  change->drops_writes = change->writes_exec = false;
  change->has_kept_registers = false;
}

void mf_change_abandon(mf_change *change) {
  mf_function *f = change->f;
  while (change->new_vregs.count && MF_POP(change->new_vregs) == MF_FIRST_VREG + f->vregs.count - 1)
    f->next_vreg_number = MF_POP(f->vregs).number;
  while (change->new_blocks.count) {
    mf_block block = MF_POP(change->new_blocks);
    mf_erase_block(f, block);
    f->next_block_number -= f->next_block_number == mf_block_at(f, block)->number + 1;
  }
  forget(change);
}

static bool is_empty(const mf_change *change) {
  return !change->edits.count && !change->classes.count && !change->new_vregs.count &&
         !change->new_blocks.count && !change->drops_writes && !change->safe_loads.members.count;
}

static mf_change *change_of(mf_function *f) {
  if (!f->change) {
    f->change = MF_NEW(f->arena, mf_change, 1);
    f->change->f = f;
    f->change->message.arena = f->change->apart.arena = f->change->forms.arena = f->arena;
  }
  return f->change;
}

mf_change *mf_change_begin(mf_function *f, mf_inst origin) {
  mf_change *change = change_of(f);
  if (!is_empty(change))
    mf_change_abandon(change);
  change->serial++;
  change->origin = origin;
  change->verdict = MF_COMMITTED;
  return change;
}

mf_reg mf_change_new_vreg(mf_change *change, mf_class class) {
  MF_PUSH(change->f->arena, change->new_vregs, mf_new_vreg(change->f, class));
  return MF_LAST(change->new_vregs);
}

mf_block mf_change_new_block(mf_change *change, mf_block prev) {
  MF_PUSH(change->f->arena, change->new_blocks, mf_new_block(change->f, prev));
  return MF_LAST(change->new_blocks);
}

static inline mf_edit *add_edit(mf_change *change, mf_edit_kind kind, mf_inst inst) {
  change->edit_kinds |= 1U << kind;
  MF_PUSH(change->f->arena, change->edits, (mf_edit){.kind = kind, .inst = inst});
  return &MF_LAST(change->edits);
}

// An edit of an instruction that is in a block, to take effect there. NULL if it is not.
static mf_edit *add_edit_of(mf_change *change, mf_edit_kind kind, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(change->f, inst);
  if (!data->block) {
    mf_refuse_inst(change, data->opcode, "has been erased");
    return NULL;
  }
  mf_edit *edit = add_edit(change, kind, inst);
  edit->place = mf_before(change->f, data->leader ? data->leader : inst);
  return edit;
}

static bool is_spelled(const mf_function *f, const mf_value *write, const mf_value *values, unsigned count) {
  if (!(write->flags & MF_IMPLICIT))
    return true;
  for (unsigned index = 0; index < count; index++)
    if (mf_is_write(&values[index]) && mf_implied_reg(f, values[index].reg) == mf_implied_reg(f, write->reg))
      return true;
  return false;
}

// A write of the same part as the operand that it was copied from is still the first of its register.
static inline void inherit_undef(const mf_function *f, mf_value *value) {
  const mf_value *seen = mf_value_of(f, value->subreg && mf_is_write(value) ? value->seen_at : 0);
  if (mf_is_write(seen) && mf_values_equal(seen, value))
    value->flags |= seen->flags & MF_UNDEF;
}

mf_inst mf_change_insert(mf_change *change, mf_place place, mf_opcode opcode, const mf_value *values,
                         unsigned count) {
  mf_function *f = change->f;
  mf_inst inst = mf_describe(f, change->origin, opcode, values, count);
  MF_EACH_OPERAND (operand, f, inst) {
    mf_value *value = &mf_operand_at(f, operand)->value;
    if (!mf_is_write(value))
      continue;
    inherit_undef(f, value);
    if (!is_spelled(f, value, values, count))
      mf_mark_node(change, &change->implied_writes, operand);
  }
  add_edit(change, MF_EDIT_INSERT, inst)->place = place;
  return inst;
}

void mf_change_erase(mf_change *change, mf_inst inst) {
  if (mf_is_to_be_erased(change, inst) || !add_edit_of(change, MF_EDIT_ERASE, inst))
    return;
  mf_mark_node(change, &change->erased_insts, inst);
  mf_mark_node(change, &change->departing_insts, inst);
}

void mf_change_drop_write(mf_change *change, mf_operand def) {
  mf_mark_node(change, &change->dropped_writes, def);
  change->drops_writes = true;
}

void mf_change_no_alias(mf_change *change, mf_inst a, mf_inst b) {
  *mf_map_slot(&change->apart, mf_pair(a < b ? a : b, a < b ? b : a)) = change->serial;
}

void mf_change_cannot_fault(mf_change *change, mf_inst load) {
  mf_mark_node(change, &change->safe_loads, load);
}

void mf_change_erase_if_unused(mf_change *change, mf_inst inst) {
  add_edit(change, MF_EDIT_ERASE_IF_UNUSED, inst);
}

void mf_change_move(mf_change *change, mf_inst inst, mf_place place) {
  if (mf_move_of(change, inst)) {
    mf_refuse_inst(change, mf_opcode_of(change->f, inst), "is moved twice");
  } else if (add_edit_of(change, MF_EDIT_MOVE, inst)) {
    MF_LAST(change->edits).place = place;
    mf_mark_node(change, &change->departing_insts, inst);
  }
}

void mf_change_set_operand(mf_change *change, mf_operand operand, mf_value value) {
  const mf_function *f = change->f;
  mf_inst inst = mf_operand_at(f, operand)->inst;
  const mf_value *old = mf_value_of(f, operand);
  if (value.kind == MF_VALUE_REG) {
    unsigned role = MF_DEF | MF_IMPLICIT | MF_EARLY_CLOBBER | MF_DEBUG_USE;
    value.flags = (uint16_t)((value.flags & ~role) | (old->flags & role));
    value.tied = old->tied;
    inherit_undef(f, &value);
  } else if (old->flags & (MF_DEF | MF_IMPLICIT) || old->tied) {
    mf_refuse_inst(change, mf_opcode_of(f, inst), "needs a register there");
  }
  mf_mark_node(change, &change->replaced_operands, operand);
  mf_edit *edit = add_edit_of(change, MF_EDIT_SET_OPERAND, inst);
  if (edit) {
    edit->operand = operand;
    edit->value = value;
  }
}

bool mf_has_implied(const mf_function *f, mf_inst inst, mf_reg reg, bool is_def) {
  MF_EACH_OPERAND (operand, f, inst)
    if (mf_has_flag(f, operand, MF_IMPLICIT) && mf_has_flag(f, operand, MF_DEF) == is_def &&
        mf_implied_reg(f, mf_reg_of(f, operand)) == mf_implied_reg(f, reg))
      return true;
  return false;
}

void mf_change_set_opcode(mf_change *change, mf_inst inst, mf_opcode opcode) {
  mf_edit *edit = add_edit_of(change, MF_EDIT_SET_OPCODE, inst);
  if (edit)
    edit->number = opcode;
}

void mf_change_set_flags(mf_change *change, mf_operand operand, unsigned flags, bool on) {
  mf_edit *edit =
      add_edit(change, on ? MF_EDIT_SET_FLAGS : MF_EDIT_CLEAR_FLAGS, mf_operand_at(change->f, operand)->inst);
  edit->operand = operand;
  edit->number = flags;
}

void mf_change_set_class(mf_change *change, mf_reg vreg, mf_class class) {
  MF_PUSH(change->f->arena, change->classes, (mf_new_class){.vreg = vreg, .class = class});
}

void mf_change_end_block(mf_change *change, mf_inst inst) { add_edit(change, MF_EDIT_END_BLOCK, inst); }

// False if an earlier refusal stands.
static bool start_refusal(mf_change *change, mf_verdict verdict) {
  if (change->verdict != MF_COMMITTED)
    return false;
  change->verdict = verdict;
  change->message.count = 0;
  return true;
}

bool mf_refuse_change(mf_change *change, mf_verdict verdict, const char *reason) {
  if (start_refusal(change, verdict))
    mf_put(&change->message, reason);
  return false;
}

bool mf_refuse_value(mf_change *change, mf_verdict verdict, mf_value culprit, const char *reason) {
  if (start_refusal(change, verdict)) {
    culprit.flags = culprit.tied = 0;
    mf_print_value(change->f, culprit, &change->message);
    mf_putf(&change->message, " %s", reason);
  }
  return false;
}

bool mf_refuse_inst(mf_change *change, mf_opcode opcode, const char *reason) {
  return mf_refuse_inst_as(change, MF_REFUSED_MALFORMED, opcode, reason);
}

bool mf_refuse_inst_as(mf_change *change, mf_verdict verdict, mf_opcode opcode, const char *reason) {
  if (start_refusal(change, verdict))
    mf_putf(&change->message, "%.*s %s", MF_TEXT_ARGS(mf_target_name(MF_NAMES_OPCODE, opcode)), reason);
  return false;
}

// The relocations of one new instruction follow each other.
static void describe_new_accesses(mf_change *change) {
  mf_function *f = change->f;
  for (uint32_t index = 0; index < change->relocations.count;) {
    mf_inst heir = change->relocations.items[index].new;
    change->scratch.count = 0;
    for (; index < change->relocations.count && change->relocations.items[index].new == heir; index++)
      MF_PUSH(f->arena, change->scratch, change->relocations.items[index].old);
    if (!mf_is_placed(f, heir) && !mf_inst_at(f, heir)->accesses)
      mf_inherit_accesses(f, heir, change->scratch.items, change->scratch.count);
  }
}

static bool passes_checks(mf_change *change) {
  mf_list_touches(change);
  mf_list_relocations(change);
  describe_new_accesses(change);
  return mf_check_legal(change) && mf_check_reads(change) && mf_check_writes(change) &&
         mf_check_state(change) && mf_check_effects(change) && mf_check_clobbers(change);
}

static bool check_and_make(mf_change *change) {
  if (!mf_check_fit(change))
    return false;
  bool is_reencoding = mf_is_reencoding(change);
  if (!(is_reencoding ? mf_check_legal(change) : passes_checks(change)))
    return false;
  (is_reencoding ? mf_make_reencoding : mf_make_edits)(change);
  return true;
}

void mf_change_list_fates(const mf_change *change, mf_arena *arena, mf_inst_fates *fates) {
  MF_EACH_ITEM (edit, change->edits) {
    mf_inst_fate item = {edit->kind == MF_EDIT_INSERT ? MF_IS_INSERTED : MF_IS_EDITED, edit->inst};
    if (edit->kind == MF_EDIT_ERASE || edit->kind == MF_EDIT_ERASE_IF_UNUSED)
      item.fate = MF_IS_ERASED;
    MF_PUSH(arena, *fates, item);
  }
}

mf_verdict mf_change_commit(mf_change *change) {
  // A clause that only sets facts makes such a change, and some do so at every instruction.
  if (is_empty(change))
    return change->verdict;
  if (change->verdict == MF_COMMITTED && check_and_make(change))
    forget(change);
  else
    mf_change_abandon(change);
  return change->verdict;
}

const char *mf_change_refusal(const mf_change *change, mf_arena *arena) {
  return mf_copy_text(arena, mf_buffer_text(&change->message));
}
