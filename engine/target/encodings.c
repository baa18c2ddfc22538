#include "target/encodings.h"
#include "target/operands.h"

const mf_encoding *mf_encoding_of(const mf_subtarget *subtarget, mf_opcode opcode) {
  unsigned list = mf_opcode_info_of(opcode)->encodings;
  for (unsigned at = mf_encoding_starts[list]; at < mf_encoding_starts[list + 1]; at++)
    if (mf_encodings[at].families >> subtarget->family & 1)
      return &mf_encodings[at];
  return NULL;
}

// The generic processors have hardly a feature, and llc gives them the instructions of gfx7.
static bool term_holds(const mf_subtarget *subtarget, uint16_t term) {
  uint32_t feature = term & MF_NEED_FEATURE;
  if (term & MF_NEED_OFF)
    return !mf_has_feature(subtarget, feature);
  bool is_generic =
      subtarget->processor == MF_PROCESSOR_generic || subtarget->processor == MF_PROCESSOR_generic_hsa;
  return mf_has_feature(subtarget, feature) ||
         (is_generic && mf_bit(mf_features_of(MF_PROCESSOR_gfx700), feature));
}

const uint16_t *mf_unmet_need(const mf_subtarget *subtarget, const mf_encoding *encoding) {
  const uint16_t *need = mf_needs + encoding->first_need;
  bool is_met = false;
  for (const uint16_t *term = need, *end = need + encoding->need_count; term < end; term++) {
    is_met |= term_holds(subtarget, *term);
    if (*term & MF_NEED_OR_NEXT)
      continue;
    if (!is_met)
      return need;
    need = term + 1;
    is_met = false;
  }
  return NULL;
}

// Fields. The facts give the bits that reach the encoding. What they mean, LLVM has only as code.

static mf_field_range as_unsigned(uint64_t bits) { return (mf_field_range){0, bits}; }
static mf_field_range as_signed(uint64_t bits) {
  return (mf_field_range){-(int64_t)(bits / 2) - 1, bits / 2};
}
static mf_field_range as_either(uint64_t bits) { return (mf_field_range){as_signed(bits).least, bits}; }

// llc writes a flag that is set as 1 or as -1.
static mf_field_range flag_range(bool can_be_set) { return can_be_set ? as_either(1) : as_unsigned(0); }

// Some instructions have a signed field, and work only where it is not negative.
static mf_field_range offset_range(const mf_subtarget *subtarget, mf_opcode opcode, uint64_t bits) {
  bool is_gfx12 = subtarget->generation >= 12;
  if (mf_opcode_is(opcode, MF_IS_FLAT)) {
    if (!mf_has_feature(subtarget, MF_FEATURE_flat_inst_offsets))
      return as_unsigned(0);
    bool has_segment = mf_opcode_is(opcode, MF_IS_FlatGlobal) || mf_opcode_is(opcode, MF_IS_FlatScratch);
    return has_segment || is_gfx12 ? as_signed(bits) : as_unsigned(bits / 2);
  }
  if (mf_opcode_is(opcode, MF_IS_SMRD) && subtarget->generation >= 8)
    return subtarget->generation == 8 || mf_opcode_is(opcode, MF_IS_IsBufferSMRD) ? as_unsigned(bits / 2)
                                                                                  : as_signed(bits);
  bool is_buffer = mf_opcode_is(opcode, MF_IS_MUBUF) || mf_opcode_is(opcode, MF_IS_MTBUF);
  return as_unsigned(is_buffer && is_gfx12 ? bits / 2 : bits);
}

static mf_field_range simm16_range(mf_opcode opcode, uint64_t bits) {
  switch (opcode) {
  case MF_OP_S_CMPK_EQ_U32:
  case MF_OP_S_CMPK_LG_U32:
  case MF_OP_S_CMPK_GT_U32:
  case MF_OP_S_CMPK_GE_U32:
  case MF_OP_S_CMPK_LT_U32:
  case MF_OP_S_CMPK_LE_U32:
  case MF_OP_S_GETREG_B32:
  case MF_OP_S_GETREG_B32_const: return as_unsigned(bits);
  default: return mf_opcode_is(opcode, MF_IS_SOPK) ? as_signed(bits) : as_either(bits);
  }
}

// Encodings that several processors share have bits that only some of them use.
static uint64_t cache_policy_bits(const mf_subtarget *subtarget, mf_opcode opcode, uint64_t bits) {
  enum { RETURNS = 1, SYSTEM_COHERENT = 1 << 4, NON_VOLATILE = 1 << 5 };
  if (subtarget->generation < 12 && !mf_has_feature(subtarget, MF_FEATURE_gfx90a_insts))
    bits &= ~(uint64_t)SYSTEM_COHERENT;
  if (!mf_has_feature(subtarget, MF_FEATURE_gfx1250_insts))
    bits &= ~(uint64_t)(NON_VOLATILE | MF_SCALE_OFFSET);
  // This one is part of the opcode, and MIR repeats it.
  if (mf_opcode_is(opcode, MF_IS_IsAtomicNoRet))
    return bits & ~(uint64_t)RETURNS;
  return mf_opcode_is(opcode, MF_IS_IsAtomicRet) ? bits | RETURNS : bits;
}

mf_field_range mf_range_of_field(const mf_subtarget *subtarget, mf_opcode opcode, mf_field field) {
  // The four modes of an index, and the three parameters of an attribute, have more bits than they use.
  if (opcode == MF_OP_S_SET_GPR_IDX_ON)
    return as_unsigned(0xf);
  if ((opcode == MF_OP_V_INTERP_MOV_F32 || opcode == MF_OP_V_INTERP_MOV_F32_e64) && field.index == 1)
    return as_unsigned(3);
  switch (mf_opcode_operand(opcode, field.index).name) {
  case MF_NAMED_offset: return offset_range(subtarget, opcode, field.bits);
  case MF_NAMED_simm16: return simm16_range(opcode, field.bits);
  case MF_NAMED_cpol: return as_unsigned(cache_policy_bits(subtarget, opcode, field.bits));
  case MF_NAMED_clamp:
    return flag_range(field.bits && (!mf_opcode_is(opcode, MF_IS_IntClamp) ||
                                     mf_has_feature(subtarget, MF_FEATURE_int_clamp_insts)));
  case MF_NAMED_gds: return flag_range(field.bits && mf_has_feature(subtarget, MF_FEATURE_gds));
  // llc sets this bit in every packed opcode, also where there are no halves to select.
  case MF_NAMED_src0_modifiers:
  case MF_NAMED_src1_modifiers:
  case MF_NAMED_src2_modifiers:
    return as_unsigned(field.bits | (mf_opcode_is(opcode, MF_IS_VOP3P) ? MF_MODIFIER_OP_SEL_HI : 0));
  // The first only tells llc of the buffer, and the second is implied from gfx11 on.
  case MF_NAMED_swz:
  case MF_NAMED_vm: return flag_range(true);
  case MF_NAMED_imm: return as_either(field.bits);
  default: return field.bits == 1 ? flag_range(true) : as_unsigned(field.bits);
  }
}

// Literals

static bool is_split_in_halves(const mf_subtarget *subtarget, mf_opcode opcode) {
  switch (opcode) {
  case MF_OP_S_MOV_B64_IMM_PSEUDO:
  case MF_OP_V_MOV_B64_PSEUDO:
  case MF_OP_V_ADD_U64_PSEUDO:
  case MF_OP_V_SUB_U64_PSEUDO: return true;
  case MF_OP_S_ADD_U64_PSEUDO:
  case MF_OP_S_SUB_U64_PSEUDO: return subtarget->generation < 12;
  default: return false;
  }
}

mf_literal_fit mf_fit_of_literal(const mf_subtarget *subtarget, mf_opcode opcode, unsigned index,
                                 int64_t number) {
  unsigned type = mf_opcode_operand(opcode, index).type;
  bool has_32_bits = number >= INT32_MIN && number <= UINT32_MAX;
  if (mf_operand_constant_bits(type) < 64)
    return has_32_bits ? MF_LITERAL_FITS : MF_LITERAL_TOO_WIDE;
  // Only the short encodings can be followed by 64 bits.
  if (mf_is_inline_constant(subtarget, number, type) || is_split_in_halves(subtarget, opcode) ||
      (mf_has_feature(subtarget, MF_FEATURE_64_bit_literals) && !mf_opcode_is(opcode, MF_IS_VOP3) &&
       !mf_opcode_is(opcode, MF_IS_VOP3P)))
    return MF_LITERAL_FITS;
  // The 32 bits are the high half of a double, and the low half of an integer.
  bool is_double = type == MF_OPERAND_TYPE_REG_IMM_FP64;
  if (is_double && !(uint32_t)number)
    return MF_LITERAL_FITS;
  if (!has_32_bits)
    return MF_LITERAL_TOO_WIDE;
  if (is_double)
    return MF_LITERAL_MAY_CHANGE;
  // Opcodes differ on whether they extend the sign. A move does not.
  bool is_move = opcode == MF_OP_S_MOV_B64 || opcode == MF_OP_S_MOV_B64_term || opcode == MF_OP_V_MOV_B64_e32;
  return number >= 0 && (is_move || number <= INT32_MAX) ? MF_LITERAL_FITS : MF_LITERAL_MAY_CHANGE;
}
