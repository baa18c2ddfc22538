// Putting a region's order into the function, and checking it.
#ifndef MF_PASSES_SCHEDULER_COMMIT_H
#define MF_PASSES_SCHEDULER_COMMIT_H

#include "passes/scheduler/region.h"

// Scratch state for one virtual register.
typedef struct {
  mf_lanes live;
  bool is_started; // it has a value that a write of some lanes may add to
} mf_held_reg;

// The region may be in any order before. Also brings the `undef`, `dead` and `killed` flags up to date.
// `held` has room for every virtual register.
void mf_commit_order(mf_function *f, const mf_region *region, const mf_node *order, mf_held_reg *held,
                     mf_arena *scratch);

// Fails unless `after` is a legal order of `before`. It shares nothing with the dependence graph but the
// rules of effects.h: it runs both orders, and compares the write that each lane of each operand sees.
void mf_check_order(const mf_function *f, const mf_inst *before, const mf_inst *after, uint32_t count,
                    mf_arena *scratch);

#endif
