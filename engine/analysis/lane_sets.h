// Names for sets of a wave's lanes, and what is known of them without knowing their members. They form a tree
// in which each set lies within its parent. No other folder includes this.
#ifndef MF_ANALYSIS_LANE_SETS_H
#define MF_ANALYSIS_LANE_SETS_H

#include "support/vector.h"
#include "target/mask_opcodes.h"

typedef uint32_t mf_lane_set;

enum { MF_WHOLE_WAVE };

typedef struct {
  mf_lane_set parent, jump; // a jump is a farther ancestor, which makes a climb logarithmic (Myers)
  uint32_t depth;
  mf_lane_set rest, whole; // if it has a `rest`, the two share no lane and together make up `whole`
} mf_lane_set_data;

typedef struct {
  mf_arena *arena;
  MF_VECTOR(mf_lane_set_data) sets;
} mf_lane_sets;

mf_lane_sets mf_new_lane_sets(mf_arena *arena);

// A new name for some of the lanes of `parent`.
mf_lane_set mf_some_lanes_of(mf_lane_sets *all, mf_lane_set parent);
// The lanes of its parent that it lacks.
mf_lane_set mf_other_lanes(mf_lane_sets *all, mf_lane_set set);
void mf_pair_lane_sets(mf_lane_sets *all, mf_lane_set a, mf_lane_set b, mf_lane_set whole);

bool mf_lanes_lie_within(const mf_lane_sets *all, mf_lane_set inner, mf_lane_set outer);
// The smallest named set that holds both.
mf_lane_set mf_lanes_around(const mf_lane_sets *all, mf_lane_set a, mf_lane_set b);

// For the operations from MF_MASK_MOVE to MF_MASK_XOR. An intersection is known to lie within `a`.
mf_lane_set mf_combine_lanes(mf_lane_sets *all, mf_mask_operation operation, mf_lane_set a, mf_lane_set b);

#endif
