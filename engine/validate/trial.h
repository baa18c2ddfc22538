// Tries both versions on one input, and decides whether a difference between them counts.
#ifndef MF_VALIDATE_TRIAL_H
#define MF_VALIDATE_TRIAL_H

#include "validate/validate.h"

enum { MF_BEFORE, MF_AFTER };

typedef struct {
  mf_arena *arena;
  const mf_validation_options *options;
  const mf_abi *abi;
  const mf_executable *sides[2];
  mf_wave *waves[2];

  bool is_searching;
  bool records_tapes;          // in the first run of each side
  uint64_t work, instructions; // so far
} mf_pairing;

mf_pairing mf_pair_up(mf_arena *arena, const mf_function *before, const mf_function *after,
                      const mf_validation_options *options);

// changes.c. What became of each of BEFORE's instructions, by the index of its origin.
typedef enum {
  MF_UNCHANGED,
  MF_DISPLACED, // it was moved, or something was put before it
  MF_ALTERED,   // or erased
} mf_change_kind;

mf_change_kind *mf_find_changes(mf_arena *arena, const mf_executable *before, const mf_executable *after);

// A plain run of BEFORE alone, which records a tape.
const mf_trace *mf_record_before(mf_pairing *pair, const mf_input *input, mf_arena *arena);

typedef enum {
  MF_NO_MISMATCH,
  MF_OTHER_VALUE,
  MF_LOST_WRITE,
  MF_EXTRA_WRITE,
  MF_PASSED_BARRIER,
  MF_OTHER_BARRIERS,
  MF_OTHER_EVENT,
  MF_OTHER_ENDING,
} mf_mismatch_kind;

typedef struct {
  mf_mismatch_kind kind;
  unsigned lane;
  mf_spot spots[2];
  uint32_t values[2];
  const mf_uop *uops[2];
} mf_mismatch;

// The first one, where BEFORE is defined.
mf_mismatch mf_compare_traces(const mf_pairing *pair, const mf_trace *before, const mf_trace *after);
// Makes all that another variant of the run did otherwise undefined in `trace`. False if nothing is left.
bool mf_loosen_trace(mf_arena *arena, mf_trace *trace, const mf_trace *variant);

typedef enum {
  MF_AGREED,
  MF_DISAGREED,
  MF_DISCARDED, // BEFORE is undefined on this input, or did not end
  MF_UNDECIDED, // one side met something without a meaning
} mf_trial_result;

typedef struct {
  mf_trial_result result;
  bool seemed_to_differ; // in the plain runs,
  const char *excuse;
  unsigned first_lane;       // and where
  const mf_trace *traces[2]; // AFTER's may be NULL
  mf_mismatch mismatch;
} mf_attempted_input;

// Most runs that are long never end, so a search starts with a low limit.
static inline uint64_t mf_step_limit(const mf_pairing *pair, const mf_input *input) {
  return (pair->is_searching ? 1 : 10) * (2000 + 2 * (uint64_t)pair->sides[MF_BEFORE]->uops.count) +
         input->extra_steps;
}

// The arena owns the traces.
mf_attempted_input mf_try_input(mf_pairing *pair, const mf_input *input, mf_arena *arena);

// counterexample.c. Makes the input smaller, and fills in the judgement.
void mf_explain_difference(mf_pairing *pair, mf_input input, mf_judgement *judgement);
// Only the latter.
void mf_describe_difference(mf_pairing *pair, const mf_input *input, mf_judgement *judgement);
// Why the run did not finish, and where.
void mf_explain_ending(mf_arena *arena, const mf_trace *trace, unsigned side, mf_judgement *judgement);

#endif
