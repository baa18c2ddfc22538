// The report for people.
#include <inttypes.h>

#include "compare/comparison.h"
#include "support/render.h"

enum { MOST_REASONS_SHOWN = 5 };

static const char *counted(mf_arena *arena, uint64_t count, const char *noun) {
  return mf_format(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *percentage(mf_arena *arena, double before, double after) {
  if (before == after)
    return "0";
  return before ? mf_format(arena, "%+.2f%%", (after / before - 1) * 100) : "new";
}

static void put_heading(mf_buffer *out, const mf_comparison *comparison) {
  uint32_t changed = 0;
  MF_EACH_ITEM (function, comparison->functions)
    changed += mf_has_changed(function);
  mf_putf(out, "%s in %s, of which %u changed\n",
          counted(out->arena, comparison->functions.count, "function"),
          counted(out->arena, comparison->file_count, "file"), changed);
}

static void put_totals(mf_buffer *out, const mf_metric_summary *summaries) {
  mf_putf(out, "\n%-20s %11s %11s %9s %9s %7s %7s\n", "", "before", "after", "change", "mean", "helped",
          "hurt");
  for (mf_metric metric = 0; metric < MF_METRIC_COUNT; metric++) {
    const mf_metric_summary *summary = &summaries[metric];
    mf_putf(out, "%-20s %11" PRId64 " %11" PRId64 " %9s %9s %7u %7u\n", mf_metrics[metric].title,
            summary->before, summary->after,
            percentage(out->arena, (double)summary->before, (double)summary->after),
            percentage(out->arena, 1, summary->mean_ratio), summary->helped, summary->hurt);
  }
}

static void put_extremes(mf_buffer *out, const mf_metric_summary *summaries, bool of_hurt) {
  const char *heading = of_hurt ? "\nHurt most\n" : "\nHelped most\n";
  for (mf_metric metric = 0; metric < MF_METRIC_COUNT; metric++) {
    const mf_compared_function *function =
        of_hurt ? summaries[metric].most_hurt : summaries[metric].most_helped;
    if (!function)
      continue;
    int64_t before = function->before->values[metric];
    int64_t after = function->after->values[metric];
    mf_putf(out, "%s%-20s %11" PRId64 " %11" PRId64 " %9s  ", heading, mf_metrics[metric].title, before,
            after, percentage(out->arena, (double)before, (double)after));
    mf_put_printable_line(
        out, mf_format(out->arena, "%.*s in %s", MF_TEXT_ARGS(function->after->name), function->file));
    heading = "";
  }
}

static void put_refusals(mf_buffer *out, const mf_clause_count *clause) {
  uint64_t left = clause->refused;
  for (uint32_t n = 0; n < clause->refusals.count && n < MOST_REASONS_SHOWN; n++) {
    const mf_refusal_count *refusal = &clause->refusals.items[n];
    mf_put_printable_line(
        out, mf_format(out->arena, "%20" PRIu64 "      %.*s", refusal->count, MF_TEXT_ARGS(refusal->reason)));
    left -= refusal->count;
  }
  if (left)
    mf_putf(out, "%20" PRIu64 "      for other reasons, which -json and -html list\n", left);
}

static void put_clauses(mf_buffer *out, const mf_clause_counts *counts) {
  MF_EACH_ITEM (clause, counts->clauses) {
    if (clause == counts->clauses.items || !mf_text_equal(clause[-1].pass, clause->pass))
      mf_putf(out, "\n%10s%10s  %.*s\n", "fired", "refused", MF_TEXT_ARGS(clause->pass));
    mf_putf(out, "%10" PRIu64 "%10" PRIu64 "    %.*s\n", clause->fired, clause->refused,
            MF_TEXT_ARGS(clause->name));
    put_refusals(out, clause);
  }
}

static void put_failures(mf_buffer *out, const mf_comparison *comparison) {
  if (comparison->failures.count)
    mf_putf(out, "\nLeft out, after an error: %s\n", counted(out->arena, comparison->failures.count, "file"));
  MF_EACH_ITEM (failure, comparison->failures)
    mf_put_printable_line(out, mf_format(out->arena, "  %s", failure->file));
}

void mf_put_comparison_text(mf_buffer *out, const mf_comparison *comparison) {
  mf_metric_summary summaries[MF_METRIC_COUNT];
  for (mf_metric metric = 0; metric < MF_METRIC_COUNT; metric++)
    summaries[metric] = mf_summarize_metric(comparison, metric);
  put_heading(out, comparison);
  put_totals(out, summaries);
  put_extremes(out, summaries, false);
  put_extremes(out, summaries, true);
  put_clauses(out, &comparison->counts);
  put_failures(out, comparison);
}
