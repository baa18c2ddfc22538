// The state of a wave, as the files that run operations share it.
#ifndef MF_EXECUTE_WAVE_H
#define MF_EXECUTE_WAVE_H

#include "execute/execute.h"
#include "execute/rows.h"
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
  uint8_t *is_constant; // of each word; these keep their values from run to run
  uint8_t *is_ready;    // a word gets its first value when it is first touched
  uint8_t *forced; // for each compare: its outcome, above that how many more times; NULL if none is forced
  uint32_t exec_word, scc_word, mode_word;
  bool has_avx2;
  mf_lane_loop *loops[MF_MEANING_COUNT];

  // Of the run.
  mf_arena *run_arena;
  mf_run_options options;
  mf_launch_state launch;
  mf_trace *trace;
  const mf_uop *uop;
  bool is_careful, is_stopped;
  uint64_t exec, shuffled;
  unsigned watched_lane;
  uint8_t witness; // one more than the watched lane or, if that is off, an active one; 0 if none is
  uint64_t random;
  uint32_t syncs;           // barriers and fences so far
  uint64_t written_regions; // a Bloom filter: see mf_region_bit
  mf_map touches;
  uint32_t recent_cells[1 << 14]; // by the low bits of a spot: an index that may be its cell's
  mf_tape_link *writers;          // of each word, while a tape is recorded
  mf_map stored;                  // the same for spots
  uint64_t spread_lanes;          // the last mask that was spread over a row
  uint32_t *spread;
  uint32_t *rubbish; // what a vector that nothing has written holds
};

// A number of up to 64 bits.
typedef struct {
  uint64_t bits, undefined;
} mf_scalar;

// words.c

void mf_prepare_word(mf_wave *w, uint32_t word);

static inline uint32_t *mf_row_of_word(mf_wave *w, uint32_t word, mf_plane plane) {
  if (__builtin_expect(!w->is_ready[word], false))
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
void mf_write_any_word(mf_wave *w, mf_slot slot, unsigned index, const uint32_t *values,
                       const uint32_t *undefined, uint64_t lanes);
// It keeps the bits, which a careful run then knows to be rubbish.
void mf_undefine(mf_wave *w, mf_slot slot, uint64_t lanes);
void mf_copy_words(mf_wave *w, mf_slot to, mf_slot from, uint64_t lanes);

static inline unsigned mf_lowest_lane(uint64_t lanes) { return lanes ? __builtin_ctzll(lanes) : 0; }

// All ones in those lanes, and zeros in the others.
static inline void mf_spread_over(uint32_t *row, uint64_t lanes, unsigned wave_size) {
  MF_EACH_GROUP (lane, wave_size)
    MF_GROUP(row, lane) = 0 - (((mf_lane_group){0} + (uint32_t)(lanes >> lane)) >> MF_LANE_NUMBERS & 1);
}

// The same, in a row that is valid until the next call.
static inline const uint32_t *mf_spread(mf_wave *w, uint64_t lanes) {
  if (lanes != w->spread_lanes)
    mf_spread_over(w->spread, w->spread_lanes = lanes, w->size);
  return w->spread;
}

// In a plain run, to a word that is not part of $exec.
static inline void mf_write_whole_word(mf_wave *w, uint32_t word, bool is_vector, const uint32_t *values,
                                       uint64_t lanes) {
  uint32_t *row = w->planes[MF_VALUES][word];
  if (!is_vector) {
    mf_fill_row(row, values[mf_lowest_lane(lanes)], w->size);
  } else if (lanes == w->all_lanes) {
    mf_copy_row(row, values, w->size);
  } else {
    bool is_blank = !w->is_ready[word] && word >= MF_PHYSICAL_WORDS;
    mf_blend_row(row, values, is_blank ? w->rubbish : mf_row_of_word(w, word, MF_VALUES), mf_spread(w, lanes),
                 w->size);
  }
  w->is_ready[word] = true;
}

// `undefined` may be NULL. A scalar takes the value as mf_read_scalar would.
static inline void mf_write_word(mf_wave *w, mf_slot slot, unsigned index, const uint32_t *values,
                                 const uint32_t *undefined, uint64_t lanes) {
  uint32_t word = slot.word + index;
  if (index >= slot.count)
    return;
  if (w->is_careful || slot.bits || slot.flags & MF_SLOT_BOOLEANS || word - w->exec_word < 2)
    mf_write_any_word(w, slot, index, values, undefined, lanes);
  else
    mf_write_whole_word(w, word, mf_is_vector(slot), values, lanes);
}

static inline void mf_fetch_plain_sources(mf_wave *w, const mf_uop *uop, mf_plane plane, mf_sources *rows) {
#pragma GCC unroll 4
  for (unsigned n = 0; n < MF_MAX_SOURCES; n++)
    rows->low[n] = mf_row_of_word(w, uop->sources[n].word, plane);
}

static inline bool mf_rounds_to_nearest(const mf_wave *w) {
  return !(*w->planes[MF_VALUES][w->mode_word] & (3 << MF_MODE_ROUND_F32 | 3 << MF_MODE_ROUND_F64));
}

static inline uint64_t mf_lanes_chosen(const mf_wave *w, const mf_uop *uop) {
  if (uop->lanes == MF_ON_ACTIVE)
    return w->exec;
  switch (uop->lanes) {
  case MF_ON_ALL: return w->all_lanes;
  case MF_ON_QUADS: return mf_whole_quads(w->exec);
  case MF_ON_SHUFFLED: return w->shuffled;
  default: return 1;
  }
}

static inline uint8_t mf_witness_among(const mf_wave *w, uint64_t lanes) {
  return lanes >> w->watched_lane & 1 ? w->watched_lane + 1 : __builtin_ffsll((int64_t)lanes);
}

// Those that are no helpers.
static inline uint64_t mf_live_lanes(mf_wave *w) {
  return mf_pair(*mf_row_of_word(w, MF_WORD_LIVE + 1, MF_VALUES),
                 *mf_row_of_word(w, MF_WORD_LIVE, MF_VALUES));
}

// run.c

void mf_run_to_end(mf_wave *w);
// The first reason holds.
void mf_stop(mf_wave *w, mf_ending ending, const char *reason);
// In a careful run, unless a compare is forced.
void mf_stop_as_undefined(mf_wave *w, const char *reason);

// tape.c. Only for a run that records one.

void mf_start_tape(mf_wave *w);
void mf_record_compute(mf_wave *w, const mf_uop *uop, const mf_sources *sources, const mf_results *out);
void mf_record_move(mf_wave *w, const mf_uop *uop);
// The word of the watched lane gets its value from this spot.
void mf_record_input(mf_wave *w, uint32_t word, mf_spot spot, uint32_t value);
void mf_record_store(mf_wave *w, mf_spot spot, mf_slot data, unsigned index);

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
// A word for each of these lanes, in a plain run. False, with nothing done, unless the spots are aligned and
// lie in one ordinary region.
bool mf_load_row(mf_wave *w, const mf_spot *spots, unsigned offset, uint64_t lanes, mf_lane_row values);
void mf_add_event(mf_wave *w, unsigned lane, mf_spot spot, mf_scalar value);

// races.c. Whether the bits of the cell are undefined, since this access or another one races.
bool mf_races_at(mf_wave *w, mf_spot cell, uint32_t bits, unsigned lane, bool is_write, bool changes_value);

#endif
