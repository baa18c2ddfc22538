// Runs a pixel shader on one wave, and records what each lane stores.
//
// The control-flow, kill and WQM pseudos run by their meaning, so a function can be run at any stage of the
// pipeline. It must have no PHIs. The arena owns the result.
#ifndef MF_TESTS_WAVE_INTERPRETER_H
#define MF_TESTS_WAVE_INTERPRETER_H

#include "ir/ir.h"

// Each lane has its own slots of memory, chosen by a buffer instruction's offset.
enum { MOST_LANES = 64, SLOT_COUNT = 4 };

typedef struct {
  uint64_t pixels; // the lanes that the wave starts with
  uint64_t seed;   // of the values in the entry block's live-ins; $vgpr1 is the same across each quad
  // What the program means before si-wqm: whole quads run, and the stores of helper lanes do nothing.
  bool implies_helpers;
} launch;

typedef struct {
  uint32_t value;
  bool is_defined; // false if it came from an `undef`, or from a sample in a quad that was not whole
  uint8_t slot;
} store;

typedef struct {
  MF_VECTOR(store) stores[MOST_LANES];
  const char *trouble; // why the run did not end well, or NULL
} trace;

const trace *run_wave(mf_arena *arena, const mf_function *f, launch start);

// NULL if each lane stored the same to each slot, in the same order, wherever `expected` is defined.
const char *find_difference(mf_arena *arena, const trace *expected, const trace *found);

#endif
