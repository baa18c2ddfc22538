#include "solver/walks.h"

void mf_add_walks(mf_run *run, uint32_t count) {
  struct mf_walk *walks = MF_NEW(run->arena, struct mf_walk, 2 * (size_t)count);
  if (run->walks)
    memcpy(walks, run->walks, run->walk_count * sizeof *walks);
  run->walks = walks;
  run->walk_count = 2 * count;
}

void mf_report_long_walk(mf_run *run, struct mf_walk *walk) {
  const mf_function *f = run->f;
  // An element of a summary runs apart from the rule that asked for it.
  uint32_t rule = run->task.rule == MF_ELEMENT_TASK ? run->author.rule : run->task.rule;
  mf_report(
      f->reporter, MF_REMARK,
      run->task.node ? mf_site_location(run->program, run->program->rules[rule].site) : f->location,
      "a walk here takes quadratic time on '%.*s', where it has passed each instruction over %d times; a "
      "limit ('within') would bound it",
      MF_TEXT_ARGS(f->name), MF_WALK_STEPS_PER_INST);
  walk->steps = INT64_MIN;
}

static void push_entry(mf_run *run, struct mf_walk *walk, mf_frontier_entry entry) {
  MF_PUSH(run->arena, walk->frontier, entry);
  mf_frontier_entry *heap = walk->frontier.items;
  uint32_t at = walk->frontier.count - 1;
  for (; at && heap[(at - 1) / 2].distance > entry.distance; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = entry;
}

static mf_frontier_entry pop_nearest(struct mf_walk *walk) {
  mf_frontier_entry *heap = walk->frontier.items;
  mf_frontier_entry nearest = heap[0];
  mf_frontier_entry last = MF_POP(walk->frontier);
  uint32_t at = 0;
  for (uint32_t child = 1; child < walk->frontier.count; at = child, child = 2 * at + 1) {
    child += child + 1 < walk->frontier.count && heap[child + 1].distance < heap[child].distance;
    if (heap[child].distance >= last.distance)
      break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  return nearest;
}

// The frontier is taken in the order of distance, but a block's own cost is not known when it is pushed. So a
// block counts as entered only when it is popped.
static void add_neighbours(mf_run *run, struct mf_walk *walk, mf_block block, int64_t distance) {
  const mf_block_data *data = mf_block_at(run->f, block);
  for (uint32_t n = 0; n < (walk->is_forward ? data->succs.count : data->preds.count); n++)
    push_entry(run, walk,
               (mf_frontier_entry){distance, 0,
                                   walk->is_forward ? data->succs.items[n].block : data->preds.items[n]});
}

// The nearest instruction of the entry's block, unless the walk has been there.
static mf_inst enter(mf_run *run, struct mf_walk *walk, mf_frontier_entry entry) {
  MF_EXTEND(run->arena, walk->entered, run->f->blocks.count);
  if (walk->entered.items[entry.block] == walk->serial)
    return 0;
  walk->entered.items[entry.block] = walk->serial;
  const mf_block_data *data = mf_block_at(run->f, entry.block);
  if (!data->first)
    add_neighbours(run, walk, entry.block, entry.distance);
  return walk->is_forward ? data->first : data->last;
}

mf_inst mf_pop_frontier(mf_run *run, struct mf_walk *walk) {
  if (walk->goes_on) {
    const mf_inst_data *data = mf_inst_at(run->f, walk->at);
    mf_frontier_entry onward = {walk->distance + walk->cost, walk->is_forward ? data->next : data->prev, 0};
    if (onward.inst)
      push_entry(run, walk, onward);
    else
      add_neighbours(run, walk, data->block, onward.distance);
  }
  walk->goes_on = false;
  while (walk->frontier.count) {
    mf_frontier_entry entry = pop_nearest(walk);
    walk->distance = entry.distance;
    if ((walk->at = entry.inst ? entry.inst : enter(run, walk, entry)))
      return walk->at;
  }
  return 0;
}
