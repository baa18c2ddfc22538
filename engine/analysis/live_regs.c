// The order of `regs` is the order of a new block's live-in list, so it follows LLVM's: parts after their
// register, and the last entry filling each hole.
#include "analysis/graph.h"
#include "analysis/liveness.h"
#include "support/bitset.h"

static void count_tuple(mf_live_regs *live, mf_reg reg, int change) {
  const mf_reg_info *info = &mf_reg_infos[reg];
  for (unsigned unit = 0; info->unit_count > 2 && unit < info->unit_count; unit++)
    live->tuples_over[info->first_unit + unit] += change;
}

static bool is_in_no_tuple(const mf_live_regs *live, mf_reg reg) {
  const mf_reg_info *info = &mf_reg_infos[reg];
  return info->unit_count == 2 && !live->tuples_over[info->first_unit] &&
         !live->tuples_over[info->first_unit + 1];
}

static void remove_one(mf_live_regs *live, mf_reg reg) {
  mf_reg last = MF_POP(live->regs);
  live->regs.items[live->positions[reg] - 1] = last;
  live->positions[last] = live->positions[reg];
  live->positions[reg] = 0;
  count_tuple(live, reg, -1);
}

void mf_clear_live_regs(mf_live_regs *live) {
  while (live->regs.count)
    remove_one(live, MF_LAST(live->regs));
  if (live->has_unit)
    memset(live->has_unit, 0, mf_bitset_words(MF_UNIT_COUNT) * sizeof *live->has_unit);
}

static void add_one(mf_live_regs *live, mf_reg reg) {
  if (!reg || live->positions[reg])
    return;
  MF_PUSH(live->arena, live->regs, reg);
  live->positions[reg] = (uint16_t)live->regs.count;
  count_tuple(live, reg, 1);
}

static void add_with_halves(mf_live_regs *live, mf_reg reg) {
  add_one(live, reg);
  add_one(live, mf_reg_part(reg, MF_SUBREG_lo16));
  add_one(live, mf_reg_part(reg, MF_SUBREG_hi16));
}

static void add_live_reg(mf_live_regs *live, mf_reg reg) {
  if (!live->positions) {
    live->positions = MF_NEW(live->arena, uint16_t, MF_REG_COUNT);
    live->has_unit = mf_bitset_new(live->arena, MF_UNIT_COUNT);
    live->tuples_over = MF_NEW(live->arena, uint16_t, MF_UNIT_COUNT);
  }
  if (live->positions[reg])
    return;
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t index = 0; index < units.count; index++)
    mf_bit_set(live->has_unit, units.items[index]);
  if (!mf_reg_part(reg, MF_SUBREG_sub0)) {
    add_with_halves(live, reg);
    return;
  }
  add_one(live, reg);
  for (unsigned word = 0; word < units.count / 2; word++)
    add_with_halves(live, mf_reg_part(reg, mf_subreg_at(32 * word, 32)));
  // A pair has no other parts.
  for (unsigned subreg = 1; units.count > 4 && subreg < MF_SUBREG_COUNT; subreg++)
    if (mf_subreg_offset(subreg) + mf_subreg_bits(subreg) <= units.count * MF_UNIT_BITS)
      add_one(live, mf_reg_part(reg, subreg));
}

static uint32_t count_units_in(const uint64_t *set, mf_reg reg) {
  mf_target_list units = mf_reg_units(reg);
  uint32_t count = 0;
  for (uint32_t index = 0; set && index < units.count; index++)
    count += mf_bit(set, units.items[index]);
  return count;
}

// And every register that overlaps it.
static void remove_live_reg(mf_live_regs *live, mf_reg reg) {
  if (!count_units_in(live->has_unit, reg))
    return;
  const mf_reg halves[] = {mf_reg_part(reg, MF_SUBREG_hi16), mf_reg_part(reg, MF_SUBREG_lo16)};
  bool is_alone = halves[0] && halves[1] && is_in_no_tuple(live, reg);
  const mf_reg *others = is_alone ? halves : live->regs.items;
  for (uint32_t index = 0, count = is_alone ? 2 : live->regs.count; index < count; index++)
    if (mf_regs_overlap(others[index], reg) && others[index] != reg && live->positions[others[index]])
      MF_PUSH(live->arena, live->leaving, others[index]);
  mf_sort_ids(&live->leaving);
  MF_EACH_ITEM (other, live->leaving)
    remove_one(live, *other);
  live->leaving.count = 0;
  if (live->positions[reg])
    remove_one(live, reg);
  mf_target_list units = mf_reg_units(reg);
  for (uint32_t index = 0; index < units.count; index++)
    mf_bit_clear(live->has_unit, units.items[index]);
}

static void add_part_if_named(mf_live_regs *live, mf_live_in entry, mf_subreg subreg) {
  if (mf_subreg_lanes(subreg) & entry.lanes && mf_reg_part(entry.reg, subreg))
    add_live_reg(live, mf_reg_part(entry.reg, subreg));
}

static void add_live_ins(mf_live_regs *live, const mf_function *f, mf_block block) {
  MF_EACH_ITEM (entry, mf_block_at(f, block)->live_ins) {
    const uint32_t units = mf_reg_units(entry->reg).count;
    if (entry->lanes == MF_ALL_LANES || units == 1) {
      add_live_reg(live, entry->reg);
      continue;
    }
    for (unsigned word = 0; word < units / 2; word++)
      add_part_if_named(live, *entry, mf_subreg_at(32 * word, 32));
    add_part_if_named(live, *entry, MF_SUBREG_lo16);
    for (unsigned subreg = 1; subreg < MF_SUBREG_COUNT; subreg++)
      add_part_if_named(live, *entry, subreg);
  }
}

void mf_add_live_outs(mf_live_regs *live, const mf_function *f, mf_block block) {
  MF_EACH_ITEM (edge, mf_block_at(f, block)->succs)
    add_live_ins(live, f, edge->block);
}

static void remove_clobbered(mf_live_regs *live, const uint64_t *preserved) {
  for (uint32_t index = 0; index < live->regs.count;) {
    mf_reg reg = live->regs.items[index];
    if (count_units_in(preserved, reg) == mf_reg_units(reg).count)
      index++;
    else
      remove_one(live, reg);
  }
  for (size_t word = 0; live->has_unit && word < mf_bitset_words(MF_UNIT_COUNT); word++)
    live->has_unit[word] &= preserved[word];
}

void mf_step_backward(mf_live_regs *live, const mf_function *f, mf_inst inst) {
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (value->kind == MF_VALUE_REG_MASK)
        remove_clobbered(live, mf_preserved_units(f, value));
      else if (mf_is_write(value) && mf_is_physical(value->reg))
        remove_live_reg(live, value->reg);
    }
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if (mf_is_read(mf_value_of(f, operand)) && mf_is_physical(mf_reg_of(f, operand)) &&
          !mf_is_debug(f, member))
        add_live_reg(live, mf_reg_of(f, operand));
}

// A part mostly follows its register in the list, so the search goes backward from it.
static bool is_outermost(const mf_live_regs *live, const mf_function *f, mf_reg reg) {
  if (is_in_no_tuple(live, reg))
    return true;
  for (uint32_t left = live->regs.count - 1, at = live->positions[reg] - 1U; left; left--) {
    at = (at ? at : live->regs.count) - 1;
    if (mf_reg_contains(live->regs.items[at], reg) && !mf_is_reserved(f, live->regs.items[at]))
      return false;
  }
  return true;
}

void mf_outermost_live_regs(const mf_live_regs *live, const mf_function *f, mf_arena *arena, mf_ids *regs) {
  MF_EACH_ITEM (reg, live->regs)
    if (is_outermost(live, f, *reg) && !mf_is_reserved(f, *reg))
      MF_PUSH(arena, *regs, *reg);
}
