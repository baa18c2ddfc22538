// Lowers the actions of a clause to statements, which collect one change.
#include "spec/lower.h"

static void add_verb(mf_compiler *c, mf_ids *statements, mf_hidden_word verb, uint32_t subject,
                     uint32_t second) {
  MF_PUSH(c->arena, *statements, mf_emit_hidden(c, verb, subject, second, 0));
}

static uint32_t needed_as(mf_compiler *c, const mf_syntax *syntax, mf_base_type type) {
  return mf_needed(c, mf_lower_as(c, syntax, (mf_type){.base = type}), syntax).code;
}

// What adds to the code could let a `repeat` go on for ever.
static void note_edit(mf_compiler *c, const mf_syntax *action) {
  if (c->is_repeating)
    mf_spec_error(c, action->location,
                  "inside 'repeat' a clause may only erase and turn flags on, so that it ends");
  c->rule.edits = true;
}

static uint32_t anchor_inst(mf_compiler *c, const mf_syntax *action, const char *remedy) {
  if (c->rule.anchor != MF_TYPE_INST)
    mf_spec_error(c, action->location, "no instruction is the anchor here; %s", remedy);
  return mf_slot_term(c, MF_TYPE(INST), c->rule.slot).code;
}

static void lower_erase(mf_compiler *c, mf_ids *statements, uint32_t inst) {
  add_verb(c, statements, MF_HIDDEN_ERASE, inst, 0);
  if (mf_is_anchor(c, inst))
    MF_EACH_ITEM (slot, c->rule.spelt_writes)
      add_verb(c, statements, MF_HIDDEN_DROP_WRITE, mf_slot_term(c, MF_TYPE(OPERAND), *slot).code, 0);
}

static uint32_t inst_to_erase(mf_compiler *c, const mf_syntax *action) {
  if (!action->value)
    return anchor_inst(c, action, "say which to erase");
  mf_term inst = mf_lower_as(c, action->value, MF_TYPE(INST));
  return mf_is_anchor(c, inst.code) ? inst.code : mf_needed(c, inst, action->value).code;
}

static void lower_insert(mf_compiler *c, mf_ids *statements, const mf_syntax *action) {
  note_edit(c, action);
  mf_term place = {.type = MF_TYPE(PLACE)};
  if (action->detail == MF_INSTEAD) {
    uint32_t anchor = anchor_inst(c, action, "say where the template goes, with 'before', 'after' or 'at'");
    lower_erase(c, statements, anchor);
    place.code = mf_emit_hidden(c, MF_HIDDEN_BEFORE, anchor, 0, 0);
  } else if (action->detail == MF_AT) {
    place = mf_lower_as(c, action->value, MF_TYPE(PLACE));
  } else {
    place.code = mf_emit_hidden(c, action->detail == MF_BEFORE ? MF_HIDDEN_BEFORE : MF_HIDDEN_AFTER,
                                mf_lower_as(c, action->value, MF_TYPE(INST)).code, 0, 0);
  }
  mf_lower_template(c, statements, action, mf_needed(c, place, action->value ? action->value : action));
}

static void lower_replace(mf_compiler *c, mf_ids *statements, const mf_syntax *action) {
  note_edit(c, action);
  mf_term old = mf_lower_scalar(c, action->left);
  bool is_register = old.type.base == MF_TYPE_REG;
  old = mf_needed(c, mf_convert(c, old, is_register ? MF_TYPE(REG) : MF_TYPE(OPERAND), action->left),
                  action->left);
  add_verb(c, statements, is_register ? MF_HIDDEN_REPLACE_REG : MF_HIDDEN_REPLACE_READS, old.code,
           needed_as(c, action->right, MF_TYPE_VALUE));
}

// `set`

static mf_term new_setting(mf_compiler *c, const mf_syntax *action, mf_type type) {
  if (action->right)
    return mf_lower_as(c, action->right, type);
  if (!mf_type_is(type, MF_TYPE_BOOL))
    mf_spec_error(c, action->location, "say what it is set to, with '='");
  return mf_constant(c, type, true);
}

static void set_flag(mf_compiler *c, mf_ids *statements, const mf_syntax *action, mf_term operand,
                     uint32_t flag) {
  mf_term on = new_setting(c, action, MF_TYPE(BOOL));
  mf_datum datum = 0;
  if (c->is_repeating && !(mf_is_constant(c, on, &datum) && datum))
    note_edit(c, action);
  MF_PUSH(
      c->arena, *statements,
      mf_emit_hidden(c, MF_HIDDEN_SET_FLAGS, operand.code, mf_constant(c, MF_TYPE(INT), flag).code, on.code));
}

// False if `subject.name` is nothing that can be set, and so may be an operand, as `i.src0` is.
static bool set_member(mf_compiler *c, mf_ids *statements, const mf_syntax *action) {
  const mf_syntax *member = action->left;
  if (member->kind != MF_SYNTAX_CALL || mf_syntax_count(member->arguments) != 1)
    return false;
  mf_term subject = mf_lower_scalar(c, member->arguments);
  const mf_symbol *fact = mf_find_fact(c, member->name, subject.type);
  uint32_t flag = mf_operand_flags_named(member->name) & ~(MF_DEF | MF_IMPLICIT);
  if (fact) {
    subject = mf_convert(c, subject, fact->subject, member);
    MF_PUSH(c->arena, *statements,
            MF_EMIT(c, MARK, .a = subject.code, .b = fact->index,
                    .c = new_setting(c, action, fact->result).code));
  } else if (mf_type_is(subject.type, MF_TYPE_OPERAND) && flag) {
    set_flag(c, statements, action, subject, flag);
  } else if (mf_type_is(subject.type, MF_TYPE_OPERAND) && mf_text_is(member->name, "reg")) {
    note_edit(c, action);
    add_verb(c, statements, MF_HIDDEN_SET_REG, mf_needed(c, subject, member).code,
             mf_needed(c, new_setting(c, action, MF_TYPE(VALUE)), action).code);
  } else if ((mf_type_is(subject.type, MF_TYPE_INST) && mf_text_is(member->name, "opcode")) ||
             (mf_type_is(subject.type, MF_TYPE_REG) && mf_text_is(member->name, "class"))) {
    note_edit(c, action);
    bool is_opcode = subject.type.base == MF_TYPE_INST;
    add_verb(c, statements, is_opcode ? MF_HIDDEN_SET_OPCODE : MF_HIDDEN_SET_CLASS,
             mf_needed(c, subject, member).code,
             mf_needed(c, new_setting(c, action, is_opcode ? MF_TYPE(OPCODE) : MF_TYPE(CLASS)), action).code);
  } else {
    return false;
  }
  return true;
}

static void lower_set(mf_compiler *c, mf_ids *statements, const mf_syntax *action) {
  if (set_member(c, statements, action))
    return;
  note_edit(c, action);
  mf_term operand = mf_lower_scalar(c, action->left);
  if (!mf_type_is(operand.type, MF_TYPE_OPERAND))
    mf_spec_error(
        c, action->left->location,
        "'set' takes an operand, an operand's flag, an instruction's opcode, a register's class or a fact");
  add_verb(c, statements, MF_HIDDEN_SET_OPERAND, mf_needed(c, operand, action->left).code,
           mf_needed(c, new_setting(c, action, MF_TYPE(VALUE)), action).code);
}

// Control

static uint32_t lower_if(mf_compiler *c, const mf_syntax *action) {
  uint32_t condition = mf_lower_condition(c, action->condition).code;
  uint32_t yes = mf_lower_actions(c, action->body);
  return MF_EMIT(c, IF, .a = condition, .b = yes, .c = mf_lower_actions(c, action->otherwise));
}

static uint32_t lower_for(mf_compiler *c, const mf_syntax *action) {
  mf_local *outer = c->locals;
  mf_stage *stages = NULL;
  mf_name_local(c, action, mf_enter(c, &stages, mf_lower(c, action->value), action->value));
  mf_term body = {.code = mf_lower_actions(c, action->body)};
  mf_leave_scope(c, outer);
  return mf_fold_stages(c, stages, MF_FOLD_EVERY, body, action).code;
}

static uint32_t lower_let(mf_compiler *c, const mf_syntax *action) {
  mf_term value = mf_lower_scalar(c, action->value);
  uint32_t slot = mf_new_slot(c);
  mf_term held = mf_slot_term(c, value.type, slot);
  held.seen_at = value.seen_at;
  mf_name_local(c, action, held);
  return MF_EMIT(c, BIND, .a = value.code, .c = slot);
}

static uint32_t lower_then(mf_compiler *c, const mf_syntax *action) {
  note_edit(c, action);
  const mf_syntax *call = action->value;
  const mf_symbol *rules = mf_find_symbol(c, call->name);
  while (rules && rules->kind != MF_SYMBOL_RULES)
    rules = rules->namesake;
  if (!rules || mf_syntax_count(call->arguments) != 1)
    mf_spec_error(c, call->location,
                  "'then' applies 'rules' that are declared earlier to a node or a collection");
  mf_term then = mf_convert(c, mf_lower(c, call->arguments), rules->subject, call->arguments);
  then.code = MF_EMIT(c, THEN, .a = then.code, .b = rules->index);
  return mf_fold_stages(c, then.stages, MF_FOLD_EVERY, then, action).code;
}

static uint32_t lower_report(mf_compiler *c, const mf_syntax *action) {
  bool is_error = mf_text_is(action->name, "error");
  if (!is_error && !mf_text_is(action->name, "warning"))
    mf_spec_error(c, mf_name_location(action), "a report is a 'warning' or an 'error'");
  c->rule.reports |= !is_error || !c->rule.is_called;
  c->header.reports |= !c->rule.anchor;
  uint32_t node = c->rule.anchor ? mf_slot_term(c, MF_TYPE(INST), c->rule.slot).code : 0;
  return MF_EMIT(c, REPORT, .detail = is_error ? MF_ERROR : MF_WARNING, .a = node,
                 .b = mf_lower_scalar(c, action->value).code, .c = c->rule.anchor);
}

static void lower_action(mf_compiler *c, mf_ids *statements, const mf_syntax *action) {
  uint32_t code = 0;
  switch (action->kind) {
  case MF_SYNTAX_INSERT: lower_insert(c, statements, action); return;
  case MF_SYNTAX_ERASE: lower_erase(c, statements, inst_to_erase(c, action)); return;
  case MF_SYNTAX_REPLACE: lower_replace(c, statements, action); return;
  case MF_SYNTAX_SET: lower_set(c, statements, action); return;
  case MF_SYNTAX_KEEP: return;
  case MF_SYNTAX_MOVE:
    note_edit(c, action);
    code = needed_as(c, action->left, MF_TYPE_INST);
    code = mf_emit_hidden(c, MF_HIDDEN_MOVE, code, needed_as(c, action->right, MF_TYPE_PLACE), 0);
    break;
  case MF_SYNTAX_IF: code = lower_if(c, action); break;
  case MF_SYNTAX_FOR: code = lower_for(c, action); break;
  case MF_SYNTAX_LET: code = lower_let(c, action); break;
  case MF_SYNTAX_THEN: code = lower_then(c, action); break;
  case MF_SYNTAX_REPORT: code = lower_report(c, action); break;
  default: code = mf_lower_command(c, action); break;
  }
  MF_PUSH(c->arena, *statements, code);
}

uint32_t mf_lower_actions(mf_compiler *c, const mf_syntax *actions) {
  mf_local *outer = c->locals;
  mf_ids statements = {0};
  for (const mf_syntax *action = actions; action; action = action->next) {
    mf_descend(c, action);
    lower_action(c, &statements, action);
    c->depth--;
  }
  mf_leave_scope(c, outer);
  return mf_emit_sequence(c, statements);
}
