// The queries of ir/ir.h that are not inline.
#include "ir/ir.h"

#include "ir/assembly.h"
#include "target/operands.h"

mf_value mf_read_of(const mf_function *f, mf_operand operand) {
  mf_value value = *mf_value_of(f, operand);
  if (value.kind != MF_VALUE_REG)
    return value;
  value.flags &= value.flags & MF_DEF ? 0 : MF_UNDEF;
  value.tied = 0;
  value.seen_at = operand;
  return value;
}

mf_block mf_incoming_block(const mf_function *f, mf_operand operand) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  if (!mf_is_phi(f, inst) || mf_has_flag(f, operand, MF_DEF))
    return 0;
  const mf_value *label = mf_value_of(f, mf_operand_of(f, inst, mf_index_of(f, operand) + 1));
  return label->kind == MF_VALUE_BLOCK ? label->block : 0;
}

mf_place mf_place_of_value(const mf_function *f, mf_operand operand) {
  return mf_has_flag(f, operand, MF_DEF) ? mf_after(f, mf_owner_of(f, operand)) : mf_place_of(f, operand);
}

bool mf_falls_through(const mf_function *f, mf_block block) {
  mf_inst last = mf_block_at(f, block)->last;
  return !last || !mf_inst_is(f, last, MF_IS_isBarrier);
}

mf_edge *mf_find_edge(const mf_function *f, mf_block from, mf_block to) {
  MF_EACH_ITEM (edge, mf_block_at(f, from)->succs)
    if (edge->block == to)
      return edge;
  return NULL;
}

uint32_t mf_unknown_probability(const mf_function *f, mf_block block) {
  uint64_t known = 0;
  uint32_t unknown = 0;
  MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
    if (edge->probability == MF_UNKNOWN_PROBABILITY)
      unknown++;
    else
      known += edge->probability;
  return unknown && known < MF_CERTAIN ? (uint32_t)(MF_CERTAIN - known) / unknown : 0;
}

mf_place mf_after_phis(const mf_function *f, mf_block block) {
  MF_EACH_INST (inst, f, block)
    if (!mf_is_phi(f, inst))
      return mf_before(f, inst);
  return mf_block_end(block);
}

mf_place mf_before_terminators(const mf_function *f, mf_block block) {
  MF_EACH_INST_BACKWARD (inst, f, block)
    if (!mf_inst_is(f, inst, MF_IS_isTerminator))
      return mf_after(f, inst);
  return mf_block_start(f, block);
}

// Inline assembly states its effects in the bits of its second operand.
static bool assembly_is(const mf_function *f, mf_inst inst, mf_trait trait) {
  const int64_t effects = mf_value_of(f, mf_operand_of(f, inst, 1))->imm;
  switch (trait) {
  case MF_IS_hasSideEffects: return effects & MF_ASM_SIDE_EFFECTS;
  case MF_IS_mayLoad: return effects & MF_ASM_MAY_LOAD;
  case MF_IS_mayStore: return effects & MF_ASM_MAY_STORE;
  case MF_IS_isConvergent: return effects & MF_ASM_CONVERGENT;
  default: return false;
  }
}

static bool member_is(const mf_function *f, mf_inst inst, mf_trait trait) {
  const mf_opcode opcode = mf_opcode_of(f, inst);
  return mf_opcode_is(opcode, trait) || (opcode == MF_OP_INLINEASM && assembly_is(f, inst, trait));
}

bool mf_compound_is(const mf_function *f, mf_inst inst, mf_trait trait) {
  if (mf_inst_at(f, inst)->leader)
    return member_is(f, inst, trait);
  MF_EACH_MEMBER (member, f, inst)
    if (member_is(f, member, trait))
      return true;
  return false;
}

mf_operand mf_named_operand(const mf_function *f, mf_inst inst, mf_named name) {
  int index = mf_opcode_named(mf_opcode_of(f, inst), name);
  return index < 0 ? 0 : mf_operand_of(f, inst, (unsigned)index);
}

unsigned mf_explicit_count(const mf_function *f, mf_inst inst) {
  const mf_inst_data *data = mf_inst_at(f, inst);
  unsigned count = data->operand_count;
  while (count && mf_has_flag(f, data->first_operand + count - 1, MF_IMPLICIT))
    count--;
  return count;
}

bool mf_values_equal(const mf_value *a, const mf_value *b) {
  if (a->kind != b->kind || a->target_flags != b->target_flags)
    return false;
  switch (a->kind) {
  case MF_VALUE_REG: return a->reg == b->reg && a->subreg == b->subreg;
  case MF_VALUE_IMM:
  case MF_VALUE_SUBREG: return a->imm == b->imm;
  case MF_VALUE_BLOCK: return a->block == b->block;
  default: return a->spelling == b->spelling;
  }
}

// The number that opens the group of that operand, or 0.
static int64_t asm_group_of(const mf_function *f, mf_inst inst, unsigned index) {
  for (unsigned start = 2; start < index;) {
    int64_t group = mf_immediate_at(f, inst, start);
    start += 1 + mf_asm_group_size(group);
    if (index < start)
      return group;
  }
  return 0;
}

mf_class mf_needed_class(const mf_function *f, mf_operand operand) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  unsigned index = mf_index_of(f, operand);
  if (!mf_is_asm(mf_opcode_of(f, inst)))
    return mf_opcode_operand_class(&f->subtarget, mf_opcode_of(f, inst), index);
  if (!mf_is_virtual(mf_reg_of(f, operand)))
    return 0;
  int64_t group = asm_group_of(f, inst, index);
  unsigned tied = mf_value_of(f, operand)->tied;
  if (mf_asm_group_is_tied(group))
    group = tied ? asm_group_of(f, inst, tied - 1) : 0;
  return mf_asm_group_class(group);
}

unsigned mf_bits_of(const mf_function *f, mf_value value) {
  return value.subreg ? mf_subreg_bits(value.subreg) : mf_class_bits(mf_class_of(f, value.reg));
}

mf_value mf_part_of(mf_value value, mf_subreg part) {
  if (mf_is_virtual(value.reg))
    value.subreg = mf_subreg_compose(value.subreg, part);
  else
    value.reg = mf_reg_part(value.reg, part);
  return value;
}

bool mf_is_scalar_source(const mf_function *f, const mf_value *value) {
  if (value->kind != MF_VALUE_REG || value->flags & MF_DEF)
    return false;
  return mf_is_virtual(value->reg) ? mf_class_banks(mf_class_of(f, value->reg)) == MF_BANK_SGPR
                                   : mf_reg_takes_constant_bus(value->reg, value->flags & MF_IMPLICIT);
}

static const mf_attribute *find_key(const mf_attribute *items, uint32_t count, mf_text key) {
  for (uint32_t index = 0; index < count; index++)
    if (mf_text_equal(items[index].key, key))
      return &items[index];
  return NULL;
}

const mf_attribute *mf_find_attribute(const mf_function *f, mf_text key) {
  return find_key(f->attributes.items, f->attributes.count, key);
}

const mf_attribute *mf_find_info(const mf_function *f, mf_text key) {
  return find_key(f->info.items, f->info.count, key);
}

// From the offset to the end of its line. A node without text stands at the function's name.
static mf_location rest_of_line(const mf_function *f, uint32_t offset) {
  const mf_source *source = f->location.source;
  if (!source || !offset)
    return f->location;
  return (mf_location){source, offset, (uint32_t)strcspn(source->text.start + offset, "\r\n")};
}

mf_location mf_inst_location(const mf_function *f, mf_inst inst) {
  return rest_of_line(f, mf_inst_at(f, inst)->offset);
}

mf_location mf_block_location(const mf_function *f, mf_block block) {
  return rest_of_line(f, mf_block_at(f, block)->offset);
}
