// Checks the steps of a pass, and puts them in a flat list, in which `when`, `stop` and `repeat` are jumps.
#include "spec/check/checker.h"

enum { MAX_FACTS_IN_SOLVE = 64 };

static uint32_t add_step(mf_checker *c, mf_step step) {
  MF_PUSH(c->arena, c->tree->steps, step);
  return c->tree->steps.count - 1;
}

static uint32_t add_evaluation(mf_checker *c, mf_step_kind kind, mf_term *term) {
  uint32_t routine = mf_add_routine(c->tree, (mf_tree_routine){.body = term, .reports = c->rule.reports});
  c->rule = (mf_rule_context){0};
  return add_step(c, (mf_step){.kind = kind, .routine = routine, .target = UINT32_MAX});
}

static void check_solve(mf_checker *c, const mf_syntax *syntax) {
  mf_step step = {
      .kind = MF_STEP_SOLVE, .first_rule = c->tree->rules.count, .first_fact = c->tree->facts.count};
  c->is_solving = true;
  c->first_growing_fact = step.first_fact;
  for (const mf_syntax *item = syntax->items; item; item = item->next)
    if (mf_check_declaration(c, item) && ++step.fact_count == MAX_FACTS_IN_SOLVE + 1)
      mf_mistake(c, item->location, "a solve has at most %d facts", MAX_FACTS_IN_SOLVE);
  for (const mf_syntax *item = syntax->items; item; item = item->next) {
    if (item->kind != MF_SYNTAX_RULE)
      continue;
    mf_check_rule(c, item);
    mf_check_shadowing(c, syntax->items, item);
    step.rule_count++;
  }
  c->is_solving = false;
  add_step(c, step);
}

static void check_rewrite(mf_checker *c, const mf_syntax *syntax) {
  c->is_transferring = syntax->kind == MF_SYNTAX_TRANSFER;
  const mf_syntax *clauses = mf_with_shared_clauses(c, syntax->items, c->is_transferring);
  mf_step step = {.kind = c->is_transferring ? MF_STEP_TRANSFER : MF_STEP_REWRITE,
                  .is_backward = syntax->detail & MF_GOES_BACKWARD,
                  .fires_all = c->is_transferring || syntax->detail & MF_FIRES_ALL,
                  .first_rule = c->tree->rules.count,
                  .rule_count = mf_syntax_count(clauses)};
  c->fires_all = step.fires_all;
  mf_check_clauses(c, clauses, false);
  c->fires_all = false;
  c->is_transferring = false;
  add_step(c, step);
}

static void check_nested(mf_checker *c, const mf_syntax *items) {
  bool was_nested = c->is_nested;
  c->is_nested = true;
  mf_check_items(c, items);
  c->is_nested = was_nested;
}

static void check_repeat(mf_checker *c, const mf_syntax *syntax) {
  uint32_t first_step = c->tree->steps.count;
  bool was_repeating = c->is_repeating;
  c->is_repeating = true;
  check_nested(c, syntax->items);
  c->is_repeating = was_repeating;
  mf_pieces names = {0};
  for (uint32_t n = first_step; n < c->tree->steps.count; n++) {
    mf_step inner = c->tree->steps.items[n];
    for (uint32_t rule = inner.first_rule;
         inner.kind == MF_STEP_REWRITE && rule < inner.first_rule + inner.rule_count; rule++) {
      const mf_syntax *clause = c->tree->rules.items[rule].syntax;
      MF_PUSH(c->arena, names, clause->name);
      if (mf_text_equal(syntax->name, clause->name)) {
        mf_add_reference(c, syntax,
                         (mf_reference){MF_REFERS_TO_CHOICE, .declared = mf_name_location(clause)});
        add_step(c, (mf_step){.kind = MF_STEP_REPEAT, .target = first_step, .first_rule = rule});
        return;
      }
    }
  }
  const char *hint = mf_refer_to_choices(c, syntax, names);
  if (!mf_may_be_declared_unseen(c, syntax->name))
    mf_mistake(c, mf_name_location(syntax), "no clause inside this 'repeat' is called '%.*s'%s",
               MF_TEXT_ARGS(syntax->name), hint);
}

static void check_let(mf_checker *c, const mf_syntax *syntax) {
  c->may_create = true;
  mf_expr value = mf_check_scalar(c, syntax->value);
  uint32_t global = c->tree->global_count++;
  add_evaluation(c, MF_STEP_EVALUATE, MF_APPLY(c, set_global, .k = global, .a = value.term).term);
  mf_declare(c,
             (mf_symbol){.kind = MF_SYMBOL_GLOBAL, .syntax = syntax, .result = value.type, .number = global});
}

static void check_run(mf_checker *c, const mf_syntax *syntax) {
  if (c->is_repeating)
    mf_mistake(c, syntax->location, "'run' cannot stand inside 'repeat', which must be sure to end");
  bool was_repeating = c->is_repeating;
  c->is_repeating = false;
  c->may_create = true;
  c->procedure_call = syntax->value;
  mf_term *command = mf_check_command(c, syntax->value);
  if (!mf_applies(command, MF_DO_call_extern))
    command = MF_MAKE(c, CHANGE, .k = true, .a = command, .location = mf_name_location(syntax->value)).term;
  add_evaluation(c, MF_STEP_EVALUATE, command);
  c->is_repeating = was_repeating;
}

static mf_term *step_condition(mf_checker *c, const mf_syntax *condition) {
  c->may_create = false;
  return mf_check_condition(c, condition).term;
}

static void check_when(mf_checker *c, const mf_syntax *syntax) {
  uint32_t jump = add_evaluation(c, MF_STEP_JUMP_UNLESS, step_condition(c, syntax->condition));
  check_nested(c, syntax->body);
  if (syntax->otherwise) {
    uint32_t past_else = add_evaluation(c, MF_STEP_JUMP_UNLESS, mf_constant(c, MF_TYPE(BOOL), false).term);
    c->tree->steps.items[jump].target = c->tree->steps.count;
    check_nested(c, syntax->otherwise);
    jump = past_else;
  }
  c->tree->steps.items[jump].target = c->tree->steps.count;
}

static void check_step(mf_checker *c, const mf_syntax *syntax) {
  switch (syntax->kind) {
  case MF_SYNTAX_SOLVE: check_solve(c, syntax); break;
  case MF_SYNTAX_TRANSFER:
  case MF_SYNTAX_REWRITE: check_rewrite(c, syntax); break;
  case MF_SYNTAX_REPEAT: check_repeat(c, syntax); break;
  case MF_SYNTAX_LET: check_let(c, syntax); break;
  case MF_SYNTAX_RUN: check_run(c, syntax); break;
  case MF_SYNTAX_IF: check_when(c, syntax); break;
  default:
    add_evaluation(c, MF_STEP_JUMP_UNLESS,
                   MF_MAKE(c, NOT, .type = MF_TYPE(BOOL), .a = step_condition(c, syntax->condition)).term);
    break;
  }
}

void mf_check_items(mf_checker *c, const mf_syntax *items) {
  for (const mf_syntax *item = items; item; item = item->next) {
    mf_location outer = mf_descend(c, item);
    if (!mf_check_declaration(c, item))
      check_step(c, item);
    mf_ascend(c, outer);
  }
}
