#include "ir/bundles.h"

#include "ir/links.h"

void mf_set_joins_previous(mf_function *f, mf_inst inst, bool joins) {
  if (joins == mf_joins_previous(f, inst))
    return;
  MF_EXTEND(f->arena, f->joins_previous, f->insts.count);
  f->joins_previous.items[inst] = joins;
}

mf_inst mf_open_leader(const mf_function *f, mf_inst inst) {
  if (!mf_is_placed(f, inst))
    return 0;
  while (mf_joins_previous(f, inst) && mf_inst_at(f, inst)->prev)
    inst = mf_inst_at(f, inst)->prev;
  return mf_next_joined(f, inst) ? inst : 0;
}

void mf_spread_members(mf_function *f, mf_inst leader) {
  mf_place end = mf_after(f, leader);
  mf_inst debug_after = mf_take_debug(f, end);
  mf_inst member = mf_inst_at(f, leader)->next_member;
  mf_tell_observer(f, leader, false);
  mf_inst_at(f, leader)->next_member = 0;
  mf_tell_observer(f, leader, true);
  while (member) {
    mf_inst_data *data = mf_inst_at(f, member);
    mf_inst next = data->next_member;
    data->leader = data->next_member = data->next = 0;
    data->filter = mf_inst_at(f, leader)->filter;
    mf_link_inst(f, end, member);
    mf_set_joins_previous(f, member, true);
    mf_tell_observer(f, member, true);
    member = next;
  }
  *mf_debug_slot(f, end) = mf_join_debug(f, mf_debug_at(f, end), debug_after);
}

static mf_inst attach(mf_function *f, mf_inst leader, mf_inst last, mf_inst member) {
  mf_inst_data *data = mf_inst_at(f, member);
  mf_inst_at(f, last)->next_member = member;
  mf_inst_at(f, leader)->filter |= data->filter;
  data->leader = leader;
  data->prev = data->next = 0;
  mf_set_joins_previous(f, member, false);
  return member;
}

// All the debug instructions between two members are members. Of those after the last, only the marked are.
static mf_inst attach_debug(mf_function *f, mf_inst leader, mf_inst last) {
  mf_place gap = mf_after(f, leader);
  for (mf_inst debug = 0;
       (debug = mf_debug_at(f, gap)) && (mf_joins_previous(f, gap.before) || mf_joins_previous(f, debug));) {
    mf_inst next = *mf_debug_slot(f, gap) = mf_inst_at(f, debug)->next;
    if (next)
      mf_inst_at(f, next)->prev = mf_inst_at(f, debug)->prev;
    last = attach(f, leader, last, debug);
  }
  return last;
}

void mf_gather_members(mf_function *f, mf_inst leader) {
  mf_tell_observer(f, leader, false);
  for (mf_inst member = mf_next_joined(f, leader); member; member = mf_next_joined(f, member))
    mf_tell_observer(f, member, false);
  mf_inst last = attach_debug(f, leader, leader);
  for (mf_inst member = 0; (member = mf_next_joined(f, leader));) {
    mf_chain(f, mf_inst_at(f, leader)->block, leader, mf_inst_at(f, member)->next);
    last = attach_debug(f, leader, attach(f, leader, last, member));
  }
  mf_tell_observer(f, leader, true);
}

void mf_set_operand_count(mf_function *f, mf_inst inst, unsigned count) {
  mf_tell_observer(f, inst, false);
  mf_unlist_operands(f, inst);
  mf_inst_at(f, inst)->operand_count = count;
  mf_list_operands(f, inst);
  mf_tell_observer(f, inst, true);
}

void mf_give_operands(mf_function *f, mf_inst inst, const mf_value *values, unsigned count) {
  mf_inst_at(f, inst)->first_operand = f->operands.count;
  for (unsigned index = 0; index < count; index++)
    MF_PUSH(f->arena, f->operands, (mf_operand_data){.value = values[index], .inst = inst});
  mf_set_operand_count(f, inst, count);
}
