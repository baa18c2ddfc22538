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

// It changes a few of the inputs on the tape at random, or else the seed and the lanes.
void mf_mutate_blindly(mf_dice *dice, mf_arena *arena, const mf_trace *trace, mf_input *input);

// steer.c. Each adds to `input` a value that may have the wanted effect at an entry of the tape, and is false
// if it finds none.

typedef struct {
  mf_dice *dice;
  mf_arena *arena; // of the input
  const mf_trace *trace;
  mf_input *input;
  uint64_t *work;
} mf_steering;

// Also for logic on masks, whose outcome it can only flip.
bool mf_steer_compare(const mf_steering *s, const mf_tape_entry *compare, mf_run_feature outcome);
// So that a change of this one of its sources would change the result.
bool mf_steer_to_expose(const mf_steering *s, const mf_tape_entry *entry, unsigned source);
// So that one of the sources is another.
bool mf_steer_to_vary(const mf_steering *s, const mf_tape_entry *entry);

#endif
