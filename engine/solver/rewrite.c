// Tries clauses at nodes.
#include "solver/state.h"
#include "solver/visit.h"

static bool try_clause(mf_run *run, uint32_t index, mf_datum node) {
  const mf_rule *clause = &run->program->rules[index];
  if (run->settings->observer)
    mf_tell_trying(run, index, node);
  // `then` and C try clauses while another's trial is under way.
  mf_trial outer = run->trial;
  uint64_t version = run->f->version;
  run->trial = (mf_trial){index, node, .outcome = MF_STOPPED};
  run->premises.count = 0;
  run->slots[clause->slot] = node;
  bool fired = mf_evaluate(run, clause->code);
  if (fired) {
    run->trial.outcome = MF_FIRED;
    run->has_changed[index] |= run->f->version != version;
  }
  if (run->settings->observer)
    mf_tell_tried(run, &run->trial);
  run->trial = outer;
  return fired;
}

bool mf_try_clauses(mf_run *run, uint32_t first_rule, uint32_t count, mf_base_type anchor, mf_datum node) {
  uint64_t opcode = anchor == MF_TYPE_INST ? mf_opcode_bit(mf_opcode_of(run->f, (mf_inst)node)) : UINT64_MAX;
  const mf_rule *clauses = run->program->rules;
  for (uint32_t index = first_rule; index < first_rule + count; index++)
    if (clauses[index].opcodes & opcode && clauses[index].anchor == anchor && try_clause(run, index, node))
      return true;
  return false;
}

typedef struct {
  mf_run *run;
  const mf_step *step;
} rewriting;

static void rewrite_at(void *data, mf_base_type anchor, mf_datum node) {
  const rewriting *r = data;
  mf_try_clauses(r->run, r->step->first_rule, r->step->rule_count, anchor, node);
}

void mf_rewrite(mf_run *run, const mf_step *step) {
  mf_visit visit = {.visit = rewrite_at,
                    .data = &(rewriting){run, step},
                    .is_backward = step->kind == MF_STEP_REWRITE_BACKWARD};
  for (uint32_t n = 0; n < step->rule_count; n++)
    mf_visit_for(&visit, &run->program->rules[step->first_rule + n]);
  mf_arena *scratch = mf_arena_child(run->arena);
  mf_visit_nodes(run->f, scratch, &visit);
  mf_arena_free(scratch);
}
