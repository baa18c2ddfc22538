#include "tests/wave/wave.h"

datum uniform(uint64_t bits) {
  datum result = {.defined = UINT64_MAX};
  for (unsigned lane = 0; lane < MOST_LANES; lane++)
    result.lanes[lane] = bits;
  return result;
}

bool is_vector(const wave *w, const mf_value *value) {
  mf_class class = value->kind == MF_VALUE_REG ? mf_class_of(w->f, value->reg) : 0;
  return class && mf_class_banks(class) & MF_BANK_VGPR;
}

static unsigned word_count(const wave *w, mf_value value) {
  mf_class class = mf_class_of(w->f, value.reg);
  return (value.subreg ? mf_subreg_bits(value.subreg) : class ? mf_class_bits(class) : 1) > 32 ? 2 : 1;
}

// A word that was never written holds rubbish. Valid until the next call.
static word *word_of(wave *w, mf_value value, unsigned index) {
  uint64_t key = mf_pair(value.reg, index + (value.subreg ? mf_subreg_offset(value.subreg) / 32 : 0));
  if (mf_is_physical(value.reg) && mf_reg_part(value.reg, MF_SUBREG_sub0))
    key = mf_pair(mf_reg_part(value.reg, index ? MF_SUBREG_sub1 : MF_SUBREG_sub0), 0);
  uint64_t *number = mf_map_slot(&w->word_numbers, key);
  if (!*number) {
    word fresh = {0};
    for (unsigned lane = 0; lane < MOST_LANES; lane++)
      fresh.lanes[lane] = (uint32_t)mf_mix(mf_mix(key + (is_vector(w, &value) ? lane << 8 : 0)));
    MF_PUSH(w->arena, w->words, fresh);
    *number = w->words.count;
  }
  return &w->words.items[*number - 1];
}

datum read_value(wave *w, mf_value value) {
  if (value.kind != MF_VALUE_REG)
    return uniform((uint64_t)value.imm);
  datum result = uniform(value.flags & MF_UNDEF ? 0xbad5eed0bad5eed0U : 0);
  if (value.flags & MF_UNDEF) {
    result.defined = 0;
    return result;
  }
  for (unsigned index = 0; index < word_count(w, value); index++) {
    const word *part = word_of(w, value, index);
    for (unsigned lane = 0; lane < w->size; lane++)
      result.lanes[lane] |= (uint64_t)part->lanes[lane] << 32 * index;
    result.defined &= part->defined;
  }
  return result;
}

void write_value(wave *w, mf_value value, const datum *result, uint64_t lanes) {
  if (!is_vector(w, &value))
    lanes = UINT64_MAX;
  for (unsigned index = 0; index < word_count(w, value); index++) {
    word *part = word_of(w, value, index);
    for (unsigned lane = 0; lane < w->size; lane++)
      if (lanes & lane_bit(lane))
        part->lanes[lane] = (uint32_t)(result->lanes[lane] >> 32 * index);
    part->defined = (part->defined & ~lanes) | (result->defined & lanes);
  }
}

void write_scalar(wave *w, mf_value value, uint64_t bits) {
  datum result = uniform(bits);
  write_value(w, value, &result, UINT64_MAX);
}

static mf_value exec_of(const wave *w) { return mf_use(w->size == 32 ? MF_REG_EXEC_LO : MF_REG_EXEC); }
mf_value vcc_of(const wave *w) { return mf_use(mf_implied_reg(w->f, MF_REG_VCC)); }

uint64_t read_exec(wave *w) { return read_scalar(w, exec_of(w)); }
void write_exec(wave *w, uint64_t lanes) { write_scalar(w, exec_of(w), lanes); }
