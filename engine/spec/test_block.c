#include "spec/test_block.h"

#include <stddef.h>

#include "support/scan.h"

static const char *line_start(const mf_source *source, const char *at) {
  const char *line_feed = memrchr(source->text.start, '\n', (size_t)(at - source->text.start));
  return line_feed ? line_feed + 1 : mf_without_byte_order_mark(source->text).start;
}

bool mf_starts_test(const mf_source *source, const char *word) {
  return !strncmp(word, "test", strlen("test")) && *mf_skip_blanks(word + strlen("test")) == '"' &&
         mf_skip_blanks(line_start(source, word)) == word;
}

const char *mf_next_test(const mf_source *source, const char *line) {
  for (const char *end = mf_text_end(source->text); line < end; line = mf_line_after(line, end))
    if (mf_starts_test(source, mf_skip_blanks(line)))
      return mf_skip_blanks(line);
  return NULL;
}

const char *mf_end_of_test_lines(const mf_source *source, const char *word) {
  const char *end = mf_text_end(source->text);
  ptrdiff_t indentation = word - line_start(source, word);
  for (const char *line = mf_line_after(word, end); line < end; line = mf_line_after(line, end)) {
    const char *first = mf_skip_blanks(line);
    // Markers and comments may stand in the margin.
    if (first - line <= indentation && !strchr("-+!#;\r\n", *first))
      return first;
  }
  return end;
}

mf_text mf_test_block(mf_reporter *reporter, const mf_source *source, const char *word) {
  const char *brace = mf_end_of_test_lines(source, word);
  if (*brace != '}')
    mf_fail(reporter, mf_locate(source, (mf_text){word, strlen("test")}),
            "this test is not closed; indent its lines, and end it with a '}' below the 't' of 'test'");
  return mf_text_between(word, brace + 1);
}
