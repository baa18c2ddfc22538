#include "passes/scheduler/constants.h"

#include "ir/mutate.h"
#include "passes/scheduler/effects.h"
#include "passes/scheduler/machine.h"

mf_inst mf_constant_def(const mf_function *f, mf_reg reg) {
  mf_operand def = mf_only_def(f, reg);
  if (!def || mf_value_of(f, def)->subreg)
    return 0;
  mf_inst inst = mf_operand_at(f, def)->inst;
  const mf_inst_data *data = mf_inst_at(f, inst);
  if (data->leader || data->next_member || !mf_opcode_is(data->opcode, MF_IS_isReMaterializable) ||
      mf_opcode_is(data->opcode, MF_IS_isMeta))
    return 0;
  MF_EACH_OPERAND (operand, f, inst) {
    const mf_value *value = mf_value_of(f, operand);
    bool is_lane_mask = mf_is_read(value) && value->reg == MF_REG_EXEC && value->flags & MF_IMPLICIT;
    if (operand != def && value->kind != MF_VALUE_IMM && !is_lane_mask)
      return 0;
  }
  return mf_side_effect_of(f, inst) == MF_NO_EFFECT ? inst : 0;
}

typedef enum { UNSEEN, FIXED, TAKEN } verdict;

typedef struct {
  mf_function *f;
  mf_arena *arena;
  uint32_t *region_of; // of each instruction, from 1; a boundary has none
  uint8_t *verdicts;
  mf_ids taken;
} mover;

// A new copy holds the constant only in the lanes that are active there, so its readers must read no others.
static bool can_move(const mover *m, mf_reg reg) {
  if (!mf_constant_def(m->f, reg))
    return false;
  bool is_scalar = mf_file_of(mf_class_of(m->f, reg)) == MF_SGPRS;
  MF_EACH_USE (use, m->f, reg) {
    mf_inst reader = mf_owner_of(m->f, use);
    bool crosses_lanes = mf_inst_is(m->f, reader, MF_IS_isConvergent) ||
                         mf_inst_is(m->f, reader, MF_IS_DPP) || mf_inst_is(m->f, reader, MF_IS_WQM) ||
                         mf_opcode_of(m->f, reader) == MF_OP_INLINEASM;
    if (!m->region_of[reader] || (crosses_lanes && !is_scalar))
      return false;
  }
  return true;
}

// Takes constants that pass through the block until they make up for its excess.
static void relieve_block(mover *m, mf_live_list live, mf_pressure excess) {
  for (const mf_live_in *item = live.items; live.count--; item++) {
    int32_t *wanted = &excess.of[mf_file_of(mf_class_of(m->f, item->reg))];
    uint8_t *known = &m->verdicts[item->reg - MF_FIRST_VREG];
    if (*wanted > 0 && *known == UNSEEN) {
      *known = can_move(m, item->reg) ? TAKEN : FIXED;
      if (*known == TAKEN)
        MF_PUSH(m->arena, m->taken, item->reg);
    }
    if (*known == TAKEN)
      *wanted -= __builtin_popcountll(item->lanes);
  }
}

static mf_reg copy_before(mover *m, mf_inst def, mf_reg reg, mf_inst reader) {
  mf_function *f = m->f;
  mf_inst_data original = *mf_inst_at(f, def);
  mf_reg fresh = mf_new_vreg(f, mf_class_of(f, reg));
  mf_value *values = MF_NEW(m->arena, mf_value, original.operand_count);
  MF_EACH_OPERAND (operand, f, def)
    values[mf_index_of(f, operand)] = mf_reg_of(f, operand) == reg ? mf_def(fresh) : *mf_value_of(f, operand);
  mf_inst copy = mf_new_inst(f, original.opcode, values, original.operand_count);
  mf_inst_at(f, copy)->flags = original.flags;
  mf_inst_at(f, copy)->debug_location = original.debug_location;
  mf_inst_at(f, copy)->annotations = original.annotations;
  mf_inst_at(f, copy)->offset = original.offset;
  mf_insert(f, mf_before(f, reader), copy);
  return fresh;
}

static void redirect(mf_function *f, mf_operand use, mf_reg reg) {
  mf_value value = *mf_value_of(f, use);
  value.reg = reg;
  value.subreg = reg ? value.subreg : 0;
  mf_set_value(f, use, value);
}

// Gives each region that reads the constant a copy of its own.
static void scatter(mover *m, mf_reg reg) {
  mf_function *f = m->f;
  mf_inst def = mf_constant_def(f, reg);
  mf_map first_reader = {.arena = m->arena};
  mf_map copy_in = {.arena = m->arena};
  MF_EACH_USE (use, f, reg) {
    mf_inst reader = mf_owner_of(f, use);
    uint64_t *first = mf_map_slot(&first_reader, m->region_of[reader]);
    if (!*first || mf_inst_at(f, reader)->order < mf_inst_at(f, (mf_inst)*first)->order)
      *first = reader;
  }
  for (mf_operand use = 0; (use = mf_vreg_at(f, reg)->uses.first);) {
    uint32_t region = m->region_of[mf_owner_of(f, use)];
    uint64_t *copy = mf_map_slot(&copy_in, region);
    if (!*copy)
      *copy = copy_before(m, def, reg, (mf_inst)mf_map_get(&first_reader, region));
    redirect(f, use, (mf_reg)*copy);
  }
  while (mf_vreg_at(f, reg)->debug_uses.first)
    redirect(f, mf_vreg_at(f, reg)->debug_uses.first, 0);
  mf_erase(f, def);
}

uint32_t mf_rematerialise(mf_function *f, mf_arena *scratch, const mf_regions *regions,
                          const mf_liveness *liveness, mf_pressure limit, mf_pressure goal) {
  MF_EACH_ITEM (region, *regions)
    if (!mf_pressure_within(region->peak, mf_pressure_sum(limit, region->idle_constants)))
      return 0;
  mover m = {
      f, scratch, MF_NEW(scratch, uint32_t, f->insts.count), MF_NEW(scratch, uint8_t, f->vregs.count), {0}};
  mf_pressure *excess = MF_NEW(scratch, mf_pressure, f->blocks.count);
  MF_EACH_ITEM (region, *regions) {
    for (mf_node node = 0; node < region->count; node++)
      m.region_of[region->nodes[node].inst] = (uint32_t)(region - regions->items) + 1;
    for (int file = 0; file < MF_FILE_COUNT; file++)
      excess[region->block].of[file] =
          mf_greater(excess[region->block].of[file], region->peak.of[file] - goal.of[file]);
  }
  MF_EACH_BLOCK (block, f)
    relieve_block(&m, mf_live_at_end(liveness, block), excess[block]);
  MF_EACH_ITEM (reg, m.taken)
    scatter(&m, *reg);
  return m.taken.count;
}
