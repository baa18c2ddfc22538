// Walks over the collections of the IR. Nothing is edited while one is under way.
#ifndef MF_BUILTINS_EDGES_H
#define MF_BUILTINS_EDGES_H

#include "ir/bundles.h"

// Where a loop stands. Each edge uses `at` and `end` in its own way, and gives none after its last element.
typedef struct {
  uint32_t at, end;
  uint32_t steps, premise_count; // the solver's
} mf_cursor;

static inline mf_cursor mf_cursor_at(uint32_t at) { return (mf_cursor){.at = at}; }

// Linked lists, where `at` is the element to come.

static inline uint32_t mf_move_on(mf_cursor *cursor, uint32_t next) {
  uint32_t element = cursor->at;
  cursor->at = next;
  return element;
}

static inline mf_inst mf_next_inst(const mf_function *f, mf_cursor *cursor) {
  return cursor->at ? mf_move_on(cursor, mf_inst_at(f, cursor->at)->next) : 0;
}
static inline mf_inst mf_previous_inst(const mf_function *f, mf_cursor *cursor) {
  return cursor->at ? mf_move_on(cursor, mf_inst_at(f, cursor->at)->prev) : 0;
}
static inline mf_block mf_next_block(const mf_function *f, mf_cursor *cursor) {
  return cursor->at ? mf_move_on(cursor, mf_block_at(f, cursor->at)->next) : 0;
}
static inline mf_block mf_previous_block(const mf_function *f, mf_cursor *cursor) {
  return cursor->at ? mf_move_on(cursor, mf_block_at(f, cursor->at)->prev) : 0;
}
static inline mf_operand mf_next_mention(const mf_function *f, mf_cursor *cursor) {
  return cursor->at ? mf_move_on(cursor, mf_operand_at(f, cursor->at)->next) : 0;
}

// Several lists in turn, where `end` leads to the next.

static inline mf_inst mf_next_inst_anywhere(const mf_function *f, mf_cursor *cursor) {
  for (; !cursor->at && cursor->end; cursor->end = mf_block_at(f, cursor->end)->next)
    cursor->at = mf_block_at(f, cursor->end)->first;
  return mf_next_inst(f, cursor);
}
static inline mf_inst mf_previous_inst_anywhere(const mf_function *f, mf_cursor *cursor) {
  for (; !cursor->at && cursor->end; cursor->end = mf_block_at(f, cursor->end)->prev)
    cursor->at = mf_block_at(f, cursor->end)->last;
  return mf_previous_inst(f, cursor);
}

static inline mf_cursor mf_mentions_of(const mf_function *f, mf_reg reg) {
  return mf_is_virtual(reg)
             ? (mf_cursor){.at = mf_vreg_at(f, reg)->defs.first, .end = mf_vreg_at(f, reg)->uses.first}
             : mf_cursor_at(0);
}
static inline mf_operand mf_next_def_or_use(const mf_function *f, mf_cursor *cursor) {
  if (!cursor->at) {
    cursor->at = cursor->end;
    cursor->end = 0;
  }
  return mf_next_mention(f, cursor);
}

// Arrays, where `end` is the index to come and `at` their block.

static inline mf_block mf_next_pred(const mf_function *f, mf_cursor *cursor) {
  const mf_block_data *block = mf_block_at(f, cursor->at);
  return cursor->end < block->preds.count ? block->preds.items[cursor->end++] : 0;
}
static inline mf_block mf_next_succ(const mf_function *f, mf_cursor *cursor) {
  const mf_block_data *block = mf_block_at(f, cursor->at);
  return cursor->end < block->succs.count ? block->succs.items[cursor->end++].block : 0;
}
static inline mf_reg mf_next_live_in(const mf_function *f, mf_cursor *cursor) {
  const mf_block_data *block = mf_block_at(f, cursor->at);
  return cursor->end < block->live_ins.count ? block->live_ins.items[cursor->end++].reg : 0;
}

static inline bool mf_is_mentioned(const mf_function *f, mf_reg vreg) {
  return mf_vreg_at(f, vreg)->defs.count || mf_vreg_at(f, vreg)->uses.count;
}
static inline mf_reg mf_next_mentioned_reg(const mf_function *f, mf_cursor *cursor) {
  while (cursor->end < f->vregs.count)
    if (mf_is_mentioned(f, MF_FIRST_VREG + cursor->end++))
      return MF_FIRST_VREG + cursor->end - 1;
  return 0;
}
static inline mf_reg mf_previous_mentioned_reg(const mf_function *f, mf_cursor *cursor) {
  while (cursor->end)
    if (mf_is_mentioned(f, MF_FIRST_VREG + --cursor->end))
      return MF_FIRST_VREG + cursor->end;
  return 0;
}

// Operands: those from `at` up to `end`, and then those of the next member of the bundle that has any.

static inline mf_cursor mf_operands_of(const mf_function *f, mf_inst member) {
  while (!mf_inst_at(f, member)->operand_count && mf_inst_at(f, member)->next_member)
    member = mf_inst_at(f, member)->next_member;
  const mf_inst_data *data = mf_inst_at(f, member);
  return data->operand_count
             ? (mf_cursor){.at = data->first_operand, .end = data->first_operand + data->operand_count}
             : (mf_cursor){.at = 1, .end = 1};
}

static inline bool mf_enter_next_member(const mf_function *f, mf_cursor *cursor) {
  mf_inst member = mf_inst_at(f, mf_operand_at(f, cursor->end - 1)->inst)->next_member;
  if (__builtin_expect(!member, 1))
    return false;
  mf_cursor rest = mf_operands_of(f, member);
  cursor->at = rest.at;
  cursor->end = rest.end;
  return cursor->at != cursor->end;
}

static inline mf_operand mf_next_operand(const mf_function *f, mf_cursor *cursor) {
  return cursor->at != cursor->end || mf_enter_next_member(f, cursor) ? cursor->at++ : 0;
}

MF_ALWAYS_INLINE mf_operand mf_next_such_operand(const mf_function *f, mf_cursor *cursor,
                                                 bool (*is_wanted)(const mf_value *)) {
  do
    while (cursor->at != cursor->end)
      if (is_wanted(mf_value_of(f, cursor->at++)))
        return cursor->at - 1;
  while (mf_enter_next_member(f, cursor));
  return 0;
}

static inline bool mf_is_implicit_value(const mf_value *value) {
  return value->flags & MF_IMPLICIT || value->kind == MF_VALUE_REG_MASK;
}
static inline bool mf_is_explicit_value(const mf_value *value) { return !mf_is_implicit_value(value); }
static inline bool mf_is_use_value(const mf_value *value) {
  return value->kind == MF_VALUE_REG && !(value->flags & MF_DEF) && value->reg;
}

// Elements that take a search to find: the one in `at`, and then a list from the index `end` on.

static inline mf_cursor mf_just(uint32_t element) { return (mf_cursor){.at = element, .end = UINT32_MAX}; }
static inline uint32_t mf_next_listed(const mf_ids *list, mf_cursor *cursor) {
  if (cursor->at)
    return mf_move_on(cursor, 0);
  return cursor->end < list->count ? list->items[cursor->end++] : 0;
}

// The ranks from `at` up to `end`.
mf_cursor mf_blocks_of_loop(mf_function *f, mf_block header);

// The members of a flags value, which `at` and `end` hold between them.

static inline mf_cursor mf_flags_of(uint64_t flags) {
  return (mf_cursor){.at = (uint32_t)flags, .end = (uint32_t)(flags >> 32)};
}

static inline uint64_t mf_next_flag(mf_cursor *cursor) {
  uint64_t flags = (uint64_t)cursor->end << 32 | cursor->at;
  uint64_t rest = flags & (flags - 1);
  cursor->at = (uint32_t)rest;
  cursor->end = (uint32_t)(rest >> 32);
  return flags ^ rest;
}

// An instruction that is in no block has no neighbours.
static inline mf_inst mf_placed_prev(const mf_function *f, mf_inst inst) {
  return mf_is_placed(f, inst) ? mf_inst_at(f, inst)->prev : 0;
}
static inline mf_inst mf_placed_next(const mf_function *f, mf_inst inst) {
  return mf_is_placed(f, inst) ? mf_inst_at(f, inst)->next : 0;
}

// Of an open bundle, without its header. `end` is the member to come.
static inline mf_cursor mf_members_of(const mf_function *f, mf_inst leader) {
  if (mf_open_leader(f, leader) != leader)
    return mf_cursor_at(0);
  return (mf_cursor){.end = mf_opcode_of(f, leader) == MF_OP_BUNDLE ? mf_next_joined(f, leader) : leader};
}
static inline mf_inst mf_next_member(const mf_function *f, mf_cursor *cursor) {
  cursor->at = cursor->end;
  cursor->end = mf_next_joined(f, cursor->at);
  return cursor->at;
}

// Lists the nearest instruction of each neighbouring block, and looks through the empty ones.
void mf_list_across_edges(const mf_function *f, mf_block block, bool forward, mf_arena *arena, mf_ids *list);

static inline mf_cursor mf_neighbours(const mf_function *f, mf_inst inst, bool forward, mf_arena *arena,
                                      mf_ids *list) {
  mf_inst in_block = forward ? mf_placed_next(f, inst) : mf_placed_prev(f, inst);
  if (in_block)
    return mf_just(in_block);
  mf_list_across_edges(f, mf_inst_at(f, inst)->block, forward, arena, list);
  return mf_cursor_at(0);
}

// The 32-bit registers of a physical tuple; any other register is its own one.
static inline mf_reg mf_next_word(mf_cursor *cursor) {
  mf_reg whole = cursor->at;
  unsigned word = cursor->end++;
  if (mf_is_virtual(whole) || !mf_reg_part(whole, MF_SUBREG_sub0))
    return word ? 0 : whole;
  return 2 * word < mf_reg_units(whole).count ? mf_reg_part(whole, mf_subreg_at(32 * word, 32)) : 0;
}

// How many orders of its sources a pattern may match.
unsigned mf_order_count(const mf_function *f, mf_inst inst);

static inline unsigned mf_next_source_order(const mf_function *f, mf_cursor *cursor) {
  return ++cursor->end == 1 || cursor->end <= mf_order_count(f, cursor->at) ? cursor->end : 0;
}

#endif
