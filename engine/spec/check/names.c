// What a name means: a variable, a declaration, a constant of the language or a name of the target's.
#include "spec/check/checker.h"
#include "target/conventions.h"
#include "target/suggest.h"

mf_symbol *mf_find_symbol(const mf_checker *c, mf_text name) {
  uint32_t id = mf_names_find(&c->names, name);
  return id ? c->tree->symbols.items[id - 1] : NULL;
}

mf_symbol *mf_declare(mf_checker *c, mf_symbol symbol) {
  mf_text name = symbol.syntax->name;
  symbol.namesake = mf_find_symbol(c, name);
  for (const mf_symbol *other = symbol.namesake; other; other = other->namesake)
    if (mf_types_equal(other->subject, symbol.subject) && symbol.subject.base != MF_TYPE_WRONG) {
      mf_mistake_with_note(c, mf_name_location(symbol.syntax),
                           mf_format(c->arena, "'%.*s' is declared twice; rename one", MF_TEXT_ARGS(name)),
                           mf_name_location(other->syntax), "the first is here");
      break;
    }
  mf_symbol *kept = MF_NEW(c->arena, mf_symbol, 1);
  *kept = symbol;
  uint32_t id = mf_names_add(&c->names, name);
  MF_EXTEND(c->arena, c->tree->symbols, id);
  c->tree->symbols.items[id - 1] = kept;
  mf_refer(c, symbol.syntax, kept, symbol.result);
  return kept;
}

// Variables

mf_local *mf_find_local(const mf_checker *c, mf_text name) {
  mf_local *local = c->locals;
  while (local && !mf_text_equal(mf_text_at(local->name), name))
    local = local->outer;
  return local;
}

void mf_name_local(mf_checker *c, const mf_syntax *named, mf_expr value) {
  if (!named->name.length)
    return;
  mf_add_reference(
      c, named,
      (mf_reference){MF_REFERS_TO_VARIABLE, .declared = mf_name_location(named), .type = value.type});
  mf_local *local = MF_NEW(c->arena, mf_local, 1);
  *local = (mf_local){mf_name_location(named), value,     named->name.start[0] == '_',
                      c->tree->mistakes,       c->locals, c->tree->references.count};
  c->locals = local;
  if (value.term->kind == MF_TERM_VARIABLE && !value.term->variable->declared.source)
    value.term->variable->declared = local->name;
}

// After a mistake in its scope, a use may have gone unseen.
void mf_leave_scope(mf_checker *c, mf_local *outer) {
  uint32_t mistakes = c->tree->mistakes;
  for (; c->locals != outer; c->locals = c->locals->outer) {
    mf_text name = mf_text_at(c->locals->name);
    if (!c->locals->is_used && c->locals->earlier_mistakes == mistakes && !mf_is_wrong(c->locals->value))
      mf_mistake(c, c->locals->name, "nothing uses '%.*s'; if any will do, write '_' or '_%.*s'",
                 MF_TEXT_ARGS(name), MF_TEXT_ARGS(name));
  }
}

// The target's names

static const struct {
  mf_base_type type;
  mf_name_space space;
  const char *what;
} target_kinds[] = {
    {MF_TYPE_OPCODE, MF_NAMES_OPCODE, "opcode"},
    {MF_TYPE_CLASS, MF_NAMES_CLASS, "register class"},
    {MF_TYPE_SUBREG, MF_NAMES_SUBREG, "sub-register index"},
    {MF_TYPE_REG, MF_NAMES_REG, "register"},
};

static size_t target_kind(mf_base_type type) {
  size_t kind = 0;
  while (target_kinds[kind].type != type)
    kind++;
  return kind;
}

mf_text mf_spelling_in_wave(mf_arena *arena, mf_text name, mf_name_space space, bool is_wave32) {
  const char *at = memchr(name.start, '@', name.length);
  if (!at)
    return name;
  const char *filling = is_wave32 ? "32" : "64";
  if (space == MF_NAMES_REG)
    filling = is_wave32 ? "_lo" : "";
  mf_buffer text = {.arena = arena};
  mf_put_text(&text, mf_text_between(name.start, at));
  mf_put(&text, filling);
  mf_put_text(&text, mf_text_between(at + 1, mf_text_end(name)));
  return mf_buffer_text(&text);
}

static void report_unknown_in(mf_checker *c, mf_location place, mf_text spelling, mf_name_space space,
                              const char *what) {
  if (mf_is_unknown_again(c, place))
    return;
  mf_suggestion suggestion = {.typed = spelling};
  mf_suggest_target_names(&suggestion, space);
  mf_mistake(c, place, "there is no %s '%.*s'%s", what, MF_TEXT_ARGS(spelling),
             mf_suggestion_hint(&suggestion, c->arena));
}

uint32_t mf_check_name_in(mf_checker *c, const mf_syntax *named, mf_name_space space, const char *what) {
  mf_add_reference(c, named, (mf_reference){MF_REFERS_TO_TARGET, .space = space});
  uint32_t found = mf_target_find(space, named->name);
  if (!found)
    report_unknown_in(c, mf_name_location(named), named->name, space, what);
  return found;
}

static mf_expr by_wave_size(mf_checker *c, mf_type type, mf_datum in_wave32, mf_datum in_wave64) {
  mf_term *term = mf_constant_term(c->arena, type, in_wave32, in_wave64);
  term->location = c->here;
  return (mf_expr){.term = term, .type = type};
}

// It has no term if there is no such name.
static mf_expr find_target_name(mf_checker *c, mf_text name, mf_base_type type) {
  mf_name_space space = target_kinds[target_kind(type)].space;
  mf_text in_wave32 = mf_spelling_in_wave(c->arena, name, space, true);
  uint32_t narrow = mf_target_find(space, in_wave32);
  uint32_t wide = narrow && in_wave32.start != name.start
                      ? mf_target_find(space, mf_spelling_in_wave(c->arena, name, space, false))
                      : narrow;
  return wide ? by_wave_size(c, (mf_type){.base = type}, narrow, wide) : (mf_expr){0};
}

mf_expr mf_check_target_name(mf_checker *c, const mf_syntax *syntax, mf_base_type type) {
  size_t kind = target_kind(type);
  mf_name_space space = target_kinds[kind].space;
  mf_add_reference(c, syntax, (mf_reference){MF_REFERS_TO_TARGET, .type.base = type, .space = space});
  mf_expr found = find_target_name(c, syntax->name, type);
  if (found.term)
    return found;
  mf_text missing = mf_spelling_in_wave(c->arena, syntax->name, space, false);
  if (mf_target_find(space, missing))
    missing = mf_spelling_in_wave(c->arena, syntax->name, space, true);
  report_unknown_in(c, syntax->location, missing, space, target_kinds[kind].what);
  return mf_wrong(c);
}

mf_expr mf_check_register(mf_checker *c, const mf_syntax *syntax) {
  return mf_text_is(syntax->name, "noreg") ? MF_APPLY(c, no_register, .k = 0)
                                           : mf_check_target_name(c, syntax, MF_TYPE_REG);
}

// Bare names

static const struct {
  const char *name;
  mf_base_type type;
  mf_datum datum;
} constants[] = {
    {"true", MF_TYPE_BOOL, true},
    {"false", MF_TYPE_BOOL, false},
    {"none", MF_TYPE_NONE, 0},
    {"many", MF_TYPE_MANY, MF_MANY},
    {"func", MF_TYPE_FUNC, MF_THE_FUNCTION},
    {"all_lanes", MF_TYPE_LANES, MF_ALL_LANES},
    {"sgpr", MF_TYPE_FLAGS, MF_BANK_SGPR},
    {"vgpr", MF_TYPE_FLAGS, MF_BANK_VGPR},
    {"agpr", MF_TYPE_FLAGS, MF_BANK_AGPR},
};

const char *mf_constant_at(size_t index, mf_type *type) {
  if (index >= MF_COUNT(constants))
    return NULL;
  *type = (mf_type){.base = constants[index].type};
  return constants[index].name;
}

static const mf_base_type bare_target_types[] = {MF_TYPE_OPCODE, MF_TYPE_CLASS, MF_TYPE_SUBREG};

static mf_expr find_constant(mf_checker *c, mf_text name) {
  for (size_t n = 0; n < MF_COUNT(constants); n++)
    if (mf_text_is(name, constants[n].name))
      return mf_constant(c, (mf_type){.base = constants[n].type}, constants[n].datum);
  if (mf_text_is(name, "@"))
    return by_wave_size(c, MF_TYPE(INT), mf_from_int(32), mf_from_int(64));
  for (size_t n = 0; n < MF_COUNT(bare_target_types); n++) {
    mf_expr found = find_target_name(c, name, bare_target_types[n]);
    if (found.term)
      return found;
  }
  return mf_find_convention(name) ? mf_constant(c, MF_TYPE(CC), mf_find_convention(name)) : (mf_expr){0};
}

static mf_expr unknown_name(mf_checker *c, const mf_syntax *syntax) {
  if (mf_may_be_declared_unseen(c, syntax->name) || mf_is_unknown_again(c, syntax->location))
    return mf_wrong(c);
  const mf_symbol *symbol = mf_find_symbol(c, syntax->name);
  if (symbol)
    return mf_mistake_with_note(
        c, syntax->location,
        mf_format(c->arena, "'%.*s' is no value by itself%s", MF_TEXT_ARGS(syntax->name),
                  symbol->subject.base ? "; it needs an argument, as in x.name or name(x)" : ""),
        mf_name_location(symbol->syntax), "it is declared here");
  mf_suggestion suggestion = {.typed = mf_spelling_in_wave(c->arena, syntax->name, MF_NAMES_OPCODE, false)};
  for (const mf_local *local = c->locals; local; local = local->outer)
    mf_suggest(&suggestion, mf_text_at(local->name));
  MF_EACH_ITEM (name, c->names.texts)
    mf_suggest(&suggestion, *name);
  for (size_t n = 0; n < MF_COUNT(constants); n++)
    mf_suggest(&suggestion, mf_text_of(constants[n].name));
  for (uint32_t number = 1; mf_convention_at(number); number++)
    mf_suggest(&suggestion, mf_text_of(mf_convention_at(number)->name));
  for (size_t n = 0; n < MF_COUNT(bare_target_types); n++)
    mf_suggest_target_names(&suggestion, target_kinds[target_kind(bare_target_types[n])].space);
  return mf_mistake(c, syntax->location, "'%.*s' is not declared%s", MF_TEXT_ARGS(syntax->name),
                    mf_suggestion_hint(&suggestion, c->arena));
}

static mf_expr value_of_symbol(mf_checker *c, mf_symbol *symbol, const mf_syntax *syntax) {
  switch (symbol->kind) {
  case MF_SYMBOL_GLOBAL: return MF_APPLY(c, global, .k = symbol->number, .type = symbol->result);
  case MF_SYMBOL_FLAG: return mf_constant(c, symbol->result, UINT64_C(1) << symbol->number % 64);
  case MF_SYMBOL_STATE:
    return symbol->syntax->anchor ? (mf_expr){0} : mf_read_state_at(c, symbol, syntax, NULL);
  case MF_SYMBOL_DEF: return symbol->syntax->parameters ? (mf_expr){0} : mf_expand(c, symbol, NULL, syntax);
  default: return (mf_expr){0};
  }
}

mf_expr mf_check_name(mf_checker *c, const mf_syntax *syntax) {
  mf_local *local = mf_find_local(c, syntax->name);
  if (local) {
    local->is_used = true;
    mf_add_reference(
        c, syntax, (mf_reference){MF_REFERS_TO_VARIABLE, .declared = local->name, .type = local->value.type});
    return local->value;
  }
  mf_expr value = {0};
  mf_symbol *symbol = mf_find_symbol(c, syntax->name);
  while (symbol && !(value = value_of_symbol(c, symbol, syntax)).term)
    symbol = symbol->namesake;
  if (!symbol)
    value = find_constant(c, syntax->name);
  if (!value.term)
    value = unknown_name(c, syntax);
  mf_add_reference(c, syntax, (mf_reference){.symbol = symbol, .type = value.type});
  return value;
}
