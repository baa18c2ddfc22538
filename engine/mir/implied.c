// What a file may leave unsaid. The reader works it out, and the printer must know what the reader would.
#include "mir/envelope.h"

void mf_guess_successors(const mf_function *f, mf_block block, mf_block *marks, mf_arena *arena,
                         mf_ids *succs) {
  const mf_block_data *data = mf_block_at(f, block);
  succs->count = 0;
  MF_EACH_INST (inst, f, block)
    MF_EACH_OPERAND (operand, f, inst) {
      const mf_value *value = mf_value_of(f, operand);
      if (value->kind == MF_VALUE_BLOCK && marks[value->block] != block && !mf_is_phi(f, inst)) {
        marks[value->block] = block;
        MF_PUSH(arena, *succs, value->block);
      }
    }
  if (data->next && marks[data->next] != block && mf_falls_through(f, block))
    MF_PUSH(arena, *succs, data->next);
}

static bool is_ssa(const mf_function *f) {
  MF_EACH_ITEM (vreg, f->vregs)
    if (vreg->defs.count > 1 || mf_value_of(f, vreg->defs.first)->subreg)
      return false;
  return true;
}

static bool has_phis(const mf_function *f) {
  for (mf_inst inst = 1; inst < f->insts.count; inst++)
    if (mf_is_phi(f, inst) && mf_inst_at(f, inst)->block)
      return true;
  return false;
}

uint32_t mf_true_properties(const mf_function *f, uint32_t asked) {
  return (asked & MF_SSA && is_ssa(f) ? MF_SSA : 0) | (asked & MF_NO_PHIS && !has_phis(f) ? MF_NO_PHIS : 0) |
         (asked & MF_NO_VREGS && !f->vregs.count ? MF_NO_VREGS : 0);
}

void mf_list_lines(const mf_function *f, mf_block block, mf_arena *arena, mf_ids *insts) {
  for (mf_place place = mf_block_start(f, block);; place = mf_after(f, place.before)) {
    MF_EACH_DEBUG (debug, f, place)
      MF_EACH_MEMBER (member, f, debug)
        MF_PUSH(arena, *insts, member);
    if (!place.before)
      return;
    MF_EACH_MEMBER (member, f, place.before)
      MF_PUSH(arena, *insts, member);
  }
}
