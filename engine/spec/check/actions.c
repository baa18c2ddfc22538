// Checks the actions of a clause, which together collect one change.
#include "spec/check/checker.h"

static void add_action(mf_checker *c, mf_terms *actions, mf_operation operation, mf_expr a, mf_expr b) {
  MF_PUSH(c->arena, *actions, mf_apply(c, (mf_term){.operation = operation, .a = a.term, .b = b.term}).term);
}

static mf_expr needed_as(mf_checker *c, const mf_syntax *syntax, mf_type type) {
  return mf_needed(c, mf_check_as(c, syntax, type), syntax);
}

// What adds to the code could let a `repeat` go on for ever.
static void forbid_in_repeat(mf_checker *c, const mf_syntax *action) {
  if (c->is_repeating)
    mf_mistake(c, action->location,
               "inside 'repeat' a clause may only erase and turn flags on, so that it ends");
}

static mf_expr anchor_inst(mf_checker *c, const mf_syntax *action, const char *remedy) {
  if (c->rule.anchor.type.base == MF_TYPE_INST || mf_is_wrong(c->rule.anchor))
    return c->rule.anchor;
  return mf_mistake(c, action->location, "no instruction is the anchor here; %s", remedy);
}

static void erase(mf_checker *c, mf_terms *actions, mf_expr inst) {
  add_action(c, actions, MF_DO_erase, inst, (mf_expr){0});
  if (mf_is_anchor(c, inst))
    MF_EACH_ITEM (write, c->rule.spelt_writes)
      MF_PUSH(c->arena, *actions, MF_APPLY(c, drop_write, .a = *write).term);
}

static void check_erase(mf_checker *c, mf_terms *actions, const mf_syntax *action) {
  mf_expr inst = action->value ? mf_check_as(c, action->value, MF_TYPE(INST))
                               : anchor_inst(c, action, "say which to erase");
  erase(c, actions, action->value && !mf_is_anchor(c, inst) ? mf_needed(c, inst, action->value) : inst);
}

static mf_expr place_of_insertion(mf_checker *c, mf_terms *actions, const mf_syntax *action) {
  switch (action->detail) {
  case MF_AT: return mf_check_as(c, action->value, MF_TYPE(PLACE));
  case MF_BEFORE: return MF_APPLY(c, before, .a = mf_check_as(c, action->value, MF_TYPE(INST)).term);
  case MF_AFTER: return MF_APPLY(c, after, .a = mf_check_as(c, action->value, MF_TYPE(INST)).term);
  default: break;
  }
  mf_expr anchor = anchor_inst(c, action, "say where the template goes, with 'before', 'after' or 'at'");
  erase(c, actions, anchor);
  return MF_APPLY(c, before, .a = anchor.term);
}

static void check_insert(mf_checker *c, mf_terms *actions, const mf_syntax *action) {
  forbid_in_repeat(c, action);
  mf_expr place = place_of_insertion(c, actions, action);
  mf_check_template(c, actions, action, mf_needed(c, place, action->value ? action->value : action));
}

static void check_replace(mf_checker *c, mf_terms *actions, const mf_syntax *action) {
  forbid_in_repeat(c, action);
  mf_expr old = mf_check_scalar(c, action->left);
  bool is_register = old.type.base == MF_TYPE_REG;
  old = mf_convert(c, old, is_register ? MF_TYPE(REG) : MF_TYPE(OPERAND), action->left);
  mf_expr value = needed_as(c, action->right, MF_TYPE(VALUE));
  mf_require_source(c, value, action->right);
  add_action(c, actions, is_register ? MF_DO_replace_reg : MF_DO_replace_reads,
             mf_needed(c, old, action->left), value);
}

static void check_move(mf_checker *c, mf_terms *actions, const mf_syntax *action) {
  forbid_in_repeat(c, action);
  mf_expr inst = needed_as(c, action->left, MF_TYPE(INST));
  add_action(c, actions, MF_DO_move_inst, inst, needed_as(c, action->right, MF_TYPE(PLACE)));
}

// `set`

static mf_expr new_setting(mf_checker *c, const mf_syntax *action, mf_type type) {
  if (action->right)
    return mf_check_as(c, action->right, type);
  if (!mf_converts(MF_TYPE(BOOL), type))
    return mf_mistake(c, action->location, "say what it is set to, with '='");
  return mf_constant(c, MF_TYPE(BOOL), true);
}

static mf_term *set_fact(mf_checker *c, const mf_syntax *action, mf_expr node, const mf_symbol *fact) {
  mf_refer(c, action->left, fact, fact->result);
  node = mf_convert(c, node, fact->subject, action->left);
  return MF_APPLY(c, set_fact, .k = fact->number, .a = node.term,
                  .b = new_setting(c, action, fact->result).term)
      .term;
}

static mf_term *set_flag(mf_checker *c, const mf_syntax *action, mf_expr operand, uint32_t flag) {
  mf_expr on = new_setting(c, action, MF_TYPE(BOOL));
  if (!mf_is_constant(on, true))
    forbid_in_repeat(c, action);
  return MF_APPLY(c, set_flags, .k = flag, .a = operand.term, .b = on.term).term;
}

static mf_term *set_by_edit(mf_checker *c, const mf_syntax *action, mf_expr subject, mf_operation operation) {
  forbid_in_repeat(c, action);
  mf_expr value = new_setting(c, action, (mf_type){.base = mf_signatures[operation].parameters[1].base});
  return mf_apply(c, (mf_term){.operation = operation,
                               .a = mf_needed(c, subject, action->left).term,
                               .b = mf_needed(c, value, action).term})
      .term;
}

// NULL if `subject.name` is nothing that can be set, and so may be an operand, as `i.src0` is.
static mf_term *set_member(mf_checker *c, const mf_syntax *action) {
  const mf_syntax *member = action->left;
  if (member->kind != MF_SYNTAX_CALL || mf_syntax_count(member->arguments) != 1)
    return NULL;
  mf_expr subject = mf_check_scalar(c, member->arguments);
  const mf_symbol *fact = mf_find_fact(c, member->name, subject.type);
  uint32_t flag = mf_operand_flags_named(member->name) & ~(MF_DEF | MF_IMPLICIT);
  if (fact)
    return set_fact(c, action, subject, fact);
  if (mf_type_is(subject.type, MF_TYPE_OPERAND) && flag)
    return set_flag(c, action, subject, flag);
  if (mf_type_is(subject.type, MF_TYPE_OPERAND) && mf_text_is(member->name, "reg"))
    return set_by_edit(c, action, subject, MF_DO_set_reg);
  if (mf_type_is(subject.type, MF_TYPE_INST) && mf_text_is(member->name, "opcode"))
    return set_by_edit(c, action, subject, MF_DO_set_opcode);
  if (mf_type_is(subject.type, MF_TYPE_REG) && mf_text_is(member->name, "class"))
    return set_by_edit(c, action, subject, MF_DO_set_class);
  return NULL;
}

static mf_term *check_set(mf_checker *c, const mf_syntax *action) {
  mf_term *of_member = mf_check_state_setting(c, action);
  of_member = of_member ? of_member : set_member(c, action);
  if (of_member)
    return of_member;
  mf_expr operand = mf_check_scalar(c, action->left);
  if (mf_type_is(operand.type, MF_TYPE_OPERAND))
    return set_by_edit(c, action, operand, MF_DO_set_operand);
  if (!mf_is_wrong(operand))
    mf_mistake(
        c, action->left->location,
        "'set' takes an operand, an operand's flag, an instruction's opcode, a register's class or a fact");
  return new_setting(c, action, MF_TYPE(WRONG)).term;
}

// Control

static mf_term *check_if(mf_checker *c, const mf_syntax *action) {
  mf_term *condition = mf_check_condition(c, action->condition).term;
  mf_term *yes = mf_check_actions(c, action->body);
  return MF_MAKE(c, IF, .a = condition, .b = yes,
                 .c = action->otherwise ? mf_check_actions(c, action->otherwise) : NULL)
      .term;
}

static mf_term *check_for(mf_checker *c, const mf_syntax *action) {
  mf_local *outer = c->locals;
  mf_stage *stages = NULL;
  mf_name_local(c, action, mf_enter(c, &stages, mf_check_expr(c, action->value), action->value));
  mf_expr body = {.term = mf_check_actions(c, action->body)};
  mf_leave_scope(c, outer);
  return mf_fold_stages(c, stages, MF_FOLD_EACH, body, action).term;
}

static mf_term *check_then(mf_checker *c, const mf_syntax *action) {
  forbid_in_repeat(c, action);
  const mf_syntax *call = action->value;
  const mf_symbol *rules = mf_find_symbol(c, call->name);
  while (rules && rules->kind != MF_SYMBOL_RULES)
    rules = rules->namesake;
  if (!rules || mf_syntax_count(call->arguments) != 1) {
    const char *hint = mf_refer_to_choices(c, call, mf_names_of_kind(c, MF_SYMBOL_RULES));
    if (rules || !mf_may_be_declared_unseen(c, call->name))
      mf_mistake(c, call->location,
                 "'then' applies 'rules' that are declared earlier to a node or a collection%s", hint);
    return call->arguments ? mf_check_expr(c, call->arguments).term : mf_wrong(c).term;
  }
  mf_refer(c, call, rules, MF_TYPE(VOID));
  // Rules that each apply the next twice would take longer than anyone can wait.
  if ((c->rule.applied_size += rules->size) > MF_MAX_SIZE)
    mf_fail(mf_arena_reporter(c->arena), action->location,
            "this clause has more than %d operations, with the rules of each 'then' written out",
            MF_MAX_SIZE);
  mf_expr node = mf_convert(c, mf_check_expr(c, call->arguments), rules->subject, call->arguments);
  return mf_fold_stages(c, node.stages, MF_FOLD_EACH,
                        MF_APPLY(c, apply_rules, .a = node.term, .k = rules->routine), action)
      .term;
}

static mf_severity severity_of(mf_checker *c, const mf_syntax *action) {
  for (mf_severity severity = MF_ERROR; severity <= MF_PRINTED; severity++)
    if (mf_text_is(action->name, mf_severity_name(severity)))
      return severity;
  mf_pieces severities = {0};
  for (mf_severity severity = MF_ERROR; severity < MF_PRINTED; severity++)
    MF_PUSH(c->arena, severities, mf_text_of(mf_severity_name(severity)));
  mf_mistake(c, mf_name_location(action), "a report is a 'warning' or an 'error', a 'remark' or a 'note'%s",
             mf_refer_to_choices(c, action, severities));
  return MF_WARNING;
}

static mf_term *check_report(mf_checker *c, const mf_syntax *action) {
  mf_severity severity = action->name.length ? severity_of(c, action) : MF_PRINTED;
  c->rule.reports |= severity == MF_WARNING || (severity == MF_ERROR && !c->rule.is_called);
  mf_expr node = c->rule.anchor;
  if (action->right) {
    node = mf_check_scalar(c, action->right);
    node = mf_convert(c, node, mf_type_shaped(node.type, MF_PLAIN), action->right);
    if (!mf_is_node_type(node.type) && !mf_is_wrong(node))
      mf_mistake(c, action->right->location,
                 "a report is at a func, block, inst, operand or reg, and this is %s",
                 mf_type_name(c, node.type));
  }
  return MF_APPLY(c, report, .k = severity << 8 | node.type.base, .a = node.term,
                  .b = mf_check_scalar(c, action->value).term)
      .term;
}

static void check_action(mf_checker *c, mf_terms *actions, const mf_syntax *action) {
  switch (action->kind) {
  case MF_SYNTAX_INSERT: check_insert(c, actions, action); break;
  case MF_SYNTAX_ERASE: check_erase(c, actions, action); break;
  case MF_SYNTAX_REPLACE: check_replace(c, actions, action); break;
  case MF_SYNTAX_MOVE: check_move(c, actions, action); break;
  case MF_SYNTAX_LET: mf_name_local(c, action, mf_bind(c, actions, mf_check_scalar(c, action->value))); break;
  case MF_SYNTAX_KEEP: break;
  case MF_SYNTAX_SET: MF_PUSH(c->arena, *actions, check_set(c, action)); break;
  case MF_SYNTAX_IF: MF_PUSH(c->arena, *actions, check_if(c, action)); break;
  case MF_SYNTAX_FOR: MF_PUSH(c->arena, *actions, check_for(c, action)); break;
  case MF_SYNTAX_THEN: MF_PUSH(c->arena, *actions, check_then(c, action)); break;
  case MF_SYNTAX_REPORT: MF_PUSH(c->arena, *actions, check_report(c, action)); break;
  default: MF_PUSH(c->arena, *actions, mf_check_command(c, action)); break;
  }
}

mf_term *mf_check_actions(mf_checker *c, const mf_syntax *actions) {
  mf_local *outer = c->locals;
  mf_terms checked = {0};
  for (const mf_syntax *action = actions; action; action = action->next) {
    mf_location around = mf_descend(c, action);
    check_action(c, &checked, action);
    mf_ascend(c, around);
  }
  mf_leave_scope(c, outer);
  return mf_sequence(c, checked);
}
