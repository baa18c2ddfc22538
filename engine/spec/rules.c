// Lowers the rules of a solve and the clauses of a rewrite: an anchor, qualifiers, and what follows `=>`.
#include "spec/lower.h"

void mf_add_check(mf_compiler *c, mf_stage **stages, mf_term condition, mf_location location) {
  mf_add_filter(c, stages, condition)->site = c->is_solving ? 0 : mf_emit_site(c, location);
}

// Each side of an `and` is a check of its own, so that an explanation can name the one that failed.
static void lower_guard(mf_compiler *c, mf_stage **stages, const mf_syntax *condition) {
  mf_descend(c, condition);
  if (condition->kind == MF_SYNTAX_OPERATOR && condition->detail == MF_OPERATOR_AND) {
    lower_guard(c, stages, condition->left);
    lower_guard(c, stages, condition->right);
  } else {
    mf_add_check(c, stages, mf_lower_condition(c, condition), condition->location);
  }
  c->depth--;
}

static void lower_qualifier(mf_compiler *c, mf_stage **stages, const mf_syntax *qualifier) {
  mf_term term;
  switch (qualifier->kind) {
  case MF_SYNTAX_GUARD: lower_guard(c, stages, qualifier->condition); return;
  case MF_SYNTAX_PATTERN: mf_lower_pattern(c, stages, qualifier, NULL); return;
  case MF_SYNTAX_FOR: term = mf_enter(c, stages, mf_lower(c, qualifier->value), qualifier->value); break;
  default: term = mf_hold(c, stages, mf_lower_scalar(c, qualifier->value)); break;
  }
  if (qualifier->kind == MF_SYNTAX_WITH)
    mf_add_check(c, stages, term, qualifier->location);
  mf_name_local(c, qualifier, term);
}

static mf_stage *lower_head(mf_compiler *c, const mf_syntax *rule, bool is_called) {
  const mf_syntax *anchor = rule->anchor;
  mf_type type = anchor->kind == MF_SYNTAX_PATTERN ? MF_TYPE(INST) : mf_resolve_type(c, anchor->type);
  if (!mf_is_node_type(type))
    mf_spec_error(c, anchor->location, "a rule starts from func, block, inst, operand, reg or a pattern");
  c->rule = (mf_rule_context){.anchor = type.base, .slot = mf_new_slot(c), .is_called = is_called};
  c->may_create = false;
  mf_term node = mf_slot_term(c, type, c->rule.slot);
  mf_stage *stages = NULL;
  if (anchor->kind == MF_SYNTAX_PATTERN) {
    mf_lower_pattern(c, &stages, anchor, &node);
  } else if (anchor->name.length) {
    mf_name_local(c, anchor, node);
    c->locals->is_used = true;
  }
  for (const mf_syntax *qualifier = rule->qualifiers; qualifier; qualifier = qualifier->next)
    lower_qualifier(c, &stages, qualifier);
  return stages;
}

static void finish(mf_compiler *c, const mf_syntax *rule, mf_term whole) {
  mf_leave_scope(c, NULL);
  MF_PUSH(c->arena, c->rules,
          (mf_rule){.name = mf_emit_text(c, rule->name),
                    .site = mf_emit_site(c, rule->location),
                    .slot = c->rule.slot,
                    .code = whole.code,
                    .opcodes = ~whole.ruled_out,
                    .anchor_facts = c->rule.anchor_facts,
                    .anchor = c->rule.anchor,
                    .is_dormant = whole.is_dormant});
  c->rule = (mf_rule_context){0};
}

// Rules

static const mf_symbol *fact_added_to(mf_compiler *c, const mf_syntax *target) {
  if (target->kind != MF_SYNTAX_CALL || mf_syntax_count(target->arguments) != 1)
    mf_spec_error(c, target->location, "a rule adds to a fact of a node, as in 'i.asked += ...'");
  // The path is lowered here for its type alone.
  mf_type node = mf_lower(c, target->arguments).type;
  const mf_symbol *fact = mf_find_fact(c, target->name, node);
  if (!fact) {
    mf_lower(c, target);
    mf_spec_error(c, mf_name_location(target), "'%.*s' is no fact, so a rule cannot add to it",
                  MF_TEXT_ARGS(target->name));
  }
  if (fact->index < c->first_growing_fact)
    mf_spec_error_with_note(c, mf_name_location(target), "a rule adds only to the facts of its own solve",
                            mf_name_location(fact->syntax), "this one is declared here");
  return fact;
}

static mf_term lower_addition(mf_compiler *c, const mf_syntax *addition) {
  const mf_symbol *fact = fact_added_to(c, addition->left);
  mf_term value = mf_lower_as(c, addition->right, fact->result);
  // The value comes first, and once: it is mostly none, and then the path is not walked.
  uint32_t slot = mf_new_slot(c);
  mf_stage bind = {.kind = MF_STAGE_BIND, .term = value, .slot = slot};
  mf_stage *holding = &bind;
  mf_term held = value;
  held.code = mf_slot_term(c, value.type, slot).code;
  mf_add_filter(c, &holding, held);

  const mf_syntax *path = addition->left->arguments;
  mf_term node = mf_lower(c, path);
  mf_stage *stages = NULL;
  if (node.stages || node.type.shape == MF_SET)
    node = mf_enter(c, &stages, node, path);
  node = mf_convert(c, node, fact->subject, path);
  mf_term add = {
      .code = MF_EMIT(c, ADD, .a = node.code, .b = fact->index, .c = mf_slot_term(c, value.type, slot).code),
      .type = fact->result};
  add = mf_fold_stages(c, stages, MF_FOLD_SPREAD, add, addition);
  return mf_fold_stages(c, holding, MF_FOLD_EACH, add, addition);
}

void mf_lower_rule(mf_compiler *c, const mf_syntax *rule) {
  mf_stage *stages = lower_head(c, rule, false);
  mf_term all = lower_addition(c, rule->body);
  unsigned depth = c->depth;
  for (const mf_syntax *addition = rule->body->next; addition; addition = addition->next) {
    mf_descend(c, addition);
    mf_term one = lower_addition(c, addition);
    all = (mf_term){.code = MF_EMIT(c, JOIN, .a = all.code, .b = one.code),
                    .is_dormant = all.is_dormant && one.is_dormant,
                    .ruled_out = all.ruled_out & one.ruled_out};
  }
  c->depth = depth;
  finish(c, rule, mf_fold_stages(c, stages, MF_FOLD_EACH, all, rule));
}

// Clauses

// A table's entries and the defs that C calls back lie elsewhere, and may read facts too.
static bool may_read_facts(const mf_compiler *c, uint32_t first_code) {
  for (uint32_t at = first_code; at < c->code.count; at++) {
    mf_code_kind kind = c->code.items[at].kind;
    if (kind == MF_CODE_FACT || kind == MF_CODE_LOOK_UP || kind == MF_CODE_EXTERN)
      return true;
  }
  return false;
}

static void lower_clause(mf_compiler *c, const mf_syntax *clause, bool is_called) {
  uint32_t first_code = c->code.count;
  mf_stage *stages = lower_head(c, clause, is_called);
  c->may_create = true;
  mf_ids statements = {0};
  MF_PUSH(c->arena, statements, mf_lower_actions(c, clause->body));
  uint32_t origin = 0;
  if (c->rule.anchor == MF_TYPE_INST || c->rule.anchor == MF_TYPE_OPERAND)
    origin = mf_slot_term(c, MF_TYPE(INST), c->rule.slot).code;
  if (c->rule.anchor == MF_TYPE_OPERAND)
    origin = mf_emit_hidden(c, MF_HIDDEN_OWNER, origin, 0, 0);
  mf_term fire = {.code = MF_EMIT(c, FIRE, .detail = (uint16_t)clause->detail,
                                  .a = mf_emit_sequence(c, statements), .b = origin,
                                  .c = mf_emit_site(c, mf_name_location(clause)))};
  c->header.reports |= c->rule.reports && may_read_facts(c, first_code);
  finish(c, clause, mf_fold_stages(c, stages, MF_FOLD_UNTIL, fire, clause));
}

void mf_lower_clauses(mf_compiler *c, const mf_syntax *clauses, bool are_called) {
  for (const mf_syntax *clause = clauses; clause; clause = clause->next) {
    lower_clause(c, clause, are_called);
    mf_check_against_earlier(c, clauses, clause);
  }
}
