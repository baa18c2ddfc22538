// One side of a test, read as a machine function. The arena owns it.
#ifndef MF_TESTING_FRAGMENT_H
#define MF_TESTING_FRAGMENT_H

#include "mir/mir.h"
#include "testing/test.h"

typedef struct {
  const mf_test *test;
  mf_source source;    // a MIR file around the test's lines
  mf_ids line_offsets; // where each line of the test starts in it; 0 for one of the other side
  mf_function *f;
} mf_fragment;

// Fills `fragment`, also if it fails, so that mf_relocate works. `side` is MF_IN_INPUT or MF_IN_OUTPUT. A
// register without a class gets that of its namesake in `input`, if that is given, or else the implied one.
void mf_read_fragment(mf_arena *arena, mf_fragment *fragment, const mf_test *test, mf_line_marker side,
                      mf_target_options target, const mf_function *input);

// The place in the spec that corresponds to one in the fragment. Any other place stays as it is.
mf_location mf_relocate(const mf_fragment *fragment, mf_location location);

// "%7" or "%sum".
mf_text mf_vreg_spelling(const mf_function *f, mf_reg vreg);
// For each virtual register of `f`, the one of `other` that has the same spelling, or none.
mf_reg *mf_find_namesakes(const mf_function *f, const mf_function *other);

#endif
