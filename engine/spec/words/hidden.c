// The words that conversions, patterns, templates and actions are lowered to.
#include "analysis/values.h"
#include "spec/words/rows.h"
#include "target/commute.h"

// Conversions

static mf_datum boxed(const mf_question *q, mf_value value) { return mf_from_value(q->arena, value); }

static mf_datum operand_value(mf_question *q) {
  mf_value value = *mf_value_of(q->f, subject(q));
  if (value.kind == MF_VALUE_REG)
    value.seen_at = subject(q);
  return boxed(q, value);
}

static mf_datum reg_value(mf_question *q) {
  mf_value value = mf_use(subject(q));
  value.seen_at = second(q);
  return boxed(q, value);
}

static mf_datum int_value(mf_question *q) { return boxed(q, mf_imm(mf_to_int(q->subject))); }
static mf_datum block_value(mf_question *q) { return boxed(q, mf_block_value(subject(q))); }
static mf_datum subreg_value(mf_question *q) {
  return boxed(q, (mf_value){.kind = MF_VALUE_SUBREG, .imm = subject(q)});
}

// Comparisons and patterns

static mf_datum strings_equal(mf_question *q) {
  return q->subject == q->second ||
         (q->subject && q->second && strcmp(mf_to_string(q->subject), mf_to_string(q->second)) == 0);
}

static mf_datum same_read(mf_question *q) {
  const mf_value *bound = mf_value_of(q->f, subject(q));
  if (!mf_values_equal(bound, mf_value_of(q->f, second(q))))
    return false;
  mf_inst inst = mf_owner_of(q->f, subject(q));
  if (!mf_reg_of(q->f, subject(q)) || inst == mf_owner_of(q->f, second(q)))
    return true;
  // An operand that `with` followed needs no second look.
  if (mf_is_write(mf_value_of(q->f, second(q))) && mf_word_definition(q) == q->second)
    return true;
  return mf_is_placed(q->f, inst) && mf_holds_same_value(q->f, *bound, mf_place_of_value(q->f, subject(q)),
                                                         mf_place_of_value(q->f, second(q)));
}

// `second` results and `third` explicit operands in all or, if `may_go_on`, at least as many.
static bool has_shape_of(const mf_question *q, bool may_go_on) {
  int64_t count = mf_explicit_count(q->f, subject(q));
  int64_t results = 0;
  while (results < count &&
         mf_value_of(q->f, mf_operand_of(q->f, subject(q), (unsigned)results))->flags & MF_DEF)
    results++;
  return results == mf_to_int(q->second) &&
         (may_go_on ? count >= mf_to_int(q->third) : count == mf_to_int(q->third));
}

static mf_datum has_shape(mf_question *q) { return has_shape_of(q, false); }
static mf_datum starts_with_shape(mf_question *q) { return has_shape_of(q, true); }

bool mf_is_modifier(mf_named name) {
  static const mf_named modifiers[] = {MF_NAMED_src0_modifiers, MF_NAMED_src1_modifiers,
                                       MF_NAMED_src2_modifiers, MF_NAMED_clamp,
                                       MF_NAMED_omod,           MF_NAMED_op_sel};
  for (size_t n = 0; n < MF_COUNT(modifiers); n++)
    if (name == modifiers[n])
      return true;
  return false;
}

static unsigned order_count(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  for (unsigned index = 0; index < mf_opcode_operand_count(opcode); index++)
    if (mf_bits_that_fix_order(opcode, index) & (uint64_t)mf_immediate_at(f, inst, index))
      return 1;
  return mf_source_order_count(opcode);
}

// They count from 1, since 0 ends the loop.
static mf_datum orders(mf_question *q) {
  return ++q->cursor == 1 || q->cursor <= order_count(q->f, subject(q)) ? q->cursor : 0;
}

static mf_datum operand_in_order(mf_question *q) {
  unsigned order = q->third ? (unsigned)q->third - 1 : 0;
  return mf_operand_of(
      q->f, subject(q),
      mf_index_in_order(mf_opcode_of(q->f, subject(q)), order, (unsigned)mf_to_int(q->second)));
}

static mf_datum implicit_operand(mf_question *q) {
  mf_reg reg = mf_implied_reg(q->f, second(q));
  MF_EACH_OPERAND (operand, q->f, subject(q))
    if (mf_implied_reg(q->f, mf_reg_of(q->f, operand)) == reg &&
        !((mf_value_of(q->f, operand)->flags ^ q->third) & (MF_IMPLICIT | MF_DEF)))
      return operand;
  return 0;
}

static mf_datum defining_inst(mf_question *q) {
  mf_operand def = (mf_operand)mf_word_definition(q);
  return def && !mf_inst_at(q->f, mf_owner_of(q->f, def))->next_member ? mf_owner_of(q->f, def) : 0;
}

// Actions

static mf_datum erase(mf_question *q) {
  mf_change_erase(q->change, subject(q));
  return 0;
}

static mf_datum move(mf_question *q) {
  mf_change_move(q->change, subject(q), mf_to_place(q->second));
  return 0;
}

// The second argument, with only the flags that belong to a value and not to an operand's role.
static mf_value new_value(const mf_question *q) {
  mf_value value = mf_to_value(q->second);
  value.flags &= value.flags & MF_DEF ? MF_RENAMABLE : MF_RENAMABLE | MF_UNDEF;
  value.tied = 0;
  return value;
}

static mf_datum replace_reads(mf_question *q) {
  mf_change_replace_reads(q->change, subject(q), new_value(q));
  return 0;
}

static mf_datum replace_reg(mf_question *q) {
  if (mf_is_virtual(subject(q)))
    MF_EACH_DEF (def, q->f, subject(q))
      mf_change_replace_reads(q->change, def, new_value(q));
  return 0;
}

static mf_datum set_operand(mf_question *q) {
  mf_change_set_operand(q->change, subject(q), new_value(q));
  return 0;
}

static mf_datum set_reg(mf_question *q) {
  const mf_value *old = mf_value_of(q->f, subject(q));
  mf_value value = new_value(q);
  value.flags |= old->flags & (MF_UNDEF | MF_KILLED);
  if (value.kind == MF_VALUE_REG)
    value.subreg = mf_subreg_compose(value.subreg, old->subreg);
  mf_change_set_operand(q->change, subject(q), value);
  return 0;
}

static mf_datum set_opcode(mf_question *q) {
  mf_change_set_opcode(q->change, subject(q), (mf_opcode)q->second);
  return 0;
}

static mf_datum set_class(mf_question *q) {
  if (mf_is_virtual(subject(q)))
    mf_change_set_class(q->change, subject(q), (mf_class)q->second);
  return 0;
}

static mf_datum set_flags(mf_question *q) {
  if (mf_reg_of(q->f, subject(q)) && mf_word_has_flags(q) != q->third)
    mf_change_set_flags(q->change, subject(q), second(q), q->third);
  return 0;
}

#define HIDDEN(name, type, ...) [MF_HIDDEN_##name] = {.result = (type), .answer = __VA_ARGS__}

enum { EITHER_MAY_BE_NONE = MF_WORD_SUBJECT_MAY_BE_NONE | MF_WORD_SECOND_MAY_BE_NONE };

const mf_spec_word mf_hidden_words[] = {
    HIDDEN(OPERAND_VALUE, VALUE, operand_value),
    HIDDEN(REG_VALUE, VALUE, reg_value, MF_WORD_SUBJECT_MAY_BE_NONE),
    HIDDEN(SOME_REG_VALUE, VALUE, reg_value),
    HIDDEN(INT_VALUE, VALUE, int_value),
    HIDDEN(BLOCK_VALUE, VALUE, block_value),
    HIDDEN(SUBREG_VALUE, VALUE, subreg_value),
    HIDDEN(STRINGS_EQUAL, BOOL, strings_equal, EITHER_MAY_BE_NONE),
    HIDDEN(VALUES_EQUAL, BOOL, mf_word_same, EITHER_MAY_BE_NONE),
    HIDDEN(SAME_READ, BOOL, same_read),
    HIDDEN(REG, REG, mf_word_reg),
    HIDDEN(IMM, INT, mf_word_imm),
    HIDDEN(OWNER, INST, mf_word_owner),
    HIDDEN(HAS_FLAGS, BOOL, mf_word_has_flags),
    HIDDEN(HAS_INST_FLAGS, BOOL, mf_word_has_inst_flags),
    HIDDEN(HAS_SHAPE, BOOL, has_shape),
    HIDDEN(STARTS_WITH_SHAPE, BOOL, starts_with_shape),
    HIDDEN(ORDERS, INT, orders, MF_WORD_EDGE),
    HIDDEN(OPERAND_IN_ORDER, OPERAND, operand_in_order),
    HIDDEN(IMPLICIT_OPERAND, OPERAND, implicit_operand),
    HIDDEN(DEFINING_INST, INST, defining_inst),
    HIDDEN(PART, VALUE, mf_word_part, MF_WORD_SECOND_MAY_BE_NONE),
    HIDDEN(BEFORE, PLACE, mf_word_before),
    HIDDEN(AFTER, PLACE, mf_word_after),
    HIDDEN(NEW_REG, REG, mf_word_new_reg),
    HIDDEN(ERASE, NOTHING, erase),
    HIDDEN(DROP_WRITE, NOTHING, mf_word_drop_write),
    HIDDEN(MOVE, NOTHING, move),
    HIDDEN(REPLACE_READS, NOTHING, replace_reads),
    HIDDEN(REPLACE_REG, NOTHING, replace_reg),
    HIDDEN(SET_OPERAND, NOTHING, set_operand),
    HIDDEN(SET_REG, NOTHING, set_reg),
    HIDDEN(SET_OPCODE, NOTHING, set_opcode),
    HIDDEN(SET_CLASS, NOTHING, set_class),
    HIDDEN(SET_FLAGS, NOTHING, set_flags, MF_WORD_THIRD_MAY_BE_NONE),
};
