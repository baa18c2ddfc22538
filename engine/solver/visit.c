#include "solver/visit.h"

void mf_visit_for(mf_visit *visit, const mf_rule *rule) {
  visit->wants[rule->anchor] = true;
  if (rule->anchor == MF_TYPE_INST)
    visit->opcodes |= rule->opcodes;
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

// In the order of the text.
static mf_ids list_nodes(const mf_function *f, mf_arena *scratch, const mf_visit *visit) {
  uint64_t opcodes = visit->wants[MF_TYPE_OPERAND] ? UINT64_MAX : visit->opcodes;
  uint32_t most = f->blocks.count + f->insts.count;
  mf_ids nodes = {.items = mf_reallocate(scratch, NULL, 0, most * sizeof(uint32_t)), .capacity = most};
  uint32_t *end = nodes.items;
  MF_EACH_BLOCK (block, f) {
    if (visit->wants[MF_TYPE_BLOCK] && !visit->is_backward)
      *end++ = block | BLOCK_MARK;
    if (opcodes)
      MF_EACH_INST (inst, f, block) {
        *end = inst;
        end += (opcodes & mf_opcode_bit(mf_opcode_of(f, inst))) != 0;
      }
    // Either way, a block is visited before its instructions.
    if (visit->wants[MF_TYPE_BLOCK] && visit->is_backward)
      *end++ = block | BLOCK_MARK;
  }
  nodes.count = (uint32_t)(end - nodes.items);
  return nodes;
}

void mf_visit_nodes(const mf_function *f, mf_arena *scratch, const mf_visit *visit) {
  mf_ids nodes = list_nodes(f, scratch, visit);
  uint32_t vreg_count = visit->wants[MF_TYPE_REG] ? f->vregs.count : 0;

  visit_node(f, visit, MF_TYPE_FUNC, MF_THE_FUNCTION);
  for (uint32_t n = 0; n < nodes.count; n++) {
    uint32_t node = nodes.items[visit->is_backward ? nodes.count - 1 - n : n];
    if (node & BLOCK_MARK) {
      visit_node(f, visit, MF_TYPE_BLOCK, node & ~BLOCK_MARK);
      continue;
    }
    visit_node(f, visit, MF_TYPE_INST, node);
    if (visit->wants[MF_TYPE_OPERAND])
      visit_operands(f, visit, node);
  }
  for (uint32_t n = 0; n < vreg_count; n++)
    visit_node(f, visit, MF_TYPE_REG, MF_FIRST_VREG + (visit->is_backward ? vreg_count - 1 - n : n));
}
