// What can stand at the cursor. The grammar says which keywords can, and whether a name can. For a name, the
// spec is checked with one that means nothing in its place, and the checker says what it looked for.
#include <ctype.h>

#include "lsp/offers.h"
#include "lsp/positions.h"
#include "support/pasted.h"
#include "support/scan.h"

static bool follows(const mf_completion *c, const char *text) {
  uint32_t length = (uint32_t)strlen(text);
  return c->before.length >= length && mf_text_is(mf_text_from(c->before, c->before.length - length), text);
}

// The grammar skips a test, so its line alone tells what can stand there.
static void offer_in_test(mf_completion *c) {
  if (mf_text_find(c->before, ";") || mf_text_starts(c->before, "!") || mf_text_count(c->before, "\"") % 2 ||
      follows(c, "%"))
    return;
  if (follows(c, "+") && c->before.length > 1) {
    mf_offer_target_names(c, MF_NAMES_FEATURE);
  } else if (mf_text_starts(c->before, "test")) {
    mf_offer_target_names(c, MF_NAMES_PROCESSOR);
    mf_offer_conventions(c);
  } else if (follows(c, ":") || follows(c, ".")) {
    mf_offer_target_names(c, follows(c, ":") ? MF_NAMES_CLASS : MF_NAMES_SUBREG);
  } else {
    mf_offer_mir_flags(c, true);
    mf_offer_target_names(c, MF_NAMES_OPCODE);
  }
}

static bool is_declaration(const mf_reference *place) {
  return place->declared.source == place->at.source && place->declared.offset == place->at.offset;
}

static void offer_for(mf_completion *c, const mf_reference *place) {
  if (place->kind == MF_REFERS_TO_TARGET && place->space == MF_NAMES_NAMED) {
    mf_offer_operands(c, place->opcode, !follows(c, ",") && !follows(c, ", "));
  } else if (place->kind == MF_REFERS_TO_TARGET) {
    mf_offer_target_names(c, place->space);
  } else if (place->kind == MF_REFERS_TO_TYPE) {
    mf_offer_types(c, place);
  } else if (place->kind == MF_REFERS_TO_CHOICE) {
    mf_offer_choices(c, place);
  } else if (is_declaration(place)) {
    // The hole of a pattern may also name a variable that is bound already.
    if (follows(c, "{"))
      mf_offer_variables(c, place);
  } else if (follows(c, ".")) {
    mf_offer_members(c, place);
  } else if (mf_allows_word(&c->expected, "erase") || mf_text_is(c->before, "run ")) {
    mf_offer_actions(c, place);
  } else {
    mf_offer_values(c, place);
  }
}

static void offer_names(mf_completion *c) {
  bool is_operand = c->expected.mode == MF_IN_MIR && !c->expected.allows_name;
  mf_name_in_spec found =
      mf_check_name_at(c->question, c->word, is_operand ? MF_PLACEHOLDER ": _" : MF_PLACEHOLDER);
  c->spec = found.spec;
  // An earlier mistake may hide the context. Then all is offered that could stand in some context.
  if (found.reference)
    offer_for(c, found.reference);
  else if (c->expected.mode == MF_IN_MIR)
    mf_offer_target_names(c, is_operand        ? MF_NAMES_NAMED
                             : follows(c, ".") ? MF_NAMES_SUBREG
                                               : MF_NAMES_OPCODE);
  else if (c->expected.mode == MF_IN_CODE &&
           (!c->expected.is_known || follows(c, ".") || mf_allows_word(&c->expected, "not")))
    offer_for(c, &(mf_reference){.at.source = c->spec.source, .symbol_count = c->spec.tree->symbols.count});
}

static void take_word(mf_completion *c, const char *others) {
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

static bool offer_after_sigil(mf_completion *c) {
  for (size_t n = 0; n < MF_COUNT(sigils); n++)
    if (follows(c, sigils[n].text)) {
      c->expected = mf_expected_at(c->question, c->word.start - strlen(sigils[n].text));
      if (!c->expected.is_in_comment && c->expected.mode != MF_IN_STRING)
        mf_offer_target_names(c, sigils[n].space);
      return true;
    }
  return false;
}

static void collect(mf_completion *c) {
  take_word(c, "_@-");
  if (mf_text_starts(c->before, "import ") && !mf_text_unindented(mf_text_after(c->before, " ")).length) {
    mf_offer_imports(c);
    return;
  }
  c->expected = mf_expected_at(c->question, c->word.start);
  // Only in code is a dash an operator.
  if (c->expected.mode == MF_IN_CODE && !c->expected.is_in_test && !follows(c, "target-flags(")) {
    take_word(c, "_@");
    c->expected = mf_expected_at(c->question, c->word.start);
  }
  bool is_number = isdigit((unsigned char)*c->word.start) && c->expected.mode != MF_IN_STRING;
  if (offer_after_sigil(c) || c->expected.is_in_comment || is_number || follows(c, ".."))
    return;
  if (c->expected.is_in_test) {
    offer_in_test(c);
    return;
  }
  // A string may be the name of a feature.
  if (!c->expected.is_known || c->expected.allows_name || c->expected.allows_operand_name ||
      c->expected.mode == MF_IN_STRING)
    offer_names(c);
  if (c->expected.allows_operand_name)
    mf_offer_mir_flags(c, c->expected.allows_name);
  mf_offer_keywords(c);
}

static json_t *item_of(const mf_completion *c, const mf_description *item, json_t *range) {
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
  mf_completion c = {question, question->arena, .manual = mf_index_manual(question->arena),
                     .offered.arena = question->arena};
  collect(&c);
  json_t *range = mf_range_of(question->source->text, c.typed);
  json_t *items = json_array();
  MF_EACH_ITEM (item, c.items)
    json_array_append_new(items, item_of(&c, item, range));
  json_decref(range);
  return json_pack("{s:b, s:o}", "isIncomplete", c.is_incomplete, "items", items);
}
