// Relations between register classes. LLVM numbers them by width, and a class before its subclasses, so the
// first that fits is the narrowest and largest.
#include "target/target.h"

bool mf_class_contains(mf_class class, mf_reg reg) {
  const mf_reg_run *run = mf_class_runs + mf_class_infos[class].first_run;
  for (const mf_reg_run *end = run + mf_class_infos[class].run_count; run < end && run->first <= reg; run++)
    if (reg <= run->last)
      return !((reg - run->first) & (run->step - 1U));
  return false;
}

mf_class mf_class_common(mf_class a, mf_class b) {
  if (a == b)
    return a;
  for (size_t word = 0; word < mf_bitset_words(MF_CLASS_COUNT); word++) {
    uint64_t both = mf_subclasses(a)[word] & mf_subclasses(b)[word];
    if (both)
      return (64 * word) + __builtin_ctzll(both);
  }
  return 0;
}

static unsigned part_entry(mf_class class, mf_subreg subreg) {
  const mf_class_info *info = &mf_class_infos[class];
  unsigned rank = mf_subreg_infos[subreg].rank;
  if (!subreg)
    return class | MF_ALL_HAVE_PART | MF_ALL_HAVE_PART_IN_CLASS;
  return rank < info->part_count ? mf_class_parts[info->first_part + rank] : 0;
}

mf_class mf_class_part(mf_class class, mf_subreg subreg) {
  return part_entry(class, subreg) & ~(MF_ALL_HAVE_PART | MF_ALL_HAVE_PART_IN_CLASS);
}

bool mf_class_has_part(mf_class class, mf_subreg subreg) {
  return part_entry(class, subreg) & MF_ALL_HAVE_PART;
}

mf_class mf_class_with_part(mf_class class, mf_subreg subreg) {
  if (mf_class_has_part(class, subreg))
    return class;
  MF_EACH_BIT (subclass, mf_subclasses(class), MF_CLASS_COUNT) {
    if (mf_class_has_part(subclass, subreg))
      return subclass;
  }
  return 0;
}

bool mf_class_has_part_in(mf_class class, mf_subreg subreg, mf_class part_class) {
  return part_entry(class, subreg) & MF_ALL_HAVE_PART_IN_CLASS &&
         mf_class_is_subclass(mf_class_part(class, subreg), part_class);
}

mf_class mf_class_with_part_in(mf_class class, mf_subreg subreg, mf_class part_class) {
  MF_EACH_BIT (subclass, mf_subclasses(class), MF_CLASS_COUNT) {
    if (mf_class_has_part_in(subclass, subreg, part_class))
      return subclass;
  }
  return 0;
}

static bool holds_at(mf_class whole, unsigned offset, mf_class class) {
  if (mf_class_bits(whole) == mf_class_bits(class))
    return !offset && mf_class_is_subclass(whole, class);
  mf_subreg place = mf_subreg_at(offset, mf_class_bits(class));
  return place && mf_class_has_part_in(whole, place, class);
}

mf_class mf_class_joining(mf_class a, mf_subreg a_part, mf_class b, mf_subreg b_part) {
  enum { WIDEST_ALIGNMENT = 128 };
  unsigned a_offset = mf_subreg_offset(a_part);
  unsigned b_offset = mf_subreg_offset(b_part);
  if (mf_subreg_bits(a_part) != mf_subreg_bits(b_part) || !(mf_class_banks(a) & mf_class_banks(b)))
    return 0;
  unsigned lowest = a_offset > b_offset ? a_offset : b_offset;
  unsigned a_rest = mf_class_bits(a) - a_offset;
  unsigned b_rest = mf_class_bits(b) - b_offset;
  unsigned rest = a_rest > b_rest ? a_rest : b_rest;
  // A class comes after those that it lies within, and after all narrower ones.
  for (unsigned whole = a > b ? a : b; whole < MF_CLASS_COUNT; whole++)
    for (unsigned shared = lowest;
         shared < lowest + WIDEST_ALIGNMENT && shared + rest <= mf_class_bits(whole); shared += 32)
      if (holds_at(whole, shared - a_offset, a) && holds_at(whole, shared - b_offset, b))
        return whole;
  return 0;
}

mf_class mf_class_for(const mf_subtarget *subtarget, unsigned banks, unsigned bits) {
  if (bits == 1 && banks == MF_BANK_VGPR)
    return MF_CLASS_VReg_1;
  if (bits % MF_UNIT_BITS || bits > MF_MAX_REG_UNITS * MF_UNIT_BITS)
    return 0;
  const mf_class *choices = mf_class_choices + ((size_t)bits / MF_UNIT_BITS * MF_CHOICES_PER_SIZE);
  if (mf_has_feature(subtarget, MF_FEATURE_vgpr_align2))
    choices += MF_CHOICES_PER_SIZE / 2;
  switch (banks) {
  case MF_BANK_SGPR: return choices[0];
  case MF_BANK_VGPR: return choices[1];
  case MF_BANK_AGPR: return choices[2];
  case MF_BANK_VGPR | MF_BANK_AGPR: return choices[3];
  default: return 0;
  }
}

mf_class mf_class_equivalent(const mf_subtarget *subtarget, mf_class class, unsigned banks) {
  if (banks == MF_BANK_SGPR && mf_class_bits(class) == 32)
    return MF_CLASS_SGPR_32;
  return mf_class_for(subtarget, banks, mf_class_bits(class));
}

bool mf_class_is_aligned(const mf_subtarget *subtarget, mf_class class) {
  if (!mf_has_feature(subtarget, MF_FEATURE_vgpr_align2) || mf_class_banks(class) & MF_BANK_SGPR ||
      mf_class_bits(class) <= 32)
    return true;
  return mf_class_is_subclass(class, mf_class_for(subtarget, mf_class_banks(class), mf_class_bits(class)));
}
