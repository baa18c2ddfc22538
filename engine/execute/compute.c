// Runs one row of the table of meanings: fetches its sources, and writes its results.
#include "execute/wave.h"

typedef struct {
  mf_sources rows;
  _Alignas(32) mf_lane_row spare[MF_MAX_SOURCES][2];
} fetched;

static const uint32_t *with_signs(const uint32_t *row, uint32_t cleared, uint32_t flipped, unsigned count,
                                  mf_lane_row spare) {
  MF_EACH_GROUP (lane, count)
    MF_GROUP(spare, lane) = (MF_CONST_GROUP(row, lane) & ~cleared) ^ flipped;
  return spare;
}

// Each lane's own bit of a mask; or $scc.
static const uint32_t *fetch_bits(mf_wave *w, mf_slot slot, mf_plane plane, bool is_scalar,
                                  mf_lane_row spare) {
  mf_scalar mask = mf_read_scalar(w, slot);
  uint64_t bits = plane == MF_VALUES ? mask.bits : mask.undefined;
  if (slot.word == w->scc_word || is_scalar)
    bits = bits & 1 ? UINT64_MAX : 0;
  mf_spread_over(spare, bits, w->size);
  return with_signs(spare, ~1U, 0, w->size, spare);
}

static inline void fetch(mf_wave *w, const mf_uop *uop, mf_plane plane, unsigned count, fetched *into) {
  if (uop->has_plain_sources) {
    mf_fetch_plain_sources(w, uop, plane, &into->rows);
    return;
  }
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

// The lanes' bits as a mask.
static uint64_t gathered(const uint32_t *bits, unsigned count) {
  uint64_t mask = 0;
  for (unsigned half = 0; half < count; half += 32) {
    mf_lane_group sum = {0};
    MF_EACH_GROUP (lane, count < 32 ? count : 32)
      sum |= MF_CONST_GROUP(bits, half + lane) << (MF_LANE_NUMBERS + (uint32_t)lane);
    mask |= (uint64_t)(sum[0] | sum[1] | sum[2] | sum[3] | sum[4] | sum[5] | sum[6] | sum[7]) << half;
  }
  return mask;
}

static void note_outcomes(mf_wave *w, const mf_uop *uop, uint64_t mask) {
  uint8_t *seen = w->trace->coverage[uop - w->x->uops.items];
  if (w->exec & ~mask)
    seen[MF_WAS_FALSE] = mf_witness_among(w, w->exec & ~mask);
  if (w->exec & mask)
    seen[MF_WAS_TRUE] = mf_witness_among(w, w->exec & mask);
}

// Tells the search for inputs how a compare came out, and lets it force the outcome.
static void watch_compare(mf_wave *w, const mf_uop *uop, const mf_sources *sources, uint64_t lanes,
                          mf_scalar *mask) {
  size_t index = uop - w->x->uops.items;
  uint8_t *seen = w->trace->coverage[index];
  bool is_scalar = uop->lanes == MF_ON_SCALARS;
  if (!lanes || !w->exec)
    return;
  if (w->forced && w->forced[index] > 1) {
    w->forced[index] -= 2;
    *mask = (mf_scalar){w->forced[index] & 1 ? lanes : 0, w->is_careful ? lanes : 0};
    mf_undefine_sources(w, uop);
  }
  note_outcomes(w, uop, is_scalar ? -mask->bits : mask->bits);
  unsigned lane = is_scalar ? 0 : w->witness - 1;
  if (sources->low[0][lane] == sources->low[1][lane])
    seen[MF_HAD_EQUAL_SOURCES] = w->witness;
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

__attribute__((noinline)) static void evaluate_carefully(mf_wave *w, const mf_uop *uop,
                                                         const mf_sources *values, unsigned count,
                                                         mf_results *out, mf_results *undefined) {
  fetched unknown;
  fetch(w, uop, MF_UNDEFINED, count, &unknown);
  mf_spread_undefined(w, uop, values, &unknown.rows, count, undefined);
  mf_evaluate_with_flags(w, uop, values, count, out, undefined);
}

static void compute(mf_wave *w, const mf_uop *uop) {
  unsigned count = uop->lanes == MF_ON_SCALARS ? MF_LANE_GROUP : w->size;
  uint64_t lanes = mf_lanes_chosen(w, uop);
  uint32_t mode = *w->planes[MF_VALUES][w->mode_word];
  fetched values;
  mf_results out;
  mf_results spoilt;
  const mf_results *undefined = w->is_careful ? &spoilt : NULL;
  fetch(w, uop, MF_VALUES, count, &values);
  if (w->is_careful)
    evaluate_carefully(w, uop, &values.rows, count, &out, &spoilt);
  else if (!mf_rounds_to_nearest(w))
    mf_evaluate(uop->meaning, &values.rows, mode, count, &out);
  else
    w->loops[uop->meaning](&values.rows, mode, count, &out);
  if (w->options.records_tape)
    mf_record_compute(w, uop, &values.rows, &out);
  if (uop->may_join_conditions)
    note_outcomes(w, uop, mf_pair(w->size == 64 ? *out.high : 0, *out.low));
  if (uop->results[1].count)
    write_carry(w, uop, &values.rows, &out, undefined, count);
  mf_write_word(w, uop->results[0], 0, out.low, undefined ? undefined->low : NULL, lanes);
  if (uop->results[0].count > 1 && mf_number_bits(mf_meanings[uop->meaning].result) == 64)
    mf_write_word(w, uop->results[0], 1, out.high, undefined ? undefined->high : NULL, lanes);
}

MF_VECTORIZED(void, mf_run_compute, compute, w->has_avx2, (mf_wave * w, const mf_uop *uop), (w, uop))
