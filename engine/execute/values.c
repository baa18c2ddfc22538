// Draws the inputs that the ABI leaves free: each is a hash of its spot and the seed, shaped by the style of
// its region, unless it is given.
#include "execute/inputs.h"
#include "execute/rows.h"
#include "support/bitset.h"

// Values

static uint32_t edge_value(uint64_t random) {
  static const uint32_t edges[] = {
      0, 0, 1, 2, 31, 32, 33, 63, 64, 127, 128, 255, 256, 0x7fff, 0x8000, 0xffff, 0x10000, 0x7fffff, 0x800000,
      0xffffff, 0x1000000, 0x7ffffffe, 0x7fffffff, 0x80000000, 0x80000000, 0x80000001, 0xffff0000, 0xffff8000,
      0xfffffffe, 0xffffffff, 0xffffffff,
      // As floats: 1, -1, 0.5, 2, 2^24, 2^31, 2^32, the largest, the infinities, a NaN and a denormal.
      0x3f800000, 0xbf800000, 0x3f000000, 0x40000000, 0x4b800000, 0x4f000000, 0x4f800000, 0x7f7fffff,
      0x7f800000, 0xff800000, 0x7fc00000, 0x807fffff,
      // As pairs of halves, and as the high words of doubles.
      0x3c00bc00, 0x7c00fc00, 0x7e007bff, 0x80000400, 0x03ff7e00, 0x3ff00000, 0x7ff00000, 0x7ff80000};
  uint32_t power = 1U << (random >> 8) % 32;
  return random % 4 ? edges[(random >> 16) % MF_COUNT(edges)] : power - (random >> 2 & 1);
}

static inline mf_distribution distribution_of(mf_style style, unsigned scale) {
  uint32_t small = (2U << scale) - 1;
  switch (style) {
  case MF_SMALL_INTEGERS: return (mf_distribution){.mask = small};
  case MF_UNIT_FLOATS: return (mf_distribution){.base = 123 << 23, .mask = 0x1ffffff}; // from 1/16 to 1
  case MF_MODEST_FLOATS:
    return (mf_distribution){.base = 124 << 23, .mask = 0x3ffffff, .sign = 1U << 31}; // from 1/8 to 32
  case MF_RISING_INTEGERS: return (mf_distribution){.mask = small / 2, .slope = 1U << scale};
  case MF_MODEST_HALVES: return (mf_distribution){.base = 0x30003000, .mask = 0x8fff8fff};
  case MF_ZEROS_AND_ONES: return (mf_distribution){.mask = 1};
  case MF_SIGNED_INTEGERS: return (mf_distribution){.base = -(1U << scale), .mask = small};
  case MF_RANDOM_BITS: return (mf_distribution){.mask = UINT32_MAX};
  case MF_ALL_ONES: return (mf_distribution){.base = UINT32_MAX};
  default: return (mf_distribution){.style = style, .scale = scale, .is_mixture = true};
  }
}

// Unless it is a mixture. `random` and `address` are numbers, or groups of them.
#define DRAWN(d, random, address)                                                                            \
  (((d).base + ((random) & (d).mask) + ((address) / 4 & 0xfff) * (d).slope) |                                \
   ((random) & (random) << 1 & (d).sign))

uint32_t mf_draw(mf_style style, uint64_t random, unsigned scale) {
  static const uint8_t wild_ones[] = {MF_TAME_MIXTURE, MF_SIGNED_INTEGERS, MF_EDGE_VALUES, MF_RANDOM_BITS};
  style = style == MF_WILD_MIXTURE ? wild_ones[random >> 56 & 3] : style;
  style = style == MF_TAME_MIXTURE ? (random >> 48) % MF_RISING_INTEGERS : style;
  mf_distribution d = distribution_of(style, scale);
  return style == MF_EDGE_VALUES ? edge_value(random) : DRAWN(d, (uint32_t)random, 0U);
}

// What is given

// Each of a kernel's arguments, each symbol, each register and each uninterpreted function is a region.
mf_spot mf_style_spot(mf_spot spot) {
  mf_memory_space space = mf_space_of(spot);
  uint64_t region = space == MF_IN_GLOBAL     ? spot >> MF_REGION_SHIFT
                    : space == MF_IN_REGISTER ? (uint32_t)spot
                    : space == MF_IN_FUNCTION ? spot >> 32
                                              : 0;
  if (space == MF_IN_GLOBAL && (region == MF_REGION_KERNARG || region / MF_FIRST_SYMBOL_REGION == 1))
    region = region == MF_REGION_KERNARG ? spot : spot >> 24;
  return mf_spot_at(MF_IN_STYLE, region << 4 | space);
}

static uint64_t filter_bit(mf_spot fill_spot) { return mf_lane_bit(mf_mix(fill_spot) >> 58); }

bool mf_has_given_near(const mf_launch_state *launch, mf_spot spot) {
  return launch->given_regions && launch->given_regions & filter_bit(mf_fill_spot(spot));
}

static uint32_t given_at(const mf_launch_state *launch, mf_spot spot, uint32_t otherwise) {
  uint64_t given = mf_map_get(&launch->given, spot);
  return given ? (uint32_t)given : otherwise;
}

void mf_take_givens(mf_launch_state *launch) {
  MF_EACH_ITEM (given, launch->input->given) {
    mf_memory_space space = mf_space_of(given->spot);
    *mf_map_slot(&launch->given, given->spot) = mf_pair(1, given->value);
    if (space != MF_IN_STYLE)
      launch->given_regions |= filter_bit(space == MF_IN_FILL ? given->spot : mf_fill_spot(given->spot));
  }
}

uint32_t mf_given_or(const mf_launch_state *launch, mf_spot spot, uint32_t otherwise) {
  if (!mf_has_given_near(launch, spot))
    return otherwise;
  uint64_t given = mf_map_get(&launch->given, spot);
  return given ? (uint32_t)given : given_at(launch, mf_fill_spot(spot), otherwise);
}

// Regions

// An integer or a float keeps to its kind, unless the input is wild.
static mf_distribution choose_distribution(const mf_launch_state *launch, mf_spot spot, mf_role_kind kind) {
  static const uint8_t tame[] = {MF_SMALL_INTEGERS,  MF_SMALL_INTEGERS, MF_SMALL_INTEGERS, MF_UNIT_FLOATS,
                                 MF_UNIT_FLOATS,     MF_UNIT_FLOATS,    MF_MODEST_FLOATS,  MF_MODEST_FLOATS,
                                 MF_RISING_INTEGERS, MF_MODEST_HALVES,  MF_TAME_MIXTURE,   MF_ZEROS_AND_ONES};
  static const uint8_t wild[] = {MF_SIGNED_INTEGERS, MF_EDGE_VALUES,  MF_EDGE_VALUES,  MF_RANDOM_BITS,
                                 MF_RANDOM_BITS,     MF_WILD_MIXTURE, MF_WILD_MIXTURE, MF_ALL_ONES};
  mf_spot style_spot = mf_style_spot(spot);
  uint32_t seeded = mf_hash_pair(launch->input->seed, style_spot);
  uint32_t choice = given_at(launch, style_spot, seeded);
  // Many programs want the same kind everywhere, which the regions would seldom all draw.
  if (kind == MF_ANY_VALUE && choice == seeded)
    kind = launch->common_kind;
  // Counts in memory often nest, so they are smaller than those in arguments.
  unsigned scale =
      (choice >> 8 & 255) % (choice >> 24 & 1 || spot >> MF_REGION_SHIFT == MF_REGION_KERNARG ? 10 : 5);
  // A given choice may be wild in any input.
  if (launch->input->theme == MF_WILD || (choice >> 16 & 255) < (launch->input->theme == MF_MIXED ? 80 : 1))
    return distribution_of(wild[choice % MF_COUNT(wild)], scale);
  switch (kind) {
  case MF_AN_INTEGER: return distribution_of(MF_SMALL_INTEGERS, scale);
  case MF_A_HIGH_WORD: return (mf_distribution){0};
  case MF_A_FLOAT: return distribution_of(choice % 3 ? MF_UNIT_FLOATS : MF_MODEST_FLOATS, scale);
  case MF_A_DOUBLE: return (mf_distribution){.base = 0x3fc00000, .mask = 0x807fffff};
  default: return distribution_of(tame[(choice & 255) % MF_COUNT(tame)], scale);
  }
}

static const mf_distribution *distribution_at(mf_launch_state *launch, mf_spot spot, mf_role_kind kind) {
  mf_spot style_spot = mf_style_spot(spot);
  __typeof__(*launch->cache) *cached = &launch->cache[(mf_mix(style_spot) >> 40) % MF_COUNT(launch->cache)];
  if (cached->style_spot != style_spot) {
    cached->style_spot = style_spot;
    cached->distribution = choose_distribution(launch, spot, kind);
  }
  return &cached->distribution;
}

// Of the two words of a spot: numbers, or groups of them.
#define SPOT_HASH(seed, high, low)                                                                           \
  (((low) ^ (uint32_t)(seed)) + (high)*0x632be5abU + (uint32_t)((seed) >> 32))

static uint32_t drawn_word(const mf_distribution *d, uint64_t seed, mf_spot spot) {
  uint32_t random = SPOT_HASH(seed, (uint32_t)(spot >> 32), (uint32_t)spot);
  MF_MIX_32(random);
  return d->is_mixture ? mf_draw(d->style, mf_mix(random), d->scale) : DRAWN(*d, random, (uint32_t)spot);
}

static uint64_t seed_at(const mf_launch_state *launch, mf_spot spot, uint32_t barriers) {
  return mf_hash_pair(launch->input->seed, mf_space_of(spot) == MF_IN_LDS ? barriers : 0);
}

uint32_t mf_free_word(mf_launch_state *launch, mf_spot spot, uint32_t barriers, mf_role_kind kind) {
  return mf_given_or(launch, spot,
                     drawn_word(distribution_at(launch, spot, kind), seed_at(launch, spot, barriers), spot));
}

// Returns the bits in which some lane's spot differs from `first`.
static uint64_t split_spots(const mf_spot *spots, uint64_t offset, uint64_t lanes, size_t count,
                            mf_spot first, uint32_t *restrict highs, uint32_t *restrict lows) {
  uint64_t others = 0;
  MF_EACH_GROUP (group, count)
    for (size_t n = 0; n < MF_LANE_GROUP; n++) {
      mf_spot spot = spots[group + n] + offset;
      others |= (spot ^ first) & -(lanes >> (group + n) & 1);
      highs[group + n] = spot >> 32;
      lows[group + n] = (uint32_t)spot;
    }
  return others;
}

static bool draw_row(mf_launch_state *launch, const mf_spot *spots, unsigned offset, uint64_t lanes,
                     uint32_t barriers, uint32_t *values) {
  mf_lane_row highs;
  mf_lane_row lows;
  mf_spot first = mf_spot_after(spots[__builtin_ctzll(lanes)], offset);
  uint64_t others = split_spots(spots, offset, lanes, launch->wave_size, first, highs, lows);
  if (mf_has_role(first) || (first | others) % 4 || others >> MF_SPACE_SHIFT ||
      mf_style_spot(first | others) != mf_style_spot(first & ~others))
    return false;
  const mf_distribution d = *distribution_at(launch, first, MF_ANY_VALUE);
  const uint64_t seed = seed_at(launch, first, barriers);
  if (!others) {
    mf_fill_row(values, mf_free_word(launch, first, barriers, MF_ANY_VALUE), launch->wave_size);
    return true;
  }
  MF_EACH_GROUP (lane, d.is_mixture ? 0 : launch->wave_size) {
    mf_lane_group random = SPOT_HASH(seed, MF_GROUP(highs, lane), MF_GROUP(lows, lane));
    MF_MIX_32(random);
    MF_GROUP(values, lane) = DRAWN(d, random, MF_GROUP(lows, lane));
  }
  MF_EACH_WORD_BIT (lane, d.is_mixture ? lanes : 0)
    values[lane] = drawn_word(&d, seed, spots[lane] + offset);
  if (!mf_has_given_near(launch, first))
    return true;
  uint64_t fill = mf_map_get(&launch->given, mf_fill_spot(first));
  MF_EACH_WORD_BIT (lane, lanes)
    values[lane] = given_at(launch, spots[lane] + offset, fill ? (uint32_t)fill : values[lane]);
  return true;
}

MF_VECTORIZED(bool, mf_input_row, draw_row, launch->has_avx2,
              (mf_launch_state * launch, const mf_spot *spots, unsigned offset, uint64_t lanes,
               uint32_t barriers, mf_lane_row values),
              (launch, spots, offset, lanes, barriers, values))
