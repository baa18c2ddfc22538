#include "solver/facts.h"

uint32_t mf_node_count(const mf_function *f, mf_base_type type) {
  switch (type) {
  case MF_TYPE_BLOCK: return f->blocks.count;
  case MF_TYPE_INST: return f->insts.count;
  case MF_TYPE_OPERAND: return f->operands.count;
  case MF_TYPE_REG: return f->vregs.count;
  default: return MF_THE_FUNCTION + 1;
  }
}

static size_t width_of(const mf_fact *fact) {
  static const uint8_t widths[] = {[MF_AS_BYTE] = 1, [MF_AS_WORD] = 4, [MF_AS_MASK] = 8, [MF_AS_DATUM] = 16};
  return widths[fact->storage];
}

static void *lengthened(mf_arena *arena, void *items, uint32_t old_count, uint32_t count, size_t size) {
  if (!items)
    return mf_allocate(arena, count, size);
  char *longer = mf_reallocate(arena, items, old_count * size, count * size);
  memset(longer + old_count * size, 0, (count - old_count) * size);
  return longer;
}

static void lengthen(mf_run *run, const mf_fact *fact, mf_column *column, uint32_t count) {
  column->values = lengthened(run->arena, column->values, column->count, count, width_of(fact));
  if (run->keeps_reasons)
    column->reasons = lengthened(run->arena, column->reasons, column->count, count, sizeof(uint32_t));
  if (run->solver)
    column->interest = lengthened(run->solver->arena, column->interest, column->count, count, 1);
  if (run->solver && column->watchers)
    column->watchers =
        lengthened(run->solver->arena, column->watchers, column->count, count, sizeof(uint32_t));
  column->count = count;
}

// There may be no room there.
static mf_cell find_cell(mf_run *run, uint32_t fact, uint32_t node) {
  bool is_register = run->program->facts[fact].node == MF_TYPE_REG;
  if (!is_register || mf_is_virtual(node))
    return (mf_cell){&run->facts[fact].nodes, mf_node_index(is_register, node)};
  uint64_t *number = mf_map_slot(&run->physical_numbers, node);
  if (!*number) {
    MF_PUSH(run->arena, run->physical_regs, node);
    *number = run->physical_regs.count;
  }
  return (mf_cell){&run->facts[fact].physical, (uint32_t)*number - 1};
}

mf_cell mf_cell_of(mf_run *run, uint32_t fact, uint32_t node) {
  mf_cell cell = find_cell(run, fact, node);
  if (cell.index >= cell.column->count) {
    const mf_fact *declared = &run->program->facts[fact];
    bool is_counted = cell.column == &run->facts[fact].nodes && declared->node != MF_TYPE_KEY;
    uint32_t count = is_counted ? mf_node_count(run->f, declared->node) : cell.index + 16;
    lengthen(run, declared, cell.column, count + cell.column->count / 4);
  }
  return cell;
}

static void clear(mf_run *run, const mf_fact *fact, mf_column *column) {
  if (!column->count)
    return;
  memset(column->values, 0, column->count * width_of(fact));
  if (column->reasons)
    memset(column->reasons, 0, column->count * sizeof(uint32_t));
  column->interest = MF_NEW(run->solver->arena, uint8_t, column->count);
}

void mf_open_fact(mf_run *run, uint32_t fact) {
  const mf_fact *declared = &run->program->facts[fact];
  mf_fact_state *state = &run->facts[fact];
  clear(run, declared, &state->nodes);
  clear(run, declared, &state->physical);
  if (state->nodes.count < mf_node_count(run->f, declared->node))
    lengthen(run, declared, &state->nodes, mf_node_count(run->f, declared->node));
  state->has_listeners = declared->anchor_readers || run->keeps_reasons || run->is_observed;
}

void mf_close_fact(mf_run *run, uint32_t fact) {
  mf_fact_state *state = &run->facts[fact];
  state->nodes.interest = state->physical.interest = NULL;
  state->nodes.watchers = state->physical.watchers = NULL;
}

mf_datum mf_fact_of(mf_run *run, uint32_t fact, uint32_t node) {
  mf_cell cell = find_cell(run, fact, node);
  return cell.index < cell.column->count ? mf_load(cell.column, run->program->facts[fact].storage, cell.index)
                                         : 0;
}

const mf_ids *mf_physical_nodes(const mf_run *run) { return &run->physical_regs; }

void mf_set_fact(mf_run *run, uint32_t fact, uint32_t node, mf_datum value) {
  mf_cell cell = {&run->facts[fact].nodes, node};
  if (run->program->facts[fact].node == MF_TYPE_REG || node >= cell.column->count)
    cell = mf_cell_of(run, fact, node);
  mf_store(cell.column, run->program->facts[fact].storage, cell.index, value);
}

// No path leads back from a physical register, since it has no list of operands. So its readers watch it.
static void take_interest(mf_run *run, uint32_t fact, uint32_t node, unsigned interest) {
  mf_cell cell = mf_cell_of(run, fact, node);
  mf_column *column = cell.column;
  if (column == &run->facts[fact].physical)
    interest = MF_IS_WATCHED;
  column->interest[cell.index] |= (uint8_t)interest;
  if (interest != MF_IS_WATCHED)
    return;
  if (!column->watchers)
    column->watchers = MF_NEW(run->solver->arena, uint32_t, column->count);
  mf_watch(run, &column->watchers[cell.index]);
}

mf_datum mf_read_slowly(mf_run *run, uint32_t fact, uint32_t node, unsigned interest) {
  mf_datum value = mf_fact_of(run, fact, node);
  bool is_final = value == MF_MANY || (value && run->program->facts[fact].type.base == MF_TYPE_BOOL);
  if (interest && !is_final)
    take_interest(run, fact, node, interest);
  if (value && run->keeps_reasons)
    mf_note_premise(run, fact, node, value);
  return value;
}

void mf_add_slowly(mf_run *run, uint32_t fact, uint32_t node, mf_datum value) {
  mf_add_at(run, mf_access_to(fact, &run->program->facts[fact]), node, mf_cell_of(run, fact, node), value);
}

void mf_fact_grew(mf_run *run, uint32_t fact, uint32_t node, mf_cell cell, mf_datum before) {
  const mf_fact *declared = &run->program->facts[fact];
  unsigned interest = cell.column->interest[cell.index];
  cell.column->interest[cell.index] = 0;
  run->growths++;
  if (run->keeps_reasons)
    mf_keep_reason(
        run, (mf_premise){fact, .node = node, .value = mf_load(cell.column, declared->storage, cell.index)},
        before);
  if (declared->anchor_readers)
    mf_wake_rules(run, declared->node, node, declared->anchor_readers);
  if (interest & MF_WAS_READ)
    mf_invoke(run, declared->waker, &(mf_datum){node});
  if (interest & MF_IS_WATCHED)
    mf_wake(run, &cell.column->watchers[cell.index]);
}
