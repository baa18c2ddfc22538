// The walks of `x before y` and `x after y`: Dijkstra's search, over runs of instructions. Each instruction
// comes once, at its least distance, and the nearest come first. Nothing is edited while one is under way.
#ifndef MF_SOLVER_WALKS_H
#define MF_SOLVER_WALKS_H

#include "solver/state.h"

// A place from which the search is still to go on.
typedef struct {
  int64_t distance;
  uint32_t inst, block; // a run that was interrupted there or, with no instruction, the whole block
} mf_frontier_entry;

// No walk of a spec can start again before it is over, so each has one of these for the whole run.
struct mf_walk {
  mf_inst start, at;
  bool is_forward;
  bool goes_on; // past `at`, which costs `cost`
  int64_t distance, cost, limit;
  MF_VECTOR(mf_frontier_entry) frontier; // a heap
  int64_t steps;                         // of all its runs, until that has been reported
  uint32_t serial;
  mf_ids entered; // for each block, the `serial` of the last time that this walk did
};

// Past this many steps in one function, a walk without a limit is taken to be quadratic.
enum { MF_FREE_WALK_STEPS = 1 << 20, MF_WALK_STEPS_PER_INST = 256 };

void mf_add_walks(mf_run *run, uint32_t count);
void mf_report_long_walk(mf_run *run, struct mf_walk *walk);
// Leaves the run of instructions at hand, and goes on from the nearest entry of the frontier.
mf_inst mf_pop_frontier(mf_run *run, struct mf_walk *walk);

// A walk is known by its number, from 1.
static inline struct mf_walk *mf_walk_at(const mf_run *run, uint32_t number) {
  return &run->walks[number - 1];
}

static inline uint32_t mf_start_walk(mf_run *run, uint32_t number, bool is_forward, mf_inst start,
                                     int64_t limit) {
  if (number > run->walk_count)
    mf_add_walks(run, number);
  struct mf_walk *walk = mf_walk_at(run, number);
  if (limit == INT64_MAX &&
      walk->steps > MF_FREE_WALK_STEPS + (MF_WALK_STEPS_PER_INST * (int64_t)run->f->insts.count))
    mf_report_long_walk(run, walk);
  walk->start = walk->at = start;
  walk->is_forward = is_forward;
  walk->goes_on = mf_is_placed(run->f, start);
  walk->distance = walk->cost = 0;
  walk->limit = limit;
  walk->frontier.count = 0;
  walk->serial++;
  return number;
}

// A path that comes round to the start has nothing new beyond it.
static inline bool mf_walk_past(struct mf_walk *walk, int64_t cost) {
  walk->goes_on = walk->at != walk->start;
  walk->cost = cost > 0 ? cost : 0;
  return true;
}

static inline mf_inst mf_next_walked(mf_run *run, uint32_t number) {
  struct mf_walk *walk = mf_walk_at(run, number);
  walk->steps++;
  walk->goes_on &= walk->cost < walk->limit - walk->distance;
  if (walk->frontier.count)
    return mf_pop_frontier(run, walk);
  if (!walk->goes_on)
    return 0;
  mf_inst next = walk->is_forward ? mf_inst_at(run->f, walk->at)->next : mf_inst_at(run->f, walk->at)->prev;
  if (!next)
    return mf_pop_frontier(run, walk);
  walk->distance += walk->cost;
  walk->goes_on = false;
  return walk->at = next;
}

#endif
