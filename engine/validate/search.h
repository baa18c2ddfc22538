// The search for an input on which the sides differ. As a coverage-guided fuzzer does, it starts with random
// inputs, keeps those that show something new, and makes more from them.
#ifndef MF_VALIDATE_SEARCH_H
#define MF_VALIDATE_SEARCH_H

#include "validate/goals.h"

enum {
  MF_BROOD = 8,       // the inputs that are made from one run
  MF_SHORTENINGS = 3, // attempts to cut the loops of one input short
};

typedef struct {
  mf_input input;
  uint64_t work;  // that it and its children have taken
  uint32_t reach; // the operations that it ran, and many more if a changed one is among them
} mf_parent;

typedef MF_VECTOR(mf_parent) mf_parents;

// The arena owns it all.
typedef struct {
  mf_arena *arena;
  mf_pairing pair;
  mf_judgement judgement;
  mf_dice dice;
  mf_exploration explored;
  mf_coverage *seen_after;
  mf_parents kept, escaped; // inputs that showed something new: at all, and once a value had escaped
  uint64_t long_run_work;   // spent on inputs that ran out of steps at first
  uint64_t last_discovery;  // the work until then
  uint32_t excuses_at_restart;
  bool has_escaped, is_undecided, is_forcing;
} mf_search;

static inline const mf_executable *mf_before_of(const mf_search *s) { return s->pair.sides[MF_BEFORE]; }
static inline bool mf_has_found_difference(const mf_search *s) {
  return s->judgement.agreement == MF_DIFFERS;
}

// learn.c

void mf_count_reached(mf_search *s);
// Whether the coverage has each operation that the trace ran.
bool mf_covers(mf_coverage *coverage, const mf_trace *trace);
// `infection` is filled in if the input counts, and tapes are being recorded.
mf_attempted_input mf_try_and_learn(mf_search *s, const mf_input *input, mf_arena *arena,
                                    mf_infection *infection);
// The same, and then versions of the input that do better, if it ran too long or was undefined.
void mf_pursue_input(mf_search *s, mf_input input);

// breed.c. It tries the children of one parent.
void mf_breed(mf_search *s, mf_parents *among);

#endif
