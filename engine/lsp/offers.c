#include "lsp/offers.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <strings.h>

#include "mir/spell.h"
#include "passes/builtin.h"
#include "spec/describe.h"
#include "support/file.h"
#include "support/scan.h"
#include "target/conventions.h"

// There are thousands of opcodes and registers. The editor asks again as more is typed.
enum { MAX_TARGET_NAMES = 1000 };

// The first of a name hides the others, as in the checker.
static void offer(mf_completion *c, mf_description item) {
  if (item.name.length && mf_names_add(&c->offered, item.name) > c->items.count)
    MF_PUSH(c->arena, c->items, item);
}

static void offer_name(mf_completion *c, const char *name, mf_item_kind kind) {
  offer(c, (mf_description){mf_text_of(name), .kind = kind});
}

// The target's names

static bool starts_as_typed(const mf_completion *c, mf_text name) {
  return name.length >= c->typed.length && !strncasecmp(name.start, c->typed.start, c->typed.length);
}

// The spelling with an @ of a name that has to do with lane masks, or nothing.
static mf_text for_both_wave_sizes(const mf_completion *c, mf_text name) {
  static const struct {
    const char *start, *part, *both;
  } forms[] = {{"S_", "_B32", "_B@"}, {"sreg_", "_32", "_@"}, {"exec", "_lo", "@"}, {"vcc", "_lo", "@"}};
  for (size_t n = 0; n < MF_COUNT(forms); n++)
    if (mf_text_starts(name, forms[n].start) && mf_text_find(name, forms[n].part))
      return mf_text_of(mf_format(c->arena, "%.*s%s%.*s", MF_TEXT_ARGS(mf_text_before(name, forms[n].part)),
                                  forms[n].both, MF_TEXT_ARGS(mf_text_after(name, forms[n].part))));
  return (mf_text){0};
}

static int by_length(const void *a, const void *b) {
  const mf_text *one = a;
  const mf_text *other = b;
  return one->length != other->length ? (int)one->length - (int)other->length
                                      : memcmp(one->start, other->start, one->length);
}

// The shortest come first, since the long ones are the rare variants.
void mf_offer_target_names(mf_completion *c, mf_name_space space) {
  mf_pieces names = {0};
  for (uint32_t id = 1; id < mf_target_count(space); id++) {
    if (space == MF_NAMES_OPCODE && mf_opcode_is_encoded((mf_opcode)id))
      continue;
    mf_text spellings[] = {mf_target_name(space, id), for_both_wave_sizes(c, mf_target_name(space, id))};
    for (size_t n = 0; n < MF_COUNT(spellings); n++)
      if (spellings[n].length && !(n && c->expected.is_in_test) && starts_as_typed(c, spellings[n]))
        MF_PUSH(c->arena, names, spellings[n]);
  }
  if (names.count)
    qsort(names.items, names.count, sizeof *names.items, by_length);
  c->is_incomplete |= names.count > MAX_TARGET_NAMES;
  for (uint32_t n = 0; n < names.count && n < MAX_TARGET_NAMES; n++)
    offer(c, mf_describe_target_name(c->arena, names.items[n], space));
}

// MIR

void mf_offer_operands(mf_completion *c, mf_opcode opcode, bool is_first) {
  if (!opcode) {
    mf_offer_target_names(c, MF_NAMES_NAMED);
    return;
  }
  mf_buffer all = {.arena = c->arena};
  mf_put_sources_of_opcode(&all, opcode);
  if (is_first)
    offer(c, (mf_description){mf_buffer_text(&all), MF_ITEM_SNIPPET, .detail = "all sources, in order"});
  for (unsigned index = mf_opcode_def_count(opcode); index < mf_opcode_operand_count(opcode); index++)
    if (mf_opcode_operand(opcode, index).name)
      offer(c, mf_describe_operand(&c->spec, opcode, index));
}

void mf_offer_mir_flags(mf_completion *c, bool may_start_line) {
  for (size_t n = 0; mf_operand_flag_name(n); n++)
    offer_name(c, mf_operand_flag_name(n), MF_ITEM_KEYWORD);
  for (unsigned flag = 0; may_start_line && flag < MF_INST_FLAG_COUNT; flag++)
    offer_name(c, mf_inst_flag_words[flag], MF_ITEM_KEYWORD);
}

void mf_offer_conventions(mf_completion *c) {
  for (uint32_t number = 1; mf_convention_at(number); number++)
    offer(c, (mf_description){mf_text_of(mf_convention_at(number)->name), MF_ITEM_CONSTANT, .detail = "cc"});
}

// Code

void mf_offer_variables(mf_completion *c, const mf_reference *place) {
  const mf_reference *references = c->spec.tree->references.items;
  for (uint32_t scope = place->scope; scope; scope = references[scope - 1].scope)
    offer(c, mf_describe_variable(&c->spec, &references[scope - 1]));
}

static bool is_command(const mf_symbol *symbol) {
  return symbol->kind == MF_SYMBOL_ACTION || (symbol->kind == MF_SYMBOL_EXTERN && !symbol->result.base);
}

static bool has_value(const mf_symbol *symbol) {
  return !is_command(symbol) && symbol->kind != MF_SYMBOL_RULES && symbol->kind != MF_SYMBOL_SHARED &&
         symbol->kind != MF_SYMBOL_TYPE;
}

static bool is_type(const mf_symbol *symbol) { return symbol->kind == MF_SYMBOL_TYPE; }

// With a receiver, only those that take it or its elements.
static void offer_symbols(mf_completion *c, const mf_reference *place, bool (*fits)(const mf_symbol *),
                          const mf_type *receiver) {
  for (uint32_t n = 0; n < place->symbol_count; n++)
    for (const mf_symbol *symbol = c->spec.tree->symbols.items[n]; symbol; symbol = symbol->namesake)
      if (fits(symbol) && !mf_text_is(symbol->syntax->name, MF_PLACEHOLDER) &&
          (!receiver ||
           (symbol->subject.base && (mf_converts(*receiver, symbol->subject) ||
                                     mf_converts(mf_type_shaped(*receiver, MF_PLAIN), symbol->subject)))))
        offer(c, mf_describe_symbol(&c->spec, symbol));
}

void mf_offer_members(mf_completion *c, const mf_reference *place) {
  mf_type receiver = place->kind == MF_REFERS_TO_MEMBER ? place->receiver : MF_TYPE(WRONG);
  offer_symbols(c, place, has_value, &receiver);
  mf_builtin_names builtins = mf_list_builtins(c->arena);
  for (int exactly = 1; exactly >= 0; exactly--)
    MF_EACH_ITEM (builtin, builtins)
      if (builtin->signature->result.base && mf_builtin_takes(*builtin, receiver) &&
          (builtin->signature->parameters[0].base == receiver.base) == exactly)
        offer(c, mf_describe_builtin(c->arena, &c->manual, *builtin));
}

// A family has hundreds of members, which read better after a dot.
static void offer_builtins(mf_completion *c, bool wants_actions) {
  mf_builtin_names builtins = mf_list_builtins(c->arena);
  MF_EACH_ITEM (builtin, builtins)
    if (*builtin->signature->name && !builtin->signature->result.base == wants_actions)
      offer(c, mf_describe_builtin(c->arena, &c->manual, *builtin));
}

void mf_offer_values(mf_completion *c, const mf_reference *place) {
  mf_offer_variables(c, place);
  offer_symbols(c, place, has_value, NULL);
  mf_type type;
  for (size_t n = 0; mf_constant_at(n, &type); n++)
    offer_name(c, mf_constant_at(n, &type), MF_ITEM_CONSTANT);
  offer_builtins(c, false);
  mf_offer_conventions(c);
  mf_offer_target_names(c, MF_NAMES_OPCODE);
  mf_offer_target_names(c, MF_NAMES_CLASS);
  mf_offer_target_names(c, MF_NAMES_SUBREG);
}

void mf_offer_types(mf_completion *c, const mf_reference *place) {
  static const char *const others[] = {"Banks", "bits", "interval", "flat", "set", "min", "max"};
  offer_symbols(c, place, is_type, NULL);
  for (size_t n = MF_TYPE_FUNC; n < MF_TYPE_FLAGS + MF_COUNT(others); n++) {
    const char *name = n < MF_TYPE_FLAGS ? mf_base_type_name(n) : others[n - MF_TYPE_FLAGS];
    mf_description type = mf_describe_keyword(c->arena, &c->manual, mf_text_of(name));
    type.kind = MF_ITEM_TYPE;
    offer(c, type);
  }
}

void mf_offer_choices(mf_completion *c, const mf_reference *place) {
  MF_EACH_ITEM (name, place->choices) {
    const mf_symbol *symbol = mf_symbol_named(c->spec.tree, *name);
    offer(c,
          symbol ? mf_describe_symbol(&c->spec, symbol) : (mf_description){*name, .kind = MF_ITEM_KEYWORD});
  }
}

void mf_offer_actions(mf_completion *c, const mf_reference *place) {
  offer_symbols(c, place, is_command, NULL);
  offer_builtins(c, true);
}

void mf_offer_keywords(mf_completion *c) {
  MF_EACH_ITEM (word, c->expected.words)
    if (isalpha((unsigned char)*word->start))
      offer(c, mf_describe_keyword(c->arena, &c->manual, *word));
  if (!c->before.length && (c->expected.allows_end || mf_allows_word(&c->expected, "must")))
    offer(c, mf_describe_keyword(c->arena, &c->manual, mf_text_of("test")));
}

// Imports

static void offer_import(mf_completion *c, const char *file, const char *place) {
  mf_text name = mf_text_before(mf_text_of(mf_copy_text(c->arena, mf_text_of(file))), ".");
  if (!strcmp(file + name.length, ".spec") && strcmp(file, basename(c->question->source->name)) != 0)
    offer(c, (mf_description){name, MF_ITEM_MODULE, .detail = place});
}

void mf_offer_imports(mf_completion *c) {
  DIR *folder = opendir(mf_copy_text(c->arena, mf_folder_of(c->question->source->name)));
  for (const struct dirent *entry; folder && (entry = readdir(folder));)
    offer_import(c, entry->d_name, "beside this spec");
  if (folder)
    closedir(folder);
  for (const mf_source *spec = mf_shipped_specs; spec->name; spec++)
    offer_import(c, basename(spec->name), "shipped");
}
