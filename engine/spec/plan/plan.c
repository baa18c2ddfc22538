#include "spec/plan/plan.h"

static void add_group(mf_plan *plan, uint32_t first_rule, uint32_t end) {
  const mf_tree *tree = plan->tree;
  mf_group group = {.anchor = tree->rules.items[first_rule].anchor, .first_member = plan->members.count};
  for (uint32_t rule = first_rule; rule < end; rule++)
    if (tree->rules.items[rule].anchor == group.anchor) {
      plan->rule_bits[rule] = group.member_count++ % 64;
      MF_PUSH(tree->arena, plan->members, rule);
    }
  MF_PUSH(tree->arena, plan->groups, group);
}

// One for each kind of anchor, in the order of their first rules. Gives how many.
static uint32_t add_groups(mf_plan *plan, uint32_t first_rule, uint32_t rule_count) {
  unsigned anchors = 0;
  for (uint32_t rule = first_rule; rule < first_rule + rule_count; rule++) {
    unsigned anchor = 1U << plan->tree->rules.items[rule].anchor;
    if (!(anchors & anchor))
      add_group(plan, rule, first_rule + rule_count);
    anchors |= anchor;
  }
  return (uint32_t)__builtin_popcount(anchors);
}

const mf_plan *mf_plan_spec(mf_tree *tree) {
  mf_plan *plan = MF_NEW(tree->arena, mf_plan, 1);
  plan->tree = tree;
  plan->rule_bits = MF_NEW(tree->arena, uint32_t, tree->rules.count);
  plan->facts = MF_NEW(tree->arena, mf_fact_plan, tree->facts.count);
  MF_EACH_ITEM (routine, tree->routines) {
    routine->group = plan->groups.count;
    add_groups(plan, routine->first_rule, routine->rule_count);
  }
  MF_EACH_ITEM (step, tree->steps) {
    step->first_group = plan->groups.count;
    step->group_count = add_groups(plan, step->first_rule, step->rule_count);
    for (uint32_t n = 0; n < step->group_count; n++)
      plan->groups.items[step->first_group + n].fires_all = step->fires_all;
    if (step->kind == MF_STEP_SOLVE)
      mf_plan_dependencies(plan, step);
  }
  MF_EACH_ITEM (group, plan->groups)
    mf_plan_dispatch(plan, group);
  // The routines that this adds are the bodies of loops, which it has been through.
  for (uint32_t routine = 0, count = tree->routines.count; routine < count; routine++)
    if (tree->routines.items[routine].body)
      mf_plan_reuse(plan, routine);
  MF_EACH_ITEM (step, tree->steps)
    for (uint32_t n = 0; step->kind == MF_STEP_SOLVE && n < step->group_count; n++)
      if (plan->groups.items[step->first_group + n].starters)
        mf_plan_sweep(plan, &plan->groups.items[step->first_group + n], step->is_backward);
  return plan;
}
