// Watching a program run: its facts, the reasons for them, and what becomes of each clause.
// All that an observer is shown belongs to the run, and lasts until `finished` returns.
#ifndef MF_SOLVER_OBSERVER_H
#define MF_SOLVER_OBSERVER_H

#include "edit/change.h"
#include "solver/extern.h"
#include "spec/program.h"

typedef enum { MF_FIRED, MF_STOPPED, MF_REFUSED } mf_outcome;

// One rule or clause at one node. Instructions of an opcode that cannot match are mostly not tried at all.
typedef struct {
  uint32_t rule;
  uint32_t anchor;
  mf_outcome outcome; // a rule has fired if a fact grew
  uint32_t site;      // the condition or piece of a pattern that stopped a clause
  const char *refusal;
} mf_trial;

// A change that was committed by a clause at an anchor or, with no anchor, by the action named at `site`.
typedef struct {
  uint32_t clause, anchor, site;
  mf_inst_fates fates;
} mf_commit_report;

// What a clause does to a state: it gives a node a value, or adds to or forgets the values of all nodes.
typedef struct {
  enum { MF_SETS_STATE, MF_JOINS_STATE, MF_ADVANCES_STATE, MF_FORGETS_STATE } kind;
  uint32_t state, node;
  uint64_t keys;
  mf_datum value;
} mf_state_action;

// Any callback may be NULL.
struct mf_observer {
  const mf_observer *next; // which is told too
  void *data;
  bool wants_reasons;
  // After each solve, before any further edit.
  void (*solved)(void *data, mf_run *run, const mf_step *step);
  // Around each trial. Those of the clauses that `then` applies lie inside their caller's.
  void (*trying)(void *data, mf_run *run, uint32_t rule, uint32_t anchor);
  void (*tried)(void *data, mf_run *run, const mf_trial *trial);
  // These two need one of the above, or `wants_reasons`.
  void (*committed)(void *data, mf_run *run, const mf_commit_report *report);
  void (*acted_on_state)(void *data, mf_run *run, const mf_state_action *action);
  // The rest do not slow the run down.
  // In a transfer, once the states are stable: they are those at the start of the block or, if `inst` is not
  // 0, those that the instruction finds.
  void (*reached)(void *data, mf_run *run, mf_block block, mf_inst inst);
  // Of each clause that matched, and fired or was refused.
  void (*decided)(void *data, mf_run *run, uint32_t clause, uint32_t anchor, bool has_fired);
  void (*finished)(void *data, mf_run *run);
};

const mf_program *mf_run_program_of(const mf_run *run);
mf_datum mf_fact_of(mf_run *run, uint32_t fact, uint32_t node);
// The physical registers that may have facts.
const mf_ids *mf_physical_nodes(const mf_run *run);
// While `decided` is told of a refusal: why.
const char *mf_refusal_of(const mf_run *run);
// As a spec would write it: "wqm | exact", "%7", "%bb.2". An instruction shows as its MIR.
void mf_show_datum(const mf_run *run, mf_type type, mf_datum datum, mf_buffer *out);
// Keys count from 1.
uint32_t mf_key_count(const mf_run *run);
// With its parts: "key#3(V_ADD_U32_e32, key#1, %7)".
void mf_show_key(const mf_run *run, uint32_t key, mf_buffer *out);
// The text of a node of that base type.
mf_location mf_node_location(const mf_run *run, mf_base_type type, uint32_t node);

// What a node holds of a state, or of a fact with keys, under one key.
typedef struct {
  uint32_t state, node;
  uint64_t key; // as a flag
  mf_datum value;
  uint32_t clause; // that gave the value
  mf_inst origin;  // where that fired, unless at a block or at the function
} mf_state_value;

// Visits all that the state holds now, with neighbouring register units that agree as one register. Given an
// instruction, it keeps to the wave, that instruction, and its operands and their registers.
void mf_list_state(mf_run *run, uint32_t state, mf_inst inst,
                   void (*visit)(void *data, const mf_state_value *value), void *data);

// A fact that a rule read, with the value that it had then.
typedef struct {
  uint32_t fact : 31;
  uint32_t is_element : 1; // the value is only the part of a set that counted
  uint32_t node;
  mf_datum value;
} mf_premise;

// One growth of one fact.
typedef struct {
  mf_premise result;
  mf_datum before;
  uint32_t rule, anchor;
  uint32_t first_premise, premise_count;
  uint32_t earlier; // one more than the index of this fact's previous growth at this node
  uint32_t origin;  // the index of the reason at the end of its chain
} mf_reason;

// The growth that gave the fact those flags, lanes or elements or, for other lattices or with `part` none,
// its present value. NULL if the fact is none or a mark. Reasons move when a later solve adds more.
const mf_reason *mf_reason_for(mf_run *run, uint32_t fact, uint32_t node, mf_datum part);
// The growth that best explains this one, or NULL for a rule that read no fact. The chain always ends.
const mf_reason *mf_reason_behind(mf_run *run, const mf_reason *reason);
const mf_premise *mf_premises_of(const mf_run *run, const mf_reason *reason);

#endif
