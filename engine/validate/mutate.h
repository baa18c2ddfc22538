// Makes new inputs: from nothing, or from one that has run, as a fuzzer does.
#ifndef MF_VALIDATE_MUTATE_H
#define MF_VALIDATE_MUTATE_H

#include "validate/trial.h"

typedef struct {
  uint64_t state;
} mf_dice;

static inline uint64_t mf_roll(mf_dice *dice) { return dice->state = mf_hash_pair(dice->state, 1); }
static inline uint32_t mf_roll_below(mf_dice *dice, uint32_t end) { return (mf_roll(dice) >> 16) % end; }

mf_input mf_fresh_input(mf_dice *dice, const mf_executable *before);
mf_input mf_copy_input(mf_arena *arena, const mf_input *input);
// With fewer lanes, or tamer values, so that less is undefined.
mf_input mf_tamer_input(mf_dice *dice, mf_arena *arena, const mf_executable *before, const mf_input *input);

// An input, its run of BEFORE, and the operations at which a change looks promising.
typedef struct {
  const mf_input *input;
  const mf_trace *trace;
  mf_ids one_sided; // compares that have had one outcome in all runs so far
  mf_ids frontier;  // where a value that AFTER never computes went in, and one that it does came out
} mf_leads;

// Marks the operations of BEFORE whose result AFTER never computed in the same run, and lists the frontier.
// That is mostly where the pass changed something, and how far the change got.
void mf_find_frontier(mf_arena *arena, const mf_trace *after, uint8_t *is_lost, mf_leads *leads);

mf_input mf_mutated_input(mf_dice *dice, mf_arena *arena, const mf_leads *leads);

#endif
