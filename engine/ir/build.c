// Instructions made from the descriptions of their opcodes.
#include "ir/mutate.h"

// There is room for it.
static inline void push_operand(mf_function *f, mf_inst inst, const mf_value *value) {
  f->operands.items[f->operands.count++] = (mf_operand_data){.value = *value, .inst = inst};
}

static inline void apply_constraints(mf_function *f, mf_operand first, const mf_opcode_info *info,
                                     unsigned index) {
  const mf_operand_desc *desc = &mf_operand_descs[info->first_operand + index];
  mf_value *value = &mf_operand_at(f, first + index)->value;
  if (value->kind != MF_VALUE_REG)
    return;
  unsigned flags = desc->is_early_clobber ? MF_DEF | MF_EARLY_CLOBBER : MF_DEF;
  if (index < info->def_count && ~value->flags & flags)
    mf_set_flags(f, first + index, flags, true);
  if (desc->tied_to >= 0) {
    value->tied = (uint8_t)(desc->tied_to + 1);
    mf_operand_at(f, first + (unsigned)desc->tied_to)->value.tied = (uint8_t)(index + 1);
  }
}

void mf_apply_constraints(mf_function *f, mf_inst inst, unsigned index) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  const mf_opcode_info *info = mf_opcode_info_of(data->opcode);
  if (index < data->operand_count && index < info->operand_count)
    apply_constraints(f, data->first_operand, info, index);
}

static inline void push_implied(mf_function *f, mf_inst inst, mf_target_list regs, unsigned role) {
  for (uint32_t index = 0; index < regs.count; index++)
    push_operand(f, inst,
                 &(mf_value){.kind = MF_VALUE_REG,
                             .flags = (uint16_t)(MF_IMPLICIT | role),
                             .reg = mf_implied_reg(f, regs.items[index])});
}

// The first operand in the range that the value spells out, or `end`.
static mf_operand find_implied(const mf_function *f, mf_operand first, mf_operand end, mf_value value) {
  for (; first < end; first++)
    if (value.flags & MF_IMPLICIT && mf_reg_of(f, first) == mf_implied_reg(f, value.reg) &&
        mf_has_flag(f, first, MF_DEF) == (value.flags & MF_DEF))
      break;
  return first;
}

mf_inst mf_describe(mf_function *f, mf_inst origin, mf_opcode opcode, const mf_value *values,
                    unsigned count) {
  const mf_opcode_info *info = mf_opcode_info_of(opcode);
  mf_inst inst = mf_new_inst(f, opcode, NULL, 0);
  mf_inst_data *data = mf_inst_at(f, inst);
  data->offset = mf_inst_at(f, origin)->offset;
  data->debug_location = mf_inst_at(f, origin)->debug_location;
  MF_RESERVE(f->arena, f->operands,
             (size_t)f->operands.count + count + info->implicit_defs + info->implicit_uses);
  unsigned index = 0;
  for (; index < count && !(values[index].flags & MF_IMPLICIT); index++)
    push_operand(f, inst, &values[index]);
  data->operand_count = index;
  for (unsigned at = 0; at < index && at < info->operand_count; at++)
    apply_constraints(f, data->first_operand, info, at);
  mf_operand first_implied = f->operands.count;
  push_implied(f, inst, mf_opcode_implicit_defs(opcode), MF_DEF);
  push_implied(f, inst, mf_opcode_implicit_uses(opcode), 0);
  for (mf_operand end = f->operands.count; index < count; index++) {
    mf_operand implied = find_implied(f, first_implied, end, values[index]);
    if (implied == end) {
      push_operand(f, inst, &values[index]);
    } else {
      mf_operand_at(f, implied)->value = values[index];
      first_implied += implied == first_implied;
    }
  }
  data->operand_count = f->operands.count - data->first_operand;
  return inst;
}

mf_inst mf_build(mf_function *f, mf_place place, mf_inst origin, mf_opcode opcode, const mf_value *values,
                 unsigned count) {
  mf_inst inst = mf_describe(f, origin, opcode, values, count);
  mf_insert(f, place, inst);
  return inst;
}
