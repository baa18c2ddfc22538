// Tries clauses at nodes: the function, then each block followed by its instructions, each followed by its
// operands, and then the virtual registers.
#include "analysis/values.h"
#include "solver/dispatch.h"

MF_ALWAYS_INLINE bool try_clauses(mf_run *run, const mf_dispatcher *dispatcher, uint32_t node) {
  return mf_run_rules(run, dispatcher, node, mf_rules_at(run, dispatcher, node));
}

bool mf_apply_group(mf_run *run, uint32_t group, uint32_t node) {
  const mf_dispatcher *dispatcher = mf_dispatcher_of(run, group);
  return mf_is_visited(run->f, dispatcher->group->anchor, node) && try_clauses(run, dispatcher, node);
}

typedef struct {
  mf_run *run;
  const mf_dispatcher *dispatchers[MF_TYPE_REG + 1]; // by kind of anchor
} rewriting;

MF_ALWAYS_INLINE void visit(const rewriting *r, mf_base_type anchor, uint32_t node) {
  if (r->dispatchers[anchor] && mf_is_visited(r->run->f, anchor, node))
    try_clauses(r->run, r->dispatchers[anchor], node);
}

// By index, since an edit of one operand may renumber the others.
static void visit_inst(const rewriting *r, mf_inst inst) {
  const mf_function *f = r->run->f;
  visit(r, MF_TYPE_INST, inst);
  if (r->dispatchers[MF_TYPE_OPERAND])
    MF_EACH_MEMBER (member, f, inst)
      for (unsigned index = 0, count = mf_inst_at(f, member)->operand_count; index < count; index++)
        if (mf_operand_of(f, member, index))
          visit(r, MF_TYPE_OPERAND, mf_operand_of(f, member, index));
}

// A block in the list of nodes to visit, where the rest are instructions.
#define BLOCK_MARK (UINT32_C(1) << 31)

// The nodes are listed first, so that a rewrite never visits its own output.
static mf_ids list_nodes(const rewriting *r, mf_arena *scratch, bool is_backward) {
  const mf_function *f = r->run->f;
  const mf_dispatcher of_insts =
      r->dispatchers[MF_TYPE_INST] ? *r->dispatchers[MF_TYPE_INST] : (mf_dispatcher){0};
  bool wants_all = r->dispatchers[MF_TYPE_OPERAND] || (of_insts.group && !of_insts.entries);
  mf_ids nodes = {0};
  if (!wants_all && !of_insts.group && !r->dispatchers[MF_TYPE_BLOCK])
    return nodes;
  MF_EACH_BLOCK (block, f) {
    if (r->dispatchers[MF_TYPE_BLOCK] && !is_backward)
      MF_PUSH(scratch, nodes, block | BLOCK_MARK);
    if (wants_all)
      MF_EACH_INST (inst, f, block)
        MF_PUSH(scratch, nodes, inst);
    else if (of_insts.group)
      for (mf_inst inst = mf_block_at(f, block)->first; (inst = mf_first_admitted(r->run, &of_insts, inst));
           inst = mf_inst_at(f, inst)->next)
        MF_PUSH(scratch, nodes, inst);
    // Either way, a block is visited before its instructions.
    if (r->dispatchers[MF_TYPE_BLOCK] && is_backward)
      MF_PUSH(scratch, nodes, block | BLOCK_MARK);
  }
  return nodes;
}

// Following changes. A `repeat` that erases a chain from its far end would take a round for each link.

void mf_note_neighbours(mf_run *run, mf_inst inst) {
  mf_function *f = run->f;
  if (run->task.rule + 1 != run->followed_clause || !mf_is_placed(f, inst))
    return;
  uint32_t first = run->neighbours.count;
  mf_cursor operands = mf_operands_of(f, inst);
  for (mf_operand operand = 0; (operand = mf_next_operand(f, &operands));)
    mf_collect_inputs(f, operand, run->arena, &run->neighbours);
  for (uint32_t n = first; n < run->neighbours.count; n++)
    run->neighbours.items[n] = mf_owner_of(f, run->neighbours.items[n]);
  MF_PUSH(run->arena, run->neighbours, mf_placed_prev(f, inst));
  MF_PUSH(run->arena, run->neighbours, mf_placed_next(f, inst));
  MF_PUSH(run->arena, run->neighbours, inst);
}

static void follow_changes(const rewriting *r) {
  const mf_function *f = r->run->f;
  while (r->run->to_revisit.count) {
    mf_inst inst = MF_POP(r->run->to_revisit);
    visit_inst(r, inst);
    if (r->dispatchers[MF_TYPE_REG])
      for (unsigned index = 0; index < mf_inst_at(f, inst)->operand_count; index++)
        if (mf_has_flag(f, mf_operand_of(f, inst, index), MF_DEF))
          visit(r, MF_TYPE_REG, mf_reg_of(f, mf_operand_of(f, inst, index)));
  }
}

void mf_rewrite(mf_run *run, const mf_step *step) {
  rewriting r = {.run = run};
  for (uint32_t group = step->first_group; group < step->first_group + step->group_count; group++)
    r.dispatchers[run->program->groups[group].anchor] = mf_dispatcher_of(run, group);
  mf_arena *scratch = mf_arena_child(run->arena);
  mf_ids nodes = list_nodes(&r, scratch, step->is_backward);
  uint32_t vreg_count = r.dispatchers[MF_TYPE_REG] ? run->f->vregs.count : 0;

  visit(&r, MF_TYPE_FUNC, MF_THE_FUNCTION);
  for (uint32_t n = 0; n < nodes.count; n++) {
    uint32_t node = nodes.items[step->is_backward ? nodes.count - 1 - n : n];
    if (node & BLOCK_MARK)
      visit(&r, MF_TYPE_BLOCK, node & ~BLOCK_MARK);
    else
      visit_inst(&r, node);
  }
  for (uint32_t n = 0; n < vreg_count; n++)
    visit(&r, MF_TYPE_REG, MF_FIRST_VREG + (step->is_backward ? vreg_count - 1 - n : n));
  follow_changes(&r);
  run->task = (mf_task){0};
  mf_arena_free(scratch);
}
