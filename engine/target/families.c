#include "target/families.h"

#include <stdio.h>

#include "support/scan.h"

// The words that follow V_ or V_PK_ in the names of operations that stay within their lane.
static const char lanewise_stems[] =
    "_ACCVGPR_ADD_ADD3_ADDC_ALIGNBIT_ALIGNBYTE_AND_ASHR_ASHRREV_BCNT_BFE_BFI_BFM_BFREV_BITOP3_CEIL_CMP"
    "_CMPS_CMPSX_CMPX_CNDMASK_COS_CUBEID_CUBEMA_CUBESC_CUBETC_CVT_DIV_DOT2_DOT2C_DOT4_DOT4C_DOT8_DOT8C_EXP"
    "_FFBH_FFBL_FLOOR_FMA_FMAAK_FMAC_FMAMK_FRACT_FREXP_LDEXP_LERP_LOG_LSHL_LSHLREV_LSHR_LSHRREV_MAC_MAD"
    "_MADAK_MADMK_MAX_MAX3_MAXIMUM_MAXIMUM3_MAXIMUMMINIMUM_MAXMIN_MED3_MIN_MIN3_MINIMUM_MINIMUM3"
    "_MINIMUMMAXIMUM_MINMAX_MOV_MQSAD_MSAD_MUL_MULLIT_NOT_OR_OR3_PACK_PERM_PRNG_QSAD_RCP_RNDNE_RSQ_SAD_SAT"
    "_SIN_SQRT_SUB_SUBB_SUBBREV_SUBREV_SWAP_TANH_TRIG_TRUNC_XAD_XNOR_XOR_XOR3_";

static bool is_lanewise_arithmetic(mf_text name) {
  if (!mf_text_starts(name, "V_"))
    return false;
  const char *before = name.start + strlen(mf_text_starts(name, "V_PK_") ? "V_PK" : "V");
  const char *after = strchr(before + 1, '_');
  return after && memmem(lanewise_stems, sizeof lanewise_stems, before, (size_t)(after + 1 - before));
}

// Each lane has its own scratch memory, which a flat address or a buffer may lead to.
static bool is_lanewise_load(mf_opcode opcode, mf_text name) {
  if (mf_opcode_is(opcode, MF_IS_MIMG) || mf_opcode_is(opcode, MF_IS_VIMAGE) ||
      mf_opcode_is(opcode, MF_IS_VSAMPLE))
    return true;
  return (mf_text_starts(name, "GLOBAL_LOAD_") || mf_text_starts(name, "DS_READ")) &&
         !mf_text_find(name, "_ADDTID");
}

static bool transposes(mf_opcode opcode, mf_text name) {
  return mf_opcode_is(opcode, MF_IS_mayLoad) && mf_text_find(name, "_TR");
}

bool mf_opcode_crosses_lanes(mf_opcode opcode) {
  switch (opcode) {
  case MF_OP_SI_LIVE_MASK:
  case MF_OP_SI_PS_LIVE:
  case MF_OP_SOFT_WQM:
  case MF_OP_STRICT_WQM:
  case MF_OP_STRICT_WWM:
  case MF_OP_WQM: return true;
  default: break;
  }
  // LLVM's tables leave many of these without isConvergent. V_CVT_SCALE takes its scales from other lanes.
  mf_text name = mf_target_name(MF_NAMES_OPCODE, opcode);
  return mf_opcode_is(opcode, MF_IS_isConvergent) || mf_opcode_is(opcode, MF_IS_WQM) ||
         mf_opcode_is(opcode, MF_IS_DPP) || mf_opcode_is(opcode, MF_IS_VINTERP) ||
         mf_opcode_is(opcode, MF_IS_IsWMMA) || mf_opcode_is(opcode, MF_IS_IsSWMMAC) ||
         mf_is_lds_transfer(opcode) || transposes(opcode, name) || mf_text_starts(name, "V_PERMLANE") ||
         mf_text_starts(name, "V_CVT_SCALE_") || mf_text_starts(name, "WAVE_REDUCE");
}

bool mf_opcode_is_lanewise(mf_opcode opcode) {
  switch (opcode) {
  case MF_OP_AV_MOV_B32_IMM_PSEUDO:
  case MF_OP_AV_MOV_B64_IMM_PSEUDO:
  case MF_OP_COPY:
  case MF_OP_EXTRACT_SUBREG:
  case MF_OP_FPTRUNC_ROUND_F16_F32_PSEUDO:
  case MF_OP_FPTRUNC_ROUND_F32_F64_PSEUDO:
  case MF_OP_IMPLICIT_DEF:
  case MF_OP_INSERT_SUBREG:
  case MF_OP_KILL:
  case MF_OP_PHI:
  case MF_OP_REG_SEQUENCE:
  case MF_OP_SUBREG_TO_REG:
  // These are copies, once si-wqm has chosen the lanes that compute their sources.
  case MF_OP_SOFT_WQM:
  case MF_OP_STRICT_WQM:
  case MF_OP_STRICT_WWM:
  case MF_OP_WQM: return true;
  default: break;
  }
  if (mf_opcode_is(opcode, MF_IS_mayStore) || mf_opcode_is(opcode, MF_IS_hasSideEffects) ||
      mf_opcode_is(opcode, MF_IS_IsNeverUniform) || mf_opcode_crosses_lanes(opcode))
    return false;
  mf_text name = mf_target_name(MF_NAMES_OPCODE, opcode);
  return mf_opcode_is(opcode, MF_IS_mayLoad) ? is_lanewise_load(opcode, name) : is_lanewise_arithmetic(name);
}

// LLVM has no map for it, but the two names differ in just this word.
mf_opcode mf_opcode_without_nsa(mf_opcode opcode) {
  const char *name = mf_target_string(MF_NAMES_OPCODE, opcode);
  const char *word = strstr(name, "_nsa_");
  if (!word)
    return 0;
  char other[128];
  int length = snprintf(other, sizeof other, "%.*s%s", (int)(word - name), name, word + strlen("_nsa"));
  return length < (int)sizeof other ? (mf_opcode)mf_target_find(MF_NAMES_OPCODE, mf_text_of(other)) : 0;
}
