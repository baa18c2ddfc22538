// Which results depend on the lanes that are on, and the check that such a one sees the same lanes elsewhere.
#include "analysis/active_lanes.h"
#include "analysis/values.h"
#include "edit/pending.h"
#include "target/mask_opcodes.h"

static bool names_exec(const mf_function *f, mf_inst inst, unsigned implicit) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (mf_is_read(value) && (value->flags & MF_IMPLICIT) == implicit &&
          (mf_is_exec(value->reg) || value->reg == MF_REG_EXEC_HI))
        return true;
    }
  return false;
}

static bool is_scalar_result(const mf_function *f, mf_operand operand) {
  return mf_is_write(mf_value_of(f, operand)) && !mf_has_flag(f, operand, MF_DEAD) &&
         !mf_is_vector_reg(f, mf_reg_of(f, operand));
}

static bool has_scalar_result(const mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if (is_scalar_result(f, operand))
        return true;
  return false;
}

bool mf_makes_mask_of_exec(const mf_function *f, mf_inst inst) {
  if (mf_inst_is(f, inst, MF_IS_VALU))
    return !mf_crosses_lanes(f, inst) && (has_scalar_result(f, inst) || names_exec(f, inst, 0));
  return names_exec(f, inst, 0) || mf_mask_opcode_of(mf_opcode_of(f, inst)).operation == MF_MASK_IF_BREAK;
}

// A copy from a vector register to a scalar one takes the first lane that is on.
static bool reads_first_lane(const mf_function *f, mf_inst inst) {
  mf_reg source = mf_opcode_of(f, inst) == MF_OP_COPY ? mf_reg_of(f, mf_operand_of(f, inst, 1)) : 0;
  return source && mf_is_vector_reg(f, source) && has_scalar_result(f, inst);
}

static bool sees_whole_exec(const mf_function *f, mf_inst inst) {
  return mf_crosses_lanes(f, inst) || reads_first_lane(f, inst) ||
         (mf_inst_is(f, inst, MF_IS_SALU) && names_exec(f, inst, MF_IMPLICIT));
}

bool mf_depends_on_exec(const mf_function *f, mf_inst inst) {
  return (mf_makes_mask_of_exec(f, inst) || sees_whole_exec(f, inst)) && !mf_changes_exec(f, inst);
}

// Each lane that is on looks at its own bit of the mask, and at no other.
static bool selects_by_lane(const mf_function *f, mf_operand use) {
  mf_inst inst = mf_operand_at(f, use)->inst;
  mf_opcode opcode = mf_opcode_of(f, inst);
  if (mf_mask_opcode_of(opcode).operation == MF_MASK_IF)
    return true;
  bool takes_mask = mf_has_flag(f, use, MF_IMPLICIT)
                        ? mf_regs_overlap(mf_reg_of(f, use), MF_REG_VCC)
                        : use == mf_named_operand(f, inst, MF_NAMED_src2) &&
                              mf_opcode_operand(opcode, mf_index_of(f, use)).type == MF_OPERAND_TYPE_REGISTER;
  return takes_mask && mf_opcode_is(opcode, MF_IS_VALU) && !mf_crosses_lanes(f, inst);
}

static bool is_read_only_within(mf_change *change, mf_operand def, mf_place place) {
  mf_function *f = change->f;
  change->scratch.count = 0;
  mf_collect_readers(f, def, f->arena, &change->scratch);
  MF_EACH_ITEM (use, change->scratch) {
    const mf_edit *move = mf_move_of(change, mf_owner_of(f, *use));
    if (!selects_by_lane(f, *use) ||
        !mf_lanes_on_within(f, move ? move->place : mf_place_of(f, *use), place) ||
        !mf_lanes_on_within(f, mf_place_of(f, *use), mf_place_of(f, def)))
      return false;
  }
  return true;
}

bool mf_check_same_lanes(mf_change *change, mf_inst inst, mf_place place) {
  mf_function *f = change->f;
  if (mf_same_lanes_on(f, mf_before(f, inst), place))
    return true;
  bool holds = mf_inst_is(f, inst, MF_IS_VALU) && !sees_whole_exec(f, inst) && !names_exec(f, inst, 0);
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (def, f, member)
      holds = holds && (!is_scalar_result(f, def) || is_read_only_within(change, def, place));
  return holds || mf_refuse_inst_as(change, MF_REFUSED_STALE_VALUE, mf_opcode_of(f, inst),
                                    "depends on which lanes are on, and others are on there");
}
