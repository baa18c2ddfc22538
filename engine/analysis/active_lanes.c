#include "analysis/active_lanes.h"

#include "analysis/cfg.h"
#include "analysis/masks.h"
#include "analysis/state.h"
#include "target/families.h"

enum { SHORT_SCAN = 32 };

bool mf_changes_exec(const mf_function *f, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  if (data->block && !data->leader && !(data->filter & MF_FILTER_EXEC_OR_MODE << MF_FILTER_WRITE_SHIFT))
    return mf_is_kill(data->opcode);
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (value->flags & MF_DEF && (mf_is_exec(value->reg) || value->reg == MF_REG_EXEC_HI) &&
          !mf_is_pin(f, operand))
        return true;
    }
  return mf_is_kill(data->opcode);
}

bool mf_obeys_exec(const mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst) {
    mf_opcode opcode = mf_opcode_of(f, member);
    bool computes = opcode != MF_OP_IMPLICIT_DEF && opcode != MF_OP_KILL && !mf_is_debug(f, member);
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (computes && mf_reg_of(f, operand) &&
          (mf_is_vector_reg(f, value->reg) ||
           (mf_is_read(value) && mf_is_physical(value->reg) && mf_regs_overlap(value->reg, MF_REG_EXEC))))
        return true;
    }
  }
  return mf_inst_is(f, inst, MF_IS_isCall);
}

bool mf_crosses_lanes(const mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst)
    if (mf_opcode_crosses_lanes(mf_opcode_of(f, member)))
      return true;
  return mf_inst_is(f, inst, MF_IS_isConvergent);
}

// Most questions are about neighbours, and need no analysis.
static bool are_close(mf_function *f, mf_place a, mf_place b) {
  if (mf_same_place(a, b))
    return true;
  const mf_masks *m = a.block == b.block ? mf_analyses_of(f)->cfg.masks : NULL;
  if (a.block != b.block || (m && mf_block_rank(f, a.block) < m->next_rank))
    return false;
  bool a_is_first = mf_place_order(f, a) <= mf_place_order(f, b);
  mf_inst inst = a_is_first ? a.before : b.before;
  mf_inst end = a_is_first ? b.before : a.before;
  for (unsigned steps = 0; inst != end && steps < SHORT_SCAN && !mf_changes_exec(f, inst); steps++)
    inst = mf_inst_at(f, inst)->next;
  return inst == end;
}

bool mf_same_lanes_on(mf_function *f, mf_place a, mf_place b) {
  if (are_close(f, a, b))
    return true;
  mf_exec_state at_a = mf_evaluate_up_to(mf_masks_of(f), a);
  mf_exec_state at_b = mf_evaluate_up_to(mf_masks_of(f), b);
  return at_a.on == at_b.on && at_a.killed == at_b.killed;
}

bool mf_lanes_on_within(mf_function *f, mf_place inner, mf_place outer) {
  if (are_close(f, inner, outer))
    return true;
  mf_exec_state fewer = mf_evaluate_up_to(mf_masks_of(f), inner);
  mf_exec_state more = mf_evaluate_up_to(mf_masks_of(f), outer);
  return mf_lanes_lie_within(&mf_masks_of(f)->all, fewer.on, more.on) &&
         (fewer.killed == more.killed || mf_place_dominates(f, outer, inner));
}

bool mf_lanes_served(mf_function *f, mf_place writer, mf_place reader) {
  return are_close(f, writer, reader) ||
         mf_lanes_lie_within(&mf_masks_of(f)->all, mf_evaluate_up_to(mf_masks_of(f), reader).on,
                             mf_evaluate_up_to(mf_masks_of(f), writer).unmasked);
}

bool mf_lanes_killed_between(mf_function *f, mf_place a, mf_place b) {
  return !are_close(f, a, b) &&
         mf_evaluate_up_to(mf_masks_of(f), a).killed != mf_evaluate_up_to(mf_masks_of(f), b).killed;
}

bool mf_is_whole_wave(mf_function *f, mf_place place) {
  return !mf_lanes_lie_within(&mf_masks_of(f)->all, mf_evaluate_up_to(mf_masks_of(f), place).on,
                              mf_masks_of(f)->at_entry);
}

bool mf_may_be_masked(mf_function *f, const mf_value *value) {
  const mf_masks *known =
      f->analyses && f->analyses->cfg.version == f->cfg_version ? f->analyses->cfg.masks : NULL;
  if (known && known->next_rank == known->end_rank && !known->masked.count)
    return false;
  if (value->kind != MF_VALUE_REG || !value->reg || mf_only_def(f, value->reg) ||
      !mf_is_vector_reg(f, value->reg))
    return false;
  mf_masks *m = mf_masks_of(f);
  mf_evaluate_all(m);
  mf_tracks tracks = m->masked.count ? mf_tracks_of(f, value) : (mf_tracks){0};
  MF_EACH_TRACK (track, tracks)
    if (mf_map_get(&m->masked, track->key) & track->lanes)
      return true;
  return false;
}

bool mf_is_masked_write(mf_function *f, mf_operand def) {
  return mf_may_be_masked(f, mf_value_of(f, def)) &&
         mf_use_of_set(mf_masks_of(f),
                       mf_evaluate_up_to(mf_masks_of(f), mf_before(f, mf_owner_of(f, def))).unmasked)
             ->masks_for_a_while;
}
