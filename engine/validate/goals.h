// What the search has seen of BEFORE so far, and what to aim at next.
//
// A mistake shows only if a run reaches it, if a value there comes out otherwise, and if that value spreads
// to an output. As in mutation testing, such a value is *infected*: BEFORE computes it, and AFTER never does
// in the same run. Every rewrite infects the values that it does away with. Only a wrong one, or one that
// rests on unused bits or on fast-math flags, lets an infected value *escape* to an instruction that was not
// changed.
#ifndef MF_VALIDATE_GOALS_H
#define MF_VALIDATE_GOALS_H

#include "validate/mutate.h"

// The circumstances in which a feature is seen. Each has a record of its own.
typedef enum { MF_IN_ANY_RUN, MF_AFTER_ESCAPE, MF_WHEN_INFECTED, MF_CONTEXT_COUNT } mf_context;

typedef struct {
  const mf_executable *before;
  const mf_change_kind *changes;
  bool has_few_changes;
  mf_coverage *seen[MF_CONTEXT_COUNT];
  uint16_t (*attempts)[2]; // at each operation: before and after an escape
} mf_exploration;

mf_exploration mf_start_exploration(mf_arena *arena, const mf_executable *before,
                                    const mf_change_kind *changes);

void mf_forget_infections(mf_exploration *explored);

// Of the tapes of one input. Without AFTER's, nothing is infected.
typedef struct {
  const mf_trace *before;
  bool *is_infected; // each entry
  bool *is_mask;     // likewise: it is logic on the outcomes of compares
  uint32_t escape;   // the first entry that an infected value escaped to, or 0
} mf_infection;

mf_infection mf_find_infection(mf_arena *arena, const mf_exploration *explored, const mf_trace *before,
                               const mf_trace *after);

// Each adds to the record. This one returns one more than a lane that showed something new, or 0.
unsigned mf_merge_coverage(mf_coverage *seen, const mf_trace *trace);
bool mf_note_infection(mf_exploration *explored, const mf_infection *infection);

typedef struct {
  uint32_t entry;
  enum { MF_TURN_COMPARE, MF_EXPOSE_SOURCE, MF_VARY_SOURCES } kind;
  uint8_t detail; // the outcome, or the source
  bool is_after_escape;
} mf_goal;

typedef MF_VECTOR(mf_goal) mf_goals;

mf_goals mf_list_goals(mf_dice *dice, mf_arena *arena, const mf_exploration *explored,
                       const mf_infection *infection);
// One of those that have had the fewest attempts. It counts this one.
const mf_goal *mf_choose_goal(mf_dice *dice, mf_exploration *explored, const mf_tape *tape,
                              const mf_goals *goals);
bool mf_steer_to_goal(const mf_steering *s, const mf_goal *goal);
// Makes the sources equal at every test for equality from `start` where they never were. A match of several
// words, as of a hash, needs them all at once. Returns the first entry that it steered, or 0.
uint32_t mf_steer_to_matches(const mf_steering *s, mf_coverage *seen, uint32_t start);
// Makes some loop end early.
bool mf_steer_to_shorten(const mf_steering *s);

#endif
