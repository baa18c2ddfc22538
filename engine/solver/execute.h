// Each row of builtins/all.def as an inline function, mf_do_ID. The interpreter and the C that the built-in
// specs are compiled to both call these, so the meaning of an operation is written once.
#ifndef MF_SOLVER_EXECUTE_H
#define MF_SOLVER_EXECUTE_H

#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/effects.h"
#include "analysis/values.h"
#include "builtins/arithmetic.h"
#include "builtins/edits.h"
#include "builtins/memory.h"
#include "builtins/queries.h"
#include "edit/blocks.h"
#include "edit/live_ranges.h"
#include "edit/memory_operands.h"
#include "edit/open_bundles.h"
#include "ir/bus.h"
#include "ir/costs.h"
#include "ir/timing.h"
#include "mir/globals.h"
#include "solver/dispatch.h"
#include "solver/facts.h"
#include "solver/pressure.h"
#include "solver/states.h"
#include "solver/walks.h"
#include "target/commute.h"
#include "target/conventions.h"
#include "target/encodings.h"
#include "target/families.h"
#include "target/limits.h"

// What rows use of the run, where a call would cost more than the work.

static inline mf_ids *mf_list_of(const mf_run *run, uint32_t edge_detail) {
  return &run->lists[edge_detail >> 1];
}

// In SSA form the one definition of the whole register is the input.
static inline mf_cursor mf_inputs_of(mf_run *run, uint32_t k, mf_operand use) {
  if (!mf_is_placed_read(run->f, use))
    return mf_just(0);
  mf_operand def = mf_only_def(run->f, mf_reg_of(run->f, use));
  return def && !mf_value_of(run->f, def)->subreg ? mf_just(def) : mf_start_reaching(run, k, use, true);
}

static inline mf_cursor mf_readers_of(mf_run *run, uint32_t k, mf_operand def) {
  return mf_is_placed_write(run->f, def) ? mf_start_reaching(run, k, def, false) : mf_just(0);
}

static inline mf_datum mf_next_element(mf_run *run, mf_cursor *cursor) {
  mf_datum element = mf_set_element(run, cursor->at, cursor->end++);
  if (element && run->keeps_reasons)
    mf_note_element(run, mf_singleton(run, element), cursor->premise_count);
  return element;
}

static inline mf_datum mf_look_up(mf_run *run, uint32_t table, uint64_t key) {
  const mf_program *program = run->program;
  const mf_entry *entries = program->entries + program->tables[table].first_entry;
  for (uint32_t at = mf_table_hash(key);; at++) {
    const mf_entry *entry = &entries[at & program->tables[table].mask];
    if (!entry->constant && !entry->routine)
      return 0;
    if (entry->key == key)
      return entry->routine ? mf_invoke(run, entry->routine, NULL) : program->constants[entry->constant];
  }
}

static inline mf_opcode mf_ask_of_opcode(mf_run *run, uint32_t question, mf_opcode opcode) {
  const struct mf_opcode_answer *known = &run->opcode_answers[(opcode + question) % MF_OPCODE_ANSWERS];
  return known->question == (question << 16 | opcode) ? known->answer
                                                      : mf_answer_of_opcode(run, question, opcode);
}

static inline bool mf_recall(mf_run *run, uint32_t memo, uint32_t source) {
  if (source || run->keeps_reasons)
    return mf_recall_slowly(run, memo, source);
  run->recalled = run->memos[memo].value;
  return run->memos[memo].epoch >= run->epoch;
}

static inline mf_datum mf_intern_value(mf_run *run, const mf_attribute *attribute) {
  return attribute ? mf_intern(run, attribute->value) : 0;
}

// The rules that the sweep is to run at the node.
static inline uint64_t mf_start_node(mf_run *run, uint32_t group, uint32_t node, uint64_t admitted) {
  run->task.node = node;
  if (admitted && __builtin_expect(run->sweeps_rule_by_rule, 0)) {
    mf_start_rule_by_rule(run, group, node, admitted);
    return 0;
  }
  return admitted;
}

static inline void mf_finish_node(mf_run *run, mf_base_type anchor, uint32_t node) {
  const uint64_t *pending = run->solver->pending[anchor];
  if (pending && pending[mf_node_index(anchor == MF_TYPE_REG, node)] && !run->settings->shuffle)
    mf_run_pending(run, anchor, node);
}

static inline void mf_begin_change(mf_run *run, mf_inst origin, uint32_t required_at) {
  run->is_collecting = true;
  run->origin = origin;
  run->required_at = required_at;
  run->first_deferred = run->deferred.count;
}

// Many clauses only set facts, or find nothing to edit.
static inline mf_change *mf_change_of(mf_run *run) {
  return run->change ? run->change : (run->change = mf_change_begin(run->f, run->origin));
}

static inline void mf_note_target(mf_run *run, mf_inst inst) {
  if (run->followed_clause)
    mf_note_neighbours(run, inst);
}

// Declares a row's argument, from its datum.

#define MF_TAKE(type, name, value) __attribute__((unused)) type name = (value);
#define MF_TAKE_NUMBER_AS(type, name) MF_TAKE(const type, name, (type)name##_datum)
#define MF_TAKE_MAYBE(T) MF_TAKE_##T
#define MF_TAKE_NO(name)
#define MF_TAKE_NOTHING(name)
#define MF_TAKE_FUNC(name)
#define MF_TAKE_DATUM(name) MF_TAKE_NUMBER_AS(mf_datum, name)
#define MF_TAKE_NUMBER(name) MF_TAKE_NUMBER_AS(uint32_t, name)
#define MF_TAKE_BANKS(name) MF_TAKE_NUMBER_AS(unsigned, name)
#define MF_TAKE_BLOCK(name) MF_TAKE_NUMBER_AS(mf_block, name)
#define MF_TAKE_INST(name) MF_TAKE_NUMBER_AS(mf_inst, name)
#define MF_TAKE_OPERAND(name) MF_TAKE_NUMBER_AS(mf_operand, name)
#define MF_TAKE_REG(name) MF_TAKE_NUMBER_AS(mf_reg, name)
#define MF_TAKE_OPCODE(name) MF_TAKE_NUMBER_AS(mf_opcode, name)
#define MF_TAKE_CLASS(name) MF_TAKE_NUMBER_AS(mf_class, name)
#define MF_TAKE_SUBREG(name) MF_TAKE_NUMBER_AS(mf_subreg, name)
#define MF_TAKE_LANES(name) MF_TAKE_NUMBER_AS(mf_lanes, name)
#define MF_TAKE_BOOL(name) MF_TAKE(const bool, name, (uint32_t)name##_datum)
#define MF_TAKE_INT(name) MF_TAKE(const int64_t, name, mf_to_int(name##_datum))
#define MF_TAKE_PLACE(name) MF_TAKE(const mf_place, name, mf_to_place(name##_datum))
#define MF_TAKE_VALUE(name) MF_TAKE(const mf_value, name, mf_to_value(name##_datum))
#define MF_TAKE_ACCESS(name) MF_TAKE(const mf_access *, name, mf_to_access(f, name##_datum))
#define MF_TAKE_STRING(name) MF_TAKE(const char *, name, mf_to_string(name##_datum))

#define MF_OPERATION(type, id, ...)                                                                          \
  MF_ALWAYS_INLINE type mf_do_##id(mf_run *run, __attribute__((unused)) uint32_t k, __VA_ARGS__)
#define MF_ARGUMENT(name) __attribute__((unused)) mf_datum name##_datum

#define FUNCTION(id, name, A, B, C, RESULT, traits, ...)                                                     \
  MF_OPERATION(mf_datum, id, MF_ARGUMENT(a), MF_ARGUMENT(b), MF_ARGUMENT(c)) {                               \
    MF_TAKE(mf_function *, f, run->f) MF_TAKE_##A(a) MF_TAKE_##B(b) MF_TAKE_##C(c) return __VA_ARGS__;       \
  }
#define START(id, name, A, ELEMENT, traits, ...)                                                             \
  MF_OPERATION(mf_cursor, id, MF_ARGUMENT(a)) {                                                              \
    MF_TAKE(mf_function *, f, run->f) MF_TAKE_##A(a) mf_cursor cursor = __VA_ARGS__;                         \
    cursor.premise_count = run->premises.count;                                                              \
    return cursor;                                                                                           \
  }
#define STEP(id, ...)                                                                                        \
  MF_OPERATION(mf_datum, id, mf_cursor *cursor) { MF_TAKE(mf_function *, f, run->f) return __VA_ARGS__; }
#include "builtins/all.def"

#endif
