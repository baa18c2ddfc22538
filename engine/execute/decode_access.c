// Decodes loads, stores, atomics and exports. The name says what is moved, and the operands say where.
#include <stdlib.h>

#include "execute/decoder.h"
#include "target/operands.h"

mf_uop *mf_emit_access(mf_decoder *d, mf_uop uop) {
  mf_accesses accesses = mf_accesses_of(d->f, d->inst);
  for (uint32_t n = 0; n < accesses.count; n++) {
    uop.is_volatile |= (accesses.items[n].flags & MF_ACCESS_VOLATILE) != 0;
    uop.is_invariant |= accesses.items[n].flags & MF_ACCESS_INVARIANT ||
                        accesses.items[n].pointer.is_constant ||
                        accesses.items[n].address_space == MF_SPACE_CONSTANT ||
                        accesses.items[n].address_space == MF_SPACE_CONSTANT_32BIT;
  }
  return mf_add_uop(d, uop);
}

// Addresses

// Elsewhere, a physical register that is marked undef may still have lanes that count.
static mf_slot address_named(mf_decoder *d, mf_named name) {
  mf_slot slot = mf_slot_named(d, name);
  if (slot.count && mf_has_flag(d->f, mf_named_operand(d->f, d->inst, name), MF_UNDEF))
    slot.word = mf_new_words(d, slot.count, mf_is_vector(slot)).word;
  return slot;
}

static bool is_private(const mf_decoder *d) {
  mf_accesses accesses = mf_accesses_of(d->f, d->inst);
  mf_reg descriptor = mf_reg_of(d->f, mf_named_operand(d->f, d->inst, MF_NAMED_srsrc));
  const mf_value *address = mf_value_of(d->f, mf_named_operand(d->f, d->inst, MF_NAMED_vaddr));
  if (accesses.count)
    return accesses.items[0].address_space == MF_SPACE_PRIVATE;
  return address->kind == MF_VALUE_FRAME_INDEX || descriptor == mf_info_reg(d->f, "scratchRSrcReg");
}

static mf_uop locate_in_buffer(mf_decoder *d) {
  bool is_indexed = mf_stem_has(d, "_IDXEN") || mf_stem_has(d, "_BOTHEN");
  mf_uop uop = {.variety = mf_stem_has(d, "_ADDR64") ? MF_AT_BUFFER_64
                           : is_indexed              ? MF_AT_INDEXED_BUFFER
                                                     : MF_AT_BUFFER,
                .sources = {address_named(d, MF_NAMED_vaddr), address_named(d, MF_NAMED_srsrc),
                            mf_words_of(mf_slot_named(d, MF_NAMED_soffset), 0, 1)}};
  if (is_private(d)) {
    uop.variety = MF_AT_SCRATCH;
    uop.sources[MF_BASE] = MF_NO_SLOT;
  }
  return uop;
}

static mf_uop locate_by_pointer(mf_decoder *d) {
  mf_uop uop = {.variety = mf_stem_starts(d, "FLAT")     ? MF_AT_FLAT
                           : mf_stem_starts(d, "GLOBAL") ? MF_AT_GLOBAL
                                                         : MF_AT_SCRATCH,
                .sources = {address_named(d, MF_NAMED_vaddr), address_named(d, MF_NAMED_saddr)}};
  if (uop.variety == MF_AT_SCRATCH || uop.sources[MF_BASE].count)
    uop.sources[MF_ADDRESS] = mf_words_of(uop.sources[MF_ADDRESS], 0, 1);
  return uop;
}

// False if it is no access, or one to a place that has no model.
static bool locate(mf_decoder *d, mf_uop *uop) {
  int64_t offset = mf_number_named(d, MF_NAMED_offset);
  if (mf_opcode_is(d->opcode, MF_IS_SMRD)) {
    *uop = (mf_uop){
        .variety = mf_stem_starts(d, "S_BUFFER") ? MF_AT_BUFFER : MF_AT_GLOBAL,
        .lanes = MF_ON_SCALARS,
        .sources = {mf_words_of(mf_slot_named(d, MF_NAMED_soffset), 0, 1), address_named(d, MF_NAMED_sbase)}};
    uop->lanes = mf_is_vector(mf_slot_at(d, 0)) ? MF_ON_ACTIVE : MF_ON_SCALARS;
    offset *= d->f->subtarget.generation < 8 ? 4 : 1;
  } else if (mf_opcode_is(d->opcode, MF_IS_DS)) {
    *uop = (mf_uop){.variety = mf_number_named(d, MF_NAMED_gds) ? MF_AT_GDS : MF_AT_LDS,
                    .sources = {address_named(d, MF_NAMED_addr)}};
    offset &= UINT16_MAX;
  } else if (mf_opcode_is(d->opcode, MF_IS_FLAT)) {
    *uop = locate_by_pointer(d);
  } else if (mf_opcode_is(d->opcode, MF_IS_MUBUF) || mf_opcode_is(d->opcode, MF_IS_MTBUF)) {
    *uop = locate_in_buffer(d);
  } else {
    return false;
  }
  uop->offset = (int32_t)offset;
  return !(mf_number_named(d, MF_NAMED_cpol) & MF_SCALE_OFFSET) && !mf_stem_has(d, "ADDTID") &&
         !mf_stem_has(d, "_SRC2") && !mf_stem_has(d, "_TFE") && !mf_stem_has(d, "ASYNC") &&
         !mf_stem_starts(d, "S_SCRATCH") && !mf_stem_has(d, "MONITOR");
}

// Data

typedef struct {
  unsigned bytes;
  bool is_signed;
} element;

static element element_of(const mf_decoder *d) {
  static const struct {
    char part[sizeof "_DWORDX"];
    element element;
  } names[] = {{"_SBYTE", {1, true}},  {"BYTE", {1, false}},  {"_SSHORT", {2, true}}, {"SHORT", {2, false}},
               {"_B128", {16, false}}, {"_B96", {12, false}}, {"_B64", {8, false}},   {"_B32", {4, false}},
               {"_I16", {2, true}},    {"_U16", {2, false}},  {"_B16", {2, false}},   {"_I8", {1, true}},
               {"_U8", {1, false}},    {"_B8", {1, false}},   {"_DWORD", {4, false}}};
  const char *dwords = strstr(d->name->stem, "_DWORDX");
  if (dwords)
    return (element){4 * strtoul(dwords + strlen("_DWORDX"), NULL, 10), false};
  for (unsigned n = 0; n < MF_COUNT(names); n++)
    if (mf_stem_has(d, names[n].part))
      return names[n].element;
  return (element){0};
}

static mf_slot stored_data(mf_decoder *d) {
  mf_named name = mf_has_named(d, MF_NAMED_data0)      ? MF_NAMED_data0
                  : mf_has_named(d, MF_NAMED_sdata)    ? MF_NAMED_sdata
                  : mf_has_named(d, MF_NAMED_vdata_in) ? MF_NAMED_vdata_in
                                                       : MF_NAMED_vdata;
  return mf_slot_named(d, name);
}

static void emit_load(mf_decoder *d, mf_uop uop, element loaded, mf_slot result) {
  uop.kind = MF_UOP_LOAD;
  uop.bytes = loaded.bytes;
  uop.results[0] = loaded.bytes < 4 ? mf_temporary(d, 1, mf_is_vector(result)) : result;
  mf_emit_access(d, uop);
  if (loaded.bytes >= 4)
    return;
  mf_slot value = mf_bits_of_slot(uop.results[0], 0, 8 * loaded.bytes);
  value.flags |= loaded.is_signed ? MF_SLOT_SEXT : 0;
  if (mf_stem_has(d, "_D16") && !result.bits) {
    mf_emit_copy(d, result,
                 mf_slot_named(d, mf_has_named(d, MF_NAMED_vdst_in) ? MF_NAMED_vdst_in : MF_NAMED_vdata_in));
    result = mf_bits_of_slot(result, mf_stem_has(d, "_HI") ? 16 : 0, 16);
  }
  mf_emit_copy(d, result, value);
}

static void emit_store(mf_decoder *d, mf_uop uop, unsigned bytes, mf_slot data) {
  uop.kind = MF_UOP_STORE;
  uop.bytes = bytes;
  uop.sources[MF_DATA] = mf_stem_has(d, "_D16_HI") ? mf_bits_of_slot(data, 16, 16) : data;
  mf_emit_access(d, uop);
}

// DS_READ2 and DS_WRITE2, whose offsets count elements.
static void decode_pair(mf_decoder *d, mf_uop uop, element each) {
  unsigned words = each.bytes / 4;
  bool is_load = mf_stem_has(d, "READ");
  mf_slot both = mf_temporary(d, 2 * words, true);
  for (unsigned n = 0; n < 2; n++) {
    uop.offset = (int32_t)((mf_number_named(d, n ? MF_NAMED_offset1 : MF_NAMED_offset0) & 255) * each.bytes *
                           (mf_stem_has(d, "ST64") ? 64 : 1));
    if (is_load)
      emit_load(d, uop, each, mf_words_of(both, n * words, words));
    else
      emit_store(d, uop, each.bytes, mf_slot_named(d, n ? MF_NAMED_data1 : MF_NAMED_data0));
  }
  if (is_load)
    mf_emit_copy(d, mf_slot_at(d, 0), both);
}

// Each lane's data goes to its own place in LDS, from $m0 on. The offset counts on both sides.
static void decode_load_to_lds(mf_decoder *d, mf_uop uop, element loaded) {
  unsigned bytes = loaded.bytes < 4 ? 4 : loaded.bytes;
  mf_slot data = mf_temporary(d, bytes / 4, true);
  mf_slot address = mf_temporary(d, 1, true);
  mf_slot all = mf_constant_slot(d, UINT64_MAX);
  emit_load(d, uop, loaded, data);
  mf_emit_compute(d, MF_DO_V_MBCNT_LO_U32_B32, address, all, MF_NO_SLOT, MF_NO_SLOT);
  mf_emit_compute(d, MF_DO_V_MBCNT_HI_U32_B32, address, all, address, MF_NO_SLOT);
  mf_emit_compute(d, MF_DO_V_MAD_U32, address, address, mf_constant_slot(d, bytes == 4 ? 4 : 16), d->m0);
  emit_store(d, (mf_uop){.variety = MF_AT_LDS, .offset = uop.offset, .sources = {address}}, bytes, data);
}

// Atomics

static mf_meaning atomic_meaning(const mf_decoder *d) {
  // In the order of trial, with the rows for 32 and for 64 bits. The first letter of a type stands for it.
  static const struct {
    char part[sizeof "_SUB_CLAMP"], type;
    mf_meaning narrow, wide;
  } atomics[] = {
      {"PK_ADD", 'F', MF_DO_PK_ADD_F16, 0},
      {"PK_ADD", 0, MF_DO_PK_ADD_BF16, 0},
      {"ORDERED", 0, 0, 0},
      {"_GS_REG", 0, 0, 0},
      {"_FCMPSWAP", 0, MF_DO_CMPSWAP_F32, MF_DO_CMPSWAP_F64},
      {"_CMPS", 'F', MF_DO_CMPSWAP_F32, MF_DO_CMPSWAP_F64},
      {"_CMPS", 0, MF_DO_CMPSWAP_B32, MF_DO_CMPSWAP_B64},
      {"_SWAP", 0, MF_DO_SWAP_B32, MF_DO_SWAP_B64},
      {"_WRXCHG_", 0, MF_DO_SWAP_B32, MF_DO_SWAP_B64},
      {"_ADD", 'F', MF_DO_V_ADD_F32, MF_DO_V_ADD_F64},
      {"_ADD", 0, MF_DO_V_ADD_U32, MF_DO_V_ADD_U64},
      {"_COND_SUB", 0, MF_DO_COND_SUB_U32, 0},
      {"_SUB_CLAMP", 0, MF_DO_V_SUB_U32_clamp, 0},
      {"_CSUB", 0, MF_DO_V_SUB_U32_clamp, 0},
      {"_RSUB", 0, MF_DO_V_SUBREV_U32, MF_DO_V_SUBREV_U64},
      {"_SUB", 0, MF_DO_V_SUB_U32, MF_DO_V_SUB_U64},
      {"_FMIN", 0, MF_DO_V_MIN_F32, MF_DO_V_MIN_F64},
      {"_FMAX", 0, MF_DO_V_MAX_F32, MF_DO_V_MAX_F64},
      {"_MIN", 'F', MF_DO_V_MIN_F32, MF_DO_V_MIN_F64},
      {"_MAX", 'F', MF_DO_V_MAX_F32, MF_DO_V_MAX_F64},
      {"_SMIN", 0, MF_DO_V_MIN_I32, MF_DO_V_MIN_I64},
      {"_SMAX", 0, MF_DO_V_MAX_I32, MF_DO_V_MAX_I64},
      {"_MIN", 'I', MF_DO_V_MIN_I32, MF_DO_V_MIN_I64},
      {"_MAX", 'I', MF_DO_V_MAX_I32, MF_DO_V_MAX_I64},
      {"MIN", 0, MF_DO_V_MIN_U32, MF_DO_V_MIN_U64},
      {"MAX", 0, MF_DO_V_MAX_U32, MF_DO_V_MAX_U64},
      {"_AND", 0, MF_DO_V_AND_B32, MF_DO_V_AND_B64},
      {"_OR", 0, MF_DO_V_OR_B32, MF_DO_V_OR_B64},
      {"_XOR", 0, MF_DO_V_XOR_B32, MF_DO_V_XOR_B64},
      {"_MSKOR", 0, MF_DO_MSKOR_B32, MF_DO_MSKOR_B64},
      {"_INC", 0, MF_DO_INC_U32, MF_DO_INC_U64},
      {"_DEC", 0, MF_DO_DEC_U32, MF_DO_DEC_U64},
  };
  int type = mf_stem_has(d, "_F16") || mf_stem_has(d, "_F32") || mf_stem_has(d, "_F64") ? 'F'
             : mf_stem_has(d, "_I32") || mf_stem_has(d, "_I64")                         ? 'I'
                                                                                        : 0;
  bool is_wide = mf_stem_has(d, "_X2") || mf_stem_has(d, "B64") || mf_stem_has(d, "F64") ||
                 mf_stem_has(d, "U64") || mf_stem_has(d, "I64") ||
                 mf_opcode_is(d->opcode, MF_IS_ImageAtomicX2);
  for (unsigned n = 0; n < MF_COUNT(atomics); n++)
    if (mf_stem_has(d, atomics[n].part) && (!atomics[n].type || atomics[n].type == type))
      return is_wide ? atomics[n].wide : atomics[n].narrow;
  return MF_NO_MEANING;
}

bool mf_emit_atomic(mf_decoder *d, mf_uop uop, mf_slot data) {
  uop.kind = MF_UOP_ATOMIC;
  uop.meaning = atomic_meaning(d);
  uop.bytes = mf_number_bits(mf_meanings[uop.meaning].result) / 8;
  uop.results[0] = mf_opcode_def_count(d->opcode) ? mf_slot_at(d, 0) : MF_NO_SLOT;
  uop.sources[MF_DATA] = data;
  if (mf_has_named(d, MF_NAMED_data1)) {
    // Before gfx11, DS_CMPST has the value to compare with first.
    unsigned words = uop.bytes / 4;
    bool is_reversed = mf_stem_starts(d, "DS_CMPST_");
    uop.sources[MF_DATA] = mf_temporary(d, 2 * words, true);
    mf_emit_copy(d, mf_words_of(uop.sources[MF_DATA], is_reversed * words, words), data);
    mf_emit_copy(d, mf_words_of(uop.sources[MF_DATA], !is_reversed * words, words),
                 mf_slot_named(d, MF_NAMED_data1));
  }
  mf_emit_access(d, uop);
  return uop.meaning;
}

// Each channel of a target is a word that only its lane writes. A compressed export has two channels in each.
static void decode_export(mf_decoder *d) {
  bool is_compressed = mf_number_named(d, MF_NAMED_compr);
  for (unsigned n = 0; n < (is_compressed ? 2 : 4); n++)
    if (mf_number_named(d, MF_NAMED_en) & (is_compressed ? 3 << 2 * n : 1 << n)) {
      int32_t offset = (int32_t)(((mf_number_named(d, MF_NAMED_tgt) & 63) * 4 + n) * 4);
      emit_store(d, (mf_uop){.variety = MF_AT_EXPORT, .offset = offset}, 4, mf_slot_at(d, 1 + n));
    }
}

// A typed buffer converts its data by a format that only the descriptor may know. Here, the words go as they
// are.
static element formatted_element(mf_decoder *d) {
  return (element){4U * mf_slot_named(d, MF_NAMED_vdata).count, false};
}

bool mf_decode_access(mf_decoder *d) {
  mf_uop uop = {0};
  if (mf_opcode_is(d->opcode, MF_IS_EXP)) {
    decode_export(d);
    return true;
  }
  if (!locate(d, &uop))
    return false;
  bool is_load = mf_stem_has(d, "_LOAD") || mf_stem_has(d, "_READ");
  if (!is_load && !mf_stem_has(d, "_STORE") && !mf_stem_has(d, "_WRITE"))
    return mf_emit_atomic(d, uop, stored_data(d));
  element moved = mf_stem_has(d, "_FORMAT") ? formatted_element(d) : element_of(d);
  if (mf_stem_has(d, "_TR"))
    return is_load && mf_emit_transposing_load(d, uop);
  if (!moved.bytes || mf_stem_has(d, "_STORE_LDS") || (mf_stem_has(d, "_LDS") && mf_stem_has(d, "_FORMAT")))
    return false;
  if (mf_has_named(d, MF_NAMED_offset1))
    decode_pair(d, uop, moved);
  else if (mf_stem_has(d, "_LDS"))
    decode_load_to_lds(d, uop, moved);
  else if (is_load)
    emit_load(d, uop, moved, mf_slot_at(d, 0));
  else
    emit_store(d, uop, moved.bytes, stored_data(d));
  return true;
}
