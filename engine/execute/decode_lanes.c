// Decodes what moves values between lanes, and the interpolation of pixels, which does too.
#include "execute/decoder.h"
#include "target/operands.h"

static mf_slot emit_shuffle(mf_decoder *d, mf_shuffle shuffle, mf_slot source, mf_slot picker,
                            uint32_t pattern, int32_t controls) {
  mf_slot shuffled = source;
  shuffled.word = mf_temporary(d, source.count, true).word;
  shuffled.flags |= MF_SLOT_VECTOR;
  mf_add_uop(d, (mf_uop){.kind = MF_UOP_SHUFFLE,
                         .variety = shuffle,
                         .number = pattern,
                         .offset = controls,
                         .results = {shuffled},
                         .sources = {source, picker}});
  return shuffled;
}

// Every row and bank is written.
enum { UNMASKED = 0xff };

mf_slot mf_emit_dpp(mf_decoder *d, mf_slot source) {
  enum { DPP8_FETCH_INACTIVE = 0xea, LAST_QUAD_PERMUTATION = 0xff };
  int64_t fetch = mf_number_named(d, MF_NAMED_fi);
  int32_t controls = fetch == 1 || fetch == DPP8_FETCH_INACTIVE ? MF_FETCH_INACTIVE : 0;
  bool is_dpp8 = mf_has_named(d, MF_NAMED_dpp8);
  uint32_t pattern = mf_number_named(d, is_dpp8 ? MF_NAMED_dpp8 : MF_NAMED_dpp_ctrl);
  d->x->sees_lanes |= is_dpp8 || pattern > LAST_QUAD_PERMUTATION;
  if (is_dpp8)
    return emit_shuffle(d, MF_DPP8, source, MF_NO_SLOT, pattern, controls | MF_BOUND_CTRL | UNMASKED);
  controls |= (int32_t)((mf_number_named(d, MF_NAMED_row_mask) & 15) << 4 |
                        (mf_number_named(d, MF_NAMED_bank_mask) & 15));
  return emit_shuffle(d, MF_DPP, source, MF_NO_SLOT, pattern,
                      controls | (mf_number_named(d, MF_NAMED_bound_ctrl) ? MF_BOUND_CTRL : 0));
}

// The two controls stand where op_sel would.
static void decode_row_permutation(mf_decoder *d) {
  mf_slot picker = mf_slot_named(d, MF_NAMED_src1);
  if (!mf_stem_has(d, "_VAR")) {
    picker = mf_temporary(d, 2, false);
    mf_emit_copy(d, mf_words_of(picker, 0, 1), mf_slot_named(d, MF_NAMED_src1));
    mf_emit_copy(d, mf_words_of(picker, 1, 1), mf_slot_named(d, MF_NAMED_src2));
  }
  int32_t controls =
      UNMASKED | (mf_number_named(d, MF_NAMED_src0_modifiers) & MF_MODIFIER_OP_SEL ? MF_FETCH_INACTIVE : 0) |
      (mf_number_named(d, MF_NAMED_src1_modifiers) & MF_MODIFIER_OP_SEL ? MF_BOUND_CTRL : 0);
  mf_slot value = emit_shuffle(d, mf_stem_has(d, "X16") ? MF_OTHER_ROW : MF_ROW,
                               mf_slot_named(d, MF_NAMED_src0), picker, 0, controls);
  mf_emit_copy(d, mf_slot_at(d, 0), mf_slot_named(d, MF_NAMED_vdst_in));
  mf_emit_copy(d, mf_slot_at(d, 0), value)->lanes = MF_ON_SHUFFLED;
}

// The upper rows of the first register change places with the lower rows of the second.
static void decode_row_swap(mf_decoder *d, unsigned distance) {
  mf_slot upper = mf_constant_slot(d, distance == 32 ? 0xffffffff00000000U : 0xffff0000ffff0000U);
  mf_slot first = mf_slot_at(d, 2);
  mf_slot second = mf_slot_at(d, 3);
  int32_t controls = UNMASKED | MF_BOUND_CTRL | MF_FETCH_INACTIVE;
  mf_slot from_first = emit_shuffle(d, MF_XOR, first, MF_NO_SLOT, distance, controls);
  mf_slot from_second = emit_shuffle(d, MF_XOR, second, MF_NO_SLOT, distance, controls);
  mf_emit_compute(d, MF_DO_V_CNDMASK_B32, from_first, from_first, second, upper);
  mf_emit_compute(d, MF_DO_V_CNDMASK_B32, mf_slot_at(d, 0), first, from_second, upper);
  mf_emit_copy(d, mf_slot_at(d, 1), from_first);
}

static void emit_whole_shuffle(mf_decoder *d, mf_shuffle shuffle, mf_slot source, mf_slot picker,
                               uint32_t pattern, int32_t controls) {
  mf_emit_copy(d, mf_slot_at(d, 0),
               emit_shuffle(d, shuffle, source, picker, pattern, controls | UNMASKED | MF_BOUND_CTRL));
}

static void emit_lane_write(mf_decoder *d) {
  mf_emit_copy(d, mf_slot_at(d, 0), mf_slot_at(d, 3))->lanes = MF_ON_ALL;
  mf_add_uop(d, (mf_uop){.kind = MF_UOP_WRITE_LANE,
                         .results = {mf_slot_at(d, 0)},
                         .sources = {mf_slot_at(d, 1), mf_slot_at(d, 2)}});
}

// Interpolation. The three parameters of an attribute are an uninterpreted function of it and of $m0.

enum { P10, P20, P0 };

static mf_slot emit_parameter(mf_decoder *d, unsigned attribute_index, unsigned which, mf_lane_choice lanes) {
  mf_slot value = mf_temporary(d, 1, true);
  uint32_t name = (mf_number_at(d, attribute_index) * 4 + mf_number_at(d, attribute_index + 1)) * 4 + which;
  mf_add_uop(d, (mf_uop){.kind = MF_UOP_UNINTERPRETED,
                         .lanes = lanes,
                         .number = name,
                         .results = {value},
                         .sources = {d->m0}});
  return value;
}

// The first three lanes of each quad get P0, P10 and P20.
static void decode_parameter_load(mf_decoder *d) {
  mf_slot value = emit_parameter(d, 1, P0, MF_ON_QUADS);
  for (unsigned which = P10; which <= P20; which++) {
    mf_slot other = emit_parameter(d, 1, which, MF_ON_QUADS);
    mf_emit_compute(d, MF_DO_V_CNDMASK_B32, value, value, other,
                    mf_constant_slot(d, 0x2222222222222222U << which))
        ->lanes = MF_ON_QUADS;
  }
  mf_emit_copy(d, mf_slot_at(d, 0), value)->lanes = MF_ON_QUADS;
}

static mf_slot source_of_interpolation(mf_decoder *d, unsigned n, int lane_in_quad) {
  mf_slot source = mf_slot_at(d, 2 + 2 * n);
  if (lane_in_quad >= 0) {
    // The load wrote whole quads, so their inactive lanes have a value.
    source.flags &= ~MF_SLOT_VIRTUAL;
    source = emit_shuffle(d, MF_DPP, source, MF_NO_SLOT, 0x55 * lane_in_quad, UNMASKED | MF_FETCH_INACTIVE);
  }
  source.flags |= mf_number_at(d, 1 + 2 * n) & MF_MODIFIER_NEG ? MF_SLOT_NEG : 0;
  return source;
}

static void decode_interpolation_in_registers(mf_decoder *d, bool is_first_step) {
  mf_slot slope = source_of_interpolation(d, 0, is_first_step ? 1 : 2);
  mf_slot start = source_of_interpolation(d, 2, is_first_step ? 0 : -1);
  mf_slot result = mf_slot_at(d, 0);
  mf_emit_compute(d, MF_DO_V_FMA_F32, result, slope, source_of_interpolation(d, 1, -1), start);
  if (mf_number_named(d, MF_NAMED_clamp))
    mf_emit_compute(d, MF_DO_CLAMP_F32, result, result, MF_NO_SLOT, MF_NO_SLOT);
}

static bool decode_interpolation(mf_decoder *d) {
  switch (d->opcode) {
  case MF_OP_V_INTERP_P1_F32:
  case MF_OP_V_INTERP_P1_F32_16bank: {
    mf_slot slope = emit_parameter(d, 2, P10, MF_ON_ACTIVE);
    mf_emit_compute(d, MF_DO_V_FMA_F32, mf_slot_at(d, 0), slope, mf_slot_at(d, 1),
                    emit_parameter(d, 2, P0, MF_ON_ACTIVE));
    break;
  }
  case MF_OP_V_INTERP_P2_F32:
    mf_emit_compute(d, MF_DO_V_FMA_F32, mf_slot_at(d, 0), emit_parameter(d, 3, P20, MF_ON_ACTIVE),
                    mf_slot_at(d, 2), mf_slot_at(d, 1));
    break;
  case MF_OP_V_INTERP_MOV_F32:
    mf_emit_copy(d, mf_slot_at(d, 0), emit_parameter(d, 2, mf_number_at(d, 1) & 3, MF_ON_ACTIVE));
    break;
  case MF_OP_LDS_PARAM_LOAD:
  case MF_OP_DS_PARAM_LOAD: decode_parameter_load(d); break;
  case MF_OP_V_INTERP_P10_F32_inreg: decode_interpolation_in_registers(d, true); break;
  case MF_OP_V_INTERP_P2_F32_inreg: decode_interpolation_in_registers(d, false); break;
  default: return false;
  }
  return true;
}

bool mf_decode_across_lanes(mf_decoder *d) {
  uint32_t offset = mf_number_named(d, MF_NAMED_offset);
  if (mf_stem_is(d, "V_READFIRSTLANE_B32") || mf_stem_is(d, "V_READLANE_B32") ||
      mf_stem_is(d, "SI_RESTORE_S32_FROM_VGPR")) {
    mf_slot source = mf_slot_at(d, 1);
    source.flags &= d->opcode == MF_OP_SI_RESTORE_S32_FROM_VGPR ? ~MF_SLOT_VIRTUAL : UINT8_MAX;
    mf_add_uop(d, (mf_uop){.kind = MF_UOP_READ_LANE,
                           .results = {mf_slot_at(d, 0)},
                           .sources = {source, mf_stem_has(d, "FIRST") ? MF_NO_SLOT : mf_slot_at(d, 2)}});
  } else if (mf_stem_is(d, "V_WRITELANE_B32") || mf_stem_is(d, "SI_SPILL_S32_TO_VGPR")) {
    emit_lane_write(d);
  } else if (mf_stem_is(d, "V_PERMLANE16_SWAP_B32") || mf_stem_is(d, "V_PERMLANE32_SWAP_B32")) {
    decode_row_swap(d, mf_stem_has(d, "E32") ? 32 : 16);
  } else if (mf_stem_starts(d, "V_PERMLANE16") || mf_stem_starts(d, "V_PERMLANEX16")) {
    decode_row_permutation(d);
  } else if (mf_stem_is(d, "V_PERMLANE64_B32")) {
    emit_whole_shuffle(d, MF_XOR, mf_slot_at(d, 1), MF_NO_SLOT, d->x->wave_size - 32, MF_FETCH_INACTIVE);
  } else if (mf_stem_is(d, "DS_SWIZZLE_B32") && offset < 0xc000) {
    emit_whole_shuffle(d, MF_SWIZZLE, mf_slot_at(d, 1), MF_NO_SLOT, offset, 0);
  } else if (mf_stem_starts(d, "DS_BPERMUTE") || mf_stem_is(d, "DS_PERMUTE_B32")) {
    emit_whole_shuffle(d, mf_stem_has(d, "BPERMUTE") ? MF_GATHER : MF_SCATTER,
                       mf_slot_named(d, MF_NAMED_data0), mf_slot_named(d, MF_NAMED_addr), offset,
                       mf_stem_has(d, "_FI") ? MF_FETCH_INACTIVE : 0);
  } else {
    return decode_interpolation(d);
  }
  d->x->sees_lanes |= !mf_stem_starts(d, "SI_");
  return true;
}
