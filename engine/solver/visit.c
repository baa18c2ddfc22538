#include "solver/visit.h"

void mf_visit_for(mf_visit *visit, const mf_rule *rule) {
  visit->wants[rule->anchor] = true;
  if (rule->anchor == MF_TYPE_INST)
    visit->opcodes |= rule->opcodes;
}

bool mf_is_visited(const mf_function *f, mf_base_type anchor, mf_datum node) {
  uint32_t id = (uint32_t)node;
  switch (anchor) {
  case MF_TYPE_BLOCK: return !mf_block_at(f, id)->is_erased;
  case MF_TYPE_INST: return mf_inst_at(f, id)->block;
  case MF_TYPE_OPERAND: return mf_inst_at(f, mf_owner_of(f, id))->block;
  case MF_TYPE_REG:
    return mf_is_virtual(id) && (mf_vreg_at(f, id)->defs.count || mf_vreg_at(f, id)->uses.count);
  default: return true;
  }
}

static void visit_node(const mf_function *f, const mf_visit *visit, mf_base_type anchor, mf_datum node) {
  if (visit->wants[anchor] && mf_is_visited(f, anchor, node))
    visit->visit(visit->data, anchor, node);
}

// By index, since an edit of one operand may renumber the others.
static void visit_operands(const mf_function *f, const mf_visit *visit, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst)
    for (unsigned index = 0, count = mf_inst_at(f, member)->operand_count; index < count; index++) {
      mf_operand operand = mf_operand_of(f, member, index);
      if (operand)
        visit_node(f, visit, MF_TYPE_OPERAND, operand);
    }
}

// A block in the list of nodes to visit, where the rest are instructions.
#define BLOCK_MARK (UINT32_C(1) << 31)

static void list_block(const mf_function *f, mf_arena *scratch, const mf_visit *visit, mf_block block,
                       mf_ids *nodes) {
  if (visit->wants[MF_TYPE_BLOCK])
    MF_PUSH(scratch, *nodes, block | BLOCK_MARK);
  uint64_t opcodes = visit->wants[MF_TYPE_OPERAND] ? UINT64_MAX : visit->opcodes;
  const mf_block_data *data = mf_block_at(f, block);
  for (mf_inst inst = visit->is_backward ? data->last : data->first; inst && opcodes;
       inst = visit->is_backward ? mf_inst_at(f, inst)->prev : mf_inst_at(f, inst)->next)
    if (opcodes & mf_opcode_bit(mf_opcode_of(f, inst)))
      MF_PUSH(scratch, *nodes, inst);
}

void mf_visit_nodes(const mf_function *f, mf_arena *scratch, const mf_visit *visit) {
  mf_ids nodes = {0};
  for (mf_block block = visit->is_backward ? f->last_block : f->first_block; block;
       block = visit->is_backward ? mf_block_at(f, block)->prev : mf_block_at(f, block)->next)
    list_block(f, scratch, visit, block, &nodes);
  uint32_t vreg_count = visit->wants[MF_TYPE_REG] ? f->vregs.count : 0;

  visit_node(f, visit, MF_TYPE_FUNC, MF_THE_FUNCTION);
  MF_EACH_ITEM (node, nodes) {
    if (*node & BLOCK_MARK) {
      visit_node(f, visit, MF_TYPE_BLOCK, *node & ~BLOCK_MARK);
      continue;
    }
    visit_node(f, visit, MF_TYPE_INST, *node);
    if (visit->wants[MF_TYPE_OPERAND])
      visit_operands(f, visit, *node);
  }
  for (uint32_t n = 0; n < vreg_count; n++)
    visit_node(f, visit, MF_TYPE_REG, MF_FIRST_VREG + (visit->is_backward ? vreg_count - 1 - n : n));
}
