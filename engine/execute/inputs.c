// The inputs that the ABI decides: pointers, IDs and sizes, and the lanes that a wave starts with.
#include "execute/inputs.h"

#include <sys/param.h>

#include "execute/rows.h"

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

static mf_role_kind kind_of(const mf_launch_state *launch, const mf_role *role) {
  bool is_number = role->is_guess && mf_hash_pair(launch->input->seed, role->number + 3000) % 4 == 0;
  return is_number ? MF_ANY_VALUE : role->kind;
}

static uint32_t word_of_role(mf_launch_state *launch, const mf_role *role, mf_spot spot, unsigned lane) {
  switch (kind_of(launch, role)) {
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
  uint32_t word = mf_free_word(launch, spot, 0, role->kind);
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

static mf_role role_at(const mf_abi *abi, mf_spot spot) {
  return mf_space_of(spot) == MF_IN_REGISTER ? abi->registers[(uint32_t)spot / 4] : role_in_memory(abi, spot);
}

bool mf_may_be_given(const mf_launch_state *launch, mf_spot spot) {
  mf_role role = role_at(launch->abi, spot);
  return kind_of(launch, &role) <= MF_A_DOUBLE;
}

uint32_t mf_input_word(mf_launch_state *launch, mf_spot spot, uint32_t barriers) {
  if (!mf_has_role(spot))
    return mf_free_word(launch, spot, barriers, MF_ANY_VALUE);
  mf_role role = role_at(launch->abi, spot);
  return word_of_role(launch, &role, spot,
                      mf_space_of(spot) == MF_IN_REGISTER ? spot >> 32 & (MF_MAX_LANES - 1) : 0);
}

mf_spot mf_input_vector(mf_launch_state *launch, uint32_t word, unsigned watched_lane, mf_lane_row values) {
  const mf_role *role = &launch->abi->registers[word];
  bool is_smooth = launch->abi->is_pixel_shader && launch->input->shared_bits && !role->bits &&
                   (role->kind == MF_ANY_VALUE || role->kind == MF_A_FLOAT);
  for (unsigned lane = 0; lane < launch->wave_size; lane++) {
    mf_spot spot = mf_register_spot(word, lane);
    values[lane] = is_smooth && lane % 4
                       ? mf_given_or(launch, spot,
                                     values[lane & -4U] ^ (mf_mix(spot) >> 32) >> launch->input->shared_bits)
                       : word_of_role(launch, role, spot, lane);
  }
  return mf_register_spot(word, is_smooth ? watched_lane & -4U : watched_lane);
}

// Lanes

static void choose_group(mf_launch_state *launch, unsigned wave_size) {
  const mf_abi *abi = launch->abi;
  uint64_t random = mf_hash_pair(launch->input->seed, 4000);
  uint32_t wanted = (random >> 40) % 8 ? wave_size << random % 3 : 1U << (random >> 48) % 11;
  uint32_t total = MAX(MIN(wanted, abi->largest_group), 1);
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
  mf_launch_state launch = {
      .abi = abi, .input = input, .given.arena = arena, .wave_size = wave_size, .has_avx2 = MF_HAS_AVX2};
  mf_take_givens(&launch);
  static const mf_role_kind common_kinds[] = {MF_ANY_VALUE, MF_ANY_VALUE, MF_A_FLOAT, MF_A_FLOAT,
                                              MF_AN_INTEGER};
  launch.common_kind = common_kinds[mf_hash_pair(input->seed, 6000) % MF_COUNT(common_kinds)];
  choose_group(&launch, wave_size);
  launch.lanes = launch.lanes & input->lanes ? launch.lanes & input->lanes : launch.lanes;
  return launch;
}
