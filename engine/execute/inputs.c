#include "execute/inputs.h"

#include <sys/param.h>

#include "execute/floats.h"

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

// The exponent is at most `highest`, and at most `range` below it.
static uint32_t modest_float(uint64_t random, int highest, unsigned range) {
  return (uint32_t)(127 + highest - (random >> 32) % range) << 23 | (random & 0x7fffff);
}

uint32_t mf_draw(mf_style style, uint64_t random, unsigned scale) {
  uint32_t small = (uint32_t)random & ((2U << scale) - 1);
  switch (style) {
  case MF_UNIT_FLOATS: return modest_float(random, -1, 3);
  case MF_MODEST_FLOATS: return modest_float(random, 4, 8) | (random >> 40 & 3 ? 0 : 1U << 31);
  case MF_MODEST_HALVES: return ((uint32_t)random & 0x8fff8fff) | 0x30003000;
  case MF_TAME_MIXTURE: return mf_draw((random >> 48) % MF_RISING_INTEGERS, random, scale);
  case MF_ZEROS_AND_ONES: return random & 1;
  case MF_SIGNED_INTEGERS: return small - (1U << scale);
  case MF_EDGE_VALUES: return edge_value(random);
  case MF_RANDOM_BITS: return (uint32_t)random;
  case MF_WILD_MIXTURE:
    return mf_draw(random >> 56 & 1   ? MF_EDGE_VALUES + (random >> 57 & 1)
                   : random >> 57 & 1 ? MF_SIGNED_INTEGERS
                                      : MF_TAME_MIXTURE,
                   random, scale);
  case MF_ALL_ONES: return UINT32_MAX;
  default: return small;
  }
}

mf_spot mf_style_spot(mf_spot spot) {
  mf_memory_space space = mf_space_of(spot);
  uint64_t region = space == MF_IN_GLOBAL     ? spot >> MF_REGION_SHIFT
                    : space == MF_IN_REGISTER ? (uint32_t)spot
                                              : 0;
  // Each of a kernel's arguments, and each symbol, has a style of its own.
  if (space == MF_IN_GLOBAL && (region == MF_REGION_KERNARG || region / MF_FIRST_SYMBOL_REGION == 1))
    region = region == MF_REGION_KERNARG ? spot : spot >> 24;
  return mf_spot_at(MF_IN_STYLE, region << 4 | space);
}

static uint64_t given_or(const mf_launch_state *launch, mf_spot spot, uint64_t otherwise) {
  uint64_t given = launch->given.count ? mf_map_get(&launch->given, spot) : 0;
  return given ? (uint32_t)given : otherwise;
}

// The style, and the scale of small integers. An integer or a float keeps to its kind, unless the input is
// wild.
static uint32_t styled_word(const mf_launch_state *launch, mf_spot spot, uint64_t random, mf_role_kind kind) {
  static const uint8_t tame[] = {MF_SMALL_INTEGERS,  MF_SMALL_INTEGERS, MF_SMALL_INTEGERS, MF_UNIT_FLOATS,
                                 MF_UNIT_FLOATS,     MF_UNIT_FLOATS,    MF_MODEST_FLOATS,  MF_MODEST_FLOATS,
                                 MF_RISING_INTEGERS, MF_MODEST_HALVES,  MF_TAME_MIXTURE,   MF_ZEROS_AND_ONES};
  static const uint8_t wild[] = {MF_SIGNED_INTEGERS, MF_EDGE_VALUES,  MF_EDGE_VALUES,  MF_RANDOM_BITS,
                                 MF_RANDOM_BITS,     MF_WILD_MIXTURE, MF_WILD_MIXTURE, MF_ALL_ONES};
  mf_spot style_spot = mf_style_spot(spot);
  uint32_t seeded = mf_hash_pair(launch->input->seed, style_spot);
  uint32_t choice = given_or(launch, style_spot, seeded);
  // Many programs want the same kind everywhere, which the regions would seldom all draw.
  if (kind == MF_ANY_VALUE && choice == seeded)
    kind = launch->common_kind;
  // Counts in memory often nest, so they are smaller than those in arguments.
  unsigned scale =
      (choice >> 8 & 255) % (choice >> 24 & 1 || spot >> MF_REGION_SHIFT == MF_REGION_KERNARG ? 10 : 5);
  // A given choice may be wild in any input.
  bool is_wild =
      launch->input->theme == MF_WILD || (choice >> 16 & 255) < (launch->input->theme == MF_MIXED ? 80 : 1);
  mf_style style = is_wild                 ? wild[choice % MF_COUNT(wild)]
                   : kind == MF_AN_INTEGER ? MF_SMALL_INTEGERS
                   : kind == MF_A_FLOAT    ? MF_UNIT_FLOATS + (choice % 3 == 0)
                                           : tame[(choice & 255) % MF_COUNT(tame)];
  if (kind == MF_A_HIGH_WORD || kind == MF_A_DOUBLE)
    return is_wild               ? mf_draw(style, random, scale)
           : kind == MF_A_DOUBLE ? 0x3fc00000 + ((uint32_t)random & 0x807fffff)
                                 : 0;
  if (style == MF_RISING_INTEGERS)
    return (uint32_t)(((spot / 4 & 0xfff) << scale) + (random & mf_low_bits(scale)));
  return mf_draw(style, random, scale);
}

// Arguments

// Some pointers lie just below a multiple of 4 GiB, so that their offsets carry. In some inputs, all those
// that may alias point into one buffer.
static uint64_t pointer_of(const mf_launch_state *launch, const mf_role *role, unsigned lane) {
  uint64_t seed = launch->input->seed;
  uint64_t random = mf_hash_pair(seed, role->number);
  bool aliases = role->may_alias && mf_hash_pair(seed, 0) % 8 == 0;
  uint64_t middle = mf_region_start(aliases ? MF_FIRST_BUFFER_REGION : role->number) + mf_region_start(1) / 2;
  return middle +
         (aliases             ? 0
          : (random >> 8) % 4 ? (random >> 32) * 256 % (1U << 30)
                              : -256ULL) +
         4096ULL * lane;
}

static uint32_t lane_id(const mf_launch_state *launch, unsigned axis, unsigned lane) {
  uint32_t id = launch->first_lane_id + lane;
  for (unsigned n = 0; n < axis; n++)
    id /= launch->group_size[n];
  return id % launch->group_size[axis];
}

static uint32_t group_id(const mf_launch_state *launch, unsigned axis) {
  uint64_t random = mf_hash_pair(launch->input->seed, axis + 1000);
  return random % 2 ? 0 : (random >> 8) % (random % 8 ? 3 : 40);
}

static uint32_t group_count(const mf_launch_state *launch, unsigned axis) {
  return group_id(launch, axis) + 1 + mf_hash_pair(launch->input->seed, axis + 2000) % 3;
}

static uint32_t word_of_role(const mf_launch_state *launch, const mf_role *role, mf_spot spot,
                             unsigned lane) {
  bool is_number = role->is_guess && mf_hash_pair(launch->input->seed, role->number + 3000) % 4 == 0;
  switch (is_number ? MF_ANY_VALUE : role->kind) {
  case MF_A_POINTER: return (uint32_t)pointer_of(launch, role, lane);
  case MF_A_POINTERS_HIGH_WORD: return pointer_of(launch, role, lane) >> 32;
  case MF_A_LOCAL_POINTER: return role->number % 8 * 0x2000 + 128 * lane;
  case MF_A_PRIVATE_POINTER:
    return (launch->abi->has_caller ? 0 : 1U << 18) + (role->number % 7 + 1) * 0x1000;
  case MF_A_CONSTANT: return role->number;
  case MF_A_PRELOADED_ARGUMENT:
    return mf_input_word(launch, mf_region_start(MF_REGION_KERNARG) + 4ULL * role->number, 0);
  case MF_LANE_IDS:
    return role->number < 3
               ? lane_id(launch, role->number, lane)
               : lane_id(launch, 0, lane) | lane_id(launch, 1, lane) << 10 | lane_id(launch, 2, lane) << 20;
  case MF_A_GROUP_ID: return group_id(launch, role->number);
  case MF_A_GROUP_COUNT: return group_count(launch, role->number);
  case MF_GROUP_SIZES:
    return launch->group_size[role->number] | (role->number ? 0 : launch->group_size[1] << 16);
  case MF_A_GRID_SIZE: return group_count(launch, role->number) * launch->group_size[role->number];
  default: break;
  }
  uint32_t word =
      given_or(launch, spot, styled_word(launch, spot, mf_hash_pair(launch->input->seed, spot), role->kind));
  unsigned unused = role->bits ? 32 - role->bits : 0;
  return role->is_signed ? (uint32_t)((int32_t)(word << unused) >> unused) : word << unused >> unused;
}

static mf_role role_in_memory(const mf_abi *abi, mf_spot spot) {
  enum { SIZES = 1, GRID = 3, SHARED_APERTURE = 16, PRIVATE_APERTURE };
  uint64_t word = spot % mf_region_start(1) / 4;
  switch (spot >> MF_REGION_SHIFT) {
  case MF_REGION_KERNARG: return word < abi->arguments.count ? abi->arguments.items[word] : (mf_role){0};
  case MF_REGION_DISPATCH:
    return word - SIZES < 2  ? (mf_role){MF_GROUP_SIZES, .number = 2 * (word - SIZES)}
           : word - GRID < 3 ? (mf_role){MF_A_GRID_SIZE, .number = word - GRID}
                             : (mf_role){0};
  case MF_REGION_QUEUE:
    return word - SHARED_APERTURE < 2
               ? (mf_role){MF_A_CONSTANT,
                           .number = word == PRIVATE_APERTURE ? MF_PRIVATE_APERTURE : MF_SHARED_APERTURE}
               : (mf_role){0};
  case MF_REGION_GOT: return (mf_role){MF_A_CONSTANT, .number = mf_symbol_address(word / 2) >> word % 2 * 32};
  default: return (mf_role){0};
  }
}

uint32_t mf_input_word(const mf_launch_state *launch, mf_spot spot, uint32_t barriers) {
  if (mf_space_of(spot) == MF_IN_REGISTER)
    return word_of_role(launch, &launch->abi->registers[(uint32_t)spot / 4], spot,
                        spot >> 32 & (MF_MAX_LANES - 1));
  if (spot < mf_region_start(MF_FIRST_BUFFER_REGION)) {
    mf_role role = role_in_memory(launch->abi, spot);
    return word_of_role(launch, &role, spot, 0);
  }
  uint64_t seed = launch->input->seed + (mf_space_of(spot) == MF_IN_LDS ? barriers : 0);
  return given_or(launch, spot, styled_word(launch, spot, mf_hash_pair(seed, spot), MF_ANY_VALUE));
}

// Lanes

static void choose_group(mf_launch_state *launch, unsigned wave_size) {
  const mf_abi *abi = launch->abi;
  uint64_t random = mf_hash_pair(launch->input->seed, 4000);
  uint32_t total = MAX(MIN(wave_size << random % 3, abi->largest_group), 1);
  uint32_t width = abi->has_second_axis ? MIN(4U << (random >> 8) % 4, total) : total;
  const uint32_t chosen[] = {width, total / width, 1};
  total = 1;
  for (unsigned axis = 0; axis < 3; axis++) {
    launch->group_size[axis] = abi->group_size[axis] ? MIN(abi->group_size[axis], 1024) : chosen[axis];
    total *= launch->group_size[axis];
  }
  launch->first_lane_id = random >> 16 & 1 ? 0 : (random >> 24) % howmany(total, wave_size) * wave_size;
  launch->lanes = mf_low_bits(abi->is_kernel ? MIN(total - launch->first_lane_id, wave_size) : wave_size);
}

mf_launch_state mf_launch_wave(mf_arena *arena, const mf_abi *abi, const mf_input *input,
                               unsigned wave_size) {
  mf_launch_state launch = {.abi = abi, .input = input, .given.arena = arena};
  MF_EACH_ITEM (given, input->given)
    *mf_map_slot(&launch.given, given->spot) = mf_pair(1, given->value);
  static const mf_role_kind common_kinds[] = {MF_ANY_VALUE, MF_ANY_VALUE, MF_A_FLOAT, MF_A_FLOAT,
                                              MF_AN_INTEGER};
  launch.common_kind = common_kinds[mf_hash_pair(input->seed, 6000) % MF_COUNT(common_kinds)];
  choose_group(&launch, wave_size);
  launch.lanes = launch.lanes & input->lanes ? launch.lanes & input->lanes : launch.lanes;
  return launch;
}
