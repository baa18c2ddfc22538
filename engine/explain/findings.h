// Findings are the values that a run has given to facts and to states. These functions list and spell them.
#ifndef MF_EXPLAIN_FINDINGS_H
#define MF_EXPLAIN_FINDINGS_H

#include "explain/rules.h"

// A fact or a state at a node, with all or part of its value.
typedef struct {
  uint32_t fact; // its index among the facts or, with `is_state`, among the states
  mf_typed_node node;
  mf_datum value;
  mf_row row; // where it is shown
  // The solver keeps facts with keys as it does states, so they count as states here.
  bool is_state;
  uint64_t keys;
  uint32_t clause; // that gave a state its value
  mf_inst origin;  // where that fired, unless at a block or at the entry
} mf_finding;

typedef struct {
  void (*visit)(void *data, mf_finding finding);
  void *data;
} mf_finding_visitor;

// Visits each node at which the fact is not none, in layout order.
void mf_visit_findings(mf_run *run, uint32_t fact, mf_finding_visitor visitor);
// Visits the facts that clauses have set, with or without keys.
void mf_visit_marks(mf_run *run, mf_finding_visitor visitor);
// For an observer's `reached`. At a label it visits all states. At an instruction, it visits those of the
// wave, of the instruction itself, and of its operands and their registers.
void mf_visit_states(mf_run *run, mf_row row, mf_finding_visitor visitor);
// Visits the facts with keys.
void mf_visit_keyed_facts(mf_run *run, mf_finding_visitor visitor);

// The site of its declaration.
uint32_t mf_site_of_finding(const mf_program *program, mf_finding finding);

// What goes before the name on the finding's row: "%7.", "operand(2).", "func." or nothing.
void mf_put_owner(const mf_explainer *explainer, mf_finding finding, mf_buffer *out);
// "asked", "behind(loadcnt)"
void mf_put_fact_name(const mf_explainer *explainer, mf_finding finding, mf_buffer *out);
void mf_put_fact_value(const mf_explainer *explainer, mf_finding finding, mf_buffer *out);
// With its owner: "%7.asked = wqm", or the bare name of a bool.
void mf_put_equation(const mf_explainer *explainer, mf_finding finding, mf_buffer *out);
// Without: "asked has wqm", "constant is 4", "after_kill holds".
void mf_put_statement(const mf_explainer *explainer, mf_finding finding, mf_buffer *out);
// Where a state's value comes from: "the GLOBAL_LOAD_DWORD on line 45", "the start".
void mf_put_origin(const mf_explainer *explainer, mf_finding state, mf_buffer *out);
// As a clause at that row would write it: "set $vgpr0.behind(loadcnt) = 0", "advance(age, 1)".
void mf_put_state_action(const mf_explainer *explainer, mf_row row, const mf_state_action *action,
                         mf_buffer *out);

#endif
