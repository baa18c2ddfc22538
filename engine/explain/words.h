// How explanations name nodes, facts, rules and outcomes. All of it is put on one line.
#ifndef MF_EXPLAIN_WORDS_H
#define MF_EXPLAIN_WORDS_H

#include "passes/watcher.h"
#include "solver/observer.h"
#include "support/render.h"

typedef struct {
  mf_base_type type;
  uint32_t id;
} mf_typed_node;

static inline bool mf_nodes_equal(mf_typed_node a, mf_typed_node b) {
  return a.type == b.type && a.id == b.id;
}

// What it takes to speak of one run of one program. The run is NULL for a pass in C.
typedef struct {
  mf_function *f;
  mf_run *run;
  mf_line_index *lines;
} mf_speaker;

// Of the input and of every spec. It is complete, so threads may share it.
mf_line_index *mf_index_lines(mf_arena *arena, const mf_scene *scene);

// A row of a listing: an instruction or, with none, the label of a block.
typedef struct {
  mf_block block;
  mf_inst inst;
} mf_row;

// A virtual register is shown at its first definition, and a physical one or the function at the entry. All
// zero if there is no place.
mf_row mf_row_of(const mf_function *f, mf_typed_node node);
// Differs for each row of a function, and is small enough to index an array.
static inline uint32_t mf_row_key(mf_row row) { return row.inst ? 2 * row.inst : 2 * row.block + 1; }
// In the input, or 0 for what a pass made from nothing.
uint32_t mf_line_of_row(const mf_speaker *speaker, mf_row row);
void mf_put_row(const mf_function *f, mf_row row, mf_buffer *out);

// With each run of white space or control characters as one space.
void mf_put_on_one_line(mf_buffer *out, mf_text text);

// "%7 on line 45", "bb.2". With `by_opcode`, or with no result, "the IMAGE_SAMPLE_V4_V2 on line 52".
void mf_put_node(const mf_speaker *speaker, mf_typed_node node, bool by_opcode, mf_buffer *out);

// A fact at a node, with all or part of its value.
typedef struct {
  uint32_t fact;
  mf_typed_node node;
  mf_datum value;
} mf_finding;

// Calls back for each node, in layout order, at which the fact is not none.
void mf_visit_findings(mf_run *run, uint32_t fact, void (*visit)(void *data, mf_finding finding), void *data);
// Whether no solve gives it a value, so that only clauses do.
bool mf_is_mark(const mf_program *program, uint32_t fact);

// What goes before the name of a fact on the node's row: "%7.", "operand(2).", "func." or nothing.
void mf_put_owner(const mf_function *f, mf_typed_node node, mf_buffer *out);
// "asked = wqm", or the bare name of a bool.
void mf_put_equation(const mf_speaker *speaker, mf_finding finding, mf_buffer *out);
// "asked has wqm", "constant is 4", "after_kill holds".
void mf_put_statement(const mf_speaker *speaker, mf_finding finding, mf_buffer *out);

mf_text mf_text_of_rule(const mf_speaker *speaker, uint32_t rule);
// "operands (wqm.spec:30)"
void mf_put_rule_name(const mf_speaker *speaker, uint32_t rule, mf_buffer *out);
// "wqm.spec:30, operands: inst i => …"
void mf_put_rule_text(const mf_speaker *speaker, uint32_t rule, mf_buffer *out);
// "fired", "was refused: …" or "did not fire: …"
void mf_put_outcome(const mf_speaker *speaker, const mf_trial *trial, mf_buffer *out);

// Whether it is a rule of a solve, and so no clause.
bool mf_is_solving_rule(const mf_program *program, uint32_t rule);
// Whether it is the trial of a clause that got further than the opcode.
bool mf_is_worth_telling(const mf_program *program, const mf_trial *trial);

static inline mf_typed_node mf_anchor_of(const mf_program *program, uint32_t rule, uint32_t anchor) {
  return (mf_typed_node){program->rules[rule].anchor, anchor};
}

#endif
