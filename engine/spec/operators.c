// Lowers the operators, each with what it allows of facts that are still growing.
#include "spec/arithmetic.h"
#include "spec/lower.h"

static const mf_syntax *either_growing(mf_term a, mf_term b) { return a.growing ? a.growing : b.growing; }

// A result that is none when either side is.
static mf_term needing_both(uint32_t code, mf_type type, mf_term a, mf_term b) {
  return (mf_term){.code = code,
                   .type = type,
                   .growing = either_growing(a, b),
                   .is_dormant = a.is_dormant || b.is_dormant,
                   .ruled_out = a.ruled_out | b.ruled_out};
}

// A result that is none when both sides are.
static mf_term needing_one(uint32_t code, mf_type type, mf_term a, mf_term b) {
  return (mf_term){.code = code,
                   .type = type,
                   .growing = either_growing(a, b),
                   .is_dormant = a.is_dormant && b.is_dormant,
                   .ruled_out = a.ruled_out & b.ruled_out};
}

static mf_term test(uint32_t code) { return (mf_term){.code = code, .type = MF_TYPE(BOOL)}; }

static mf_term lower_and(mf_compiler *c, const mf_syntax *syntax) {
  mf_term a = mf_lower_condition(c, syntax->left);
  mf_term b = mf_lower_condition(c, syntax->right);
  return needing_both(MF_EMIT(c, IF, .a = a.code, .b = b.code), a.type, a, b);
}

static mf_term lower_or(mf_compiler *c, const mf_syntax *syntax) {
  mf_term a = mf_lower_scalar(c, syntax->left);
  mf_term b = mf_lower_scalar(c, syntax->right);
  bool is_default = (b.type.base == MF_TYPE_MANY && mf_is_element_type(a.type)) ||
                    mf_converts(a.type, b.type) || mf_converts(b.type, a.type) ||
                    (mf_converts(a.type, MF_TYPE(VALUE)) && mf_converts(b.type, MF_TYPE(VALUE)));
  if (is_default && !mf_type_is(a.type, MF_TYPE_BOOL) && !a.growing) {
    mf_unify(c, &a, &b, syntax);
  } else {
    a = mf_as_condition(c, a, syntax->left);
    b = mf_as_condition(c, b, syntax->right);
  }
  return needing_one(MF_EMIT(c, OR_ELSE, .a = a.code, .b = b.code), a.type, a, b);
}

static mf_term lower_not(mf_compiler *c, const mf_syntax *syntax) {
  mf_term a = mf_lower_condition(c, syntax->left);
  mf_require_settled(c, a, syntax, "under 'not'");
  return test(MF_EMIT(c, NOT, .a = a.code));
}

// Equality

// A count that is compared with a constant need not go far past it.
static void limit_count(mf_compiler *c, mf_term count, mf_term bound) {
  mf_code code = c->code.items[count.code];
  mf_datum datum = 0;
  if (code.kind != MF_CODE_TO_INT || !mf_is_constant(c, bound, &datum) ||
      (uint64_t)mf_to_int(datum) > INT32_MAX)
    return;
  for (uint32_t loop = code.b; loop < code.c; loop++)
    c->loops.items[loop].limit = (uint32_t)mf_to_int(datum) + 1;
}

static mf_term equality(mf_compiler *c, mf_term a, mf_term b) {
  if (mf_type_is(a.type, MF_TYPE_STRING))
    return test(mf_emit_hidden(c, MF_HIDDEN_STRINGS_EQUAL, a.code, b.code, 0));
  if (mf_type_is(a.type, MF_TYPE_VALUE))
    return test(mf_emit_hidden(c, MF_HIDDEN_VALUES_EQUAL, a.code, b.code, 0));
  limit_count(c, a, b);
  mf_term result = test(MF_EMIT(c, EQUAL, .a = a.code, .b = b.code));
  mf_datum pair[2];
  if (a.is_anchor_opcode && mf_constant_pair(c, b, pair))
    result.ruled_out = ~(mf_opcode_bit(pair[0]) | mf_opcode_bit(pair[1]));
  return result;
}

static mf_term lower_equality(mf_compiler *c, const mf_syntax *syntax) {
  bool is_equal = syntax->detail == MF_OPERATOR_EQUAL;
  mf_term a = mf_lower_scalar(c, syntax->left);
  mf_term b = mf_lower_scalar(c, syntax->right);
  if (!is_equal && b.type.base == MF_TYPE_NONE)
    return needing_one(MF_EMIT(c, TRUTH, .a = a.code), MF_TYPE(BOOL), a, b);
  bool reaches_top = is_equal && b.type.base == MF_TYPE_MANY;
  if (!reaches_top)
    mf_require_settled(c, a.growing ? a : b, syntax, "in a comparison (but 'has' and '!= none' are allowed)");
  mf_unify(c, &a, &b, syntax);
  mf_term result = equality(c, a, b);
  if (reaches_top)
    return needing_both(result.code, result.type, a, b);
  return is_equal ? result : test(MF_EMIT(c, NOT, .a = result.code));
}

mf_alternatives mf_split_alternatives(mf_compiler *c, const mf_syntax *syntax) {
  mf_alternatives parts = {0};
  for (; syntax->kind == MF_SYNTAX_OPERATOR && syntax->detail == MF_BIT_OR; syntax = syntax->left)
    MF_PUSH(c->arena, parts, syntax->right);
  MF_PUSH(c->arena, parts, syntax);
  return parts;
}

// A test by table, for one wave size, of those choices that are constants.
static uint32_t among_constants(mf_compiler *c, mf_term subject, const mf_term *choices, uint32_t count,
                                int wave) {
  uint32_t first_entry = c->entries.count;
  mf_datum pair[2];
  for (uint32_t n = 0; n < count; n++)
    if (mf_constant_pair(c, choices[n], pair))
      MF_PUSH(c->arena, c->entries, (mf_entry){pair[wave], 0});
  return MF_EMIT(c, ONE_OF, .a = subject.code, .b = mf_emit_table(c, first_entry));
}

mf_term mf_lower_one_of(mf_compiler *c, mf_term subject, const mf_term *choices, uint32_t count) {
  if (count == 1)
    return equality(c, subject, choices[0]);
  mf_stage *stages = NULL;
  subject = mf_hold(c, &stages, subject);
  mf_term result = mf_constant(c, MF_TYPE(BOOL), false);
  bool has_constant = false;
  bool varies = false;
  for (uint32_t n = 0; n < count; n++) {
    mf_datum pair[2];
    if (mf_constant_pair(c, choices[n], pair) && mf_is_element_type(subject.type)) {
      has_constant = true;
      varies |= pair[0] != pair[1];
      result.ruled_out &= subject.is_anchor_opcode ? ~(mf_opcode_bit(pair[0]) | mf_opcode_bit(pair[1])) : 0;
    } else {
      result = test(MF_EMIT(c, OR_ELSE, .a = equality(c, subject, choices[n]).code, .b = result.code));
    }
  }
  if (has_constant) {
    uint32_t among = among_constants(c, subject, choices, count, 0);
    if (varies)
      among = MF_EMIT(c, WAVE, .a = among, .b = among_constants(c, subject, choices, count, 1));
    result.code = result.is_dormant ? among : MF_EMIT(c, OR_ELSE, .a = among, .b = result.code);
  }
  result.is_dormant = false;
  return mf_inside(c, stages, result);
}

// What `is` compares with a choice of that type.
static mf_term compared_part(mf_compiler *c, mf_term subject, mf_type choice) {
  if (mf_type_is(subject.type, MF_TYPE_INST) && choice.base == MF_TYPE_OPCODE)
    return (mf_term){.code = MF_EMIT(c, OPCODE, .a = subject.code),
                     .type = MF_TYPE(OPCODE),
                     .is_anchor_opcode = mf_is_anchor(c, subject.code)};
  if (mf_type_is(subject.type, MF_TYPE_OPERAND) &&
      (choice.base == MF_TYPE_REG || choice.base == MF_TYPE_INT)) {
    mf_hidden_word word = choice.base == MF_TYPE_REG ? MF_HIDDEN_REG : MF_HIDDEN_IMM;
    return (mf_term){.code = mf_emit_hidden(c, word, subject.code, 0, 0), .type = {.base = choice.base}};
  }
  return subject;
}

// `x is not y` parses as `x is (not y)`, and means `not (x is y)`.
static mf_term lower_is_not(mf_compiler *c, const mf_syntax *syntax) {
  mf_syntax positive = *syntax;
  mf_syntax negation = *syntax;
  positive.right = syntax->right->left;
  negation.left = &positive;
  return lower_not(c, &negation);
}

static mf_term lower_is(mf_compiler *c, const mf_syntax *syntax) {
  if (syntax->right->kind == MF_SYNTAX_OPERATOR && syntax->right->detail == MF_OPERATOR_NOT)
    return lower_is_not(c, syntax);
  mf_term subject = mf_lower_scalar(c, syntax->left);
  if (mf_is_mask_type(subject.type))
    mf_spec_error(c, syntax->location, "'is' does not apply to %s; use 'has' or '=='",
                  mf_type_name(c, subject.type));
  mf_alternatives parts = mf_split_alternatives(c, syntax->right);
  mf_term *choices = MF_NEW(c->arena, mf_term, parts.count);
  for (uint32_t n = 0; n < parts.count; n++) {
    choices[n] = mf_lower_scalar(c, parts.items[n]);
    mf_require_settled(c, choices[n], syntax, "after 'is'");
    if (n == 0)
      subject = compared_part(c, subject, choices[0].type);
    choices[n] = mf_convert(c, choices[n], subject.type, parts.items[n]);
  }
  mf_datum datum = 0;
  if (parts.count == 1 && subject.type.shape && mf_is_constant(c, choices[0], &datum) && datum == MF_MANY)
    return needing_both(equality(c, subject, choices[0]).code, MF_TYPE(BOOL), subject, choices[0]);
  mf_require_settled(c, subject, syntax, "before 'is' (but 'is many' is allowed)");
  return mf_lower_one_of(c, subject, choices, parts.count);
}

static mf_term lower_has(mf_compiler *c, const mf_syntax *syntax) {
  mf_term whole = mf_lower(c, syntax->left);
  if (whole.stages && !mf_is_lattice(whole.type)) {
    mf_term part = mf_lower_scalar(c, syntax->right);
    mf_require_settled(c, part, syntax, "after 'has'");
    mf_stage *stages = NULL;
    mf_term element = compared_part(c, mf_enter(c, &stages, whole, syntax->left), part.type);
    return mf_fold_stages(c, stages, MF_FOLD_ANY,
                          equality(c, element, mf_convert(c, part, element.type, syntax->right)), syntax);
  }
  whole = mf_collapse(c, whole, syntax->left);
  if (!mf_is_mask_type(whole.type) && !whole.type.shape)
    mf_spec_error(c, syntax->left->location,
                  "'has' needs flags, lanes, a set or a collection, and this is %s",
                  mf_type_name(c, whole.type));
  mf_term part = mf_lower_as(c, syntax->right, whole.type);
  mf_require_settled(c, part, syntax, "after 'has'");
  mf_datum datum = 0;
  return (mf_term){.code = MF_EMIT(c, INCLUDES, .detail = whole.type.shape, .a = whole.code, .b = part.code),
                   .type = MF_TYPE(BOOL),
                   .growing = whole.growing,
                   .is_dormant = whole.is_dormant && mf_is_constant(c, part, &datum) && datum};
}

// Arithmetic and set operations

static mf_term calculate(mf_compiler *c, const mf_syntax *syntax, mf_arithmetic operation, mf_term a,
                         mf_term b) {
  bool compares = operation >= MF_LESS;
  bool is_flat = !compares && (a.type.shape == MF_FLAT || b.type.shape == MF_FLAT);
  mf_type type = mf_type_shaped(MF_TYPE(INT), is_flat ? MF_FLAT : MF_PLAIN);
  a = mf_convert(c, a, type, syntax->left);
  b = mf_convert(c, b, type, syntax->right ? syntax->right : syntax);
  if (compares) {
    type = MF_TYPE(BOOL);
    limit_count(c, a, b);
  }
  mf_datum left = 0;
  mf_datum right = 0;
  if (!is_flat && mf_is_constant(c, a, &left) && mf_is_constant(c, b, &right))
    return mf_constant(c, type, mf_calculate(operation, left, right));
  return needing_both(MF_EMIT(c, ARITHMETIC, .detail = operation, .a = a.code, .b = b.code, .c = is_flat),
                      type, a, b);
}

static mf_term join(mf_compiler *c, mf_term a, mf_term b) {
  mf_datum left = 0;
  mf_datum right = 0;
  if (!a.type.shape && mf_is_constant(c, a, &left) && mf_is_constant(c, b, &right))
    return mf_constant(c, a.type, left | right);
  return needing_one(MF_EMIT(c, JOIN, .detail = a.type.shape, .a = a.code, .b = b.code), a.type, a, b);
}

static mf_term lower_binary(mf_compiler *c, const mf_syntax *syntax) {
  mf_term a = mf_lower_scalar(c, syntax->left);
  mf_term b = mf_lower_scalar(c, syntax->right);
  bool of_sets = a.type.shape == MF_SET || b.type.shape == MF_SET;
  if ((a.type.base == MF_TYPE_INT || b.type.base == MF_TYPE_INT) && !of_sets)
    return calculate(c, syntax, syntax->detail, a, b);
  mf_unify(c, &a, &b, syntax);
  if (syntax->detail == MF_BIT_OR && mf_is_lattice(a.type))
    return join(c, a, b);
  if (syntax->detail == MF_BIT_AND && mf_is_mask_type(a.type))
    return needing_both(MF_EMIT(c, MEET, .a = a.code, .b = b.code), a.type, a, b);
  if (syntax->detail == MF_MINUS && (mf_is_mask_type(a.type) || of_sets)) {
    mf_require_settled(c, b, syntax, "on the right of '-'");
    return needing_both(MF_EMIT(c, WITHOUT, .detail = a.type.shape, .a = a.code, .b = b.code), a.type, a, a);
  }
  mf_spec_error(c, syntax->location, "this operator does not apply to %s%s", mf_type_name(c, a.type),
                syntax->detail == MF_BIT_OR ? "; to test for one of several, write 'x is a | b'" : "");
}

static mf_term lower_unary(mf_compiler *c, const mf_syntax *syntax) {
  mf_term a = mf_lower_scalar(c, syntax->left);
  if (mf_is_mask_type(a.type))
    mf_spec_error(c, syntax->location,
                  "this operator is for integers; to take flags or lanes away, write 'a - b'");
  return calculate(c, syntax, syntax->detail == MF_OPERATOR_NEGATE ? MF_TIMES : MF_BIT_XOR, a,
                   mf_constant(c, MF_TYPE(INT), mf_from_int(-1)));
}

mf_term mf_lower_operator(mf_compiler *c, const mf_syntax *syntax) {
  switch (syntax->detail) {
  case MF_OPERATOR_AND: return lower_and(c, syntax);
  case MF_OPERATOR_OR: return lower_or(c, syntax);
  case MF_OPERATOR_NOT: return lower_not(c, syntax);
  case MF_OPERATOR_EQUAL:
  case MF_OPERATOR_UNEQUAL: return lower_equality(c, syntax);
  case MF_OPERATOR_IS: return lower_is(c, syntax);
  case MF_OPERATOR_HAS: return lower_has(c, syntax);
  case MF_OPERATOR_NEGATE:
  case MF_OPERATOR_COMPLEMENT: return lower_unary(c, syntax);
  default: return lower_binary(c, syntax);
  }
}
