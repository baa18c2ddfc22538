#include "verify/summaries.h"

typedef struct {
  const mf_verifier *v;
  const mf_function *f;
  mf_block_summaries summaries;
  mf_ids affecting; // the operands of the instruction at hand that start or end a value
} walk;

static mf_block_summary *add_summary(walk *w, uint32_t *list, mf_block block) {
  MF_PUSH(w->v->arena, w->summaries.all, (mf_block_summary){.older = *list, .block = block});
  *list = w->summaries.all.count - 1;
  return &MF_LAST(w->summaries.all);
}

static mf_block_summary *summary_of(walk *w, mf_reg vreg, mf_block block) {
  uint32_t *list = &w->summaries.lists[vreg - MF_FIRST_VREG].in_blocks;
  return w->summaries.all.items[*list].block == block ? &w->summaries.all.items[*list]
                                                      : add_summary(w, list, block);
}

static void note_read(walk *w, mf_operand operand, mf_block block) {
  const mf_value *value = mf_value_of(w->f, operand);
  mf_inst inst = mf_operand_at(w->f, operand)->inst;
  if (!mf_vreg_at(w->f, value->reg)->defs.count) {
    mf_fault_at(w->v, MF_ERROR, inst, "%s is read here, but nothing defines it",
                mf_shown_reg(w->v, value->reg));
    return;
  }
  if (mf_is_phi(w->f, inst) && !(value->flags & MF_DEF)) {
    mf_block_summary *input = add_summary(w, &w->summaries.lists[value->reg - MF_FIRST_VREG].in_phis,
                                          mf_incoming_block(w->f, operand));
    input->reader = inst;
    input->is_phi_input = true;
    return;
  }
  mf_block_summary *here = summary_of(w, value->reg, block);
  if (!here->is_live && here->killer) {
    mf_fault_at(w->v, MF_ERROR, inst, "%s is read here after it is killed", mf_shown_reg(w->v, value->reg));
    mf_fault_at(w->v, MF_NOTE, here->killer, "it is killed here");
  } else if (!here->is_live && !here->reader) {
    here->reader = inst;
    here->only_updates = value->flags & MF_DEF;
  }
}

static void note_end(walk *w, mf_operand operand, mf_block block) {
  const mf_value *value = mf_value_of(w->f, operand);
  if (!(value->flags & (mf_needs_old_value(value) ? MF_KILLED | MF_DEAD : MF_DEAD)))
    return;
  mf_block_summary *here = summary_of(w, value->reg, block);
  here->is_live = false;
  *(value->flags & MF_DEAD ? &here->dead_definer : &here->killer) = mf_operand_at(w->f, operand)->inst;
}

static void note_write(walk *w, mf_operand operand, mf_block block) {
  const mf_value *value = mf_value_of(w->f, operand);
  if (mf_is_write(value) && !(value->flags & MF_DEAD))
    summary_of(w, value->reg, block)->is_live = true;
}

// A bundle reads everything before it writes anything.
static void step(walk *w, mf_inst leader, mf_block block) {
  const mf_function *f = w->f;
  w->affecting.count = 0;
  MF_EACH_MEMBER (inst, f, leader)
    MF_EACH_OPERAND (operand, f, inst) {
      const mf_value *value = mf_value_of(f, operand);
      if (!mf_is_virtual(mf_reg_of(f, operand)))
        continue;
      if (value->flags & (MF_DEF | MF_KILLED | MF_DEAD))
        MF_PUSH(w->v->arena, w->affecting, operand);
      if (mf_needs_old_value(value))
        note_read(w, operand, block);
    }
  MF_EACH_ITEM (operand, w->affecting)
    note_end(w, *operand, block);
  MF_EACH_ITEM (operand, w->affecting)
    note_write(w, *operand, block);
}

mf_block_summaries mf_sum_up_blocks(const mf_verifier *v) {
  walk w = {v, v->f, .summaries.lists = MF_NEW(v->arena, mf_summary_lists, v->f->vregs.count)};
  MF_RESERVE(v->arena, w.summaries.all, 2 * (size_t)v->f->vregs.count);
  MF_EXTEND(v->arena, w.summaries.all, 1);
  MF_EACH_BLOCK (block, v->f)
    MF_EACH_INST (inst, v->f, block)
      step(&w, inst, block);
  return w.summaries;
}
