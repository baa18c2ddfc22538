// Words about instructions. A bundle is one instruction, with the operands of all its members.
#include "analysis/accesses.h"
#include "analysis/cfg.h"
#include "analysis/effects.h"
#include "mir/memory.h"
#include "spec/words/rows.h"
#include "support/bitset.h"

static const mf_inst_data *inst(const mf_question *q) { return mf_inst_at(q->f, subject(q)); }

// Operands

// The cursor is the last operand given.
static inline mf_operand next_operand(mf_question *q) {
  mf_inst member = subject(q);
  if (q->cursor) {
    const mf_inst_data *holder = mf_inst_at(q->f, mf_operand_at(q->f, (mf_operand)q->cursor)->inst);
    if (++q->cursor < holder->first_operand + holder->operand_count)
      return (mf_operand)q->cursor;
    member = holder->next_member;
  }
  while (member && !mf_inst_at(q->f, member)->operand_count)
    member = mf_inst_at(q->f, member)->next_member;
  return member ? (mf_operand)(q->cursor = mf_inst_at(q->f, member)->first_operand) : 0;
}

static inline mf_operand next_such_operand(mf_question *q, bool (*is_wanted)(const mf_value *)) {
  mf_operand operand = next_operand(q);
  while (operand && !is_wanted(mf_value_of(q->f, operand)))
    operand = next_operand(q);
  return operand;
}

static bool is_implicit(const mf_value *value) {
  return value->flags & MF_IMPLICIT || value->kind == MF_VALUE_REG_MASK;
}
static bool is_explicit(const mf_value *value) { return !is_implicit(value); }
static bool is_use(const mf_value *value) {
  return value->kind == MF_VALUE_REG && value->reg && !(value->flags & MF_DEF);
}

static mf_datum operands(mf_question *q) { return next_operand(q); }
static mf_datum explicit_operands(mf_question *q) { return next_such_operand(q, is_explicit); }
static mf_datum implicit_operands(mf_question *q) { return next_such_operand(q, is_implicit); }
static mf_datum uses(mf_question *q) { return next_such_operand(q, is_use); }
static mf_datum defs(mf_question *q) { return next_such_operand(q, mf_is_write); }

static mf_datum named_operand(mf_question *q) {
  return mf_named_operand(q->f, subject(q), (mf_named)q->second);
}

static mf_datum operand(mf_question *q) {
  uint64_t index = (uint64_t)mf_to_int(q->second);
  return index <= UINT16_MAX ? mf_operand_of(q->f, subject(q), (unsigned)index) : 0;
}

static mf_datum result(mf_question *q) { return mf_result_of(q->f, subject(q)); }

static bool clobbers(const mf_function *f, const mf_value *mask, mf_reg reg) {
  const uint64_t *preserved = mf_preserved_units(f, mask);
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t n = 0; n < units.count; n++)
    if (!mf_bit(preserved, units.items[n]))
      return true;
  return false;
}

static bool touches(mf_question *q, bool (*in_role)(const mf_value *)) {
  mf_value reg = mf_use(second(q));
  for (mf_operand at = next_operand(q); at; at = next_operand(q)) {
    const mf_value *value = mf_value_of(q->f, at);
    if (in_role(value) && mf_values_overlap(q->f, value, &reg))
      return true;
    if (value->kind == MF_VALUE_REG_MASK && in_role == mf_is_write && mf_is_physical(reg.reg) &&
        clobbers(q->f, value, reg.reg))
      return true;
  }
  return false;
}

static mf_datum reads(mf_question *q) { return touches(q, is_use); }
static mf_datum writes(mf_question *q) { return touches(q, mf_is_write); }

// Neighbours

static mf_datum prev(mf_question *q) { return inst(q)->block ? inst(q)->prev : 0; }
static mf_datum next(mf_question *q) { return inst(q)->block ? inst(q)->next : 0; }

static mf_datum earlier(mf_question *q) {
  return q->cursor = q->cursor ? mf_inst_at(q->f, (mf_inst)q->cursor)->prev : prev(q);
}
static mf_datum later(mf_question *q) {
  return q->cursor = q->cursor ? mf_inst_at(q->f, (mf_inst)q->cursor)->next : next(q);
}

// Lists the nearest instruction of each neighbouring block, and looks through the empty ones.
static void cross_edges(const mf_question *q, bool forward) {
  mf_arena *scratch = NULL;
  mf_map seen = {0};
  mf_ids empty = {0};
  for (mf_block from = inst(q)->block; from; from = empty.count ? MF_POP(empty) : 0) {
    const mf_block_data *data = mf_block_at(q->f, from);
    for (uint32_t n = 0; n < (forward ? data->succs.count : data->preds.count); n++) {
      mf_block to = forward ? data->succs.items[n].block : data->preds.items[n];
      mf_inst nearest = forward ? mf_block_at(q->f, to)->first : mf_block_at(q->f, to)->last;
      if (nearest) {
        MF_PUSH(q->arena, *q->list, nearest);
        continue;
      }
      if (!scratch)
        seen.arena = scratch = mf_arena_child(q->arena);
      if (!(*mf_map_slot(&seen, to))++)
        MF_PUSH(scratch, empty, to);
    }
  }
  mf_arena_free(scratch);
}

static mf_datum neighbours(mf_question *q, mf_datum in_block, bool forward) {
  if (in_block)
    return q->cursor++ ? 0 : in_block;
  if (!q->cursor)
    cross_edges(q, forward);
  return next_of(q, q->list);
}

static mf_datum preceding(mf_question *q) { return neighbours(q, prev(q), false); }
static mf_datum following(mf_question *q) { return neighbours(q, next(q), true); }

mf_datum mf_word_before(mf_question *q) { return mf_from_place(mf_before(q->f, subject(q))); }
mf_datum mf_word_after(mf_question *q) { return mf_from_place(mf_after(q->f, subject(q))); }

static mf_datum dominates(mf_question *q) {
  return mf_is_placed(q->f, subject(q)) && mf_is_placed(q->f, second(q)) &&
         mf_inst_dominates(q->f, subject(q), second(q));
}

// Memory operands

enum { SOME_ACCESS = 1, ORDERED_ACCESS = 2, VARYING_ACCESS = 4 };

static unsigned kinds_of_access(const mf_question *q) {
  unsigned kinds = 0;
  MF_EACH_MEMBER (member, q->f, subject(q)) {
    mf_accesses accesses = mf_accesses_of(q->f, member);
    for (const mf_access *access = accesses.items; access && access < accesses.items + accesses.count;
         access++)
      kinds |= SOME_ACCESS | (mf_is_ordered(access) ? ORDERED_ACCESS : 0) |
               (access->flags & MF_ACCESS_INVARIANT ? 0 : VARYING_ACCESS);
  }
  return kinds;
}

static mf_datum has_access(mf_question *q) { return (kinds_of_access(q) & q->second) != 0; }
static mf_datum removable(mf_question *q) { return mf_is_removable(q->f, subject(q)); }

static mf_datum invariant_access(mf_question *q) {
  return (kinds_of_access(q) & (SOME_ACCESS | VARYING_ACCESS)) == SOME_ACCESS;
}

static mf_datum block(mf_question *q) { return inst(q)->block; }
mf_datum mf_word_has_trait(mf_question *q) { return mf_inst_is(q->f, subject(q), (mf_trait)q->second); }
mf_datum mf_word_has_inst_flags(mf_question *q) { return (inst(q)->flags & q->second) == q->second; }

const mf_spec_word mf_inst_words[] = {
    {"opcode", {INST}, OPCODE, .traits = MF_WORD_IS_OPCODE},
    {"operand", {INST, INT}, OPERAND, IS(operand)},
    {"result", {INST}, REG, IS(result, MF_WORD_NAMES_REGISTER)},
    {"operands", {INST}, OPERAND, EDGE(operands)},
    {"explicit_operands", {INST}, OPERAND, EDGE(explicit_operands)},
    {"implicit_operands", {INST}, OPERAND, EDGE(implicit_operands)},
    {"uses", {INST}, OPERAND, EDGE(uses)},
    {"defs", {INST}, OPERAND, EDGE(defs)},
    {"inputs", {INST}, INST, .path = "uses.inputs.inst"},
    {"readers", {INST}, INST, .path = "defs.readers.inst"},
    {"reads", {INST, REG}, BOOL, IS(reads)},
    {"writes", {INST, REG}, BOOL, IS(writes)},
    {"block", {INST}, BLOCK, IS(block)},
    {"prev", {INST}, INST, IS(prev)},
    {"next", {INST}, INST, IS(next)},
    {"preceding", {INST}, INST, EDGE(preceding)},
    {"following", {INST}, INST, EDGE(following)},
    {"earlier", {INST}, INST, EDGE(earlier) | MF_WORD_CHAIN},
    {"later", {INST}, INST, EDGE(later) | MF_WORD_CHAIN},
    {"before", {INST}, PLACE, IS(mf_word_before)},
    {"after", {INST}, PLACE, IS(mf_word_after)},
    {"dominates", {INST, INST}, BOOL, IS(dominates)},
    {"has_accesses", {INST}, BOOL, IS(has_access, 0, SOME_ACCESS)},
    {"ordered_access", {INST}, BOOL, IS(has_access, 0, ORDERED_ACCESS)},
    {"invariant_access", {INST}, BOOL, IS(invariant_access)},
    {"removable", {INST}, BOOL, IS(removable)},
    {"", {INST}, BOOL, IS(mf_word_has_trait, MF_WORD_FAMILY, MF_NAMES_TRAIT)},
    {"", {INST}, OPERAND, IS(named_operand, MF_WORD_FAMILY, MF_NAMES_NAMED)},
    {"", {INST}, BOOL, IS(mf_word_has_inst_flags, MF_WORD_INST_FLAGS)},
    {0},
};
