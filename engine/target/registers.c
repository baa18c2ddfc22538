// The parts of registers.
#include "target/target.h"

mf_subreg mf_subreg_at(unsigned offset, unsigned bits) {
  unsigned first = offset / MF_UNIT_BITS;
  unsigned count = bits / MF_UNIT_BITS;
  if ((offset | bits) % MF_UNIT_BITS || first >= MF_MAX_REG_UNITS || count > MF_MAX_REG_UNITS)
    return 0;
  return mf_subregs_by_place[(first * (MF_MAX_REG_UNITS + 1)) + count];
}

mf_subreg mf_subreg_compose(mf_subreg outer, mf_subreg inner) {
  if (!outer || !inner)
    return outer | inner;
  if (mf_subreg_offset(inner) + mf_subreg_bits(inner) > mf_subreg_bits(outer))
    return 0;
  return mf_subreg_at(mf_subreg_offset(outer) + mf_subreg_offset(inner), mf_subreg_bits(inner));
}

// The register with exactly these units, or none.
static mf_reg reg_spanning(unsigned first_unit, unsigned unit_count) {
  if (first_unit >= MF_UNIT_COUNT)
    return 0;
  mf_target_list regs = mf_regs_starting_at(first_unit);
  for (uint32_t at = 0; at < regs.count; at++)
    if (mf_reg_infos[regs.items[at]].unit_count == unit_count)
      return regs.items[at];
  return 0;
}

mf_reg mf_reg_part(mf_reg reg, mf_subreg subreg) {
  const mf_reg_info *info = &mf_reg_infos[reg];
  if (!subreg)
    return reg;
  if (info->is_irregular)
    for (const mf_irregular_part *exception = mf_irregular_parts; exception->reg; exception++)
      if (exception->reg == reg && exception->subreg == subreg)
        return exception->part;
  unsigned first = mf_subreg_offset(subreg) / MF_UNIT_BITS;
  unsigned count = mf_subreg_bits(subreg) / MF_UNIT_BITS;
  if (count >= info->unit_count || first + count > info->unit_count)
    return 0;
  return reg_spanning(info->first_unit + first, count);
}

mf_reg mf_reg_through(mf_reg first, mf_reg last) {
  mf_unit start = mf_reg_infos[first].first_unit;
  int units = mf_reg_infos[last].first_unit + mf_reg_infos[last].unit_count - start;
  mf_target_list regs = mf_regs_starting_at(start);
  for (uint32_t index = 0; index < regs.count; index++)
    if (mf_reg_infos[regs.items[index]].unit_count == units)
      return regs.items[index];
  return 0;
}
