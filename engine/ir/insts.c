// Instructions, and their places in blocks.
#include "ir/bundles.h"
#include "ir/links.h"

enum { ORDER_STRIDE = 1 << 24 };

mf_inst mf_new_inst(mf_function *f, mf_opcode opcode, const mf_value *values, unsigned count) {
  mf_inst inst = f->insts.count;
  mf_operand first = f->operands.count;
  MF_RESERVE(f->arena, f->insts, (size_t)inst + 1);
  MF_RESERVE(f->arena, f->operands, (size_t)first + count);
  f->insts.items[f->insts.count++] =
      (mf_inst_data){.opcode = opcode, .operand_count = count, .first_operand = first};
  for (unsigned index = 0; index < count; index++)
    f->operands.items[first + index] = (mf_operand_data){.value = values[index], .inst = inst};
  f->operands.count += count;
  return inst;
}

// Gives a newly chained instruction its order. Where there is no room, it spreads out the shortest run of n
// instructions that spans more than n * n, which costs amortised logarithmic time (Dietz and Sleator).
static void assign_order(mf_function *f, mf_inst inst) {
  mf_inst prev = mf_inst_at(f, inst)->prev;
  uint64_t order = prev ? mf_inst_at(f, prev)->order : 0;
  uint64_t gaps = 2;
  mf_inst end = mf_inst_at(f, inst)->next;
  for (; end && mf_inst_at(f, end)->order - order <= gaps * gaps; end = mf_inst_at(f, end)->next)
    gaps++;
  uint64_t step = end ? (mf_inst_at(f, end)->order - order) / gaps : ORDER_STRIDE;
  for (; inst != end; inst = mf_inst_at(f, inst)->next)
    mf_inst_at(f, inst)->order = order += step;
}

static void set_block(mf_function *f, mf_inst inst, mf_block block) {
  MF_EACH_MEMBER (member, f, inst)
    mf_inst_at(f, member)->block = block;
  mf_block_at(f, block)->filter |= mf_inst_at(f, inst)->filter;
}

static void link_at(mf_function *f, mf_place place, mf_inst inst) {
  mf_chain(f, place.block, mf_inst_before(f, place), inst);
  mf_chain(f, place.block, inst, place.before);
  set_block(f, inst, place.block);
  assign_order(f, inst);
  if (f->joins_previous.count)
    mf_set_joins_previous(f, inst, mf_joins_previous(f, place.before));
  mf_inst_at(f, inst)->debug = mf_take_debug(f, place);
}

static void unlink_inst(mf_function *f, mf_inst inst) {
  mf_place gap = mf_after(f, inst);
  if (f->joins_previous.count && !mf_joins_previous(f, inst))
    mf_set_joins_previous(f, gap.before, false);
  mf_inst debug = mf_take_debug(f, mf_before(f, inst));
  *mf_debug_slot(f, gap) = mf_join_debug(f, debug, mf_debug_at(f, gap));
  mf_chain(f, gap.block, mf_inst_at(f, inst)->prev, gap.before);
  mf_tidy_debug(f, gap);
}

void mf_link_inst(mf_function *f, mf_place place, mf_inst inst) {
  if (mf_is_debug(f, inst)) {
    mf_inst_at(f, inst)->block = place.block;
    mf_inst_at(f, inst)->prev = inst;
    *mf_debug_slot(f, place) = mf_join_debug(f, mf_debug_at(f, place), inst);
  } else {
    link_at(f, place, inst);
  }
}

static void add_at(mf_function *f, mf_place place, mf_inst inst) {
  mf_link_inst(f, place, inst);
  MF_EACH_MEMBER (member, f, inst)
    mf_list_operands(f, member);
  mf_tell_observer(f, inst, true);
}

void mf_append(mf_function *f, mf_block block, mf_inst inst) { add_at(f, mf_block_end(block), inst); }

void mf_insert(mf_function *f, mf_place place, mf_inst inst) {
  add_at(f, place, inst);
  mf_tidy_debug(f, mf_is_debug(f, inst) ? place : mf_before(f, inst));
}

void mf_append_member(mf_function *f, mf_inst last_member, mf_inst inst) {
  mf_inst_data *last = mf_inst_at(f, last_member);
  last->next_member = inst;
  mf_inst_at(f, inst)->leader = last->leader ? last->leader : last_member;
  mf_inst_at(f, inst)->block = last->block;
  mf_list_operands(f, inst);
  mf_tell_observer(f, inst, true);
}

void mf_erase(mf_function *f, mf_inst inst) {
  mf_tell_observer(f, inst, false);
  MF_EACH_MEMBER (member, f, inst)
    mf_unlist_operands(f, member);
  unlink_inst(f, inst);
  set_block(f, inst, 0);
}

void mf_move(mf_function *f, mf_inst inst, mf_place place) {
  if (place.before == inst)
    return;
  mf_tell_observer(f, inst, false);
  unlink_inst(f, inst);
  link_at(f, place, inst);
  mf_tell_observer(f, inst, true);
  mf_tidy_debug(f, mf_before(f, inst));
}

static void set_debug_block(mf_function *f, mf_place place) {
  MF_EACH_DEBUG (debug, f, place)
    set_block(f, debug, place.block);
}

void mf_move_tail(mf_function *f, mf_inst inst, mf_block to) {
  mf_block from = mf_inst_at(f, inst)->block;
  mf_inst first = mf_inst_at(f, inst)->next;
  if (first) {
    mf_chain(f, to, mf_block_at(f, from)->last, 0);
    mf_chain(f, to, 0, first);
    mf_chain(f, from, inst, 0);
  }
  MF_EACH_INST (moved, f, to) {
    mf_tell_observer(f, moved, false);
    set_block(f, moved, to);
    mf_tell_observer(f, moved, true);
    set_debug_block(f, mf_before(f, moved));
  }
  mf_block_at(f, to)->debug = mf_take_debug(f, mf_block_end(from));
  set_debug_block(f, mf_block_end(to));
}

void mf_set_opcode(mf_function *f, mf_inst inst, mf_opcode opcode) {
  mf_tell_observer(f, inst, false);
  mf_inst_data *data = mf_inst_at(f, inst);
  data->opcode = opcode;
  mf_tell_observer(f, inst, true);
  if (data->block && !data->leader && !mf_is_debug(f, inst))
    mf_tidy_debug(f, mf_after(f, inst));
}
