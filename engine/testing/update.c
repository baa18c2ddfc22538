// Rewrites a test to expect what its pass has done. The input keeps its spelling and its comments.
#include "support/diff.h"
#include "support/scan.h"
#include "testing/run.h"

typedef struct {
  const mf_test_result *result;
  mf_buffer *out;
  mf_text margin;
  const char *line_break;
  uint32_t next_output, next_report;
} writer;

static void put_line(const writer *w, mf_line_marker marker, unsigned depth, mf_text text) {
  mf_putf(w->out, "%.*s  %c %*s%.*s%s", MF_TEXT_ARGS(w->margin), marker, 2 * (int)depth, "",
          MF_TEXT_ARGS(text), w->line_break);
}

static void put_output_before(writer *w, uint32_t end) {
  for (; w->next_output < end; w->next_output++) {
    mf_listed_line line = w->result->actual.code.lines.items[w->next_output];
    put_line(w, MF_IN_OUTPUT, line.depth, line.text);
  }
}

static void put_reports_at(writer *w, const mf_test_line *line, unsigned depth) {
  const mf_test_outcome *actual = &w->result->actual;
  for (; w->next_report < actual->reports.count && actual->reports.items[w->next_report].line == line;
       w->next_report++)
    put_line(w, MF_REPORTED, depth, mf_text_of(actual->reports.items[w->next_report].text));
}

static mf_ids numbers_of(mf_names *names, const mf_listing *listing) {
  mf_ids numbers = {0};
  MF_EACH_ITEM (line, listing->lines)
    MF_PUSH(names->arena, numbers, mf_names_add(names, line->text));
  return numbers;
}

// For each line of the input, one more than the index of the same line in the output, or 0.
static const uint32_t *places_in_output(mf_arena *arena, const mf_test_result *result) {
  mf_names names = {.arena = arena};
  mf_ids output = numbers_of(&names, &result->actual.code);
  mf_ids input = numbers_of(&names, &result->input);
  return mf_match_lines(arena, &output, &input).items;
}

static mf_text margin_of(const mf_test *test) {
  const char *start = test->block.start;
  while (start > test->source->text.start && (start[-1] == ' ' || start[-1] == '\t'))
    start--;
  return mf_text_between(start, test->block.start);
}

void mf_put_updated_test(const mf_test *test, const mf_test_result *result, mf_buffer *out) {
  mf_text header =
      mf_text_between(test->block.start, mf_line_after(test->block.start, mf_text_end(test->block)));
  writer w = {result, out, margin_of(test), .line_break = mf_text_find(header, "\r\n") ? "\r\n" : "\n"};
  const uint32_t *places = places_in_output(out->arena, result);
  mf_put_text(out, header);
  put_reports_at(&w, NULL, 0);
  uint32_t index = 0;
  MF_EACH_ITEM (line, test->lines) {
    if (mf_is_listed_input(line)) {
      uint32_t place = places[index];
      unsigned depth = result->input.lines.items[index++].depth;
      if (place) {
        put_output_before(&w, place - 1);
        w.next_output = place;
        depth = result->actual.code.lines.items[place - 1].depth;
      }
      put_line(&w, place ? MF_IN_BOTH : MF_IN_INPUT, depth, line->text);
      put_reports_at(&w, line, depth);
    } else if (line->marker == MF_COMMENT) {
      mf_put_text(out, line->whole);
    } else if (mf_is_on_side(line, MF_IN_INPUT)) {
      // Live-ins stay with their label, and are read only before its block's first instruction.
      bool has_label = index && places[index - 1];
      put_line(&w, has_label || !index ? MF_IN_BOTH : MF_IN_INPUT, index != 0, line->text);
    }
  }
  put_output_before(&w, result->actual.code.lines.count);
  mf_putf(out, "%.*s}", MF_TEXT_ARGS(w.margin));
}
