// The worklist engine. Each rule runs once at each node, and again there whenever a fact that it read has
// grown. Facts only grow, and rules are monotone, so the order of the work cannot change the result.
#include "solver/sieve.h"
#include "solver/visit.h"
#include "support/bitset.h"

static inline void enqueue(mf_run *run, mf_task task) {
  mf_base_type anchor = run->program->rules[task.rule].anchor;
  if (!run->queued[task.rule])
    run->queued[task.rule] = mf_bitset_new(run->solving, mf_index_count(run, anchor));
  if (mf_bit_add(run->queued[task.rule], mf_node_index(run, anchor, task.node)))
    MF_PUSH(run->solving, run->worklist, task);
}

// What a node lets through of the rules that are anchored at its kind.
typedef struct {
  uint64_t opcode, sifted;
} filter;

static inline filter filter_at(mf_run *run, mf_base_type anchor, uint32_t node) {
  if (anchor != MF_TYPE_INST)
    return (filter){UINT64_MAX, UINT64_MAX};
  return (filter){mf_opcode_bit(mf_opcode_of(run->f, node)), mf_sift(run->sieve, run, node)};
}

static inline bool lets_through(const mf_run *run, filter at, uint32_t rule) {
  return mf_passes_sieve(run->sieve, at.sifted, rule) && run->program->rules[rule].opcodes & at.opcode;
}

void mf_wake_rules(mf_run *run, const mf_ids *rules, mf_base_type anchor, uint32_t node) {
  filter at = filter_at(run, anchor, node);
  MF_EACH_ITEM (rule, *rules)
    if (lets_through(run, at, *rule))
      enqueue(run, (mf_task){*rule, node});
}

void mf_watch(mf_run *run, uint32_t *watchers) {
  const mf_task *latest = &run->watchers.items[*watchers].task;
  if (*watchers && latest->rule == run->task.rule && latest->node == run->task.node)
    return;
  MF_PUSH(run->solving, run->watchers, (mf_watcher_link){run->task, *watchers});
  *watchers = run->watchers.count - 1;
}

void mf_wake(mf_run *run, uint32_t *watchers) {
  for (uint32_t link = *watchers; link; link = run->watchers.items[link].next) {
    mf_task task = run->watchers.items[link].task;
    if (task.rule != MF_ELEMENT_TASK)
      enqueue(run, task);
    else if (mf_queue_element(run, task.node))
      MF_PUSH(run->solving, run->worklist, task);
  }
  *watchers = 0;
}

static inline void evaluate_rule(mf_run *run, mf_task task) {
  const mf_rule *rule = &run->program->rules[task.rule];
  run->task = run->author = task;
  run->premises.count = 0;
  run->slots[rule->slot] = task.node;
  mf_evaluate(run, rule->code);
}

static void run_observed(mf_run *run, mf_task task) {
  uint64_t growths = run->growths;
  mf_tell_trying(run, task.rule, task.node);
  evaluate_rule(run, task);
  mf_tell_tried(run,
                &(mf_trial){task.rule, task.node, .outcome = run->growths > growths ? MF_FIRED : MF_STOPPED});
}

static inline void run_rule(mf_run *run, mf_task task) {
  if (run->settings->observer)
    run_observed(run, task);
  else
    evaluate_rule(run, task);
}

static mf_task take(mf_run *run, uint64_t *random) {
  if (*random) {
    *random = mf_mix(*random) | 1;
    mf_task *chosen = &run->worklist.items[(*random >> 1) % run->worklist.count];
    mf_task task = *chosen;
    *chosen = MF_POP(run->worklist);
    return task;
  }
  return MF_POP(run->worklist);
}

static void drain(mf_run *run) {
  uint64_t random = run->settings->shuffle;
  while (run->worklist.count) {
    mf_task task = take(run, &random);
    if (task.rule == MF_ELEMENT_TASK) {
      mf_update_element(run, task.node);
    } else {
      mf_bit_clear(run->queued[task.rule],
                   mf_node_index(run, run->program->rules[task.rule].anchor, task.node));
      run_rule(run, task);
    }
  }
}

// The rules that need a first run, by anchor.
typedef struct {
  mf_run *run;
  mf_ids rules[MF_TYPE_REG + 1];
} sweep;

static void start_at(void *data, mf_base_type anchor, mf_datum node) {
  const sweep *first = data;
  mf_run *run = first->run;
  if (run->settings->shuffle) {
    mf_wake_rules(run, &first->rules[anchor], anchor, (uint32_t)node);
    return;
  }
  filter at = filter_at(run, anchor, (uint32_t)node);
  if (at.sifted)
    MF_EACH_ITEM (rule, first->rules[anchor])
      if (lets_through(run, at, *rule))
        run_rule(run, (mf_task){*rule, (uint32_t)node});
}

static void start(mf_run *run, const mf_step *step) {
  sweep first = {.run = run};
  mf_visit visit = {.visit = start_at, .data = &first};
  for (uint32_t index = step->first_rule; index < step->first_rule + step->rule_count; index++) {
    const mf_rule *rule = &run->program->rules[index];
    run->queued[index] = NULL;
    MF_EACH_BIT (fact, &rule->anchor_facts, step->fact_count)
      MF_PUSH(run->solving, run->facts[step->first_fact + fact].wakes, index);
    if (!rule->is_dormant) {
      MF_PUSH(run->solving, first.rules[rule->anchor], index);
      mf_visit_for(&visit, rule);
    }
  }
  mf_visit_nodes(run->f, run->solving, &visit);
}

void mf_solve(mf_run *run, const mf_step *step) {
  run->solving = mf_arena_child(run->arena);
  run->earlier_reasons = run->reasons.count;
  run->worklist = (__typeof__(run->worklist)){0};
  run->watchers = (__typeof__(run->watchers)){0};
  MF_EXTEND(run->solving, run->watchers, 1);
  for (mf_fact_state *fact = run->facts + step->first_fact;
       fact < run->facts + step->first_fact + step->fact_count; fact++) {
    fact->values.count = fact->reasons.count = 0;
    fact->watchers = fact->wakes = (mf_ids){0};
  }
  mf_sieve sieve;
  mf_start_sieve(&sieve, run, step);
  run->sieve = &sieve;
  start(run, step);
  drain(run);
  run->sieve = NULL;
  mf_new_epoch(run);
  mf_arena_free(run->solving);
  run->solving = NULL;
  mf_tell_solved(run, step);
}
