// What SDWA, DPP and export instructions can select, and relative moves.
#include "verify/verifier.h"

static void require_zero(const mf_verifier *v, mf_named name) {
  if (mf_number_named(v, name))
    mf_operand_fault(v, mf_index_named(v, name), "must be 0 on this processor");
}

static void check_sdwa_operand(const mf_verifier *v, unsigned index, mf_named name) {
  enum { WHOLE_DWORD = 6 };
  if (name == MF_NAMED_src0_sel || name == MF_NAMED_src1_sel || name == MF_NAMED_dst_sel) {
    if (mf_number_at(v, index) < 0 || mf_number_at(v, index) > WHOLE_DWORD)
      mf_operand_fault(v, index, "must be from 0 to %d", WHOLE_DWORD);
  } else if (name == MF_NAMED_vdst || name == MF_NAMED_src0 || name == MF_NAMED_src1 ||
             name == MF_NAMED_src2) {
    if (!mf_processor_has(v, MF_FEATURE_sdwa_scalar) && !(mf_banks_at(v, index) & MF_BANK_VGPR))
      mf_operand_fault(v, index, "must be a VGPR on this processor");
    else if (mf_value_at(v, index)->kind != MF_VALUE_REG)
      mf_operand_fault(v, index, "must be a register");
  }
}

// The bits that the instruction leaves alone come from an implicit operand.
static void check_preserved_result(const mf_verifier *v) {
  unsigned result = mf_index_named(v, MF_NAMED_vdst);
  const mf_value *old = mf_value_at(v, mf_value_at(v, result)->tied - 1U);
  if (!(old->flags & MF_IMPLICIT) || (mf_is_physical(old->reg) && old->reg != mf_reg_at(v, result)))
    mf_operand_fault(v, result, "keeps its unused bits, so it must be tied to an implicit read of itself");
}

static void check_sdwa(const mf_verifier *v) {
  enum { UNUSED_PRESERVE = 2 };
  if (!mf_processor_has(v, MF_FEATURE_sdwa)) {
    mf_fault(v, "this processor has no SDWA instructions");
    return;
  }
  for (unsigned index = 0; index < mf_opcode_operand_count(v->opcode); index++)
    check_sdwa_operand(v, index, mf_opcode_operand(v->opcode, index).name);
  bool is_compare = mf_opcode_is(mf_opcode_map(MF_MAP_getBasicFromSDWAOp, v->opcode), MF_IS_VOPC);
  bool lacks_modifiers = is_compare && !mf_processor_has(v, MF_FEATURE_sdwa_out_mods_vopc);
  if (lacks_modifiers || !mf_processor_has(v, MF_FEATURE_sdwa_omod))
    require_zero(v, MF_NAMED_omod);
  if (lacks_modifiers)
    require_zero(v, MF_NAMED_clamp);
  if (v->opcode == MF_OP_V_CVT_F32_FP8_sdwa || v->opcode == MF_OP_V_CVT_F32_BF8_sdwa ||
      v->opcode == MF_OP_V_CVT_PK_F32_FP8_sdwa || v->opcode == MF_OP_V_CVT_PK_F32_BF8_sdwa)
    require_zero(v, MF_NAMED_src0_modifiers);
  if (mf_number_named(v, MF_NAMED_dst_unused) == UNUSED_PRESERVE)
    check_preserved_result(v);
  else if (mf_number_named(v, MF_NAMED_dst_unused) == UNUSED_PRESERVE + 1)
    mf_encoding_fault(v, MF_WARNING, mf_index_named(v, MF_NAMED_dst_unused), "must be from 0 to %d",
                      UNUSED_PRESERVE);
}

// Above the quad permutations, a control is a kind in its high bits and an amount in its low four.
enum {
  ROW_SHIFT_LEFT = 0x10,
  ROW_SHIFT_RIGHT,
  ROW_ROTATE,
  WAVE_SHIFT,
  MIRROR_OR_BROADCAST,
  ROW_SHARE,
  ROW_XMASK
};

static bool is_dpp_control(const mf_verifier *v, uint64_t control) {
  bool is_gfx10 = v->subtarget->generation >= 10;
  unsigned amount = control % 16;
  switch (control / 16) {
  case ROW_SHIFT_LEFT:
  case ROW_SHIFT_RIGHT:
  case ROW_ROTATE: return amount != 0;
  case WAVE_SHIFT: return !is_gfx10 && amount % 4 == 0;
  case MIRROR_OR_BROADCAST: return amount < (is_gfx10 ? 2 : 4);
  case ROW_SHARE: return is_gfx10 || mf_processor_has(v, MF_FEATURE_gfx90a_insts);
  case ROW_XMASK: return is_gfx10;
  default: return control / 16 < ROW_SHIFT_LEFT;
  }
}

static bool uses_double_precision_unit(const mf_verifier *v) {
  static const mf_named wide[] = {MF_NAMED_vdst, MF_NAMED_src0, MF_NAMED_src1, MF_NAMED_src2};
  if (v->opcode == MF_OP_V_MOV_B64_DPP_PSEUDO || !mf_processor_has(v, MF_FEATURE_dpp_64bit))
    return false;
  if (mf_has_trait(v, MF_IS_IsDPALU32))
    return mf_processor_has(v, MF_FEATURE_gfx1250_insts);
  for (size_t at = 0; at < MF_COUNT(wide); at++) {
    mf_class class = mf_opcode_operand_class(v->subtarget, v->opcode, mf_index_named(v, wide[at]));
    if (mf_class_bits(class) == 64 && mf_class_banks(class) == MF_BANK_VGPR)
      return true;
  }
  return false;
}

static void check_dpp(const mf_verifier *v) {
  unsigned index = mf_index_named(v, MF_NAMED_dpp_ctrl);
  uint64_t control = mf_number_at(v, index);
  if (!is_dpp_control(v, control))
    mf_operand_fault(v, index, "is no DPP control of this processor");
  else if (index != MF_NO_INDEX && control / 16 != ROW_SHARE && uses_double_precision_unit(v))
    mf_operand_fault(v, index, "must be row_newbcast or row_share in a 64-bit instruction");
}

static bool is_export_target(const mf_verifier *v, int64_t target) {
  enum {
    DEPTH = 8,
    NOWHERE,
    POSITION0 = 12,
    POSITION4 = 16,
    PRIMITIVE = 20,
    DUAL_SOURCE0,
    DUAL_SOURCE1,
    PARAMETER0 = 32
  };
  unsigned generation = v->subtarget->generation;
  if (target == NOWHERE || target >= PARAMETER0)
    return generation < 11;
  if (target == POSITION4 || target == PRIMITIVE)
    return generation >= 10;
  if (target == DUAL_SOURCE0 || target == DUAL_SOURCE1)
    return generation >= 11;
  return target <= DEPTH || (target >= POSITION0 && target < POSITION4);
}

// The register that $m0 is added to is part of a vector, which implicit operands name after the opcode's own.
static void check_relative_move(const mf_verifier *v, bool writes) {
  unsigned first = mf_opcode_operand_count(v->opcode) + mf_opcode_implicit_uses(v->opcode).count;
  unsigned index = mf_index_named(v, writes ? MF_NAMED_vdst : MF_NAMED_src0);
  const mf_value *base = mf_value_at(v, index);
  mf_reg vector = mf_reg_at(v, first + writes);
  bool is_part = mf_is_physical(mf_reg_at(v, index))
                     ? mf_is_physical(vector) && vector != base->reg && mf_reg_contains(vector, base->reg)
                     : vector && vector == mf_reg_at(v, index) && base->subreg;
  if (!is_part || mf_value_at(v, first + writes)->flags & MF_DEF)
    mf_operand_fault(v, index, "must be part of a vector that the instruction reads implicitly");
  else if (writes && mf_value_at(v, first)->tied != first + 2)
    mf_fault(v, "%s must define its vector implicitly, tied to the read of it", mf_shown_opcode(v->opcode));
}

void mf_check_encoding(const mf_verifier *v) {
  if (mf_has_trait(v, MF_IS_SDWA))
    check_sdwa(v);
  else if (mf_has_trait(v, MF_IS_DPP) || v->opcode == MF_OP_V_MOV_B64_DPP_PSEUDO)
    check_dpp(v);
  else if (mf_has_trait(v, MF_IS_EXP) && !is_export_target(v, mf_number_named(v, MF_NAMED_tgt)))
    mf_encoding_fault(v, MF_WARNING, mf_index_named(v, MF_NAMED_tgt), "is no target of this processor");
  else if (v->opcode == MF_OP_V_MOVRELS_B32_e32 || v->opcode == MF_OP_V_MOVRELS_B32_e64)
    check_relative_move(v, false);
  else if (v->opcode == MF_OP_V_MOVRELD_B32_e32 || v->opcode == MF_OP_V_MOVRELD_B32_e64)
    check_relative_move(v, true);
}
