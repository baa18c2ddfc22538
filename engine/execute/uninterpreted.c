// Uninterpreted functions. Their results are floats of modest size, so that the code after them stays
// defined.
#include "execute/floats.h"
#include "execute/wave.h"

// What a lane's words come to. As with a real sample, a small change of a float changes `sum` by little; that
// keeps the last places that fast-math flags leave open from spoiling the whole result.
typedef struct {
  uint64_t hash[MF_MAX_LANES];
  uint32_t sum[MF_MAX_LANES];
  uint64_t undefined;
} digest;

enum { SMOOTH_BITS = 27 };

static void digest_slot(mf_wave *w, mf_slot slot, bool is_smooth, uint64_t salt, digest *into) {
  for (unsigned index = 0; index < slot.count; index++) {
    const uint32_t *values = mf_row_of_word(w, slot.word + index, MF_VALUES);
    uint32_t weight = is_smooth ? 17 + 2 * (mf_hash_pair(salt, index) % 32) : 0;
    for (unsigned lane = 0; lane < w->size; lane++) {
      // The boundaries lie where round numbers do not.
      into->hash[lane] = mf_mix(into->hash[lane] +
                                (is_smooth ? (values[lane] + 0x1234567) >> SMOOTH_BITS : values[lane]) + 1);
      into->sum[lane] += weight * values[lane];
    }
    for (unsigned lane = 0; w->is_careful && lane < w->size; lane++)
      into->undefined |= mf_row_of_word(w, slot.word + index, MF_UNDEFINED)[lane] ? mf_lane_bit(lane) : 0;
  }
}

static void mix_lanes(const mf_wave *w, unsigned span, digest *d) {
  for (unsigned first = 0; first < w->size; first += span) {
    uint64_t hash = 0;
    uint32_t sum = 0;
    for (unsigned lane = first; lane < first + span; lane++) {
      hash = mf_mix(hash + d->hash[lane]);
      sum += d->sum[lane] * (2 * (lane % 4) + 1);
    }
    for (unsigned lane = first; lane < first + span; lane++) {
      d->hash[lane] = hash + lane % span;
      d->sum[lane] += sum;
    }
  }
}

// A lane that is off has coordinates only if it is a helper, and si-wqm has seen to them.
static uint64_t lanes_without_values(mf_wave *w, const mf_uop *uop) {
  uint64_t off = w->all_lanes & ~mf_lanes_chosen(w, uop);
  return uop->variety == MF_OF_QUAD && !w->x->implies_helpers ? off & mf_live_lanes(w) : off;
}

static inline uint32_t result_bits(const mf_input *input, uint64_t hash, uint32_t sum) {
  static const float scales[][2] = {{1, 0}, {1, 0}, {2, -1}, {8, -2}};
  const float *scale = scales[input->seed % MF_COUNT(scales)];
  if (input->theme == MF_WILD && hash >> 40 & 1)
    return mf_draw(MF_WILD_MIXTURE, hash, 4);
  float fraction = (float)((sum + (uint32_t)hash) % (1U << SMOOTH_BITS) >> 3) * 0x1p-24F;
  return mf_float_bits(fraction * scale[0] + scale[1]);
}

void mf_run_uninterpreted(mf_wave *w, const mf_uop *uop) {
  digest shared = {0};
  bool is_sample = uop->variety == MF_OF_LANE || uop->variety == MF_OF_QUAD;
  digest_slot(w, uop->sources[0], is_sample, uop->number, &shared);
  digest_slot(w, uop->sources[1], false, 0, &shared);
  if (uop->variety == MF_OF_QUAD) {
    mix_lanes(w, 4, &shared);
    shared.undefined = mf_whole_quads(shared.undefined | lanes_without_values(w, uop));
  } else if (uop->variety == MF_OF_WAVE) {
    mix_lanes(w, w->size, &shared);
    shared.undefined = shared.undefined | lanes_without_values(w, uop) ? UINT64_MAX : 0;
  }
  for (unsigned index = 0; index < uop->results[0].count; index++) {
    mf_lane_row values;
    mf_lane_row undefined;
    mf_lane_row spare;
    const uint32_t *own = mf_read_word(w, uop->sources[2], index, MF_VALUES, spare);
    const uint32_t *own_undefined = mf_read_word(w, uop->sources[2], index, w->is_careful, spare);
    uint64_t name = mf_hash_pair(w->launch.input->seed, mf_pair(uop->number, index));
    for (unsigned lane = 0; lane < w->size; lane++) {
      uint64_t hash = mf_mix(mf_mix(shared.hash[lane] + own[lane] + name));
      values[lane] = uop->variety == MF_OF_ADDRESS ? (uint32_t)hash << 5
                                                   : result_bits(w->launch.input, hash, shared.sum[lane]);
      undefined[lane] = shared.undefined >> lane & 1 || own_undefined[lane] ? UINT32_MAX : 0;
    }
    mf_write_word(w, uop->results[0], index, values, undefined, mf_lanes_chosen(w, uop));
  }
}
