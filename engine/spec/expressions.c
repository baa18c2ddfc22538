// Lowers expressions. Operators, calls and quantifiers have files of their own.
#include "spec/lower.h"

static mf_term lower_number(mf_compiler *c, const mf_syntax *syntax) {
  if (!mf_from_int(syntax->number))
    mf_spec_error(c, syntax->location, "this is the one integer that a spec cannot hold: it stands for none");
  return mf_constant(c, MF_TYPE(INT), mf_from_int(syntax->number));
}

static mf_term lower_text(mf_compiler *c, mf_text text) {
  return (mf_term){.code = MF_EMIT(c, STRING, .a = mf_emit_text(c, text)), .type = MF_TYPE(STRING)};
}

static mf_term lower_string(mf_compiler *c, const mf_syntax *syntax) {
  if (!syntax->items)
    return lower_text(c, (mf_text){0});
  if (syntax->items->kind == MF_SYNTAX_TEXT && !syntax->items->next)
    return lower_text(c, syntax->items->name);
  mf_ids pieces = {0};
  for (const mf_syntax *item = syntax->items; item; item = item->next) {
    mf_term piece = mf_lower_scalar(c, item);
    mf_require_settled(c, piece, item, "in a string");
    MF_PUSH(c->arena, pieces,
            MF_EMIT(c, SHOW, .detail = piece.type.base, .a = piece.code, .b = piece.type.shape,
                    .c = piece.type.flags));
  }
  return (mf_term){.code = MF_EMIT(c, FORMAT, .a = mf_emit_list(c, pieces)), .type = MF_TYPE(STRING)};
}

static mf_term lower_if(mf_compiler *c, const mf_syntax *syntax) {
  mf_term condition = mf_lower_condition(c, syntax->condition);
  mf_term yes = syntax->otherwise ? mf_lower_scalar(c, syntax->body) : mf_lower(c, syntax->body);
  if (yes.stages) {
    mf_stage *stages = NULL;
    mf_add_filter(c, &stages, condition);
    return mf_inside(c, stages, yes);
  }
  mf_term no = syntax->otherwise ? mf_lower_scalar(c, syntax->otherwise) : mf_constant(c, MF_TYPE(NONE), 0);
  mf_unify(c, &yes, &no, syntax);
  mf_datum fallback = 0;
  if (!mf_is_constant(c, no, &fallback) || fallback)
    mf_require_settled(c, condition, syntax->condition, "as the condition of an 'if' that has an 'else'");
  if (!mf_is_lattice(yes.type) && condition.growing) {
    if (!mf_is_element_type(yes.type))
      mf_require_settled(c, condition, syntax->condition, "to choose a value that is no lattice");
    yes.type.shape = MF_FLAT;
  }
  const mf_syntax *growing = yes.growing ? yes.growing : no.growing;
  return (mf_term){.code = MF_EMIT(c, IF, .a = condition.code, .b = yes.code, .c = no.code),
                   .type = yes.type,
                   .growing = growing ? growing : condition.growing,
                   .is_dormant = (condition.is_dormant || yes.is_dormant) && no.is_dormant,
                   .ruled_out = (condition.ruled_out | yes.ruled_out) & no.ruled_out};
}

static mf_term lower_let(mf_compiler *c, const mf_syntax *syntax) {
  mf_local *outer = c->locals;
  mf_stage *stages = NULL;
  mf_name_local(c, syntax, mf_hold(c, &stages, mf_lower_scalar(c, syntax->value)));
  mf_term body = mf_lower(c, syntax->body);
  mf_leave_scope(c, outer);
  return mf_inside(c, stages, body);
}

static mf_term lower_any_kind(mf_compiler *c, const mf_syntax *syntax) {
  switch (syntax->kind) {
  case MF_SYNTAX_NAME: return mf_lower_name(c, syntax);
  case MF_SYNTAX_NUMBER: return lower_number(c, syntax);
  case MF_SYNTAX_REGISTER: return mf_lower_register(c, syntax);
  case MF_SYNTAX_STRING: return lower_string(c, syntax);
  case MF_SYNTAX_TEXT: return lower_text(c, syntax->name);
  case MF_SYNTAX_CALL: return mf_lower_call(c, syntax);
  case MF_SYNTAX_OPERATOR: return mf_lower_operator(c, syntax);
  case MF_SYNTAX_IF: return lower_if(c, syntax);
  case MF_SYNTAX_LET: return lower_let(c, syntax);
  default: return mf_lower_quantifier(c, syntax);
  }
}

// What reads no variable is the same at every node, so it is worked out once for each state of the function.
static mf_term lower_and_cache(mf_compiler *c, const mf_syntax *syntax, bool collapse) {
  mf_descend(c, syntax);
  uint32_t first_own_slot = c->slot_is_growing.count;
  uint32_t lowest_outside = c->lowest_slot;
  c->lowest_slot = UINT32_MAX;
  mf_term term = lower_any_kind(c, syntax);
  if (collapse)
    term = mf_collapse(c, term, syntax);
  bool is_trivial =
      c->code.items[term.code].kind <= MF_CODE_WAVE || c->code.items[term.code].kind == MF_CODE_CACHED;
  if (c->lowest_slot >= first_own_slot && !term.stages && !term.growing && !is_trivial && !term.seen_at)
    term.code = MF_EMIT(c, CACHED, .a = term.code, .b = c->header.cache_count++);
  if (lowest_outside < c->lowest_slot)
    c->lowest_slot = lowest_outside;
  c->depth--;
  return term;
}

mf_term mf_lower(mf_compiler *c, const mf_syntax *syntax) { return lower_and_cache(c, syntax, false); }

mf_term mf_lower_scalar(mf_compiler *c, const mf_syntax *syntax) { return lower_and_cache(c, syntax, true); }

mf_term mf_lower_as(mf_compiler *c, const mf_syntax *syntax, mf_type type) {
  if (mf_type_is(type, MF_TYPE_BOOL))
    return mf_lower_condition(c, syntax);
  if (!type.shape)
    return mf_convert(c, mf_lower_scalar(c, syntax), type, syntax);
  // The elements of a collection join into a flat or a set.
  return mf_collapse(c, mf_convert(c, mf_lower(c, syntax), type, syntax), syntax);
}

mf_term mf_lower_condition(mf_compiler *c, const mf_syntax *syntax) {
  return mf_as_condition(c, mf_lower_scalar(c, syntax), syntax);
}
