#include "execute/meanings.h"

#include <stdio.h>

// The column of meanings.def that says how undefined bits spread.
enum { ALL = 0, UPWARD = MF_SPOILS_UPWARD, HALVES = MF_SPOILS_HALVES, a = 1, b = 2, c = 4 };
#define BITS(sources) (sources)

const mf_meaning_info mf_meanings[] = {
    {"", 0, {0}, 0, false},
#define ROW(name, D, A, B, C, E, spoils, has_carry, ...)                                                     \
  {#name, MF_AS_##D, {MF_AS_##A, MF_AS_##B, MF_AS_##C, MF_AS_##E}, spoils, has_carry},
#include "execute/meanings.def"
};

// Opcodes that compute the same as another. The addend of a MAC or a DOT…C is its third source too.
static const char synonyms[][2][sizeof mf_meanings->name] = {
    {"S_ADD_U32", "V_ADD_CO_U32"},
    {"S_SUB_U32", "V_SUB_CO_U32"},
    {"S_UADDO", "V_ADD_CO_U32"},
    {"S_USUBO", "V_SUB_CO_U32"},
    {"S_ADDK_I32", "S_ADD_I32"},
    {"S_MULK_I32", "V_MUL_LO_U32"},
    {"S_MOVK_I32", "V_MOV_B32"},
    {"S_MUL_I32", "V_MUL_LO_U32"},
    {"S_CMOV_B32", "S_CSELECT_B32"},
    {"S_CMOV_B64", "S_CSELECT_B64"},
    {"S_CMOVK_I32", "S_CSELECT_B32"},
    {"S_FLBIT_I32", "S_FLBIT_I32_I32"},
    {"S_MUL_U64_U32", "V_MUL_LO_U64"},
    {"S_MUL_I64_I32", "V_MUL_LO_U64"},
    {"V_MUL_U64", "V_MUL_LO_U64"},
    {"V_MUL_LO_I32", "V_MUL_LO_U32"},
    {"V_ADD_I32", "V_ADD_U32"},
    {"V_SUB_I32", "V_SUB_U32"},
    {"V_ADD_I16", "V_ADD_U16"},
    {"V_SUB_I16", "V_SUB_U16"},
    {"V_MAD_I16", "V_MAD_U16"},
    {"V_CVT_I32_I16", "S_SEXT_I32_I16"},
    {"V_BFREV_B32", "S_BREV_B32"},
    {"V_FFBL_B32", "S_FF1_I32_B32"},
    {"V_FFBH_U32", "S_FLBIT_I32_B32"},
    {"V_FFBH_I32", "S_FLBIT_I32_I32"},
    {"V_ACCVGPR_READ_B32", "V_MOV_B32"},
    {"V_ACCVGPR_WRITE_B32", "V_MOV_B32"},
    {"V_ACCVGPR_MOV_B32", "V_MOV_B32"},
    {"V_RCP_IFLAG_F32", "V_RCP_F32"},
    {"V_MAC_F16", "V_MAD_F16"},
    {"V_MAC_F32", "V_MAD_F32"},
    {"V_MADAK_F16", "V_MAD_F16"},
    {"V_MADAK_F32", "V_MAD_F32"},
    {"V_MADMK_F16", "V_MAD_F16"},
    {"V_MADMK_F32", "V_MAD_F32"},
    {"V_FMAC_F16", "V_FMA_F16"},
    {"V_FMAC_F32", "V_FMA_F32"},
    {"V_FMAAK_F16", "V_FMA_F16"},
    {"V_FMAAK_F32", "V_FMA_F32"},
    {"V_FMAMK_F16", "V_FMA_F16"},
    {"V_FMAMK_F32", "V_FMA_F32"},
    {"V_FMAAK_F64", "V_FMA_F64"},
    {"V_FMAMK_F64", "V_FMA_F64"},
    {"V_FMAC_F64", "V_FMA_F64"},
    {"V_CVT_PK_RTZ_F16_F32", "V_CVT_PKRTZ_F16_F32"},
    {"V_MAC_LEGACY_F32", "V_MAD_LEGACY_F32"},
    {"V_FMAC_LEGACY_F32", "V_FMA_LEGACY_F32"},
    {"V_DOT2C_F32_F16", "V_DOT2_F32_F16"},
    {"V_DOT2C_I32_I16", "V_DOT2_I32_I16"},
    {"V_DOT4C_I32_I8", "V_DOT4_I32_I8"},
    {"V_DOT8C_I32_I4", "V_DOT8_I32_I4"},
};

static mf_meaning find_row(const char *name) {
  for (unsigned n = 0; n < MF_COUNT(synonyms); n++)
    if (!strcmp(name, synonyms[n][0]))
      name = synonyms[n][1];
  for (mf_meaning meaning = 1; meaning < MF_MEANING_COUNT; meaning++)
    if (!strcmp(name, mf_meanings[meaning].name))
      return meaning;
  return MF_NO_MEANING;
}

mf_meaning mf_find_meaning(const char *name) {
  static const char twins[][sizeof "V_PK_"] = {"S_", "V_S_", "V_PK_", "AV_"};
  mf_meaning meaning = find_row(name);
  for (unsigned n = 0; !meaning && n < MF_COUNT(twins); n++) {
    char twin[sizeof mf_meanings->name];
    if (mf_text_starts(mf_text_of(name), twins[n]) &&
        snprintf(twin, sizeof twin, "V_%s", name + strlen(twins[n])) < (int)sizeof twin)
      meaning = find_row(twin);
  }
  return meaning;
}
