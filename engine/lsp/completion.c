// What can stand at the cursor. The grammar says which keywords can, and whether a name can. For a name, the
// spec is checked with one that means nothing in its place, and the checker says what it looked for.
#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <strings.h>

#include "lsp/descriptions.h"
#include "lsp/positions.h"
#include "lsp/unfinished.h"
#include "mir/spell.h"
#include "passes/builtin.h"
#include "spec/describe.h"
#include "support/file.h"
#include "support/pasted.h"
#include "support/scan.h"
#include "target/conventions.h"

#define PLACEHOLDER "_being_typed"

// There are thousands of opcodes and registers. The editor asks again as more is typed.
enum { MAX_TARGET_NAMES = 1000 };

typedef struct {
  const mf_question *question;
  mf_arena *arena;
  mf_text word;   // around the cursor
  mf_text typed;  // its part before the cursor
  mf_text before; // what precedes it on its line, without the indentation
  mf_expected expected;
  mf_checked spec;
  mf_manual manual;
  mf_names offered;
  MF_VECTOR(mf_description) items;
  bool is_incomplete;
} completion;

// The first of a name hides the others, as in the checker.
static void offer(completion *c, mf_description item) {
  if (item.name.length && mf_names_add(&c->offered, item.name) > c->items.count)
    MF_PUSH(c->arena, c->items, item);
}

static void offer_name(completion *c, const char *name, mf_item_kind kind) {
  offer(c, (mf_description){mf_text_of(name), .kind = kind});
}

static bool follows(const completion *c, const char *text) {
  uint32_t length = (uint32_t)strlen(text);
  return c->before.length >= length && mf_text_is(mf_text_from(c->before, c->before.length - length), text);
}

// The target's names

static bool starts_as_typed(const completion *c, mf_text name) {
  return name.length >= c->typed.length && !strncasecmp(name.start, c->typed.start, c->typed.length);
}

// The spelling with an @ of a name that has to do with lane masks, or nothing.
static mf_text for_both_wave_sizes(const completion *c, mf_text name) {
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
static void offer_target_names(completion *c, mf_name_space space) {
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

static void offer_operands(completion *c, mf_opcode opcode) {
  if (!opcode) {
    offer_target_names(c, MF_NAMES_NAMED);
    return;
  }
  mf_buffer all = {.arena = c->arena};
  mf_put_sources_of_opcode(&all, opcode);
  if (!follows(c, ",") && !follows(c, ", "))
    offer(c, (mf_description){mf_buffer_text(&all), MF_ITEM_SNIPPET, .detail = "all sources, in order"});
  for (unsigned index = mf_opcode_def_count(opcode); index < mf_opcode_operand_count(opcode); index++)
    if (mf_opcode_operand(opcode, index).name)
      offer(c, mf_describe_operand(&c->spec, opcode, index));
}

static void offer_mir_flags(completion *c, bool may_start_line) {
  for (size_t n = 0; mf_operand_flag_name(n); n++)
    offer_name(c, mf_operand_flag_name(n), MF_ITEM_KEYWORD);
  for (unsigned flag = 0; may_start_line && flag < MF_INST_FLAG_COUNT; flag++)
    offer_name(c, mf_inst_flag_words[flag], MF_ITEM_KEYWORD);
}

static void offer_conventions(completion *c) {
  for (uint32_t number = 1; mf_convention_at(number); number++)
    offer(c, (mf_description){mf_text_of(mf_convention_at(number)->name), MF_ITEM_CONSTANT, .detail = "cc"});
}

// The grammar skips a test, so its line alone tells what can stand there.
static void offer_in_test(completion *c) {
  if (mf_text_find(c->before, ";") || mf_text_starts(c->before, "!") || mf_text_count(c->before, "\"") % 2 ||
      follows(c, "%"))
    return;
  if (follows(c, "+") && c->before.length > 1) {
    offer_target_names(c, MF_NAMES_FEATURE);
  } else if (mf_text_starts(c->before, "test")) {
    offer_target_names(c, MF_NAMES_PROCESSOR);
    offer_conventions(c);
  } else if (follows(c, ":") || follows(c, ".")) {
    offer_target_names(c, follows(c, ":") ? MF_NAMES_CLASS : MF_NAMES_SUBREG);
  } else {
    offer_mir_flags(c, true);
    offer_target_names(c, MF_NAMES_OPCODE);
  }
}

// Code

static void offer_variables(completion *c, const mf_reference *place) {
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
static void offer_symbols(completion *c, const mf_reference *place, bool (*fits)(const mf_symbol *),
                          const mf_type *receiver) {
  for (uint32_t n = 0; n < place->symbol_count; n++)
    for (const mf_symbol *symbol = c->spec.tree->symbols.items[n]; symbol; symbol = symbol->namesake)
      if (fits(symbol) && !mf_text_is(symbol->syntax->name, PLACEHOLDER) &&
          (!receiver ||
           (symbol->subject.base && (mf_converts(*receiver, symbol->subject) ||
                                     mf_converts(mf_type_shaped(*receiver, MF_PLAIN), symbol->subject)))))
        offer(c, mf_describe_symbol(&c->spec, symbol));
}

static void offer_members(completion *c, const mf_reference *place) {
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
static void offer_builtins(completion *c, bool wants_actions) {
  mf_builtin_names builtins = mf_list_builtins(c->arena);
  MF_EACH_ITEM (builtin, builtins)
    if (*builtin->signature->name && !builtin->signature->result.base == wants_actions)
      offer(c, mf_describe_builtin(c->arena, &c->manual, *builtin));
}

static void offer_values(completion *c, const mf_reference *place) {
  offer_variables(c, place);
  offer_symbols(c, place, has_value, NULL);
  mf_type type;
  for (size_t n = 0; mf_constant_at(n, &type); n++)
    offer_name(c, mf_constant_at(n, &type), MF_ITEM_CONSTANT);
  offer_builtins(c, false);
  offer_conventions(c);
  offer_target_names(c, MF_NAMES_OPCODE);
  offer_target_names(c, MF_NAMES_CLASS);
  offer_target_names(c, MF_NAMES_SUBREG);
}

static void offer_types(completion *c, const mf_reference *place) {
  static const char *const others[] = {"Banks", "bits", "interval", "flat", "set", "min", "max"};
  offer_symbols(c, place, is_type, NULL);
  for (size_t n = MF_TYPE_FUNC; n < MF_TYPE_FLAGS + MF_COUNT(others); n++) {
    const char *name = n < MF_TYPE_FLAGS ? mf_base_type_name(n) : others[n - MF_TYPE_FLAGS];
    mf_description type = mf_describe_keyword(c->arena, &c->manual, mf_text_of(name));
    type.kind = MF_ITEM_TYPE;
    offer(c, type);
  }
}

static void offer_choices(completion *c, const mf_reference *place) {
  MF_EACH_ITEM (name, place->choices) {
    const mf_symbol *symbol = mf_symbol_named(c->spec.tree, *name);
    offer(c,
          symbol ? mf_describe_symbol(&c->spec, symbol) : (mf_description){*name, .kind = MF_ITEM_KEYWORD});
  }
}

static bool is_declaration(const mf_reference *place) {
  return place->declared.source == place->at.source && place->declared.offset == place->at.offset;
}

static void offer_for(completion *c, const mf_reference *place) {
  if (place->kind == MF_REFERS_TO_TARGET && place->space == MF_NAMES_NAMED) {
    offer_operands(c, place->opcode);
  } else if (place->kind == MF_REFERS_TO_TARGET) {
    offer_target_names(c, place->space);
  } else if (place->kind == MF_REFERS_TO_TYPE) {
    offer_types(c, place);
  } else if (place->kind == MF_REFERS_TO_CHOICE) {
    offer_choices(c, place);
  } else if (is_declaration(place)) {
    // The hole of a pattern may also name a variable that is bound already.
    if (follows(c, "{"))
      offer_variables(c, place);
  } else if (follows(c, ".")) {
    offer_members(c, place);
  } else if (mf_allows_word(&c->expected, "erase") || mf_text_is(c->before, "run ")) {
    offer_symbols(c, place, is_command, NULL);
    offer_builtins(c, true);
  } else {
    offer_values(c, place);
  }
}

static void offer_names(completion *c) {
  bool is_operand = c->expected.mode == MF_IN_MIR && !c->expected.allows_name;
  mf_name_in_spec found =
      mf_check_name_at(c->question, c->word, is_operand ? PLACEHOLDER ": _" : PLACEHOLDER);
  c->spec = found.spec;
  // An earlier mistake may hide the context. Then all is offered that could stand in some context.
  if (found.reference)
    offer_for(c, found.reference);
  else if (c->expected.mode == MF_IN_MIR)
    offer_target_names(c, is_operand ? MF_NAMES_NAMED : follows(c, ".") ? MF_NAMES_SUBREG : MF_NAMES_OPCODE);
  else if (c->expected.mode == MF_IN_CODE &&
           (!c->expected.is_known || follows(c, ".") || mf_allows_word(&c->expected, "not")))
    offer_for(c, &(mf_reference){.at.source = c->spec.source, .symbol_count = c->spec.tree->symbols.count});
}

static void offer_keywords(completion *c) {
  MF_EACH_ITEM (word, c->expected.words)
    if (isalpha((unsigned char)*word->start))
      offer(c, mf_describe_keyword(c->arena, &c->manual, *word));
  if (!c->before.length && (c->expected.allows_end || mf_allows_word(&c->expected, "must")))
    offer(c, mf_describe_keyword(c->arena, &c->manual, mf_text_of("test")));
}

// Imports

static void offer_import(completion *c, const char *file, const char *place) {
  mf_text name = mf_text_before(mf_text_of(mf_copy_text(c->arena, mf_text_of(file))), ".");
  if (!strcmp(file + name.length, ".spec") && strcmp(file, basename(c->question->source->name)) != 0)
    offer(c, (mf_description){name, MF_ITEM_MODULE, .detail = place});
}

static void offer_imports(completion *c) {
  DIR *folder = opendir(mf_copy_text(c->arena, mf_folder_of(c->question->source->name)));
  for (const struct dirent *entry; folder && (entry = readdir(folder));)
    offer_import(c, entry->d_name, "beside this spec");
  if (folder)
    closedir(folder);
  for (const mf_source *spec = mf_shipped_specs; spec->name; spec++)
    offer_import(c, basename(spec->name), "shipped");
}

// The request

static void take_word(completion *c, const char *others) {
  c->word = mf_word_at_cursor(c->question, others);
  c->typed = mf_text_between(c->word.start, c->question->cursor);
  c->before = mf_text_between(mf_line_around(mf_locate(c->question->source, c->word)).start, c->word.start);
  if (c->before.start > c->word.start)
    c->before = (mf_text){c->word.start, 0};
}

// The scanner takes these as one token with the name that follows.
static const struct {
  const char *text;
  mf_name_space space;
} sigils[] = {{"$", MF_NAMES_REG}, {"%subreg.", MF_NAMES_SUBREG}, {"target-flags(", MF_NAMES_OPERAND_FLAG}};

static bool offer_after_sigil(completion *c) {
  for (size_t n = 0; n < MF_COUNT(sigils); n++)
    if (follows(c, sigils[n].text)) {
      c->expected = mf_expected_at(c->question, c->word.start - strlen(sigils[n].text));
      if (!c->expected.is_in_comment && c->expected.mode != MF_IN_STRING)
        offer_target_names(c, sigils[n].space);
      return true;
    }
  return false;
}

static void collect(completion *c) {
  take_word(c, "_@-");
  if (mf_text_starts(c->before, "import ") && !mf_text_unindented(mf_text_after(c->before, " ")).length) {
    offer_imports(c);
    return;
  }
  c->expected = mf_expected_at(c->question, c->word.start);
  // Only in code is a dash an operator.
  if (c->expected.mode == MF_IN_CODE && !c->expected.is_in_test && !follows(c, "target-flags(")) {
    take_word(c, "_@");
    c->expected = mf_expected_at(c->question, c->word.start);
  }
  if (offer_after_sigil(c) || c->expected.is_in_comment ||
      (c->typed.length && isdigit((unsigned char)*c->typed.start) && c->expected.mode != MF_IN_STRING))
    return;
  if (c->expected.is_in_test) {
    offer_in_test(c);
    return;
  }
  if (!c->expected.is_known || c->expected.mode != MF_IN_CODE || c->expected.allows_name)
    offer_names(c);
  if (c->expected.allows_operand_name)
    offer_mir_flags(c, c->expected.allows_name);
  offer_keywords(c);
}

static json_t *item_of(const completion *c, const mf_description *item, json_t *range) {
  // In MIR, the name of an operand is followed by a colon.
  bool is_operand =
      c->expected.mode == MF_IN_MIR && item->kind == MF_ITEM_FIELD && *mf_text_end(c->word) != ':';
  const char *text = mf_format(c->arena, "%.*s%s", MF_TEXT_ARGS(item->name), is_operand ? ": " : "");
  json_t *json =
      json_pack("{s:o, s:i, s:s, s:{s:O, s:o}}", "label", mf_json_text(c->arena, item->name), "kind",
                item->kind, "sortText", mf_format(c->arena, "%05u", (unsigned)(item - c->items.items)),
                "textEdit", "range", range, "newText", mf_json_text(c->arena, mf_text_of(text)));
  if (item->detail)
    json_object_set_new(json, "detail", mf_json_text(c->arena, mf_text_of(item->detail)));
  if (item->meaning)
    json_object_set_new(json, "documentation",
                        json_pack("{s:s, s:o}", "kind", "markdown", "value",
                                  mf_json_text(c->arena, mf_text_of(item->meaning))));
  return json;
}

json_t *mf_complete(const mf_question *question) {
  completion c = {question, question->arena, .manual = mf_index_manual(question->arena),
                  .offered.arena = question->arena};
  collect(&c);
  json_t *range = mf_range_of(question->source->text, c.typed);
  json_t *items = json_array();
  MF_EACH_ITEM (item, c.items)
    json_array_append_new(items, item_of(&c, item, range));
  json_decref(range);
  return json_pack("{s:b, s:o}", "isIncomplete", c.is_incomplete, "items", items);
}
