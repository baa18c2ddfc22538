#include "target/families.h"

#include <stdlib.h>

#include "support/scan.h"

// What follows V_ or V_PK_ in the name of an operation that stays within its lane. In the order of strcmp.
static const char lanewise_stems[][16] = {"ACCVGPR",
                                          "ADD",
                                          "ADD3",
                                          "ADDC",
                                          "ALIGNBIT",
                                          "ALIGNBYTE",
                                          "AND",
                                          "ASHR",
                                          "ASHRREV",
                                          "BCNT",
                                          "BFE",
                                          "BFI",
                                          "BFM",
                                          "BFREV",
                                          "BITOP3",
                                          "CEIL",
                                          "CMP",
                                          "CMPS",
                                          "CMPSX",
                                          "CMPX",
                                          "CNDMASK",
                                          "COS",
                                          "CUBEID",
                                          "CUBEMA",
                                          "CUBESC",
                                          "CUBETC",
                                          "CVT",
                                          "DIV",
                                          "DOT2",
                                          "DOT2C",
                                          "DOT4",
                                          "DOT4C",
                                          "DOT8",
                                          "DOT8C",
                                          "EXP",
                                          "FFBH",
                                          "FFBL",
                                          "FLOOR",
                                          "FMA",
                                          "FMAAK",
                                          "FMAC",
                                          "FMAMK",
                                          "FRACT",
                                          "FREXP",
                                          "LDEXP",
                                          "LERP",
                                          "LOG",
                                          "LSHL",
                                          "LSHLREV",
                                          "LSHR",
                                          "LSHRREV",
                                          "MAC",
                                          "MAD",
                                          "MADAK",
                                          "MADMK",
                                          "MAX",
                                          "MAX3",
                                          "MAXIMUM",
                                          "MAXIMUM3",
                                          "MAXIMUMMINIMUM",
                                          "MAXMIN",
                                          "MED3",
                                          "MIN",
                                          "MIN3",
                                          "MINIMUM",
                                          "MINIMUM3",
                                          "MINIMUMMAXIMUM",
                                          "MINMAX",
                                          "MOV",
                                          "MQSAD",
                                          "MSAD",
                                          "MUL",
                                          "MULLIT",
                                          "NOT",
                                          "OR",
                                          "OR3",
                                          "PACK",
                                          "PERM",
                                          "PRNG",
                                          "QSAD",
                                          "RCP",
                                          "RNDNE",
                                          "RSQ",
                                          "SAD",
                                          "SAT",
                                          "SIN",
                                          "SQRT",
                                          "SUB",
                                          "SUBB",
                                          "SUBBREV",
                                          "SUBREV",
                                          "SWAP",
                                          "TANH",
                                          "TRIG",
                                          "TRUNC",
                                          "XAD",
                                          "XNOR",
                                          "XOR",
                                          "XOR3"};

static int compare_stem(const void *key, const void *stem) {
  const mf_text *text = key;
  int order = strncmp(text->start, stem, text->length);
  return order ? order : -((const char *)stem)[text->length];
}

static bool is_lanewise_arithmetic(mf_text name) {
  if (!mf_text_starts(name, "V_"))
    return false;
  mf_text stem = mf_text_before(mf_text_after(name, mf_text_starts(name, "V_PK_") ? "V_PK_" : "V_"), "_");
  return bsearch(&stem, lanewise_stems, MF_COUNT(lanewise_stems), sizeof *lanewise_stems, compare_stem);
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
