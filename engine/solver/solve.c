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

// Visiting a node

static inline void run_rule(mf_run *run, uint32_t rule, uint32_t node) {
  run->task = run->author = (mf_task){rule, node};
  run->premises.count = 0;
  mf_invoke(run, run->program->rules[rule].routine, &(mf_datum){node});
}

static void run_observed(mf_run *run, uint32_t rule, uint32_t node) {
  uint64_t growths = run->growths;
  MF_TELL(run, trying, run, rule, node);
  run_rule(run, rule, node);
  MF_TELL(run, tried, run,
          &(mf_trial){rule, node, .outcome = run->growths > growths ? MF_FIRED : MF_STOPPED});
}

static inline uint64_t take_pending(const mf_solver *solver, mf_base_type anchor, uint32_t node) {
  if (!solver->pending[anchor])
    return 0;
  uint64_t *pending = &solver->pending[anchor][mf_node_index(anchor == MF_TYPE_REG, node)];
  uint64_t rules = *pending;
  if (rules)
    *pending = 0;
  return rules;
}

// All the rules of the node run together, until none is pending there.
MF_ALWAYS_INLINE void visit(mf_run *run, const mf_group *group, mf_base_type anchor, uint32_t node,
                            uint64_t rules) {
  for (; (rules |= take_pending(run->solver, anchor, node)); rules = 0)
    MF_EACH_RULE (rule, run->program, group, rules) {
      if (run->is_observed)
        run_observed(run, *rule, node);
      else
        run_rule(run, *rule, node);
    }
}

// The sweep

MF_ALWAYS_INLINE void start_at(mf_run *run, const mf_dispatcher *dispatcher, mf_base_type anchor,
                               uint32_t node) {
  uint64_t rules = dispatcher->group->starters;
  if (anchor == MF_TYPE_INST)
    rules &= mf_rules_at(run, dispatcher, node);
  if (run->settings->shuffle)
    mf_wake_rules(run, anchor, node, rules);
  else
    visit(run, dispatcher->group, anchor, node, rules);
}

static void sweep_block(mf_run *run, const mf_dispatcher *dispatcher, mf_block block, bool is_backward) {
  const mf_function *f = run->f;
  mf_base_type anchor = dispatcher->group->anchor;
  if (anchor == MF_TYPE_BLOCK) {
    start_at(run, dispatcher, MF_TYPE_BLOCK, block);
    return;
  }
  for (mf_inst inst = is_backward ? mf_block_at(f, block)->last : mf_block_at(f, block)->first; inst;
       inst = is_backward ? mf_inst_at(f, inst)->prev : mf_inst_at(f, inst)->next)
    if (anchor == MF_TYPE_INST)
      start_at(run, dispatcher, MF_TYPE_INST, inst);
    else
      MF_EACH_MEMBER (member, f, inst)
        MF_EACH_OPERAND (operand, f, member)
          start_at(run, dispatcher, MF_TYPE_OPERAND, operand);
}

static void sweep(mf_run *run, const mf_dispatcher *dispatcher, bool is_backward) {
  const mf_function *f = run->f;
  if (dispatcher->group->anchor == MF_TYPE_FUNC) {
    start_at(run, dispatcher, MF_TYPE_FUNC, MF_THE_FUNCTION);
  } else if (dispatcher->group->anchor == MF_TYPE_REG) {
    for (uint32_t n = 0; n < f->vregs.count; n++) {
      mf_reg reg = MF_FIRST_VREG + (is_backward ? f->vregs.count - 1 - n : n);
      if (mf_is_mentioned(f, reg))
        start_at(run, dispatcher, MF_TYPE_REG, reg);
    }
  } else {
    for (mf_block block = is_backward ? f->last_block : f->first_block; block;
         block = is_backward ? mf_block_at(f, block)->prev : mf_block_at(f, block)->next)
      sweep_block(run, dispatcher, block, is_backward);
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
      visit(run, solver->dispatchers[work.kind]->group, work.kind, work.node, 0);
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
    if (run->program->groups[group].starters)
      sweep(run, mf_dispatcher_of(run, group), step->is_backward);
  drain(run);

  for (uint32_t n = 0; n < step->fact_count; n++)
    mf_close_fact(run, step->first_fact + n);
  run->solver = NULL;
  mf_new_epoch(run);
  mf_arena_free(solver.arena);
  MF_TELL(run, solved, run, step);
}
