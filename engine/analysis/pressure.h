// Register pressure: how much of each file of registers is taken.
#ifndef MF_ANALYSIS_PRESSURE_H
#define MF_ANALYSIS_PRESSURE_H

#include "ir/ir.h"

typedef enum { MF_SGPRS, MF_VGPRS, MF_AGPRS, MF_FILE_COUNT } mf_file;

enum { MF_LANES_PER_REG = 2 };

// In 16-bit lanes.
typedef struct {
  int32_t of[MF_FILE_COUNT];
} mf_pressure;

mf_file mf_file_of(mf_class class);
// One that the allocator could give to a virtual register, such as an argument's. $vcc is too often implied.
bool mf_is_ordinary_physical(const mf_function *f, mf_reg reg);

static inline int32_t mf_whole_registers(int32_t lanes) {
  return (lanes + MF_LANES_PER_REG - 1) / MF_LANES_PER_REG;
}

static inline int32_t mf_greater(int32_t a, int32_t b) { return a > b ? a : b; }
static inline int32_t mf_lesser(int32_t a, int32_t b) { return a < b ? a : b; }

static inline mf_pressure mf_pressure_sum(mf_pressure a, mf_pressure b) {
  for (int file = 0; file < MF_FILE_COUNT; file++)
    a.of[file] += b.of[file];
  return a;
}

static inline mf_pressure mf_pressure_max(mf_pressure a, mf_pressure b) {
  for (int file = 0; file < MF_FILE_COUNT; file++)
    a.of[file] = mf_greater(a.of[file], b.of[file]);
  return a;
}

static inline bool mf_pressure_within(mf_pressure pressure, mf_pressure limit) {
  bool is_within = true;
  for (int file = 0; file < MF_FILE_COUNT; file++)
    is_within &= pressure.of[file] <= limit.of[file];
  return is_within;
}

// The pressure of virtual and ordinary physical registers, throughout a function. It is a snapshot in the
// caller's arena, which any edit outdates.
typedef struct mf_pressure_map mf_pressure_map;

// NULL where mf_compute_liveness is.
mf_pressure_map *mf_map_pressure(mf_function *f, mf_arena *arena);
mf_pressure mf_pressure_at(const mf_pressure_map *map, mf_place place);
// A dead result needs a register for a moment, and an early one cannot take the place of a source.
mf_pressure mf_pressure_during(const mf_pressure_map *map, mf_inst inst);

// These step back to the place: from the last that was asked about if they can, and else from the block's
// end.
mf_lanes mf_lanes_live_at(mf_pressure_map *map, mf_reg reg, mf_place place);
// In rising order. Physical ones are as a list of live-ins would name them.
void mf_list_live_regs(mf_pressure_map *map, mf_place place, mf_arena *arena, mf_ids *regs);

#endif
