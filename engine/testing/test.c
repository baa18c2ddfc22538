#include "testing/test.h"

#include <ctype.h>

#include "spec/test_block.h"
#include "support/scan.h"
#include "target/conventions.h"

static _Noreturn void fail(const mf_test *test, mf_text place, const char *message) {
  mf_fail(mf_arena_reporter(test->features.arena), mf_locate(test->source, place), "%s", message);
}

static mf_text trimmed(mf_text text) {
  text = mf_text_unindented(text);
  while (text.length && isspace((unsigned char)text.start[text.length - 1]))
    text.length--;
  return text;
}

// The first line

// A word ends at a blank or a brace outside quotes. It is empty at the end of the line, and at a comment.
static mf_text take_word(const mf_test *test, const char **cursor) {
  const char *start = mf_skip_blanks(*cursor);
  const char *at = start + (*start == '{');
  bool is_quoted = false;
  for (; *start != '{' && *at != '\n' && (is_quoted || !strchr(" \t\r{#", *at)); at++) {
    is_quoted ^= *at == '"';
    at += is_quoted && at[0] == '\\' && at[1] != '\n';
  }
  if (is_quoted)
    fail(test, (mf_text){start, 1}, "this string does not end on its line");
  *cursor = at;
  return mf_text_between(start, at);
}

static void set_once(const mf_test *test, mf_text *field, mf_text word) {
  if (field->length)
    fail(test, word, "the test has one of these already; write another test for this one");
  *field = word;
}

static void append(mf_buffer *list, const char *separator, mf_text word) {
  mf_put(list, list->count ? separator : "");
  mf_put_text(list, word);
}

static void take_setting(mf_arena *arena, mf_test *test, mf_text word) {
  if (*word.start == '"')
    append(&test->attributes, " ", word);
  else if (*word.start == '+' || *word.start == '-')
    append(&test->features, ",", word);
  else if (mf_text_find(word, "="))
    MF_PUSH(arena, test->options, (mf_attribute){mf_text_before(word, "="), mf_text_after(word, "=")});
  else if (mf_find_convention(word))
    set_once(test, &test->convention, word);
  else if (mf_text_starts(word, "amdgcn-"))
    set_once(test, &test->triple, word);
  else if (mf_text_starts(word, "gfx") || mf_target_find(MF_NAMES_PROCESSOR, word))
    set_once(test, &test->processor, word);
  else
    fail(test, word,
         "expected a processor, a +feature, a calling convention, a triple, an option=value, a quoted "
         "attribute or 'in SPEC'");
}

static void read_header(mf_arena *arena, mf_test *test) {
  const char *cursor = test->block.start + strlen("test");
  test->title = take_word(test, &cursor);
  for (mf_text word; !mf_text_is(word = take_word(test, &cursor), "{");) {
    if (!word.length)
      fail(test, word, "expected '{' at the end of the test's first line");
    if (mf_text_is(word, "in"))
      set_once(test, &test->spec, take_word(test, &cursor));
    else
      take_setting(arena, test, word);
  }
  mf_text rest = take_word(test, &cursor);
  if (rest.length)
    fail(test, rest, "a test's MIR starts on the line after its '{'");
}

// The others

static bool is_report(mf_text text, const char *kind) {
  return mf_text_find(text, ":") && mf_text_is(mf_text_before(text, ":"), kind);
}

static bool has_known_kind(mf_text report) {
  for (mf_severity severity = 0; severity <= MF_PRINTED; severity++)
    if (is_report(report, mf_severity_name(severity)))
      return true;
  return is_report(report, "facts");
}

static mf_test_line read_line(const mf_test *test, mf_text whole) {
  mf_test_line line = {MF_IN_BOTH, trimmed(whole), whole};
  char first = *line.text.start;
  if (line.text.length && (first == MF_IN_INPUT || first == MF_IN_OUTPUT || first == MF_REPORTED))
    line = (mf_test_line){first, trimmed(mf_text_from(line.text, 1)), whole};
  if (line.marker == MF_REPORTED && !has_known_kind(line.text))
    fail(test, line.text, "expected 'error:', 'warning:', 'remark:', 'note:', 'print:' or 'facts:'");
  if (!line.text.length || *line.text.start == '#' || *line.text.start == ';')
    line.marker = MF_COMMENT;
  return line;
}

mf_test mf_read_test(mf_arena *arena, const mf_source *spec, const char *word) {
  mf_test test = {.source = spec,
                  .block = mf_test_block(mf_arena_reporter(arena), spec, word),
                  .features.arena = arena,
                  .attributes.arena = arena};
  read_header(arena, &test);
  const char *end = mf_text_end(test.block);
  for (const char *line = mf_line_after(word, end), *next = NULL; (next = mf_line_after(line, end)) < end;
       line = next)
    MF_PUSH(arena, test.lines, read_line(&test, mf_text_between(line, next)));
  return test;
}

mf_tests mf_read_tests(mf_arena *arena, const mf_source *spec) {
  mf_tests tests = {0};
  for (const char *word = mf_next_test(spec, mf_without_byte_order_mark(spec->text).start); word;
       word = mf_next_test(spec, mf_text_end(MF_LAST(tests).block)))
    MF_PUSH(arena, tests, mf_read_test(arena, spec, word));
  return tests;
}

bool mf_expects_kind(const mf_test *test, const char *kind) {
  MF_EACH_ITEM (line, test->lines)
    if (line->marker == MF_REPORTED && is_report(line->text, kind))
      return true;
  return false;
}
