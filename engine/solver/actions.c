// Performs the actions of a clause: they collect one change, which is then committed or refused.
#include "solver/execute.h"

// Templates

void mf_gather_operand(mf_run *run, mf_value value, mf_named name) {
  MF_PUSH(run->arena, run->operands, mf_with_name(value, name));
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

mf_inst mf_insert_gathered(mf_run *run, mf_place place, mf_opcode opcode, uint32_t flags,
                           bool fills_modifiers) {
  if (fills_modifiers)
    insert_zero_modifiers(run, opcode);
  mf_inst inst = mf_change_insert(mf_change_of(run), place, opcode, run->operands.items, run->operands.count);
  run->operands.count = 0;
  mf_inst_at(run->f, inst)->flags |= flags;
  return inst;
}

// After the commit

void mf_defer(mf_run *run, mf_operation operation, uint32_t k, mf_datum a, mf_datum b) {
  MF_PUSH(run->arena, run->deferred, (mf_deferred){operation, k, a, b});
}

void mf_report_at_node(mf_run *run, mf_severity severity, mf_base_type type, uint32_t node,
                       const char *text) {
  mf_report(run->f->reporter, severity, mf_node_location(run, type, node), "%s", text ? text : "");
  if (severity <= MF_WARNING)
    mf_report_reasons(run);
  mf_report_state_origin(run);
}

static void carry_out(mf_run *run, mf_operation operation, uint32_t k, mf_datum a_datum, mf_datum b_datum) {
  mf_function *f = run->f;
  switch (operation) {
#define FUNCTION(...)
#define START(...)
#define STEP(...)
#define DEFERRED(id, name, A, B, traits, ...)                                                                \
  case MF_DO_##id: { /* NOLINT(bugprone-branch-clone): an action may have two names */                       \
    MF_TAKE_##A(a) MF_TAKE_##B(b)(void)(__VA_ARGS__);                                                        \
    break;                                                                                                   \
  }
#include "builtins/all.def"
  default: break;
  }
  // A report changes nothing.
  if (operation != MF_DO_report)
    mf_new_epoch(run);
}

// The change

const char *mf_refusal_of(const mf_run *run) {
  if (!run->missing)
    return mf_change_refusal(run->change, run->arena);
  mf_location missing = mf_site_location(run->program, run->missing);
  return mf_format(run->arena, "'%.*s' is none", MF_TEXT_ARGS(mf_text_at(missing)));
}

static void stop_collecting(mf_run *run) {
  run->is_collecting = false;
  run->change = NULL;
  run->operands.count = run->neighbours.count = run->missing = 0;
}

static _Noreturn void fail_required(mf_run *run) {
  if (run->is_observed && run->task.node)
    MF_TELL(run, tried, run, &run->trial);
  mf_location clause = mf_site_location(run->program, run->required_at);
  mf_report(run->f->reporter, MF_ERROR,
            run->origin ? mf_inst_location(run->f, run->origin) : run->f->location,
            "'%.*s' must apply here, and cannot: %s", MF_TEXT_ARGS(mf_text_at(clause)), run->trial.refusal);
  mf_report(run->f->reporter, MF_NOTE, clause, "it is this one");
  mf_give_up(run->f->reporter);
}

static void refuse(mf_run *run) {
  run->trial.outcome = MF_REFUSED;
  if (run->required_at || run->is_observed)
    run->trial.refusal = mf_refusal_of(run);
  if (run->required_at)
    fail_required(run);
  MF_TELL(run, decided, run, run->task.rule, run->task.node, false);
  run->deferred.count = run->first_deferred;
  stop_collecting(run);
}

void mf_refuse_for_none(mf_run *run, uint32_t site) {
  if (run->change)
    mf_change_abandon(run->change);
  run->missing = site;
  refuse(run);
}

// Of a clause in a transfer that is not yet stable, only the marks count.
static void commit_dry_run(mf_run *run) {
  run->has_dropped_edits |= run->change != NULL;
  if (run->change)
    mf_change_abandon(run->change);
  stop_collecting(run);
  for (uint32_t n = run->first_deferred; n < run->deferred.count; n++) {
    mf_deferred later = run->deferred.items[n];
    if (later.operation == MF_DO_set_fact)
      carry_out(run, later.operation, later.k, later.a, later.b);
    else
      run->has_dropped_edits = true;
  }
  run->deferred.count = run->first_deferred;
}

// Committing may add instructions of its own, such as the copies that save $scc.
static mf_verdict commit_observed(mf_run *run) {
  const mf_function *f = run->f;
  uint32_t first_new = f->insts.count;
  run->fates.count = 0;
  mf_change_list_fates(run->change, run->arena, &run->fates);
  mf_verdict verdict = mf_change_commit(run->change);
  if (verdict != MF_COMMITTED)
    return verdict;
  for (mf_inst inst = first_new; inst < f->insts.count; inst++)
    if (mf_is_placed(f, inst))
      MF_PUSH(run->arena, run->fates, (mf_inst_fate){MF_IS_INSERTED, inst});
  const mf_commit_report report = {run->task.rule, run->task.node, run->required_at, run->fates};
  MF_TELL(run, committed, run, &report);
  return verdict;
}

bool mf_commit(mf_run *run) {
  if (run->is_dry_run) {
    commit_dry_run(run);
    return true;
  }
  uint64_t version = run->f->version;
  if (run->change &&
      (run->is_observed ? commit_observed(run) : mf_change_commit(run->change)) != MF_COMMITTED) {
    refuse(run);
    return false;
  }
  if (run->f->version != version) {
    mf_new_epoch(run);
    MF_EACH_ITEM (target, run->neighbours)
      MF_PUSH(run->arena, run->to_revisit, *target);
  }
  stop_collecting(run);
  if (run->task.node)
    MF_TELL(run, decided, run, run->task.rule, run->task.node, true);
  // What `then` applies defers more, above these.
  uint32_t first = run->first_deferred;
  for (uint32_t n = first; n < run->deferred.count; n++) {
    mf_deferred later = run->deferred.items[n];
    carry_out(run, later.operation, later.k, later.a, later.b);
  }
  run->deferred.count = first;
  if (run->f->version != version && run->task.node)
    run->has_changed[run->task.rule] = true;
  return true;
}
