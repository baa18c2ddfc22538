#include <math.h>

#include "compare/comparison.h"

bool mf_has_changed(const mf_compared_function *function) {
  return function->before->code_hash != function->after->code_hash ||
         memcmp(function->before->values, function->after->values, sizeof function->after->values) != 0;
}

// How far the metric has moved, either way. A change from 0 counts as one from just above it, so that it
// outranks the others and the larger of two such changes still wins.
static double size_of_change(const mf_compared_function *function, mf_metric metric) {
  const double almost_zero = 1e-9;
  double before = (double)function->before->values[metric];
  return fabs((double)function->after->values[metric] - before) / fmax(before, almost_zero);
}

static void keep_larger_change(const mf_compared_function **kept, const mf_compared_function *function,
                               mf_metric metric) {
  if (!*kept || size_of_change(function, metric) > size_of_change(*kept, metric))
    *kept = function;
}

mf_metric_summary mf_summarize_metric(const mf_comparison *comparison, mf_metric metric) {
  mf_metric_summary summary = {0};
  double sum_of_logarithms = 0;
  uint32_t ratio_count = 0;
  MF_EACH_ITEM (function, comparison->functions) {
    int64_t before = function->before->values[metric];
    int64_t after = function->after->values[metric];
    if (before == MF_UNMEASURED || after == MF_UNMEASURED)
      continue;
    summary.before += before;
    summary.after += after;
    if (before && after) {
      sum_of_logarithms += log((double)after / (double)before);
      ratio_count++;
    }
    if (before == after)
      continue;
    bool is_helped = (after > before) == mf_metrics[metric].is_more_better;
    ++*(is_helped ? &summary.helped : &summary.hurt);
    keep_larger_change(is_helped ? &summary.most_helped : &summary.most_hurt, function, metric);
  }
  summary.mean_ratio = ratio_count ? exp(sum_of_logarithms / ratio_count) : 1;
  return summary;
}
