// The report for programs, and the page, which is a fixed viewer of the same report with diffs added.

#include "support/json.h"
#include "compare/comparison.h"
#include "explain/html.h"
#include "support/diff.h"

enum { DIFF_CONTEXT = 3, SIGNIFICANT_DIGITS = 6 };

extern const char mf_comparison_page[];

static json_t *name_of(mf_arena *arena, const mf_compared_function *function) {
  if (!function)
    return json_null();
  return json_pack("{s:o, s:o}", "file", mf_json_text(arena, mf_text_of(function->file)), "name",
                   mf_json_text(arena, function->after->name));
}

static json_t *summaries_of(mf_arena *arena, const mf_comparison *comparison) {
  json_t *summaries = json_object();
  for (mf_metric metric = 0; metric < MF_METRIC_COUNT; metric++) {
    mf_metric_summary summary = mf_summarize_metric(comparison, metric);
    const mf_metric_info *info = &mf_metrics[metric];
    json_object_set_new(summaries, info->key,
                        json_pack("{s:s, s:b, s:I, s:I, s:f, s:i, s:i, s:o, s:o}", "title", info->title,
                                  "more_is_better", info->is_more_better, "before",
                                  (json_int_t)summary.before, "after", (json_int_t)summary.after,
                                  "mean_ratio", summary.mean_ratio, "helped", summary.helped, "hurt",
                                  summary.hurt, "most_helped", name_of(arena, summary.most_helped),
                                  "most_hurt", name_of(arena, summary.most_hurt)));
  }
  return summaries;
}

static json_t *values_of(const mf_measured_function *function) {
  json_t *values = json_object();
  for (mf_metric metric = 0; metric < MF_METRIC_COUNT; metric++) {
    int64_t value = function->values[metric];
    json_object_set_new(values, mf_metrics[metric].key,
                        value == MF_UNMEASURED ? json_null() : json_integer(value));
  }
  return values;
}

static json_t *diff_of(mf_arena *arena, const mf_compared_function *function) {
  mf_buffer diff = {.arena = mf_arena_child(arena)};
  mf_put_diff(&diff, function->before->code, function->after->code, DIFF_CONTEXT);
  json_t *string = mf_json_text(diff.arena, mf_buffer_text(&diff));
  mf_arena_free(diff.arena);
  return string;
}

static json_t *functions_of(mf_arena *arena, const mf_comparison *comparison, bool has_diffs) {
  json_t *functions = json_array();
  MF_EACH_ITEM (function, comparison->functions) {
    json_t *entry = name_of(arena, function);
    json_object_set_new(entry, "changed", json_boolean(mf_has_changed(function)));
    json_object_set_new(entry, "before", values_of(function->before));
    json_object_set_new(entry, "after", values_of(function->after));
    if (has_diffs)
      json_object_set_new(entry, "diff", diff_of(arena, function));
    json_array_append_new(functions, entry);
  }
  return functions;
}

static json_t *clauses_of(mf_arena *arena, const mf_clause_counts *counts) {
  json_t *clauses = json_array();
  MF_EACH_ITEM (clause, counts->clauses) {
    json_t *refusals = json_array();
    MF_EACH_ITEM (refusal, clause->refusals)
      json_array_append_new(refusals, json_pack("{s:o, s:I}", "reason", mf_json_text(arena, refusal->reason),
                                                "count", (json_int_t)refusal->count));
    json_array_append_new(
        clauses, json_pack("{s:o, s:o, s:I, s:I, s:o}", "pass", mf_json_text(arena, clause->pass), "name",
                           mf_json_text(arena, clause->name), "fired", (json_int_t)clause->fired, "refused",
                           (json_int_t)clause->refused, "refusals", refusals));
  }
  return clauses;
}

static json_t *failures_of(mf_arena *arena, const mf_comparison *comparison) {
  json_t *failures = json_array();
  MF_EACH_ITEM (failure, comparison->failures)
    json_array_append_new(failures,
                          json_pack("{s:o, s:o}", "file", mf_json_text(arena, mf_text_of(failure->file)),
                                    "messages", mf_json_text(arena, failure->messages)));
  return failures;
}

static int append(const char *bytes, size_t size, void *out) {
  mf_put_text(out, (mf_text){bytes, (uint32_t)size});
  return 0;
}

static void put_report(mf_buffer *out, const mf_comparison *comparison, bool is_for_page) {
  mf_arena *arena = mf_arena_child(out->arena);
  json_t *report = json_pack(
      "{s:i, s:o, s:o, s:o, s:o}", "files", comparison->file_count, "metrics",
      summaries_of(arena, comparison), "clauses", clauses_of(arena, &comparison->counts), "failures",
      failures_of(arena, comparison), "functions", functions_of(arena, comparison, is_for_page));
  mf_arena_free(arena);
  size_t layout = is_for_page ? JSON_COMPACT : JSON_INDENT(2);
  int error = json_dump_callback(report, append, out, layout | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
  json_decref(report);
  if (error)
    mf_fail_out_of_memory(mf_arena_reporter(out->arena));
}

void mf_put_comparison_json(mf_buffer *out, const mf_comparison *comparison) {
  put_report(out, comparison, false);
  mf_put_char(out, '\n');
}

void mf_put_comparison_page(mf_buffer *out, const mf_comparison *comparison) {
  mf_buffer data = {.arena = mf_arena_child(out->arena)};
  put_report(&data, comparison, true);
  mf_put(out, mf_comparison_page);
  mf_put_page_data(out, "comparison", mf_buffer_text(&data));
  mf_arena_free(data.arena);
}
