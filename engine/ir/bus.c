#include "ir/bus.h"
#include "target/operands.h"

static mf_operand_desc desc_of(const mf_function *f, mf_operand operand) {
  return mf_opcode_operand(mf_opcode_of(f, mf_operand_at(f, operand)->inst), mf_index_of(f, operand));
}

bool mf_is_literal(const mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  unsigned type = desc_of(f, operand).type;
  return value->kind != MF_VALUE_REG && mf_operand_is_source(type) &&
         (value->kind != MF_VALUE_IMM || !mf_is_inline_constant(&f->subtarget, value->imm, type));
}

mf_operand mf_implicit_bus_read(const mf_function *f, mf_inst inst) {
  MF_EACH_OPERAND (operand, f, inst) {
    const mf_value *value = mf_value_of(f, operand);
    if (value->kind == MF_VALUE_REG && (value->flags & (MF_IMPLICIT | MF_DEF)) == MF_IMPLICIT &&
        mf_reg_takes_constant_bus(value->reg, true))
      return operand;
  }
  return 0;
}

mf_bus mf_empty_bus(const mf_function *f, mf_inst inst) {
  return (mf_bus){.limit = mf_constant_bus_limit(&f->subtarget, mf_opcode_of(f, inst))};
}

// An implicit $vcc comes with either of its halves.
static bool share_a_place(const mf_value *a, const mf_value *b) {
  if (a->kind == MF_VALUE_REG && b->kind == MF_VALUE_REG && (a->flags | b->flags) & MF_IMPLICIT &&
      mf_is_physical(a->reg) && mf_is_physical(b->reg))
    return mf_regs_overlap(a->reg, b->reg);
  return mf_values_equal(a, b);
}

static bool add_within(mf_bus *bus, const mf_value *value, unsigned limit) {
  for (unsigned at = 0; at < bus->count; at++)
    if (share_a_place(bus->values[at], value))
      return true;
  if (bus->count >= limit)
    return false;
  bus->values[bus->count++] = value;
  return true;
}

bool mf_bus_add(mf_bus *bus, const mf_value *value) { return add_within(bus, value, bus->limit); }

static bool names_source(mf_named name) {
  switch (name) {
  case MF_NAMED_src0:
  case MF_NAMED_src1:
  case MF_NAMED_src2:
  case MF_NAMED_src0X:
  case MF_NAMED_src0Y:
  case MF_NAMED_vsrc1X:
  case MF_NAMED_vsrc1Y:
  case MF_NAMED_immX:
  case MF_NAMED_imm: return true;
  default: return false;
  }
}

mf_bus mf_bus_of(const mf_function *f, mf_inst inst, mf_operand except) {
  mf_bus bus = mf_empty_bus(f, inst);
  mf_opcode opcode = mf_opcode_of(f, inst);
  // V_WRITELANE_B32 has paths of its own for $m0 and for constants.
  bool writes_lane = opcode == MF_OP_V_WRITELANE_B32;
  for (unsigned index = mf_opcode_def_count(opcode); index < mf_opcode_operand_count(opcode); index++) {
    mf_operand operand = mf_operand_of(f, inst, index);
    const mf_value *value = mf_value_of(f, operand);
    if (operand == except || !names_source(mf_opcode_operand(opcode, index).name))
      continue;
    if (mf_is_scalar_source(f, value) ? !(writes_lane && value->reg == MF_REG_M0)
                                      : !writes_lane && mf_is_literal(f, operand))
      add_within(&bus, value, MF_BUS_CAPACITY);
  }
  mf_operand implicit = writes_lane ? 0 : mf_implicit_bus_read(f, inst);
  if (implicit && implicit != except)
    add_within(&bus, mf_value_of(f, implicit), MF_BUS_CAPACITY);
  return bus;
}
