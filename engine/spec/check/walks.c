// Checks `x before y within n by cost until condition`. It is a loop like any other, whose body first tells
// the walk of solver/walks.h whether to go on past the element, and at what cost.
#include "spec/check/checker.h"

enum { WITHIN, BY, UNTIL, PART_COUNT };

static void find_parts(mf_checker *c, const mf_syntax *parts, const mf_syntax **found) {
  static const char names[PART_COUNT][sizeof "within"] = {"within", "by", "until"};
  int next = WITHIN;
  for (const mf_syntax *part = parts; part; part = part->next) {
    while (next < PART_COUNT && !mf_text_is(part->name, names[next]))
      next++;
    if (next == PART_COUNT) {
      mf_mistake(c, mf_name_location(part), "a walk takes 'within', 'by', 'until' and 'if', in that order");
      return;
    }
    found[next++] = part->value;
  }
}

static mf_term *settled(mf_checker *c, mf_expr expr, const mf_syntax *where) {
  mf_require_settled(c, &expr, where, "to steer a walk");
  return expr.term;
}

static mf_term *number_or(mf_checker *c, const mf_syntax *syntax, int64_t missing) {
  return syntax ? settled(c, mf_check_as(c, syntax, MF_TYPE(INT)), syntax)
                : mf_constant(c, MF_TYPE(INT), mf_from_int(missing)).term;
}

mf_expr mf_check_walk(mf_checker *c, mf_stage **stages, const mf_syntax *range) {
  const mf_syntax *origin = range->value;
  const mf_syntax *parts[PART_COUNT] = {0};
  find_parts(c, origin->next, parts);
  bool is_forward = mf_text_is(origin->name, "after");
  if (!is_forward && !mf_text_is(origin->name, "before"))
    mf_mistake(c, mf_name_location(origin), "expected 'in', 'before' or 'after'");
  mf_expr start = mf_check_as(c, origin->value, MF_TYPE(INST));
  if (start.stages)
    start = mf_enter(c, stages, start, origin->value);
  mf_term *from = settled(c, start, origin->value);
  mf_term *limit = number_or(c, parts[WITHIN], INT64_MAX);
  mf_expr walk = mf_hold(
      c, stages, MF_APPLY(c, start_walk, .k = ++c->walk_count << 1 | is_forward, .a = from, .b = limit));
  mf_expr element = mf_add_loop(c, stages, walk, MF_DO_walked, MF_TYPE(INST));
  element.term->variable->walk = walk.term->variable;
  mf_name_local(c, range, element);
  mf_term *pass = MF_APPLY(c, walk_past, .a = mf_read_variable(c, walk.term->variable).term,
                           .b = number_or(c, parts[BY], 1))
                      .term;
  if (parts[UNTIL])
    pass = MF_MAKE(c, OR, .type = MF_TYPE(BOOL), .b = pass,
                   .a = settled(c, mf_check_condition(c, parts[UNTIL]), parts[UNTIL]))
               .term;
  mf_add_filter(c, stages, (mf_expr){.term = pass, .type = MF_TYPE(BOOL)});
  return element;
}

mf_term *mf_walk_of(mf_checker *c, mf_expr element, const mf_syntax *call) {
  mf_variable *walk = element.term->kind == MF_TERM_VARIABLE ? element.term->variable->walk : NULL;
  if (walk)
    return mf_read_variable(c, walk).term;
  // The parameter of a def that nothing uses may be meant for one.
  if (!c->is_checking_unused)
    mf_mistake(c, mf_name_location(call),
               "'%.*s' is asked of the element of a walk, such as x in first(x before i: x.%.*s)",
               MF_TEXT_ARGS(call->name), MF_TEXT_ARGS(call->name));
  return mf_constant(c, MF_TYPE(INST), 0).term;
}
