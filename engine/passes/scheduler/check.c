// The exact check of a new order.
#include "analysis/effects.h"
#include "passes/scheduler/commit.h"
#include "passes/scheduler/graph.h"
#include "passes/scheduler/groups.h"

// A cell is a lane of a virtual register, or a unit of the physical ones.
typedef struct {
  const mf_function *f;
  mf_arena *arena;
  mf_map writer[2]; // of each cell, so far, in the old order and in the new
  mf_map saw;       // for each operand and cell, the write that it reads in the old order
} checker;

typedef enum { OLD, NEW } version;

static _Noreturn void refuse(const checker *c, mf_inst inst, const char *why, mf_inst other) {
  mf_report(c->f->reporter, MF_ERROR, mf_inst_location(c->f, inst), "illegal schedule: %s", why);
  if (other)
    mf_report(c->f->reporter, MF_NOTE, mf_inst_location(c->f, other), "this is the other instruction");
  mf_give_up(c->f->reporter);
}

static unsigned list_cells(const mf_function *f, const mf_value *value, uint64_t cells[static 64]) {
  unsigned count = 0;
  if (mf_is_virtual(value->reg)) {
    for (mf_lanes lanes = mf_lanes_of(f, value); lanes; lanes &= lanes - 1)
      cells[count++] = mf_pair(value->reg, (uint32_t)__builtin_ctzll(lanes));
  } else if (!mf_reg_is_constant(value->reg)) {
    for (mf_target_list units = mf_reg_units(value->reg); count < units.count; count++)
      cells[count] = units.items[count];
  }
  return count;
}

typedef void visit_cell(checker *c, version v, mf_operand operand, unsigned index, uint64_t cell);

static void visit(checker *c, version v, mf_inst inst, bool (*is_wanted)(const mf_value *),
                  visit_cell *action) {
  uint64_t cells[64];
  MF_EACH_MEMBER (member, c->f, inst)
    MF_EACH_OPERAND (operand, c->f, member) {
      const mf_value *value = mf_value_of(c->f, operand);
      for (unsigned index = is_wanted(value) ? list_cells(c->f, value, cells) : 0; index--;)
        action(c, v, operand, index, cells[index]);
    }
}

static void read_cell(checker *c, version v, mf_operand operand, unsigned index, uint64_t cell) {
  uint64_t *saw = mf_map_slot(&c->saw, mf_pair(operand, index));
  uint64_t writer = mf_map_get(&c->writer[v], cell);
  if (v == NEW && *saw != writer)
    refuse(c, mf_owner_of(c->f, operand), "this instruction would read another value",
           mf_owner_of(c->f, (mf_operand)(writer ? writer : *saw)));
  *saw = writer;
}

static void write_cell(checker *c, version v, mf_operand operand, unsigned index, uint64_t cell) {
  (void)index;
  *mf_map_slot(&c->writer[v], cell) = operand;
}

static void compare_last_write(checker *c, version v, mf_operand operand, unsigned index, uint64_t cell) {
  (void)v, (void)index;
  mf_operand last = (mf_operand)mf_map_get(&c->writer[NEW], cell);
  if (mf_map_get(&c->writer[OLD], cell) == operand && last != operand && !mf_has_flag(c->f, operand, MF_DEAD))
    refuse(c, mf_owner_of(c->f, operand), "the result of this instruction would be overwritten",
           mf_owner_of(c->f, last));
}

static void execute(checker *c, version v, const mf_inst *insts, uint32_t count) {
  for (uint32_t position = 0; position < count; position++) {
    visit(c, v, insts[position], mf_is_read, read_cell);
    visit(c, v, insts[position], mf_is_write, write_cell);
  }
}

typedef struct {
  mf_inst inst;
  uint32_t old_position;
  mf_side_effect effect;
  unsigned groups, stopped;
  bool is_boundary;
} actor;

static bool may_swap(const mf_function *f, const actor *a, const actor *b) {
  if (a->is_boundary || b->is_boundary || a->groups & b->stopped || b->groups & a->stopped)
    return false;
  return !a->effect || !b->effect || !mf_must_keep_order(f, a->inst, b->inst, MF_SAME_VALUES);
}

// Sorts the new order back into the old by insertion, which meets just the pairs that changed places.
static void check_swaps(checker *c, const mf_inst *before, const mf_inst *after, uint32_t count) {
  mf_map old_positions = {.arena = c->arena};
  for (uint32_t position = 0; position < count; position++)
    *mf_map_slot(&old_positions, before[position]) = position + 1;
  actor *sorted = MF_NEW(c->arena, actor, count);
  for (uint32_t position = 0; position < count; position++) {
    mf_inst inst = after[position];
    uint64_t *old_position = mf_map_slot(&old_positions, inst);
    if (!*old_position)
      refuse(c, inst, "this instruction would be added or repeated", 0);
    actor next = {inst,
                  (uint32_t)*old_position,
                  mf_side_effect_of(c->f, inst),
                  mf_groups_of(c->f, inst),
                  mf_groups_stopped_by(c->f, inst),
                  mf_is_boundary(c->f, inst)};
    *old_position = 0;
    uint32_t at = position;
    for (; at && sorted[at - 1].old_position > next.old_position; at--) {
      if (!may_swap(c->f, &sorted[at - 1], &next))
        refuse(c, sorted[at - 1].inst, "this instruction would pass one that it must follow", inst);
      sorted[at] = sorted[at - 1];
    }
    sorted[at] = next;
  }
}

void mf_check_order(const mf_function *f, const mf_inst *before, const mf_inst *after, uint32_t count,
                    mf_arena *scratch) {
  checker c = {f, scratch, {{.arena = scratch}, {.arena = scratch}}, {.arena = scratch}};
  check_swaps(&c, before, after, count);
  execute(&c, OLD, before, count);
  execute(&c, NEW, after, count);
  for (uint32_t position = 0; position < count; position++)
    visit(&c, OLD, before[position], mf_is_write, compare_last_write);
}
