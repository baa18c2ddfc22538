// Runs one row of the table of meanings: fetches its sources, and writes its results.
#include "execute/wave.h"

typedef struct {
  mf_sources rows;
  mf_lane_row spare[MF_MAX_SOURCES][2];
} fetched;

static const uint32_t *with_signs(const uint32_t *row, uint32_t cleared, uint32_t flipped, unsigned count,
                                  mf_lane_row spare) {
  mf_lane_row result;
  for (size_t group = 0; group < count; group += MF_LANE_GROUP)
    for (size_t n = 0; n < MF_LANE_GROUP; n++)
      result[group + n] = (row[group + n] & ~cleared) ^ flipped;
  return memcpy(spare, result, count * sizeof *spare);
}

// Each lane's own bit of a mask; or $scc.
static const uint32_t *fetch_bits(mf_wave *w, mf_slot slot, mf_plane plane, bool is_scalar,
                                  mf_lane_row spare) {
  mf_scalar mask = mf_read_scalar(w, slot);
  uint64_t bits = plane == MF_VALUES ? mask.bits : mask.undefined;
  if (slot.word == w->scc_word || is_scalar)
    bits = bits & 1 ? UINT64_MAX : 0;
  return with_signs(mf_spread(w, bits), ~1U, 0, w->size, spare);
}

static inline void fetch(mf_wave *w, const mf_uop *uop, mf_plane plane, unsigned count, fetched *into) {
  const uint8_t *types = mf_meanings[uop->meaning].sources;
  for (unsigned n = 0; n < MF_MAX_SOURCES && types[n]; n++) {
    mf_slot slot = uop->sources[n];
    unsigned bits = mf_number_bits(types[n]);
    if (types[n] == MF_AS_BIT) {
      into->rows.low[n] = fetch_bits(w, slot, plane, uop->lanes == MF_ON_SCALARS, into->spare[n][0]);
      continue;
    }
    into->rows.low[n] = mf_read_word(w, slot, 0, plane, into->spare[n][0]);
    if (bits == 64)
      into->rows.high[n] = mf_read_word(w, slot, 1, plane, into->spare[n][1]);
    if (slot.flags & (MF_SLOT_NEG | MF_SLOT_ABS)) {
      const uint32_t **top = bits == 64 ? &into->rows.high[n] : &into->rows.low[n];
      uint32_t sign = bits == 16 ? 1U << 15 : 1U << 31;
      *top = with_signs(*top, slot.flags & MF_SLOT_ABS ? sign : 0,
                        slot.flags & MF_SLOT_NEG && plane == MF_VALUES ? sign : 0, count,
                        into->spare[n][bits == 64]);
    }
  }
}

static uint64_t gathered(const uint32_t *bits, unsigned count) {
  uint64_t mask = 0;
  for (unsigned group = 0; group < count; group += MF_LANE_GROUP) {
    uint32_t byte = 0;
    for (unsigned n = 0; n < MF_LANE_GROUP; n++)
      byte |= -bits[group + n] & 1U << n;
    mask |= (uint64_t)byte << group;
  }
  return mask;
}

// Tells the search for inputs what was compared, and lets it force the outcome.
static void watch_compare(mf_wave *w, const mf_uop *uop, const mf_sources *sources, uint64_t lanes,
                          mf_scalar *mask) {
  size_t index = uop - w->x->uops.items;
  mf_sample *seen = &w->trace->samples[index];
  unsigned lane = mf_watched_lane(w, lanes);
  if (!lanes || !w->exec || !sources->low[0] || !sources->low[1])
    return;
  if (w->forced[index] > 1) {
    w->forced[index] -= 2;
    *mask = (mf_scalar){w->forced[index] & 1 ? lanes : 0, w->is_careful ? lanes : 0};
    mf_undefine_sources(w, uop);
  }
  *seen = (mf_sample){.sources = {sources->low[0][lane], sources->low[1][lane]},
                      .outcomes = seen->outcomes | (mask->bits != lanes) | (mask->bits != 0) << 1};
}

static void write_carry(mf_wave *w, const mf_uop *uop, const mf_sources *sources, const mf_results *out,
                        const mf_results *undefined, unsigned count) {
  const mf_meaning_info *info = &mf_meanings[uop->meaning];
  uint64_t lanes = mf_lanes_chosen(w, uop);
  unsigned first = mf_lowest_lane(lanes);
  bool is_wide = mf_number_bits(info->result) == 64;
  mf_scalar mask = {0};
  if (info->has_carry || info->result == MF_AS_BIT) {
    mask = (mf_scalar){gathered(out->carry, count) & lanes,
                       undefined ? gathered(undefined->carry, count) & lanes : 0};
  } else {
    // One defined bit that is set decides.
    uint64_t bits = mf_pair(is_wide ? out->high[first] : 0, out->low[first]);
    uint64_t unknown = undefined ? mf_pair(is_wide ? undefined->high[first] : 0, undefined->low[first]) : 0;
    mask = (mf_scalar){bits ? lanes : 0, unknown && !(bits & ~unknown)};
  }
  if (info->result == MF_AS_BIT)
    watch_compare(w, uop, sources, lanes, &mask);
  if (uop->results[1].word == w->scc_word)
    mask = (mf_scalar){mask.bits >> first & 1,
                       mask.undefined || (w->is_careful && mask.bits && mask.bits != lanes)};
  else if (uop->lanes == MF_ON_SCALARS)
    mask = (mf_scalar){-mask.bits, -mask.undefined};
  mf_write_scalar(w, uop->results[1], mask);
}

void mf_run_compute(mf_wave *w, const mf_uop *uop) {
  unsigned count = uop->lanes == MF_ON_SCALARS ? MF_LANE_GROUP : w->size;
  uint64_t lanes = mf_lanes_chosen(w, uop);
  fetched values;
  mf_results out;
  mf_results spoilt;
  const mf_results *undefined = w->is_careful ? &spoilt : NULL;
  values.rows = (mf_sources){0};
  fetch(w, uop, MF_VALUES, count, &values);
  if (w->is_careful) {
    fetched unknown;
    unknown.rows = (mf_sources){0};
    fetch(w, uop, MF_UNDEFINED, count, &unknown);
    mf_spread_undefined(w, uop, &values.rows, &unknown.rows, count, &spoilt);
    mf_evaluate_with_flags(w, uop, &values.rows, count, &out, &spoilt);
  } else {
    mf_evaluate(uop->meaning, &values.rows, *mf_row_of_word(w, w->mode_word, MF_VALUES), count, &out);
  }
  if (uop->results[0].count && w->exec)
    w->trace->samples[uop - w->x->uops.items].result = out.low[mf_watched_lane(w, lanes)];
  if (uop->results[1].count)
    write_carry(w, uop, &values.rows, &out, undefined, count);
  mf_write_word(w, uop->results[0], 0, out.low, undefined ? undefined->low : NULL, lanes);
  if (uop->results[0].count > 1 && mf_number_bits(mf_meanings[uop->meaning].result) == 64)
    mf_write_word(w, uop->results[0], 1, out.high, undefined ? undefined->high : NULL, lanes);
}
