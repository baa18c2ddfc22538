// Checks expressions. Operators, calls and quantifiers have files of their own.
#include "spec/check/checker.h"

static mf_expr check_text(mf_checker *c, mf_text text) {
  return MF_MAKE(c, STRING, .type = MF_TYPE(STRING), .string = mf_copy_text(c->arena, text));
}

// A collection of a lattice's values is their join, as everywhere.
static mf_expr check_piece(mf_checker *c, const mf_syntax *syntax) {
  mf_expr piece = mf_check_expr(c, syntax);
  return mf_is_lattice(piece.type) ? mf_collapse(c, piece, syntax) : piece;
}

static mf_term *for_each(mf_checker *c, mf_expr piece, mf_term *action, const mf_syntax *where,
                         const char *use) {
  mf_expr loop =
      mf_fold_stages(c, piece.stages, MF_FOLD_EACH, (mf_expr){action, .growing = piece.growing}, where);
  mf_forbid_growing(c, &loop, where, use);
  return loop.term;
}

static void show_piece(mf_checker *c, mf_terms *actions, const mf_syntax *syntax) {
  mf_expr piece = check_piece(c, syntax);
  mf_term *show = MF_APPLY(c, show, .a = piece.term, .k = mf_pack_type(piece.type)).term;
  if (!piece.stages) {
    MF_PUSH(c->arena, *actions, for_each(c, piece, show, syntax, "in a string"));
    return;
  }
  mf_term *start = mf_bind(c, actions, MF_APPLY(c, start_text, .k = 0)).term;
  show = MF_MAKE(c, SEQUENCE, .a = MF_APPLY(c, separate, .a = start).term, .b = show).term;
  MF_PUSH(c->arena, *actions, for_each(c, piece, show, syntax, "in a string"));
  MF_PUSH(c->arena, *actions, MF_APPLY(c, end_list, .a = start).term);
}

// An operand counts by what it says. A collection ends in a part that no element can be.
mf_expr mf_check_key(mf_checker *c, const mf_syntax *call) {
  mf_terms actions = {0};
  for (const mf_syntax *argument = call->arguments; argument; argument = argument->next) {
    mf_expr part = check_piece(c, argument);
    if (mf_type_is(part.type, MF_TYPE_OPERAND))
      part = mf_convert(c, part, MF_TYPE(VALUE), argument);
    mf_term *add = MF_APPLY(c, add_to_key, .a = part.term, .k = mf_pack_type(part.type)).term;
    MF_PUSH(c->arena, actions, for_each(c, part, add, argument, "in a key"));
    if (part.stages)
      MF_PUSH(c->arena, actions, MF_APPLY(c, add_to_key, .a = mf_constant(c, MF_TYPE(BOOL), true).term).term);
  }
  return MF_APPLY(c, end_key, .a = MF_APPLY(c, start_text, .k = 0).term, .b = mf_sequence(c, actions));
}

static mf_expr check_string(mf_checker *c, const mf_syntax *syntax) {
  if (!syntax->items)
    return check_text(c, (mf_text){0});
  if (syntax->items->kind == MF_SYNTAX_TEXT && !syntax->items->next)
    return check_text(c, syntax->items->name);
  mf_terms pieces = {0};
  for (const mf_syntax *item = syntax->items; item; item = item->next)
    show_piece(c, &pieces, item);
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
    mf_forbid_growing(c, &condition, syntax->condition, "as the condition of an 'if' that has an 'else'");
  if (!mf_is_lattice(yes.type) && !mf_is_element_type(yes.type))
    mf_forbid_growing(c, &condition, syntax->condition, "to choose a value that is no lattice");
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
