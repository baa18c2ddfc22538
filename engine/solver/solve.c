// The worklist solver. One sweep runs the rules at each node, and a rule runs there again whenever a fact
// that it read has grown. Facts only grow, and rules are monotone, so the order of the work cannot change the
// result.
#include "solver/dispatch.h"
#include "solver/facts.h"

// Waking

void mf_wake_rules(mf_run *run, mf_base_type anchor, uint32_t node, uint64_t rules) {
  mf_solver *solver = run->solver;
  if (!mf_is_visited(run->f, anchor, node) || !(rules &= mf_rules_at(run, solver->dispatchers[anchor], node)))
    return;
  if (!solver->pending[anchor])
    solver->pending[anchor] = MF_NEW(solver->arena, uint64_t, mf_node_count(run->f, anchor));
  uint64_t *pending = &solver->pending[anchor][mf_node_index(anchor == MF_TYPE_REG, node)];
  if (!*pending)
    MF_PUSH(solver->arena, solver->worklist, (mf_work){anchor, node});
  *pending |= rules;
}

void mf_watch(mf_run *run, uint32_t *watchers) {
  mf_solver *solver = run->solver;
  const mf_task *latest = &solver->watchers.items[*watchers].task;
  if (*watchers && latest->rule == run->task.rule && latest->node == run->task.node)
    return;
  MF_PUSH(solver->arena, solver->watchers, (mf_watcher_link){run->task, *watchers});
  *watchers = solver->watchers.count - 1;
}

void mf_wake(mf_run *run, uint32_t *watchers) {
  mf_solver *solver = run->solver;
  for (uint32_t link = *watchers; link; link = solver->watchers.items[link].next) {
    mf_task task = solver->watchers.items[link].task;
    if (task.rule != MF_ELEMENT_TASK)
      mf_wake_rules(run, run->program->rules[task.rule].anchor, task.node,
                    UINT64_C(1) << run->program->rules[task.rule].bit);
    else if (mf_queue_element(run, task.node))
      MF_PUSH(solver->arena, solver->worklist, (mf_work){MF_TYPE_VOID, task.node});
  }
  *watchers = 0;
}

// Running

// In place of the sweep's own copy of them: for an observer, for reasons, or to leave all work to chance.
void mf_start_rule_by_rule(mf_run *run, uint32_t group, uint32_t node, uint64_t admitted) {
  const mf_dispatcher *dispatcher = &run->dispatchers[group];
  if (run->settings->shuffle)
    mf_wake_rules(run, dispatcher->group->anchor, node, admitted & dispatcher->group->starters);
  else
    mf_run_rules(run, dispatcher, node, admitted & dispatcher->group->starters);
}

void mf_run_pending(mf_run *run, mf_base_type anchor, uint32_t node) {
  const mf_dispatcher *dispatcher = run->solver->dispatchers[anchor];
  uint64_t *pending = &run->solver->pending[anchor][mf_node_index(anchor == MF_TYPE_REG, node)];
  for (uint64_t rules = 0; (rules = *pending);) {
    *pending = 0;
    mf_run_rules(run, dispatcher, node, rules);
  }
}

// First in, first out, so that facts that travel the same way do so together.
static void drain(mf_run *run) {
  mf_solver *solver = run->solver;
  uint64_t random = run->settings->shuffle;
  for (uint32_t next = 0; next < solver->worklist.count;) {
    mf_work *items = solver->worklist.items;
    uint32_t waiting = solver->worklist.count - next;
    if (next > waiting) {
      memcpy(items, items + next, waiting * sizeof *items);
      solver->worklist.count = waiting;
      next = 0;
    }
    mf_work *chosen = &items[next + (random ? ((random = mf_mix(random) | 1) >> 1) % waiting : 0)];
    mf_work work = *chosen;
    *chosen = items[next++];
    if (work.kind == MF_TYPE_VOID)
      mf_update_element(run, work.node);
    else
      mf_run_pending(run, work.kind, work.node);
  }
}

void mf_solve(mf_run *run, const mf_step *step) {
  mf_solver solver = {.arena = mf_arena_child(run->arena), .earlier_reasons = run->reasons.count};
  MF_EXTEND(solver.arena, solver.watchers, 1);
  run->solver = &solver;
  for (uint32_t n = 0; n < step->fact_count; n++)
    mf_open_fact(run, step->first_fact + n);
  for (uint32_t group = step->first_group; group < step->first_group + step->group_count; group++)
    solver.dispatchers[run->program->groups[group].anchor] = mf_dispatcher_of(run, group);

  for (uint32_t group = step->first_group; group < step->first_group + step->group_count; group++)
    if (run->program->groups[group].sweep)
      mf_invoke(run, run->program->groups[group].sweep, NULL);
  drain(run);

  for (uint32_t n = 0; n < step->fact_count; n++)
    mf_close_fact(run, step->first_fact + n);
  run->solver = NULL;
  run->task = (mf_task){0};
  mf_new_epoch(run);
  mf_arena_free(solver.arena);
  MF_TELL(run, solved, run, step);
}
