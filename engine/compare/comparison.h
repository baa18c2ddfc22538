// What -compare has found, and its three forms: text, JSON and a page. The text follows the report of Mesa's
// shader-db. The comparison owns nothing.
#ifndef MF_COMPARE_COMPARISON_H
#define MF_COMPARE_COMPARISON_H

#include "compare/clauses.h"
#include "compare/metrics.h"

typedef struct {
  const char *file;
  const mf_measured_function *before, *after;
} mf_compared_function;

typedef struct {
  const char *file;
  mf_text messages;
} mf_failed_file;

typedef struct {
  uint32_t file_count; // of those that were compared
  MF_VECTOR(mf_compared_function) functions;
  MF_VECTOR(mf_failed_file) failures;
  mf_clause_counts counts;
} mf_comparison;

// One metric, over the functions that have it on both sides.
typedef struct {
  int64_t before, after;
  double mean_ratio; // the geometric mean of after / before, where neither is 0
  uint32_t helped, hurt;
  // By their relative change; NULL if none was.
  const mf_compared_function *most_helped, *most_hurt;
} mf_metric_summary;

mf_metric_summary mf_summarize_metric(const mf_comparison *comparison, mf_metric metric);
bool mf_has_changed(const mf_compared_function *function);

void mf_put_comparison_text(mf_buffer *out, const mf_comparison *comparison);
void mf_put_comparison_json(mf_buffer *out, const mf_comparison *comparison);
// The functions must have kept their code.
void mf_put_comparison_page(mf_buffer *out, const mf_comparison *comparison);

#endif
