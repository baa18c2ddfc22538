// Appends to the tables of the program under construction.
#include <stdlib.h>

#include "spec/lower.h"

enum { MAX_DEPTH = 400, MAX_CODE = 1 << 18 };

void mf_spec_error(const mf_compiler *c, mf_location location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  mf_vreport(mf_arena_reporter(c->arena), MF_ERROR, location, format, arguments);
  va_end(arguments);
  mf_give_up(mf_arena_reporter(c->arena));
}

void mf_spec_error_with_note(const mf_compiler *c, mf_location location, const char *message,
                             mf_location note_location, const char *note) {
  mf_reporter *reporter = mf_arena_reporter(c->arena);
  mf_report(reporter, MF_ERROR, location, "%s", message);
  mf_report(reporter, MF_NOTE, note_location, "%s", note);
  mf_give_up(reporter);
}

void mf_descend(mf_compiler *c, const mf_syntax *syntax) {
  if (++c->depth > MAX_DEPTH)
    mf_spec_error(c, syntax->location, "this is nested more than %d deep, with the defs that it uses",
                  MAX_DEPTH);
  if (c->code.count > MAX_CODE)
    mf_spec_error(c, syntax->location,
                  "the spec has more than %d operations, with each def written out at each use", MAX_CODE);
}

uint32_t mf_emit(mf_compiler *c, mf_code code) {
  MF_PUSH(c->arena, c->code, code);
  return c->code.count - 1;
}

uint32_t mf_emit_text(mf_compiler *c, mf_text text) {
  uint32_t start = c->text.count;
  MF_EXTEND(c->arena, c->text, (size_t)start + text.length + 1);
  if (text.length)
    memcpy(c->text.items + start, text.start, text.length);
  return start;
}

uint32_t mf_emit_list(mf_compiler *c, mf_ids items) {
  if (!items.count)
    return 0;
  uint32_t start = c->lists.count;
  MF_PUSH(c->arena, c->lists, items.count);
  MF_EACH_ITEM (item, items)
    MF_PUSH(c->arena, c->lists, *item);
  return start;
}

uint32_t mf_emit_site(mf_compiler *c, mf_location location) {
  uint32_t source = 0;
  while (c->opened.items[source] != location.source)
    source++;
  MF_PUSH(c->arena, c->sites, (mf_site){source, location.offset, location.length});
  return c->sites.count - 1;
}

uint32_t mf_emit_sequence(mf_compiler *c, mf_ids statements) {
  return statements.count == 1 ? statements.items[0] : MF_EMIT(c, SEQUENCE, .a = mf_emit_list(c, statements));
}

static int compare_keys(const void *a, const void *b) {
  mf_datum left = ((const mf_entry *)a)->key;
  mf_datum right = ((const mf_entry *)b)->key;
  return (left > right) - (left < right);
}

uint32_t mf_emit_table(mf_compiler *c, uint32_t first_entry) {
  mf_table table = {first_entry, c->entries.count - first_entry};
  qsort(c->entries.items + first_entry, table.entry_count, sizeof(mf_entry), compare_keys);
  MF_PUSH(c->arena, c->tables, table);
  return c->tables.count - 1;
}

uint32_t mf_new_slot(mf_compiler *c) {
  MF_PUSH(c->arena, c->slot_is_growing, false);
  return c->slot_is_growing.count - 1;
}

mf_term mf_constant(mf_compiler *c, mf_type type, mf_datum datum) {
  return (mf_term){.code = MF_EMIT(c, CONSTANT, .a = (uint32_t)(datum >> 32), .b = (uint32_t)datum),
                   .type = type,
                   .is_dormant = !datum,
                   .ruled_out = datum ? 0 : UINT64_MAX};
}

mf_term mf_slot_term(mf_compiler *c, mf_type type, uint32_t slot) {
  if (slot < c->lowest_slot)
    c->lowest_slot = slot;
  return (mf_term){.code = MF_EMIT(c, SLOT, .a = slot), .type = type};
}

bool mf_is_constant(const mf_compiler *c, mf_term term, mf_datum *datum) {
  mf_code code = c->code.items[term.code];
  *datum = mf_pair(code.a, code.b);
  return code.kind == MF_CODE_CONSTANT && !term.stages;
}

bool mf_is_anchor(const mf_compiler *c, uint32_t code) {
  return c->code.items[code].kind == MF_CODE_SLOT && c->code.items[code].a == c->rule.slot;
}

bool mf_constant_pair(const mf_compiler *c, mf_term term, mf_datum pair[2]) {
  mf_code code = c->code.items[term.code];
  bool varies = code.kind == MF_CODE_WAVE && !term.stages;
  return mf_is_constant(c, varies ? (mf_term){.code = code.a} : term, &pair[0]) &&
         mf_is_constant(c, varies ? (mf_term){.code = code.b} : term, &pair[1]);
}

uint32_t mf_emit_hidden(mf_compiler *c, mf_hidden_word word, uint32_t subject, uint32_t second,
                        uint32_t third) {
  mf_code_kind kind = mf_word_at(word)->result == MF_TYPE_VOID ? MF_CODE_VERB : MF_CODE_WORD;
  return mf_emit(c, (mf_code){(uint16_t)kind, (uint16_t)word, subject, second, third});
}
