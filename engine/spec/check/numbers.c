// Checks what is done with the lattices of integers: `bits`, `interval`, `min` and `max`.
#include "builtins/numbers.h"
#include "spec/check/checker.h"

static mf_type int_shaped(mf_type_shape shape) { return mf_type_shaped(MF_TYPE(INT), shape); }

// Types

bool mf_check_bounds(mf_checker *c, const mf_syntax *type) {
  bool is_right = (mf_text_is(type->name, "min") || mf_text_is(type->name, "max")) &&
                  type->left->number >= INT32_MIN && type->left->number <= type->right->number &&
                  type->right->number <= INT32_MAX;
  if (!is_right)
    mf_mistake(c, type->location,
               "write 'min' or 'max', and then rising bounds of 32 bits, as in 'min 0..63'");
  return is_right;
}

mf_expr mf_within_bounds(mf_checker *c, mf_expr value, const mf_syntax *type) {
  if (type->kind != MF_SYNTAX_BOUNDS)
    return value;
  return mf_apply_to_both(
      c, (mf_term){.operation = MF_DO_bounded, .k = value.type.shape, .type = value.type}, value,
      mf_constant(c, int_shaped(MF_INTERVAL), mf_interval(type->left->number, type->right->number)));
}

mf_expr mf_reshape(mf_checker *c, mf_expr number, mf_type_shape to, const mf_syntax *where) {
  mf_type_shape from = number.type.shape;
  if (!to || mf_is_extreme(number.type))
    mf_forbid_growing(c, &number, where,
                      to == MF_LEAST || to == MF_GREATEST ? "against its direction" : "as a single value");
  number.type.shape = to;
  if (mf_is_plain_constant(number.term) && *number.term->constant)
    number.term = mf_constant(c, number.type, mf_reshape_number(from, to, *number.term->constant)).term;
  else
    number.term = MF_APPLY(c, reshape, .k = from | to << 8, .a = number.term, .type = number.type).term;
  return number;
}

// Arithmetic

static mf_type_shape opposite(mf_type_shape shape) { return shape == MF_LEAST ? MF_GREATEST : MF_LEAST; }

static bool is_constant_within(mf_expr expr, int64_t low, int64_t high) {
  return mf_type_is(expr.type, MF_TYPE_INT) && mf_is_plain_constant(expr.term) && *expr.term->constant &&
         mf_to_int(*expr.term->constant) >= low && mf_to_int(*expr.term->constant) <= high;
}

static bool keeps_direction(mf_arithmetic operation, mf_expr a, mf_expr b) {
  switch (operation) {
  case MF_TIMES: return is_constant_within(a, 1, INT64_MAX) || is_constant_within(b, 1, INT64_MAX);
  case MF_DIVIDED: return is_constant_within(b, 1, INT64_MAX);
  case MF_SHIFT_LEFT:
  case MF_SHIFT_RIGHT: return is_constant_within(b, 0, 63);
  default: return operation <= MF_MINUS || operation >= MF_LESS;
  }
}

// For a growing `min` or `max`. To be monotone, a comparison may only turn from false to true, and the right
// side of a difference must move against the left.
static mf_expr calculate_extremes(mf_checker *c, const mf_syntax *syntax, mf_arithmetic operation, mf_expr a,
                                  mf_expr b) {
  bool compares = operation >= MF_LESS;
  bool opposes = compares || operation == MF_MINUS;
  mf_type_shape left = mf_is_extreme(a.type) ? a.type.shape : opposes ? opposite(b.type.shape) : b.type.shape;
  if (compares)
    left = operation <= MF_AT_MOST ? MF_LEAST : MF_GREATEST;
  mf_type_shape right = opposes ? opposite(left) : left;
  a = mf_convert(c, a, int_shaped(left), syntax);
  b = mf_convert(c, b, int_shaped(right), syntax);
  return mf_apply_to_both(c,
                          (mf_term){.operation = MF_DO_calculate_extremes,
                                    .k = operation | left << 8 | right << 16,
                                    .type = compares ? MF_TYPE(BOOL) : a.type},
                          a, b);
}

// 0 if neither is a `bits` or an `interval`.
static mf_type_shape shape_of_many_numbers(mf_expr a, mf_expr b) {
  if (a.type.shape == MF_BITS || b.type.shape == MF_BITS)
    return MF_BITS;
  return a.type.shape == MF_INTERVAL || b.type.shape == MF_INTERVAL ? MF_INTERVAL : MF_PLAIN;
}

mf_expr mf_calculate_numbers(mf_checker *c, const mf_syntax *syntax, unsigned operation, mf_expr a,
                             mf_expr b) {
  mf_type type = int_shaped(shape_of_many_numbers(a, b));
  if (type.shape && operation >= MF_LESS)
    return mf_mistake(c, syntax->location, "%s may be many numbers; compare its 'low' or its 'high'",
                      type.shape == MF_BITS ? "a value of 'bits'" : "an interval");
  if (type.shape) {
    a = mf_convert(c, a, type, syntax);
    b = mf_convert(c, b, type, syntax);
    mf_operation id = type.shape == MF_BITS ? MF_DO_calculate_bits : MF_DO_calculate_intervals;
    return mf_apply_to_both(c, (mf_term){.operation = id, .k = operation, .type = type}, a, b);
  }
  bool is_growing = (mf_is_extreme(a.type) && a.growing) || (mf_is_extreme(b.type) && b.growing);
  if (is_growing && keeps_direction(operation, a, b))
    return calculate_extremes(c, syntax, operation, a, b);
  const char *use = "by this operator (but + and -, and * / << >> by a positive constant, are allowed)";
  if (!is_growing)
    return (mf_expr){0};
  mf_forbid_growing(c, a.growing ? &a : &b, syntax, use);
  return mf_wrong(c);
}

// Calls

static mf_expr choose(mf_checker *c, mf_expr a, mf_expr b, const mf_syntax *call) {
  mf_type_shape shape = shape_of_many_numbers(a, b);
  if (!shape && (mf_is_extreme(a.type) || mf_is_extreme(b.type)))
    shape = mf_is_extreme(a.type) ? a.type.shape : b.type.shape;
  bool wants_greater = mf_text_is(call->name, "max");
  a = mf_convert(c, a, int_shaped(shape), call);
  b = mf_convert(c, b, int_shaped(shape), call);
  mf_term term = {.operation = wants_greater ? MF_DO_max : MF_DO_min};
  if (shape)
    term = (mf_term){.operation = MF_DO_choose_number, .k = shape | wants_greater << 8, .type = a.type};
  return mf_apply_to_both(c, term, a, b);
}

// `either(a, b)` is the join, since `|` on integers is arithmetic.
static mf_expr check_either(mf_checker *c, mf_expr a, mf_expr b, const mf_syntax *call) {
  mf_unify(c, &a, &b, call);
  mf_type type = int_shaped(a.type.shape ? a.type.shape : MF_FLAT);
  a = mf_convert(c, a, type, call);
  return mf_apply_to_both(c, (mf_term){.operation = MF_DO_join, .k = type.shape, .type = type}, a,
                          mf_convert(c, b, type, call));
}

static mf_expr check_range(mf_checker *c, mf_expr from, mf_expr to) {
  mf_stage *stages = NULL;
  from = mf_hold(c, &stages, from);
  mf_expr step =
      mf_add_loop(c, &stages, MF_APPLY(c, range, .a = from.term, .b = to.term), MF_DO_counting, MF_TYPE(INT));
  return mf_inside(
      c, stages, MF_APPLY(c, calculate, .k = MF_PLUS, .a = from.term, .b = step.term, .type = MF_TYPE(INT)));
}

static mf_expr fixed_int(mf_checker *c, mf_expr number, const mf_syntax *call) {
  number = mf_convert(c, number, MF_TYPE(INT), call);
  mf_forbid_growing(c, &number, call, "by this function");
  return number;
}

static mf_expr check_with_two(mf_checker *c, mf_expr subject, const mf_syntax *call) {
  const mf_syntax *second = call->arguments->next;
  if (mf_text_is(call->name, "min") || mf_text_is(call->name, "max"))
    return choose(c, subject, mf_check_scalar(c, second), call);
  if (mf_text_is(call->name, "either"))
    return check_either(c, subject, mf_check_scalar(c, second), call);
  if (mf_text_is(call->name, "sign_extend") && shape_of_many_numbers(subject, subject))
    return mf_apply_to_both(
        c, (mf_term){.operation = MF_DO_sign_extend_number, .k = subject.type.shape, .type = subject.type},
        subject, fixed_int(c, mf_check_scalar(c, second), call));
  bool is_range = mf_text_is(call->name, "range");
  if (!is_range && !mf_text_is(call->name, "interval"))
    return (mf_expr){0};
  mf_expr from = fixed_int(c, subject, call);
  mf_expr to = fixed_int(c, mf_check_scalar(c, second), call);
  return is_range ? check_range(c, from, to)
                  : mf_apply_to_both(
                        c, (mf_term){.operation = MF_DO_interval, .type = int_shaped(MF_INTERVAL)}, from, to);
}

mf_expr mf_check_number_call(mf_checker *c, mf_expr subject, const mf_syntax *call) {
  static const struct {
    const char *name;
    mf_type_shape shape;
    mf_operation operation; // 0 if the shape is all
  } functions[] = {{"bits", MF_BITS, 0},
                   {"interval", MF_INTERVAL, 0},
                   {"zeros", MF_BITS, MF_DO_known_zeros},
                   {"ones", MF_BITS, MF_DO_known_ones},
                   {"low", MF_INTERVAL, MF_DO_low_end},
                   {"high", MF_INTERVAL, MF_DO_high_end}};
  uint32_t count = mf_syntax_count(call->arguments);
  if (count == 2)
    return check_with_two(c, subject, call);
  for (size_t n = 0; count == 1 && n < MF_COUNT(functions); n++) {
    if (!mf_text_is(call->name, functions[n].name))
      continue;
    subject = mf_convert(c, subject, int_shaped(functions[n].shape), call);
    if (!functions[n].operation)
      return subject;
    mf_forbid_growing(c, &subject, call, "by this function");
    return mf_apply(c, (mf_term){.operation = functions[n].operation, .a = subject.term});
  }
  return (mf_expr){0};
}
