// The slowest and plainest answers to the analyses' questions: a search of every path, for one lane or unit
// at a time. The fixture's arena owns the results.
#ifndef MF_TESTS_NAIVE_H
#define MF_TESTS_NAIVE_H

#include "ir/ir.h"

// Whether a path leads from one block to the other without touching `avoided`.
bool naive_reaches(const mf_function *f, mf_block from, mf_block to, mf_block avoided);

typedef struct {
  mf_ids defs; // sorted
  bool from_outside;
  bool passes_write; // or anything else that ends a lane
} naive_inputs;

// Paths end at `stop`, if it is a place. With `from_entry`, only blocks that the entry reaches count.
naive_inputs naive_find_inputs(const mf_function *f, mf_value value, mf_place place, mf_place stop,
                               bool from_entry);
// The reads that the value at the place may reach, sorted.
mf_ids naive_find_readers(const mf_function *f, mf_value value, mf_place place);

#endif
