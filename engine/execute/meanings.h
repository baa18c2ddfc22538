// The table of meanings.def: finding an opcode's row, and computing it for all lanes. All is constant.
#ifndef MF_EXECUTE_MEANINGS_H
#define MF_EXECUTE_MEANINGS_H

#include "support/text.h"

enum {
  MF_MAX_LANES = 64,
  MF_LANE_GROUP = 8, // lanes are computed in groups, of the size of the host's vectors
  MF_MAX_SOURCES = 4,
};

typedef enum {
  MF_NO_MEANING,
#define ROW(name, ...) MF_DO_##name,
#include "execute/meanings.def"
  MF_MEANING_COUNT
} mf_meaning;

typedef enum {
  MF_AS_NO,
  MF_AS_BIT,
  MF_AS_U16,
  MF_AS_I16,
  MF_AS_U24,
  MF_AS_I24,
  MF_AS_U32,
  MF_AS_I32,
  MF_AS_U64,
  MF_AS_I64,
  MF_AS_F16,
  MF_AS_F32,
  MF_AS_F64,
} mf_number_type;

static inline unsigned mf_number_bits(mf_number_type type) {
  static const uint8_t bits[] = {0, 1, 16, 16, 24, 24, 32, 32, 64, 64, 16, 32, 64};
  return bits[type];
}
static inline bool mf_is_float(mf_number_type type) { return type >= MF_AS_F16; }

// The outcomes of a comparison. LLVM numbers its condition codes in the same way.
typedef enum { MF_EQUAL = 1, MF_GREATER = 2, MF_LESS = 4, MF_UNORDERED_PAIR = 8 } mf_compare_outcome;

// Besides these, a bit for each source whose bits are only moved or combined.
enum { MF_SPOILS_UPWARD = 1 << MF_MAX_SOURCES, MF_SPOILS_HALVES = MF_SPOILS_UPWARD << 1 };

typedef struct {
  char name[sizeof "S_BITREPLICATE_B64_B32"];
  uint8_t result, sources[MF_MAX_SOURCES]; // mf_number_type
  uint8_t spoils;
  bool has_carry;
} mf_meaning_info;

extern const mf_meaning_info mf_meanings[];

// Of an opcode's name without its encoding. None if there is no row for it.
mf_meaning mf_find_meaning(const char *name);

// The fields of the MODE register, and one that says what the processor does.
enum {
  MF_MODE_ROUND_F32 = 0,
  MF_MODE_ROUND_F64 = 2,
  MF_MODE_DENORMALS_F32 = 4, // a bit to keep those of sources, and one for results
  MF_MODE_DENORMALS_F64 = 6,
  MF_MODE_DX10_CLAMP = 8,
  MF_MODE_IEEE = 9,
};

// One 32-bit word of every lane.
typedef uint32_t mf_lane_row[MF_MAX_LANES];

typedef struct {
  const uint32_t *low[MF_MAX_SOURCES], *high[MF_MAX_SOURCES];
} mf_sources;

typedef struct {
  _Alignas(32) mf_lane_row low, high, carry; // a BIT is in `carry`
} mf_results;

// `lanes` is a multiple of MF_LANE_GROUP.
void mf_evaluate(mf_meaning meaning, const mf_sources *sources, uint32_t mode, unsigned lanes,
                 mf_results *out);

// What mf_evaluate calls. By itself it does for a mode that rounds to nearest.
typedef void mf_lane_loop(const mf_sources *sources, uint32_t mode, size_t lanes, mf_results *out);
mf_lane_loop *mf_loop_of(mf_meaning meaning, bool has_avx2);

static inline uint64_t mf_lane_bit(unsigned lane) { return (uint64_t)1 << lane % MF_MAX_LANES; }
static inline uint64_t mf_low_bits(unsigned count) {
  return count < 64 ? mf_lane_bit(count) - 1 : UINT64_MAX;
}

static inline uint64_t mf_whole_quads(uint64_t lanes) {
  lanes |= lanes >> 1;
  lanes |= lanes >> 2;
  return (lanes & 0x1111111111111111U) * 15;
}

#endif
