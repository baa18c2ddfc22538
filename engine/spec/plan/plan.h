// The planner decides how a checked spec runs, and changes nothing of what it means. It annotates the tree,
// and adds routines of its own to it. The tree's arena owns the plan.
#ifndef MF_SPEC_PLAN_PLAN_H
#define MF_SPEC_PLAN_PLAN_H

#include "spec/tree.h"

// What becomes of a loop that turns out long.
typedef enum {
  MF_GOES_ON,
  MF_IS_MEMOIZED,   // its result is remembered for that source, until the next edit
  MF_IS_SUMMARIZED, // the same, in a summary that follows growing facts and shares what overlaps
} mf_strategy;

typedef struct mf_term_plan {
  bool reads_facts; // so what it read may have to explain its result
  // A term that reads no variable is the same at every node, and is remembered until the next edit, or for
  // good.
  bool is_cached, is_fixed;
  uint32_t cache;
  // Of a loop.
  mf_strategy strategy;
  uint32_t number;       // of its memo or its mf_loop
  uint32_t edge_detail;  // as mf_edge_detail gives it
  mf_variables captured; // the outer variables that the body of a summary reads
} mf_term_plan;

typedef struct {
  uint32_t waker;
  uint64_t anchor_readers;
} mf_fact_plan;

typedef struct {
  mf_tree *tree;
  MF_VECTOR(mf_group) groups;
  mf_ids members;
  uint32_t *rule_bits; // by rule
  mf_fact_plan *facts;
  MF_VECTOR(mf_loop) loops;
  uint32_t memo_count, list_count;
  bool reports; // something that rests on facts
} mf_plan;

// The tree has no mistakes.
const mf_plan *mf_plan_spec(mf_tree *tree);

// The parts, in their order.

// dependencies.c: who is woken when a fact grows, and which way the solve sweeps.
void mf_plan_dependencies(mf_plan *plan, mf_step *solve);
// dispatch.c: which of the group's rules are worth running at an opcode, and at the start.
void mf_plan_dispatch(mf_plan *plan, mf_group *group);
// reuse.c: which results are remembered.
void mf_plan_reuse(mf_plan *plan, uint32_t routine);
// sweeps.c: the routine that runs the group's starters at every node. It shares their terms.
void mf_plan_sweep(mf_plan *plan, mf_group *group, bool is_backward);

static inline const mf_tree_routine *mf_routine_of_rule(const mf_tree *tree, uint32_t rule) {
  return &tree->routines.items[tree->rules.items[rule].routine];
}

#endif
