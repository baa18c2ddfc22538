// How explanations name rules and clauses, and say what became of them.
#ifndef MF_EXPLAIN_RULES_H
#define MF_EXPLAIN_RULES_H

#include "explain/rows.h"

mf_text mf_text_of_rule(const mf_explainer *explainer, uint32_t rule);
// "wqm.spec:30"
void mf_put_file_and_line(const mf_explainer *explainer, mf_location location, mf_buffer *out);
// "operands (wqm.spec:30)"
void mf_put_rule_name(const mf_explainer *explainer, uint32_t rule, mf_buffer *out);
// "wqm.spec:30, operands: inst i => …"
void mf_put_rule_text(const mf_explainer *explainer, uint32_t rule, mf_buffer *out);
// "fired", "was refused: …" or "did not fire: …"
void mf_put_outcome(const mf_explainer *explainer, const mf_trial *trial, mf_buffer *out);
// The comment lines directly above something in a spec, and the comment that ends its line.
void mf_put_spec_comment(mf_location declaration, mf_buffer *out);

// The rules of all passes are numbered in a row. These give how many a pass has, and the number of its first.
static inline uint32_t mf_rule_count(const mf_pass *pass) {
  return pass->program ? pass->program->rules_count : 0;
}
uint32_t mf_first_rule_number(const mf_scene *scene, const mf_pass *pass);

// Whether it is a rule of a solve, and so no clause.
bool mf_is_solving_rule(const mf_program *program, uint32_t rule);
// Whether it is the trial of a clause that got further than its test of the opcode. Only those are shown.
bool mf_passed_opcode_test(const mf_program *program, const mf_trial *trial);

static inline mf_typed_node mf_anchor_of(const mf_program *program, uint32_t rule, uint32_t anchor) {
  return (mf_typed_node){program->rules[rule].anchor, anchor};
}

#endif
