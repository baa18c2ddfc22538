// Which bits of a result are undefined, given those of the sources. It may say too many, and never too few.
#include "execute/wave.h"

static uint64_t undefined_in(const mf_meaning_info *info, const mf_sources *undefined, unsigned n,
                             unsigned lane) {
  unsigned bits = mf_number_bits(info->sources[n]);
  // An operation on halves reads no more of its other sources.
  if (bits == 32 && info->result == MF_AS_U16 && info->spoils)
    bits = 16;
  if (n == 2 && (info == &mf_meanings[MF_DO_V_ALIGNBIT_B32] || info == &mf_meanings[MF_DO_V_ALIGNBYTE_B32]))
    bits = 5;
  return mf_pair(bits == 64 ? undefined->high[n][lane] : 0, undefined->low[n][lane]) & mf_low_bits(bits);
}

// Where bits are only moved and combined, it is enough to try each source's undefined bits as zeros and as
// ones.
static void try_extremes(mf_wave *w, mf_meaning meaning, const mf_sources *values,
                         const mf_sources *undefined, unsigned tried, unsigned count, mf_results *out) {
  const mf_meaning_info *info = &mf_meanings[meaning];
  mf_results first = {0};
  mf_results other = {0};
  for (unsigned ones = 0; ones <= tried; ones++) {
    if (ones & ~tried)
      continue;
    mf_lane_row rows[MF_MAX_SOURCES][2];
    mf_sources sources = *values;
    for (unsigned n = 0; n < MF_MAX_SOURCES; n++)
      for (unsigned half = 0; tried >> n & 1 && half <= (mf_number_bits(info->sources[n]) == 64); half++) {
        const uint32_t **row = half ? &sources.high[n] : &sources.low[n];
        const uint32_t *unknown = half ? undefined->high[n] : undefined->low[n];
        for (unsigned lane = 0; lane < count; lane++)
          rows[n][half][lane] = ones >> n & 1 ? (*row)[lane] | unknown[lane] : (*row)[lane] & ~unknown[lane];
        *row = rows[n][half];
      }
    mf_evaluate(meaning, &sources, *mf_row_of_word(w, w->mode_word, MF_VALUES), count,
                ones ? &other : &first);
    for (unsigned lane = 0; ones && lane < count; lane++) {
      out->low[lane] |= first.low[lane] ^ other.low[lane];
      out->high[lane] |= first.high[lane] ^ other.high[lane];
      out->carry[lane] |= first.carry[lane] ^ other.carry[lane];
    }
  }
}

// A count or a conversion of undefined bits can take values between the extremes.
static bool only_moves_bits(mf_meaning meaning) {
  return !mf_is_float(mf_meanings[meaning].result) && meaning != MF_DO_V_MBCNT_LO_U32_B32 &&
         meaning != MF_DO_V_MBCNT_HI_U32_B32;
}

void mf_spread_undefined(mf_wave *w, const mf_uop *uop, const mf_sources *values, const mf_sources *undefined,
                         unsigned count, mf_results *out) {
  const mf_meaning_info *info = &mf_meanings[uop->meaning];
  unsigned tried = 0;
  *out = (mf_results){0};
  for (unsigned n = 0; n < MF_MAX_SOURCES && info->sources[n]; n++)
    for (unsigned lane = 0; lane < count; lane++) {
      uint64_t unknown = undefined_in(info, undefined, n, lane);
      if (!unknown)
        continue;
      if (info->spoils >> n & 1) {
        tried |= 1U << n;
        continue;
      }
      uint64_t spoilt = info->spoils & MF_SPOILS_UPWARD   ? unknown | -unknown
                        : info->spoils & MF_SPOILS_HALVES ? 0xffffU << 16 * n
                                                          : mf_low_bits(mf_number_bits(info->result));
      out->low[lane] |= (uint32_t)spoilt;
      out->high[lane] |= spoilt >> 32;
      out->carry[lane] = 1;
    }
  if (!tried)
    return;
  try_extremes(w, uop->meaning, values, undefined, tried, count, out);
  for (unsigned lane = 0; !only_moves_bits(uop->meaning) && lane < count; lane++)
    out->low[lane] = out->low[lane] ? UINT32_MAX : 0;
}

// A forced outcome may be one that the sources cannot give, so nothing may rest on what they were, nor on
// what they were computed from.
static void undefine_behind(mf_wave *w, const mf_uop *reader, unsigned depth) {
  enum { DEEPEST = 3, FURTHEST = 400 };
  const mf_uop *first = w->x->uops.items;
  for (const mf_slot *source = reader->sources; source < reader->sources + MF_MAX_SOURCES; source++) {
    if (!source->count || w->x->words.items[source->word].is_constant || source->word == w->exec_word)
      continue;
    for (unsigned index = 0; index < source->count; index++)
      memset(mf_row_of_word(w, source->word + index, MF_UNDEFINED), UINT8_MAX, sizeof(mf_lane_row));
    const mf_uop *writer = reader;
    while (writer > first && reader - writer < FURTHEST &&
           source->word - writer[-1].results[0].word >= writer[-1].results[0].count)
      writer--;
    if (writer == first || reader - writer == FURTHEST || depth >= 4 * DEEPEST)
      continue;
    if (writer[-1].kind == MF_UOP_COPY || writer[-1].kind == MF_UOP_COMPUTE)
      undefine_behind(w, writer - 1, depth + (writer[-1].kind == MF_UOP_COPY ? 1 : 4));
  }
}

void mf_undefine_sources(mf_wave *w, const mf_uop *compare) {
  if (w->is_careful)
    undefine_behind(w, compare, 0);
}
