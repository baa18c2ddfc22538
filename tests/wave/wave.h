// The registers of a wave, as the files of the interpreter share them. The arena owns them.
#ifndef MF_TESTS_WAVE_WAVE_H
#define MF_TESTS_WAVE_WAVE_H

#include "tests/wave/interpreter.h"

// 32 bits of a register. A scalar has the same bits in every lane.
typedef struct {
  uint32_t lanes[MOST_LANES];
  uint64_t defined;
} word;

// The programs compute nothing wider than 64 bits.
typedef struct {
  uint64_t lanes[MOST_LANES];
  uint64_t defined;
} datum;

typedef struct {
  mf_arena *arena;
  const mf_function *f;
  unsigned size;
  uint64_t all_lanes;
  uint64_t live; // the pixels that no kill pseudo has taken
  bool implies_helpers;
  MF_VECTOR(word) words;
  mf_map word_numbers;
  word memory[SLOT_COUNT];
  trace *trace;
} wave;

static inline uint64_t lane_bit(unsigned lane) { return (uint64_t)1 << lane; }

static inline uint64_t whole_quads(uint64_t lanes) {
  lanes |= lanes >> 1;
  lanes |= lanes >> 2;
  return (lanes & 0x1111111111111111U) * 15;
}

datum uniform(uint64_t bits);
bool is_vector(const wave *w, const mf_value *value);

datum read_value(wave *w, mf_value value);
// Writes these lanes of a vector register, or all of a scalar one.
void write_value(wave *w, mf_value value, const datum *result, uint64_t lanes);

static inline uint64_t read_scalar(wave *w, mf_value value) { return read_value(w, value).lanes[0]; }
void write_scalar(wave *w, mf_value value, uint64_t bits);

static inline mf_value operand_of(const wave *w, mf_inst inst, unsigned index) {
  return *mf_value_of(w->f, mf_operand_of(w->f, inst, index));
}

uint64_t read_exec(wave *w);
void write_exec(wave *w, uint64_t lanes);
mf_value vcc_of(const wave *w);

// The outcomes for which a comparison holds. LLVM numbers its condition codes in the same way.
enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
unsigned compare_floats(uint64_t a, uint64_t b);

// False if the instruction is no arithmetic, comparison or selection that the interpreter knows.
bool compute(wave *w, mf_inst inst);

#endif
