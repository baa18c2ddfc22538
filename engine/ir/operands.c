// Operands, and the lists that join them to their virtual registers, which are LLVM's use-def chains.
//
// An operand links only to the next one, which keeps it small. Most lists are short, so the previous operand
// is found by a search. Once a function's searches have cost as much as linking all its lists backwards
// would, that is done, and `previous_operands` is kept up to date from then on. So an edit takes amortised
// constant time.
#include "ir/links.h"

static inline void note_flags(mf_vreg_data *vreg, const mf_value *value) {
  vreg->may_be |= (value->flags & (MF_KILLED | MF_DEAD)) | MF_EDITED;
  vreg->may_be_written_in_parts |= value->subreg && value->flags & MF_DEF;
}

static inline void add_to_filters(mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  unsigned filter = 0;
  if (value->kind == MF_VALUE_REG_MASK)
    filter = (MF_FILTER_SCC | MF_FILTER_VCC | MF_FILTER_OTHERS) << MF_FILTER_WRITE_SHIFT;
  else if (value->kind == MF_VALUE_REG && mf_is_physical(value->reg))
    filter = (unsigned)mf_filter_of(value->reg) << (value->flags & MF_DEF ? MF_FILTER_WRITE_SHIFT : 0);
  else
    return;
  mf_inst_data *owner = mf_inst_at(f, mf_owner_of(f, operand));
  owner->filter |= filter;
  mf_block_at(f, owner->block)->filter |= filter;
  f->filter |= filter;
}

// The list in which the operand belongs, or NULL. It also records the flags in the register.
static inline mf_operand_list *list_of(mf_function *f, mf_operand operand) {
  const mf_operand_data *data = mf_operand_at(f, operand);
  if (data->value.kind != MF_VALUE_REG || !mf_is_virtual(data->value.reg) ||
      !mf_inst_at(f, data->inst)->block)
    return NULL;
  mf_vreg_data *vreg = mf_vreg_at(f, data->value.reg);
  note_flags(vreg, &data->value);
  if (mf_is_debug(f, data->inst))
    return &mf_writable_extras(f, data->value.reg)->debug_uses;
  return data->value.flags & MF_DEF ? &vreg->defs : &vreg->uses;
}

static void link_backwards(mf_function *f, const mf_operand_list *list) {
  for (mf_operand operand = list->first; operand != list->last; operand = mf_operand_at(f, operand)->next)
    f->previous_operands.items[mf_operand_at(f, operand)->next] = operand;
}

static void link_all_backwards(mf_function *f) {
  MF_EXTEND(f->arena, f->previous_operands, f->operands.count);
  MF_EACH_ITEM (vreg, f->vregs) {
    link_backwards(f, &vreg->defs);
    link_backwards(f, &vreg->uses);
  }
  MF_EACH_ITEM (extras, f->vreg_extras)
    link_backwards(f, &extras->debug_uses);
}

// None for the first of the list.
static mf_operand previous_in(mf_function *f, const mf_operand_list *list, mf_operand operand) {
  if (operand == list->first)
    return 0;
  if (f->previous_operands.count)
    return f->previous_operands.items[operand];
  mf_operand previous = list->first;
  for (; mf_operand_at(f, previous)->next != operand; previous = mf_operand_at(f, previous)->next)
    f->list_search_steps++;
  if (f->list_search_steps > f->operands.count)
    link_all_backwards(f);
  return previous;
}

static void note_previous(mf_function *f, mf_operand previous, mf_operand operand) {
  MF_EXTEND(f->arena, f->previous_operands, f->operands.count);
  f->previous_operands.items[operand] = previous;
}

// Makes `next` follow `previous`. None stands for the list's start or end.
static inline void chain(mf_function *f, mf_operand_list *list, mf_operand previous, mf_operand next) {
  *(previous ? &mf_operand_at(f, previous)->next : &list->first) = next;
  if (!next)
    list->last = previous;
  else if (f->previous_operands.count)
    note_previous(f, previous, next);
}

static inline void enlist(mf_function *f, mf_operand_list *list, mf_operand operand) {
  if (!list)
    return;
  chain(f, list, list->last, operand);
  mf_operand_at(f, operand)->next = 0;
  list->last = operand;
  list->count++;
}

static void delist(mf_function *f, mf_operand_list *list, mf_operand operand) {
  if (!list)
    return;
  chain(f, list, previous_in(f, list, operand), mf_operand_at(f, operand)->next);
  list->count--;
}

void mf_list_operands(mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst) {
    mf_operand_list *list = list_of(f, operand);
    if (list)
      enlist(f, list, operand);
    else
      add_to_filters(f, operand);
  }
}

void mf_unlist_operands(mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst)
    delist(f, list_of(f, operand), operand);
}

static void tell_of_operand(mf_function *f, mf_operand operand, bool arrived) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  if (f->observer && mf_inst_at(f, inst)->block && !mf_is_debug(f, inst))
    f->observer(f, operand, arrived);
}

void mf_tell_observer(mf_function *f, mf_inst inst, bool arrived) {
  f->version++;
  mf_note_edit(f, inst);
  if (!f->observer)
    return;
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      tell_of_operand(f, operand, arrived);
}

void mf_set_value(mf_function *f, mf_operand operand, mf_value value) {
  // A PHI's label says where the input before it is read, so that moves too.
  bool moves_input = mf_is_phi(f, mf_operand_at(f, operand)->inst) && mf_index_of(f, operand) > 0;
  if (moves_input)
    tell_of_operand(f, operand - 1, false);
  tell_of_operand(f, operand, false);
  mf_operand_list *old_list = list_of(f, operand);
  mf_operand_at(f, operand)->value = value;
  add_to_filters(f, operand);
  mf_operand_list *new_list = list_of(f, operand);
  if (new_list != old_list) {
    delist(f, old_list, operand);
    enlist(f, new_list, operand);
  }
  tell_of_operand(f, operand, true);
  if (moves_input)
    tell_of_operand(f, operand - 1, true);
  mf_note_edit(f, mf_operand_at(f, operand)->inst);
  f->version++;
}

void mf_set_flags(mf_function *f, mf_operand operand, unsigned flags, bool on) {
  mf_value value = *mf_value_of(f, operand);
  unsigned changed = flags & (on ? ~value.flags : value.flags);
  value.flags ^= changed;
  // No analysis looks at the other flags.
  if (changed & (MF_DEF | MF_UNDEF | MF_INTERNAL) && mf_inst_at(f, mf_operand_at(f, operand)->inst)->block) {
    mf_set_value(f, operand, value);
    return;
  }
  mf_operand_at(f, operand)->value = value;
  if (changed)
    mf_note_edit(f, mf_operand_at(f, operand)->inst);
  if (mf_is_virtual(mf_reg_of(f, operand)))
    note_flags(mf_vreg_at(f, value.reg), &value);
}

static void rename_list(mf_function *f, const mf_operand_list *list, mf_reg to) {
  while (list->first) {
    mf_value value = *mf_value_of(f, list->first);
    value.reg = to;
    if (mf_is_physical(to) && value.subreg) {
      value.reg = mf_reg_part(to, value.subreg);
      value.subreg = 0;
      value.flags &= value.flags & MF_DEF ? ~MF_UNDEF : ~0;
    }
    mf_set_value(f, list->first, value);
  }
}

void mf_rename(mf_function *f, mf_reg from_vreg, mf_reg to) {
  if (from_vreg == to)
    return;
  rename_list(f, &mf_vreg_at(f, from_vreg)->defs, to);
  rename_list(f, &mf_vreg_at(f, from_vreg)->uses, to);
  if (mf_extras_of(f, from_vreg)->debug_uses.count)
    rename_list(f, &mf_writable_extras(f, from_vreg)->debug_uses, to);
}

// The operand takes another number, and keeps its position in its list. The slot that it leaves is spare.
static void renumber(mf_function *f, mf_operand from, mf_operand to) {
  mf_operand_data data = *mf_operand_at(f, from);
  *mf_operand_at(f, to) = data;
  mf_operand_at(f, from)->value = mf_imm(0);
  mf_operand_list *list = list_of(f, to);
  if (list) {
    chain(f, list, previous_in(f, list, from), to);
    chain(f, list, to, data.next);
  }
}

// Spare slots follow an instruction's operands and bear its number. Doubling them keeps appends cheap.
static void make_room(mf_function *f, mf_inst inst) {
  mf_inst_data *data = mf_inst_at(f, inst);
  mf_operand end = data->first_operand + data->operand_count;
  if (end < f->operands.count && mf_operand_at(f, end)->inst == inst)
    return;
  mf_operand first = f->operands.count;
  MF_EXTEND(f->arena, f->operands, first + 2 * (size_t)data->operand_count + 1);
  for (mf_operand spare = first; spare < f->operands.count; spare++)
    *mf_operand_at(f, spare) = (mf_operand_data){.value = mf_imm(0), .inst = inst};
  for (unsigned index = 0; index < data->operand_count; index++)
    renumber(f, data->first_operand + index, first + index);
  data->first_operand = first;
}

// Ties to the operands from `index` on follow them by `step`.
static void shift_ties(mf_function *f, mf_inst inst, unsigned index, int step) {
  MF_EACH_OPERAND (operand, f, inst) {
    mf_value *value = &mf_operand_at(f, operand)->value;
    if (value->tied > index)
      value->tied = (uint8_t)(value->tied + step);
  }
}

void mf_insert_operand(mf_function *f, mf_inst inst, unsigned index, mf_value value) {
  mf_tell_observer(f, inst, false);
  make_room(f, inst);
  mf_inst_data *data = mf_inst_at(f, inst);
  if (index < data->operand_count)
    shift_ties(f, inst, index, 1);
  mf_operand inserted = data->first_operand + index;
  for (mf_operand slot = data->first_operand + data->operand_count++; slot > inserted; slot--)
    renumber(f, slot - 1, slot);
  mf_operand_at(f, inserted)->value = value;
  enlist(f, list_of(f, inserted), inserted);
  add_to_filters(f, inserted);
  mf_tell_observer(f, inst, true);
}

void mf_remove_operand(mf_function *f, mf_inst inst, unsigned index) {
  mf_tell_observer(f, inst, false);
  mf_inst_data *data = mf_inst_at(f, inst);
  mf_operand removed = data->first_operand + index;
  unsigned tied = mf_value_of(f, removed)->tied;
  if (tied)
    mf_operand_at(f, data->first_operand + tied - 1)->value.tied = 0;
  delist(f, list_of(f, removed), removed);
  mf_operand_at(f, removed)->value = mf_imm(0);
  data->operand_count--;
  for (mf_operand slot = removed; slot < data->first_operand + data->operand_count; slot++)
    renumber(f, slot + 1, slot);
  shift_ties(f, inst, index, -1);
  mf_tell_observer(f, inst, true);
}
