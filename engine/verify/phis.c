// PHIs: where they stand, and that they have an input from each predecessor.
#include "analysis/cfg.h"
#include "verify/verifier.h"

// For each block, the last block that it was seen to lead to, and the last PHI with an input from it.
typedef struct {
  mf_block leads_to;
  mf_inst feeds;
} block_marks;

static void check_phi(const mf_verifier *v, mf_inst phi, block_marks *marks) {
  mf_function *f = v->f;
  mf_block block = mf_inst_at(f, phi)->block;
  if (f->properties & MF_NO_PHIS)
    mf_fault_at(v, MF_ERROR, phi, "this is a PHI, but the function says noPhis");
  MF_EACH_OPERAND (operand, f, phi) {
    const mf_value *value = mf_value_of(f, operand);
    if (value->tied || value->flags & (MF_IMPLICIT | MF_INTERNAL | MF_EARLY_CLOBBER))
      mf_fault_at(v, MF_ERROR, phi, "%s cannot be implicit, internal, early-clobber or tied in a PHI",
                  mf_shown(v, *value));
    if (value->kind != MF_VALUE_BLOCK)
      continue;
    if (marks[value->block].leads_to != block)
      mf_fault_at(v, MF_ERROR, phi, "this PHI has an input from %s, which is no predecessor of %s",
                  mf_shown_block(v, value->block), mf_shown_block(v, block));
    marks[value->block].feeds = phi;
  }
  MF_EACH_ITEM (pred, mf_block_at(f, block)->preds)
    if (marks[*pred].feeds != phi && mf_is_reachable(f, block)) {
      mf_fault_at(v, MF_ERROR, phi, "this PHI has no input from the predecessor %s",
                  mf_shown_block(v, *pred));
      return;
    }
}

void mf_check_phis(const mf_verifier *v) {
  const mf_function *f = v->f;
  block_marks *marks = MF_NEW(v->arena, block_marks, f->blocks.count);
  MF_EACH_BLOCK (block, f) {
    MF_EACH_ITEM (pred, mf_block_at(f, block)->preds)
      marks[*pred].leads_to = block;
    bool is_past_phis = false;
    MF_EACH_INST (inst, f, block) {
      if (!mf_is_phi(f, inst)) {
        is_past_phis = true;
        continue;
      }
      if (is_past_phis || mf_inst_at(f, inst)->debug)
        mf_fault_at(v, MF_ERROR, inst, "a PHI must come before all other instructions of its block");
      check_phi(v, inst, marks);
    }
  }
}
