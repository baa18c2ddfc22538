// What a wave starts with: its lanes, its registers and its memory, all as a function of a seed.
#ifndef MF_EXECUTE_INPUTS_H
#define MF_EXECUTE_INPUTS_H

#include "execute/executable.h"
#include "execute/layout.h"

// Kinds of values. Each region of memory, and each argument, draws its own.
typedef enum {
  MF_SMALL_INTEGERS,
  MF_UNIT_FLOATS,
  MF_MODEST_FLOATS,
  MF_RISING_INTEGERS, // with the address, as the offsets of a table do
  MF_MODEST_HALVES,
  MF_TAME_MIXTURE,
  MF_ZEROS_AND_ONES,
  MF_TAME_STYLE_COUNT,
  MF_SIGNED_INTEGERS = MF_TAME_STYLE_COUNT,
  MF_EDGE_VALUES,
  MF_RANDOM_BITS,
  MF_WILD_MIXTURE,
  MF_ALL_ONES,
  MF_STYLE_COUNT
} mf_style;

// Tame values keep most programs defined. Wild ones find the edges.
typedef enum { MF_TAME, MF_MIXED, MF_WILD } mf_theme;

typedef struct {
  mf_spot spot;
  uint32_t value;
} mf_given;

typedef MF_VECTOR(mf_given) mf_givens;

// A compare that gives this outcome the first few times, whatever its sources are.
typedef struct {
  mf_inst inst;
  bool outcome;
} mf_forced;

typedef struct {
  uint64_t seed;
  uint64_t lanes; // of which the wave takes those that it has
  mf_theme theme;
  uint8_t watched_lane; // the one that a tape follows, if it is on; or else the first that is
  // How many high bits the lanes of a quad have in common in their registers, as neighbouring pixels do.
  uint8_t shared_bits;
  uint32_t extra_steps; // that the validator allows it, beyond its usual limit
  mf_givens given;      // in place of what the seed gives; a later one holds
  MF_VECTOR(mf_forced) forced;
} mf_input;

// What the ABI puts into a word of a register or of a kernel's arguments.
typedef enum {
  MF_ANY_VALUE,
  MF_AN_INTEGER,
  MF_A_HIGH_WORD, // of an integer
  MF_A_FLOAT,
  MF_A_DOUBLE, // its high word
  MF_A_POINTER,
  MF_A_POINTERS_HIGH_WORD,
  MF_A_LOCAL_POINTER,
  MF_A_PRIVATE_POINTER,
  MF_A_CONSTANT,
  MF_A_PRELOADED_ARGUMENT,
  MF_LANE_IDS, // `number` is one axis, or 3 for all three in fields of ten bits
  MF_A_GROUP_ID,
  MF_A_GROUP_COUNT,
  MF_GROUP_SIZES, // of the axis `number`, and the next in the high half
  MF_A_GRID_SIZE,
} mf_role_kind;

typedef struct {
  uint8_t kind;
  uint8_t bits; // of an integer that is extended to its word, if it is
  bool is_signed;
  bool is_guess, may_alias; // of a pointer
  bool is_defined;
  uint32_t number; // a constant, or the region of a pointer
} mf_role;

// Both sides of a comparison share one, so that they start alike.
typedef struct {
  mf_role registers[MF_PHYSICAL_WORDS];
  MF_VECTOR(mf_role) arguments; // of a kernel, with the implicit ones
  uint32_t implicit_start;      // among them
  uint32_t group_size[3];       // 0 if it is free
  uint32_t largest_group;
  bool has_second_axis, is_kernel, is_pixel_shader, has_caller;
  uint32_t own_stack; // where the scratch that no caller sees starts
  uint32_t lds_size;  // or 0 if it is not known
} mf_abi;

const mf_abi *mf_abi_of(mf_arena *arena, const mf_function *f);

// The values of a style are `base + (random & mask)`, with more terms for some. A mixture has no such form.
typedef struct {
  uint32_t base, mask;
  uint32_t sign;  // a bit that is set a quarter of the time
  uint32_t slope; // from one word of memory to the next
  uint8_t style, scale;
  bool is_mixture;
} mf_distribution;

// An input, made ready for one run.
typedef struct {
  const mf_abi *abi;
  const mf_input *input;
  mf_map given;
  uint64_t given_regions; // a Bloom filter
  unsigned wave_size;
  bool has_avx2;
  uint32_t group_size[3], first_lane_id;
  uint64_t lanes;
  mf_role_kind common_kind; // of the words whose kind is not known
  // The last few that were worked out.
  struct {
    mf_spot style_spot;
    mf_distribution distribution;
  } cache[32];
} mf_launch_state;

mf_launch_state mf_launch_wave(mf_arena *arena, const mf_abi *abi, const mf_input *input, unsigned wave_size);
// The word at an aligned spot that nothing has written. What other waves keep in LDS changes at each barrier.
uint32_t mf_input_word(mf_launch_state *launch, mf_spot spot, uint32_t barriers);
// What a vector register starts with. Returns the spot that decides the watched lane's value.
mf_spot mf_input_vector(mf_launch_state *launch, uint32_t word, unsigned watched_lane, mf_lane_row values);

// False where the ABI decides, as for a pointer or a lane's ID.
bool mf_may_be_given(const mf_launch_state *launch, mf_spot spot);
// Whether the ABI may have a say about it.
static inline bool mf_has_role(mf_spot spot) {
  return mf_space_of(spot) == MF_IN_REGISTER || spot < mf_region_start(MF_FIRST_BUFFER_REGION);
}

// values.c

// The word at a spot that the ABI leaves free.
uint32_t mf_free_word(mf_launch_state *launch, mf_spot spot, uint32_t barriers, mf_role_kind kind);
// The same for the words at `offset` from these lanes' spots; other lanes get anything. False, with nothing
// done, unless the words are aligned and lie in one region that has no roles.
bool mf_input_row(mf_launch_state *launch, const mf_spot *spots, unsigned offset, uint64_t lanes,
                  uint32_t barriers, mf_lane_row values);

void mf_take_givens(mf_launch_state *launch);
// False if nothing in its region is given.
bool mf_has_given_near(const mf_launch_state *launch, mf_spot spot);
// The value that is given for the spot, or for its whole region.
uint32_t mf_given_or(const mf_launch_state *launch, mf_spot spot, uint32_t otherwise);
// The spot whose given value would choose the style of this one's region, and the one that would fill it.
mf_spot mf_style_spot(mf_spot spot);
static inline mf_spot mf_fill_spot(mf_spot spot) { return mf_spot_at(MF_IN_FILL, mf_style_spot(spot)); }

// A bit that all spots of a region have in common.
static inline uint64_t mf_region_bit(mf_spot spot) {
  return mf_lane_bit(mf_mix(spot >> MF_REGION_SHIFT) >> 58);
}

// `random` is well mixed. `scale` says how large the small integers are.
uint32_t mf_draw(mf_style style, uint64_t random, unsigned scale);

static inline uint64_t mf_hash_pair(uint64_t a, uint64_t b) {
  return mf_mix(mf_mix(a) + b * 0xd6e8feb86659fd93U + 1);
}

static inline mf_spot mf_register_spot(uint32_t word, unsigned lane) {
  return mf_lane_spot(MF_IN_REGISTER, lane, 4 * word);
}

#endif
