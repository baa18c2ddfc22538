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

static inline uint64_t take_pending(uint64_t *pending, mf_base_type anchor, uint32_t node) {
  uint64_t rules = pending ? pending[mf_node_index(anchor == MF_TYPE_REG, node)] : 0;
  if (rules)
    pending[mf_node_index(anchor == MF_TYPE_REG, node)] = 0;
  return rules;
}

// Until none is pending there.
static void run_pending(mf_run *run, mf_base_type anchor, uint32_t node) {
  for (uint64_t rules = 0; (rules = take_pending(run->solver->pending[anchor], anchor, node));)
    mf_run_rules(run, run->solver->dispatchers[anchor], node, rules);
}

// The sweep. Its functions are inlined for each kind of anchor and direction.

typedef struct {
  mf_run *run;
  mf_dispatcher dispatcher;
  uint64_t starters;
  uint64_t *const *pending;
} sweep;

// What has been woken ahead of the sweep runs with it, and so in the order that converges.
MF_ALWAYS_INLINE void visit(const sweep *s, mf_base_type anchor, uint32_t node, uint64_t admitted) {
  if (admitted & s->starters)
    mf_run_rules(s->run, &s->dispatcher, node, admitted & s->starters);
  if (*s->pending && (*s->pending)[mf_node_index(anchor == MF_TYPE_REG, node)])
    run_pending(s->run, anchor, node);
}

MF_ALWAYS_INLINE void sweep_blocks(const sweep *s, mf_base_type anchor, bool is_backward) {
  const mf_function *f = s->run->f;
  const mf_inst_data *insts = f->insts.items;
  for (mf_block block = is_backward ? f->last_block : f->first_block; block;
       block = is_backward ? mf_block_at(f, block)->prev : mf_block_at(f, block)->next) {
    if (anchor == MF_TYPE_BLOCK) {
      visit(s, anchor, block, UINT64_MAX);
      continue;
    }
    for (mf_inst inst = is_backward ? mf_block_at(f, block)->last : mf_block_at(f, block)->first; inst;
         inst = is_backward ? insts[inst].prev : insts[inst].next) {
      uint64_t admitted = anchor == MF_TYPE_INST && s->dispatcher.entries
                              ? mf_filtered_rules(s->run, &s->dispatcher, inst, &insts[inst])
                              : UINT64_MAX;
      if (anchor == MF_TYPE_OPERAND)
        MF_EACH_MEMBER (member, f, inst)
          MF_EACH_OPERAND (operand, f, member)
            visit(s, anchor, operand, admitted);
      else if (admitted)
        visit(s, anchor, inst, admitted);
    }
  }
}

static void sweep_group(mf_run *run, const mf_dispatcher *dispatcher, bool is_backward) {
  const mf_function *f = run->f;
  mf_base_type anchor = dispatcher->group->anchor;
  const sweep s = {run, *dispatcher, dispatcher->group->starters, &run->solver->pending[anchor]};
  switch (anchor) {
  case MF_TYPE_FUNC: visit(&s, MF_TYPE_FUNC, MF_THE_FUNCTION, UINT64_MAX); break;
  case MF_TYPE_BLOCK: sweep_blocks(&s, MF_TYPE_BLOCK, is_backward); break;
  case MF_TYPE_OPERAND: sweep_blocks(&s, MF_TYPE_OPERAND, is_backward); break;
  case MF_TYPE_INST:
    if (is_backward)
      sweep_blocks(&s, MF_TYPE_INST, true);
    else
      sweep_blocks(&s, MF_TYPE_INST, false);
    break;
  default:
    for (uint32_t count = f->vregs.count, index = is_backward ? count - 1 : 0; index < count;
         index += is_backward ? UINT32_MAX : 1)
      if (mf_is_mentioned(f, MF_FIRST_VREG + index))
        visit(&s, MF_TYPE_REG, MF_FIRST_VREG + index, UINT64_MAX);
    break;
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
      run_pending(run, work.kind, work.node);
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
      sweep_group(run, mf_dispatcher_of(run, group), step->is_backward ^ (run->settings->shuffle >> 1 & 1));
  drain(run);

  for (uint32_t n = 0; n < step->fact_count; n++)
    mf_close_fact(run, step->first_fact + n);
  run->solver = NULL;
  run->task = (mf_task){0};
  mf_new_epoch(run);
  mf_arena_free(solver.arena);
  MF_TELL(run, solved, run, step);
}
