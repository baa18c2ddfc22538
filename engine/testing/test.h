// A test inside a spec, as it is written: see docs/testing.md. Its texts point into the spec, and the arena
// owns its lists.
#ifndef MF_TESTING_TEST_H
#define MF_TESTING_TEST_H

#include "ir/ir.h"
#include "support/buffer.h"

typedef enum {
  MF_IN_BOTH = ' ',
  MF_IN_INPUT = '-',
  MF_IN_OUTPUT = '+',
  MF_REPORTED = '!',
  MF_COMMENT = '#', // or a blank line
} mf_line_marker;

typedef struct {
  mf_line_marker marker;
  mf_text text;  // without the marker and the blanks around it
  mf_text whole; // with its line break
} mf_test_line;

typedef struct {
  const mf_source *source;
  mf_text block; // from `test` to the closing brace
  mf_text title; // with its quotes

  // The words after the title. Each may be empty.
  mf_text processor, triple, convention;
  mf_text spec;                    // after `in`
  mf_buffer features;              // with commas between
  mf_buffer attributes;            // of the IR function, with spaces between
  MF_VECTOR(mf_attribute) options; // of the pass

  MF_VECTOR(mf_test_line) lines;
} mf_test;

typedef MF_VECTOR(mf_test) mf_tests;

// Those of the file itself, and not of its imports. Fails on one that is malformed.
mf_tests mf_read_tests(mf_arena *arena, const mf_source *spec);
// The one that starts at that word of the spec.
mf_test mf_read_test(mf_arena *arena, const mf_source *spec, const char *word);

// Whether the line is MIR on that side, which is MF_IN_INPUT or MF_IN_OUTPUT.
static inline bool mf_is_on_side(const mf_test_line *line, mf_line_marker side) {
  return line->marker == MF_IN_BOTH || line->marker == side;
}
// Whether it is a line of the input that is compared. A list of live-ins is not, since the verifier checks
// it.
static inline bool mf_is_listed_input(const mf_test_line *line) {
  return mf_is_on_side(line, MF_IN_INPUT) && !mf_text_starts(line->text, "liveins:");
}
// Whether some line is `! KIND: ...`.
bool mf_expects_kind(const mf_test *test, const char *kind);

#endif
