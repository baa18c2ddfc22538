// Checks `x before y within n by cost until condition`. It is a loop like any other, whose body first tells
// the walk of solver/walks.h whether to go on past the element, and at what cost.
#include "spec/check/checker.h"

enum { WITHIN, BY, UNTIL, PART_COUNT };

static mf_pieces choices_of(const mf_checker *c, const char *const *names, int count) {
  mf_pieces choices = {0};
  for (int n = 0; n < count; n++)
    MF_PUSH(c->arena, choices, mf_text_of(names[n]));
  return choices;
}

static void find_parts(mf_checker *c, const mf_syntax *parts, const mf_syntax **found) {
  static const char *const names[PART_COUNT] = {"within", "by", "until"};
  int first = WITHIN;
  for (const mf_syntax *part = parts; part; part = part->next) {
    int index = first;
    while (index < PART_COUNT && !mf_text_is(part->name, names[index]))
      index++;
    if (index == PART_COUNT) {
      mf_mistake(c, mf_name_location(part), "a walk takes 'within', 'by', 'until' and 'if', in that order%s",
                 mf_refer_to_choices(c, part, choices_of(c, names + first, PART_COUNT - first)));
      return;
    }
    found[index] = part->value;
    first = index + 1;
  }
}

static mf_term *steering(mf_checker *c, mf_expr expr, const mf_syntax *where) {
  mf_forbid_growing(c, &expr, where, "to steer a walk");
  return expr.term;
}

static mf_term *number_or(mf_checker *c, const mf_syntax *syntax, int64_t missing) {
  return syntax ? steering(c, mf_check_as(c, syntax, MF_TYPE(INT)), syntax)
                : mf_constant(c, MF_TYPE(INT), mf_from_int(missing)).term;
}

mf_expr mf_check_walk(mf_checker *c, mf_stage **stages, const mf_syntax *range) {
  const mf_syntax *origin = range->value;
  const mf_syntax *parts[PART_COUNT] = {0};
  find_parts(c, origin->next, parts);
  bool is_forward = mf_text_is(origin->name, "after");
  if (!is_forward && !mf_text_is(origin->name, "before"))
    mf_mistake(c, mf_name_location(origin), "expected 'in', 'before' or 'after'%s",
               mf_refer_to_choices(c, origin, choices_of(c, (const char *[]){"before", "after"}, 2)));
  mf_expr start = mf_check_as(c, origin->value, MF_TYPE(INST));
  if (start.stages)
    start = mf_enter(c, stages, start, origin->value);
  mf_term *from = steering(c, start, origin->value);
  mf_term *limit = number_or(c, parts[WITHIN], INT64_MAX);
  mf_expr walk = mf_hold(
      c, stages, MF_APPLY(c, start_walk, .k = ++c->walk_count << 1 | is_forward, .a = from, .b = limit));
  mf_expr element = mf_add_loop(c, stages, walk, MF_DO_walked, MF_TYPE(INST));
  element.term->variable->walk = walk.term->variable;
  element.term->variable->walks_everywhere = !parts[WITHIN] && !parts[UNTIL];
  mf_name_local(c, range, element);
  mf_term *pass = MF_APPLY(c, walk_past, .a = mf_read_variable(c, walk.term->variable).term,
                           .b = number_or(c, parts[BY], 1))
                      .term;
  if (parts[UNTIL])
    pass = MF_MAKE(c, OR, .type = MF_TYPE(BOOL), .b = pass,
                   .a = steering(c, mf_check_condition(c, parts[UNTIL]), parts[UNTIL]))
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
