#include "passes/scheduler/commit.h"

#include "ir/mutate.h"

typedef struct {
  mf_function *f;
  const mf_region *region;
  mf_held_reg *held;
  uint32_t *seen; // touches of each range so far
  bool has_moved;
  mf_held_reg physical; // stands in for them all, and is never consulted
} committer;

static mf_held_reg *held_of(committer *c, mf_reg reg) {
  return mf_is_virtual(reg) ? &c->held[reg - MF_FIRST_VREG] : &c->physical;
}

static void set_flag(mf_function *f, mf_operand operand, unsigned flag, bool on) {
  if (mf_has_flag(f, operand, flag) != on)
    mf_set_flags(f, operand, flag, on);
}

static void end_ranges(committer *c, mf_node node) {
  MF_EACH_RANGE (index, c->region, node) {
    const mf_range *range = &c->region->ranges.items[*index];
    bool is_read = c->seen[*index]++ || range->crosses[MF_TOP];
    if (is_read && c->seen[*index] == range->touches && !range->crosses[MF_BOTTOM])
      held_of(c, range->reg)->live &= ~range->lanes;
  }
}

static void start_ranges(committer *c, mf_node node) {
  MF_EACH_RANGE (index, c->region, node) {
    const mf_range *range = &c->region->ranges.items[*index];
    if (c->seen[*index] == 1 && !range->crosses[MF_TOP] && (range->touches > 1 || range->crosses[MF_BOTTOM]))
      held_of(c, range->reg)->live |= range->lanes;
  }
}

// `undef` on a write of some lanes says that the others hold nothing.
static void update_undef(committer *c, mf_inst inst) {
  MF_EACH_OPERAND (operand, c->f, inst) {
    const mf_value *value = mf_value_of(c->f, operand);
    if (!mf_is_write(value) || !mf_is_virtual(value->reg))
      continue;
    mf_held_reg *held = held_of(c, value->reg);
    if (value->subreg && c->has_moved && (held->live || !held->is_started))
      set_flag(c->f, operand, MF_UNDEF, !held->live);
    held->is_started = true;
  }
}

// The ranges do not see reads inside a bundle, so its writes can only lose `dead`.
static void update_dead_and_killed(committer *c, mf_inst inst, bool is_bundled) {
  MF_EACH_OPERAND (operand, c->f, inst) {
    const mf_value *value = mf_value_of(c->f, operand);
    if (value->flags & MF_KILLED && (c->has_moved || mf_is_virtual(value->reg)))
      mf_set_flags(c->f, operand, MF_KILLED, false);
    if (!mf_is_write(value) || !mf_is_virtual(value->reg))
      continue;
    mf_held_reg *held = held_of(c, value->reg);
    if (held->live || (!is_bundled && (c->has_moved || !value->subreg)))
      set_flag(c->f, operand, MF_DEAD, !held->live);
    held->is_started = !mf_has_flag(c->f, operand, MF_DEAD);
  }
}

static void update_flags(committer *c, const mf_node *order) {
  const mf_region *region = c->region;
  MF_EACH_ITEM (range, region->ranges)
    *held_of(c, range->reg) = (mf_held_reg){0};
  MF_EACH_ITEM (range, region->ranges)
    if (range->crosses[MF_TOP])
      *held_of(c, range->reg) = (mf_held_reg){held_of(c, range->reg)->live | range->lanes, true};
  for (uint32_t position = 0; position < region->count; position++) {
    mf_node node = order[position];
    mf_inst inst = region->nodes[node].inst;
    end_ranges(c, node);
    MF_EACH_MEMBER (member, c->f, inst)
      update_undef(c, member);
    start_ranges(c, node);
    MF_EACH_MEMBER (member, c->f, inst)
      update_dead_and_killed(c, member, mf_inst_at(c->f, inst)->next_member);
  }
}

void mf_commit_order(mf_function *f, const mf_region *region, const mf_node *order, mf_held_reg *held,
                     mf_arena *scratch) {
  committer c = {f, region, held, MF_NEW(scratch, uint32_t, region->ranges.count), false, {0}};
  mf_inst *insts = MF_NEW(scratch, mf_inst, region->count);
  mf_inst last = region->nodes[order[0]].inst;
  for (uint32_t position = 0; position < region->count; position++) {
    insts[position] = region->nodes[order[position]].inst;
    if (mf_inst_at(f, insts[position])->order < mf_inst_at(f, last)->order)
      c.has_moved = true;
    else
      last = insts[position];
  }
  if (c.has_moved)
    mf_reorder(f, mf_after(f, last), insts, region->count);
  update_flags(&c, order);
}
