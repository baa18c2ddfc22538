// Decodes what passes only carry along, such as samples and matrix products. Each is an uninterpreted
// function of exactly the words and lanes that it reads.
#include "execute/decoder.h"

// Registers side by side, so that it does not matter how the encoding spreads them over operands.
typedef struct {
  mf_slot parts[16];
  unsigned count, words;
  bool has_vector;
} gathering;

static void gather(gathering *g, mf_slot slot) {
  if (slot.count && g->count < MF_COUNT(g->parts)) {
    g->parts[g->count++] = slot;
    g->words += slot.count;
    g->has_vector |= mf_is_vector(slot);
  }
}

static mf_slot joined(mf_decoder *d, const gathering *g) {
  if (g->count < 2)
    return g->parts[0];
  mf_slot whole = mf_temporary(d, g->words, g->has_vector);
  for (unsigned n = 0, at = 0; n < g->count; at += g->parts[n++].count)
    mf_emit_copy(d, mf_words_of(whole, at, g->parts[n].count), g->parts[n])->lanes = MF_ON_ALL;
  return whole;
}

// The operation, without the sizes of its operands, and with the numbers that change its result.
static uint32_t name_of(mf_decoder *d, const char *operation_end) {
  static const mf_named controls[] = {MF_NAMED_dim,
                                      MF_NAMED_unorm,
                                      MF_NAMED_da,
                                      MF_NAMED_a16,
                                      MF_NAMED_d16,
                                      MF_NAMED_cbsz,
                                      MF_NAMED_abid,
                                      MF_NAMED_blgp,
                                      MF_NAMED_clamp,
                                      MF_NAMED_src0_modifiers,
                                      MF_NAMED_src1_modifiers,
                                      MF_NAMED_src2_modifiers,
                                      MF_NAMED_index_key_8bit,
                                      MF_NAMED_index_key_16bit};
  uint64_t name =
      mf_text_hash(operation_end ? mf_text_between(d->name->stem, operation_end) : mf_text_of(d->name->stem));
  d->x->uninterpreted |= mf_lane_bit(name % 64) | mf_lane_bit(name / 64 % 64);
  for (unsigned n = 0; n < MF_COUNT(controls); n++) {
    int64_t value = mf_number_named(d, controls[n]);
    name = mf_mix(name + (value < 0 ? 1 : value));
  }
  return (uint32_t)name;
}

static void emit_function(mf_decoder *d, mf_reach reach, uint32_t name, mf_slot result, mf_slot a, mf_slot b,
                          mf_slot c) {
  d->x->needs_whole_wave |= reach == MF_OF_WAVE;
  mf_add_uop(d, (mf_uop){.kind = MF_UOP_UNINTERPRETED,
                         .variety = reach,
                         .number = name,
                         .results = {result},
                         .sources = {a, b, c}});
}

// Texels are cells of memory, at a hash of the descriptor and the coordinates.
static bool decode_texel_access(mf_decoder *d, mf_slot coordinates, mf_slot descriptors, mf_slot data) {
  mf_slot address = mf_temporary(d, 2, true);
  mf_uop uop = {.variety = MF_AT_IMAGE, .bytes = 4, .sources = {address}};
  emit_function(d, MF_OF_ADDRESS, 0, address, coordinates, descriptors, MF_NO_SLOT);
  if (mf_opcode_is(d->opcode, MF_IS_ImageAtomic))
    return mf_emit_atomic(d, uop, data);
  uop.kind = mf_opcode_is(d->opcode, MF_IS_ImageStore) ? MF_UOP_STORE : MF_UOP_LOAD;
  int64_t channels = mf_number_named(d, MF_NAMED_dmask) & 15;
  for (unsigned word = 0; channels && word < data.count; channels &= channels - 1, word++) {
    uop.offset = 4 * __builtin_ctzll(channels);
    *(uop.kind == MF_UOP_STORE ? &uop.sources[MF_DATA] : &uop.results[0]) = mf_words_of(data, word, 1);
    mf_emit_access(d, uop);
  }
  return true;
}

static bool decode_image(mf_decoder *d) {
  gathering coordinates = {0};
  gathering descriptors = {0};
  for (unsigned index = 0; index < mf_opcode_operand_count(d->opcode); index++) {
    const char *name = mf_target_string(MF_NAMES_NAMED, mf_opcode_operand(d->opcode, index).name);
    if (!strncmp(name, "vaddr", strlen("vaddr")))
      gather(&coordinates, mf_slot_at(d, index));
    else if (strstr(name, "rsrc") || strstr(name, "samp"))
      gather(&descriptors, mf_slot_at(d, index));
  }
  if (mf_number_named(d, MF_NAMED_tfe) || mf_number_named(d, MF_NAMED_lwe) ||
      mf_opcode_is(d->opcode, MF_IS_ImageBVH) ||
      !(mf_opcode_def_count(d->opcode) || mf_opcode_is(d->opcode, MF_IS_mayStore)))
    return false;
  mf_slot address = joined(d, &coordinates);
  mf_slot resources = joined(d, &descriptors);
  mf_slot data = mf_slot_at(d, mf_opcode_is(d->opcode, MF_IS_ImageAtomic) && mf_opcode_def_count(d->opcode));
  if (mf_stem_starts(d, "IMAGE_LOAD") || mf_opcode_is(d->opcode, MF_IS_mayStore))
    return decode_texel_access(d, address, resources, data);
  bool needs_quad = mf_opcode_is(d->opcode, MF_IS_WQM);
  uint32_t name = name_of(d, strstr(d->name->stem, "_V"));
  mf_slot channels = mf_temporary(d, 4, true);
  int64_t mask = mf_number_named(d, MF_NAMED_dmask) & 15;
  if (mf_opcode_is(d->opcode, MF_IS_Gather4)) {
    name += mask;
    mask = 15;
  }
  d->needs_quads |= needs_quad;
  emit_function(d, needs_quad ? MF_OF_QUAD : MF_OF_LANE, name, channels, address, resources, MF_NO_SLOT);
  for (unsigned word = 0; mask && word < data.count; mask &= mask - 1, word++)
    mf_emit_copy(d, mf_words_of(data, word, 1), mf_words_of(channels, __builtin_ctzll(mask), 1));
  return true;
}

// A lane's result depends on the factors of all lanes, and on its own addend.
static void decode_matrix_product(mf_decoder *d) {
  gathering others = {0};
  mf_slot addend = MF_NO_SLOT;
  mf_slot result = mf_slot_at(d, 0);
  for (unsigned index = 1; index < mf_opcode_operand_count(d->opcode); index++) {
    mf_operand_desc desc = mf_opcode_operand(d->opcode, index);
    if (desc.tied_to == 0 || (desc.name == MF_NAMED_src2 && !mf_has_named(d, MF_NAMED_srcTiedDef)))
      addend = mf_slot_at(d, index);
    else if (desc.is_register && desc.name != MF_NAMED_src0)
      gather(&others, mf_slot_at(d, index));
  }
  // A constant stands for each word of the addend.
  if (d->x->words.items[addend.word].is_constant) {
    mf_slot constant = mf_words_of(addend, 0, mf_opcode_is(d->opcode, MF_IS_IsDGEMM) ? 2 : 1);
    addend = mf_temporary(d, result.count, true);
    for (unsigned word = 0; constant.count && word < addend.count; word += constant.count)
      mf_emit_copy(d, mf_words_of(addend, word, constant.count), constant);
  }
  emit_function(d, MF_OF_WAVE, name_of(d, NULL), result, mf_slot_named(d, MF_NAMED_src0), joined(d, &others),
                addend);
}

bool mf_emit_transposing_load(mf_decoder *d, mf_uop uop) {
  mf_slot result = mf_slot_at(d, 0);
  uop.kind = MF_UOP_LOAD;
  uop.bytes = 4 * result.count;
  uop.results[0] = mf_temporary(d, result.count, true);
  uop.results[0].flags |= MF_SLOT_VIRTUAL;
  mf_emit_access(d, uop);
  emit_function(d, MF_OF_WAVE, name_of(d, NULL), result, uop.results[0], MF_NO_SLOT, MF_NO_SLOT);
  return true;
}

bool mf_decode_uninterpreted(mf_decoder *d) {
  if (mf_opcode_info_of(d->opcode)->image)
    return decode_image(d);
  if (!mf_stem_has(d, "MFMA") && !mf_stem_has(d, "WMMA"))
    return false;
  decode_matrix_product(d);
  return true;
}
