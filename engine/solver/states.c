#include "solver/states.h"

#include <stdlib.h>

#include "solver/facts.h"
#include "support/bitset.h"

// The sparse sets

static inline uint64_t *keys_at(const mf_state_values *values, uint32_t index) {
  return &values->pages.items[index / MF_STATE_PAGE]->keys[index % MF_STATE_PAGE];
}

static inline uint32_t *position_at(const mf_state_values *values, uint32_t index, uint64_t key) {
  return &values->pages.items[index / MF_STATE_PAGE]->positions[key][index % MF_STATE_PAGE];
}

static inline mf_holding *find(const mf_state_values *values, uint32_t index, uint64_t key) {
  return mf_keys_at(values, index) >> key & 1 ? &values->columns[key].items[*position_at(values, index, key)]
                                              : NULL;
}

static void add_page(mf_run *run, uint32_t state, uint32_t number) {
  uint32_t key_count = run->program->states[state].key_count;
  mf_state_values *values = &run->states[state];
  if (!values->columns)
    values->columns = MF_NEW(run->arena, mf_holdings, key_count);
  mf_state_page *page =
      mf_reallocate(run->arena, NULL, 0, sizeof *page + (key_count * sizeof *page->positions));
  memset(page->keys, 0, sizeof page->keys);
  MF_EXTEND(run->arena, values->pages, (size_t)number + 1);
  values->pages.items[number] = page;
}

static inline void add(mf_run *run, const mf_holding *holding) {
  mf_state_values *values = &run->states[holding->state];
  uint32_t page = holding->index / MF_STATE_PAGE;
  if (page >= values->pages.count || !values->pages.items[page])
    add_page(run, holding->state, page);
  mf_holdings *column = &values->columns[holding->key];
  *position_at(values, holding->index, holding->key) = column->count;
  *keys_at(values, holding->index) |= UINT64_C(1) << holding->key;
  values->held |= UINT64_C(1) << holding->key;
  MF_PUSH(run->arena, *column, *holding);
}

// The last one takes its place.
static void drop(mf_state_values *values, mf_holding *holding) {
  mf_holdings *column = &values->columns[holding->key];
  uint64_t bit = UINT64_C(1) << holding->key;
  *keys_at(values, holding->index) &= ~bit;
  *holding = MF_POP(*column);
  *position_at(values, holding->index, holding->key) = (uint32_t)(holding - column->items);
  if (!column->count)
    values->held &= ~bit;
}

// Values

static mf_datum join(mf_run *run, const mf_state *declared, mf_datum a, mf_datum b) {
  return mf_join(run, declared->order ? declared->order : declared->shape, a, b);
}

static mf_datum bounded(const mf_state *declared, int64_t number) {
  int64_t low = (int32_t)declared->low;
  int64_t high = (int32_t)declared->high;
  return mf_from_int(number < low ? low : number > high ? high : number);
}

// False if that adds nothing.
static inline bool join_into(mf_run *run, mf_holding *whole, const mf_holding *part) {
  if (whole->value == part->value)
    return false;
  mf_datum joined = join(run, &run->program->states[part->state], whole->value, part->value);
  if (joined == whole->value)
    return false;
  *whole = *part;
  whole->value = joined;
  return true;
}

mf_holding mf_joined_holding(mf_run *run, uint32_t state, uint32_t node, uint64_t keys) {
  const mf_state_values *values = &run->states[state];
  mf_holding result = {0};
  for (mf_index_range range = mf_indices_of(run, state, node); range.first < range.end; range.first++)
    MF_EACH_WORD_BIT (key, keys & mf_keys_at(values, range.first))
      join_into(run, &result, find(values, range.first, key));
  return result;
}

mf_datum mf_read_held(mf_run *run, uint32_t state, uint32_t node, uint64_t keys) {
  mf_holding result = mf_joined_holding(run, state, node, keys);
  run->state_origin = (mf_state_source){state, result.rule, result.origin, run->task};
  return result.value;
}

static inline void tell(mf_run *run, mf_state_action action) {
  if (run->is_observed && !run->is_dry_run)
    MF_TELL(run, acted_on_state, run, &action);
}

void mf_write_state(mf_run *run, uint32_t state, uint32_t node, uint64_t keys, mf_datum value, bool joins) {
  const mf_state *declared = &run->program->states[state];
  mf_holding given = {value && declared->order ? bounded(declared, mf_to_int(value)) : value,
                      .origin = run->origin, .rule = run->task.rule, .state = (uint16_t)state};
  tell(run, (mf_state_action){joins ? MF_JOINS_STATE : MF_SETS_STATE, state, node, keys, given.value});
  mf_index_range range = mf_indices_of(run, state, node);
  MF_EACH_WORD_BIT (key, keys)
    for (given.key = (uint8_t)key, given.index = range.first; given.index < range.end; given.index++) {
      mf_holding *held = find(&run->states[state], given.index, key);
      if (!held && value)
        add(run, &given);
      else if (held && joins)
        join_into(run, held, &given);
      else if (held && value)
        *held = given;
      else if (held)
        drop(&run->states[state], held);
    }
}

void mf_advance_state(mf_run *run, uint32_t state, uint64_t keys, int64_t amount) {
  const mf_state declared = run->program->states[state];
  tell(run, (mf_state_action){MF_ADVANCES_STATE, state, .keys = keys, .value = mf_from_int(amount)});
  // The bounds have 32 bits, so no sum overflows.
  amount = amount > UINT32_MAX ? UINT32_MAX : amount < -(int64_t)UINT32_MAX ? -(int64_t)UINT32_MAX : amount;
  MF_EACH_WORD_BIT (key, keys & run->states[state].held)
    MF_EACH_ITEM (holding, run->states[state].columns[key])
      holding->value = bounded(&declared, mf_to_int(holding->value) + amount);
}

static void forget(mf_state_values *values, uint64_t keys, mf_datum least) {
  MF_EACH_WORD_BIT (key, keys & values->held) {
    mf_holdings *column = &values->columns[key];
    mf_holding *items = column->items;
    uint32_t kept = 0;
    for (const mf_holding *holding = items, *end = items + column->count; holding < end; holding++)
      if (least && mf_to_int(holding->value) < mf_to_int(least)) {
        *position_at(values, holding->index, key) = kept;
        items[kept++] = *holding;
      } else {
        *keys_at(values, holding->index) &= ~(UINT64_C(1) << key);
      }
    column->count = kept;
    values->held &= ~((uint64_t)!kept << key);
  }
}

void mf_forget_state(mf_run *run, uint32_t state, uint64_t keys, mf_datum least) {
  tell(run, (mf_state_action){MF_FORGETS_STATE, state, .keys = keys, .value = least});
  forget(&run->states[state], keys, least);
}

// The numbers of instructions would depend on which of them an earlier pass has made.
static int compare_positions(const void *left, const void *right, void *f) {
  mf_inst a = *(const mf_inst *)left, b = *(const mf_inst *)right;
  mf_place p = mf_before(f, a), q = mf_before(f, b);
  if (p.block != q.block)
    return p.block < q.block ? -1 : 1;
  if (p.before != q.before)
    return mf_place_order(f, p) < mf_place_order(f, q) ? -1 : 1;
  return (a > b) - (a < b);
}

mf_cursor mf_list_holders(mf_run *run, uint32_t state, mf_ids *list) {
  const mf_state_values *values = &run->states[state];
  list->count = 0;
  MF_EACH_WORD_BIT (key, values->held)
    MF_EACH_ITEM (holding, values->columns[key])
      if (key == (uint64_t)__builtin_ctzll(*keys_at(values, holding->index)))
        MF_PUSH(run->arena, *list, holding->index);
  if (run->program->states[state].node == MF_TYPE_INST && list->count > 1)
    qsort_r(list->items, list->count, sizeof *list->items, compare_positions, run->f);
  else
    mf_sort_ids(list);
  if (run->program->states[state].node == MF_TYPE_REG)
    MF_EACH_ITEM (index, *list)
      *index = *index < MF_UNIT_COUNT ? mf_regs_starting_at((mf_unit)*index).items[0]
                                      : *index - MF_UNIT_COUNT + MF_FIRST_VREG;
  return mf_cursor_at(0);
}

// Snapshots

bool mf_join_into_snapshot(mf_run *run, mf_arena *arena, mf_holdings *snapshot, bool widens) {
  bool grew = false;
  MF_EACH_ITEM (kept, *snapshot) {
    mf_holding *present = find(&run->states[kept->state], kept->index, kept->key);
    if (!present)
      continue;
    const mf_state *declared = &run->program->states[kept->state];
    if (join_into(run, kept, present)) {
      grew = true;
      if (widens && declared->order)
        kept->value = bounded(declared, declared->order == MF_LEAST ? INT64_MIN : INT64_MAX);
    }
    present->is_joined = true;
  }
  for (uint32_t state = 0; state < run->program->states_count; state++)
    MF_EACH_WORD_BIT (key, run->program->states[state].flows ? run->states[state].held : 0)
      MF_EACH_ITEM (present, run->states[state].columns[key]) {
        if (!present->is_joined)
          MF_PUSH(arena, *snapshot, *present);
        grew |= !present->is_joined;
        present->is_joined = false;
      }
  return grew;
}

void mf_restore_snapshot(mf_run *run, mf_holdings snapshot) {
  for (uint32_t state = 0; state < run->program->states_count; state++)
    if (run->program->states[state].flows && run->states[state].held)
      forget(&run->states[state], UINT64_MAX, 0);
  MF_EACH_ITEM (holding, snapshot)
    add(run, holding);
}

void mf_report_state_origin(mf_run *run) {
  mf_state_source source = run->state_origin;
  if (source.inst && source.reader.rule == run->task.rule && source.reader.node == run->task.node)
    mf_report(run->f->reporter, MF_NOTE, mf_inst_location(run->f, source.inst),
              "'%s' comes from here, by the clause '%s'",
              mf_program_text(run->program, run->program->states[source.state].name),
              mf_program_text(run->program, run->program->rules[source.rule].name));
}
