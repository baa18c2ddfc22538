// The lattices `flat T` and `set T`. Sets are exact, and last as long as the run.
#ifndef MF_SOLVER_SETS_H
#define MF_SOLVER_SETS_H

#include "builtins/numbers.h"
#include "solver/state.h"

// A set is a number, and sets are equal when their numbers are. Each of these takes none and `many` too,
// which loses nothing and takes nothing away.
mf_datum mf_singleton(mf_run *run, mf_datum element);
mf_datum mf_set_union(mf_run *run, mf_datum a, mf_datum b);
mf_datum mf_set_without(mf_run *run, mf_datum set, mf_datum taken);
bool mf_set_includes(const mf_run *run, mf_datum set, mf_datum part);
// In rising order, and none past the last. The set is not `many`.
mf_datum mf_set_element(const mf_run *run, uint32_t set, uint32_t index);

MF_ALWAYS_INLINE mf_datum mf_join(mf_run *run, mf_type_shape shape, mf_datum a, mf_datum b) {
  if (shape >= MF_LEAST && shape != MF_BITS)
    return mf_join_numbers(shape, a, b);
  if (!shape || shape == MF_BITS || !a || !b || a == b)
    return a | b;
  return shape == MF_FLAT ? MF_MANY : mf_set_union(run, a, b);
}

static inline bool mf_includes(mf_run *run, mf_type_shape shape, mf_datum whole, mf_datum part) {
  if (shape == MF_INTERVAL)
    return mf_interval_includes(whole, part);
  if (shape != MF_SET)
    return mf_join(run, shape, whole, part) == whole;
  bool includes = mf_set_includes(run, whole, part);
  if (includes && run->keeps_reasons)
    mf_note_element(run, part, run->premises.count);
  return includes;
}

static inline mf_datum mf_add_counts(mf_datum a, mf_datum b) {
  return a == MF_MANY || b == MF_MANY ? MF_MANY : a + b;
}

#endif
