// Lowers the steps of a pass to a flat list, in which `when`, `stop` and `repeat` are jumps.
#include "spec/lower.h"

enum { MAX_FACTS_IN_SOLVE = 64 };

static uint32_t add_step(mf_compiler *c, mf_step step) {
  MF_PUSH(c->arena, c->steps, step);
  return c->steps.count - 1;
}

static void lower_solve(mf_compiler *c, const mf_syntax *syntax) {
  mf_step step = {.kind = MF_STEP_SOLVE, .first_rule = c->rules.count, .first_fact = c->facts.count};
  c->is_solving = true;
  c->first_growing_fact = step.first_fact;
  for (const mf_syntax *item = syntax->items; item; item = item->next)
    if (mf_lower_declaration(c, item) && ++step.fact_count > MAX_FACTS_IN_SOLVE)
      mf_spec_error(c, item->location, "a solve has at most %d facts", MAX_FACTS_IN_SOLVE);
  for (const mf_syntax *item = syntax->items; item; item = item->next) {
    if (item->kind != MF_SYNTAX_RULE)
      continue;
    mf_lower_rule(c, item);
    mf_check_against_earlier(c, syntax->items, item);
    step.rule_count++;
  }
  c->is_solving = false;
  add_step(c, step);
}

static void lower_rewrite(mf_compiler *c, const mf_syntax *syntax) {
  mf_step step = {.kind = syntax->detail ? MF_STEP_REWRITE_BACKWARD : MF_STEP_REWRITE,
                  .first_rule = c->rules.count,
                  .rule_count = mf_syntax_count(syntax->items)};
  mf_lower_clauses(c, syntax->items, false);
  add_step(c, step);
}

static void lower_nested(mf_compiler *c, const mf_syntax *items) {
  bool was_nested = c->is_nested;
  c->is_nested = true;
  mf_lower_items(c, items);
  c->is_nested = was_nested;
}

static void lower_repeat(mf_compiler *c, const mf_syntax *syntax) {
  mf_step step = {.kind = MF_STEP_REPEAT, .target = c->steps.count};
  bool was_repeating = c->is_repeating;
  c->is_repeating = true;
  lower_nested(c, syntax->items);
  c->is_repeating = was_repeating;
  for (uint32_t n = step.target; n < c->steps.count; n++) {
    mf_step inner = c->steps.items[n];
    for (uint32_t rule = inner.first_rule; rule < inner.first_rule + inner.rule_count; rule++)
      if (inner.kind != MF_STEP_SOLVE &&
          mf_text_is(syntax->name, c->text.items + c->rules.items[rule].name)) {
        step.first_rule = rule;
        add_step(c, step);
        return;
      }
  }
  mf_spec_error(c, mf_name_location(syntax), "no clause inside this 'repeat' is called '%.*s'",
                MF_TEXT_ARGS(syntax->name));
}

static void lower_let(mf_compiler *c, const mf_syntax *syntax) {
  c->may_create = true;
  mf_term value = mf_lower_scalar(c, syntax->value);
  uint32_t slot = mf_new_slot(c);
  add_step(c, (mf_step){.kind = MF_STEP_EVALUATE, .code = MF_EMIT(c, BIND, .a = value.code, .c = slot)});
  mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_VALUE,
                            .syntax = syntax,
                            .result = value.type,
                            .index = MF_EMIT(c, GLOBAL, .a = slot)});
}

static void lower_run(mf_compiler *c, const mf_syntax *syntax) {
  if (c->is_repeating)
    mf_spec_error(c, syntax->location, "'run' cannot stand inside 'repeat', which must be sure to end");
  c->may_create = true;
  c->procedure_call = syntax->value;
  uint32_t code = mf_lower_command(c, syntax->value);
  if (c->code.items[code].kind != MF_CODE_EXTERN)
    code = MF_EMIT(c, FIRE, .detail = true, .a = code, .c = mf_emit_site(c, mf_name_location(syntax->value)));
  add_step(c, (mf_step){.kind = MF_STEP_EVALUATE, .code = code});
}

static uint32_t step_condition(mf_compiler *c, const mf_syntax *condition) {
  c->may_create = false;
  return mf_lower_condition(c, condition).code;
}

static void lower_when(mf_compiler *c, const mf_syntax *syntax) {
  uint32_t jump =
      add_step(c, (mf_step){.kind = MF_STEP_JUMP_UNLESS, .code = step_condition(c, syntax->condition)});
  lower_nested(c, syntax->body);
  if (syntax->otherwise) {
    uint32_t past_else = add_step(c, (mf_step){.kind = MF_STEP_JUMP_UNLESS});
    c->steps.items[jump].target = c->steps.count;
    lower_nested(c, syntax->otherwise);
    jump = past_else;
  }
  c->steps.items[jump].target = c->steps.count;
}

static void lower_step(mf_compiler *c, const mf_syntax *syntax) {
  switch (syntax->kind) {
  case MF_SYNTAX_SOLVE: lower_solve(c, syntax); break;
  case MF_SYNTAX_REWRITE: lower_rewrite(c, syntax); break;
  case MF_SYNTAX_REPEAT: lower_repeat(c, syntax); break;
  case MF_SYNTAX_LET: lower_let(c, syntax); break;
  case MF_SYNTAX_RUN: lower_run(c, syntax); break;
  case MF_SYNTAX_IF: lower_when(c, syntax); break;
  default:
    add_step(c, (mf_step){.kind = MF_STEP_JUMP_UNLESS,
                          .code = MF_EMIT(c, NOT, .a = step_condition(c, syntax->condition)),
                          .target = UINT32_MAX});
    break;
  }
}

void mf_lower_items(mf_compiler *c, const mf_syntax *items) {
  for (const mf_syntax *item = items; item; item = item->next) {
    mf_descend(c, item);
    if (!mf_lower_declaration(c, item))
      lower_step(c, item);
    c->depth--;
  }
}
