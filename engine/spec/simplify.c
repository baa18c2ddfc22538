// Rewrites finished code so that it takes fewer steps to evaluate. Each node keeps its value and its number.
#include "spec/lower.h"
#include "spec/words/rows.h"

// The second argument, if it is a constant, goes into `detail`.
static const struct {
  mf_datum (*answer)(mf_question *question);
  mf_code_kind kind;
} common_words[] = {
    {mf_word_has_trait, MF_CODE_TRAIT},
    {mf_word_owner, MF_CODE_OWNER},
    {mf_word_reg, MF_CODE_REG},
    {mf_word_has_flags, MF_CODE_OPERAND_FLAGS},
    {mf_word_is_virtual, MF_CODE_VIRTUAL},
};

static void inline_word(const mf_code *all, mf_code *code) {
  const mf_code *second = &all[code->b];
  if (second->kind != MF_CODE_CONSTANT || mf_pair(second->a, second->b) > UINT16_MAX)
    return;
  for (size_t n = 0; n < MF_COUNT(common_words); n++)
    if (common_words[n].answer == mf_word_at(code->detail)->answer) {
      *code = (mf_code){(uint16_t)common_words[n].kind, (uint16_t)second->b, .a = code->a};
      return;
    }
  if (!code->b && !code->c && !(mf_word_at(code->detail)->traits & MF_WORD_SUBJECT_MAY_BE_NONE))
    code->kind = MF_CODE_PROPERTY;
}

static void inline_constant(const mf_code *all, mf_code *code) {
  const mf_code *constant = &all[code->b];
  if (constant->kind != MF_CODE_CONSTANT)
    return;
  if (all[code->a].kind == MF_CODE_OPCODE && constant->b)
    *code = (mf_code){MF_CODE_HAS_OPCODE, (uint16_t)constant->b, .a = all[code->a].a};
  else
    *code = (mf_code){MF_CODE_IS, .a = code->a, .b = constant->a, .c = constant->b};
}

// Where all that matters is whether a value is none.
static uint32_t as_condition(const mf_code *all, uint32_t at) {
  while (all[at].kind == MF_CODE_TRUTH)
    at = all[at].a;
  return at;
}

static void straighten_choice(const mf_code *all, mf_code *code) {
  code->a = as_condition(all, code->a);
  while (all[code->a].kind == MF_CODE_NOT)
    *code = (mf_code){MF_CODE_IF, .a = as_condition(all, all[code->a].a), .b = code->c, .c = code->b};
}

void mf_simplify_code(mf_compiler *c) {
  const mf_code *all = c->code.items;
  MF_EACH_ITEM (code, c->code) {
    if (code->kind == MF_CODE_WORD)
      inline_word(all, code);
    else if (code->kind == MF_CODE_EQUAL)
      inline_constant(all, code);
    else if (code->kind == MF_CODE_IF)
      straighten_choice(all, code);
    else if (code->kind == MF_CODE_CHECK || code->kind == MF_CODE_NOT)
      code->a = as_condition(all, code->a);
  }
}
