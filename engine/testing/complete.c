#include "testing/complete.h"

#include "analysis/cfg.h"
#include "analysis/liveness.h"
#include "analysis/values.h"
#include "ir/mutate.h"
#include "verify/verify.h"

// Implicit operands

static bool spells_out(const mf_function *f, mf_operand operand, mf_reg implied, unsigned def_flag) {
  mf_reg reg = mf_reg_of(f, operand);
  return (mf_value_of(f, operand)->flags & (MF_IMPLICIT | MF_DEF)) == (MF_IMPLICIT | def_flag) &&
         (reg == implied || reg == mf_implied_reg(f, implied));
}

bool mf_is_implied_operand(const mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  mf_opcode opcode = mf_opcode_of(f, mf_operand_at(f, operand)->inst);
  mf_target_list regs =
      value->flags & MF_DEF ? mf_opcode_implicit_defs(opcode) : mf_opcode_implicit_uses(opcode);
  for (uint32_t n = 0; n < regs.count; n++)
    if (spells_out(f, operand, regs.items[n], value->flags & MF_DEF))
      return !value->tied && !(value->flags & MF_UNDEF);
  return false;
}

// From that index on. Returns the index after them.
static unsigned add_implied(mf_function *f, mf_inst inst, unsigned index, mf_target_list regs,
                            unsigned def_flag) {
  for (uint32_t n = 0; n < regs.count; n++, index++) {
    bool is_written = false;
    MF_EACH_OPERAND (operand, f, inst)
      is_written |= spells_out(f, operand, regs.items[n], def_flag);
    if (!is_written)
      mf_insert_operand(f, inst, index,
                        mf_with_flags(mf_use(mf_implied_reg(f, regs.items[n])), MF_IMPLICIT | def_flag));
  }
  return index;
}

static void add_implied_operands(mf_function *f) {
  for (mf_inst inst = 1; inst < f->insts.count; inst++) {
    mf_opcode opcode = mf_opcode_of(f, inst);
    unsigned index = 0;
    while (mf_operand_of(f, inst, index) && !mf_has_flag(f, mf_operand_of(f, inst, index), MF_IMPLICIT))
      index++;
    index = add_implied(f, inst, index, mf_opcode_implicit_defs(opcode), MF_DEF);
    add_implied(f, inst, index, mf_opcode_implicit_uses(opcode), 0);
  }
}

// As instruction selection leaves them, and as some passes expect.
static void mark_unread_implied_defs_dead(mf_function *f) {
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, block)
      MF_EACH_OPERAND (operand, f, inst)
        if (mf_has_flag(f, operand, MF_DEF) && mf_is_implied_operand(f, operand) &&
            !mf_is_reserved(f, mf_reg_of(f, operand)) &&
            !mf_is_live(f, *mf_value_of(f, operand), mf_after(f, inst)))
          mf_set_flags(f, operand, MF_DEAD, true);
}

// Inputs

static bool is_mentioned(const mf_function *f, mf_reg physical) {
  for (mf_inst inst = 1; inst < f->insts.count; inst++)
    MF_EACH_OPERAND (operand, f, inst)
      if (mf_is_physical(mf_reg_of(f, operand)) && mf_regs_overlap(mf_reg_of(f, operand), physical))
        return true;
  return false;
}

static mf_reg unused_register(const mf_function *f, mf_class class) {
  enum { IN_EVERY_PROCESSOR = 96, UNITS_PER_REGISTER = 32 / MF_UNIT_BITS };
  bool is_scalar = mf_class_banks(class) == MF_BANK_SGPR;
  mf_unit first = mf_reg_units(is_scalar ? MF_REG_SGPR0 : MF_REG_VGPR0).items[0];
  mf_class source =
      mf_class_for(&f->subtarget, is_scalar ? MF_BANK_SGPR : MF_BANK_VGPR, mf_class_bits(class));
  for (unsigned index = 0; source && index < IN_EVERY_PROCESSOR; index++) {
    mf_target_list regs = mf_regs_starting_at(first + index * UNITS_PER_REGISTER);
    for (uint32_t n = 0; n < regs.count; n++)
      if (mf_class_contains(source, regs.items[n]) && !is_mentioned(f, regs.items[n]))
        return regs.items[n];
  }
  return 0;
}

static bool is_input(const mf_function *f, mf_reg vreg) {
  MF_EACH_USE (use, f, vreg)
    if (mf_is_read(mf_value_of(f, use)))
      return !mf_vreg_at(f, vreg)->defs.count;
  return false;
}

// If no register is left, the verifier reports the read of an undefined one.
static void define_inputs(mf_function *f) {
  mf_place start = mf_block_start(f, f->first_block);
  for (mf_reg vreg = MF_FIRST_VREG; vreg < MF_FIRST_VREG + f->vregs.count; vreg++) {
    mf_reg physical = is_input(f, vreg) ? unused_register(f, mf_class_of(f, vreg)) : 0;
    if (physical)
      MF_BUILD(f, start, 0, MF_OP_COPY, mf_def(vreg), mf_use(physical));
  }
}

// Results

typedef MF_VECTOR(mf_value) value_list;

// Of the implicit definitions, only that of a compare is what its instruction is for.
static bool is_result(mf_function *f, mf_operand operand) {
  const mf_value *value = mf_value_of(f, operand);
  mf_inst inst = mf_operand_at(f, operand)->inst;
  bool is_compare = mf_inst_is(f, inst, MF_IS_SOPC) || mf_inst_is(f, inst, MF_IS_isCompare);
  return mf_is_write(value) && !(value->flags & MF_DEAD) && !mf_is_reserved(f, value->reg) &&
         (is_compare || !mf_is_implied_operand(f, operand)) &&
         !mf_is_live(f, *value, mf_after(f, mf_owner_of(f, operand)));
}

static void add_result(const mf_function *f, value_list *results, mf_value written) {
  mf_value read = mf_with_flags(mf_use(written.reg), MF_IMPLICIT);
  read.subreg = written.subreg;
  MF_EACH_ITEM (known, *results)
    if (mf_values_equal(known, &read))
      return;
  MF_PUSH(f->arena, *results, read);
}

static void add_end(mf_function *f) {
  mf_block last = f->last_block;
  if (mf_is_terminator(f, mf_block_at(f, last)->last)) {
    mf_add_edge(f, last, mf_new_block(f, last), MF_UNKNOWN_PROBABILITY);
    MF_EACH_ITEM (edge, mf_block_at(f, last)->succs)
      edge->probability = MF_UNKNOWN_PROBABILITY;
    mf_normalize_probabilities(f, last);
  }
  value_list operands = {0};
  MF_PUSH(f->arena, operands, mf_imm(0));
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, mf_dominates(f, block, f->last_block) ? block : 0)
      MF_EACH_OPERAND (operand, f, inst)
        if (is_result(f, operand))
          add_result(f, &operands, *mf_value_of(f, operand));
  mf_inst end = mf_build(f, mf_block_end(f->last_block), 0, MF_OP_S_ENDPGM, operands.items, operands.count);
  mf_inst_at(f, end)->offset = f->location.source->text.length;
}

// Live-ins

static bool add_live_in(mf_function *f, mf_block block, mf_reg reg) {
  MF_EACH_ITEM (listed, mf_block_at(f, block)->live_ins)
    if (mf_reg_contains(listed->reg, reg))
      return false;
  MF_PUSH(f->arena, mf_block_at(f, block)->live_ins, (mf_live_in){reg, MF_ALL_LANES});
  return true;
}

static void add_live_ins(mf_function *f) {
  mf_live_regs live = {.arena = f->arena};
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (mf_block block = f->last_block; block; block = mf_block_at(f, block)->prev) {
      mf_clear_live_regs(&live);
      mf_add_live_outs(&live, f, block);
      MF_EACH_INST_BACKWARD (inst, f, block)
        mf_step_backward(&live, f, inst);
      mf_ids regs = {0};
      mf_outermost_live_regs(&live, f, f->arena, &regs);
      MF_EACH_ITEM (reg, regs)
        has_grown |= add_live_in(f, block, *reg);
    }
  }
}

static void check_shape(void *f) { mf_check_shape(f); }

void mf_complete_function(mf_function *f) {
  add_implied_operands(f);
  if (!mf_attempt(f->reporter, check_shape, f))
    mf_give_up(f->reporter);
  define_inputs(f);
  add_live_ins(f);
  if (mf_falls_through(f, f->last_block))
    add_end(f);
  add_live_ins(f);
  mark_unread_implied_defs_dead(f);
}
