// The values of states. Most nodes hold none, so each key of a state is a sparse set (Briggs and Torczon),
// and what acts on all of its nodes takes time only for those that hold something.
#ifndef MF_SOLVER_STATES_H
#define MF_SOLVER_STATES_H

#include "solver/state.h"

// What one node or register unit holds under one key, with the clause and the instruction that gave it.
typedef struct {
  mf_datum value;
  uint32_t index;
  mf_inst origin;
  uint32_t rule;
  uint16_t state;
  uint8_t key;
  bool is_joined; // while it is being joined into a snapshot
} mf_holding;

typedef MF_VECTOR(mf_holding) mf_holdings;

enum { MF_STATE_PAGE = 64 };

// A page is made when one of its indices first holds something.
typedef struct {
  uint64_t keys[MF_STATE_PAGE];
  uint32_t positions[][MF_STATE_PAGE]; // in the column of each key that `keys` has
} mf_state_page;

typedef struct mf_state_values {
  uint64_t held; // the keys under which something is held
  MF_VECTOR(mf_state_page *) pages;
  mf_holdings *columns; // by key
} mf_state_values;

static inline uint64_t mf_keys_at(const mf_state_values *values, uint32_t index) {
  const mf_state_page *page =
      index / MF_STATE_PAGE < values->pages.count ? values->pages.items[index / MF_STATE_PAGE] : NULL;
  return page ? page->keys[index % MF_STATE_PAGE] : 0;
}

// The indices of a node: for a register, its units. A virtual register has one, behind all of those.
typedef struct {
  uint32_t first, end;
} mf_index_range;

static inline mf_index_range mf_indices_of(const mf_run *run, uint32_t state, uint32_t node) {
  if (run->program->states[state].node != MF_TYPE_REG)
    return (mf_index_range){node, node + 1};
  if (mf_is_virtual(node))
    return (mf_index_range){node - MF_FIRST_VREG + MF_UNIT_COUNT, node - MF_FIRST_VREG + MF_UNIT_COUNT + 1};
  const mf_reg_info *info = &mf_reg_infos[node];
  return (mf_index_range){info->first_unit, (uint32_t)info->first_unit + info->unit_count};
}

// The keys under which the node holds something.
static inline uint64_t mf_state_keys(const mf_run *run, uint32_t state, uint32_t node) {
  const mf_state_values *values = &run->states[state];
  if (!values->held)
    return 0;
  uint64_t keys = 0;
  for (mf_index_range range = mf_indices_of(run, state, node); range.first < range.end; range.first++)
    keys |= mf_keys_at(values, range.first);
  return keys;
}

// The join over the node's indices and those keys, with the origin of what last added to it.
mf_holding mf_joined_holding(mf_run *run, uint32_t state, uint32_t node, uint64_t keys);
// Its value, for a clause. The node holds something under at least one of the keys.
mf_datum mf_read_held(mf_run *run, uint32_t state, uint32_t node, uint64_t keys);

static inline mf_datum mf_read_state(mf_run *run, uint32_t state, uint32_t node, uint64_t keys) {
  keys &= mf_state_keys(run, state, node);
  return keys ? mf_read_held(run, state, node, keys) : 0;
}

static inline mf_inst mf_state_origin(mf_run *run, uint32_t state, uint32_t node, uint64_t keys) {
  return mf_read_state(run, state, node, keys) ? run->state_origin.inst : 0;
}

void mf_write_state(mf_run *run, uint32_t state, uint32_t node, uint64_t keys, mf_datum value, bool joins);
void mf_advance_state(mf_run *run, uint32_t state, uint64_t keys, int64_t amount);
// Whatever is held or, with a `least` that is not none, only the integers from that one on.
void mf_forget_state(mf_run *run, uint32_t state, uint64_t keys, mf_datum least);
// Lists the nodes that hold something; for a register unit, the narrowest register that starts there.
mf_cursor mf_list_holders(mf_run *run, uint32_t state, mf_ids *list);

// A snapshot is the holdings of all the states that flow.

// Joins the present states into it, and says whether it grew. With `widens`, an integer that grows goes to
// its bound.
bool mf_join_into_snapshot(mf_run *run, mf_arena *arena, mf_holdings *snapshot, bool widens);
void mf_restore_snapshot(mf_run *run, mf_holdings snapshot);

// Adds a note that says where the state that the clause at hand read last came from.
void mf_report_state_origin(mf_run *run);

#endif
