// Works out which rules must run again when a fact grows.
//
// A rule reads a fact at the end of a path from its anchor, such as i.uses.reg. Where that path can be
// followed backwards, the fact gets a routine that does so, and reading costs no more than setting a bit. Any
// other read puts the rule on a list of watchers as it runs, so a new built-in function needs no row here.
#include "spec/plan/plan.h"

typedef struct {
  mf_operation inverse; // leads back to at least each node that leads here; 0 if there is none
  int flow;             // how far it moves along the flow of control or data: an instruction is 2 long
} link;

static const link links[MF_OPERATION_COUNT] = {
    [MF_DO_inst_prev] = {MF_DO_inst_next, -2},
    [MF_DO_inst_next] = {MF_DO_inst_prev, 2},
    [MF_DO_preceding] = {MF_DO_following, -2},
    [MF_DO_following] = {MF_DO_preceding, 2},
    [MF_DO_earlier] = {0, -2},
    [MF_DO_later] = {0, 2},
    [MF_DO_inst_block] = {MF_DO_block_insts, 0},
    [MF_DO_operands] = {MF_DO_owner, 0},
    [MF_DO_explicit_operands] = {MF_DO_owner, 0},
    [MF_DO_implicit_operands] = {MF_DO_owner, 0},
    [MF_DO_operand] = {MF_DO_owner, 0},
    [MF_DO_nth_operand] = {MF_DO_owner, 0},
    [MF_DO_named_operand] = {MF_DO_owner, -1},
    [MF_DO_named_in_order] = {MF_DO_owner, -1},
    [MF_DO_operand_in_order] = {MF_DO_owner, -1},
    [MF_DO_inst_uses] = {MF_DO_owner, -1},
    [MF_DO_inst_defs] = {MF_DO_owner, 1},
    [MF_DO_result] = {MF_DO_writers, 1},
    [MF_DO_owner] = {MF_DO_operands, 0},
    [MF_DO_reg] = {MF_DO_mentions, 0},
    [MF_DO_inputs] = {0, -2},
    [MF_DO_definition] = {0, -2},
    [MF_DO_defining_inst] = {0, -2},
    [MF_DO_readers] = {0, 2},
    [MF_DO_reader] = {0, 2},
    [MF_DO_reg_uses] = {MF_DO_reg, 2},
    [MF_DO_reg_defs] = {MF_DO_reg, -2},
    [MF_DO_only_def] = {MF_DO_reg, -2},
    [MF_DO_preds] = {MF_DO_succs, -2},
    [MF_DO_succs] = {MF_DO_preds, 2},
    [MF_DO_block_prev] = {MF_DO_block_next, -2},
    [MF_DO_block_next] = {MF_DO_block_prev, 2},
    [MF_DO_dominator] = {0, -2},
    [MF_DO_post_dominator] = {0, 2},
    [MF_DO_block_insts] = {MF_DO_inst_block, 0},
    [MF_DO_terminators] = {MF_DO_inst_block, 0},
    [MF_DO_block_first] = {MF_DO_inst_block, 0},
    [MF_DO_block_last] = {MF_DO_inst_block, 0},
};

enum { MAX_PATH = 6 };

// The way back from a node to a rule's anchor.
typedef struct {
  uint16_t steps[MAX_PATH]; // 0 after the last
  bool exists;
  int flow; // of the way there
} way_back;

// Only the first step may fan out. After another, many nodes might each walk the same long list.
static void add_step(way_back *way, unsigned index, mf_operation forward) {
  mf_operation inverse = links[forward].inverse;
  way->flow += links[forward].flow;
  way->exists &= inverse && index < MAX_PATH && (index == 0 || mf_signatures[inverse].form != MF_EDGE);
  if (way->exists)
    way->steps[index] = (uint16_t)inverse;
}

static way_back find_way_back(const mf_term *node, const mf_variable *anchor) {
  way_back way = {.exists = true};
  for (unsigned index = 0;;) {
    node = mf_value_behind(node);
    bool is_variable = node->kind == MF_TERM_VARIABLE;
    if (is_variable ? node->variable == anchor
                    : node->type.base == MF_TYPE_FUNC && anchor->type.base == MF_TYPE_FUNC)
      return way;
    // A choice or a quantifier gives one of the nodes that its body does.
    if ((node->kind == MF_TERM_IF && !node->c) || node->kind == MF_TERM_LOOP) {
      node = node->b;
      continue;
    }
    const mf_term *step = is_variable ? node->variable->binder : node;
    if (!step || !step->a || (step->kind != MF_TERM_APPLY && step->kind != MF_TERM_LOOP))
      return (way_back){0};
    if (step->operation != MF_DO_single)
      add_step(&way, index++, step->operation);
    node = step->a;
  }
}

// The rules of one kind of anchor that read a fact by one path.
typedef struct {
  uint32_t fact;
  mf_base_type anchor;
  way_back way;
  uint64_t rules;
} readers;

typedef struct {
  mf_plan *plan;
  MF_VECTOR(readers) all_readers;
  // The rule at hand.
  const mf_variable *anchor;
  uint64_t bit;
  int64_t reads, read_flow, additions, addition_flow;
} survey;

static void add_reader(survey *s, uint32_t fact, way_back way) {
  MF_EACH_ITEM (known, s->all_readers)
    if (known->fact == fact && known->anchor == s->anchor->type.base &&
        memcmp(known->way.steps, way.steps, sizeof way.steps) == 0) {
      known->rules |= s->bit;
      return;
    }
  MF_PUSH(s->plan->tree->arena, s->all_readers, (readers){fact, s->anchor->type.base, way, s->bit});
}

static void note_read(survey *s, mf_term *read) {
  way_back way = find_way_back(read->a, s->anchor);
  s->reads++;
  s->read_flow += way.flow;
  if (!way.exists)
    return;
  read->dependency = way.steps[0] ? MF_BY_PATH : MF_AT_ANCHOR;
  if (way.steps[0])
    add_reader(s, read->symbol->number, way);
  else
    s->plan->facts[read->symbol->number].anchor_readers |= s->bit;
}

static void survey_term(survey *s, mf_term *term) {
  if (term->kind == MF_TERM_FACT && term->dependency != MF_NOT_GROWING)
    note_read(s, term);
  if (term->kind == MF_TERM_ADD) {
    s->additions++;
    s->addition_flow += find_way_back(term->a, s->anchor).flow;
  }
  MF_EACH_PART (part, term)
    survey_term(s, *part);
}

static mf_type result_of(mf_operation operation) {
  return (mf_type){.base = mf_signatures[operation].result.base};
}

static mf_term *wake_readers(mf_arena *arena, const readers *those, mf_term *grown) {
  const uint16_t *step = those->way.steps;
  mf_variable *element = NULL;
  mf_term *node = grown;
  if (mf_signatures[*step].form == MF_EDGE) {
    element = mf_new_variable(arena, result_of(*step++));
    element->is_sure = true;
    node = mf_variable_term(arena, element);
  }
  for (; step < those->way.steps + MAX_PATH && *step; step++)
    node = MF_TERM(arena, APPLY, .operation = *step, .type = result_of(*step), .a = node);
  mf_term *wake = MF_TERM(arena, APPLY, .operation = MF_DO_wake, .k = those->anchor, .a = node,
                          .b = mf_constant_term(arena, MF_TYPE(LANES), those->rules, those->rules));
  return element ? MF_TERM(arena, LOOP, .fold = MF_FOLD_EACH, .operation = those->way.steps[0],
                           .variable = element, .a = grown, .b = wake)
                 : wake;
}

static void add_waker(const survey *s, uint32_t fact) {
  mf_tree *tree = s->plan->tree;
  mf_variable *grown = mf_new_variable(tree->arena, tree->facts.items[fact]->subject);
  grown->is_sure = true;
  mf_terms wakes = {0};
  MF_EACH_ITEM (those, s->all_readers)
    if (those->fact == fact)
      MF_PUSH(tree->arena, wakes, wake_readers(tree->arena, those, mf_variable_term(tree->arena, grown)));
  if (!wakes.count)
    return;
  mf_tree_routine waker = {.body = mf_chain_terms(tree->arena, MF_TERM_SEQUENCE, wakes.items, wakes.count)};
  MF_PUSH(tree->arena, waker.parameters, grown);
  s->plan->facts[fact].waker = mf_add_routine(tree, waker);
}

// The sweep goes the way that most rules carry facts, so that most reads find their final value.
void mf_plan_dependencies(mf_plan *plan, mf_step *solve) {
  survey s = {0};
  int votes = 0;
  for (uint32_t rule = solve->first_rule; rule < solve->first_rule + solve->rule_count; rule++) {
    const mf_tree_routine *routine = mf_routine_of_rule(plan->tree, rule);
    s = (survey){plan, s.all_readers, routine->parameters.items[0],
                 .bit = UINT64_C(1) << plan->rule_bits[rule]};
    survey_term(&s, routine->body);
    int64_t carried = s.addition_flow * s.reads - s.read_flow * s.additions;
    votes += (carried > 0) - (carried < 0);
  }
  solve->is_backward = votes < 0;
  s.plan = plan;
  for (uint32_t n = 0; n < solve->fact_count; n++)
    add_waker(&s, solve->first_fact + n);
}
