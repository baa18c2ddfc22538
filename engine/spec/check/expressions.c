// Checks expressions. Operators, calls and quantifiers have files of their own.
#include "spec/check/checker.h"

static mf_expr check_text(mf_checker *c, mf_text text) {
  return MF_MAKE(c, STRING, .type = MF_TYPE(STRING), .string = mf_copy_text(c->arena, text));
}

static mf_expr check_string(mf_checker *c, const mf_syntax *syntax) {
  if (!syntax->items)
    return check_text(c, (mf_text){0});
  if (syntax->items->kind == MF_SYNTAX_TEXT && !syntax->items->next)
    return check_text(c, syntax->items->name);
  mf_terms pieces = {0};
  for (const mf_syntax *item = syntax->items; item; item = item->next) {
    mf_expr piece = mf_check_scalar(c, item);
    mf_require_settled(c, &piece, item, "in a string");
    MF_PUSH(c->arena, pieces, MF_APPLY(c, show, .a = piece.term, .k = mf_pack_type(piece.type)).term);
  }
  return MF_APPLY(c, end_text, .a = MF_APPLY(c, start_text, .k = 0).term, .b = mf_sequence(c, pieces));
}

static mf_expr check_if(mf_checker *c, const mf_syntax *syntax) {
  mf_expr condition = mf_check_condition(c, syntax->condition);
  mf_expr yes = syntax->otherwise ? mf_check_scalar(c, syntax->body) : mf_check_expr(c, syntax->body);
  if (yes.stages) {
    mf_stage *stages = NULL;
    mf_add_filter(c, &stages, condition);
    return mf_inside(c, stages, yes);
  }
  mf_expr no = syntax->otherwise ? mf_check_scalar(c, syntax->otherwise) : mf_constant(c, MF_TYPE(NONE), 0);
  if (!mf_unify(c, &yes, &no, syntax))
    return yes;
  bool has_else = !mf_is_constant(no, 0);
  if (has_else)
    mf_require_settled(c, &condition, syntax->condition, "as the condition of an 'if' that has an 'else'");
  if (!mf_is_lattice(yes.type) && !mf_is_element_type(yes.type))
    mf_require_settled(c, &condition, syntax->condition, "to choose a value that is no lattice");
  if (!mf_is_lattice(yes.type) && condition.growing)
    yes.type.shape = MF_FLAT;
  mf_expr choice =
      MF_MAKE(c, IF, .type = yes.type, .a = condition.term, .b = yes.term, .c = has_else ? no.term : NULL);
  return mf_growing_with(choice, mf_growing_with(choice, yes, no), condition);
}

static mf_expr check_let(mf_checker *c, const mf_syntax *syntax) {
  mf_local *outer = c->locals;
  mf_stage *stages = NULL;
  mf_name_local(c, syntax, mf_hold(c, &stages, mf_check_scalar(c, syntax->value)));
  mf_expr body = mf_check_expr(c, syntax->body);
  mf_leave_scope(c, outer);
  return mf_inside(c, stages, body);
}

static mf_expr check_any_kind(mf_checker *c, const mf_syntax *syntax) {
  switch (syntax->kind) {
  case MF_SYNTAX_NAME: return mf_check_name(c, syntax);
  case MF_SYNTAX_NUMBER: return mf_constant(c, MF_TYPE(INT), mf_from_int(syntax->number));
  case MF_SYNTAX_REGISTER: return mf_check_register(c, syntax);
  case MF_SYNTAX_STRING: return check_string(c, syntax);
  case MF_SYNTAX_TEXT: return check_text(c, syntax->name);
  case MF_SYNTAX_CALL: return mf_check_value_call(c, syntax);
  case MF_SYNTAX_OPERATOR: return mf_check_operator(c, syntax);
  case MF_SYNTAX_IF: return check_if(c, syntax);
  case MF_SYNTAX_LET: return check_let(c, syntax);
  default: return mf_check_quantifier(c, syntax);
  }
}

mf_expr mf_check_expr(mf_checker *c, const mf_syntax *syntax) {
  mf_location outer = mf_descend(c, syntax);
  mf_expr expr = check_any_kind(c, syntax);
  mf_ascend(c, outer);
  return expr;
}

mf_expr mf_check_scalar(mf_checker *c, const mf_syntax *syntax) {
  return mf_collapse(c, mf_check_expr(c, syntax), syntax);
}

mf_expr mf_check_as(mf_checker *c, const mf_syntax *syntax, mf_type type) {
  if (mf_type_is(type, MF_TYPE_BOOL))
    return mf_check_condition(c, syntax);
  if (!type.shape && type.base != MF_TYPE_WRONG)
    return mf_convert(c, mf_check_scalar(c, syntax), type, syntax);
  // The elements of a collection join into a flat or a set.
  return mf_collapse(c, mf_convert(c, mf_check_expr(c, syntax), type, syntax), syntax);
}

mf_expr mf_check_condition(mf_checker *c, const mf_syntax *syntax) {
  return mf_as_condition(c, mf_check_scalar(c, syntax), syntax);
}
