#include "mir/reader.h"

#include "support/suggest.h"

void mf_start_at(mf_reader *r, const char *text) {
  r->token.next = text;
  mf_advance(r);
}

void mf_refuse(const mf_reader *r, mf_text text, const char *format, ...) {
  const mf_source *source = r->envelope->module->source;
  if (mf_lies_in(text, source->text))
    mf_refuse_foreign_line(r->f->reporter, mf_locate(source, text));
  va_list arguments;
  va_start(arguments, format);
  mf_vreport(r->f->reporter, MF_ERROR,
             mf_lies_in(text, source->text) ? mf_locate(source, text) : r->f->location, format, arguments);
  va_end(arguments);
  mf_give_up(r->f->reporter);
}

void mf_expected(const mf_reader *r, const char *what) {
  mf_text found = r->token.text;
  if (r->token.kind == MF_TOKEN_NEWLINE)
    mf_refuse(r, (mf_text){found.start, 0}, "expected %s before the end of the line", what);
  if (r->token.kind == MF_TOKEN_WIDE_INTEGER)
    mf_refuse(r, found, "this number has more than 64 bits");
  if (r->token.kind == MF_TOKEN_STRAY && (*found.start == '"' || *found.start == '`'))
    mf_refuse(r, found, "this quotation is not closed on its line");
  if ((unsigned char)*found.start < ' ' || (unsigned char)*found.start > '~')
    mf_refuse(r, found, "expected %s, not the byte 0x%02x", what, (unsigned char)*found.start);
  mf_refuse(r, found, "expected %s, not '%.*s'", what, MF_TEXT_ARGS(found));
}

// A file may have this mistake in thousands of functions, so it tries only the names that start alike, and of
// the opcodes only the pseudos.
static const char *hint_for(mf_arena *arena, mf_name_space space, mf_text name) {
  mf_suggestion suggestion = {.typed = name};
  uint32_t count = space == MF_NAMES_OPCODE ? MF_LAST_PSEUDO + 1 : mf_target_count(space);
  for (uint32_t id = 1; id < count && name.length; id++)
    if ((*mf_target_string(space, id) | ' ') == (*name.start | ' '))
      mf_suggest(&suggestion, mf_target_name(space, id));
  return mf_suggestion_hint(&suggestion, arena);
}

void mf_refuse_name(const mf_reader *r, mf_name_space space, const char *what, mf_text name) {
  const char *hint = hint_for(r->f->arena, space, name);
  if (r->envelope->is_older)
    mf_refuse(r, name,
              "LLVM 22 has no %s '%.*s', and this file is from LLVM 20 or older: make it again with llc 22%s",
              what, MF_TEXT_ARGS(name), hint);
  mf_refuse(r, name, "AMDGPU has no %s '%.*s' in LLVM 22%s", what, MF_TEXT_ARGS(name), hint);
}

mf_token mf_expect(mf_reader *r, int kind, const char *what) {
  mf_token token = r->token;
  if (!mf_accept(r, kind))
    mf_expected(r, what);
  return token;
}

uint32_t mf_checked_number(const mf_reader *r, mf_text text, uint64_t number) {
  if (number > MF_MAX_NUMBER)
    mf_refuse(r, text, "this number is above the limit of %u", MF_MAX_NUMBER);
  return (uint32_t)number;
}

mf_spelling mf_spell_respelt(mf_reader *r) {
  mf_text text = mf_buffer_text(&r->respelt);
  r->respelt.count = 0;
  mf_spelling known = mf_names_find(&r->f->spellings, text);
  return known ? known : mf_spell(r, (mf_text){mf_copy_text(r->f->arena, text), text.length});
}

mf_yaml *mf_parse_key(mf_reader *r, mf_key key) {
  const mf_key_entry *entry = r->envelope->entries[key];
  return entry ? mf_parse_yaml(&r->yaml, mf_entry_text(entry)) : NULL;
}
