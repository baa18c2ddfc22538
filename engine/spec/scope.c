// What a name means: a variable, a declaration, a constant of the language or a name of the target's.
#include "spec/lower.h"
#include "target/conventions.h"
#include "target/suggest.h"

mf_symbol *mf_find_symbol(const mf_compiler *c, mf_text name) {
  uint32_t id = mf_names_find(&c->names, name);
  return id ? c->symbols.items[id - 1] : NULL;
}

mf_symbol *mf_declare(mf_compiler *c, mf_symbol symbol) {
  mf_text name = symbol.syntax->name;
  symbol.namesake = mf_find_symbol(c, name);
  for (const mf_symbol *other = symbol.namesake; other; other = other->namesake)
    if (mf_types_equal(other->subject, symbol.subject))
      mf_spec_error_with_note(c, mf_name_location(symbol.syntax),
                              mf_format(c->arena, "'%.*s' is declared twice; rename one", MF_TEXT_ARGS(name)),
                              mf_name_location(other->syntax), "the first is here");
  mf_symbol *kept = MF_NEW(c->arena, mf_symbol, 1);
  *kept = symbol;
  uint32_t id = mf_names_add(&c->names, name);
  MF_EXTEND(c->arena, c->symbols, id);
  c->symbols.items[id - 1] = kept;
  return kept;
}

mf_local *mf_find_local(const mf_compiler *c, mf_text name) {
  mf_local *local = c->locals;
  while (local && !mf_text_equal(local->name, name))
    local = local->outer;
  return local;
}

void mf_name_local(mf_compiler *c, const mf_syntax *named, mf_term term) {
  if (!named->name.length)
    return;
  mf_local *local = MF_NEW(c->arena, mf_local, 1);
  *local = (mf_local){named->name, mf_name_location(named), term, named->name.start[0] == '_', c->locals};
  c->locals = local;
}

void mf_leave_scope(mf_compiler *c, mf_local *outer) {
  for (; c->locals != outer; c->locals = c->locals->outer)
    if (!c->locals->is_used)
      mf_spec_error(c, c->locals->location, "nothing uses '%.*s'; if any will do, write '_' or '_%.*s'",
                    MF_TEXT_ARGS(c->locals->name), MF_TEXT_ARGS(c->locals->name));
}

// Each use has code of its own, so that a loop finds what it captures among its code.
mf_term mf_use_local(mf_compiler *c, mf_local *local) {
  local->is_used = true;
  mf_term term = local->term;
  mf_code code = c->code.items[term.code];
  if (code.kind == MF_CODE_SLOT)
    term.code = mf_slot_term(c, term.type, code.a).code;
  return term;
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

// The name with its @ filled in for one wave size.
static mf_text spelling(const mf_compiler *c, mf_text name, mf_base_type type, bool is_wave32) {
  const char *at = memchr(name.start, '@', name.length);
  if (!at)
    return name;
  const char *filling = is_wave32 ? "32" : "64";
  if (type == MF_TYPE_REG)
    filling = is_wave32 ? "_lo" : "";
  mf_buffer text = {.arena = c->arena};
  mf_put_text(&text, mf_text_between(name.start, at));
  mf_put(&text, filling);
  mf_put_text(&text, mf_text_between(at + 1, name.start + name.length));
  return mf_buffer_text(&text);
}

static mf_term by_wave_size(mf_compiler *c, mf_type type, mf_datum in_wave32, mf_datum in_wave64) {
  mf_term term = mf_constant(c, type, in_wave32);
  if (in_wave32 != in_wave64)
    term.code = MF_EMIT(c, WAVE, .a = term.code, .b = mf_constant(c, type, in_wave64).code);
  return term;
}

static bool find_target_name(mf_compiler *c, mf_text name, mf_base_type type, mf_term *term) {
  mf_name_space space = target_kinds[target_kind(type)].space;
  uint32_t narrow = mf_target_find(space, spelling(c, name, type, true));
  uint32_t wide = narrow ? mf_target_find(space, spelling(c, name, type, false)) : 0;
  if (wide)
    *term = by_wave_size(c, (mf_type){.base = type}, narrow, wide);
  return wide;
}

mf_term mf_lower_target_name(mf_compiler *c, const mf_syntax *syntax, mf_base_type type) {
  mf_term term = {0};
  if (find_target_name(c, syntax->name, type, &term))
    return term;
  size_t kind = target_kind(type);
  mf_suggestion suggestion = {.typed = spelling(c, syntax->name, type, false)};
  if (mf_target_find(target_kinds[kind].space, suggestion.typed))
    suggestion.typed = spelling(c, syntax->name, type, true);
  mf_suggest_target_names(&suggestion, target_kinds[kind].space);
  mf_spec_error(c, syntax->location, "there is no %s '%.*s'%s", target_kinds[kind].what,
                MF_TEXT_ARGS(suggestion.typed), mf_suggestion_hint(&suggestion, c->arena));
}

mf_term mf_lower_register(mf_compiler *c, const mf_syntax *syntax) {
  if (mf_text_is(syntax->name, "noreg"))
    return (mf_term){.code =
                         mf_emit_hidden(c, MF_HIDDEN_REG_VALUE, mf_constant(c, MF_TYPE(REG), 0).code, 0, 0),
                     .type = MF_TYPE(VALUE)};
  return mf_lower_target_name(c, syntax, MF_TYPE_REG);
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

static const mf_base_type bare_target_types[] = {MF_TYPE_OPCODE, MF_TYPE_CLASS, MF_TYPE_SUBREG};

static bool find_constant(mf_compiler *c, mf_text name, mf_term *term) {
  for (size_t n = 0; n < MF_COUNT(constants); n++)
    if (mf_text_is(name, constants[n].name)) {
      *term = mf_constant(c, (mf_type){.base = constants[n].type}, constants[n].datum);
      return true;
    }
  if (mf_text_is(name, "@")) {
    *term = by_wave_size(c, MF_TYPE(INT), mf_from_int(32), mf_from_int(64));
    return true;
  }
  for (size_t n = 0; n < MF_COUNT(bare_target_types); n++)
    if (find_target_name(c, name, bare_target_types[n], term))
      return true;
  *term = mf_constant(c, MF_TYPE(CC), mf_find_convention(name));
  return !term->is_dormant;
}

static _Noreturn void fail_unknown(const mf_compiler *c, const mf_syntax *syntax) {
  const mf_symbol *symbol = mf_find_symbol(c, syntax->name);
  if (symbol)
    mf_spec_error_with_note(
        c, syntax->location,
        mf_format(c->arena, "'%.*s' is no value by itself%s", MF_TEXT_ARGS(syntax->name),
                  symbol->subject.base ? "; it needs an argument, as in x.name or name(x)" : ""),
        mf_name_location(symbol->syntax), "it is declared here");
  mf_suggestion suggestion = {.typed = spelling(c, syntax->name, MF_TYPE_OPCODE, false)};
  for (const mf_local *local = c->locals; local; local = local->outer)
    mf_suggest(&suggestion, local->name);
  MF_EACH_ITEM (name, c->names.texts)
    mf_suggest(&suggestion, *name);
  for (size_t n = 0; n < MF_COUNT(constants); n++)
    mf_suggest(&suggestion, mf_text_of(constants[n].name));
  for (uint32_t number = 1; mf_convention_at(number); number++)
    mf_suggest(&suggestion, mf_text_of(mf_convention_at(number)->name));
  for (size_t n = 0; n < MF_COUNT(bare_target_types); n++)
    mf_suggest_target_names(&suggestion, target_kinds[target_kind(bare_target_types[n])].space);
  mf_spec_error(c, syntax->location, "'%.*s' is not declared%s", MF_TEXT_ARGS(syntax->name),
                mf_suggestion_hint(&suggestion, c->arena));
}

mf_term mf_lower_name(mf_compiler *c, const mf_syntax *syntax) {
  mf_local *local = mf_find_local(c, syntax->name);
  if (local)
    return mf_use_local(c, local);
  for (mf_symbol *symbol = mf_find_symbol(c, syntax->name); symbol; symbol = symbol->namesake) {
    if (symbol->kind == MF_SYMBOL_VALUE)
      return (mf_term){.code = symbol->index, .type = symbol->result};
    if (symbol->kind == MF_SYMBOL_DEF && !symbol->syntax->parameters)
      return mf_expand(c, symbol, NULL, syntax);
  }
  mf_term term = {0};
  if (!find_constant(c, syntax->name, &term))
    fail_unknown(c, syntax);
  return term;
}
