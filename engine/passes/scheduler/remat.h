// Rematerialisation: making a cheap value where it is read, so that it holds no register on the way there.
#ifndef MF_PASSES_SCHEDULER_REMAT_H
#define MF_PASSES_SCHEDULER_REMAT_H

#include "passes/scheduler/graph.h"

// Reasons why a register's only definition gives the same result just before each reader, and at no cost.
enum {
  MF_CONSTANT = 1 << 0, // it is made from immediates alone
  MF_MOVABLE = 1 << 1,  // it has one reader, and its sources are live there anyway
};

unsigned mf_cheapness_of(mf_function *f, const mf_liveness *liveness, mf_reg reg);

// An instruction that went to its only reader.
typedef struct {
  mf_inst inst;
  mf_place from;
} mf_remat_move;

typedef struct {
  uint32_t count; // of the values that were taken
  MF_VECTOR(mf_remat_move) moves;
} mf_remat;

// Does nothing unless values that are cheap for one of the reasons can bring every region within the limit,
// and takes only constants if they will do. If it takes any values, the regions and the liveness are out of
// date.
mf_remat mf_rematerialise(mf_function *f, mf_arena *scratch, const mf_regions *regions,
                          const mf_liveness *liveness, mf_pressure limit, unsigned reasons);
// One of these must follow. To undo, the function must be in the order that mf_rematerialise left, and
// MF_MOVABLE the only reason that it was given.
void mf_keep_moves(mf_function *f, const mf_remat *done);
void mf_undo_moves(mf_function *f, const mf_remat *done);

#endif
