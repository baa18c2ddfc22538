// A function, and those that it calls, decoded for running: a list of micro-operations on numbered words.
// Encodings, modifiers, pseudos and PHIs are gone. The arena owns it, and the functions must not change.
#ifndef MF_EXECUTE_EXECUTABLE_H
#define MF_EXECUTE_EXECUTABLE_H

#include "execute/meanings.h"
#include "mir/memory.h"
#include "mir/mir.h"

// A word is 32 bits in each lane; a scalar has the same bits in all. A physical register has the words of its
// units, so their numbers are the same in every executable.
enum {
  MF_WORD_ZERO,
  MF_PHYSICAL_WORDS = (MF_UNIT_COUNT + 1) / 2,
  MF_WORD_LIVE = MF_PHYSICAL_WORDS,      // two words: the lanes that are no helpers, and were not killed
  MF_WORD_STACK_SKEW = MF_WORD_LIVE + 2, // a gap before each frame that is not laid out yet
  MF_FIRST_FREE_WORD,
};

static inline uint32_t mf_word_of_reg(mf_reg reg) { return mf_reg_infos[reg].first_unit / 2; }

enum {
  MF_SLOT_VECTOR = 1 << 0,
  MF_SLOT_VIRTUAL = 1 << 1,
  // Of a source.
  MF_SLOT_NEG = 1 << 2,
  MF_SLOT_ABS = 1 << 3,
  MF_SLOT_SEXT = 1 << 4, // also of a result
  // Of a result that is part of a word. The other bits become 0, unless
  MF_SLOT_KEEP = 1 << 5,  // they stay,
  MF_SLOT_SPOIL = 1 << 6, // and LLVM takes them for undefined.
  // A mask of which only the bits of active lanes are written: the class vreg_1.
  MF_SLOT_BOOLEANS = 1 << 7,
};

// Where an operand is. Words beyond `count` read as 0, and are not written.
typedef struct {
  uint32_t word;
  uint8_t count, flags;
  uint8_t shift, bits; // a part of the word, unless `bits` is 0
} mf_slot;

static inline bool mf_is_vector(mf_slot slot) { return slot.flags & MF_SLOT_VECTOR; }

typedef enum {
  MF_UOP_COMPUTE, // results: the value, and the carry or the outcome of a compare
  MF_UOP_COPY,
  MF_UOP_UNDEFINE,
  MF_UOP_READ_INDEXED,  // sources: the registers, and the index
  MF_UOP_WRITE_INDEXED, // sources: the value, and the index
  MF_UOP_SHUFFLE,       // sources: the value, and what picks the lane
  MF_UOP_READ_LANE,     // with no second source, the first active one
  MF_UOP_WRITE_LANE,
  MF_UOP_LOAD, // see mf_address for the sources
  MF_UOP_STORE,
  MF_UOP_ATOMIC,
  MF_UOP_UNINTERPRETED,
  MF_UOP_BARRIER,
  MF_UOP_FENCE,
  MF_UOP_MESSAGE,
  MF_UOP_JUMP, // `offset` is the block that it goes to
  MF_UOP_JUMP_IF_ZERO,
  MF_UOP_JUMP_UNLESS_ZERO,
  MF_UOP_CALL,
  MF_UOP_TAIL_CALL,
  MF_UOP_RETURN, // its results are `number` of the executable's `returned`, from `offset` on
  MF_UOP_END,
  MF_UOP_UNREACHABLE,
  MF_UOP_UNKNOWN,
} mf_uop_kind;

// The lanes in which an operation works.
typedef enum {
  MF_ON_ACTIVE,
  MF_ON_ALL,
  MF_ON_QUADS,    // those that have an active lane
  MF_ON_SHUFFLED, // those to which the last shuffle gave a value
  MF_ON_SCALARS,
} mf_lane_choice;

typedef enum { MF_DPP, MF_DPP8, MF_SWIZZLE, MF_GATHER, MF_SCATTER, MF_ROW, MF_OTHER_ROW, MF_XOR } mf_shuffle;
enum {
  MF_FETCH_INACTIVE = 1 << 8,
  MF_BOUND_CTRL = 1 << 9
}; // in a shuffle's `offset`, above two masks of DPP

// The sources of an access.
enum { MF_ADDRESS, MF_BASE, MF_SCALAR_OFFSET, MF_DATA };
typedef enum {
  MF_AT_GLOBAL,
  MF_AT_FLAT,
  MF_AT_LDS,
  MF_AT_GDS,
  MF_AT_SCRATCH, // the scalar offset is a whole wave's
  MF_AT_BUFFER,  // the base is a descriptor
  MF_AT_INDEXED_BUFFER,
  MF_AT_BUFFER_64,
  MF_AT_IMAGE, // the address is a hash of the descriptor and the coordinates
  MF_AT_EXPORT,
} mf_address;

// An uninterpreted function of its first two sources, in these lanes, and of its third in its own lane.
typedef enum { MF_OF_LANE, MF_OF_QUAD, MF_OF_WAVE, MF_OF_ADDRESS } mf_reach;

typedef struct {
  uint8_t kind, lanes;
  uint8_t variety;   // an mf_shuffle, an mf_address or an mf_reach
  bool is_first : 1; // of its instruction
  bool is_volatile : 1, is_invariant : 1;
  bool may_join_conditions : 1; // it is a scalar AND or OR of the size of a mask
  bool is_simple : 1; // a copy, or a computation with plain sources, that does no more than write whole words
  bool has_plain_sources : 1; // each is one whole word, with no modifier
  uint16_t meaning;
  uint16_t bytes;  // of an access
  uint32_t number; // the target of a jump, the pattern of a shuffle, the name of an uninterpreted function
  int32_t offset;
  uint32_t flags; // of the instruction, where they apply to this operation
  uint32_t origin;
  mf_slot results[2], sources[MF_MAX_SOURCES];
} mf_uop;

// An instruction, and its first operation or, if it has none, the next of its block.
typedef struct {
  const mf_function *f;
  mf_inst inst;
  uint32_t first_uop;
} mf_uop_origin;

typedef struct {
  const mf_function *f;
  uint64_t address;
  uint32_t first_uop;
  bool has_own_words; // so that it cannot be active twice
} mf_procedure;

typedef struct {
  uint32_t start, end;
} mf_extent;

typedef struct {
  uint32_t value;
  bool is_constant, is_vector;
} mf_word_info;

typedef struct {
  MF_VECTOR(mf_uop) uops;
  MF_VECTOR(mf_uop_origin) origins;
  MF_VECTOR(mf_procedure) procedures; // the function itself comes first
  MF_VECTOR(mf_word_info) words;
  MF_VECTOR(mf_slot) returned;
  MF_VECTOR(mf_extent) objects; // on the function's own stack, from the start of its frame
  uint32_t frame_size;          // beyond it, only calls and dynamic objects have business
  bool has_open_frame;
  bool has_loose_frame; // some stack objects have no addresses yet
  uint32_t inst_count;  // of the function itself; its origins come first
  unsigned wave_size;
  bool implies_helpers; // si-wqm has yet to run: whole quads are active, and helper lanes store nothing
  bool has_explicit_helpers;
  bool needs_whole_wave;  // it has a matrix product, which is undefined unless all lanes are on
  bool sees_lanes;        // a result can depend on which other lanes are active
  uint64_t uninterpreted; // a hash of the set of its uninterpreted functions
} mf_executable;

typedef enum { MF_GUESS_HELPERS, MF_IMPLIED_HELPERS, MF_EXPLICIT_HELPERS } mf_helper_lanes;

// It never fails on an instruction: one that has no meaning becomes MF_UOP_UNKNOWN.
const mf_executable *mf_decode(mf_arena *arena, const mf_function *f, mf_helper_lanes helpers);

static inline const mf_function *mf_function_of(const mf_executable *x) { return x->procedures.items[0].f; }
static inline const mf_uop_origin *mf_origin_of(const mf_executable *x, const mf_uop *uop) {
  return &x->origins.items[uop->origin];
}

#endif
