// Checks the operators, each with what it allows of facts that are still growing.
#include "builtins/arithmetic.h"
#include "spec/check/checker.h"

static mf_expr combine(mf_checker *c, mf_term_kind kind, mf_expr a, mf_expr b) {
  return mf_growing_with(mf_make(c, (mf_term){.kind = kind, .type = a.type, .a = a.term, .b = b.term}), a, b);
}

#define APPLY_TO_BOTH(c, a, b, id, ...)                                                                      \
  mf_apply_to_both(c, (mf_term){.operation = MF_DO_##id, __VA_ARGS__}, a, b)

static mf_expr negation(mf_checker *c, mf_expr a) {
  return MF_MAKE(c, NOT, .type = MF_TYPE(BOOL), .a = a.term);
}

static mf_expr check_and(mf_checker *c, const mf_syntax *syntax) {
  mf_expr a = mf_check_condition(c, syntax->left);
  return combine(c, MF_TERM_IF, a, mf_check_condition(c, syntax->right));
}

static mf_expr check_or(mf_checker *c, const mf_syntax *syntax) {
  mf_expr a = mf_check_scalar(c, syntax->left);
  mf_expr b = mf_check_scalar(c, syntax->right);
  bool is_default = (b.type.base == MF_TYPE_MANY && mf_is_element_type(a.type)) ||
                    mf_converts(a.type, b.type) || mf_converts(b.type, a.type) ||
                    (mf_converts(a.type, MF_TYPE(VALUE)) && mf_converts(b.type, MF_TYPE(VALUE)));
  if (is_default && !mf_type_is(a.type, MF_TYPE_BOOL) && !a.growing) {
    mf_unify(c, &a, &b, syntax);
  } else {
    a = mf_as_condition(c, a, syntax->left);
    b = mf_as_condition(c, b, syntax->right);
  }
  return combine(c, MF_TERM_OR, a, b);
}

static mf_expr check_not(mf_checker *c, const mf_syntax *syntax) {
  mf_expr a = mf_check_condition(c, syntax->left);
  mf_forbid_growing(c, &a, syntax, "under 'not'");
  return negation(c, a);
}

// Equality

static bool is_some_constant(mf_expr expr) { return mf_constants_of(expr) && mf_constants_of(expr)[0]; }

// The term's `k` records a written `==` or `!=`, for the warning of none_comparisons.c.
static mf_expr equality(mf_checker *c, mf_expr a, mf_expr b, mf_operator written) {
  if (mf_is_constant(b, 0))
    return negation(c, a);
  if (mf_is_constant(b, MF_MANY))
    return mf_growing_with(MF_APPLY(c, is_many, .a = a.term), a, b);
  if (mf_type_is(a.type, MF_TYPE_STRING))
    return APPLY_TO_BOTH(c, a, b, equal_strings, .k = 0);
  if (mf_type_is(a.type, MF_TYPE_VALUE))
    return APPLY_TO_BOTH(c, a, b, equal_values, .k = 0);
  if (is_some_constant(a) || is_some_constant(b))
    return APPLY_TO_BOTH(c, a, b, equal_to_some, .k = written);
  return APPLY_TO_BOTH(c, a, b, equal, .k = written);
}

static mf_expr check_equality(mf_checker *c, const mf_syntax *syntax) {
  bool is_equal = syntax->detail == MF_OPERATOR_EQUAL;
  mf_expr a = mf_check_scalar(c, syntax->left);
  mf_expr b = mf_check_scalar(c, syntax->right);
  if (!is_equal && b.type.base == MF_TYPE_NONE)
    return mf_presence_of(c, a);
  if (!is_equal || b.type.base != MF_TYPE_MANY) {
    const char *use = "in a comparison (but 'has' and '!= none' are allowed)";
    mf_forbid_growing(c, &a, syntax, use);
    mf_forbid_growing(c, &b, syntax, use);
  }
  mf_unify(c, &a, &b, syntax);
  mf_expr equal = equality(c, a, b, syntax->detail);
  return is_equal ? equal : negation(c, equal);
}

mf_alternatives mf_split_alternatives(mf_checker *c, const mf_syntax *syntax) {
  mf_alternatives parts = {0};
  for (; syntax->kind == MF_SYNTAX_OPERATOR && syntax->detail == MF_BIT_OR; syntax = syntax->left)
    MF_PUSH(c->arena, parts, syntax->right);
  MF_PUSH(c->arena, parts, syntax);
  return parts;
}

static bool is_key(mf_expr choice) { return mf_is_element_type(choice.type) && is_some_constant(choice); }

// A test by table, for one wave size, of those choices that can be keys.
static mf_term *among_keys(mf_checker *c, mf_expr subject, const mf_expr *choices, uint32_t count, int wave) {
  mf_tree_table *table = MF_NEW(c->arena, mf_tree_table, 1);
  for (uint32_t n = 0; n < count; n++)
    if (is_key(choices[n]))
      MF_PUSH(c->arena, table->entries, (mf_tree_entry){mf_constants_of(choices[n])[wave], .constant = true});
  return MF_MAKE(c, LOOK_UP, .type = MF_TYPE(BOOL), .a = subject.term, .table = table).term;
}

mf_expr mf_one_of(mf_checker *c, mf_expr subject, const mf_expr *choices, uint32_t count) {
  if (count == 1)
    return equality(c, subject, choices[0], 0);
  mf_stage *stages = NULL;
  subject = mf_hold(c, &stages, subject);
  mf_terms tests = {0};
  bool varies = false;
  for (uint32_t n = 0; n < count; n++)
    if (is_key(choices[n]))
      varies |= !mf_is_plain_constant(choices[n].term);
    else
      MF_PUSH(c->arena, tests, equality(c, subject, choices[n], 0).term);
  if (tests.count < count) {
    mf_term *among = among_keys(c, subject, choices, count, 0);
    if (varies)
      among = MF_MAKE(c, IF, .type = MF_TYPE(BOOL), .a = MF_APPLY(c, is_wave32, .k = 0).term, .b = among,
                      .c = among_keys(c, subject, choices, count, 1))
                  .term;
    MF_PUSH(c->arena, tests, among);
  }
  return mf_inside(c, stages,
                   (mf_expr){.term = mf_chain_terms(c->arena, MF_TERM_OR, tests.items, tests.count),
                             .type = MF_TYPE(BOOL)});
}

// What `is` compares with a choice of that type.
static mf_expr compared_part(mf_checker *c, mf_expr subject, mf_type choice) {
  if (choice.base == MF_TYPE_WRONG)
    return mf_wrong(c);
  if (mf_type_is(subject.type, MF_TYPE_INST) && choice.base == MF_TYPE_OPCODE)
    return MF_APPLY(c, opcode, .a = subject.term);
  if (mf_type_is(subject.type, MF_TYPE_OPERAND) && choice.base == MF_TYPE_REG)
    return MF_APPLY(c, reg, .a = subject.term);
  if (mf_type_is(subject.type, MF_TYPE_OPERAND) && choice.base == MF_TYPE_INT)
    return MF_APPLY(c, imm, .a = subject.term);
  return subject;
}

// `x is not y` parses as `x is (not y)`, and means `not (x is y)`.
static mf_expr check_is_not(mf_checker *c, const mf_syntax *syntax) {
  mf_syntax positive = *syntax;
  mf_syntax negative = *syntax;
  positive.right = syntax->right->left;
  negative.left = &positive;
  return check_not(c, &negative);
}

static mf_expr check_is(mf_checker *c, const mf_syntax *syntax) {
  if (syntax->right->kind == MF_SYNTAX_OPERATOR && syntax->right->detail == MF_OPERATOR_NOT)
    return check_is_not(c, syntax);
  mf_expr subject = mf_check_scalar(c, syntax->left);
  if (mf_is_mask_type(subject.type))
    subject = mf_mistake(c, syntax->location, "'is' does not apply to %s; use 'has' or '=='",
                         mf_type_name(c, subject.type));
  mf_alternatives parts = mf_split_alternatives(c, syntax->right);
  mf_expr *choices = MF_NEW(c->arena, mf_expr, parts.count);
  for (uint32_t n = 0; n < parts.count; n++) {
    choices[n] = mf_check_scalar(c, parts.items[n]);
    mf_forbid_growing(c, &choices[n], syntax, "after 'is'");
    if (n == 0)
      subject = compared_part(c, subject, choices[0].type);
    choices[n] = mf_convert(c, choices[n], subject.type, parts.items[n]);
  }
  if (parts.count > 1 || !mf_is_constant(choices[0], MF_MANY))
    mf_forbid_growing(c, &subject, syntax, "before 'is' (but 'is many' is allowed)");
  return mf_one_of(c, subject, choices, parts.count);
}

static mf_expr check_membership(mf_checker *c, const mf_syntax *syntax, mf_expr collection) {
  mf_expr part = mf_check_scalar(c, syntax->right);
  mf_forbid_growing(c, &part, syntax, "after 'has'");
  mf_stage *stages = NULL;
  mf_expr element = compared_part(c, mf_enter(c, &stages, collection, syntax->left), part.type);
  return mf_fold_stages(c, stages, MF_FOLD_ANY,
                        equality(c, element, mf_convert(c, part, element.type, syntax->right), 0), syntax);
}

static mf_expr check_has(mf_checker *c, const mf_syntax *syntax) {
  mf_expr whole = mf_check_expr(c, syntax->left);
  if (whole.stages && !mf_is_lattice(whole.type))
    return check_membership(c, syntax, whole);
  whole = mf_collapse(c, whole, syntax->left);
  if (!mf_is_mask_type(whole.type) && !whole.type.shape && !mf_is_wrong(whole))
    whole = mf_mistake(c, syntax->left->location,
                       "'has' needs flags, lanes, a set or a collection, and this is %s",
                       mf_type_name(c, whole.type));
  mf_expr part = mf_check_as(c, syntax->right, whole.type);
  mf_forbid_growing(c, &part, syntax, "after 'has'");
  return is_some_constant(part) ? APPLY_TO_BOTH(c, whole, part, includes_some, .k = whole.type.shape)
                                : APPLY_TO_BOTH(c, whole, part, includes, .k = whole.type.shape);
}

// Arithmetic and set operations

static bool are_plain_constants(mf_expr a, mf_expr b) {
  return !a.type.shape && is_some_constant(a) && is_some_constant(b) && mf_is_plain_constant(a.term) &&
         mf_is_plain_constant(b.term);
}

static mf_expr calculate(mf_checker *c, const mf_syntax *syntax, mf_arithmetic operation, mf_expr a,
                         mf_expr b) {
  if (mf_is_number_lattice(a.type) || mf_is_number_lattice(b.type)) {
    mf_expr number = mf_calculate_numbers(c, syntax, operation, a, b);
    if (number.term)
      return number;
  }
  bool compares = operation >= MF_LESS;
  bool is_flat = !compares && (a.type.shape == MF_FLAT || b.type.shape == MF_FLAT);
  mf_type type = mf_type_shaped(MF_TYPE(INT), is_flat ? MF_FLAT : MF_PLAIN);
  a = mf_convert(c, a, type, syntax->left);
  b = mf_convert(c, b, type, syntax->right ? syntax->right : syntax);
  if (mf_is_wrong(a) || mf_is_wrong(b))
    return mf_wrong(c);
  if (compares)
    type = MF_TYPE(BOOL);
  if (are_plain_constants(a, b))
    return mf_constant(c, type,
                       mf_calculate(operation, mf_to_int(*a.term->constant), mf_to_int(*b.term->constant)));
  return is_flat ? APPLY_TO_BOTH(c, a, b, calculate_flat, .k = operation, .type = type)
                 : APPLY_TO_BOTH(c, a, b, calculate, .k = operation, .type = type);
}

static mf_expr check_binary(mf_checker *c, const mf_syntax *syntax) {
  mf_expr a = mf_check_scalar(c, syntax->left);
  mf_expr b = mf_check_scalar(c, syntax->right);
  bool of_sets = a.type.shape == MF_SET || b.type.shape == MF_SET;
  if ((a.type.base == MF_TYPE_INT || b.type.base == MF_TYPE_INT) && !of_sets)
    return calculate(c, syntax, syntax->detail, a, b);
  if (!mf_unify(c, &a, &b, syntax))
    return a;
  if (syntax->detail == MF_BIT_OR && mf_is_lattice(a.type))
    return are_plain_constants(a, b) ? mf_constant(c, a.type, *a.term->constant | *b.term->constant)
                                     : APPLY_TO_BOTH(c, a, b, join, .k = a.type.shape, .type = a.type);
  if (syntax->detail == MF_BIT_AND && mf_is_mask_type(a.type))
    return APPLY_TO_BOTH(c, a, b, meet, .type = a.type);
  if (syntax->detail == MF_MINUS && (mf_is_mask_type(a.type) || of_sets)) {
    mf_forbid_growing(c, &b, syntax, "on the right of '-'");
    return APPLY_TO_BOTH(c, a, b, without, .k = a.type.shape, .type = a.type);
  }
  return mf_mistake(c, syntax->location, "this operator does not apply to %s%s", mf_type_name(c, a.type),
                    syntax->detail == MF_BIT_OR ? "; to test for one of several, write 'x is a | b'" : "");
}

static mf_expr check_unary(mf_checker *c, const mf_syntax *syntax) {
  mf_expr a = mf_check_scalar(c, syntax->left);
  if (mf_is_mask_type(a.type))
    return mf_mistake(c, syntax->location,
                      "this operator is for integers; to take flags or lanes away, write 'a - b'");
  int64_t minuend = syntax->detail == MF_OPERATOR_NEGATE ? 0 : -1;
  return calculate(c, syntax, MF_MINUS, mf_constant(c, MF_TYPE(INT), mf_from_int(minuend)), a);
}

mf_expr mf_check_operator(mf_checker *c, const mf_syntax *syntax) {
  switch (syntax->detail) {
  case MF_OPERATOR_AND: return check_and(c, syntax);
  case MF_OPERATOR_OR: return check_or(c, syntax);
  case MF_OPERATOR_NOT: return check_not(c, syntax);
  case MF_OPERATOR_EQUAL:
  case MF_OPERATOR_UNEQUAL: return check_equality(c, syntax);
  case MF_OPERATOR_IS: return check_is(c, syntax);
  case MF_OPERATOR_HAS: return check_has(c, syntax);
  case MF_OPERATOR_NEGATE:
  case MF_OPERATOR_COMPLEMENT: return check_unary(c, syntax);
  default: return check_binary(c, syntax);
  }
}
