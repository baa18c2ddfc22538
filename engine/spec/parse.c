// Runs the parser of grammar/ over a spec, and starts it again after each syntax error.
//
// The parser has no error productions, since an error may also come from the scanner, and leaves by mf_fail.
// Indentation tells better than tokens do where the broken part ends.
#include <ctype.h>

#include "grammar/spec_parser.h"
#include "support/scan.h"

static void parse(void *scanner) { mf_spec_parse(scanner); }

const char *mf_next_unindented_line(const char *at, const char *end) {
  do
    at = mf_line_after(at, end);
  while (at < end && !islower((unsigned char)*at));
  return at;
}

// The first word of the next line of code that is indented by at most that much.
static const char *next_line_within(const char *at, const char *end, ptrdiff_t indentation) {
  for (;;) {
    at = mf_line_after(at, end);
    const char *word = mf_skip_blanks(at);
    if (at == end || (word - at <= indentation && !strchr("#\r\n", *word)))
      return word;
  }
}

// The clause or rule that holds the error, if it starts a line, and its like or a '}' follows. Else nothing.
static mf_text broken_clause(const mf_scanner *scanner) {
  mf_text text = scanner->source->text;
  const char *line_feed =
      scanner->clause ? memrchr(text.start, '\n', (size_t)(scanner->clause - text.start)) : NULL;
  if (!line_feed)
    return (mf_text){0};
  const char *start = mf_skip_blanks(line_feed + 1);
  if (start != scanner->clause && !mf_text_starts(mf_text_between(start, scanner->clause), "must "))
    return (mf_text){0};
  const char *next = next_line_within(start, mf_text_end(text), start - line_feed - 1);
  const char *next_line_feed = memrchr(text.start, '\n', (size_t)(next - text.start));
  bool has_sibling = next - next_line_feed == start - line_feed && start > line_feed + 1;
  // An unfinished clause is noticed only at the name of the next one.
  const char *limit = has_sibling ? next + strcspn(next, ":\n") : next;
  bool is_inside = scanner->start < next || (scanner->start <= limit && (*limit == ':' || *next == '}'));
  return (has_sibling || *next == '}') && is_inside ? mf_text_between(start, next) : (mf_text){0};
}

static mf_syntax *parse_all(mf_scanner fresh, mf_pieces *skipped) {
  const char *end = mf_text_end(fresh.source->text);
  mf_reporter *reporter = mf_arena_reporter(fresh.arena);
  for (const char *from = mf_without_byte_order_mark(fresh.source->text).start;;) {
    mf_scanner scanner = fresh;
    scanner.cursor = scanner.start = from;
    if (mf_attempt(reporter, parse, &scanner) || (scanner.expected && scanner.expected->is_known))
      return scanner.result.first;
    if (reporter->out_of_memory || reporter->errors > MF_MAX_MISTAKES)
      mf_give_up(reporter);
    // From here on, it is the start of the declaration or step that is broken.
    if (scanner.result.last != fresh.result.last)
      from = mf_text_end(mf_text_at(scanner.result.last->location));
    fresh.result = scanner.result;
    mf_text clause = scanner.clause > from ? broken_clause(&scanner) : (mf_text){0};
    if (clause.length) {
      MF_PUSH(fresh.arena, fresh.broken_clauses, clause);
      // All that it declares stands before its colon.
      MF_PUSH(fresh.arena, *skipped, mf_text_before(clause, ":"));
      continue;
    }
    // An unfinished declaration takes the keyword of the next one for a name, or does not expect it.
    const char *broken = from;
    from =
        scanner.unindented_keyword > broken
            ? scanner.unindented_keyword
            : mf_next_unindented_line(scanner.start - (scanner.start > from + strspn(from, " \t\r\n")), end);
    MF_PUSH(fresh.arena, *skipped, mf_text_between(broken, from));
  }
}

// A comment ends at a line feed, so in such a file the first would silently hide all the rest.
static void refuse_bare_carriage_returns(mf_reporter *reporter, const mf_source *source) {
  mf_text rest = mf_text_after(mf_text_after(source->text, "#"), "\r");
  if (rest.length && !mf_text_find(source->text, "\n"))
    mf_fail(reporter, (mf_location){.source = source},
            "the lines of this file end in a carriage return alone; save it with LF or CRLF");
}

mf_syntax *mf_parse_spec(mf_arena *arena, const mf_source *source, mf_pieces *skipped) {
  refuse_bare_carriage_returns(mf_arena_reporter(arena), source);
  return parse_all((mf_scanner){.arena = arena, .source = source}, skipped);
}

mf_expected mf_expected_at_end(mf_arena *arena, const mf_source *source) {
  mf_expected expected = {0};
  mf_pieces skipped = {0};
  parse_all((mf_scanner){.arena = arena, .source = source, .expected = &expected}, &skipped);
  // Text at the end that was skipped leaves nothing to go by.
  return skipped.count && mf_text_end(MF_LAST(skipped)) == mf_text_end(source->text) ? (mf_expected){0}
                                                                                     : expected;
}
