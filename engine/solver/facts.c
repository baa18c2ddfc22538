// Keeps the values of facts, and tells those who read one when it grows.
#include "solver/state.h"
#include "solver/visit.h"

uint32_t mf_physical_index(mf_run *run, mf_reg reg) {
  uint64_t *index = mf_map_slot(&run->physical_indices, reg);
  if (!*index)
    *index = 2 * (uint64_t)run->physical_indices.count - 1;
  return (uint32_t)*index;
}

uint32_t mf_index_count(const mf_run *run, mf_base_type type) {
  switch (type) {
  case MF_TYPE_BLOCK: return run->f->blocks.count;
  case MF_TYPE_INST: return run->f->insts.count;
  case MF_TYPE_OPERAND: return run->f->operands.count;
  case MF_TYPE_REG: return 2 * run->f->vregs.count;
  default: return MF_THE_FUNCTION + 1;
  }
}

static inline uint32_t index_in(mf_run *run, uint32_t fact, mf_datum node) {
  return mf_node_index(run, run->program->facts[fact].node, node);
}

// How long an array of the fact is made when the index lies past its end.
static size_t length_for(const mf_run *run, uint32_t fact, uint32_t index) {
  uint32_t count = mf_index_count(run, run->program->facts[fact].node);
  return index < count ? count : (size_t)index + 1;
}

static inline mf_datum value_at(const mf_run *run, uint32_t fact, uint32_t index) {
  return index < run->facts[fact].values.count ? run->facts[fact].values.items[index] : 0;
}

static inline mf_datum value_of(mf_run *run, uint32_t fact, mf_datum node) {
  return node ? value_at(run, fact, index_in(run, fact, node)) : 0;
}

mf_datum mf_fact_of(mf_run *run, uint32_t fact, mf_datum node) { return value_of(run, fact, node); }

__attribute__((noinline)) static mf_datum note_premise(mf_run *run, mf_premise premise) {
  MF_PUSH(run->arena, run->premises, premise);
  return premise.value;
}

static inline mf_datum as_premise(mf_run *run, uint32_t fact, mf_datum node, mf_datum value) {
  return run->keeps_reasons && value ? note_premise(run, (mf_premise){fact, (uint32_t)node, value}) : value;
}

mf_datum mf_read(mf_run *run, const mf_code *code) {
  mf_datum node = mf_evaluate(run, code->a);
  return as_premise(run, code->b, node, value_of(run, code->b, node));
}

mf_datum mf_read_and_watch(mf_run *run, const mf_code *code) {
  uint32_t fact = code->b;
  mf_datum node = mf_evaluate(run, code->a);
  if (!node)
    return 0;
  uint32_t index = index_in(run, fact, node);
  mf_datum value = value_at(run, fact, index);
  bool is_top = value == MF_MANY || (value && run->program->facts[fact].type.base == MF_TYPE_BOOL);
  if (!is_top) {
    mf_ids *watchers = &run->facts[fact].watchers;
    if (index >= watchers->count)
      MF_EXTEND(run->solving, *watchers, length_for(run, fact, index));
    mf_watch(run, &watchers->items[index]);
  }
  return as_premise(run, fact, node, value);
}

static inline void store_at(mf_run *run, uint32_t fact, uint32_t index, mf_datum value) {
  mf_fact_state *state = &run->facts[fact];
  if (index >= state->values.count)
    MF_EXTEND(run->arena, state->values, length_for(run, fact, index));
  state->values.items[index] = value;
}

void mf_store(mf_run *run, uint32_t fact, mf_datum node, mf_datum value) {
  store_at(run, fact, index_in(run, fact, node), value);
}

static void grow(mf_run *run, mf_premise result, uint32_t index, mf_datum before) {
  store_at(run, result.fact, index, result.value);
  run->growths++;
  if (run->keeps_reasons)
    mf_keep_reason(run, result, before);

  mf_fact_state *state = &run->facts[result.fact];
  mf_base_type type = run->program->facts[result.fact].node;
  if (index < state->watchers.count)
    mf_wake(run, &state->watchers.items[index]);
  if (state->wakes.count && mf_is_visited(run->f, type, result.node))
    mf_wake_rules(run, &state->wakes, type, result.node);
}

mf_datum mf_add(mf_run *run, const mf_code *code) {
  uint32_t fact = code->b;
  mf_datum node = mf_evaluate(run, code->a);
  if (!node)
    return false;
  mf_datum value = mf_evaluate(run, code->c);
  uint32_t index = index_in(run, fact, node);
  mf_datum before = value_at(run, fact, index);
  mf_datum after = mf_join(run, run->program->facts[fact].type.shape, before, value);
  if (after != before)
    grow(run, (mf_premise){fact, (uint32_t)node, after}, index, before);
  return after != before;
}
