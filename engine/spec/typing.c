// Types: their names, the conversions between them, and the check that keeps rules monotone.
#include "spec/lower.h"
#include "support/suggest.h"

const char *mf_base_type_name(mf_base_type base) {
  static const char names[MF_TYPE_COUNT][sizeof "operand"] = {
      "nothing", "func",  "block", "inst",  "operand", "reg",   "int",   "opcode", "class", "subreg",
      "cc",      "place", "bool",  "lanes", "string",  "value", "flags", "none",   "many"};
  return names[base];
}

const char *mf_type_name(const mf_compiler *c, mf_type type) {
  const char *base = type.base == MF_TYPE_FLAGS ? c->text.items + c->flags_types.items[type.flags].name
                                                : mf_base_type_name(type.base);
  static const char *const shapes[] = {[MF_PLAIN] = "", [MF_FLAT] = "flat ", [MF_SET] = "set "};
  return mf_format(c->arena, "%s%s", shapes[type.shape], base);
}

static mf_type resolve_name(const mf_compiler *c, const mf_syntax *syntax) {
  for (unsigned base = MF_TYPE_FUNC; base < MF_TYPE_FLAGS; base++)
    if (mf_text_is(syntax->name, mf_base_type_name(base)))
      return (mf_type){.base = (uint8_t)base};
  mf_suggestion suggestion = {.typed = syntax->name};
  for (uint32_t n = 0; n < c->flags_types.count; n++) {
    mf_text name = mf_text_of(c->text.items + c->flags_types.items[n].name);
    if (mf_text_equal(syntax->name, name))
      return (mf_type){.base = MF_TYPE_FLAGS, .flags = (uint16_t)n};
    mf_suggest(&suggestion, name);
  }
  for (unsigned base = MF_TYPE_FUNC; base < MF_TYPE_FLAGS; base++)
    mf_suggest(&suggestion, mf_text_of(mf_base_type_name(base)));
  mf_spec_error(c, mf_name_location(syntax), "there is no type '%.*s'%s", MF_TEXT_ARGS(syntax->name),
                mf_suggestion_hint(&suggestion, c->arena));
}

mf_type mf_resolve_type(mf_compiler *c, const mf_syntax *syntax) {
  if (syntax->detail)
    mf_spec_error(c, syntax->location, "only a parameter of an extern can have such a type");
  if (!syntax->type)
    return resolve_name(c, syntax);
  bool is_flat = mf_text_is(syntax->name, "flat");
  if (!is_flat && !mf_text_is(syntax->name, "set"))
    mf_spec_error(c, syntax->location, "a type of two words is 'flat T' or 'set T'");
  mf_type element = resolve_name(c, syntax->type);
  if (!mf_is_element_type(element))
    mf_spec_error(c, syntax->location, "'%.*s' holds nodes, integers or names of the target's, and not %s",
                  MF_TEXT_ARGS(syntax->name), mf_type_name(c, element));
  return mf_type_shaped(element, is_flat ? MF_FLAT : MF_SET);
}

void mf_require_settled(const mf_compiler *c, mf_term term, const mf_syntax *where, const char *use) {
  if (term.growing)
    mf_spec_error_with_note(
        c, where->location,
        mf_format(c->arena, "this rule is not monotone: '%.*s' is still growing, so it cannot be read %s",
                  MF_TEXT_ARGS(term.growing->name), use),
        mf_name_location(term.growing), "it is read here; solve it in an earlier step to ask this");
}

// Conversions

static mf_hidden_word value_maker(mf_type type) {
  switch (type.shape ? MF_TYPE_VOID : type.base) {
  case MF_TYPE_OPERAND: return MF_HIDDEN_OPERAND_VALUE;
  case MF_TYPE_REG: return MF_HIDDEN_SOME_REG_VALUE;
  case MF_TYPE_INT: return MF_HIDDEN_INT_VALUE;
  case MF_TYPE_BLOCK: return MF_HIDDEN_BLOCK_VALUE;
  case MF_TYPE_SUBREG: return MF_HIDDEN_SUBREG_VALUE;
  default: return MF_HIDDEN_NOTHING;
  }
}

bool mf_converts(mf_type from, mf_type to) {
  if (mf_types_equal(from, to) || from.base == MF_TYPE_NONE)
    return true;
  if (from.base == MF_TYPE_MANY)
    return to.shape;
  if (from.shape == MF_SET)
    return false;
  from.shape = MF_PLAIN;
  return mf_types_equal(from, mf_type_shaped(to, MF_PLAIN)) ||
         (to.base == MF_TYPE_VALUE && value_maker(from));
}

// `o.reg` and `i.result` stay tied to the place where they were seen, for the check against stale values.
static uint32_t make_value(mf_compiler *c, mf_term term) {
  return mf_emit_hidden(c, value_maker(term.type), term.code, c->is_solving ? 0 : term.seen_at, 0);
}

mf_term mf_convert(mf_compiler *c, mf_term term, mf_type type, const mf_syntax *where) {
  if (!mf_converts(term.type, type))
    mf_spec_error(c, where->location, "this is %s, where %s is needed", mf_type_name(c, term.type),
                  mf_type_name(c, type));
  if (!mf_types_equal(term.type, type) && term.type.base < MF_TYPE_NONE) {
    if (term.type.shape == MF_FLAT && type.shape != MF_SET) {
      mf_require_settled(c, term, where, "as a single value");
      term.code = MF_EMIT(c, SINGLE, .a = term.code);
      term.type.shape = MF_PLAIN;
    }
    if (type.shape == MF_SET)
      term.code = MF_EMIT(c, SINGLETON, .a = term.code);
    if (type.base == MF_TYPE_VALUE)
      term.code = make_value(c, term);
  }
  term.type = type;
  return term;
}

void mf_unify(mf_compiler *c, mf_term *a, mf_term *b, const mf_syntax *where) {
  bool a_leads =
      b->type.base >= MF_TYPE_NONE || (a->type.base < MF_TYPE_NONE && a->type.shape >= b->type.shape);
  mf_type type = a_leads ? a->type : b->type;
  if ((a->type.base == MF_TYPE_MANY || b->type.base == MF_TYPE_MANY) && mf_is_element_type(type))
    type.shape = MF_FLAT;
  if (!mf_converts(a->type, type) || !mf_converts(b->type, type))
    type = MF_TYPE(VALUE);
  if (!mf_converts(a->type, type) || !mf_converts(b->type, type))
    mf_spec_error(c, where->location, "one side is %s, and the other is %s", mf_type_name(c, a->type),
                  mf_type_name(c, b->type));
  *a = mf_convert(c, *a, type, where);
  *b = mf_convert(c, *b, type, where);
}

mf_term mf_presence_of(mf_compiler *c, mf_term term) {
  if (!mf_type_is(term.type, MF_TYPE_BOOL))
    term.code = MF_EMIT(c, TRUTH, .a = term.code);
  term.type = MF_TYPE(BOOL);
  return term;
}

mf_term mf_as_condition(mf_compiler *c, mf_term term, const mf_syntax *where) {
  if (mf_type_is(term.type, MF_TYPE_INT))
    mf_spec_error(c, where->location, "an integer is no condition; compare it with 0 or with none");
  return mf_presence_of(c, term);
}
