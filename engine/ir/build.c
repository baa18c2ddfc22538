// Instructions made from the descriptions of their opcodes.
#include "ir/mutate.h"

static void push_operand(mf_function *f, mf_inst inst, mf_value value) {
  MF_PUSH(f->arena, f->operands, (mf_operand_data){.value = value, .inst = inst});
  mf_inst_at(f, inst)->operand_count++;
}

void mf_apply_constraints(mf_function *f, mf_inst inst, unsigned index) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  mf_operand operand = mf_operand_of(f, inst, index);
  if (!operand || mf_value_of(f, operand)->kind != MF_VALUE_REG || index >= mf_opcode_operand_count(opcode))
    return;
  mf_operand_desc desc = mf_opcode_operand(opcode, index);
  if (index < mf_opcode_def_count(opcode))
    mf_set_flags(f, operand, desc.is_early_clobber ? MF_DEF | MF_EARLY_CLOBBER : MF_DEF, true);
  if (desc.tied_to >= 0) {
    mf_operand_at(f, operand)->value.tied = (uint8_t)(desc.tied_to + 1);
    mf_operand_at(f, mf_operand_of(f, inst, (unsigned)desc.tied_to))->value.tied = (uint8_t)(index + 1);
  }
}

static void push_implied(mf_function *f, mf_inst inst, mf_target_list regs, unsigned role) {
  for (uint32_t index = 0; index < regs.count; index++)
    push_operand(f, inst, mf_with_flags(mf_use(mf_implied_reg(f, regs.items[index])), MF_IMPLICIT | role));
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
  mf_inst inst = mf_new_inst(f, opcode, NULL, 0);
  mf_inst_at(f, inst)->offset = mf_inst_at(f, origin)->offset;
  mf_inst_at(f, inst)->debug_location = mf_inst_at(f, origin)->debug_location;
  unsigned index = 0;
  for (; index < count && !(values[index].flags & MF_IMPLICIT); index++) {
    push_operand(f, inst, values[index]);
    mf_apply_constraints(f, inst, index);
  }
  mf_operand first_implied = f->operands.count;
  push_implied(f, inst, mf_opcode_implicit_defs(opcode), MF_DEF);
  push_implied(f, inst, mf_opcode_implicit_uses(opcode), 0);
  for (mf_operand end = f->operands.count; index < count; index++) {
    mf_operand implied = find_implied(f, first_implied, end, values[index]);
    if (implied == end) {
      push_operand(f, inst, values[index]);
    } else {
      mf_operand_at(f, implied)->value = values[index];
      first_implied += implied == first_implied;
    }
  }
  return inst;
}

mf_inst mf_build(mf_function *f, mf_place place, mf_inst origin, mf_opcode opcode, const mf_value *values,
                 unsigned count) {
  mf_inst inst = mf_describe(f, origin, opcode, values, count);
  mf_insert(f, place, inst);
  return inst;
}
