// Runs one test of a spec, and compares the result with what the test expects.
#ifndef MF_TESTING_RUN_H
#define MF_TESTING_RUN_H

#include "driver/pipeline.h"
#include "testing/listing.h"

typedef struct {
  const mf_test_line *line; // of the input, which it points at; NULL for the function as a whole
  const char *text;         // such as "warning: ..."
} mf_test_report;

// What a pass makes of a test's input, or is expected to.
typedef struct {
  mf_listing code;
  MF_VECTOR(mf_test_report) reports; // in the order of their lines
} mf_test_outcome;

typedef enum {
  MF_TEST_PASSES,
  MF_TEST_IS_OUTDATED, // the pass does something else than expected, which may well be right
  MF_TEST_IS_BROKEN,   // the input is wrong, or the output is invalid or computes something else
} mf_test_verdict;

typedef struct {
  mf_test_verdict verdict;
  bool is_validated; // the pass changed the code, and validation found it the same
  // These are set unless it is broken.
  mf_listing input; // has a line for each line of the test that is mf_is_listed_input
  mf_test_outcome actual;
} mf_test_result;

// The pipeline has one pass, and its arena, which must be the log's, owns the result. Its reporter gets the
// reasons for a failure and the warnings of validation, at their places in the spec.
mf_test_result mf_run_test(const mf_test *test, mf_pipeline *pipeline, mf_buffer *log);

// update.c. Puts the test, from `test` to its closing brace, so that it expects what the pass has done.
void mf_put_updated_test(const mf_test *test, const mf_test_result *result, mf_buffer *out);

#endif
