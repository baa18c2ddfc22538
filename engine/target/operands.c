#include "target/operands.h"

// The bits of 0.5, 1, 2 and 4, which are inline with either sign, and of 1/(2π).
typedef struct {
  uint64_t sign, magnitudes[4], inverse_two_pi;
} float_format;

static const float_format half = {0x8000, {0x3800, 0x3c00, 0x4000, 0x4400}, 0x3118};
static const float_format brain_float = {0x8000, {0x3f00, 0x3f80, 0x4000, 0x4080}, 0x3e22};
static const float_format single = {0x80000000, {0x3f000000, 0x3f800000, 0x40000000, 0x40800000}, 0x3e22f983};
static const float_format double_float = {
    0x8000000000000000,
    {0x3fe0000000000000, 0x3ff0000000000000, 0x4000000000000000, 0x4010000000000000},
    0x3fc45f306dc9c882};

static bool is_small(int64_t number) { return number >= -16 && number <= 64; }

static bool is_inline_float(const mf_subtarget *subtarget, uint64_t bits, const float_format *format) {
  for (size_t at = 0; at < MF_COUNT(format->magnitudes); at++)
    if ((bits & ~format->sign) == format->magnitudes[at])
      return true;
  return bits == format->inverse_two_pi && mf_has_feature(subtarget, MF_FEATURE_inv_2pi_inline_imm);
}

static bool is_inline_dword(const mf_subtarget *subtarget, int64_t number, const float_format *format) {
  return is_small((int32_t)number) || is_inline_float(subtarget, (uint32_t)number, format);
}

static bool is_inline_half(const mf_subtarget *subtarget, int64_t number, const float_format *format) {
  return number >= INT16_MIN && number <= UINT16_MAX && mf_has_feature(subtarget, MF_FEATURE_16_bit_insts) &&
         (is_small((int16_t)number) || is_inline_float(subtarget, (uint16_t)number, format));
}

// From gfx11 on, V_PK_FMAC_F16 may repeat an inline constant in both halves.
static bool is_inline_splat(const mf_subtarget *subtarget, int64_t number) {
  if (subtarget->generation < 11)
    return is_inline_dword(subtarget, number, &half);
  return is_small((int32_t)number) || ((uint16_t)number == (uint16_t)(number >> 16) &&
                                       is_inline_dword(subtarget, (uint16_t)number, &half));
}

unsigned mf_operand_constant_bits(unsigned type) {
  switch (type) {
  case MF_OPERAND_TYPE_REG_IMM_INT16:
  case MF_OPERAND_TYPE_REG_IMM_BF16:
  case MF_OPERAND_TYPE_REG_IMM_FP16:
  case MF_OPERAND_TYPE_REG_INLINE_C_INT16:
  case MF_OPERAND_TYPE_REG_INLINE_C_BF16:
  case MF_OPERAND_TYPE_REG_INLINE_C_FP16:
  case MF_OPERAND_TYPE_KIMM16: return 16;
  case MF_OPERAND_TYPE_REG_IMM_INT64:
  case MF_OPERAND_TYPE_REG_IMM_FP64:
  case MF_OPERAND_TYPE_REG_IMM_V2INT32:
  case MF_OPERAND_TYPE_REG_IMM_V2FP32:
  case MF_OPERAND_TYPE_REG_INLINE_C_INT64:
  case MF_OPERAND_TYPE_REG_INLINE_C_FP64:
  case MF_OPERAND_TYPE_REG_INLINE_AC_FP64:
  case MF_OPERAND_TYPE_INLINE_C_AV64_PSEUDO:
  case MF_OPERAND_TYPE_KIMM64: return 64;
  default: return 32;
  }
}

bool mf_is_inline_constant(const mf_subtarget *subtarget, int64_t number, unsigned type) {
  switch (type) {
  case MF_OPERAND_TYPE_REG_IMM_INT16:
  case MF_OPERAND_TYPE_REG_INLINE_C_INT16: return is_small(number);
  case MF_OPERAND_TYPE_REG_IMM_FP16:
  case MF_OPERAND_TYPE_REG_INLINE_C_FP16: return is_inline_half(subtarget, number, &half);
  case MF_OPERAND_TYPE_REG_IMM_BF16:
  case MF_OPERAND_TYPE_REG_INLINE_C_BF16: return is_inline_half(subtarget, number, &brain_float);
  case MF_OPERAND_TYPE_REG_IMM_V2FP16:
  case MF_OPERAND_TYPE_REG_INLINE_C_V2FP16: return is_inline_dword(subtarget, number, &half);
  case MF_OPERAND_TYPE_REG_IMM_V2BF16:
  case MF_OPERAND_TYPE_REG_INLINE_C_V2BF16: return is_inline_dword(subtarget, number, &brain_float);
  case MF_OPERAND_TYPE_REG_IMM_V2FP16_SPLAT: return is_inline_splat(subtarget, number);
  case MF_OPERAND_TYPE_REG_IMM_V2INT32:
  case MF_OPERAND_TYPE_REG_IMM_V2FP32: return is_inline_dword(subtarget, number, &single);
  case MF_OPERAND_TYPE_INLINE_C_AV64_PSEUDO:
    return is_inline_dword(subtarget, number, &single) && is_inline_dword(subtarget, number >> 32, &single);
  case MF_OPERAND_TYPE_REG_IMM_NOINLINE_V2FP16:
  case MF_OPERAND_TYPE_KIMM16:
  case MF_OPERAND_TYPE_KIMM32:
  case MF_OPERAND_TYPE_KIMM64: return false;
  default: break;
  }
  if (!mf_operand_is_source(type))
    return true;
  if (mf_operand_constant_bits(type) == 64)
    return is_small(number) || is_inline_float(subtarget, (uint64_t)number, &double_float);
  return is_inline_dword(subtarget, number, &single);
}

unsigned mf_constant_bus_limit(const mf_subtarget *subtarget, mf_opcode opcode) {
  switch (opcode) {
  case MF_OP_V_LSHLREV_B64_e64:
  case MF_OP_V_LSHL_B64_e64:
  case MF_OP_V_LSHRREV_B64_e64:
  case MF_OP_V_LSHR_B64_e64:
  case MF_OP_V_ASHRREV_I64_e64:
  case MF_OP_V_ASHR_I64_e64: return 1;
  default: return subtarget->generation < 10 ? 1 : 2;
  }
}

bool mf_reg_takes_constant_bus(mf_reg reg, bool is_implicit) {
  if (is_implicit)
    return reg == MF_REG_M0 || reg == MF_REG_VCC || reg == MF_REG_VCC_LO || reg == MF_REG_VCC_HI ||
           reg == MF_REG_FLAT_SCR;
  return reg != MF_REG_SGPR_NULL && reg != MF_REG_SGPR_NULL64 &&
         (mf_class_contains(MF_CLASS_SReg_32, reg) || mf_class_contains(MF_CLASS_SReg_64, reg));
}
