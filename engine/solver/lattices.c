// Joins of `flat T` and `set T`. Each distinct set is stored once, so sets are equal when their numbers are.
#include "solver/state.h"

enum { MAX_ELEMENTS = 16 };

struct mf_sets {
  mf_names numbers; // each text is the bytes of a set's elements, in order
};

static const mf_datum *elements_of(const mf_run *run, mf_datum set, uint32_t *count) {
  mf_text bytes = mf_names_text(&run->sets->numbers, (uint32_t)set);
  *count = bytes.length / sizeof(mf_datum);
  return (const void *)bytes.start;
}

static mf_datum set_of(mf_run *run, const mf_datum *elements, uint32_t count) {
  if (count > MAX_ELEMENTS)
    return MF_MANY;
  if (!run->sets) {
    run->sets = MF_NEW(run->arena, mf_sets, 1);
    run->sets->numbers.arena = run->arena;
  }
  mf_text bytes = {(const char *)elements, count * (uint32_t)sizeof *elements};
  uint32_t known = mf_names_find(&run->sets->numbers, bytes);
  if (known)
    return known;
  bytes.start = memcpy(MF_NEW(run->arena, mf_datum, count), elements, bytes.length);
  return mf_names_add(&run->sets->numbers, bytes);
}

mf_datum mf_singleton(mf_run *run, mf_datum element) {
  return !element || element == MF_MANY ? element : set_of(run, &element, 1);
}

mf_datum mf_set_element(const mf_run *run, mf_datum set, uint32_t index) {
  uint32_t count = 0;
  const mf_datum *elements = elements_of(run, set, &count);
  return index < count ? elements[index] : 0;
}

static mf_datum union_of(mf_run *run, mf_datum a, mf_datum b) {
  uint32_t left_count = 0;
  uint32_t right_count = 0;
  const mf_datum *left = elements_of(run, a, &left_count);
  const mf_datum *right = elements_of(run, b, &right_count);
  const mf_datum *const left_end = left + left_count;
  const mf_datum *const right_end = right + right_count;
  mf_datum merged[2 * MAX_ELEMENTS];
  uint32_t count = 0;
  while (left < left_end || right < right_end) {
    mf_datum least = right == right_end || (left < left_end && *left < *right) ? *left : *right;
    left += left < left_end && *left == least;
    right += right < right_end && *right == least;
    merged[count++] = least;
  }
  return set_of(run, merged, count);
}

mf_datum mf_set_without(mf_run *run, mf_datum set, mf_datum taken) {
  if (!set || !taken || set == MF_MANY || taken == MF_MANY)
    return set;
  uint32_t count = 0;
  uint32_t taken_count = 0;
  const mf_datum *elements = elements_of(run, set, &count);
  const mf_datum *gone = elements_of(run, taken, &taken_count);
  mf_datum kept[MAX_ELEMENTS];
  uint32_t kept_count = 0;
  for (uint32_t n = 0, next = 0; n < count; n++) {
    while (next < taken_count && gone[next] < elements[n])
      next++;
    if (next == taken_count || gone[next] != elements[n])
      kept[kept_count++] = elements[n];
  }
  return kept_count ? set_of(run, kept, kept_count) : 0;
}

mf_datum mf_join_shaped(mf_run *run, mf_type_shape shape, mf_datum a, mf_datum b) {
  if (!a || !b || a == b)
    return a | b;
  return shape == MF_FLAT || a == MF_MANY || b == MF_MANY ? MF_MANY : union_of(run, a, b);
}
