// Fuses the rules of a group into the routine that first runs them everywhere, so that a node costs no call:
//
//   for each node, in the direction of the solve:
//     rules = those that the opcode admits
//     if the first is among them: its body; and so on
//     run what has been woken at the node
//
// What is woken ahead of the sweep runs with it, and so in the order that converges.
#include "spec/plan/plan.h"

static mf_variable *new_element(mf_arena *arena, mf_base_type type) {
  mf_variable *element = mf_new_variable(arena, (mf_type){.base = type});
  element->is_sure = true;
  return element;
}

static mf_term *for_each(mf_arena *arena, mf_variable *element, mf_operation edge, mf_term *source,
                         mf_term *body) {
  return MF_TERM(arena, LOOP, .fold = MF_FOLD_EACH, .operation = edge, .variable = element, .a = source,
                 .b = body, .plan = MF_NEW(arena, mf_term_plan, 1));
}

static mf_term *visit(const mf_plan *plan, const mf_group *group, mf_term *node) {
  mf_arena *arena = plan->tree->arena;
  mf_variable *admitted = mf_new_variable(arena, MF_TYPE(LANES));
  mf_terms steps = {0};
  for (uint32_t n = 0; n < group->member_count; n++) {
    if (!(group->starters >> n % 64 & 1))
      continue;
    uint32_t rule = plan->members.items[group->first_member + n];
    const mf_tree_routine *routine = mf_routine_of_rule(plan->tree, rule);
    mf_term *is_admitted = MF_TERM(arena, APPLY, .operation = MF_DO_start_rule, .type = MF_TYPE(BOOL),
                                   .k = rule << 6 | n % 64, .a = mf_variable_term(arena, admitted));
    mf_term *body =
        MF_TERM(arena, LET, .variable = routine->parameters.items[0], .a = node, .b = routine->body);
    MF_PUSH(arena, steps, MF_TERM(arena, IF, .a = is_admitted, .b = body));
  }
  mf_term *start =
      MF_TERM(arena, APPLY, .operation = group->filter ? MF_DO_start_filtered_node : MF_DO_start_node,
              .type = MF_TYPE(LANES), .k = (uint32_t)(group - plan->groups.items), .a = node);
  mf_term *rules = MF_TERM(arena, IF, .a = mf_variable_term(arena, admitted),
                           .b = mf_chain_terms(arena, MF_TERM_SEQUENCE, steps.items, steps.count));
  return MF_TERM(arena, SEQUENCE, .a = MF_TERM(arena, LET, .variable = admitted, .a = start, .b = rules),
                 .b = MF_TERM(arena, APPLY, .operation = MF_DO_finish_node, .k = group->anchor, .a = node));
}

void mf_plan_sweep(mf_plan *plan, mf_group *group, bool is_backward) {
  static const mf_operation edges[][2] = {[MF_TYPE_BLOCK] = {MF_DO_blocks, MF_DO_blocks_backward},
                                          [MF_TYPE_INST] = {MF_DO_func_insts, MF_DO_insts_backward},
                                          [MF_TYPE_REG] = {MF_DO_regs, MF_DO_regs_backward}};
  mf_arena *arena = plan->tree->arena;
  mf_term *function = mf_constant_term(arena, MF_TYPE(FUNC), MF_THE_FUNCTION, MF_THE_FUNCTION);
  mf_variable *node = new_element(arena, group->anchor);
  mf_term *sweep =
      visit(plan, group, group->anchor == MF_TYPE_FUNC ? function : mf_variable_term(arena, node));
  if (group->anchor == MF_TYPE_OPERAND) {
    mf_variable *inst = new_element(arena, MF_TYPE_INST);
    sweep = for_each(arena, node, MF_DO_operands, mf_variable_term(arena, inst), sweep);
    node = inst;
  }
  if (group->anchor != MF_TYPE_FUNC)
    sweep = for_each(arena, node, edges[node->type.base][is_backward], function, sweep);
  // Where each rule wants certain opcodes, most instructions are passed over in a loop of their own.
  if (group->filter && !group->unfiltered && !is_backward) {
    sweep->operation = MF_DO_admitted_insts;
    sweep->plan->edge_detail = (uint32_t)(group - plan->groups.items);
  }
  group->sweep = mf_add_routine(plan->tree, (mf_tree_routine){.body = sweep});
}
