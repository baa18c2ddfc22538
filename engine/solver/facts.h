// The values of facts, packed by their type. The common cases are inline, where compiled specs know `access`.
#ifndef MF_SOLVER_FACTS_H
#define MF_SOLVER_FACTS_H

#include "solver/sets.h"

MF_ALWAYS_INLINE mf_datum mf_load(const mf_column *column, mf_storage storage, uint32_t index) {
  switch (storage) {
  case MF_AS_BYTE: return ((const uint8_t *)column->values)[index];
  case MF_AS_WORD: return (mf_datum)((const int32_t *)column->values)[index];
  case MF_AS_MASK: return ((const uint64_t *)column->values)[index];
  default: return ((const mf_datum *)column->values)[index];
  }
}

// Gives what it has stored.
MF_ALWAYS_INLINE mf_datum mf_store(const mf_column *column, mf_storage storage, uint32_t index,
                                   mf_datum value) {
  switch (storage) {
  case MF_AS_BYTE: return ((uint8_t *)column->values)[index] = (uint8_t)value;
  case MF_AS_WORD: return (mf_datum)(((int32_t *)column->values)[index] = (int32_t)value);
  case MF_AS_MASK: return ((uint64_t *)column->values)[index] = (uint64_t)value;
  default: return ((mf_datum *)column->values)[index] = value;
  }
}

// In the column `nodes`, past whose end a physical register lies.
static inline uint32_t mf_node_index(bool is_register, uint32_t node) {
  return is_register ? node - MF_FIRST_VREG : node;
}
uint32_t mf_node_count(const mf_function *f, mf_base_type type);

// Where a fact is kept for a node. There is room there.
typedef struct {
  mf_column *column;
  uint32_t index;
} mf_cell;

mf_cell mf_cell_of(mf_run *run, uint32_t fact, uint32_t node);
// It is none everywhere, and ready to grow; and it has stopped growing.
void mf_open_fact(mf_run *run, uint32_t fact);
void mf_close_fact(mf_run *run, uint32_t fact);
void mf_set_fact(mf_run *run, uint32_t fact, uint32_t node, mf_datum value);

mf_datum mf_read_slowly(mf_run *run, uint32_t fact, uint32_t node, unsigned interest);
void mf_add_slowly(mf_run *run, uint32_t fact, uint32_t node, mf_datum value);
// Tells those who have read it.
void mf_fact_grew(mf_run *run, uint32_t fact, uint32_t node, mf_cell cell, mf_datum before);

// `interest` says how the reader is to be woken when it grows, if not by being at the node.
MF_ALWAYS_INLINE mf_datum mf_read_fact(mf_run *run, mf_fact_access access, uint32_t node, unsigned interest) {
  const mf_column *column = &run->facts[mf_accessed_fact(access)].nodes;
  uint32_t index = mf_node_index(mf_accesses_registers(access), node);
  if (interest == MF_IS_WATCHED || run->keeps_reasons ||
      (mf_accesses_registers(access) && !mf_is_virtual(node)))
    return mf_read_slowly(run, mf_accessed_fact(access), node, interest);
  if (index >= column->count)
    return 0;
  if (interest)
    column->interest[index] |= (uint8_t)interest;
  return mf_load(column, mf_accessed_storage(access), index);
}

MF_ALWAYS_INLINE void mf_add_at(mf_run *run, mf_fact_access access, uint32_t node, mf_cell cell,
                                mf_datum value) {
  bool has_listeners =
      run->facts[mf_accessed_fact(access)].has_listeners || cell.column->interest[cell.index];
  mf_datum before = mf_load(cell.column, mf_accessed_storage(access), cell.index);
  mf_datum after = mf_join(run, mf_accessed_shape(access), before, value);
  if (mf_store(cell.column, mf_accessed_storage(access), cell.index, after) != before && has_listeners)
    mf_fact_grew(run, mf_accessed_fact(access), node, cell, before);
}

MF_ALWAYS_INLINE void mf_add_to_fact(mf_run *run, mf_fact_access access, uint32_t node, mf_datum value) {
  if (mf_accesses_registers(access) && !mf_is_virtual(node))
    mf_add_slowly(run, mf_accessed_fact(access), node, value);
  else
    mf_add_at(run, access, node,
              (mf_cell){&run->facts[mf_accessed_fact(access)].nodes,
                        mf_node_index(mf_accesses_registers(access), node)},
              value);
}

#endif
