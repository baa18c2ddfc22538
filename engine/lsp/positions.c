#include "lsp/positions.h"

typedef struct {
  const char *at;
  json_int_t line, character;
} cursor;

static bool is_line_break(char byte) { return byte == '\n' || byte == '\r'; }
static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// By one character or line break. One of four bytes in UTF-8 is a surrogate pair in UTF-16.
static void advance(cursor *c, const char *end) {
  char first = *c->at++;
  if (is_line_break(first)) {
    c->at += first == '\r' && c->at < end && *c->at == '\n';
    c->line++;
    c->character = 0;
    return;
  }
  c->character += (unsigned char)first >= 0xf0 ? 2 : 1;
  while (c->at < end && continues_character(*c->at))
    c->at++;
}

uint32_t mf_offset_of_position(mf_reporter *reporter, mf_text text, json_t *position) {
  cursor wanted = {0};
  if (json_unpack(position, "{s:I, s:I}", "line", &wanted.line, "character", &wanted.character) ||
      wanted.line < 0 || wanted.character < 0)
    mf_fail(reporter, MF_NOWHERE, "a position needs a 'line' and a 'character', both from 0");
  cursor c = {.at = text.start};
  const char *end = mf_text_end(text);
  while (c.at < end && (c.line < wanted.line || (c.character < wanted.character && !is_line_break(*c.at))))
    advance(&c, end);
  return (uint32_t)(c.at - text.start);
}

static json_t *advance_to(cursor *c, const char *place, const char *end) {
  while (c->at < place)
    advance(c, end);
  return json_pack("{s:I, s:I}", "line", c->line, "character", c->character);
}

json_t *mf_range_of(mf_text text, mf_text span) {
  cursor c = {.at = text.start};
  json_t *start = advance_to(&c, span.start, mf_text_end(text));
  return json_pack("{s:o, s:o}", "start", start, "end", advance_to(&c, mf_text_end(span), mf_text_end(text)));
}
