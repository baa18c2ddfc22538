// Decodes copies, the pseudos that build registers from parts, spills, and indexed registers.
#include "execute/decoder.h"

// Until si-fix-sgpr-copies has run, the selection DAG's copies of $scc are lane masks.
static void emit_copy(mf_decoder *d, mf_operand to, mf_operand from) {
  const mf_function *f = d->f;
  bool is_mask = !(f->properties & MF_LEGALIZED) && f->properties & MF_SSA;
  mf_slot result = mf_slot_of(d, to);
  mf_slot source = mf_slot_of(d, from);
  if (mf_reg_of(f, to) == MF_REG_SCC) {
    mf_emit_compute(d, MF_DO_V_OR_B64, MF_NO_SLOT, source, MF_NO_SLOT, MF_NO_SLOT)->results[1] = d->scc;
  } else if (mf_reg_of(f, from) == MF_REG_SCC) {
    mf_slot value = mf_temporary(d, 2, false);
    mf_emit_compute(d, MF_DO_S_CSELECT_B64, value, mf_constant_slot(d, is_mask ? UINT64_MAX : 1), MF_NO_SLOT,
                    source);
    mf_emit_copy(d, result, value);
  } else {
    mf_emit_copy(d, result, source);
  }
}

static mf_slot part_at(mf_decoder *d, mf_slot whole, unsigned index) {
  mf_subreg subreg = mf_value_of(d->f, mf_operand_of(d->f, d->inst, index))->imm % MF_SUBREG_COUNT;
  return subreg ? mf_bits_of_slot(whole, mf_subreg_offset(subreg), mf_subreg_bits(subreg)) : whole;
}

static void emit_undefine(mf_decoder *d, mf_slot slot) {
  mf_add_uop(d, (mf_uop){.kind = MF_UOP_UNDEFINE, .results = {slot}});
}

// A spill slot is a register of its own, until the frame is laid out.
static void decode_spill(mf_decoder *d) {
  enum { LARGEST_REGISTER = 32 };
  mf_slot reg = mf_slot_at(d, 0);
  uint64_t *word = mf_map_slot(&d->spill_slots, mf_value_of(d->f, mf_operand_of(d->f, d->inst, 1))->spelling);
  if (!*word)
    *word = mf_new_words(d, LARGEST_REGISTER, mf_is_vector(reg)).word;
  mf_slot spilled = mf_words_of((mf_slot){*word, LARGEST_REGISTER, .flags = reg.flags & MF_SLOT_VECTOR},
                                mf_number_named(d, MF_NAMED_offset) / 4, reg.count);
  mf_uop *copy = mf_stem_has(d, "_SAVE") ? mf_emit_copy(d, spilled, reg) : mf_emit_copy(d, reg, spilled);
  copy->lanes = mf_stem_has(d, "_WWM") ? MF_ON_ALL : MF_ON_ACTIVE;
}

// Indexed registers

// `first` is the word of `registers` that index 0 names. It may lie outside.
static void emit_indexed(mf_decoder *d, bool is_write, mf_slot registers, int64_t first, mf_slot index,
                         mf_slot value) {
  mf_add_uop(d, (mf_uop){.kind = is_write ? MF_UOP_WRITE_INDEXED : MF_UOP_READ_INDEXED,
                         .offset = (int32_t)first,
                         .results = {is_write ? registers : value},
                         .sources = {is_write ? value : registers, index}});
}

// The instruction names one register, and lists the whole tuple among its implicit operands.
static bool decode_relative_move(mf_decoder *d, bool is_write, mf_slot index) {
  mf_slot named = mf_slot_at(d, !is_write);
  mf_reg reg = mf_reg_of(d->f, mf_operand_of(d->f, d->inst, !is_write));
  if (mf_is_virtual(reg)) {
    mf_subreg subreg = mf_value_of(d->f, mf_operand_of(d->f, d->inst, !is_write))->subreg;
    named.word = mf_slot_of_reg(d, reg).word + (subreg ? mf_subreg_offset(subreg) / 32 : 0);
  }
  MF_EACH_OPERAND (operand, d->f, d->inst) {
    mf_slot tuple = mf_slot_of_reg(d, mf_reg_of(d->f, operand));
    if (mf_has_flag(d->f, operand, MF_IMPLICIT) && named.word - tuple.word < tuple.count) {
      emit_indexed(d, is_write, tuple, named.word - tuple.word, index, mf_slot_at(d, is_write));
      return true;
    }
  }
  return false;
}

static bool decode_indexed(mf_decoder *d) {
  mf_slot result = mf_slot_at(d, 0);
  bool has_index = mf_stem_has(d, "GPR_IDX");
  if (mf_stem_starts(d, "SI_INDIRECT_SRC")) {
    emit_indexed(d, false, mf_slot_at(d, 1), mf_number_at(d, 3), mf_slot_at(d, 2), result);
  } else if (mf_stem_starts(d, "SI_INDIRECT_DST")) {
    mf_emit_copy(d, result, mf_slot_at(d, 1));
    emit_indexed(d, true, result, mf_number_at(d, 3), mf_slot_at(d, 2), mf_slot_at(d, 4));
  } else if (mf_stem_has(d, "_INDIRECT_REG_READ")) {
    mf_slot tuple = mf_slot_at(d, 1);
    emit_indexed(d, false, tuple, part_at(d, tuple, 3).word - tuple.word, mf_slot_at(d, 2), result);
  } else if (mf_stem_has(d, "_INDIRECT_REG_WRITE")) {
    mf_emit_copy(d, result, mf_slot_at(d, 1));
    emit_indexed(d, true, result, part_at(d, result, 3 + has_index).word - result.word,
                 has_index ? mf_slot_at(d, 3) : d->m0,
                 mf_words_of(mf_slot_at(d, 2), 0, mf_stem_has(d, "_B64") ? 2 : 1));
  } else if (mf_stem_has(d, "_MOVRELS_") || mf_stem_has(d, "_MOVRELD_")) {
    return mf_opcode_operand_count(d->opcode) == 2 && decode_relative_move(d, mf_stem_has(d, "RELD"), d->m0);
  } else {
    return false;
  }
  return true;
}

static void decode_swap(mf_decoder *d) {
  mf_slot first = mf_temporary(d, 1, true);
  mf_slot second = mf_temporary(d, 1, true);
  mf_emit_copy(d, first, mf_slot_at(d, 2));
  mf_emit_copy(d, second, mf_slot_at(d, 3));
  mf_emit_copy(d, mf_slot_at(d, 0), first);
  mf_emit_copy(d, mf_slot_at(d, 1), second);
}

// The other lanes are given their value when si-wqm has supplied the mask, or else at once.
static void decode_set_inactive(mf_decoder *d) {
  bool has_mask = d->strictness[d->inst] == MF_ON_ACTIVE;
  // si-wqm leaves the mask marked as undef.
  mf_slot mask = mf_slot_of_reg(d, mf_reg_of(d->f, mf_named_operand(d->f, d->inst, MF_NAMED_src2)));
  mf_uop *uop = mf_emit_compute(d, MF_DO_V_CNDMASK_B32, mf_slot_at(d, 0), mf_slot_named(d, MF_NAMED_src1),
                                mf_slot_named(d, MF_NAMED_src0), has_mask ? mask : d->exec);
  uop->lanes = MF_ON_ALL;
  d->x->sees_lanes = true;
}

bool mf_decode_move(mf_decoder *d) {
  const mf_function *f = d->f;
  mf_slot result = mf_slot_at(d, 0);
  switch (d->opcode) {
  case MF_OP_WQM: d->needs_quads = true; // fall through
  case MF_OP_COPY:
  case MF_OP_COPY_TO_REGCLASS:
  case MF_OP_ARITH_FENCE:
  case MF_OP_SOFT_WQM:
  case MF_OP_STRICT_WWM:
  case MF_OP_STRICT_WQM:
  case MF_OP_S_INVERSE_BALLOT_U32:
  case MF_OP_S_INVERSE_BALLOT_U64:
    emit_copy(d, mf_operand_of(f, d->inst, 0), mf_operand_of(f, d->inst, 1));
    break;
  case MF_OP_WWM_COPY: mf_emit_copy(d, result, mf_slot_at(d, 1))->lanes = MF_ON_ALL; break;
  case MF_OP_SI_INIT_M0: mf_emit_copy(d, d->m0, result); break;
  case MF_OP_IMPLICIT_DEF:
  case MF_OP_INIT_UNDEF: emit_undefine(d, result); break;
  case MF_OP_KILL:
    if (mf_is_virtual(mf_result_of(f, d->inst)) && mf_explicit_count(f, d->inst) == 2)
      mf_emit_copy(d, result, mf_slot_at(d, 1));
    break;
  case MF_OP_REG_SEQUENCE:
    for (unsigned index = 1; index + 1 < mf_explicit_count(f, d->inst); index += 2)
      mf_emit_copy(d, part_at(d, result, index + 1), mf_slot_at(d, index));
    break;
  case MF_OP_INSERT_SUBREG:
  case MF_OP_SUBREG_TO_REG:
    mf_emit_copy(d, result, mf_slot_at(d, 1));
    mf_emit_copy(d, part_at(d, result, 3), mf_slot_at(d, 2));
    break;
  case MF_OP_EXTRACT_SUBREG: mf_emit_copy(d, result, part_at(d, mf_slot_at(d, 1), 2)); break;
  case MF_OP_V_SWAP_B16:
  case MF_OP_V_SWAP_B32: decode_swap(d); break;
  case MF_OP_V_SET_INACTIVE_B32: decode_set_inactive(d); break;
  case MF_OP_S_SET_GPR_IDX_ON:
  case MF_OP_S_SET_GPR_IDX_IDX: mf_emit_copy(d, mf_bits_of_slot(d->m0, 0, 8), result); break;
  case MF_OP_S_SET_GPR_IDX_OFF: break;
  case MF_OP_V_MOV_B32_indirect_read: return decode_relative_move(d, false, mf_bits_of_slot(d->m0, 0, 8));
  case MF_OP_V_MOV_B32_indirect_write: return decode_relative_move(d, true, mf_bits_of_slot(d->m0, 0, 8));
  default:
    if (!mf_stem_starts(d, "SI_SPILL_") || d->opcode == MF_OP_SI_SPILL_S32_TO_VGPR)
      return decode_indexed(d);
    decode_spill(d);
  }
  return true;
}
