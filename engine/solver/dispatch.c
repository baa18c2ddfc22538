#include "solver/dispatch.h"

#include "builtins/queries.h"
#include "target/encodings.h"

// A step meets all of a function's opcodes, of which a large one has a few hundred. `rules` meet few.
enum { SMALLEST_CACHE = 32, LARGEST_CACHE = 512, INSTS_PER_ENTRY = 4 };

// These stand in for a rule's compiled routine.

static mf_datum do_nothing(mf_run *run, const mf_datum *arguments) {
  (void)run;
  (void)arguments;
  return 0;
}

static mf_datum run_task(mf_run *run, const mf_datum *arguments) {
  run->author = run->task;
  run->premises.count = 0;
  return mf_invoke(run, run->program->rules[run->task.rule].routine, arguments);
}

static mf_datum run_observed_task(mf_run *run, const mf_datum *arguments) {
  if (run->is_dry_run)
    return run_task(run, arguments);
  uint64_t growths = run->growths;
  MF_TELL(run, trying, run, run->task.rule, run->task.node);
  run->trial = (mf_trial){run->task.rule, run->task.node, .outcome = MF_STOPPED};
  mf_datum fired = run_task(run, arguments);
  if (fired || run->growths != growths)
    run->trial.outcome = MF_FIRED;
  MF_TELL(run, tried, run, &run->trial);
  return fired;
}

static struct mf_dispatch_target target_of(const mf_run *run, uint32_t rule) {
  uint32_t routine = run->program->rules[rule].routine;
  if (run->native && run->native[routine] && !run->keeps_reasons)
    return (struct mf_dispatch_target){run->native[routine], rule};
  return (struct mf_dispatch_target){run->is_observed ? run_observed_task : run_task, rule};
}

static mf_dispatcher new_dispatcher(mf_run *run, const mf_group *group, bool is_of_step) {
  // Past 64 rules, any bit may be set for each 64 of them.
  uint32_t count = group->member_count <= 64 ? group->member_count : (group->member_count + 63) / 64 * 64;
  struct mf_dispatch_target *targets = MF_NEW(run->arena, struct mf_dispatch_target, count);
  for (uint32_t n = 0; n < count; n++)
    targets[n] = n < group->member_count ? target_of(run, run->program->members[group->first_member + n])
                                         : (struct mf_dispatch_target){do_nothing, 0};
  mf_dispatcher dispatcher = {group, targets, .last_targets = &targets[(count - 1) & ~63U]};
  if (group->filter) {
    uint32_t size = SMALLEST_CACHE;
    while (is_of_step && size < LARGEST_CACHE && size < run->f->insts.count / INSTS_PER_ENTRY)
      size *= 2;
    dispatcher.mask = size - 1;
    dispatcher.entries = MF_NEW(run->arena, struct mf_dispatch_entry, size);
  }
  return dispatcher;
}

static bool belongs_to_step(const mf_program *program, uint32_t group) {
  for (const mf_step *step = program->steps; step < program->steps + program->steps_count; step++)
    if (group - step->first_group < step->group_count)
      return true;
  return false;
}

const mf_dispatcher *mf_dispatcher_of(mf_run *run, uint32_t group) {
  if (!run->dispatchers[group].group)
    run->dispatchers[group] =
        new_dispatcher(run, &run->program->groups[group], belongs_to_step(run->program, group));
  return &run->dispatchers[group];
}

// An observer is to hear of the clauses that a trait stops, too.
uint64_t mf_run_filter(mf_run *run, const mf_group *group, mf_inst inst, struct mf_dispatch_entry *entry) {
  mf_opcode opcode = mf_opcode_of(run->f, inst);
  run->admitted = group->unfiltered;
  mf_invoke(run, group->filter,
            (const mf_datum[]){opcode, mf_opcode_tells_traits(run->f, inst) && !run->is_observed});
  if (!mf_inst_at(run->f, inst)->next_member)
    *entry = (struct mf_dispatch_entry){run->admitted, opcode};
  return run->admitted;
}

mf_opcode mf_answer_of_opcode(mf_run *run, uint32_t question, mf_opcode opcode) {
  const mf_subtarget *subtarget = &run->f->subtarget;
  mf_opcode answer = 0;
  if (question == MF_IF_IT_EXISTS)
    answer = mf_opcode_exists(subtarget, opcode) ? opcode : 0;
  else if (question == MF_COMMUTED)
    answer = mf_opcode_is(opcode, MF_IS_isCommutable) ? mf_commuted_opcode(subtarget, opcode) : 0;
  else
    answer = mf_opcode_map(question, opcode);
  run->opcode_answers[(opcode + question) % MF_OPCODE_ANSWERS] =
      (struct mf_opcode_answer){question << 16 | opcode, answer};
  return answer;
}
