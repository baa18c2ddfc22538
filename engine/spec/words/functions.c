// Words about the function, and about strings.
#include <stdlib.h>

#include "spec/words/rows.h"
#include "target/conventions.h"

static mf_datum blocks(mf_question *q) {
  return q->cursor = q->cursor ? mf_block_at(q->f, (mf_block)q->cursor)->next : q->f->first_block;
}

static mf_datum insts(mf_question *q) {
  const mf_function *f = q->f;
  const mf_inst_data *last = q->cursor ? mf_inst_at(f, (mf_inst)q->cursor) : NULL;
  mf_inst next = last ? last->next : 0;
  for (mf_block block = last ? mf_block_at(f, last->block)->next : f->first_block; !next && block;
       block = mf_block_at(f, block)->next)
    next = mf_block_at(f, block)->first;
  return q->cursor = next;
}

static mf_datum regs(mf_question *q) {
  while (q->cursor < q->f->vregs.count) {
    mf_reg reg = MF_FIRST_VREG + (mf_reg)q->cursor++;
    if (mf_vreg_at(q->f, reg)->defs.count || mf_vreg_at(q->f, reg)->uses.count)
      return reg;
  }
  return 0;
}

static mf_datum string_of(const mf_question *q, mf_text text) {
  return mf_from_string(mf_copy_text(q->arena, text));
}

static mf_datum value_of(const mf_question *q, const mf_attribute *found) {
  return found ? string_of(q, found->value) : 0;
}

static mf_text key(const mf_question *q) { return mf_text_of(mf_to_string(q->second)); }

static mf_datum entry(mf_question *q) { return q->f->first_block; }
static mf_datum last(mf_question *q) { return q->f->last_block; }
static mf_datum name(mf_question *q) { return string_of(q, q->f->name); }
static mf_datum convention(mf_question *q) { return mf_find_convention(q->f->calling_convention); }
static mf_datum generation(mf_question *q) { return mf_from_int(q->f->subtarget.generation); }
static mf_datum feature(mf_question *q) { return mf_has_feature(&q->f->subtarget, second(q)); }
static mf_datum attribute(mf_question *q) { return value_of(q, mf_find_attribute(q->f, key(q))); }
static mf_datum info(mf_question *q) { return value_of(q, mf_find_info(q->f, key(q))); }
static mf_datum has_property(mf_question *q) { return (q->f->properties & q->second) != 0; }

static mf_datum number(mf_question *q) {
  const char *text = mf_to_string(q->subject);
  char *end = NULL;
  long long value = strtoll(text, &end, 0);
  return end != text && !*end ? mf_from_int(value) : 0;
}

const mf_spec_word mf_function_words[] = {
    {"blocks", {FUNC}, BLOCK, EDGE(blocks)},
    {"insts", {FUNC}, INST, EDGE(insts)},
    {"regs", {FUNC}, REG, EDGE(regs)},
    {"entry", {FUNC}, BLOCK, IS(entry)},
    {"last", {FUNC}, BLOCK, IS(last)},
    {"name", {FUNC}, STRING, IS(name)},
    {"cc", {FUNC}, CC, IS(convention)},
    {"generation", {FUNC}, INT, IS(generation)},
    {"feature", {FUNC, STRING}, BOOL, IS(feature, MF_WORD_TAKES_NAME, MF_NAMES_FEATURE)},
    {"attribute", {FUNC, STRING}, STRING, IS(attribute)},
    {"info", {FUNC, STRING}, STRING, IS(info)},
    {"ssa", {FUNC}, BOOL, IS(has_property, 0, MF_SSA)},
    {"selected", {FUNC}, BOOL, IS(has_property, 0, MF_SELECTED)},
    {"tracks_liveness", {FUNC}, BOOL, IS(has_property, 0, MF_TRACKS_LIVENESS)},
    {"number", {STRING}, INT, IS(number)},
    {0},
};
