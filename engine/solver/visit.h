// The order in which rules and clauses see a function: the function itself, then each block followed by its
// instructions, each followed by its operands, and then the virtual registers.
#ifndef MF_SOLVER_VISIT_H
#define MF_SOLVER_VISIT_H

#include "spec/program.h"

typedef struct {
  void (*visit)(void *data, mf_base_type anchor, mf_datum node);
  void *data;
  bool is_backward;
  // Set by mf_visit_for.
  bool wants[MF_TYPE_REG + 1];
  uint64_t opcodes;
} mf_visit;

void mf_visit_for(mf_visit *visit, const mf_rule *rule);
// Visits the nodes that exist now, unless a visit erases them first.
void mf_visit_nodes(const mf_function *f, mf_arena *scratch, const mf_visit *visit);

// Whether such a visit would reach the node.
static inline bool mf_is_visited(const mf_function *f, mf_base_type anchor, mf_datum node) {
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

#endif
