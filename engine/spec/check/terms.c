// Makes the expressions that the other files put together.
#include "spec/check/checker.h"

// It bounds the recursion of the later stages. Conditions and variables nest, as defs do.
enum { MAX_HEIGHT = 2000 };

mf_expr mf_make(mf_checker *c, mf_term term) {
  if (!term.location.source)
    term.location = c->here;
  mf_expr expr = {.term = mf_new_term(c->arena, term), .type = term.type};
  if (expr.term->height > MAX_HEIGHT)
    mf_fail(mf_arena_reporter(c->arena), term.location,
            "this is nested more than %d deep, with its conditions and variables", MAX_HEIGHT);
  return expr;
}

mf_expr mf_apply(mf_checker *c, mf_term term) {
  term.kind = MF_TERM_APPLY;
  if (!term.type.base)
    term.type.base = mf_signatures[term.operation].result.base;
  return mf_make(c, term);
}

mf_expr mf_apply_to_both(mf_checker *c, mf_term term, mf_expr a, mf_expr b) {
  term.a = a.term;
  term.b = b.term;
  return mf_is_wrong(a) || mf_is_wrong(b) ? mf_wrong(c) : mf_growing_with(mf_apply(c, term), a, b);
}

mf_expr mf_constant(mf_checker *c, mf_type type, mf_datum datum) {
  mf_term *term = mf_constant_term(c->arena, type, datum, datum);
  term->location = c->here;
  return (mf_expr){.term = term, .type = type};
}

mf_expr mf_read_variable(mf_checker *c, mf_variable *variable) {
  return MF_MAKE(c, VARIABLE, .type = variable->type, .variable = variable);
}

mf_expr mf_new_parameter(mf_checker *c, mf_variables *parameters, mf_type type) {
  MF_PUSH(c->arena, *parameters, mf_new_variable(c->arena, type));
  return mf_read_variable(c, MF_LAST(*parameters));
}

mf_expr *mf_new_parameters(mf_checker *c, const mf_syntax *declared, mf_variables *parameters) {
  mf_expr *values = MF_NEW(c->arena, mf_expr, mf_syntax_count(declared));
  for (mf_expr *value = values; declared; declared = declared->next)
    *value++ = mf_new_parameter(c, parameters, mf_resolve_type(c, declared->type));
  return values;
}

const mf_datum *mf_constants_of(mf_expr expr) {
  return expr.term->kind == MF_TERM_CONSTANT && !expr.stages && !mf_is_wrong(expr) ? expr.term->constant
                                                                                   : NULL;
}

bool mf_is_constant(mf_expr expr, mf_datum datum) {
  const mf_datum *constants = mf_constants_of(expr);
  return constants && constants[0] == datum && constants[1] == datum;
}

bool mf_is_anchor(const mf_checker *c, mf_expr expr) {
  return c->rule.anchor.term && expr.term->kind == MF_TERM_VARIABLE &&
         expr.term->variable == c->rule.anchor.term->variable;
}

mf_expr mf_growing_with(mf_expr result, mf_expr a, mf_expr b) {
  result.growing = a.growing ? a.growing : b.growing;
  return result;
}

mf_term *mf_sequence(mf_checker *c, mf_terms actions) {
  return mf_chain_terms(c->arena, MF_TERM_SEQUENCE, actions.items, actions.count);
}

mf_expr mf_bind(mf_checker *c, mf_terms *actions, mf_expr value) {
  mf_variable *variable = mf_new_variable(c->arena, value.type);
  MF_PUSH(c->arena, *actions, MF_MAKE(c, LET, .variable = variable, .a = value.term).term);
  value.term = mf_read_variable(c, variable).term;
  return value;
}

mf_expr mf_needed(mf_checker *c, mf_expr expr, const mf_syntax *where) {
  if (!mf_constants_of(expr) || !mf_constants_of(expr)[0])
    expr.term = MF_MAKE(c, NEED, .type = expr.type, .a = expr.term, .location = where->location).term;
  return expr;
}
