// The state behind analysis/active_lanes.h, which lasts until the CFG changes. No other folder includes this.
//
// Blocks are evaluated in the order of their ranks, only as far as questions reach. An edit of a mask takes
// that back to the edit's block, or to the outermost loop around it.
#ifndef MF_ANALYSIS_MASKS_H
#define MF_ANALYSIS_MASKS_H

#include "analysis/accesses.h"
#include "analysis/lane_sets.h"

// A killed lane never comes back, so it drops out of every set, and kills are only counted.
typedef struct {
  mf_lane_set on;
  mf_lane_set unmasked; // any lane of this set whose path comes here is on
  uint32_t killed;      // a name for the lanes that are killed by now
} mf_exec_state;

typedef struct {
  mf_inst inst;
  mf_exec_state after;
} mf_exec_change;

// What a loop's back edges do to the lanes that entered it, from best to worst.
typedef enum { MF_LOOP_KEEPS, MF_LOOP_LOSES, MF_LOOP_MASKS, MF_LOOP_SCRAMBLES } mf_loop_effect;

typedef struct {
  mf_exec_state at_start;
  uint32_t first_change, change_count;
  uint32_t evaluation; // differs each time that the block is evaluated

  // If a branch on $exec follows a change that turns lanes off, those lanes leave by another edge.
  bool parts_lanes, off_lanes_jump;
  mf_block target;
  mf_lane_set unmasked_beyond; // on the edge of the lanes that stay on

  mf_exec_state entering; // the loop, of which this is the header
  mf_loop_effect loop_effect;
  bool loop_kills;
} mf_block_masks;

typedef struct {
  mf_lane_set unmasked;   // where $exec last held the set; none if it never did
  bool masks_for_a_while; // lanes outside it are masked, and are turned on later
} mf_set_use;

typedef struct mf_masks {
  mf_function *f;
  mf_arena *arena;
  mf_lane_sets all;
  mf_lane_set at_entry;
  MF_VECTOR(mf_set_use) uses; // by set
  mf_block_masks *blocks;
  mf_block *by_rank;
  uint32_t next_rank, end_rank;
  uint32_t names; // given so far, to evaluations and to killed lanes
  MF_VECTOR(mf_exec_change) changes;
  mf_map values;   // from a definition to its block's evaluation and its set
  mf_map followed; // from a key to the parts of it whose definitions were looked up
  mf_map masked;   // from a key to the parts of it that are written while some lanes are masked
} mf_masks;

// exec_flow.c

mf_masks *mf_masks_of(mf_function *f);
// Evaluates the blocks as far as the place, and gives the state there.
mf_exec_state mf_evaluate_up_to(mf_masks *m, mf_place place);
void mf_evaluate_all(mf_masks *m);
// The block must have been evaluated up to the place.
mf_exec_state mf_exec_state_at(const mf_masks *m, mf_place place);

// masks.c

bool mf_is_whole_exec(const mf_function *f, mf_reg reg);
// The set that a source holds, as a lane mask.
mf_lane_set mf_lanes_read(mf_masks *m, mf_operand source);
// What is on after an instruction that changes $exec. It also names the mask that the instruction saves.
mf_lane_set mf_lanes_after(mf_masks *m, mf_inst inst, mf_exec_state before);

static inline mf_set_use *mf_use_of_set(mf_masks *m, mf_lane_set set) {
  MF_EXTEND(m->arena, m->uses, (size_t)set + 1);
  return &m->uses.items[set];
}

#endif
