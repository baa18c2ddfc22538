// Checks the rules of a solve and the clauses of a rewrite: an anchor, qualifiers, and what follows `=>`.
#include "spec/check/checker.h"

// Each side of an `and` is a guard of its own, so that an explanation can name the one that failed.
static void check_guard(mf_checker *c, mf_stage **stages, const mf_syntax *condition) {
  mf_location outer = mf_descend(c, condition);
  if (condition->kind == MF_SYNTAX_OPERATOR && condition->detail == MF_OPERATOR_AND) {
    check_guard(c, stages, condition->left);
    check_guard(c, stages, condition->right);
  } else {
    mf_add_guard(c, stages, mf_check_condition(c, condition), condition->location);
  }
  mf_ascend(c, outer);
}

static void check_qualifier(mf_checker *c, mf_stage **stages, const mf_syntax *qualifier) {
  mf_expr value;
  switch (qualifier->kind) {
  case MF_SYNTAX_GUARD: check_guard(c, stages, qualifier->condition); return;
  case MF_SYNTAX_PATTERN: mf_check_pattern(c, stages, qualifier, NULL); return;
  case MF_SYNTAX_FOR:
    value = mf_enter(c, stages, mf_check_expr(c, qualifier->value), qualifier->value);
    break;
  default: value = mf_hold(c, stages, mf_check_scalar(c, qualifier->value)); break;
  }
  if (qualifier->kind == MF_SYNTAX_WITH)
    mf_add_guard(c, stages, value, qualifier->location);
  mf_name_local(c, qualifier, value);
}

static mf_stage *check_head(mf_checker *c, const mf_syntax *rule, mf_variables *parameters, bool is_called) {
  const mf_syntax *anchor = rule->anchor;
  mf_type type = anchor->kind == MF_SYNTAX_PATTERN ? MF_TYPE(INST) : mf_resolve_type(c, anchor->type);
  if (!mf_is_node_type(type) && type.base != MF_TYPE_WRONG)
    type = mf_mistake(c, anchor->location, "a rule starts from func, block, inst, operand, reg or a pattern")
               .type;
  if (c->is_transferring && (type.base == MF_TYPE_OPERAND || type.base == MF_TYPE_REG))
    mf_mistake(c, anchor->location, "a clause of a transfer starts from func, block, inst or a pattern");
  c->here = rule->location;
  c->rule = (mf_rule_context){.anchor = mf_new_parameter(c, parameters, type), .is_called = is_called};
  c->rule.anchor.term->variable->is_sure = true;
  c->may_create = false;
  mf_stage *stages = NULL;
  if (anchor->kind == MF_SYNTAX_PATTERN) {
    mf_check_pattern(c, &stages, anchor, &c->rule.anchor);
  } else if (anchor->name.length) {
    mf_name_local(c, anchor, c->rule.anchor);
    c->locals->is_used = true;
  }
  for (const mf_syntax *qualifier = rule->qualifiers; qualifier; qualifier = qualifier->next)
    check_qualifier(c, &stages, qualifier);
  return stages;
}

static void finish(mf_checker *c, const mf_syntax *rule, mf_variables parameters, mf_expr whole) {
  mf_leave_scope(c, NULL);
  uint32_t routine =
      mf_add_routine(c->tree, (mf_tree_routine){parameters, whole.term, .reports = c->rule.reports});
  MF_PUSH(c->arena, c->tree->rules, (mf_tree_rule){rule, c->rule.anchor.type.base, routine});
  c->rule = (mf_rule_context){0};
}

// Rules

// NULL after a mistake.
static const mf_symbol *fact_added_to(mf_checker *c, const mf_syntax *target, mf_type node) {
  const mf_symbol *fact = mf_find_fact(c, target->name, node);
  if (!fact && !mf_is_wrong(mf_check_expr(c, target)))
    mf_mistake(c, mf_name_location(target), "'%.*s' is no fact, so a rule cannot add to it",
               MF_TEXT_ARGS(target->name));
  if (fact && fact->number < c->first_growing_fact)
    mf_mistake_with_note(c, mf_name_location(target), "a rule adds only to the facts of its own solve",
                         mf_name_location(fact->syntax), "this one is declared here");
  if (fact)
    mf_refer(c, target, fact, fact->result);
  return fact;
}

// Its parts are still looked at, for their own mistakes and for an editor.
static mf_term *refuse_target(mf_checker *c, const mf_syntax *target) {
  mf_expr wrong = mf_mistake(c, target->location, "a rule adds to a fact of a node, as in 'i.asked += ...'");
  if (target->kind == MF_SYNTAX_NAME)
    mf_refer(c, target, NULL, wrong.type);
  if (target->kind == MF_SYNTAX_CALL)
    for (const mf_syntax *argument = target->arguments; argument; argument = argument->next)
      mf_check_expr(c, argument);
  return wrong.term;
}

static mf_term *check_addition(mf_checker *c, const mf_syntax *addition) {
  const mf_syntax *target = addition->left;
  if (target->kind != MF_SYNTAX_CALL || mf_syntax_count(target->arguments) != 1)
    return refuse_target(c, target);
  mf_expr node = mf_check_expr(c, target->arguments);
  const mf_symbol *fact = fact_added_to(c, target, node.type);
  mf_expr value = mf_check_as(c, addition->right, fact ? fact->result : MF_TYPE(WRONG));
  if (!fact)
    return value.term;
  value = mf_within_bounds(c, value, fact->syntax->type);
  // The value comes first, and once: it is mostly none, and then the path is not walked.
  mf_stage *holding = NULL;
  value = mf_hold(c, &holding, value);
  mf_add_filter(c, &holding, value);
  mf_stage *path = NULL;
  if (node.stages || node.type.shape == MF_SET)
    node = mf_enter(c, &path, node, target->arguments);
  node = mf_convert(c, node, fact->subject, target->arguments);
  mf_expr add = MF_MAKE(c, ADD, .symbol = fact, .a = node.term, .b = value.term);
  add = mf_fold_stages(c, path, MF_FOLD_SPREAD, add, addition);
  return mf_fold_stages(c, holding, MF_FOLD_EACH, add, addition).term;
}

void mf_check_rule(mf_checker *c, const mf_syntax *rule) {
  mf_variables parameters = {0};
  mf_stage *stages = check_head(c, rule, &parameters, false);
  mf_terms additions = {0};
  for (const mf_syntax *addition = rule->body; addition; addition = addition->next)
    MF_PUSH(c->arena, additions, check_addition(c, addition));
  finish(c, rule, parameters,
         mf_fold_stages(c, stages, MF_FOLD_EACH, (mf_expr){.term = mf_sequence(c, additions)}, rule));
}

// Clauses

// The instruction that new ones take their source position from, or NULL.
static mf_term *origin_of(mf_checker *c, mf_expr anchor) {
  if (anchor.type.base == MF_TYPE_OPERAND)
    return MF_APPLY(c, owner, .a = anchor.term).term;
  return anchor.type.base == MF_TYPE_INST ? anchor.term : NULL;
}

// Gives its size.
static uint32_t check_clause(mf_checker *c, const mf_syntax *clause, bool is_called) {
  uint32_t size_before = c->size;
  mf_variables parameters = {0};
  mf_stage *stages = check_head(c, clause, &parameters, is_called);
  c->may_create = true;
  mf_term *actions = mf_check_actions(c, clause->body);
  mf_expr change =
      MF_MAKE(c, CHANGE, .type = MF_TYPE(BOOL), .k = clause->detail || c->is_transferring, .a = actions,
              .b = origin_of(c, c->rule.anchor), .location = mf_name_location(clause));
  uint32_t size = c->size - size_before + c->rule.applied_size;
  finish(c, clause, parameters, mf_fold_stages(c, stages, MF_FOLD_UNTIL, change, clause));
  return size;
}

uint32_t mf_check_clauses(mf_checker *c, const mf_syntax *clauses, bool are_called) {
  uint32_t greatest = 0;
  for (const mf_syntax *clause = clauses; clause; clause = clause->next) {
    uint32_t size = check_clause(c, clause, are_called);
    greatest = size > greatest ? size : greatest;
    mf_check_shadowing(c, clauses, clause);
  }
  return greatest;
}
