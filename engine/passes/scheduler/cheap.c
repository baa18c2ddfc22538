// Which values may be rematerialised.
#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/effects.h"
#include "analysis/values.h"
#include "passes/scheduler/machine.h"
#include "passes/scheduler/remat.h"

static bool crosses_lanes(const mf_function *f, mf_inst inst) {
  return mf_crosses_lanes(f, inst) || mf_opcode_of(f, inst) == MF_OP_INLINEASM;
}

static bool is_pure(const mf_function *f, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  return mf_opcode_is(data->opcode, MF_IS_isReMaterializable) && !mf_opcode_is(data->opcode, MF_IS_isMeta) &&
         !data->leader && !data->next_member && !data->accesses && !crosses_lanes(f, inst) &&
         mf_side_effect_of(f, inst) == MF_NO_EFFECT;
}

// A new copy holds the value only in the lanes that are active there, so its readers must read no others.
static bool suits_readers(const mf_function *f, mf_reg reg) {
  bool is_scalar = mf_file_of(mf_class_of(f, reg)) == MF_SGPRS;
  MF_EACH_USE (use, f, reg)
    if (mf_is_boundary(f, mf_owner_of(f, use)) || (!is_scalar && crosses_lanes(f, mf_owner_of(f, use))))
      return false;
  return true;
}

// Whether the source can be read at the reader at no cost, since it is live there anyway. Lanes leave a loop
// at different times, so a value that is made in one stays in it.
static bool is_available(mf_function *f, const mf_liveness *liveness, const mf_value *source, mf_inst def,
                         mf_inst reader) {
  mf_block block = mf_inst_at(f, reader)->block;
  mf_block loop = mf_loop_header(f, mf_inst_at(f, def)->block);
  if (!mf_inst_dominates(f, def, reader) || (loop && !mf_loop_contains(f, loop, block)))
    return false;
  if (!mf_is_virtual(source->reg) && source->reg != MF_REG_MODE)
    return false;
  mf_lanes lanes = mf_lanes_of(f, source);
  bool is_live = source->reg == MF_REG_MODE ||
                 !(lanes & ~mf_lanes_in(mf_live_at_end(liveness, block), source->reg)) ||
                 (!(lanes & ~mf_lanes_in(mf_live_at_start(liveness, block), source->reg)) &&
                  mf_is_live(f, *source, mf_before(f, reader)));
  return is_live && mf_holds_same_value(f, *source, mf_before(f, def), mf_before(f, reader));
}

static mf_inst only_reader(const mf_function *f, mf_reg reg) {
  mf_inst reader = mf_owner_of(f, mf_vreg_at(f, reg)->uses.first);
  MF_EACH_USE (use, f, reg)
    if (mf_owner_of(f, use) != reader)
      return 0;
  return reader;
}

unsigned mf_cheapness_of(mf_function *f, const mf_liveness *liveness, mf_reg reg) {
  mf_operand result = mf_only_def(f, reg);
  mf_inst def = mf_operand_at(f, result)->inst;
  if (!result || mf_value_of(f, result)->subreg || !is_pure(f, def) || !suits_readers(f, reg))
    return 0;
  mf_inst reader = only_reader(f, reg);
  bool is_scalar = mf_file_of(mf_class_of(f, reg)) == MF_SGPRS;
  unsigned cheapness = MF_CONSTANT | (reader ? MF_MOVABLE : 0);
  MF_EACH_OPERAND (operand, f, def) {
    const mf_value *value = mf_value_of(f, operand);
    bool is_lane_mask = mf_is_read(value) && value->reg == MF_REG_EXEC && value->flags & MF_IMPLICIT;
    if (operand == result || value->kind == MF_VALUE_IMM || (is_lane_mask && !is_scalar))
      continue;
    if (!mf_is_read(value) || !reader || !is_available(f, liveness, value, def, reader))
      return 0;
    cheapness = MF_MOVABLE;
  }
  return cheapness;
}
