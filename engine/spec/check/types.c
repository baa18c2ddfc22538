// Types: their names, the conversions between them, and the check that keeps rules monotone.
#include "spec/check/checker.h"

const char *mf_base_type_name(mf_base_type base) {
  static const char names[MF_TYPE_COUNT][sizeof "operand"] = {
      "nothing", "func",   "block", "inst", "operand", "reg",   "int",  "opcode",
      "class",   "subreg", "cc",    "key",  "access",  "place", "bool", "lanes",
      "string",  "value",  "flags", "none", "many",    "wrong"};
  return names[base];
}

// The built-in Banks is the flags type 0, and has no symbol.
static const mf_symbol *declaration_of(const mf_tree *tree, uint32_t flags) {
  return flags ? tree->flags_types.items[flags - 1] : NULL;
}

static mf_text name_of_flags(const mf_tree *tree, uint32_t flags) {
  return flags ? declaration_of(tree, flags)->syntax->name : mf_text_of("Banks");
}

const char *mf_spelling_of_type(const mf_tree *tree, mf_type type) {
  mf_text base =
      type.base == MF_TYPE_FLAGS ? name_of_flags(tree, type.flags) : mf_text_of(mf_base_type_name(type.base));
  if (type.shape >= MF_INTERVAL)
    return type.shape == MF_BITS ? "bits" : "interval";
  static const char *const shapes[] = {
      [MF_PLAIN] = "", [MF_FLAT] = "flat ", [MF_SET] = "set ", [MF_LEAST] = "min ", [MF_GREATEST] = "max "};
  return mf_format(tree->arena, "%s%.*s", shapes[type.shape], MF_TEXT_ARGS(base));
}

static mf_type type_named(mf_checker *c, const mf_syntax *syntax) {
  for (uint32_t n = 0; n <= c->tree->flags_types.count; n++)
    if (mf_text_equal(syntax->name, name_of_flags(c->tree, n)))
      return (mf_type){.base = MF_TYPE_FLAGS, .flags = (uint16_t)n};
  for (unsigned base = MF_TYPE_FUNC; base < MF_TYPE_FLAGS; base++)
    if (mf_text_is(syntax->name, mf_base_type_name(base)))
      return (mf_type){.base = (uint8_t)base};
  if (mf_text_is(syntax->name, "bits") || mf_text_is(syntax->name, "interval"))
    return mf_type_shaped(MF_TYPE(INT), mf_text_is(syntax->name, "bits") ? MF_BITS : MF_INTERVAL);
  if (mf_may_be_declared_unseen(c, syntax->name))
    return MF_TYPE(WRONG);
  mf_suggestion suggestion = {.typed = syntax->name};
  for (uint32_t n = 0; n <= c->tree->flags_types.count; n++)
    mf_suggest(&suggestion, name_of_flags(c->tree, n));
  for (unsigned base = MF_TYPE_FUNC; base < MF_TYPE_FLAGS; base++)
    mf_suggest(&suggestion, mf_text_of(mf_base_type_name(base)));
  return mf_mistake(c, mf_name_location(syntax), "there is no type '%.*s'%s", MF_TEXT_ARGS(syntax->name),
                    mf_suggestion_hint(&suggestion, c->arena))
      .type;
}

static mf_type resolve_name(mf_checker *c, const mf_syntax *syntax) {
  mf_type type = type_named(c, syntax);
  // `print "text"` has an anchor that is not in the text.
  if (syntax->location.source)
    mf_add_reference(
        c, syntax,
        (mf_reference){MF_REFERS_TO_TYPE, .symbol = declaration_of(c->tree, type.flags), .type = type});
  return type;
}

mf_type mf_resolve_type(mf_checker *c, const mf_syntax *syntax) {
  if (syntax->kind == MF_SYNTAX_BOUNDS)
    return mf_mistake(c, syntax->location,
                      "only a state, or a fact that has keys or is in a solve, can have bounds")
        .type;
  if (syntax->detail)
    return mf_mistake(c, syntax->location, "only a parameter of an extern can have such a type").type;
  if (!syntax->type)
    return resolve_name(c, syntax);
  if ((mf_text_is(syntax->name, "min") || mf_text_is(syntax->name, "max")) &&
      mf_text_is(syntax->type->name, "int"))
    return mf_type_shaped(MF_TYPE(INT), mf_text_is(syntax->name, "min") ? MF_LEAST : MF_GREATEST);
  bool is_flat = mf_text_is(syntax->name, "flat");
  if (!is_flat && !mf_text_is(syntax->name, "set"))
    return mf_mistake(c, syntax->location,
                      "a type of two words is 'flat T' or 'set T', 'min int' or 'max int'")
        .type;
  mf_type element = resolve_name(c, syntax->type);
  if (mf_is_element_type(element))
    return mf_type_shaped(element, is_flat ? MF_FLAT : MF_SET);
  if (element.base != MF_TYPE_WRONG)
    mf_mistake(c, syntax->location, "'%.*s' holds nodes, integers or names of the target's, and not %s",
               MF_TEXT_ARGS(syntax->name), mf_type_name(c, element));
  return MF_TYPE(WRONG);
}

// It then no longer counts as growing, so that what is around it does not complain too.
void mf_forbid_growing(mf_checker *c, mf_expr *expr, const mf_syntax *where, const char *use) {
  if (expr->growing)
    mf_mistake_with_note(
        c, where->location,
        mf_format(c->arena, "this rule is not monotone: '%.*s' is still growing, so it cannot be read %s",
                  MF_TEXT_ARGS(expr->growing->name), use),
        mf_name_location(expr->growing), "it is read here; solve it in an earlier step to ask this");
  expr->growing = NULL;
}

// Conversions

// 0 for a type that cannot stand as an operand.
static mf_operation conversion_to_value(mf_type type) {
  switch (type.shape ? MF_TYPE_VOID : type.base) {
  case MF_TYPE_OPERAND: return MF_DO_operand_as_value;
  case MF_TYPE_REG: return MF_DO_reg_as_value;
  case MF_TYPE_INT: return MF_DO_int_as_value;
  case MF_TYPE_BLOCK: return MF_DO_block_as_value;
  case MF_TYPE_SUBREG: return MF_DO_subreg_as_value;
  default: return 0;
  }
}

bool mf_converts(mf_type from, mf_type to) {
  if (mf_types_equal(from, to) || from.base == MF_TYPE_NONE || from.base == MF_TYPE_WRONG ||
      to.base == MF_TYPE_WRONG)
    return true;
  if (from.base == MF_TYPE_MANY)
    return to.shape;
  if (from.shape == MF_SET)
    return false;
  from.shape = MF_PLAIN;
  return mf_types_equal(from, mf_type_shaped(to, MF_PLAIN)) ||
         (to.base == MF_TYPE_VALUE && conversion_to_value(from));
}

static mf_term *as_value(mf_checker *c, mf_expr expr) {
  mf_term *seen_at = expr.type.base == MF_TYPE_REG ? expr.seen_at : NULL;
  const mf_term *held = seen_at && seen_at->a ? seen_at->a : seen_at;
  if (held && held->kind == MF_TERM_VARIABLE)
    held->variable->outlives_binder = true;
  return mf_apply(c, (mf_term){.operation = conversion_to_value(expr.type), .a = expr.term, .b = seen_at})
      .term;
}

mf_expr mf_convert(mf_checker *c, mf_expr expr, mf_type type, const mf_syntax *where) {
  if (mf_is_wrong(expr) || type.base == MF_TYPE_WRONG)
    return mf_wrong(c);
  if (!mf_converts(expr.type, type))
    return mf_mistake(c, where->location, "this is %s, where %s is needed", mf_type_name(c, expr.type),
                      mf_type_name(c, type));
  if (expr.type.base == MF_TYPE_INT && expr.type.shape != type.shape &&
      (mf_is_number_lattice(expr.type) || mf_is_number_lattice(type)))
    expr = mf_reshape(c, expr, type.shape == MF_SET ? MF_FLAT : type.shape, where);
  if (!mf_types_equal(expr.type, type) && expr.type.base < MF_TYPE_NONE) {
    if (expr.type.shape == MF_FLAT && !type.shape) {
      mf_forbid_growing(c, &expr, where, "as a single value");
      expr.type.shape = MF_PLAIN;
      expr.term = MF_APPLY(c, single, .a = expr.term, .type = expr.type).term;
    }
    if (type.shape == MF_SET)
      expr.term = MF_APPLY(c, singleton, .a = expr.term, .type = type).term;
    if (type.base == MF_TYPE_VALUE)
      expr.term = as_value(c, expr);
  }
  expr.type = type;
  return expr;
}

bool mf_unify(mf_checker *c, mf_expr *a, mf_expr *b, const mf_syntax *where) {
  bool a_leads =
      b->type.base >= MF_TYPE_NONE || (a->type.base < MF_TYPE_NONE && a->type.shape >= b->type.shape);
  mf_type type = a_leads ? a->type : b->type;
  if ((a->type.base == MF_TYPE_MANY || b->type.base == MF_TYPE_MANY) && mf_is_element_type(type))
    type.shape = MF_FLAT;
  if (!mf_converts(a->type, type) || !mf_converts(b->type, type))
    type = MF_TYPE(VALUE);
  if (mf_is_wrong(*a) || mf_is_wrong(*b))
    type = MF_TYPE(WRONG);
  if (!mf_converts(a->type, type) || !mf_converts(b->type, type))
    type = mf_mistake(c, where->location, "one side is %s, and the other is %s", mf_type_name(c, a->type),
                      mf_type_name(c, b->type))
               .type;
  *a = mf_convert(c, *a, type, where);
  *b = mf_convert(c, *b, type, where);
  return type.base != MF_TYPE_WRONG;
}

mf_expr mf_presence_of(mf_checker *c, mf_expr expr) {
  if (!mf_type_is(expr.type, MF_TYPE_BOOL))
    expr.term =
        MF_MAKE(c, IF, .type = MF_TYPE(BOOL), .a = expr.term, .b = mf_constant(c, MF_TYPE(BOOL), true).term)
            .term;
  return (mf_expr){expr.term, MF_TYPE(BOOL), .stages = expr.stages, .growing = expr.growing};
}

mf_expr mf_as_condition(mf_checker *c, mf_expr expr, const mf_syntax *where) {
  if (mf_type_is(expr.type, MF_TYPE_INT) || mf_is_extreme(expr.type))
    mf_mistake(c, where->location, "an integer is no condition; compare it with 0 or with none");
  return mf_presence_of(c, expr);
}
