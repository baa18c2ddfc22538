// Warns where none makes a comparison true. A register has no `imm`, so `o.imm != 0` holds for it, and
// `a.imm == b.imm` holds for two.
#include "spec/check/checker.h"

// What the conditions around a term have shown to be there.
typedef struct known {
  const mf_term *condition;
  const struct known *outer;
} known;

enum { MAX_STEPS = 1000 };

typedef struct {
  unsigned steps; // that the present question may still take
} search;

static bool are_alike(search *s, const mf_term *a, const mf_term *b) {
  if (!a || !b)
    return a == b;
  a = mf_value_behind(a);
  b = mf_value_behind(b);
  if (a == b || a->kind != b->kind || !s->steps)
    return a == b;
  s->steps--;
  if (a->kind == MF_TERM_VARIABLE)
    return a->variable == b->variable;
  if (a->kind == MF_TERM_CONSTANT)
    return *a->constant == *b->constant;
  return a->operation == b->operation && a->k == b->k && are_alike(s, a->a, b->a) && are_alike(s, a->b, b->b);
}

// Whether the condition can hold only if the immediate is there.
static bool shows(search *s, const mf_term *condition, const mf_term *immediate) {
  condition = mf_value_behind(condition);
  if (are_alike(s, condition, immediate))
    return true;
  if (!s->steps)
    return false;
  s->steps--;
  switch (condition->kind) {
  case MF_TERM_IF:
    return !condition->c && (shows(s, condition->a, immediate) || shows(s, condition->b, immediate));
  case MF_TERM_OR: return shows(s, condition->a, immediate) && shows(s, condition->b, immediate);
  case MF_TERM_LOOK_UP: return shows(s, condition->a, immediate);
  case MF_TERM_APPLY:
    MF_EACH_PART (part, condition)
      if (!mf_signatures[condition->operation].parameters[part - condition->parts].may_be_none &&
          shows(s, *part, immediate))
        return true;
    return false;
  default: return false;
  }
}

// An operand that has a name, such as `i.offset`, is an immediate wherever it exists, unless it is a source.
static bool is_surely_immediate(const mf_term *operand) {
  operand = mf_value_behind(operand);
  if (mf_applies(operand, MF_DO_named_operand))
    return operand->k != MF_NAMED_src0 && operand->k != MF_NAMED_src1 && operand->k != MF_NAMED_src2 &&
           operand->k != MF_NAMED_soffset;
  return operand->is_immediate;
}

// The `.imm` that may make the number none, or NULL.
static const mf_term *doubtful_immediate(search *s, const mf_term *number, const known *around) {
  number = mf_value_behind(number);
  if (mf_applies(number, MF_DO_calculate) && s->steps) {
    s->steps--;
    const mf_term *left = doubtful_immediate(s, number->a, around);
    return left ? left : doubtful_immediate(s, number->b, around);
  }
  if (!mf_applies(number, MF_DO_imm) || is_surely_immediate(number->a))
    return NULL;
  for (; around; around = around->outer)
    if (shows(s, around->condition, number))
      return NULL;
  return s->steps ? number : NULL;
}

static void check_comparison(mf_checker *c, const mf_term *equality, const known *around) {
  search s = {MAX_STEPS};
  const mf_term *left = doubtful_immediate(&s, equality->a, around);
  const mf_term *right = doubtful_immediate(&s, equality->b, around);
  if (equality->k == MF_OPERATOR_UNEQUAL && (left || right))
    mf_warn(
        c, equality->location,
        "this also holds where the operand is no immediate, since none differs from every number",
        (left ? left : right)->location,
        "this is none for a register; test it with '!= none' first or, if that is meant, write 'o is not 0'");
  else if (left && right)
    mf_warn(c, equality->location,
            "this also holds where neither operand is an immediate, since none equals none", left->location,
            "this is none for a register; test it with '!= none' first, or write 'same(a, b)'");
}

static void visit(mf_checker *c, const mf_term *term, const known *around) {
  if ((mf_applies(term, MF_DO_equal) || mf_applies(term, MF_DO_equal_to_some)) && term->k)
    check_comparison(c, term, around);
  bool is_conditional = term->kind == MF_TERM_IF || term->kind == MF_TERM_GUARD;
  // The second part of `x == none or …` and the `else` of `if x == none` are reached only if x is there.
  mf_term *const *after_failure = term->kind == MF_TERM_OR ? &term->b : is_conditional ? &term->c : NULL;
  MF_EACH_PART (part, term) {
    known inner = {is_conditional && part == &term->b ? term->a : NULL, around};
    if (part == after_failure && term->a && term->a->kind == MF_TERM_NOT)
      inner.condition = term->a->a;
    visit(c, *part, inner.condition ? &inner : around);
  }
}

void mf_warn_of_none_comparisons(mf_checker *c) {
  MF_EACH_ITEM (routine, c->tree->routines)
    if (routine->body)
      visit(c, routine->body, NULL);
}
