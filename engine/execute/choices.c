// What an instruction's flags promise and allow. A broken promise makes the result undefined. Where several
// results are allowed, each variant of a run takes another.
#include <stdlib.h>

#include "execute/floats.h"
#include "execute/wave.h"

enum { LOOSE_FLAGS = 1 << MF_ARCP | 1 << MF_CONTRACT | 1 << MF_AFN | 1 << MF_REASSOC };

static bool has(const mf_uop *uop, mf_inst_flag flag) { return uop->flags >> flag & 1; }

static uint64_t source_of(const mf_meaning_info *info, const mf_sources *sources, unsigned n, unsigned lane) {
  unsigned bits = mf_number_bits(info->sources[n]);
  return bits ? mf_pair(bits == 64 ? sources->high[n][lane] : 0, sources->low[n][lane]) & mf_low_bits(bits)
              : 0;
}

// Integers

typedef enum { NOTHING, SUM, DIFFERENCE, PRODUCT, LEFT_SHIFT, RIGHT_SHIFT, UNION } operation;

static operation operation_of(const char *name, bool *is_reversed) {
  static const struct {
    char start[sizeof "MUL_LO_"];
    operation operation;
  } names[] = {{"ADD_U", SUM},          {"ADD_I", SUM},        {"ADD_CO", SUM},       {"SUB_", DIFFERENCE},
               {"SUBREV", DIFFERENCE},  {"MUL_LO_", PRODUCT},  {"MUL_U32", PRODUCT},  {"LSHL_B", LEFT_SHIFT},
               {"LSHLREV", LEFT_SHIFT}, {"LSHR", RIGHT_SHIFT}, {"ASHR", RIGHT_SHIFT}, {"OR_", UNION}};
  *is_reversed = strstr(name, "REV");
  for (unsigned n = 0; n < MF_COUNT(names) && !strstr(name, "clamp"); n++)
    if (mf_text_starts(mf_text_of(name + 2), names[n].start))
      return names[n].operation;
  return NOTHING;
}

// The operands stand in the top bits, so that the host's overflow is theirs.
static bool breaks_integer_promise(const mf_uop *uop, operation op, unsigned bits, uint64_t a, uint64_t b) {
  uint64_t top_a = a << (64 - bits);
  uint64_t top_b = b << (64 - bits);
  uint64_t natural = 0;
  int64_t integer = 0;
  unsigned shift = b % bits;
  switch (op) {
  case SUM:
    return (has(uop, MF_NUW) && __builtin_add_overflow(top_a, top_b, &natural)) ||
           (has(uop, MF_NSW) && __builtin_add_overflow((int64_t)top_a, (int64_t)top_b, &integer));
  case DIFFERENCE:
    return (has(uop, MF_NUW) && b > a) ||
           (has(uop, MF_NSW) && __builtin_sub_overflow((int64_t)top_a, (int64_t)top_b, &integer));
  case PRODUCT:
    return (has(uop, MF_NUW) && __builtin_mul_overflow(top_a, b, &natural)) ||
           (has(uop, MF_NSW) &&
            __builtin_mul_overflow((int64_t)top_a, (int64_t)top_b >> (64 - bits), &integer));
  case LEFT_SHIFT:
    return (has(uop, MF_NUW) && top_a << shift >> shift != top_a) ||
           (has(uop, MF_NSW) && (int64_t)(top_a << shift) >> shift != (int64_t)top_a);
  case RIGHT_SHIFT: return has(uop, MF_EXACT) && a & mf_low_bits(shift);
  case UNION: return has(uop, MF_DISJOINT) && a & b;
  default: return false;
  }
}

static void undefine(mf_results *undefined, unsigned lane) {
  undefined->low[lane] = undefined->high[lane] = UINT32_MAX;
  undefined->carry[lane] = 1;
}

static void check_integers(const mf_uop *uop, const mf_sources *sources, unsigned count,
                           mf_results *undefined) {
  const mf_meaning_info *info = &mf_meanings[uop->meaning];
  bool is_reversed = false;
  operation op = operation_of(info->name, &is_reversed);
  for (unsigned lane = 0; op && lane < count; lane++)
    if (breaks_integer_promise(uop, op, mf_number_bits(info->result),
                               source_of(info, sources, is_reversed, lane),
                               source_of(info, sources, !is_reversed, lane)))
      undefine(undefined, lane);
}

// Floats

typedef struct {
  uint64_t bits;
  mf_float_format format;
} number;

static number number_of(mf_number_type type, uint64_t bits) {
  return (number){bits, mf_format_of_size(mf_number_bits(type))};
}

static bool breaks_float_promise(const mf_uop *uop, number n) {
  uint64_t magnitude = mf_magnitude(n.bits, n.format);
  return magnitude > mf_infinity(n.format) ? has(uop, MF_NNAN)
                                           : magnitude == mf_infinity(n.format) && has(uop, MF_NINF);
}

// Another order of evaluation may not overflow or underflow where this one does.
static bool is_at_a_limit(number n) {
  uint64_t magnitude = mf_magnitude(n.bits, n.format);
  return magnitude >= mf_infinity(n.format) || (magnitude && !(magnitude & mf_infinity(n.format)));
}

// Such numbers, small integers among them, give the same in any order.
static bool is_short(number n) {
  int64_t exponent = (int64_t)(mf_magnitude(n.bits, n.format) >> n.format.fraction_bits) -
                     (int64_t)mf_low_bits(n.format.exponent_bits - 1);
  return !mf_magnitude(n.bits, n.format) || (!(n.bits & mf_low_bits(n.format.fraction_bits / 2 + 1)) &&
                                             (uint64_t)llabs(exponent) <= n.format.fraction_bits / 2);
}

static uint64_t next_random(mf_wave *w) { return w->random = mf_hash_pair(w->random, 1); }

// Later variants stray further.
static uint64_t varied(mf_wave *w, const mf_uop *uop, number n, bool is_inexact) {
  uint64_t magnitude = mf_magnitude(n.bits, n.format);
  uint64_t places = 1 + next_random(w) % (1U << w->options.variant % 5);
  if (!magnitude)
    return has(uop, MF_NSZ) && w->random >> 32 & 1 ? n.bits ^ mf_sign_bit(n.format) : n.bits;
  if (!is_inexact || magnitude <= places || magnitude + places >= mf_infinity(n.format))
    return n.bits;
  return w->random >> 32 & 1 ? n.bits + places : n.bits - places;
}

static void put(mf_results *into, unsigned lane, uint64_t bits) {
  into->low[lane] = (uint32_t)bits;
  into->high[lane] = bits >> 32;
}

static number result_of(const mf_meaning_info *info, const mf_results *out, unsigned lane) {
  return number_of(info->result, mf_pair(info->result == MF_AS_F64 ? out->high[lane] : 0, out->low[lane]));
}

static bool underflows_to_zero(const mf_meaning_info *info, const mf_sources *sources, const mf_results *out,
                               unsigned lane) {
  number result = result_of(info, out, lane);
  return !mf_magnitude(result.bits, result.format) &&
         mf_magnitude(source_of(info, sources, 0, lane), result.format) &&
         mf_magnitude(source_of(info, sources, 1, lane), result.format) && strstr(info->name, "MUL");
}

// Returns the lanes in which fast-math flags allow other last places.
static uint64_t check_floats(mf_wave *w, const mf_uop *uop, const mf_sources *sources, unsigned count,
                             const mf_results *out, mf_results *undefined) {
  const mf_meaning_info *info = &mf_meanings[uop->meaning];
  bool is_loose = uop->flags & LOOSE_FLAGS && mf_is_float(info->result) && info->result == info->sources[0];
  uint64_t inexact = 0;
  for (unsigned lane = 0; lane < count; lane++)
    for (unsigned n = 0; n <= MF_MAX_SOURCES; n++) {
      if (!mf_is_float(n < MF_MAX_SOURCES ? info->sources[n] : info->result))
        continue;
      number each = n < MF_MAX_SOURCES ? number_of(info->sources[n], source_of(info, sources, n, lane))
                                       : result_of(info, out, lane);
      if (breaks_float_promise(uop, each) || (is_loose && is_at_a_limit(each)))
        undefine(undefined, lane);
      inexact |= is_loose && !is_short(each) ? mf_lane_bit(lane) : 0;
      w->trace->had_choices |= mf_magnitude(each.bits, each.format) > mf_infinity(each.format);
    }
  for (unsigned lane = 0; is_loose && lane < count; lane++)
    if (underflows_to_zero(info, sources, out, lane))
      undefine(undefined, lane);
  w->trace->had_choices |= is_loose || has(uop, MF_NSZ);
  return inexact;
}

static bool has_signalling_source(const mf_meaning_info *info, const mf_sources *sources, unsigned lane) {
  for (unsigned n = 0; n < MF_MAX_SOURCES; n++) {
    number source = number_of(mf_is_float(info->sources[n]) ? info->sources[n] : MF_AS_F64,
                              source_of(info, sources, n, lane));
    if (mf_magnitude(source.bits, source.format) > mf_infinity(source.format) &&
        !(source.bits & mf_quiet_bit(source.format)))
      return true;
  }
  return false;
}

// LLVM lets arithmetic hand a signalling NaN on as it is.
static uint64_t other_nan(mf_wave *w, number nan, bool may_signal) {
  uint64_t payload = (mf_quiet_bit(nan.format) << may_signal) - 1;
  uint64_t bits = nan.bits ^ (next_random(w) & (mf_sign_bit(nan.format) | payload));
  return mf_magnitude(bits, nan.format) > mf_infinity(nan.format) ? bits : nan.bits;
}

static void evaluate_variant(mf_wave *w, const mf_uop *uop, mf_sources sources, uint64_t inexact,
                             unsigned count, mf_results *out) {
  const mf_meaning_info *info = &mf_meanings[uop->meaning];
  mf_results moved[MF_MAX_SOURCES];
  // Rounding to an integer, and choosing one of the sources, is exact under any flags.
  bool is_exact = strstr(info->name, "MIN") || strstr(info->name, "MAX") || strstr(info->name, "MED") ||
                  strstr(info->name, "FLOOR") || strstr(info->name, "CEIL") || strstr(info->name, "TRUNC") ||
                  strstr(info->name, "RNDNE") || strstr(info->name, "DIV_SCALE");
  inexact = is_exact ? 0 : inexact;
  for (unsigned n = 0; n < MF_MAX_SOURCES; n++)
    if (mf_is_float(info->sources[n])) {
      for (unsigned lane = 0; lane < count; lane++)
        put(&moved[n], lane,
            varied(w, uop, number_of(info->sources[n], source_of(info, &sources, n, lane)),
                   inexact >> lane & 1));
      sources.low[n] = moved[n].low;
      sources.high[n] = moved[n].high;
    }
  mf_evaluate(uop->meaning, &sources, *mf_row_of_word(w, w->mode_word, MF_VALUES), count, out);
  for (unsigned lane = 0; lane < count; lane++) {
    number result = result_of(info, out, lane);
    if (mf_magnitude(result.bits, result.format) > mf_infinity(result.format))
      put(out, lane, other_nan(w, result, !is_exact && has_signalling_source(info, &sources, lane)));
    else
      put(out, lane, varied(w, uop, result, inexact >> lane & 1));
  }
}

void mf_evaluate_with_flags(mf_wave *w, const mf_uop *uop, const mf_sources *sources, unsigned count,
                            mf_results *out, mf_results *undefined) {
  const mf_meaning_info *info = &mf_meanings[uop->meaning];
  mf_evaluate(uop->meaning, sources, *mf_row_of_word(w, w->mode_word, MF_VALUES), count, out);
  if (!mf_is_float(info->result) && !mf_is_float(info->sources[0])) {
    if (uop->flags)
      check_integers(uop, sources, count, undefined);
    return;
  }
  uint64_t inexact = check_floats(w, uop, sources, count, out, undefined);
  if (w->options.variant && mf_is_float(info->result))
    evaluate_variant(w, uop, *sources, inexact, count, out);
}
