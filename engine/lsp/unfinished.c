#include "lsp/unfinished.h"

#include <ctype.h>

#include "support/file.h"
#include "support/scan.h"

enum { MAX_TOKENS_TO_FINISH = 40 };

typedef struct {
  mf_arena *arena;
  mf_text text;
  mf_expected expected;
} parsing;

static void parse(void *data) {
  parsing *job = data;
  job->expected = mf_expected_at_end(job->arena, mf_source_of(job->arena, "", job->text));
}

static mf_expected expected_after(mf_arena *arena, mf_text text) {
  parsing job = {arena, text, .expected = {0}};
  mf_attempt(mf_arena_reporter(arena), parse, &job);
  mf_reporter_clear(mf_arena_reporter(arena));
  return job.expected;
}

mf_expected mf_expected_at(const mf_question *question, const char *place) {
  return expected_after(question->arena, mf_text_between(question->source->text.start, place));
}

bool mf_allows_word(const mf_expected *expected, const char *word) {
  MF_EACH_ITEM (allowed, expected->words)
    if (mf_text_is(*allowed, word))
      return true;
  return false;
}

// The first that the grammar allows is taken, so those that close something come before those that open one.
static const struct {
  mf_scanner_mode mode;
  const char *token; // NULL for a name
  const char *text;
} endings[] = {
    {MF_IN_STRING, "\"", "\""},    {MF_IN_MIR, "`", "`"},         {MF_IN_MIR, NULL, " COPY"},
    {MF_IN_MIR, "=", " ="},        {MF_IN_MIR, ":", ":"},         {MF_IN_MIR, "_", " _"},
    {MF_IN_CODE, ")", ")"},        {MF_IN_CODE, "}", "}"},        {MF_IN_CODE, "=>", " =>"},
    {MF_IN_CODE, "keep", " keep"}, {MF_IN_CODE, "+=", " +="},     {MF_IN_CODE, NULL, " none"},
    {MF_IN_CODE, ":", ": \"\""}, // without the string, the name before it would start a clause
    {MF_IN_CODE, ":", ":"},        {MF_IN_CODE, "then", " then"}, {MF_IN_CODE, "in", " in"},
    {MF_IN_CODE, "by", " by"},     {MF_IN_CODE, "to", " to"},     {MF_IN_CODE, "while", " while"},
    {MF_IN_CODE, "=", " ="},       {MF_IN_CODE, "{", " {"},       {MF_IN_CODE, "`", " `"},
    {MF_IN_CODE, "\"", " \""},     {MF_IN_CODE, "(", "("},        {MF_IN_CODE, ".", "."},
    {MF_IN_CODE, "if", " if"},
};

// Gives what is expected after the token that it adds.
static mf_expected add_token(mf_buffer *text, mf_arena *scratch, mf_expected expected) {
  uint32_t length = text->count;
  for (size_t n = 0; n < MF_COUNT(endings); n++) {
    if (endings[n].mode != expected.mode ||
        !(endings[n].token ? mf_allows_word(&expected, endings[n].token) : expected.allows_name))
      continue;
    mf_put(text, endings[n].text);
    mf_expected next = expected_after(scratch, mf_buffer_text(text));
    if (next.is_known)
      return next;
    text->count = length;
  }
  return (mf_expected){0};
}

// False if a syntax error, a comment or a test is in the way. It adds no line.
static bool finish(mf_buffer *text) {
  mf_arena *scratch = mf_arena_child(text->arena);
  mf_expected expected = expected_after(scratch, mf_buffer_text(text));
  if (expected.is_in_comment || expected.is_in_test)
    expected = (mf_expected){0};
  for (int n = 0; n < MAX_TOKENS_TO_FINISH && expected.is_known && !expected.allows_end; n++)
    expected = add_token(text, scratch, expected);
  mf_arena_free(scratch);
  return expected.allows_end;
}

// Later declarations still count, since a def may use them.
static void put_later_declarations(mf_buffer *text, const char *cut, const char *end) {
  const char *next = mf_next_unindented_line(cut, end);
  for (uint32_t lines = mf_text_count(mf_text_between(cut, next), "\n"); lines; lines--)
    mf_put_char(text, '\n');
  mf_put_text(text, mf_text_between(next, end));
}

mf_name_in_spec mf_check_name_at(const mf_question *question, mf_text word, const char *text) {
  mf_text whole = question->source->text;
  const char *end = mf_text_end(whole);
  // The more of the text is kept, the better: what follows a name may tell its type.
  const char *cuts[] = {end, mf_text_end(word) + strcspn(mf_text_end(word), "\r\n"), mf_text_end(word)};
  mf_name_in_spec found = {0};
  for (size_t n = 0; n < MF_COUNT(cuts) && !found.reference; n++) {
    mf_buffer mended = {.arena = question->arena};
    mf_put_text(&mended, mf_text_between(whole.start, word.start));
    mf_put(&mended, text);
    mf_put_text(&mended, mf_text_between(mf_text_end(word), cuts[n]));
    if (n && !finish(&mended))
      continue;
    put_later_declarations(&mended, cuts[n], end);
    const mf_source *source = mf_source_of(question->arena, question->source->name, mf_buffer_text(&mended));
    mf_checked spec = mf_check_in_workspace(question->workspace, question->arena, source);
    found.reference = mf_reference_at(spec.tree, source, (uint32_t)(word.start - whole.start));
    if (found.reference || !n)
      found.spec = spec;
  }
  return found;
}

static bool is_in_word(char character, const char *others) {
  return isalnum((unsigned char)character) || (character && strchr(others, character));
}

mf_text mf_word_at_cursor(const mf_question *question, const char *others) {
  const char *start = question->cursor;
  const char *end = question->cursor;
  while (start > question->source->text.start && is_in_word(start[-1], others))
    start--;
  while (is_in_word(*end, others))
    end++;
  return mf_text_between(start, end);
}
