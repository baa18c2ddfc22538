# The vector instruction that does for each lane what a scalar instruction does for the wave.

# On every processor that has the scalar one.
table same_sources {
  S_AND_B32            => V_AND_B32_e64,
  S_OR_B32             => V_OR_B32_e64,
  S_XOR_B32            => V_XOR_B32_e64,
  S_NOT_B32            => V_NOT_B32_e32,
  S_BREV_B32           => V_BFREV_B32_e32,
  S_BFM_B32            => V_BFM_B32_e64,
  S_FF1_I32_B32        => V_FFBL_B32_e32,
  S_FLBIT_I32_B32      => V_FFBH_U32_e32,
  S_FLBIT_I32          => V_FFBH_I32_e64,

  S_MIN_I32            => V_MIN_I32_e64,
  S_MIN_U32            => V_MIN_U32_e64,
  S_MAX_I32            => V_MAX_I32_e64,
  S_MAX_U32            => V_MAX_U32_e64,
  S_MUL_I32            => V_MUL_LO_U32_e64,
  S_MUL_HI_I32         => V_MUL_HI_I32_e64,
  S_MUL_HI_U32         => V_MUL_HI_U32_e64,
  S_ADD_U64_PSEUDO     => V_ADD_U64_PSEUDO,
  S_SUB_U64_PSEUDO     => V_SUB_U64_PSEUDO,

  S_ADD_F32            => V_ADD_F32_e64,
  S_SUB_F32            => V_SUB_F32_e64,
  S_MUL_F32            => V_MUL_F32_e64,
  S_MIN_F32            => V_MIN_F32_e64,
  S_MAX_F32            => V_MAX_F32_e64,
  S_MINIMUM_F32        => V_MINIMUM_F32_e64,
  S_MAXIMUM_F32        => V_MAXIMUM_F32_e64,
  S_FMAC_F32           => V_FMAC_F32_e64,
  S_FMAMK_F32          => V_FMAMK_F32,
  S_FMAAK_F32          => V_FMAAK_F32,
  S_CEIL_F32           => V_CEIL_F32_e64,
  S_FLOOR_F32          => V_FLOOR_F32_e64,
  S_TRUNC_F32          => V_TRUNC_F32_e64,
  S_RNDNE_F32          => V_RNDNE_F32_e64,
  S_CVT_F32_I32        => V_CVT_F32_I32_e64,
  S_CVT_F32_U32        => V_CVT_F32_U32_e64,
  S_CVT_I32_F32        => V_CVT_I32_F32_e64,
  S_CVT_U32_F32        => V_CVT_U32_F32_e64,
  S_CVT_PK_RTZ_F16_F32 => V_CVT_PKRTZ_F16_F32_e64
}

# From gfx9 on.
table sum_without_carry {
  S_ADD_I32 => V_ADD_U32_e64,
  S_SUB_I32 => V_SUB_U32_e64
}

# The carries of the short forms are in $vcc, and those of the long forms in any lane mask.
table sum_through_vcc {
  S_ADD_U32 | S_ADD_I32 => V_ADD_CO_U32_e32,
  S_SUB_U32 | S_SUB_I32 => V_SUB_CO_U32_e32,
  S_ADDC_U32            => V_ADDC_U32_e32,
  S_SUBB_U32            => V_SUBB_U32_e32
}

table sum_through_mask {
  S_ADD_U32 | S_ADD_I32 | S_UADDO_PSEUDO => V_ADD_CO_U32_e64,
  S_SUB_U32 | S_SUB_I32 | S_USUBO_PSEUDO => V_SUB_CO_U32_e64,
  S_ADDC_U32 | S_ADD_CO_PSEUDO           => V_ADDC_U32_e64,
  S_SUBB_U32 | S_SUB_CO_PSEUDO           => V_SUBB_U32_e64
}

# Up to gfx7. Later processors have only the shifts that take the count first.
table old_shift {
  S_LSHL_B32 => V_LSHL_B32_e32,
  S_LSHR_B32 => V_LSHR_B32_e32,
  S_ASHR_I32 => V_ASHR_I32_e32,
  S_LSHL_B64 => V_LSHL_B64_e64,
  S_LSHR_B64 => V_LSHR_B64_e64,
  S_ASHR_I64 => V_ASHR_I64_e64
}

table reversed_shift {
  S_LSHL_B32 => V_LSHLREV_B32_e64,
  S_LSHR_B32 => V_LSHRREV_B32_e64,
  S_ASHR_I32 => V_ASHRREV_I32_e64,
  S_LSHL_B64 => V_LSHLREV_B64_e64,
  S_LSHR_B64 => V_LSHRREV_B64_e64,
  S_ASHR_I64 => V_ASHRREV_I64_e64
}

# These write a lane mask in place of $scc.
table comparison {
  S_CMP_EQ_I32  => V_CMP_EQ_I32_e64,
  S_CMP_LG_I32  => V_CMP_NE_I32_e64,
  S_CMP_GT_I32  => V_CMP_GT_I32_e64,
  S_CMP_GE_I32  => V_CMP_GE_I32_e64,
  S_CMP_LT_I32  => V_CMP_LT_I32_e64,
  S_CMP_LE_I32  => V_CMP_LE_I32_e64,
  S_CMP_EQ_U32  => V_CMP_EQ_U32_e64,
  S_CMP_LG_U32  => V_CMP_NE_U32_e64,
  S_CMP_GT_U32  => V_CMP_GT_U32_e64,
  S_CMP_GE_U32  => V_CMP_GE_U32_e64,
  S_CMP_LT_U32  => V_CMP_LT_U32_e64,
  S_CMP_LE_U32  => V_CMP_LE_U32_e64,
  S_CMP_EQ_U64  => V_CMP_EQ_U64_e64,
  S_CMP_LG_U64  => V_CMP_NE_U64_e64,

  S_CMP_LT_F32  => V_CMP_LT_F32_e64,
  S_CMP_EQ_F32  => V_CMP_EQ_F32_e64,
  S_CMP_LE_F32  => V_CMP_LE_F32_e64,
  S_CMP_GT_F32  => V_CMP_GT_F32_e64,
  S_CMP_LG_F32  => V_CMP_LG_F32_e64,
  S_CMP_GE_F32  => V_CMP_GE_F32_e64,
  S_CMP_O_F32   => V_CMP_O_F32_e64,
  S_CMP_U_F32   => V_CMP_U_F32_e64,
  S_CMP_NGE_F32 => V_CMP_NGE_F32_e64,
  S_CMP_NLG_F32 => V_CMP_NLG_F32_e64,
  S_CMP_NGT_F32 => V_CMP_NGT_F32_e64,
  S_CMP_NLE_F32 => V_CMP_NLE_F32_e64,
  S_CMP_NEQ_F32 => V_CMP_NEQ_F32_e64,
  S_CMP_NLT_F32 => V_CMP_NLT_F32_e64
}

# The vector unit runs these for the scalar unit, on one lane.
table transcendental {
  V_S_EXP_F32_e64  => V_EXP_F32_e64,
  V_S_LOG_F32_e64  => V_LOG_F32_e64,
  V_S_RCP_F32_e64  => V_RCP_F32_e64,
  V_S_RSQ_F32_e64  => V_RSQ_F32_e64,
  V_S_SQRT_F32_e64 => V_SQRT_F32_e64
}

# With true16, a 16-bit value has a register of its own size. Without, it is the low half of a VGPR.
table true16_form {
  S_ADD_F16        => V_ADD_F16_t16_e64,
  S_SUB_F16        => V_SUB_F16_t16_e64,
  S_MUL_F16        => V_MUL_F16_t16_e64,
  S_MIN_F16        => V_MIN_F16_t16_e64,
  S_MAX_F16        => V_MAX_F16_t16_e64,
  S_MINIMUM_F16    => V_MINIMUM_F16_t16_e64,
  S_MAXIMUM_F16    => V_MAXIMUM_F16_t16_e64,
  S_FMAC_F16       => V_FMAC_F16_t16_e64,
  S_CEIL_F16       => V_CEIL_F16_t16_e64,
  S_FLOOR_F16      => V_FLOOR_F16_t16_e64,
  S_TRUNC_F16      => V_TRUNC_F16_t16_e64,
  S_RNDNE_F16      => V_RNDNE_F16_t16_e64,
  S_CVT_F32_F16    => V_CVT_F32_F16_t16_e64,
  S_CVT_F16_F32    => V_CVT_F16_F32_t16_e64,

  S_CMP_LT_F16     => V_CMP_LT_F16_t16_e64,
  S_CMP_EQ_F16     => V_CMP_EQ_F16_t16_e64,
  S_CMP_LE_F16     => V_CMP_LE_F16_t16_e64,
  S_CMP_GT_F16     => V_CMP_GT_F16_t16_e64,
  S_CMP_LG_F16     => V_CMP_LG_F16_t16_e64,
  S_CMP_GE_F16     => V_CMP_GE_F16_t16_e64,
  S_CMP_O_F16      => V_CMP_O_F16_t16_e64,
  S_CMP_U_F16      => V_CMP_U_F16_t16_e64,
  S_CMP_NGE_F16    => V_CMP_NGE_F16_t16_e64,
  S_CMP_NLG_F16    => V_CMP_NLG_F16_t16_e64,
  S_CMP_NGT_F16    => V_CMP_NGT_F16_t16_e64,
  S_CMP_NLE_F16    => V_CMP_NLE_F16_t16_e64,
  S_CMP_NEQ_F16    => V_CMP_NEQ_F16_t16_e64,
  S_CMP_NLT_F16    => V_CMP_NLT_F16_t16_e64,

  V_S_EXP_F16_e64  => V_EXP_F16_t16_e64,
  V_S_LOG_F16_e64  => V_LOG_F16_t16_e64,
  V_S_RCP_F16_e64  => V_RCP_F16_t16_e64,
  V_S_RSQ_F16_e64  => V_RSQ_F16_t16_e64,
  V_S_SQRT_F16_e64 => V_SQRT_F16_t16_e64
}

table fake16_form {
  S_ADD_F16        => V_ADD_F16_fake16_e64,
  S_SUB_F16        => V_SUB_F16_fake16_e64,
  S_MUL_F16        => V_MUL_F16_fake16_e64,
  S_MIN_F16        => V_MIN_F16_fake16_e64,
  S_MAX_F16        => V_MAX_F16_fake16_e64,
  S_MINIMUM_F16    => V_MINIMUM_F16_fake16_e64,
  S_MAXIMUM_F16    => V_MAXIMUM_F16_fake16_e64,
  S_FMAC_F16       => V_FMAC_F16_fake16_e64,
  S_CEIL_F16       => V_CEIL_F16_fake16_e64,
  S_FLOOR_F16      => V_FLOOR_F16_fake16_e64,
  S_TRUNC_F16      => V_TRUNC_F16_fake16_e64,
  S_RNDNE_F16      => V_RNDNE_F16_fake16_e64,
  S_CVT_F32_F16    => V_CVT_F32_F16_fake16_e64,
  S_CVT_F16_F32    => V_CVT_F16_F32_fake16_e64,

  S_CMP_LT_F16     => V_CMP_LT_F16_fake16_e64,
  S_CMP_EQ_F16     => V_CMP_EQ_F16_fake16_e64,
  S_CMP_LE_F16     => V_CMP_LE_F16_fake16_e64,
  S_CMP_GT_F16     => V_CMP_GT_F16_fake16_e64,
  S_CMP_LG_F16     => V_CMP_LG_F16_fake16_e64,
  S_CMP_GE_F16     => V_CMP_GE_F16_fake16_e64,
  S_CMP_O_F16      => V_CMP_O_F16_fake16_e64,
  S_CMP_U_F16      => V_CMP_U_F16_fake16_e64,
  S_CMP_NGE_F16    => V_CMP_NGE_F16_fake16_e64,
  S_CMP_NLG_F16    => V_CMP_NLG_F16_fake16_e64,
  S_CMP_NGT_F16    => V_CMP_NGT_F16_fake16_e64,
  S_CMP_NLE_F16    => V_CMP_NLE_F16_fake16_e64,
  S_CMP_NEQ_F16    => V_CMP_NEQ_F16_fake16_e64,
  S_CMP_NLT_F16    => V_CMP_NLT_F16_fake16_e64,

  V_S_EXP_F16_e64  => V_EXP_F16_fake16_e64,
  V_S_LOG_F16_e64  => V_LOG_F16_fake16_e64,
  V_S_RCP_F16_e64  => V_RCP_F16_fake16_e64,
  V_S_RSQ_F16_e64  => V_RSQ_F16_fake16_e64,
  V_S_SQRT_F16_e64 => V_SQRT_F16_fake16_e64
}

def true16 = func.feature("true16") and func.feature("real-true16")
def half_float_form(op: opcode) = if true16 then true16_form(op) else fake16_form(op)

# The one that takes the same sources in the same order.
def vector_form(op: opcode) =
  same_sources(op) or comparison(op) or transcendental(op) or half_float_form(op)
  or (if func.feature("add-no-carry-insts") then sum_without_carry(op))
  or (if func.generation < 8 then old_shift(op))
  or (if op is S_XNOR_B32 and func.feature("dl-insts") then V_XNOR_B32_e64)
  or (if op is S_MUL_U64 and func.feature("gfx1250-insts") then V_MUL_U64_e64)

def reversed_form(op: opcode) =
  if op is S_LSHL_B64 and func.generation >= 12 then V_LSHLREV_B64_pseudo_e64 else reversed_shift(op)

# Tests

test "the vector shift takes its count first" gfx1100 in fix-sgpr-copies {
  - %1:sreg_32 = COPY %0:vgpr_32
  - %2 = S_LSHL_B32 %1, 4
  + %3 = V_LSHLREV_B32_e64 4, %0
  + S_ENDPGM 0, implicit %3
}
