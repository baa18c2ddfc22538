// Liveness of everything at once, for code that walks whole blocks. To ask about one register while
// editing, use analysis/values.h.
#ifndef MF_ANALYSIS_LIVENESS_H
#define MF_ANALYSIS_LIVENESS_H

#include "ir/ir.h"

// Virtual registers, lane by lane. An `undef` read reads nothing, a write of some lanes passes the others by,
// and an `undef` write ends all of them. A PHI reads its input at the end of the incoming block.
//
// The result is a snapshot in the caller's arena, made in time that is linear in the size of the function and
// of the result. Edits that change no block's live-ins, such as scheduling, leave it true.
typedef struct mf_liveness mf_liveness;

// In rising order of register.
typedef struct {
  const mf_live_in *items;
  uint32_t count;
} mf_live_list;

// NULL if so many values cross so many blocks that the lists would outgrow the function many times over.
const mf_liveness *mf_compute_liveness(mf_function *f, mf_arena *arena);
mf_live_list mf_live_at_start(const mf_liveness *liveness, mf_block block);
mf_live_list mf_live_at_end(const mf_liveness *liveness, mf_block block);
// In logarithmic time.
mf_lanes mf_lanes_in(mf_live_list list, mf_reg vreg);

// Physical registers, as the live-in lists of blocks give them. A register is in the set with all of its
// parts. Start with (mf_live_regs){.arena = arena}; the arena owns what it holds.
typedef struct {
  mf_arena *arena;
  mf_ids regs, leaving;
  uint16_t *positions; // of each register in `regs`, from 1
  uint64_t *has_unit;
  uint16_t *tuples_over; // how many of `regs` that are wider than 32 bits hold each unit
} mf_live_regs;

void mf_clear_live_regs(mf_live_regs *live);

// Those that the block's successors list.
void mf_add_live_outs(mf_live_regs *live, const mf_function *f, mf_block block);
// From after the instruction or bundle to before it.
void mf_step_backward(mf_live_regs *live, const mf_function *f, mf_inst inst);
// Appends what a live-in list would name: the unreserved registers that are part of no larger one in the set.
void mf_outermost_live_regs(const mf_live_regs *live, const mf_function *f, mf_arena *arena, mf_ids *regs);

#endif
