#include "testing/classes.h"

typedef struct {
  const mf_function *f;
  mf_class *classes;
  bool has_learnt;
} inference;

// An operand's class often has registers of several banks, or ones that the allocator never picks.
static mf_class usual_class(const mf_function *f, mf_class allowed) {
  static const unsigned banks[] = {MF_BANK_VGPR, MF_BANK_SGPR, MF_BANK_AGPR};
  for (size_t n = 0; allowed && n < MF_COUNT(banks); n++) {
    mf_class usual = mf_class_for(&f->subtarget, banks[n], mf_class_bits(allowed));
    if (usual && mf_class_common(usual, allowed))
      return mf_class_common(usual, allowed);
  }
  return 0;
}

static mf_class narrowed_by(const mf_function *f, mf_class class, mf_operand operand) {
  mf_class needed = mf_value_of(f, operand)->subreg ? 0 : mf_needed_class(f, operand);
  mf_class common = class && needed ? mf_class_common(class, needed) : needed;
  return common ? common : class; // the verifier will explain a conflict
}

static mf_class class_from_opcodes(const mf_function *f, mf_reg vreg) {
  mf_class class = 0;
  MF_EACH_DEF (def, f, vreg)
    class = narrowed_by(f, class, def);
  MF_EACH_USE (use, f, vreg)
    class = narrowed_by(f, class, use);
  return usual_class(f, class);
}

// Of the register or the part that the operand names; none if that is not known yet.
static mf_class class_at(const inference *own, mf_operand operand) {
  mf_reg reg = mf_reg_of(own->f, operand);
  mf_subreg part = mf_value_of(own->f, operand)->subreg;
  mf_class class = mf_is_virtual(reg) ? own->classes[reg - MF_FIRST_VREG] : mf_reg_base_class(reg);
  return class && part ? mf_class_part(class, part) : class;
}

// The operand has that many bits, in the bank of `model`.
static void learn(inference *own, mf_operand operand, mf_class model, unsigned bits) {
  mf_reg reg = mf_reg_of(own->f, operand);
  if (!model || !mf_is_virtual(reg) || mf_value_of(own->f, operand)->subreg || class_at(own, operand) ||
      mf_is_generic_vreg(own->f, reg))
    return;
  own->classes[reg - MF_FIRST_VREG] = mf_class_for(&own->f->subtarget, mf_class_banks(model), bits);
  own->has_learnt |= class_at(own, operand) != 0;
}

static void learn_from_copy(inference *own, mf_inst inst) {
  mf_operand result = mf_operand_of(own->f, inst, 0);
  for (unsigned index = 1; index < mf_explicit_count(own->f, inst); index++) {
    mf_operand source = mf_operand_of(own->f, inst, index);
    learn(own, result, class_at(own, source), mf_class_bits(class_at(own, source)));
    learn(own, source, class_at(own, result), mf_class_bits(class_at(own, result)));
  }
}

static void learn_from_sequence(inference *own, mf_inst inst) {
  mf_operand result = mf_operand_of(own->f, inst, 0);
  mf_class model = 0;
  unsigned bits = 0;
  for (unsigned index = 1; index + 1 < mf_explicit_count(own->f, inst); index += 2) {
    mf_operand source = mf_operand_of(own->f, inst, index);
    const mf_value *part = mf_value_of(own->f, source + 1);
    if (part->kind != MF_VALUE_SUBREG)
      return;
    unsigned end = mf_subreg_offset((mf_subreg)part->imm) + mf_subreg_bits((mf_subreg)part->imm);
    bits = end > bits ? end : bits;
    learn(own, source, class_at(own, result), mf_subreg_bits((mf_subreg)part->imm));
    if (!model || mf_class_banks(class_at(own, source)) == MF_BANK_VGPR)
      model = class_at(own, source);
  }
  learn(own, result, model, bits);
}

void mf_infer_classes(const mf_function *f, mf_class *classes) {
  for (uint32_t index = 0; index < f->vregs.count; index++)
    if (!classes[index] && !mf_is_generic_vreg(f, MF_FIRST_VREG + index))
      classes[index] = class_from_opcodes(f, MF_FIRST_VREG + index);
  for (inference own = {f, classes, true}; own.has_learnt;) {
    own.has_learnt = false;
    MF_EACH_BLOCK (block, f)
      MF_EACH_INST (inst, f, block) {
        if (mf_opcode_of(f, inst) == MF_OP_REG_SEQUENCE)
          learn_from_sequence(&own, inst);
        else if (mf_opcode_of(f, inst) == MF_OP_COPY || mf_is_phi(f, inst))
          learn_from_copy(&own, inst);
      }
  }
}
