// The differences between two texts, line by line, in the unified format of `diff -u`.
#ifndef MF_SUPPORT_DIFF_H
#define MF_SUPPORT_DIFF_H

#include "support/buffer.h"

// Finds a common subsequence of two lists, in which equal lines have equal numbers. For each item of `after`,
// the result has one more than the index of its partner in `before`, or 0 if it has none. The subsequence is
// a longest one if that leaves up to a thousand items unmatched. Beyond that it may be shorter, so that the
// time stays linear.
mf_ids mf_match_lines(mf_arena *arena, const mf_ids *before, const mf_ids *after);

// Appends the hunks, with `context` unchanged lines around each change, and without the two lines that name
// the files. With a context of UINT32_MAX, one hunk has all lines. Appends nothing if the texts are equal.
void mf_put_diff(mf_buffer *out, mf_text before, mf_text after, uint32_t context);

#endif
