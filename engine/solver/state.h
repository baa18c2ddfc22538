// The inside of the solver: the state of one program at work on one function. The run's arena owns it all.
#ifndef MF_SOLVER_STATE_H
#define MF_SOLVER_STATE_H

#include "analysis/reaching.h"
#include "builtins/edges.h"
#include "edit/by_name.h"
#include "solver/observer.h"
#include "spec/operations.h"

// A slot of the interpreter.
typedef union {
  mf_datum datum;
  mf_cursor cursor;
} mf_slot_contents;

// One fact for a range of nodes, as arrays by node.
typedef struct {
  void *values; // as wide as the fact's mf_storage
  uint32_t count;
  uint8_t *interest;  // while it is being solved: MF_WAS_READ and MF_IS_WATCHED
  uint32_t *watchers; // of a node that is watched, the first
  uint32_t *reasons;  // one more than the index of the latest
} mf_column;

enum { MF_WAS_READ = 1, MF_IS_WATCHED = 2 };

typedef struct {
  mf_column nodes;
  mf_column physical; // registers, in the order of `physical_regs`
  bool has_listeners; // something is to be done whenever it grows
} mf_fact_state;

// A rule at a node or, with no rule, one element of a summary.
typedef struct {
  uint32_t rule, node;
} mf_task;

#define MF_ELEMENT_TASK UINT32_MAX

// Watchers form lists, from 1. Each is woken once, and watches again when it next reads.
typedef struct {
  mf_task task;
  uint32_t next;
} mf_watcher_link;

// A group, ready to run.
typedef struct {
  const mf_group *group;
  const struct mf_dispatch_target {
    mf_native_routine routine;
    uint32_t rule;
  } * targets, *last_targets; // for each of its rules; the second is where the last 64 start
  // What its filter has said of the opcodes that it has met: a direct-mapped cache.
  struct mf_dispatch_entry {
    uint64_t rules;
    mf_opcode opcode;
  } * entries;
  uint32_t mask;
} mf_dispatcher;

// A node that has rules pending or, with MF_TYPE_VOID, an element of a summary.
typedef struct {
  uint32_t kind, node;
} mf_work;

// A solve under way, in an arena of its own.
typedef struct {
  mf_arena *arena;
  const mf_dispatcher *dispatchers[MF_TYPE_REG + 1]; // by kind of anchor
  uint64_t *pending[MF_TYPE_REG + 1];                // the rules to run again at each node
  MF_VECTOR(mf_work) worklist;
  MF_VECTOR(mf_watcher_link) watchers;
  uint32_t earlier_reasons; // how many were kept before it
} mf_solver;

// A result that is remembered, with the facts that explain it.
typedef struct {
  mf_datum value;
  uint64_t epoch; // the last in which it holds
  uint32_t first_premise, premise_count;
} mf_memo_entry;

// What a clause does once its change is committed.
typedef struct {
  mf_operation operation;
  uint32_t k;
  mf_datum a, b;
} mf_deferred;

typedef struct {
  const mf_extern *callee;
  uint8_t positions[MF_MAX_ARGUMENTS]; // where C wants each of the spec's arguments
} mf_binding;

// Where a value of a state came from.
typedef struct {
  uint32_t state, rule;
  mf_inst inst;
  mf_task reader;
} mf_state_source;

enum { MF_OPCODE_ANSWERS = 64 };

struct mf_run {
  mf_function *f;
  mf_fact_state *facts;
  const mf_program *program;
  const mf_native_routine *native; // NULL if all is interpreted
  mf_slot_contents *slots;
  mf_arena *arena;
  const mf_run_settings *settings;
  mf_task task;      // the rule or clause at hand; it has no node outside one
  bool is_observed;  // rule by rule
  bool shows_states; // an observer wants them at each instruction
  bool sweeps_rule_by_rule;

  mf_datum *globals;
  mf_ids *lists; // of the edges that need one
  struct mf_walk *walks;
  uint32_t walk_count;
  MF_VECTOR(mf_datum) arguments;
  mf_binding *externs; // each found when first called
  mf_buffer text;
  mf_names strings, keys;
  struct mf_sets *sets;
  struct mf_pressure_answers *pressure;
  mf_map physical_numbers; // from 1
  mf_ids physical_regs;
  mf_dispatcher *dispatchers; // by group
  uint64_t admitted;          // by the filter at work
  struct mf_opcode_answer {
    uint32_t question; // its number above the opcode
    mf_opcode answer;
  } opcode_answers[MF_OPCODE_ANSWERS]; // a direct-mapped cache of searches in the target's tables

  // Memos and summaries hold for one epoch, until the function, a fact or a `let` changes outside a solve.
  uint64_t epoch;
  uint64_t seen_version; // of the function, when C last called back
  mf_memo_entry *memos;  // those with no source
  mf_datum recalled;
  mf_arena *epoch_arena; // NULL until one of the next two is needed
  struct mf_memo_table *memo_table;
  struct mf_summaries *summaries;
  const mf_reaching *graph;
  uint64_t graph_version; // of the function, for which it is built or may be

  // During a solve
  mf_solver *solver;
  mf_task author; // of reasons: the task or, for an element, the rule that first asked for its summary
  uint64_t growths;

  // During a clause
  mf_trial trial;      // if it is observed
  mf_inst_fates fates; // of the change at hand, likewise
  bool is_collecting;
  mf_change *change; // NULL until the first edit
  mf_inst origin;
  uint32_t required_at; // the site of a change that must not be refused
  uint32_t missing;     // the site of what an action needed, and found to be none
  uint32_t first_deferred;
  mf_values operands;
  MF_VECTOR(mf_deferred) deferred;

  // Of `transfer`
  struct mf_state_values *states;
  mf_state_source state_origin; // of the last value that a clause read
  bool is_dry_run;              // the states are not yet stable, so edits and reports are dropped
  bool has_dropped_edits;
  mf_ids shown_nodes; // scratch, for an observer that lists the states

  // Of `repeat`
  bool *has_changed;             // for each clause, since its `repeat` last asked
  uint32_t followed_clause;      // one more than the clause whose changes are followed, or 0
  mf_ids neighbours, to_revisit; // the instructions next to the change at hand, and next to those made

  bool keeps_reasons;
  MF_VECTOR(mf_premise) premises; // of the task or clause at hand
  MF_VECTOR(mf_premise) kept_premises;
  MF_VECTOR(mf_reason) reasons;
  mf_map element_origins;
};

// interpret.c

mf_datum mf_interpret(mf_run *run, uint32_t routine, const mf_datum *arguments);
// For an edge that is known only at run time.
mf_cursor mf_start_edge(mf_run *run, mf_operation edge, uint32_t k, uint32_t source);
uint32_t mf_step_edge(mf_run *run, mf_operation edge, uint32_t k, mf_cursor *cursor);

// The routine takes its arguments before it does anything else.
static inline mf_datum mf_invoke(mf_run *run, uint32_t routine, const mf_datum *arguments) {
  return run->native && run->native[routine] ? run->native[routine](run, arguments)
                                             : mf_interpret(run, routine, arguments);
}

// solve.c, rewrite.c and transfer.c

void mf_solve(mf_run *run, const mf_step *step);
void mf_wake_rules(mf_run *run, mf_base_type anchor, uint32_t node, uint64_t rules);
void mf_start_rule_by_rule(mf_run *run, uint32_t group, uint32_t node, uint64_t admitted);
// Until no rule is pending at the node.
void mf_run_pending(mf_run *run, mf_base_type anchor, uint32_t node);
// Adds the task at hand to a list of watchers; wakes a list, and empties it.
void mf_watch(mf_run *run, uint32_t *watchers);
void mf_wake(mf_run *run, uint32_t *watchers);

void mf_rewrite(mf_run *run, const mf_step *step);
void mf_transfer(mf_run *run, const mf_step *step);
// Applies the first of the group's clauses that fires at the node.
bool mf_apply_group(mf_run *run, uint32_t group, uint32_t node);
void mf_note_neighbours(mf_run *run, mf_inst inst);

// Whether a rule or a clause can have the node for its anchor.
static inline bool mf_is_visited(const mf_function *f, mf_base_type anchor, uint32_t node) {
  switch (anchor) {
  case MF_TYPE_BLOCK: return !mf_block_at(f, node)->is_erased;
  case MF_TYPE_INST: return mf_is_placed(f, node);
  case MF_TYPE_OPERAND: return mf_is_placed(f, mf_owner_of(f, node));
  case MF_TYPE_REG: return mf_is_virtual(node) && mf_is_mentioned(f, node);
  default: return true;
  }
}

// memos.c and summaries.c

void mf_forget(mf_run *run);
static inline void mf_new_epoch(mf_run *run) {
  run->epoch++;
  if (run->epoch_arena)
    mf_forget(run);
}
mf_arena *mf_epoch_arena(mf_run *run);
// True if the result is known. It is then in `recalled`, and what explains it is among the premises.
bool mf_recall_slowly(mf_run *run, uint32_t memo, uint32_t source);
void mf_remember(mf_run *run, uint32_t memo, uint32_t source, mf_datum value, uint32_t first_premise);

// The loop's result for a source. It takes the variables that the loop captures from the stack of arguments.
mf_datum mf_summarize(mf_run *run, uint32_t loop, uint32_t source);
// For the worklist: false if the element is queued already; and its new evaluation.
bool mf_queue_element(mf_run *run, uint32_t index);
void mf_update_element(mf_run *run, uint32_t index);

// reaching.c

// The cursor of `inputs` or `readers`, with mf_edge_detail's `k`.
mf_cursor mf_start_reaching(mf_run *run, uint32_t k, mf_operand operand, bool wants_inputs);
// The neighbours of a node in the graph, or false if the graph is not in use.
bool mf_graph_neighbours(const mf_run *run, uint32_t node, bool wants_inputs, const uint32_t **first,
                         const uint32_t **end);

// actions.c

void mf_gather_operand(mf_run *run, mf_value value, mf_named name);
mf_inst mf_insert_gathered(mf_run *run, mf_place place, mf_opcode opcode, uint32_t flags,
                           bool fills_modifiers);
void mf_defer(mf_run *run, mf_operation operation, uint32_t k, mf_datum a, mf_datum b);
// False if it is refused.
bool mf_commit(mf_run *run);
void mf_refuse_for_none(mf_run *run, uint32_t site);
void mf_report_at_node(mf_run *run, mf_severity severity, mf_base_type type, uint32_t node, const char *text);

// options.c, binding.c and externs.c

// False if the settings leave the option alone. Both fail on what the settings get wrong.
bool mf_given_option(const mf_program *program, uint32_t index, const mf_run_settings *settings,
                     mf_arena *arena, mf_datum *value);
mf_binding mf_bind_extern(const mf_program *program, uint32_t index, const mf_run_settings *settings,
                          mf_arena *arena);
void mf_push_argument(mf_run *run, mf_datum argument);
mf_datum mf_call_extern(mf_run *run, uint32_t index);

// text.c

// Each distinct string is stored once, so a condition that makes one takes no memory the second time.
mf_datum mf_intern(mf_run *run, mf_text text);
// Takes the text from that offset on off `run->text`.
mf_datum mf_end_text(mf_run *run, uint32_t start);

// keys.c

// The parts of a key wait on `run->text`, from that offset on.
void mf_add_to_key(mf_run *run, mf_type type, mf_datum part);
uint32_t mf_end_key(mf_run *run, uint32_t start);

// reasons.c

void mf_note_premise(mf_run *run, uint32_t fact, uint32_t node, mf_datum value);
// Notes that, of a set among the first `count` premises, it is this part that counts.
void mf_note_element(mf_run *run, mf_datum part, uint32_t count);
void mf_keep_reason(mf_run *run, mf_premise result, mf_datum before);
// Adds a note that says where the facts that the clause at hand read began.
void mf_report_reasons(mf_run *run);

#define MF_TELL(run, callback, ...)                                                                          \
  for (const mf_observer *observer = (run)->settings->observer; observer; observer = observer->next)         \
    if (observer->callback)                                                                                  \
  observer->callback(observer->data, __VA_ARGS__)

#endif
