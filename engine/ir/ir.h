// Reading a function: accessors, queries and loops over the types of ir/nodes.h. ir/mutate.h writes.
#ifndef MF_IR_IR_H
#define MF_IR_IR_H

#include "ir/nodes.h"

static inline mf_block_data *mf_block_at(const mf_function *f, mf_block block) {
  return &f->blocks.items[block];
}
static inline mf_inst_data *mf_inst_at(const mf_function *f, mf_inst inst) { return &f->insts.items[inst]; }
static inline mf_operand_data *mf_operand_at(const mf_function *f, mf_operand operand) {
  return &f->operands.items[operand];
}
static inline mf_vreg_data *mf_vreg_at(const mf_function *f, mf_reg reg) {
  return &f->vregs.items[reg - MF_FIRST_VREG];
}

static inline const mf_vreg_extras *mf_extras_of(const mf_function *f, mf_reg vreg) {
  static const mf_vreg_extras none = {0};
  return vreg - MF_FIRST_VREG < f->vreg_extras.count ? &f->vreg_extras.items[vreg - MF_FIRST_VREG] : &none;
}

static inline bool mf_is_virtual(mf_reg reg) { return reg >= MF_FIRST_VREG; }
static inline bool mf_is_physical(mf_reg reg) { return reg && reg < MF_FIRST_VREG; }
// The mask of active lanes, in either wave size.
static inline bool mf_is_exec(mf_reg reg) { return reg == MF_REG_EXEC || reg == MF_REG_EXEC_LO; }

// The bits that a read of the physical register sets in an mf_register_filter.
static inline mf_register_filter mf_filter_of(mf_reg reg) {
  if (mf_is_exec(reg) || reg == MF_REG_MODE || reg == MF_REG_EXEC_HI)
    return MF_FILTER_EXEC_OR_MODE;
  if (reg == MF_REG_SCC || mf_regs_overlap(reg, MF_REG_VCC))
    return reg == MF_REG_SCC ? MF_FILTER_SCC : MF_FILTER_VCC;
  const mf_reg_info *info = &mf_reg_infos[reg];
  return mf_filter_of_other(info->first_unit) | mf_filter_of_other(info->first_unit + info->unit_count - 1);
}

static inline mf_opcode mf_opcode_of(const mf_function *f, mf_inst inst) {
  return mf_inst_at(f, inst)->opcode;
}
// Whether it is in a block: not before it is inserted, nor after it is erased.
static inline bool mf_is_placed(const mf_function *f, mf_inst inst) { return mf_inst_at(f, inst)->block; }
static inline mf_operand mf_operand_of(const mf_function *f, mf_inst inst, unsigned index) {
  return index < mf_inst_at(f, inst)->operand_count ? mf_inst_at(f, inst)->first_operand + index : 0;
}
static inline const mf_value *mf_value_of(const mf_function *f, mf_operand operand) {
  return &mf_operand_at(f, operand)->value;
}
// None for an operand that is no register.
static inline mf_reg mf_reg_of(const mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  return value->kind == MF_VALUE_REG ? value->reg : 0;
}
// 0 for an operand that is missing or no number.
static inline int64_t mf_immediate_at(const mf_function *f, mf_inst inst, unsigned index) {
  const mf_value *value = mf_value_of(f, mf_operand_of(f, inst, index));
  return value->kind == MF_VALUE_IMM ? value->imm : 0;
}
// The register of its first explicit definition, or none.
static inline mf_reg mf_result_of(const mf_function *f, mf_inst inst) {
  mf_operand first = mf_operand_of(f, inst, 0);
  return (mf_value_of(f, first)->flags & (MF_DEF | MF_IMPLICIT)) == MF_DEF ? mf_reg_of(f, first) : 0;
}
// The instruction in a block's list that the operand belongs to: its own, or its bundle's leader.
static inline mf_inst mf_owner_of(const mf_function *f, mf_operand operand) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  return mf_inst_at(f, inst)->leader ? mf_inst_at(f, inst)->leader : inst;
}

static inline bool mf_opcode_is_debug(mf_opcode opcode) {
  return opcode == MF_OP_DBG_VALUE || opcode == MF_OP_DBG_VALUE_LIST || opcode == MF_OP_DBG_INSTR_REF ||
         opcode == MF_OP_DBG_PHI || opcode == MF_OP_DBG_LABEL;
}
static inline bool mf_opcode_is_phi(mf_opcode opcode) { return opcode == MF_OP_PHI || opcode == MF_OP_G_PHI; }
static inline bool mf_is_debug(const mf_function *f, mf_inst inst) {
  return mf_opcode_is_debug(mf_opcode_of(f, inst));
}
static inline bool mf_is_phi(const mf_function *f, mf_inst inst) {
  return mf_opcode_is_phi(mf_opcode_of(f, inst));
}
static inline unsigned mf_index_of(const mf_function *f, mf_operand operand) {
  return operand - mf_inst_at(f, mf_operand_at(f, operand)->inst)->first_operand;
}
static inline bool mf_has_flag(const mf_function *f, mf_operand operand, unsigned flags) {
  return mf_value_of(f, operand)->flags & flags;
}
// Whether it takes a register's value from before its instruction or bundle.
static inline bool mf_is_read(const mf_value *value) {
  return value->kind == MF_VALUE_REG && value->reg && !(value->flags & (MF_DEF | MF_UNDEF | MF_INTERNAL));
}
static inline bool mf_is_write(const mf_value *value) {
  return value->kind == MF_VALUE_REG && value->reg && value->flags & MF_DEF;
}
// LLVM's readsReg: besides a read, a write of one part needs the rest of the register.
static inline bool mf_needs_old_value(const mf_value *value) {
  return !(value->flags & (MF_UNDEF | MF_INTERNAL)) && (!(value->flags & MF_DEF) || value->subreg);
}
// Whether the definition is that of `COPY $exec, implicit-def $exec`, which only holds the copy in place.
static inline bool mf_is_pin(const mf_function *f, mf_operand def) {
  return mf_is_exec(mf_reg_of(f, def)) && mf_has_flag(f, def, MF_IMPLICIT) &&
         mf_opcode_of(f, mf_operand_at(f, def)->inst) == MF_OP_COPY;
}
// The definition of a virtual register that has exactly one, or none.
static inline mf_operand mf_only_def(const mf_function *f, mf_reg reg) {
  return mf_is_virtual(reg) && mf_vreg_at(f, reg)->defs.count == 1 ? mf_vreg_at(f, reg)->defs.first : 0;
}
// Its first definition or, failing that, its first use; or none.
static inline mf_operand mf_first_mention(const mf_function *f, mf_reg vreg) {
  return mf_vreg_at(f, vreg)->defs.first ? mf_vreg_at(f, vreg)->defs.first : mf_vreg_at(f, vreg)->uses.first;
}

static inline mf_value mf_use(mf_reg reg) { return (mf_value){.kind = MF_VALUE_REG, .reg = reg}; }
static inline mf_value mf_def(mf_reg reg) {
  return (mf_value){.kind = MF_VALUE_REG, .flags = MF_DEF, .reg = reg};
}
static inline mf_value mf_imm(int64_t imm) { return (mf_value){.kind = MF_VALUE_IMM, .imm = imm}; }
static inline mf_value mf_block_value(mf_block block) {
  return (mf_value){.kind = MF_VALUE_BLOCK, .block = block};
}
static inline mf_value mf_with_flags(mf_value value, unsigned flags) {
  value.flags |= flags;
  return value;
}
// A read of what the operand reads or writes. For a register, `seen_at` is the operand.
mf_value mf_read_of(const mf_function *f, mf_operand operand);

static inline mf_place mf_block_start(const mf_function *f, mf_block block) {
  return (mf_place){block, mf_block_at(f, block)->first};
}
static inline mf_place mf_block_end(mf_block block) { return (mf_place){block, 0}; }
static inline mf_place mf_before(const mf_function *f, mf_inst inst) {
  return (mf_place){mf_inst_at(f, inst)->block, inst};
}
static inline mf_place mf_after(const mf_function *f, mf_inst inst) {
  return (mf_place){mf_inst_at(f, inst)->block, mf_inst_at(f, inst)->next};
}

static inline bool mf_same_place(mf_place a, mf_place b) {
  return a.block == b.block && a.before == b.before;
}
// The instruction just before the place, or none.
static inline mf_inst mf_inst_before(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->prev : mf_block_at(f, place.block)->last;
}
// Unlike the version, it does not rise when bundles are opened and closed again as they were.
static inline uint64_t mf_edit_count(const mf_function *f) { return f->version - f->idle_versions; }

// Orders the places of one block.
static inline uint64_t mf_place_order(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->order : UINT64_MAX - 1;
}
// The first debug instruction in the gap, or none.
static inline mf_inst mf_debug_at(const mf_function *f, mf_place place) {
  return place.before ? mf_inst_at(f, place.before)->debug : mf_block_at(f, place.block)->debug;
}

// The block that a PHI's input comes from; none for any other operand.
mf_block mf_incoming_block(const mf_function *f, mf_operand operand) __attribute__((pure));
// Where the operand is read or written: just before its instruction, or at the end of its incoming block.
static inline mf_place mf_place_of(const mf_function *f, mf_operand operand) {
  mf_inst owner = mf_owner_of(f, operand);
  mf_block incoming = mf_is_phi(f, owner) ? mf_incoming_block(f, operand) : 0;
  return incoming ? mf_block_end(incoming) : mf_before(f, owner);
}
// A place where the register holds the operand's value: just after a write, and otherwise mf_place_of.
mf_place mf_place_of_value(const mf_function *f, mf_operand operand);
// Whether control can leave the block other than by a branch, if a block follows.
bool mf_falls_through(const mf_function *f, mf_block block);
// NULL if there is none.
mf_edge *mf_find_edge(const mf_function *f, mf_block from, mf_block to);
// What an edge of the block with MF_UNKNOWN_PROBABILITY gets: an equal share of what the others leave.
uint32_t mf_unknown_probability(const mf_function *f, mf_block block);

mf_place mf_after_phis(const mf_function *f, mf_block block);
mf_place mf_before_terminators(const mf_function *f, mf_block block);

// The slow path of mf_inst_is, for bundles and inline assembly.
bool mf_compound_is(const mf_function *f, mf_inst inst, mf_trait trait) __attribute__((pure));
// LLVM's hasProperty. A bundle has a trait if any member has it.
static inline bool mf_inst_is(const mf_function *f, mf_inst inst, mf_trait trait) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  return data->next_member || data->opcode == MF_OP_INLINEASM ? mf_compound_is(f, inst, trait)
                                                              : mf_opcode_is(data->opcode, trait);
}
static inline bool mf_is_terminator(const mf_function *f, mf_inst inst) {
  return inst && mf_inst_is(f, inst, MF_IS_isTerminator);
}
mf_operand mf_named_operand(const mf_function *f, mf_inst inst, mf_named name) __attribute__((pure));
unsigned mf_explicit_count(const mf_function *f, mf_inst inst) __attribute__((pure));
// The same register and part, number, block or spelling, whatever the flags.
bool mf_values_equal(const mf_value *a, const mf_value *b) __attribute__((pure));
// A virtual register's class, or a physical one's base class.
static inline mf_class mf_class_of(const mf_function *f, mf_reg reg) {
  return mf_is_virtual(reg) ? mf_vreg_at(f, reg)->class : mf_reg_base_class(reg);
}
// What the opcode asks for there or, in inline assembly, the constraint; or none.
mf_class mf_needed_class(const mf_function *f, mf_operand operand);
// The lanes of its register that the value names.
static inline mf_lanes mf_lanes_of(const mf_function *f, const mf_value *value) {
  if (value->subreg)
    return mf_subreg_lanes(value->subreg);
  mf_class class = mf_class_of(f, value->reg);
  return class ? mf_class_lanes(class) : MF_ALL_LANES;
}
// The size of the register, or of the part, that the value names.
unsigned mf_bits_of(const mf_function *f, mf_value value);
// That part of a register. With no such part, a virtual one has no index, and a physical one is $noreg.
mf_value mf_part_of(mf_value value, mf_subreg part);
// Whether it reads a register that takes a place on a vector instruction's constant bus.
bool mf_is_scalar_source(const mf_function *f, const mf_value *value);
// A register that an opcode implies, as this wave size spells it: $vcc is $vcc_lo in wave32.
static inline mf_reg mf_implied_reg(const mf_function *f, mf_reg reg) {
  return reg == MF_REG_VCC && f->subtarget.wave_size == 32 ? MF_REG_VCC_LO : reg;
}
// The units that a register mask preserves, as a bit set. Every call restores $exec and $mode.
const uint64_t *mf_preserved_units(const mf_function *f, const mf_value *mask);
// Whether it overlaps a special register, one beyond the function's limits, or one that
// machineFunctionInfo sets aside.
bool mf_is_reserved(const mf_function *f, mf_reg reg);
// NULL if there is none.
const mf_attribute *mf_find_attribute(const mf_function *f, mf_text key);
const mf_attribute *mf_find_info(const mf_function *f, mf_text key);
// The text of the instruction, or of the one that it was made from.
mf_location mf_inst_location(const mf_function *f, mf_inst inst);
mf_location mf_block_location(const mf_function *f, mf_block block);

// Each loop reads the next node after its body. An erased instruction still knows the one that followed it.
#define MF_EACH_BLOCK(block, f)                                                                              \
  for (mf_block block = (f)->first_block; (block); (block) = mf_block_at(f, block)->next)
#define MF_EACH_INST(inst, f, block)                                                                         \
  for (mf_inst inst = mf_block_at(f, block)->first; (inst); (inst) = mf_inst_at(f, inst)->next)
#define MF_EACH_INST_BACKWARD(inst, f, block)                                                                \
  for (mf_inst inst = mf_block_at(f, block)->last; (inst); (inst) = mf_inst_at(f, inst)->prev)
#define MF_EACH_DEBUG(inst, f, place)                                                                        \
  for (mf_inst inst = mf_debug_at(f, place); (inst); (inst) = mf_inst_at(f, inst)->next)
// The instruction itself, then the inside of its bundle.
#define MF_EACH_MEMBER(member, f, inst)                                                                      \
  for (mf_inst member = (inst); (member); (member) = mf_inst_at(f, member)->next_member)
#define MF_EACH_OPERAND(operand, f, inst)                                                                    \
  for (mf_operand operand = mf_inst_at(f, inst)->first_operand,                                              \
                  operand##_end = (operand) + mf_inst_at(f, inst)->operand_count;                            \
       (operand) < operand##_end; (operand)++)
#define MF_EACH_USE(use, f, vreg)                                                                            \
  for (mf_operand use = mf_vreg_at(f, vreg)->uses.first; (use); (use) = mf_operand_at(f, use)->next)
#define MF_EACH_DEF(def, f, vreg)                                                                            \
  for (mf_operand def = mf_vreg_at(f, vreg)->defs.first; (def); (def) = mf_operand_at(f, def)->next)
#define MF_EACH_DEBUG_USE(use, f, vreg)                                                                      \
  for (mf_operand use = mf_extras_of(f, vreg)->debug_uses.first; (use); (use) = mf_operand_at(f, use)->next)

#endif
