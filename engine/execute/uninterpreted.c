// Uninterpreted functions. Their results are floats of modest size, so that the code after them stays
// defined.
#include "execute/floats.h"
#include "execute/wave.h"

// What a lane's arguments come to. As with a real sample, a small change of a float changes `sum` by little
// and `hash` seldom; that keeps the last places that fast-math flags leave open from spoiling the whole
// result.
typedef struct {
  mf_lane_row hash, sum;
  uint64_t undefined;
} digest;

enum { SMOOTH_BITS = 27 };

// Of a word or a group. The boundaries lie where round numbers do not.
#define HASH_TERM(word, shift, factor)                                                                       \
  ((((word) + 0x1234567) >> (shift) ^ ((word) + 0x1234567) >> (shift) >> 16) * (factor))

// The hash is a sum, so that a scalar can add its term to all lanes at once.
static void digest_slot(mf_wave *w, mf_slot slot, bool is_smooth, uint64_t salt, digest *into) {
  uint32_t scalar_hash = 0;
  for (unsigned index = 0; index < slot.count; index++) {
    const uint32_t *values = mf_row_of_word(w, slot.word + index, MF_VALUES);
    uint64_t random = mf_hash_pair(salt, index);
    uint32_t factor = random >> 32 | 1;
    uint32_t weight = is_smooth ? 17 + 2 * (random % 32) : 0;
    unsigned shift = is_smooth ? SMOOTH_BITS : 0;
    if (!is_smooth && !mf_is_vector(slot))
      scalar_hash += HASH_TERM(*values, 0, factor);
    else
      MF_EACH_GROUP (lane, w->size) {
        MF_GROUP(into->hash, lane) += HASH_TERM(MF_CONST_GROUP(values, lane), shift, factor);
        MF_GROUP(into->sum, lane) += weight * MF_CONST_GROUP(values, lane);
      }
    for (unsigned lane = 0; w->is_careful && lane < w->size; lane++)
      into->undefined |= mf_row_of_word(w, slot.word + index, MF_UNDEFINED)[lane] ? mf_lane_bit(lane) : 0;
  }
  MF_EACH_GROUP (lane, w->size) {
    mf_lane_group hash = MF_GROUP(into->hash, lane) + scalar_hash;
    MF_GROUP(into->hash, lane) = MF_MIX_32(hash);
  }
}

// The lanes of a quad whose coordinates are close get close results.
static void mix_quads(const mf_wave *w, digest *d) {
  for (unsigned first = 0; first < w->size; first += 4) {
    uint32_t hash = 0;
    uint32_t sum = 0;
    for (unsigned n = 0; n < 4; n++) {
      hash += d->hash[first + n] * (2 * n + 1);
      sum += d->sum[first + n] * (2 * n + 1);
    }
    for (unsigned lane = first; lane < first + 4; lane++) {
      d->hash[lane] = hash;
      d->sum[lane] += sum;
    }
  }
}

static void mix_wave(const mf_wave *w, digest *d) {
  uint32_t hash = 0;
  for (unsigned lane = 0; lane < w->size; lane++)
    hash += d->hash[lane] * (2 * lane + 1);
  MF_EACH_GROUP (lane, w->size)
    MF_GROUP(d->hash, lane) = (MF_LANE_NUMBERS + (uint32_t)lane) * 0x9e3779b9U + hash;
}

// A lane that is off has coordinates only if it is a helper, and si-wqm has seen to them.
static uint64_t lanes_without_values(mf_wave *w, const mf_uop *uop) {
  uint64_t off = w->all_lanes & ~mf_lanes_chosen(w, uop);
  return uop->variety == MF_OF_QUAD && !w->x->implies_helpers ? off & mf_live_lanes(w) : off;
}

static void digest_arguments(mf_wave *w, const mf_uop *uop, digest *d) {
  bool is_sample = uop->variety == MF_OF_LANE || uop->variety == MF_OF_QUAD;
  digest_slot(w, uop->sources[0], is_sample, uop->number, d);
  if (uop->variety == MF_OF_QUAD)
    mix_quads(w, d);
  // Each lane of a quad may have descriptors of its own, until a waterfall loop takes them in turn.
  digest_slot(w, uop->sources[1], false, 0, d);
  if (uop->variety == MF_OF_QUAD) {
    d->undefined = mf_whole_quads(d->undefined | lanes_without_values(w, uop));
  } else if (uop->variety == MF_OF_WAVE) {
    mix_wave(w, d);
    d->undefined = d->undefined | lanes_without_values(w, uop) ? UINT64_MAX : 0;
  }
}

// Between 0 and 1, or in a wider range around that. A wild input has some edge values too.
static void make_floats(const mf_wave *w, const mf_uop *uop, const uint32_t *hashes, const uint32_t *sums,
                        uint32_t *values) {
  typedef float float_group __attribute__((vector_size(sizeof(mf_lane_group))));
  static const float ranges[][2] = {{1, 0}, {1, 0}, {2, -1}, {8, -2}};
  const mf_input *input = w->launch.input;
  const float *range = ranges[input->seed % MF_COUNT(ranges)];
  MF_EACH_GROUP (lane, w->size) {
    mf_lane_group steps = (MF_CONST_GROUP(sums, lane) + MF_CONST_GROUP(hashes, lane)) % (1U << SMOOTH_BITS);
    float_group from_one_to_two = (float_group)(steps >> (SMOOTH_BITS - 23) | mf_float_bits(1));
    MF_GROUP(values, lane) = (mf_lane_group)((from_one_to_two - 1) * range[0] + range[1]);
  }
  // One edge value in a matrix spoils a whole row, so there they are rarer.
  for (unsigned lane = 0; input->theme == MF_WILD && lane < w->size;
       lane += uop->variety == MF_OF_WAVE ? 32 : 1)
    if (hashes[lane] >> 29 == 0)
      values[lane] = mf_draw(MF_WILD_MIXTURE, mf_hash_pair(hashes[lane], 0), 4);
}

static void run_uninterpreted(mf_wave *w, const mf_uop *uop) {
  digest shared = {0};
  uint64_t lanes = mf_lanes_chosen(w, uop);
  digest_arguments(w, uop, &shared);
  for (unsigned index = 0; index < uop->results[0].count; index++) {
    mf_lane_row hashes;
    mf_lane_row values;
    mf_lane_row undefined;
    mf_lane_row spare;
    const uint32_t *own = mf_read_word(w, uop->sources[2], index, MF_VALUES, spare);
    uint32_t name = mf_hash_pair(uop->number, index) >> 40;
    uint32_t salt = mf_hash_pair(w->launch.input->seed, name);
    MF_EACH_GROUP (lane, w->size) {
      mf_lane_group hash = MF_GROUP(shared.hash, lane) + MF_CONST_GROUP(own, lane) + salt;
      MF_GROUP(hashes, lane) = MF_MIX_32(hash);
      MF_GROUP(values, lane) = hash << 5;
    }
    if (uop->variety != MF_OF_ADDRESS) {
      make_floats(w, uop, hashes, shared.sum, values);
      mf_spot function = mf_spot_at(MF_IN_FUNCTION, mf_pair(name, 0));
      MF_EACH_WORD_BIT (lane, mf_has_given_near(&w->launch, function) ? lanes : 0)
        values[lane] = mf_given_or(&w->launch, function | shared.hash[lane], values[lane]);
      if (w->options.records_tape && lanes >> w->watched_lane & 1)
        mf_record_input(w, uop->results[0].word + index, function | shared.hash[w->watched_lane],
                        values[w->watched_lane]);
    }
    for (unsigned lane = 0; w->is_careful && lane < w->size; lane++)
      undefined[lane] =
          shared.undefined >> lane & 1 || mf_read_word(w, uop->sources[2], index, MF_UNDEFINED, spare)[lane]
              ? UINT32_MAX
              : 0;
    mf_write_word(w, uop->results[0], index, values, undefined, lanes);
  }
}

MF_VECTORIZED(void, mf_run_uninterpreted, run_uninterpreted, w->has_avx2, (mf_wave * w, const mf_uop *uop),
              (w, uop))
