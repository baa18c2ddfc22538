// What the analyses remember of a function, which owns it. No other folder includes this.
#ifndef MF_ANALYSIS_STATE_H
#define MF_ANALYSIS_STATE_H

#include "analysis/accesses.h"

struct mf_mark {
  mf_lanes lanes;
  uint64_t round;
};

// Lanes for each block, which can all be cleared in constant time.
typedef struct {
  MF_VECTOR(struct mf_mark) marks;
  uint64_t round;
} mf_marks;

typedef struct {
  mf_place place;
  mf_lanes lanes;
} mf_block_visit;
typedef MF_VECTOR(mf_block_visit) mf_block_visits;

// What is known of one track across blocks. Edits only note their block; the next question catches up.
typedef struct mf_memo {
  mf_track track;
  struct mf_memo *next; // of the same key
  mf_map origins;       // at the starts of blocks
  mf_ids rewritten;     // blocks whose writes changed since
  bool has_range;
  mf_map live_in, exposed; // the range
  mf_ids touched;          // blocks whose accesses changed since
  uint32_t walked;         // blocks searched for want of a range
} mf_memo;

// The first part lives until the blocks or edges change.
struct mf_analyses {
  struct {
    mf_arena *arena;
    uint64_t version;
    struct mf_flow *flow;
    struct mf_masks *masks;
    mf_map memo_of_key; // an index into `memos`, plus one
    MF_VECTOR(mf_memo *) memos;
  } cfg;

  mf_arena *reaching_arena;
  uint64_t reaching_version;
  const struct mf_reaching *reaching;
  uint64_t steps_without_graph; // questions asked, blocks searched and operands found, since it was built

  struct mf_access_trees *trees;
  MF_VECTOR(bool) is_observed; // by key, with the virtual registers after the physical keys

  // Scratch, kept so that a small question allocates nothing.
  mf_marks searched, collected, range_in, range_out, range_ended;
  mf_block_visits to_search, to_collect, to_spread;
  mf_ids range_blocks, found;
};

// With whatever a change of the CFG has outdated dropped.
struct mf_analyses *mf_analyses_of(mf_function *f);
// From now on, edits keep the key's access trees and memos true.
void mf_observe_edits(mf_function *f, uint32_t key);
mf_memo *mf_memo_of(mf_function *f, mf_track track);

void mf_clear_marks(mf_function *f, mf_marks *marks);
static inline mf_lanes mf_marked(const mf_marks *marks, mf_block block) {
  return marks->marks.items[block].round == marks->round ? marks->marks.items[block].lanes : 0;
}
// Returns those of the lanes that were not marked yet.
static inline mf_lanes mf_mark(mf_marks *marks, mf_block block, mf_lanes lanes) {
  mf_lanes old = mf_marked(marks, block);
  marks->marks.items[block] = (struct mf_mark){old | lanes, marks->round};
  return lanes & ~old;
}

#endif
