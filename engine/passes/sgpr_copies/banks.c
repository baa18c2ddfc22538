#include "passes/sgpr_copies/banks.h"

mf_value mf_whole_of(const mf_function *f, mf_operand operand) {
  mf_value whole = mf_read_of(f, operand);
  whole.subreg = 0;
  return whole;
}

void mf_reread(mf_function *f, mf_operand operand, mf_value value) {
  value.tied = mf_value_of(f, operand)->tied;
  mf_set_value(f, operand, mf_with_flags(value, mf_value_of(f, operand)->flags & MF_IMPLICIT));
}

void mf_repoint(mf_function *f, mf_operand operand, mf_reg reg) {
  mf_reread(f, operand, mf_part_of(mf_use(reg), mf_value_of(f, operand)->subreg));
}

bool mf_narrow(mf_function *f, mf_reg reg, mf_class class) {
  mf_class common = mf_is_virtual(reg) ? mf_class_common(mf_class_of(f, reg), class) : 0;
  if (common && common != mf_class_of(f, reg))
    mf_set_class(f, reg, common);
  return common;
}

mf_value mf_copy_to(mf_function *f, mf_inst inst, mf_class class, mf_value value) {
  mf_reg copy = mf_new_vreg(f, class);
  MF_BUILD_BEFORE(f, inst, MF_OP_COPY, mf_def(copy), value);
  return mf_use(copy);
}

mf_value mf_widen_half(mf_function *f, mf_inst inst, mf_value half) {
  mf_reg word = mf_new_vreg(f, MF_CLASS_VGPR_32);
  mf_reg high = mf_new_vreg(f, MF_CLASS_VGPR_16);
  MF_BUILD_BEFORE(f, inst, MF_OP_IMPLICIT_DEF, mf_def(high));
  MF_BUILD_BEFORE(f, inst, MF_OP_REG_SEQUENCE, mf_def(word), half, mf_index_value(MF_SUBREG_lo16),
                  mf_use(high), mf_index_value(MF_SUBREG_hi16));
  return mf_use(word);
}

void mf_join_words(mf_function *f, mf_inst inst, mf_reg result, const mf_value *words, unsigned count) {
  mf_value values[1 + 2 * MF_MOST_WORDS] = {mf_def(result)};
  for (unsigned word = 0; word < count; word++) {
    values[1 + 2 * word] = words[word];
    values[2 + 2 * word] = mf_index_value(mf_subreg_at(32 * word, 32));
  }
  mf_build(f, mf_before(f, inst), inst, MF_OP_REG_SEQUENCE, values, 1 + 2 * count);
}

// V_READFIRSTLANE_B32 reads one whole VGPR.
static void read_first_lane_into(mf_function *f, mf_inst inst, mf_reg result, mf_value word) {
  mf_class class = mf_class_of(f, word.reg);
  if (mf_bits_of(f, word) == 16)
    word = mf_widen_half(f, inst, word);
  else if (mf_class_banks(class) != MF_BANK_VGPR &&
           !mf_narrow(f, word.reg, mf_class_in(f, MF_BANK_VGPR, class)))
    word = mf_copy_to(f, inst, MF_CLASS_VGPR_32, word);
  MF_BUILD_BEFORE(f, inst, MF_OP_V_READFIRSTLANE_B32, mf_def(result), word);
}

mf_value mf_first_lane(mf_function *f, mf_inst inst, mf_class class, mf_value word) {
  mf_reg result = mf_new_vreg(f, class);
  read_first_lane_into(f, inst, result, word);
  return mf_use(result);
}

void mf_read_from_first_lane(mf_function *f, mf_operand operand) {
  mf_inst inst = mf_operand_at(f, operand)->inst;
  mf_class class = mf_class_at(f, operand);
  mf_value whole = mf_whole_of(f, operand);
  if (mf_class_banks(class) & MF_BANK_AGPR)
    whole = mf_copy_to(f, inst, mf_class_in(f, MF_BANK_VGPR, class), whole);

  unsigned count = (mf_class_bits(class) + 31) / 32;
  mf_reg result = mf_new_vreg(f, count > 1 ? mf_class_in(f, MF_BANK_SGPR, class) : MF_CLASS_SGPR_32);
  if (!mf_value_of(f, operand)->subreg)
    mf_narrow(f, result, mf_needed_class(f, operand));
  if (count == 1) {
    read_first_lane_into(f, inst, result, whole);
  } else {
    mf_value words[MF_MOST_WORDS] = {0};
    for (unsigned word = 0; word < count; word++)
      words[word] = mf_first_lane(f, inst, MF_CLASS_SGPR_32, mf_part_of(whole, mf_subreg_at(32 * word, 32)));
    mf_join_words(f, inst, result, words, count);
  }
  mf_repoint(f, operand, result);
}

void mf_copy_first_lane(mf_function *f, mf_inst copy) {
  mf_reg result = mf_reg_of(f, mf_operand_of(f, copy, 0));
  mf_operand source = mf_operand_of(f, copy, 1);
  mf_value value = mf_read_of(f, source);
  unsigned count = mf_bits_of(f, value) / 32;
  bool defines_result = mf_is_virtual(result) && !mf_value_of(f, source - 1)->subreg &&
                        (count > 1 || mf_narrow(f, result, MF_CLASS_SReg_32_XM0));
  if (!defines_result)
    result = mf_new_vreg(f, count > 1 ? mf_class_for(&f->subtarget, MF_BANK_SGPR, 32 * count)
                                      : MF_CLASS_SReg_32_XM0);
  if (count > 1) {
    mf_value words[MF_MOST_WORDS] = {0};
    for (unsigned word = 0; word < count; word++) {
      mf_value part = mf_copy_to(f, copy, MF_CLASS_VGPR_32, mf_part_of(value, mf_subreg_at(32 * word, 32)));
      words[word] = mf_first_lane(f, copy, MF_CLASS_SReg_32_XM0, part);
    }
    mf_join_words(f, copy, result, words, count);
  } else {
    read_first_lane_into(f, copy, result, value);
  }
  if (defines_result)
    mf_erase(f, copy);
  else
    mf_reread(f, source, mf_use(result));
}
