#include "support/render.h"

#include <stdlib.h>

#include "support/scan.h"

enum { MAX_ERRORS_SHOWN = 20, BYTES_SHOWN_AROUND_CARET = 160 };

struct mf_source_lines {
  const mf_source *source;
  mf_ids starts;
};

static const char *const colors[] = {[MF_ERROR] = "\033[1;31m",
                                     [MF_WARNING] = "\033[1;35m",
                                     [MF_NOTE] = "\033[1;36m",
                                     [MF_REMARK] = "\033[1;34m"};

static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }
static bool is_control(char byte) { return (unsigned char)byte < ' ' || byte == 0x7f; }

static const mf_ids *line_starts(mf_line_index *index, const mf_source *source) {
  MF_EACH_ITEM (known, index->sources)
    if (known->source == source)
      return &known->starts;
  mf_ids starts = {0};
  MF_PUSH(index->arena, starts, mf_locate(source, mf_without_byte_order_mark(source->text)).offset);
  for (uint32_t at = 0; at < source->text.length; at++)
    if (source->text.start[at] == '\n')
      MF_PUSH(index->arena, starts, at + 1);
  MF_PUSH(index->arena, index->sources, (struct mf_source_lines){source, starts});
  return &MF_LAST(index->sources).starts;
}

mf_position mf_position_of(mf_line_index *index, mf_location location) {
  const mf_ids *starts = line_starts(index, location.source);
  uint32_t low = 0;
  for (uint32_t high = starts->count; high - low > 1;) {
    uint32_t middle = (low + high) / 2;
    *(starts->items[middle] <= location.offset ? &low : &high) = middle;
  }
  const char *text = location.source->text.start;
  uint32_t start = starts->items[low];
  uint32_t end = low + 1 < starts->count ? starts->items[low + 1] - 1 : location.source->text.length;
  end -= end > start && text[end - 1] == '\r';
  mf_position position = {low + 1, 1, {text + start, end - start}};
  for (uint32_t at = start; at < location.offset && at < end; at++)
    position.column += !continues_character(text[at]);
  return position;
}

// The input must not steer the terminal.
static void put_printable(mf_buffer *out, mf_text text) {
  for (uint32_t n = 0; n < text.length; n++) {
    char byte = text.start[n];
    mf_put_char(out, (char)(is_control(byte) && byte != '\t' && byte != '\n' ? '?' : byte));
  }
}

void mf_put_printable_line(mf_buffer *out, const char *text) {
  put_printable(out, mf_text_of(text));
  mf_put_char(out, '\n');
}

static const char *clamp(const char *at, const char *low, const char *high) {
  if (at < low)
    return low;
  return at > high ? high : at;
}

static void put_excerpt(mf_buffer *out, mf_text line, mf_location location) {
  const char *start = line.start;
  const char *end = line.start + line.length;
  const char *caret = clamp(location.source->text.start + location.offset, start, end);
  if (caret - start > BYTES_SHOWN_AROUND_CARET)
    start = caret - BYTES_SHOWN_AROUND_CARET;
  if (end - caret > BYTES_SHOWN_AROUND_CARET)
    end = caret + BYTES_SHOWN_AROUND_CARET;
  while (start < caret && continues_character(*start))
    start++;
  while (end > caret && continues_character(*end))
    end--;
  put_printable(out, mf_text_between(start, end));
  mf_put_char(out, '\n');
  for (const char *at = start; at < caret; at++)
    if (!continues_character(*at))
      mf_put_char(out, *at == '\t' ? '\t' : ' ');
  mf_put_char(out, '^');
  for (uint32_t n = 1; n < location.length && n < end - caret; n++)
    if (!continues_character(caret[n]))
      mf_put_char(out, '~');
  mf_put_char(out, '\n');
}

static void put_for_people(mf_buffer *out, mf_line_index *index, const mf_diagnostic *diagnostic,
                           bool in_color) {
  const mf_source *source = diagnostic->location.source;
  mf_position position = source ? mf_position_of(index, diagnostic->location) : (mf_position){0};
  put_printable(out, mf_text_of(source ? source->name : "mirflow"));
  if (source)
    mf_putf(out, ":%u:%u", position.line, position.column);
  mf_putf(out, ": %s%s:%s ", in_color ? colors[diagnostic->severity] : "",
          mf_severity_name(diagnostic->severity), in_color ? "\033[0m" : "");
  mf_put_printable_line(out, diagnostic->message);
  if (source && mf_text_unindented(position.text).length)
    put_excerpt(out, position.text, diagnostic->location);
}

// Of the character that the text starts with; 0 if that is not UTF-8.
static uint32_t character_length(const unsigned char *bytes, uint32_t available) {
  if (bytes[0] < 0x80)
    return 1;
  uint32_t length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
  if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > available)
    return 0;
  uint32_t code = bytes[0] & 0x7fU >> length;
  for (uint32_t n = 1; n < length; n++) {
    if (!continues_character((char)bytes[n]))
      return 0;
    code = code << 6 | (bytes[n] & 0x3fU);
  }
  static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
  return code >= least[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

void mf_put_json_string(mf_buffer *out, mf_text text) {
  mf_put_char(out, '"');
  for (uint32_t at = 0, length = 0; at < text.length; at += length ? length : 1) {
    char byte = text.start[at];
    length = character_length((const unsigned char *)text.start + at, text.length - at);
    if (!length || is_control(byte))
      mf_putf(out, "\\u%04x", length ? byte : 0xfffd);
    else if (byte == '"' || byte == '\\')
      mf_putf(out, "\\%c", byte);
    else
      mf_put_text(out, (mf_text){text.start + at, length});
  }
  mf_put_char(out, '"');
}

static void put_json(mf_buffer *out, mf_line_index *index, const mf_diagnostic *diagnostic) {
  mf_putf(out, "{\"severity\": \"%s\", ", mf_severity_name(diagnostic->severity));
  if (diagnostic->location.source) {
    mf_position position = mf_position_of(index, diagnostic->location);
    mf_put(out, "\"file\": ");
    mf_put_json_string(out, mf_text_of(diagnostic->location.source->name));
    mf_putf(out, ", \"line\": %u, \"column\": %u, ", position.line, position.column);
  }
  mf_put(out, "\"message\": ");
  mf_put_json_string(out, mf_text_of(diagnostic->message));
  mf_put(out, "}\n");
}

static void put_diagnostic(mf_buffer *out, mf_line_index *index, const mf_diagnostic *diagnostic,
                           mf_render_style style) {
  if (style == MF_RENDER_JSON)
    put_json(out, index, diagnostic);
  else if (diagnostic->severity == MF_PRINTED)
    mf_put_printable_line(out, diagnostic->message);
  else
    put_for_people(out, index, diagnostic, style == MF_RENDER_COLOR);
}

void mf_render_diagnostics(const mf_reporter *reporter, mf_render_style style, mf_buffer *out) {
  mf_line_index index = {.arena = mf_arena_child(out->arena)};
  uint32_t errors = 0;
  MF_EACH_ITEM (diagnostic, *reporter) {
    if (diagnostic->severity == MF_ERROR && ++errors > MAX_ERRORS_SHOWN && style != MF_RENDER_JSON) {
      mf_putf(out, "mirflow: note: these are the first %d of %u errors\n", MAX_ERRORS_SHOWN,
              reporter->errors);
      break;
    }
    put_diagnostic(out, &index, diagnostic, style);
  }
  char no_memory[] = "out of memory";
  if (reporter->out_of_memory)
    put_diagnostic(out, &index, &(mf_diagnostic){.severity = MF_ERROR, .message = no_memory}, style);
  mf_arena_free(index.arena);
}

// Making the text may fail, so nothing goes before that is done.
void mf_take_printed_lines(mf_reporter *reporter, mf_buffer *out) {
  MF_EACH_ITEM (diagnostic, *reporter)
    if (diagnostic->severity == MF_PRINTED)
      mf_put_printable_line(out, diagnostic->message);
  uint32_t kept = 0;
  MF_EACH_ITEM (diagnostic, *reporter)
    if (diagnostic->severity == MF_PRINTED)
      free(diagnostic->message);
    else
      reporter->items[kept++] = *diagnostic;
  reporter->count = kept;
}
