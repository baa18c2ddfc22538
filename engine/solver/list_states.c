// Lists what the states hold, for an observer.
#include "solver/states.h"
#include "support/bitset.h"

typedef struct {
  mf_run *run;
  uint32_t state;
  mf_inst inst;
  void (*visit)(void *data, const mf_state_value *value);
  void *data;
} state_walk;

static void offer(const state_walk *walk, uint32_t node) {
  MF_EACH_WORD_BIT (key, mf_state_keys(walk->run, walk->state, node)) {
    const uint64_t keys = UINT64_C(1) << key;
    const mf_holding held = mf_joined_holding(walk->run, walk->state, node, keys);
    walk->visit(walk->data, &(mf_state_value){walk->state, node, keys, held.value, held.rule, held.origin});
  }
}

static bool hold_the_same(const state_walk *walk, mf_reg a, mf_reg b) {
  const uint64_t keys = mf_state_keys(walk->run, walk->state, a);
  if (keys != mf_state_keys(walk->run, walk->state, b))
    return false;
  MF_EACH_WORD_BIT (key, keys) {
    const mf_holding first = mf_joined_holding(walk->run, walk->state, a, UINT64_C(1) << key);
    const mf_holding second = mf_joined_holding(walk->run, walk->state, b, UINT64_C(1) << key);
    if (first.value != second.value || first.origin != second.origin)
      return false;
  }
  return true;
}

// The widest register that starts with this one, and whose units all hold what it does.
static mf_reg widest_alike(const state_walk *walk, mf_reg narrowest) {
  const mf_unit first = mf_reg_infos[narrowest].first_unit;
  const mf_target_list regs = mf_regs_starting_at(first);
  mf_reg widest = narrowest;
  for (uint32_t n = 0, units = 1; n < regs.count; widest = regs.items[n++])
    for (; units < mf_reg_infos[regs.items[n]].unit_count; units++)
      if (!hold_the_same(walk, narrowest, mf_regs_starting_at((mf_unit)(first + units)).items[0]))
        return widest;
  return widest;
}

static void offer_holders(const state_walk *walk) {
  const bool is_of_registers = walk->run->program->states[walk->state].node == MF_TYPE_REG;
  mf_list_holders(walk->run, walk->state, &walk->run->shown_nodes);
  uint32_t next_unit = 0;
  MF_EACH_ITEM (holder, walk->run->shown_nodes)
    if (!is_of_registers || mf_is_virtual(*holder)) {
      offer(walk, *holder);
    } else if (mf_reg_infos[*holder].first_unit >= next_unit) {
      const mf_reg reg = widest_alike(walk, *holder);
      next_unit = mf_reg_infos[reg].first_unit + mf_reg_infos[reg].unit_count;
      offer(walk, reg);
    }
}

static void offer_operands(const state_walk *walk, bool wants_registers) {
  const mf_function *f = walk->run->f;
  mf_ids *nodes = &walk->run->shown_nodes;
  nodes->count = 0;
  MF_EACH_MEMBER (member, f, walk->inst)
    MF_EACH_OPERAND (operand, f, member)
      MF_PUSH(walk->run->arena, *nodes, wants_registers ? mf_reg_of(f, operand) : operand);
  mf_sort_ids(nodes);
  for (uint32_t n = 0; n < nodes->count; n++)
    if (nodes->items[n] != (n ? nodes->items[n - 1] : 0))
      offer(walk, nodes->items[n]);
}

void mf_list_state(mf_run *run, uint32_t state, mf_inst inst,
                   void (*visit)(void *data, const mf_state_value *value), void *data) {
  const state_walk walk = {run, state, inst, visit, data};
  const mf_base_type node = run->program->states[state].node;
  if (!run->states[state].held)
    return;
  if (!inst || node == MF_TYPE_FUNC)
    offer_holders(&walk);
  else if (node == MF_TYPE_INST)
    offer(&walk, inst);
  else if (node != MF_TYPE_BLOCK)
    offer_operands(&walk, node == MF_TYPE_REG);
}
