// Performs the actions of a clause: they collect one change, which is then committed or refused.
#include "solver/state.h"

// Templates

// What a copy of an operand keeps: its flags tell of the value only in the same role.
static uint16_t inherited_flags(mf_value value, unsigned flags) {
  bool same_role = !((value.flags ^ flags) & MF_DEF);
  return value.flags & (same_role ? MF_RENAMABLE | MF_UNDEF | MF_DEAD | MF_KILLED : MF_RENAMABLE);
}

static mf_datum add_operand(mf_run *run, const mf_code *code) {
  mf_datum datum = mf_evaluate(run, code->a);
  if (!datum)
    return false;
  mf_value value = mf_to_value(datum);
  value.tied = 0;
  value.flags = (uint16_t)((code->detail ? value.flags : inherited_flags(value, code->b)) | code->b);
  MF_PUSH(run->arena, run->operands, value);
  return true;
}

static void insert_zero_modifiers(mf_run *run, mf_opcode opcode) {
  for (unsigned index = 0; index < mf_opcode_operand_count(opcode) && index <= run->operands.count; index++) {
    if (!mf_is_modifier(mf_opcode_operand(opcode, index).name))
      continue;
    MF_PUSH(run->arena, run->operands, mf_imm(0));
    mf_value *at = run->operands.items + index;
    memmove(at + 1, at, (run->operands.count - 1 - index) * sizeof *at);
    *at = mf_imm(0);
  }
}

static mf_datum insert(mf_run *run, const mf_code *code) {
  mf_datum place = mf_evaluate(run, code->a);
  mf_opcode opcode = (mf_opcode)mf_evaluate(run, code->b);
  if (!place || !opcode)
    return 0;
  if (code->detail)
    insert_zero_modifiers(run, opcode);
  mf_inst inst =
      mf_change_insert(run->change, mf_to_place(place), opcode, run->operands.items, run->operands.count);
  run->operands.count = 0;
  mf_inst_at(run->f, inst)->flags |= code->c;
  return inst;
}

static mf_datum need(mf_run *run, const mf_code *code) {
  mf_datum datum = mf_evaluate(run, code->a);
  if (!datum && !run->missing)
    run->missing = code->c;
  return datum;
}

// After the commit

static mf_datum defer(mf_run *run, const mf_code *code) {
  mf_deferred later = {.code = code, .subject = mf_evaluate(run, code->a)};
  if (code->kind != MF_CODE_THEN)
    later.second = mf_evaluate(run, code->kind == MF_CODE_MARK ? code->c : code->b);
  if (later.subject || code->kind == MF_CODE_REPORT)
    MF_PUSH(run->arena, run->deferred, later);
  return true;
}

static void report(mf_run *run, mf_deferred deferred) {
  mf_location location = mf_node_location(run, deferred.code->c, deferred.subject);
  mf_report(run->f->reporter, deferred.code->detail, location, "%s",
            deferred.second ? mf_to_string(deferred.second) : "");
  mf_report_reasons(run);
}

static void carry_out(mf_run *run, mf_deferred deferred) {
  const mf_code *code = deferred.code;
  if (code->kind == MF_CODE_REPORT) {
    report(run, deferred);
    return;
  }
  if (code->kind == MF_CODE_MARK)
    mf_store(run, code->b, deferred.subject, deferred.second);
  else if (code->kind == MF_CODE_THEN)
    mf_call(run, code->b, &deferred.subject);
  else
    mf_word_at(code->detail)
        ->answer(
            &(mf_question){run->f, run->arena, .subject = deferred.subject, deferred.second, deferred.third});
  mf_new_epoch(run);
}

// The change

static const char *refusal(const mf_run *run) {
  if (!run->missing)
    return mf_change_refusal(run->change, run->arena);
  mf_location missing = mf_site_location(run->program, run->missing);
  return mf_format(run->arena, "'%.*s' is none", MF_TEXT_ARGS(mf_text_at(missing)));
}

static void refuse(mf_run *run, const mf_code *code, mf_inst origin) {
  run->trial.outcome = MF_REFUSED;
  if (code->detail || run->settings->observer)
    run->trial.refusal = refusal(run);
  if (!code->detail)
    return;
  if (run->settings->observer && run->trial.anchor)
    mf_tell_tried(run, &run->trial);
  mf_location clause = mf_site_location(run->program, code->c);
  mf_report(run->f->reporter, MF_ERROR, origin ? mf_inst_location(run->f, origin) : run->f->location,
            "'%.*s' must apply here, and cannot: %s", MF_TEXT_ARGS(mf_text_at(clause)), run->trial.refusal);
  mf_report(run->f->reporter, MF_NOTE, clause, "it is this one");
  mf_give_up(run->f->reporter);
}

static mf_datum fire(mf_run *run, const mf_code *code) {
  mf_inst origin = (mf_inst)mf_evaluate(run, code->b);
  uint32_t first_deferred = run->deferred.count;
  uint64_t version = run->f->version;
  run->change = mf_change_begin(run->f, origin);
  run->operands.count = run->missing = 0;
  bool is_whole = mf_evaluate(run, code->a) && !run->missing;
  if (!is_whole)
    mf_change_abandon(run->change);
  bool is_committed = is_whole && mf_change_commit(run->change) == MF_COMMITTED;
  if (!is_committed)
    refuse(run, code, origin);
  run->change = NULL;
  if (run->f->version != version)
    mf_new_epoch(run);
  for (uint32_t n = first_deferred; is_committed && n < run->deferred.count; n++)
    carry_out(run, run->deferred.items[n]);
  run->deferred.count = first_deferred;
  return is_committed;
}

mf_datum mf_perform(mf_run *run, const mf_code *code) {
  switch (code->kind) {
  case MF_CODE_FIRE: return fire(run, code);
  case MF_CODE_OPERAND: return add_operand(run, code);
  case MF_CODE_INSERT: return insert(run, code);
  case MF_CODE_NEED: return need(run, code);
  default: return defer(run, code);
  }
}
