// Where things are in the memory of a wave that is run.
#ifndef MF_EXECUTE_LAYOUT_H
#define MF_EXECUTE_LAYOUT_H

#include "target/target.h"

// A spot is a byte of any space: the space, above an address. In the spaces that each lane has for itself,
// the lane is above the low 32 bits. Inputs and results are spots too.
typedef uint64_t mf_spot;

typedef enum {
  MF_IN_GLOBAL,
  MF_IN_LDS,
  MF_IN_GDS,
  MF_IN_IMAGE,
  MF_IN_SCRATCH,
  MF_IN_EXPORT,
  MF_IN_RESULT,
  MF_IN_HISTORY,
  MF_IN_REGISTER, // as it is at the start, by its word
  MF_IN_FUNCTION, // the value of an uninterpreted one: its name, above a hash of its arguments
  MF_IN_STYLE,    // of a region's values
  MF_IN_FILL,     // one value for a whole region
} mf_memory_space;

enum { MF_SPACE_SHIFT = 58 };

static inline mf_spot mf_spot_at(mf_memory_space space, uint64_t address) {
  return (uint64_t)space << MF_SPACE_SHIFT | (address & (((uint64_t)1 << MF_SPACE_SHIFT) - 1));
}
static inline mf_spot mf_lane_spot(mf_memory_space space, unsigned lane, uint32_t address) {
  return mf_spot_at(space, (uint64_t)lane << 32 | address);
}
static inline mf_memory_space mf_space_of(mf_spot spot) { return spot >> MF_SPACE_SHIFT; }

// It wraps around within its space.
static inline mf_spot mf_spot_after(mf_spot spot, uint64_t bytes) {
  return mf_spot_at(mf_space_of(spot), spot + bytes);
}

// Global memory is cut into regions, further apart than a 32-bit index reaches.
enum {
  MF_REGION_SHIFT = 38,
  MF_REGION_KERNARG = 1,
  MF_REGION_IMPLICIT_ARGS,
  MF_REGION_DISPATCH,
  MF_REGION_QUEUE,
  MF_REGION_GOT,
  MF_FIRST_BUFFER_REGION = 8,
  MF_FIRST_SYMBOL_REGION = 256,
};

static inline uint64_t mf_region_start(uint64_t region) { return region << MF_REGION_SHIFT; }

// A symbol's number is a hash of its name, and also its index in the GOT.
static inline uint32_t mf_symbol_number(mf_text name) { return mf_text_hash(name) & 0x3fffff; }
static inline uint64_t mf_symbol_address(uint32_t number) {
  return mf_region_start(MF_FIRST_SYMBOL_REGION) + ((uint64_t)number << 24);
}

// The high words of the flat addresses of LDS and of scratch.
enum { MF_SHARED_APERTURE = 0x10000, MF_PRIVATE_APERTURE = 0x20000 };

// In a lane's scratch, what lies below this belongs to the callers of a function that has any.
enum { MF_CALLERS_STACK = 0x8000, MF_LARGEST_STACK = 1 << 22 };

// The shift from a lane's address in scratch to the stack pointer, which without flat scratch counts the
// bytes of a whole wave.
static inline unsigned mf_scratch_scale(const mf_subtarget *subtarget) {
  bool is_flat = mf_has_feature(subtarget, MF_FEATURE_architected_flat_scratch) ||
                 (mf_has_feature(subtarget, MF_FEATURE_enable_flat_scratch) && subtarget->generation >= 9);
  return is_flat ? 0 : __builtin_ctz(subtarget->wave_size);
}

#endif
