// Reading and writing the words of a wave.
#include "execute/wave.h"

static bool is_vector_word(const mf_wave *w, uint32_t word) {
  if (word >= MF_PHYSICAL_WORDS)
    return w->x->words.items[word].is_vector;
  return word - mf_word_of_reg(MF_REG_VGPR0) < 1024 || word - mf_word_of_reg(MF_REG_AGPR0) < 256;
}

// A word that is no constant and no input holds rubbish, which is the same for the same input.
__attribute__((noinline)) void mf_prepare_word(mf_wave *w, uint32_t word) {
  uint32_t *row = w->planes[MF_VALUES][word];
  const mf_word_info *info = &w->x->words.items[word];
  bool is_input = word < MF_PHYSICAL_WORDS && w->abi->registers[word].is_defined && !info->is_constant;
  bool is_vector = is_vector_word(w, word);
  uint32_t kept = word == w->scc_word ? 1 : UINT32_MAX;
  w->is_ready[word] = true;
  if (w->is_careful)
    mf_fill_row(w->planes[MF_UNDEFINED][word], info->is_constant || is_input ? 0 : UINT32_MAX, w->size);
  if (info->is_constant) {
    mf_fill_row(row, info->value, w->size);
    w->is_constant[word] = true;
  } else if (!is_input) {
    uint32_t own = mf_hash_pair(w->launch.input->seed, word);
    MF_EACH_GROUP (lane, w->size)
      MF_GROUP(row, lane) = ((MF_CONST_GROUP(w->rubbish, lane) & -(uint32_t)is_vector) + own) & kept;
  } else {
    mf_spot spot = mf_register_spot(word, 0);
    if (is_vector)
      spot = mf_input_vector(&w->launch, word, w->watched_lane, row);
    else
      mf_fill_row(row, mf_input_word(&w->launch, spot, 0) & kept, w->size);
    if (w->options.records_tape && !w->writers[word].entry)
      mf_record_input(w, word, spot, row[w->watched_lane]);
  }
}

static uint32_t sign_of_part(mf_slot slot) { return slot.flags & MF_SLOT_SEXT ? 1U << (slot.bits - 1) : 0; }

const uint32_t *mf_extract(const mf_wave *w, const uint32_t *row, mf_slot slot, mf_lane_row spare) {
  const uint32_t mask = mf_low_bits(slot.bits);
  const uint32_t sign = sign_of_part(slot);
  MF_EACH_GROUP (lane, w->size)
    MF_GROUP(spare, lane) = ((MF_CONST_GROUP(row, lane) >> slot.shift & mask) ^ sign) - sign;
  return spare;
}

static mf_scalar common_value(const mf_wave *w, const uint32_t *values, const uint32_t *undefined,
                              uint64_t lanes) {
  mf_scalar common = {values[mf_lowest_lane(lanes)], undefined ? undefined[mf_lowest_lane(lanes)] : 0};
  if (w->is_careful)
    MF_EACH_WORD_BIT (lane, lanes)
      common.undefined |= values[lane] != common.bits || (undefined && undefined[lane]) ? UINT32_MAX : 0;
  return common;
}

mf_scalar mf_read_scalar(mf_wave *w, mf_slot slot) {
  if (!w->is_careful && !slot.bits && !mf_is_vector(slot))
    return (mf_scalar){
        mf_pair(*mf_read_word(w, slot, 1, MF_VALUES, NULL), *mf_read_word(w, slot, 0, MF_VALUES, NULL)), 0};
  mf_scalar whole = {0};
  for (unsigned index = 0; index < 2 && index < slot.count; index++) {
    mf_lane_row spare[2];
    const uint32_t *values = mf_read_word(w, slot, index, MF_VALUES, spare[0]);
    const uint32_t *undefined = w->is_careful ? mf_read_word(w, slot, index, MF_UNDEFINED, spare[1]) : NULL;
    mf_scalar part = slot.flags & MF_SLOT_VECTOR ? common_value(w, values, undefined, w->exec)
                                                 : (mf_scalar){*values, undefined ? *undefined : 0};
    whole.bits |= part.bits << 32 * index;
    whole.undefined |= part.undefined << 32 * index;
  }
  return whole;
}

// The word as it is with these values in the slot's part of it.
static const uint32_t *inserted(const mf_wave *w, const uint32_t *row, mf_slot slot, const uint32_t *values,
                                mf_plane plane, mf_lane_row spare) {
  const uint32_t mask = mf_low_bits(slot.bits);
  const uint32_t sign = sign_of_part(slot);
  const uint32_t kept = slot.flags & MF_SLOT_KEEP ? ~(mask << slot.shift) : 0;
  const uint32_t spoilt = plane == MF_UNDEFINED && slot.flags & MF_SLOT_SPOIL ? kept : 0;
  MF_EACH_GROUP (lane, w->size)
    MF_GROUP(spare, lane) = (((MF_CONST_GROUP(values, lane) & mask) ^ sign) - sign) << slot.shift |
                            (MF_CONST_GROUP(row, lane) & kept) | spoilt;
  return spare;
}

// NOLINTBEGIN(clang-analyzer-core.*): it cannot see that a wave has lanes, so that rows get filled
static void write_scalar_word(mf_wave *w, mf_slot slot, unsigned index, mf_scalar value) {
  uint32_t word = slot.word + index;
  if (slot.bits || slot.flags & MF_SLOT_BOOLEANS) {
    uint32_t mask = slot.bits ? mf_low_bits(slot.bits) << slot.shift : w->exec >> 32 * index;
    mf_scalar old = mf_read_scalar(w, (mf_slot){.word = word, .count = 1});
    value = (mf_scalar){(value.bits << slot.shift & mask) | (old.bits & ~mask),
                        (value.undefined << slot.shift & mask) | (old.undefined & ~mask)};
  }
  w->is_ready[word] = true;
  mf_fill_row(w->planes[MF_VALUES][word], value.bits, w->size);
  if (word - w->exec_word < w->size / 32) {
    unsigned shift = 32 * (word - w->exec_word);
    w->exec = (w->exec & ~((uint64_t)UINT32_MAX << shift)) | (uint64_t)(uint32_t)value.bits << shift;
    w->witness = mf_witness_among(w, w->exec);
    if ((uint32_t)value.undefined)
      mf_stop_as_undefined(w, "the mask of active lanes is undefined");
    value.undefined = 0;
  }
  if (w->is_careful)
    mf_fill_row(w->planes[MF_UNDEFINED][word], value.undefined, w->size);
}

// NOLINTEND(clang-analyzer-core.*)

static void write_scalar(mf_wave *w, mf_slot slot, mf_scalar value) {
  for (unsigned index = 0; index < 2 && index < slot.count; index++)
    write_scalar_word(w, slot, index, (mf_scalar){value.bits >> 32 * index, value.undefined >> 32 * index});
}

MF_VECTORIZED(void, mf_write_scalar, write_scalar, w->has_avx2, (mf_wave * w, mf_slot slot, mf_scalar value),
              (w, slot, value))

static void write_any_word(mf_wave *w, mf_slot slot, unsigned index, const uint32_t *values,
                           const uint32_t *undefined, uint64_t lanes) {
  if (!(slot.flags & MF_SLOT_VECTOR)) {
    write_scalar_word(w, slot, index, common_value(w, values, undefined, lanes));
    return;
  }
  uint32_t word = slot.word + index;
  if (!w->is_ready[word] && !slot.bits && (word >= MF_PHYSICAL_WORDS || lanes == w->all_lanes)) {
    // As mf_write_word leaves it, so that a careful run sees the same bits as a plain one.
    mf_prepare_word(w, word);
    memcpy(w->planes[MF_VALUES][word], w->rubbish, w->size * sizeof *w->rubbish);
  }
  for (mf_plane plane = MF_VALUES; plane <= (w->is_careful ? MF_UNDEFINED : MF_VALUES); plane++) {
    mf_lane_row spare;
    uint32_t *row = mf_row_of_word(w, word, plane);
    const uint32_t *from = plane == MF_VALUES ? values
                           : undefined        ? undefined
                                              : mf_row_of_word(w, MF_WORD_ZERO, MF_VALUES);
    mf_blend_row(row, slot.bits ? inserted(w, row, slot, from, plane, spare) : from, row, mf_spread(w, lanes),
                 w->size);
  }
}

MF_VECTORIZED(void, mf_write_any_word, write_any_word, w->has_avx2,
              (mf_wave * w, mf_slot slot, unsigned index, const uint32_t *values, const uint32_t *undefined,
               uint64_t lanes),
              (w, slot, index, values, undefined, lanes))

// A vector that is copied to the class vreg_1 gives each lane's bit.
__attribute__((noinline)) static void copy_to_booleans(mf_wave *w, mf_slot to, mf_slot from) {
  mf_lane_row spare;
  mf_scalar mask = {0};
  MF_EACH_WORD_BIT (lane, w->exec) {
    mask.bits |= (uint64_t)(mf_read_word(w, from, 0, MF_VALUES, spare)[lane] != 0) << lane;
    mask.undefined |= (uint64_t)(w->is_careful && mf_read_word(w, from, 0, MF_UNDEFINED, spare)[lane])
                      << lane;
  }
  mf_write_scalar(w, to, mask);
}

static void copy_words(mf_wave *w, mf_slot to, mf_slot from, uint64_t lanes) {
  if (to.flags & MF_SLOT_BOOLEANS && from.flags & MF_SLOT_VECTOR) {
    copy_to_booleans(w, to, from);
    return;
  }
  // A half that is copied to a whole register leaves the rest undefined.
  if (from.bits == 16 && !to.bits && from.flags & MF_SLOT_VIRTUAL) {
    to.bits = 16;
    to.flags |= MF_SLOT_KEEP | MF_SLOT_SPOIL;
  }
  if (!((to.flags | from.flags) & MF_SLOT_VECTOR))
    lanes = 1;
  for (unsigned n = 0; n < to.count; n++) {
    unsigned index = to.word > from.word ? to.count - 1 - n : n;
    mf_lane_row spare[2];
    mf_write_word(w, to, index, mf_read_word(w, from, index, MF_VALUES, spare[0]),
                  w->is_careful ? mf_read_word(w, from, index, MF_UNDEFINED, spare[1]) : NULL, lanes);
  }
}

MF_VECTORIZED(void, mf_copy_words, copy_words, w->has_avx2,
              (mf_wave * w, mf_slot to, mf_slot from, uint64_t lanes), (w, to, from, lanes))

void mf_undefine(mf_wave *w, mf_slot slot, uint64_t lanes) {
  for (unsigned index = 0; w->is_careful && index < slot.count; index++) {
    uint32_t *row = mf_row_of_word(w, slot.word + index, MF_UNDEFINED);
    MF_EACH_WORD_BIT (lane, slot.flags & MF_SLOT_VECTOR ? lanes : w->all_lanes)
      row[lane] |= slot.bits ? mf_low_bits(slot.bits) << slot.shift : UINT32_MAX;
  }
}
