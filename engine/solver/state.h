// The inside of the solver: the state of one program at work on one function.
#ifndef MF_SOLVER_STATE_H
#define MF_SOLVER_STATE_H

#include "analysis/reaching.h"
#include "solver/observer.h"
#include "spec/words/words.h"

// A piece of work in a solve: a rule at a node or, with no rule, one element of a summary.
typedef struct {
  uint32_t rule, node;
} mf_task;

#define MF_ELEMENT_TASK UINT32_MAX

// Watchers form lists, from 1. Each is woken once, and watches again when it next reads.
typedef struct {
  mf_task task;
  uint32_t next;
} mf_watcher_link;

// Indexed by mf_node_index, and only as long as they have had to be.
typedef struct {
  MF_VECTOR(mf_datum) values;
  mf_ids watchers; // while it is being solved
  mf_ids reasons;  // one more than the index of the latest
  mf_ids wakes;    // the rules that read it at their anchor
} mf_fact_state;

typedef struct {
  mf_datum value;
  uint64_t epoch;
} mf_cache;

// What a clause does once its change is committed.
typedef struct {
  const mf_code *code;
  mf_datum subject, second, third;
} mf_deferred;

typedef struct {
  const mf_extern *callee;
  uint8_t positions[MF_MAX_ARGUMENTS]; // where C wants each of the spec's arguments
} mf_binding;

typedef struct mf_summaries mf_summaries;
typedef struct mf_sets mf_sets;
typedef struct mf_sieve mf_sieve;

struct mf_run {
  const mf_program *program;
  const mf_code *code;
  mf_datum *slots;
  mf_function *f;
  mf_arena *arena;
  const mf_run_settings *settings;
  mf_binding *externs; // each found when first called

  mf_question question; // to the word at hand
  mf_fact_state *facts;
  mf_map physical_indices;
  mf_sets *sets;

  // Caches and summaries hold until the function, a fact or a `let` changes outside a solve.
  uint64_t epoch;
  uint64_t seen_version; // of the function, when C last called back
  mf_cache *caches;
  mf_summaries *summaries;
  mf_ids *loop_lists; // scratch for each loop's edge
  const mf_reaching *graph;
  uint64_t graph_version; // of the function, for which it is built or may be

  // During a solve
  mf_arena *solving;
  mf_sieve *sieve;
  mf_task task;   // at hand
  mf_task author; // the same, or for an element, the rule that first asked for its summary
  MF_VECTOR(mf_task) worklist;
  MF_VECTOR(mf_watcher_link) watchers;
  uint64_t **queued; // for each rule of the program, by node
  uint64_t growths;
  uint32_t earlier_reasons; // how many were kept before it

  // During a clause
  mf_change *change;
  MF_VECTOR(mf_value) operands;
  MF_VECTOR(mf_deferred) deferred;
  mf_trial trial;
  uint32_t missing;  // the site of what an action needed, and found to be none
  bool *has_changed; // for each clause, since its `repeat` last asked

  bool keeps_reasons;
  MF_VECTOR(mf_premise) premises; // of the task or clause at hand
  MF_VECTOR(mf_premise) kept_premises;
  MF_VECTOR(mf_reason) reasons;
};

// evaluate.c

typedef mf_datum (*mf_evaluator)(mf_run *run, const mf_code *code);
extern const mf_evaluator mf_evaluators[]; // by kind

// Much of all code is variables, which are not worth a call.
static inline mf_datum mf_evaluate(mf_run *run, uint32_t at) {
  const mf_code *code = &run->code[at];
  return code->kind == MF_CODE_SLOT ? run->slots[code->a] : mf_evaluators[code->kind](run, code);
}

// NULL if the key is missing.
const mf_entry *mf_find_entry(const mf_run *run, uint32_t table, mf_datum key);

// A bundle has the traits of its members too, and inline assembly those that an operand gives it.
static inline bool mf_opcode_tells_traits(const mf_function *f, mf_inst inst) {
  return !mf_inst_at(f, inst)->next_member && mf_opcode_of(f, inst) != MF_OP_INLINEASM;
}

// lattices.c

mf_datum mf_join_shaped(mf_run *run, mf_type_shape shape, mf_datum a, mf_datum b);
static inline mf_datum mf_join(mf_run *run, mf_type_shape shape, mf_datum a, mf_datum b) {
  return shape ? mf_join_shaped(run, shape, a, b) : a | b;
}
// `many` loses nothing, and takes nothing away.
mf_datum mf_set_without(mf_run *run, mf_datum set, mf_datum taken);
mf_datum mf_singleton(mf_run *run, mf_datum element);
// None past the last. The set is not `many`.
mf_datum mf_set_element(const mf_run *run, mf_datum set, uint32_t index);

// facts.c

uint32_t mf_physical_index(mf_run *run, mf_reg reg);
// Virtual and physical registers share one array, by turns.
static inline uint32_t mf_node_index(mf_run *run, mf_base_type type, mf_datum node) {
  if (type != MF_TYPE_REG)
    return (uint32_t)node;
  return mf_is_virtual((mf_reg)node) ? 2 * ((uint32_t)node - MF_FIRST_VREG)
                                     : mf_physical_index(run, (mf_reg)node);
}
uint32_t mf_index_count(const mf_run *run, mf_base_type type);
// Also notes it as a premise.
mf_datum mf_read(mf_run *run, const mf_code *code);
mf_datum mf_read_and_watch(mf_run *run, const mf_code *code);
void mf_store(mf_run *run, uint32_t fact, mf_datum node, mf_datum value);
// True if it grew.
mf_datum mf_add(mf_run *run, const mf_code *code);

// solve.c

void mf_solve(mf_run *run, const mf_step *step);
void mf_wake_rules(mf_run *run, const mf_ids *rules, mf_base_type anchor, uint32_t node);
// Adds the task at hand to a list of watchers; wakes a list, and empties it.
void mf_watch(mf_run *run, uint32_t *watchers);
void mf_wake(mf_run *run, uint32_t *watchers);

// loops.c and summaries.c

mf_datum mf_run_loop(mf_run *run, const mf_code *code);
void mf_new_epoch(mf_run *run);
// For the worklist: false if the element is queued already; and its new evaluation.
bool mf_queue_element(mf_run *run, uint32_t index);
void mf_update_element(mf_run *run, uint32_t index);

// rewrite.c and actions.c

void mf_rewrite(mf_run *run, const mf_step *step);
// Applies the first of the clauses that fires at the node.
bool mf_try_clauses(mf_run *run, uint32_t first_rule, uint32_t count, mf_base_type anchor, mf_datum node);
mf_datum mf_perform(mf_run *run, const mf_code *code);

// run.c, options.c, externs.c, reasons.c and observe.c

void mf_start_run(mf_run *run, const mf_program *program, mf_function *f, const mf_run_settings *settings);
// False if the settings leave the option alone. Both fail on what the settings get wrong.
bool mf_given_option(const mf_program *program, uint32_t index, const mf_run_settings *settings,
                     mf_arena *arena, mf_datum *value);
mf_binding mf_bind_extern(const mf_program *program, uint32_t index, const mf_run_settings *settings,
                          mf_arena *arena);
mf_datum mf_call_extern(mf_run *run, const mf_code *code);
void mf_keep_reason(mf_run *run, mf_premise result, mf_datum before);
// Adds a note that says where the facts that the clause at hand read began.
void mf_report_reasons(mf_run *run);
void mf_tell_trying(mf_run *run, uint32_t rule, mf_datum anchor);
void mf_tell_tried(mf_run *run, const mf_trial *trial);
void mf_tell_solved(mf_run *run, const mf_step *step);
void mf_tell_finished(mf_run *run);

#endif
