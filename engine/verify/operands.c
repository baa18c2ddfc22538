// Each operand on its own: its class, sub-register index, flags and tie. And the implicit ones.
#include "verify/verifier.h"
#include "verify/verify.h"

static void check_physical(const mf_verifier *v, unsigned index, mf_class wanted) {
  const mf_value *value = mf_value_at(v, index);
  if (value->subreg)
    mf_operand_fault(v, index, "is physical, and cannot have a sub-register index");
  else if (wanted && !mf_class_takes(wanted, value->reg))
    mf_operand_fault(v, index, "is not in %s", mf_shown_class(wanted));
  // The flag means nothing where the opcode constrains its registers further.
  mf_trait is_pinned = value->flags & MF_DEF ? MF_IS_hasExtraDefRegAllocReq : MF_IS_hasExtraSrcRegAllocReq;
  if (value->flags & MF_RENAMABLE && !mf_has_trait(v, is_pinned) && mf_is_reserved(v->f, value->reg))
    mf_operand_fault(v, index, "is reserved, and cannot be renamable");
}

static void check_generic_register(const mf_verifier *v, unsigned index) {
  const mf_value *value = mf_value_at(v, index);
  const mf_vreg_extras *vreg = mf_extras_of(v->f, value->reg);
  if (value->flags & MF_DEBUG_USE && !mf_vreg_at(v->f, value->reg)->defs.count)
    return;
  if (v->f->properties & MF_SELECTED)
    mf_operand_fault(v, index, "has no register class, but the function says that it is selected");
  else if (!vreg->type)
    mf_operand_fault(v, index, "has neither a register class nor a type");
  else if (!vreg->bank && v->f->properties & MF_REG_BANK_SELECTED)
    mf_operand_fault(v, index, "has no bank, but the function says regBankSelected");
  else if (value->subreg || value->flags & MF_UNDEF)
    mf_operand_fault(v, index, "is generic, and cannot %s",
                     value->subreg ? "have a sub-register index" : "be undef");
}

static void check_virtual(const mf_verifier *v, unsigned index, mf_class wanted) {
  const mf_value *value = mf_value_at(v, index);
  mf_class class = mf_vreg_at(v->f, value->reg)->class;
  if (v->f->properties & MF_NO_VREGS)
    mf_operand_fault(v, index, "is virtual, but the function says noVRegs");
  if ((value->flags & (MF_DEF | MF_UNDEF)) == (MF_DEF | MF_UNDEF) && !value->subreg)
    mf_operand_fault(v, index, "is defined whole, so it cannot be undef");
  if (!class) {
    check_generic_register(v, index);
    return;
  }
  if (value->subreg && !mf_class_has_part(class, value->subreg)) {
    mf_operand_fault(v, index, "names a part that %s registers of %s have",
                     mf_class_with_part(class, value->subreg) ? "only some" : "no", mf_shown_class(class));
    return;
  }
  if (wanted && !(value->subreg ? mf_class_has_part_in(class, value->subreg, wanted)
                                : mf_class_is_subclass(class, wanted)))
    mf_operand_fault(v, index, "is %sof class %s, and must be within %s",
                     value->subreg ? "part of a register " : "", mf_shown_class(class),
                     mf_shown_class(wanted));
}

static void check_tie(const mf_verifier *v, unsigned index, mf_operand_desc desc) {
  const mf_value *value = mf_value_at(v, index);
  int partner = value->tied - 1;
  bool is_described = index < mf_opcode_operand_count(v->opcode) && !mf_has_trait(v, MF_IS_isVariadic);
  if (is_described && !(value->flags & MF_DEF) && partner != desc.tied_to) {
    if (desc.tied_to < 0)
      mf_operand_fault(v, index, "must not be tied");
    else
      mf_operand_fault(v, index, "must be tied to operand %d", desc.tied_to);
  } else if (value->tied && mf_value_at(v, partner)->tied != index + 1) {
    mf_operand_fault(v, index, "is tied to operand %d, which is not tied to it", partner);
  } else if (desc.tied_to >= 0 && mf_is_physical(value->reg) && mf_is_physical(mf_reg_at(v, desc.tied_to)) &&
             value->reg != mf_reg_at(v, desc.tied_to)) {
    mf_operand_fault(v, index, "must be the register that it is tied to, %s",
                     mf_shown_reg(v, mf_reg_at(v, desc.tied_to)));
  }
}

static void check_register(const mf_verifier *v, unsigned index) {
  const mf_value *value = mf_value_at(v, index);
  mf_operand_desc desc = mf_opcode_operand(v->opcode, index);
  if (value->flags & MF_DEBUG_USE && !mf_is_debug(v->f, v->inst))
    mf_operand_fault(v, index, "is marked debug-use outside a debug instruction");
  if (value->tied || desc.tied_to >= 0)
    check_tie(v, index, desc);
  if (mf_is_virtual(value->reg))
    check_virtual(v, index, mf_desc_class(v->subtarget, desc));
  else if (value->reg)
    check_physical(v, index, mf_desc_class(v->subtarget, desc));
}

static void check_count(const mf_verifier *v) {
  unsigned wanted = mf_opcode_operand_count(v->opcode);
  if (mf_has_trait(v, MF_IS_isVariadic))
    return;
  for (unsigned index = wanted; index < v->explicit_count; index++) {
    const mf_value *value = mf_value_at(v, index);
    if (value->kind != MF_VALUE_REG_MASK && value->kind != MF_VALUE_METADATA &&
        !(value->flags & MF_IMPLICIT)) {
      mf_operand_fault(v, index, "is one too many: it takes %u explicit operand%s", wanted,
                       wanted == 1 ? "" : "s");
      return;
    }
  }
}

// Wave32 may name only its low half.
static bool names_register(const mf_verifier *v, mf_reg reg, unsigned def_flag) {
  for (unsigned index = v->operand_count; index--;)
    if (mf_is_physical(mf_reg_at(v, index)) && (mf_value_at(v, index)->flags & MF_DEF) == def_flag &&
        mf_regs_overlap(mf_reg_at(v, index), reg))
      return true;
  return false;
}

static void check_implied(const mf_verifier *v, mf_target_list implied, unsigned def_flag) {
  for (uint32_t at = 0; at < implied.count; at++) {
    if (!names_register(v, implied.items[at], def_flag))
      mf_fault(v, "%s lacks its operand '%s %s'", mf_shown_opcode(v->opcode),
               def_flag ? "implicit-def" : "implicit",
               mf_shown_reg(v, mf_implied_reg(v->f, implied.items[at])));
  }
}

void mf_check_operands(const mf_verifier *v) {
  check_count(v);
  for (unsigned index = 0; index < v->operand_count; index++)
    if (mf_value_at(v, index)->kind == MF_VALUE_REG)
      check_register(v, index);
  // Those of a call depend on the callee.
  if (!mf_has_trait(v, MF_IS_isCall)) {
    check_implied(v, mf_opcode_implicit_defs(v->opcode), MF_DEF);
    check_implied(v, mf_opcode_implicit_uses(v->opcode), 0);
  }
  if (mf_inst_at(v->f, v->inst)->flags >> MF_NOCONVERGENT & 1 && !mf_has_trait(v, MF_IS_isConvergent))
    mf_fault(v, "%s is not convergent, so it cannot be marked noconvergent", mf_shown_opcode(v->opcode));
}
