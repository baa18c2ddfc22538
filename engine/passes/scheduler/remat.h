// Rematerialisation: making a cheap value where it is read, so that it holds no register on the way there.
#ifndef MF_PASSES_SCHEDULER_REMAT_H
#define MF_PASSES_SCHEDULER_REMAT_H

#include "passes/scheduler/graph.h"

typedef enum {
  MF_NOT_CHEAP,
  MF_CONSTANT,   // made from immediates alone
  MF_RECOMPUTED, // made for one reader, from registers that are live there anyway
} mf_cheapness;

// Whether the register's only definition gives the same result just before each reader, and at no cost.
mf_cheapness mf_cheapness_of(mf_function *f, const mf_liveness *liveness, mf_reg reg);

// An instruction that went to its only reader.
typedef struct {
  mf_inst inst;
  mf_place from;
} mf_remat_move;

typedef struct {
  uint32_t count; // of the values that were taken
  MF_VECTOR(mf_remat_move) moves;
} mf_remat;

// Does nothing unless it can bring every region within the limit, and takes only constants if they will do.
// If it takes any values, the regions and the liveness are out of date.
mf_remat mf_rematerialise(mf_function *f, mf_arena *scratch, const mf_regions *regions,
                          const mf_liveness *liveness, mf_pressure limit, mf_cheapness dearest);
// One of these must follow. To undo, the function must be in the order that mf_rematerialise left; constants
// stay where they are.
void mf_keep_moves(mf_function *f, const mf_remat *done);
void mf_undo_moves(mf_function *f, const mf_remat *done);

#endif
