// Makes the operands of one instruction legal, by its kind.
#include "analysis/values.h"
#include "ir/assembly.h"
#include "passes/sgpr_copies/repair.h"
#include "target/operands.h"

void mf_fit_halves(mf_function *f, mf_operand operand) {
  if (!mf_uses_true16(&f->subtarget) || mf_has_flag(f, operand, MF_DEF) ||
      mf_class_banks(mf_class_at(f, operand)) != MF_BANK_VGPR)
    return;
  mf_value value = mf_read_of(f, operand);
  unsigned needed = mf_class_bits(mf_needed_class(f, operand));
  if (needed == 16 && mf_bits_of(f, value) >= 32)
    mf_reread(f, operand, mf_part_of(value, MF_SUBREG_lo16));
  else if (needed == 32 && mf_bits_of(f, value) == 16)
    mf_reread(f, operand, mf_widen_half(f, mf_operand_at(f, operand)->inst, value));
}

// False if it is in that class already.
static inline bool copy_input(mf_repair *r, mf_operand input, mf_class class) {
  return mf_is_virtual(mf_reg_of(r->f, input)) && mf_class_at(r->f, input) != class &&
         MF_CALL(r->run, r->spec.copy_input, input, class);
}

// Whole registers are copied, so an input that names a part keeps its own size.
static void legalize_phi(mf_repair *r, mf_inst phi) {
  mf_function *f = r->f;
  mf_class result = mf_class_of(f, mf_result_of(f, phi));
  unsigned bank = mf_class_banks(result) == MF_BANK_AGPR ? MF_BANK_AGPR : MF_BANK_VGPR;
  mf_class model = result;
  for (unsigned index = 1; index < mf_inst_at(f, phi)->operand_count; index += 2) {
    mf_operand input = mf_operand_of(f, phi, index);
    if (mf_in_vector_regs(f, input) && !mf_value_of(f, input)->subreg)
      model = mf_class_at(f, input);
  }
  model = mf_class_in(f, bank, model);
  for (unsigned index = 1; index < mf_inst_at(f, phi)->operand_count; index += 2) {
    mf_operand input = mf_operand_of(f, phi, index);
    copy_input(r, input, mf_value_of(f, input)->subreg ? mf_class_in(f, bank, mf_class_at(f, input)) : model);
  }
}

static void queue_feeding_phis(mf_repair *r, mf_inst phi) {
  MF_EACH_OPERAND (input, r->f, phi) {
    mf_inst feeder = mf_owner_of(r->f, mf_only_def(r->f, mf_reg_of(r->f, input)));
    if (feeder != phi && mf_is_phi(r->f, feeder))
      MF_PUSH(r->arena, r->queue, feeder);
  }
}

// A PHI changes its bank at most once, so this ends.
void mf_legalize_phis(mf_repair *r, bool may_accumulate, mf_datum choose_bank) {
  mf_function *f = r->f;
  MF_EACH_BLOCK (block, f)
    for (mf_inst first = mf_block_at(f, block)->first; mf_opcode_of(f, first) == MF_OP_PHI;
         first = mf_inst_at(f, first)->next) {
      MF_PUSH(r->arena, r->queue, first);
      while (r->queue.count) {
        mf_inst phi = MF_POP(r->queue);
        if (may_accumulate && MF_CALL(r->run, choose_bank, phi))
          queue_feeding_phis(r, phi);
        if (mf_in_vector_regs(f, mf_operand_of(f, phi, 0)))
          legalize_phi(r, phi);
      }
    }
}

static void legalize_sequence(mf_repair *r, mf_inst sequence) {
  mf_function *f = r->f;
  if (!(mf_class_banks(mf_class_of(f, mf_result_of(f, sequence))) & MF_BANK_VGPR))
    return;
  for (unsigned index = 1; index < mf_inst_at(f, sequence)->operand_count; index += 2) {
    mf_operand input = mf_operand_of(f, sequence, index);
    if (copy_input(r, input, mf_class_in(f, MF_BANK_VGPR, mf_class_at(f, input))))
      mf_set_flags(f, input, MF_KILLED, true);
  }
}

static _Noreturn void fail_to_move(const mf_function *f, mf_inst inst) {
  mf_text name = mf_target_name(MF_NAMES_OPCODE, mf_opcode_of(f, inst));
  mf_fail(f->reporter, mf_inst_location(f, inst),
          "cannot move this %.*s to the vector unit, though it reads a value from there", MF_TEXT_ARGS(name));
}

// Inline assembly writes SGPRs, and its readers get a copy.
static void write_through_sgprs(mf_function *f, mf_operand def, mf_class class) {
  mf_inst inst = mf_operand_at(f, def)->inst;
  mf_value wanted = *mf_value_of(f, def);
  mf_value scalar = mf_def(mf_new_vreg(f, class));
  scalar.tied = wanted.tied;
  mf_set_value(f, def, mf_with_flags(scalar, wanted.flags & MF_EARLY_CLOBBER));
  wanted.tied = 0;
  wanted.flags &= ~MF_EARLY_CLOBBER;
  MF_BUILD(f, mf_after(f, inst), inst, MF_OP_COPY, wanted, mf_use(scalar.reg));
}

// What is left in vector registers where only SGPRs will do is uniform: selection found it so, or the
// instruction demands it.
static void legalize_scalar_operands(mf_repair *r, mf_inst inst) {
  mf_function *f = r->f;
  bool reads_words = mf_inst_is(f, inst, MF_IS_VALU) && !mf_inst_is(f, inst, MF_IS_mayLoad) &&
                     !mf_inst_is(f, inst, MF_IS_mayStore);
  MF_EACH_OPERAND (operand, f, inst) {
    mf_class needed = mf_needed_class(f, operand);
    if (!mf_is_scalar_class(needed) || !mf_reg_of(f, operand))
      continue;
    if (!mf_is_per_lane(f, operand)) {
      if (!mf_value_of(f, operand)->subreg)
        mf_narrow(f, mf_reg_of(f, operand), needed);
    } else if (mf_has_flag(f, operand, MF_DEF) && mf_is_asm(mf_opcode_of(f, inst))) {
      write_through_sgprs(f, operand, needed);
    } else if (mf_has_flag(f, operand, MF_DEF) || !MF_CALL(r->run, r->spec.may_read_one_lane, inst)) {
      fail_to_move(f, inst);
    } else if (mf_class_bits(needed) == 32 && (reads_words || mf_opcode_of(f, inst) == MF_OP_S_SLEEP_VAR)) {
      mf_reread(f, operand, mf_first_lane(f, inst, MF_CLASS_SReg_32_XM0, mf_read_of(f, operand)));
      mf_narrow(f, mf_reg_of(f, operand), needed);
    } else {
      mf_read_from_first_lane(f, operand);
    }
  }
}

static void legalize_target_inst(mf_repair *r, mf_inst inst) {
  mf_function *f = r->f;
  if (mf_inst_is(f, inst, MF_IS_FLAT))
    mf_legalize_flat_address(r, inst);
  else if (mf_named_operand(f, inst, MF_NAMED_srsrc) || mf_named_operand(f, inst, MF_NAMED_rsrc))
    mf_legalize_descriptors(r, inst);
  else if (mf_is_returning_call(f, inst))
    mf_legalize_call(r, inst);
  legalize_scalar_operands(r, inst);
  if (mf_inst_is(f, inst, MF_IS_VALU)) {
    MF_EACH_OPERAND (operand, f, inst) {
      mf_fit_halves(f, operand);
      if (mf_in_vector_regs(f, operand) && !mf_value_of(f, operand)->subreg)
        mf_narrow(f, mf_reg_of(f, operand), mf_needed_class(f, operand));
    }
    mf_legalize_sources(f, inst);
  }
}

// Only a call can run again for each value. Any other reader of a physical SGPR takes one for the whole wave.
static void legalize_copy(mf_repair *r, mf_inst copy) {
  if (!mf_is_copy_to_scalar(r->f, copy))
    return;
  mf_inst call = mf_call_fed_by(r, copy);
  if (call)
    mf_queue_move(r, call);
  else
    mf_copy_first_lane(r->f, copy);
}

void mf_legalize(mf_repair *r, mf_inst inst) {
  mf_function *f = r->f;
  MF_PUSH(r->arena, r->legalized, inst);
  switch (mf_opcode_of(f, inst)) {
  case MF_OP_PHI: legalize_phi(r, inst); break;
  case MF_OP_REG_SEQUENCE: legalize_sequence(r, inst); break;
  case MF_OP_INSERT_SUBREG:
    if (!mf_value_of(f, mf_operand_of(f, inst, 1))->subreg)
      copy_input(r, mf_operand_of(f, inst, 1), mf_class_of(f, mf_result_of(f, inst)));
    break;
  case MF_OP_COPY: legalize_copy(r, inst); break;
  default: legalize_target_inst(r, inst);
  }
}

static bool takes_constant_bus(const mf_function *f, mf_operand operand) {
  return mf_in_sgprs(f, operand) && mf_reg_of(f, operand) != MF_REG_M0;
}

static bool fold_inline_constant(mf_repair *r, mf_operand operand) {
  mf_datum constant = MF_CALL(r->run, r->spec.constant, mf_reg_of(r->f, operand));
  if (!constant || mf_value_of(r->f, operand)->subreg ||
      !mf_is_inline_constant(&r->f->subtarget, mf_to_int(constant), MF_OPERAND_TYPE_REG_IMM_INT64))
    return false;
  mf_set_value(r->f, operand, mf_imm(mf_to_int(constant)));
  return true;
}

// A lane number in $m0 does not count.
void mf_legalize_lane_write(mf_repair *r, mf_inst inst) {
  mf_function *f = r->f;
  mf_operand written = mf_named_operand(f, inst, MF_NAMED_src0);
  mf_operand lane = mf_named_operand(f, inst, MF_NAMED_src1);
  if (mf_constant_bus_limit(&f->subtarget, MF_OP_V_WRITELANE_B32) > 1 || !takes_constant_bus(f, written) ||
      !takes_constant_bus(f, lane) || fold_inline_constant(r, written) || fold_inline_constant(r, lane))
    return;
  mf_value m0 = mf_use(MF_REG_M0);
  if (mf_is_live(f, m0, mf_after(f, inst)) && mf_sole_definition(f, m0, mf_before(f, inst))) {
    mf_value saved = mf_copy_to(f, inst, MF_CLASS_SReg_32_XM0, m0);
    MF_BUILD(f, mf_after(f, inst), inst, MF_OP_COPY, mf_def(MF_REG_M0), saved);
  }
  MF_BUILD_BEFORE(f, inst, MF_OP_COPY, mf_def(MF_REG_M0), mf_read_of(f, lane));
  mf_reread(f, lane, m0);
}
