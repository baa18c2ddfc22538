// Words that change the function.
#include "edit/blocks.h"
#include "edit/memory_operands.h"
#include "edit/refresh.h"
#include "spec/words/rows.h"

mf_datum mf_word_new_reg(mf_question *q) {
  mf_class class = (mf_class)q->subject;
  return q->change ? mf_change_new_vreg(q->change, class) : mf_new_vreg(q->f, class);
}

static mf_datum new_block(mf_question *q) {
  return q->change ? mf_change_new_block(q->change, q->f->last_block) : mf_new_block(q->f, q->f->last_block);
}

// A verb's answer means nothing.

static mf_datum erase_if_unused(mf_question *q) {
  mf_change_erase_if_unused(q->change, subject(q));
  return 0;
}

mf_datum mf_word_drop_write(mf_question *q) {
  mf_change_drop_write(q->change, subject(q));
  return 0;
}

static mf_datum no_alias(mf_question *q) {
  mf_change_no_alias(q->change, subject(q), second(q));
  return 0;
}

static mf_datum end_block(mf_question *q) {
  mf_change_end_block(q->change, subject(q));
  return 0;
}

static mf_datum inherit(mf_question *q) {
  mf_inst_data *heir = mf_inst_at(q->f, subject(q));
  heir->flags |= mf_inst_at(q->f, second(q))->flags;
  mf_inst old = second(q);
  mf_inherit_accesses(q->f, subject(q), &old, 1);
  return 0;
}

static mf_datum remove_operand(mf_question *q) {
  mf_inst inst = mf_operand_at(q->f, subject(q))->inst;
  unsigned index = mf_index_of(q->f, subject(q));
  if (index < mf_inst_at(q->f, inst)->operand_count && mf_value_of(q->f, subject(q))->flags & MF_IMPLICIT)
    mf_remove_operand(q->f, inst, index);
  return 0;
}

static mf_datum bypass(mf_question *q) {
  return !mf_block_at(q->f, subject(q))->is_erased && mf_bypass_block(q->f, subject(q));
}

static mf_datum leave_ssa(mf_question *q) { return q->f->properties &= ~(uint32_t)MF_SSA; }

static mf_datum refresh_liveness(mf_question *q) {
  mf_refresh_liveness(q->f);
  return 0;
}

const mf_spec_word mf_verbs[] = {
    {"new_reg", {CLASS}, REG, IS(mf_word_new_reg, MF_WORD_CREATES)},
    {"new_block", {FUNC}, BLOCK, IS(new_block, MF_WORD_CREATES)},
    {"erase_if_unused", {INST}, NOTHING, IS(erase_if_unused, MF_WORD_REPEATABLE)},
    {"drop_write", {OPERAND}, NOTHING, IS(mf_word_drop_write, MF_WORD_REPEATABLE)},
    {"no_alias", {INST, INST}, NOTHING, IS(no_alias)},
    {"end_block", {INST}, NOTHING, IS(end_block)},
    {"inherit", {INST, INST}, NOTHING, IS(inherit, MF_WORD_AFTER_COMMIT)},
    {"remove_operand", {OPERAND}, NOTHING, IS(remove_operand, MF_WORD_AFTER_COMMIT)},
    {"bypass", {BLOCK}, NOTHING, IS(bypass, MF_WORD_AFTER_COMMIT | MF_WORD_REPEATABLE)},
    {"leave_ssa", {FUNC}, NOTHING, IS(leave_ssa, MF_WORD_AFTER_COMMIT)},
    {"refresh_liveness", {FUNC}, NOTHING, IS(refresh_liveness, MF_WORD_AFTER_COMMIT)},
    {0},
};
