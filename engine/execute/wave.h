// The state of a wave, as the files that run operations share it.
#ifndef MF_EXECUTE_WAVE_H
#define MF_EXECUTE_WAVE_H

#include "execute/execute.h"
#include "support/bitset.h"

// Words have a plane of values and, in a careful run, one of the bits that are undefined.
typedef enum { MF_VALUES, MF_UNDEFINED } mf_plane;

struct mf_wave {
  mf_arena *arena;
  const mf_executable *x;
  const mf_abi *abi;
  unsigned size;
  uint64_t all_lanes;
  mf_lane_row *planes[2];
  uint8_t *is_ready; // a word gets its first value when it is first touched
  uint8_t *forced;   // for each compare: its outcome, above that how many more times
  uint32_t exec_word, scc_word, mode_word;

  // Of the run.
  mf_arena *run_arena;
  mf_run_options options;
  mf_launch_state launch;
  mf_trace *trace;
  const mf_uop *uop;
  bool is_careful, is_stopped;
  uint64_t exec, shuffled;
  uint64_t random;
  uint32_t syncs;       // barriers and fences so far
  uint32_t used_spaces; // a bit for each that has a cell
  mf_map touches;
  struct {
    uint64_t lanes;
    mf_lane_row bits;
  } spread; // the last mask that was spread over a row
};

// A number of up to 64 bits.
typedef struct {
  uint64_t bits, undefined;
} mf_scalar;

// words.c

void mf_prepare_word(mf_wave *w, uint32_t word);

static inline uint32_t *mf_row_of_word(mf_wave *w, uint32_t word, mf_plane plane) {
  if (!w->is_ready[word])
    mf_prepare_word(w, word);
  return w->planes[plane][word];
}

const uint32_t *mf_extract(const mf_wave *w, const uint32_t *row, mf_slot slot, mf_lane_row spare);

// One word of a source, without its signs. The result may be `spare`.
static inline const uint32_t *mf_read_word(mf_wave *w, mf_slot slot, unsigned index, mf_plane plane,
                                           mf_lane_row spare) {
  const uint32_t *row = mf_row_of_word(w, index < slot.count ? slot.word + index : MF_WORD_ZERO, plane);
  return slot.bits && !index ? mf_extract(w, row, slot, spare) : row;
}

// Of a vector, the first active lane's. It is undefined where the others have something else.
mf_scalar mf_read_scalar(mf_wave *w, mf_slot slot);
void mf_write_scalar(mf_wave *w, mf_slot slot, mf_scalar value);
// `undefined` may be NULL. A scalar takes the value as mf_read_scalar would.
void mf_write_word(mf_wave *w, mf_slot slot, unsigned index, const uint32_t *values,
                   const uint32_t *undefined, uint64_t lanes);
// All ones in those lanes, and zeros in the others. Valid until the next call.
const uint32_t *mf_spread(mf_wave *w, uint64_t lanes);
// It keeps the bits, which a careful run then knows to be rubbish.
void mf_undefine(mf_wave *w, mf_slot slot, uint64_t lanes);
void mf_copy_words(mf_wave *w, mf_slot to, mf_slot from, uint64_t lanes);

static inline unsigned mf_lowest_lane(uint64_t lanes) { return lanes ? __builtin_ctzll(lanes) : 0; }

static inline uint64_t mf_lanes_chosen(const mf_wave *w, const mf_uop *uop) {
  switch (uop->lanes) {
  case MF_ON_ACTIVE: return w->exec;
  case MF_ON_ALL: return w->all_lanes;
  case MF_ON_QUADS: return mf_whole_quads(w->exec);
  case MF_ON_SHUFFLED: return w->shuffled;
  default: return 1;
  }
}

static inline unsigned mf_watched_lane(const mf_wave *w, uint64_t lanes) {
  unsigned lane = w->launch.input->watched_lane & (w->size - 1);
  return lanes >> lane & 1 ? lane : mf_lowest_lane(lanes);
}

// Those that are no helpers.
static inline uint64_t mf_live_lanes(mf_wave *w) {
  return mf_pair(*mf_row_of_word(w, MF_WORD_LIVE + 1, MF_VALUES),
                 *mf_row_of_word(w, MF_WORD_LIVE, MF_VALUES));
}

// run.c

// The first reason holds.
void mf_stop(mf_wave *w, mf_ending ending, const char *reason);
// In a careful run, unless a compare is forced.
void mf_stop_as_undefined(mf_wave *w, const char *reason);
void mf_note_read(mf_wave *w, mf_spot spot, uint32_t value);

// The operations, by their files.

void mf_run_compute(mf_wave *w, const mf_uop *uop);
// undefined.c. Each works on `count` lanes.
void mf_spread_undefined(mf_wave *w, const mf_uop *uop, const mf_sources *values, const mf_sources *undefined,
                         unsigned count, mf_results *out);
void mf_undefine_sources(mf_wave *w, const mf_uop *compare);
// choices.c. It evaluates, and takes the choices of the run's variant. What breaks a flag becomes undefined.
void mf_evaluate_with_flags(mf_wave *w, const mf_uop *uop, const mf_sources *sources, unsigned count,
                            mf_results *out, mf_results *undefined);

void mf_run_shuffle(mf_wave *w, const mf_uop *uop);
void mf_run_lane_move(mf_wave *w, const mf_uop *uop);
void mf_run_indexed(mf_wave *w, const mf_uop *uop);
void mf_run_uninterpreted(mf_wave *w, const mf_uop *uop);
void mf_run_access(mf_wave *w, const mf_uop *uop);

// cells.c. Up to four bytes, at any spot, for one lane.
mf_scalar mf_load_bytes(mf_wave *w, mf_spot spot, unsigned bytes, unsigned lane);
void mf_store_bytes(mf_wave *w, mf_spot spot, unsigned bytes, unsigned lane, mf_scalar value);
void mf_add_event(mf_wave *w, unsigned lane, mf_spot spot, mf_scalar value);

// races.c. Whether the bits of the cell are undefined, since this access or another one races.
bool mf_races_at(mf_wave *w, mf_spot cell, uint32_t bits, unsigned lane, bool is_write, bool changes_value);

#endif
