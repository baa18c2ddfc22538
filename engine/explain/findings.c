#include "explain/findings.h"

// Listing

typedef struct {
  mf_run *run;
  uint32_t fact;
  mf_finding_visitor visitor;
} fact_walk;

static bool is_one_node(mf_type type, mf_datum value) {
  return value && value != MF_MANY && type.shape != MF_SET && mf_is_node_type(mf_type_shaped(type, MF_PLAIN));
}

static void offer(const fact_walk *walk, uint32_t id) {
  const mf_fact *fact = &mf_run_program_of(walk->run)->facts[walk->fact];
  const mf_typed_node node = {fact->node, id};
  const mf_datum value = mf_fact_of(walk->run, walk->fact, id);
  if (!value)
    return;
  // A key has no place in the code, but its fact mostly names something that has.
  const bool goes_by_value = node.type == MF_TYPE_KEY && is_one_node(fact->type, value);
  mf_row row = mf_row_of(mf_run_function(walk->run),
                         goes_by_value ? (mf_typed_node){fact->type.base, (uint32_t)value} : node);
  if (goes_by_value && !row.block)
    row = mf_row_of(mf_run_function(walk->run), node);
  walk->visitor.visit(walk->visitor.data, (mf_finding){walk->fact, node, value, .row = row});
}

static void offer_contents(const fact_walk *walk, mf_base_type type, mf_block block) {
  const mf_function *f = mf_run_function(walk->run);
  MF_EACH_INST (inst, f, block)
    if (type == MF_TYPE_INST)
      offer(walk, inst);
    else
      MF_EACH_MEMBER (member, f, inst)
        MF_EACH_OPERAND (operand, f, member)
          offer(walk, operand);
}

static void offer_registers(const fact_walk *walk) {
  mf_ids physical = {0};
  MF_EACH_ITEM (reg, *mf_physical_nodes(walk->run))
    MF_PUSH(mf_run_arena(walk->run), physical, *reg);
  mf_sort_ids(&physical);
  MF_EACH_ITEM (reg, physical)
    offer(walk, *reg);
  for (uint32_t n = 0; n < mf_run_function(walk->run)->vregs.count; n++)
    offer(walk, MF_FIRST_VREG + n);
}

void mf_visit_findings(mf_run *run, uint32_t fact, mf_finding_visitor visitor) {
  const fact_walk walk = {run, fact, visitor};
  const mf_base_type type = mf_run_program_of(run)->facts[fact].node;
  if (type == MF_TYPE_FUNC)
    offer(&walk, MF_THE_FUNCTION);
  else if (type == MF_TYPE_KEY)
    for (uint32_t key = 1; key <= mf_key_count(run); key++)
      offer(&walk, key);
  else if (type == MF_TYPE_REG)
    offer_registers(&walk);
  else
    MF_EACH_BLOCK (block, mf_run_function(run))
      if (type == MF_TYPE_BLOCK)
        offer(&walk, block);
      else
        offer_contents(&walk, type, block);
}

typedef struct {
  mf_run *run;
  mf_row row; // all zero if each finding is shown at its node
  mf_finding_visitor visitor;
} state_walk;

static void offer_state(void *data, const mf_state_value *held) {
  const state_walk *walk = data;
  const mf_typed_node node = {mf_run_program_of(walk->run)->states[held->state].node, held->node};
  const mf_row row = walk->row.block ? walk->row : mf_row_of(mf_run_function(walk->run), node);
  walk->visitor.visit(walk->visitor.data,
                      (mf_finding){held->state, node, held->value, row, .is_state = true, .keys = held->key,
                                   .clause = held->clause, .origin = held->origin});
}

static void offer_states(state_walk walk, bool flows) {
  const mf_program *program = mf_run_program_of(walk.run);
  for (uint32_t state = 0; state < program->states_count; state++)
    if (program->states[state].flows == flows)
      mf_list_state(walk.run, state, walk.row.inst, offer_state, &walk);
}

void mf_visit_states(mf_run *run, mf_row row, mf_finding_visitor visitor) {
  offer_states((state_walk){run, row, visitor}, true);
}

void mf_visit_keyed_facts(mf_run *run, mf_finding_visitor visitor) {
  offer_states((state_walk){run, .visitor = visitor}, false);
}

static bool is_solved(const mf_program *program, uint32_t fact) {
  for (const mf_step *step = program->steps; step < program->steps + program->steps_count; step++)
    if (step->kind == MF_STEP_SOLVE && fact - step->first_fact < step->fact_count)
      return true;
  return false;
}

void mf_visit_marks(mf_run *run, mf_finding_visitor visitor) {
  for (uint32_t fact = 0; fact < mf_run_program_of(run)->facts_count; fact++)
    if (!is_solved(mf_run_program_of(run), fact))
      mf_visit_findings(run, fact, visitor);
  mf_visit_keyed_facts(run, visitor);
}

// Spelling

static mf_type type_of(const mf_explainer *explainer, mf_finding finding) {
  const mf_program *program = mf_run_program_of(explainer->run);
  if (!finding.is_state)
    return program->facts[finding.fact].type;
  const mf_state *state = &program->states[finding.fact];
  return (mf_type){(uint8_t)state->base, (uint8_t)state->shape, (uint16_t)state->flags};
}

uint32_t mf_site_of_finding(const mf_program *program, mf_finding finding) {
  return finding.is_state ? program->states[finding.fact].site : program->facts[finding.fact].site;
}

void mf_put_owner(const mf_explainer *explainer, mf_finding finding, mf_buffer *out) {
  const mf_typed_node node = finding.node;
  const uint32_t start = out->count;
  if (node.type == MF_TYPE_FUNC) {
    mf_put(out, finding.is_state ? "" : "func");
  } else if (node.type == MF_TYPE_KEY) {
    mf_show_key(explainer->run, node.id, out);
  } else if (node.type == MF_TYPE_REG) {
    mf_put_node(explainer, node, false, out);
  } else if (mf_row_key(mf_row_of(explainer->f, node)) != mf_row_key(finding.row)) {
    mf_put_char(out, '(');
    mf_put_node(explainer, node, false, out);
    mf_put_char(out, ')');
  } else if (node.type == MF_TYPE_OPERAND) {
    mf_putf(out, "operand(%u)", mf_index_of(explainer->f, node.id));
  }
  mf_flatten_from(out, start);
  mf_put(out, out->count > start ? "." : "");
}

void mf_put_fact_name(const mf_explainer *explainer, mf_finding finding, mf_buffer *out) {
  const mf_program *program = mf_run_program_of(explainer->run);
  const mf_state *state = finding.is_state ? &program->states[finding.fact] : NULL;
  mf_put(out, mf_program_text(program, state ? state->name : program->facts[finding.fact].name));
  // A bare name stands for all of the keys.
  if (!state || !state->key_flags ||
      (state->key_count > 1 && (uint32_t)__builtin_popcountll(finding.keys) == state->key_count))
    return;
  mf_put_char(out, '(');
  mf_show_datum(explainer->run, (mf_type){MF_TYPE_FLAGS, .flags = (uint16_t)(state->key_flags - 1)},
                finding.keys, out);
  mf_put_char(out, ')');
}

void mf_put_fact_value(const mf_explainer *explainer, mf_finding finding, mf_buffer *out) {
  const mf_type type = type_of(explainer, finding);
  const uint32_t start = out->count;
  if (is_one_node(type, finding.value))
    mf_put_node(explainer, (mf_typed_node){type.base, (uint32_t)finding.value}, false, out);
  else if (type.base == MF_TYPE_KEY && finding.value && finding.value != MF_MANY && type.shape != MF_SET)
    mf_show_key(explainer->run, (uint32_t)finding.value, out);
  else
    mf_show_datum(explainer->run, type, finding.value, out);
  mf_flatten_from(out, start);
}

static void put_assignment(const mf_explainer *explainer, mf_finding finding, const char *sign,
                           mf_buffer *out) {
  mf_put_owner(explainer, finding, out);
  mf_put_fact_name(explainer, finding, out);
  if (finding.value && mf_type_is(type_of(explainer, finding), MF_TYPE_BOOL))
    return;
  mf_put(out, sign);
  mf_put_fact_value(explainer, finding, out);
}

void mf_put_equation(const mf_explainer *explainer, mf_finding finding, mf_buffer *out) {
  put_assignment(explainer, finding, " = ", out);
}

void mf_put_statement(const mf_explainer *explainer, mf_finding finding, mf_buffer *out) {
  const mf_type type = type_of(explainer, finding);
  mf_put_fact_name(explainer, finding, out);
  if (mf_type_is(type, MF_TYPE_BOOL)) {
    mf_put(out, finding.value ? " holds" : " does not hold");
    return;
  }
  mf_put(out, finding.value && mf_is_mask_type(type) ? " has " : " is ");
  mf_put_fact_value(explainer, finding, out);
}

void mf_put_origin(const mf_explainer *explainer, mf_finding state, mf_buffer *out) {
  if (state.origin)
    mf_put_node(explainer, (mf_typed_node){MF_TYPE_INST, state.origin}, true, out);
  else
    mf_put(out, mf_run_program_of(explainer->run)->rules[state.clause].anchor == MF_TYPE_FUNC
                    ? "the start"
                    : "the end of a block");
}

void mf_put_state_action(const mf_explainer *explainer, mf_row row, const mf_state_action *action,
                         mf_buffer *out) {
  const mf_typed_node node = {mf_run_program_of(explainer->run)->states[action->state].node, action->node};
  const mf_finding target = {action->state, node, action->value, row, .is_state = true, .keys = action->keys};
  if (action->kind == MF_SETS_STATE || action->kind == MF_JOINS_STATE) {
    mf_put(out, "set ");
    put_assignment(explainer, target, action->kind == MF_JOINS_STATE ? " += " : " = ", out);
    return;
  }
  mf_put(out, action->kind == MF_ADVANCES_STATE ? "advance(" : "forget(");
  mf_put_fact_name(explainer, target, out);
  if (action->value) {
    mf_put(out, ", ");
    mf_put_int(out, mf_to_int(action->value));
  }
  mf_put_char(out, ')');
}
