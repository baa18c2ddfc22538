#include "passes/scheduler/remat.h"

#include "ir/mutate.h"
#include "passes/scheduler/cost.h"
#include "passes/scheduler/machine.h"

// In lanes. The allocator seldom does with exactly the peak.
enum { SPARE = 4 };

typedef struct {
  bool is_known, is_taken, is_source; // a source of a value that is taken must stay
  uint8_t cheapness;
} verdict;

typedef struct {
  mf_function *f;
  mf_arena *arena;
  const mf_regions *regions;
  const mf_liveness *liveness;
  mf_pressure limit;
  unsigned reasons; // for which a value may be taken
  bool wants_constants;
  verdict *verdicts;
  mf_ids taken;
  uint32_t *region_of; // each instruction
} mover;

static verdict *verdict_on(const mover *m, mf_reg reg) { return &m->verdicts[reg - MF_FIRST_VREG]; }

static bool is_cheap(const mover *m, mf_reg reg) {
  verdict *v = verdict_on(m, reg);
  if (!v->is_known)
    v->cheapness = mf_cheapness_of(m->f, m->liveness, reg);
  v->is_known = true;
  return v->cheapness & m->reasons && (v->cheapness & MF_CONSTANT || !m->wants_constants);
}

static bool is_taken(const mover *m, mf_reg reg) {
  return mf_is_virtual(reg) && verdict_on(m, reg)->is_taken;
}

static mf_inst def_of(const mover *m, mf_reg reg) { return mf_owner_of(m->f, mf_only_def(m->f, reg)); }

static void try_to_take(mover *m, mf_reg reg) {
  if (!is_cheap(m, reg) || verdict_on(m, reg)->is_taken || verdict_on(m, reg)->is_source)
    return;
  MF_EACH_OPERAND (operand, m->f, def_of(m, reg))
    if (is_taken(m, mf_reg_of(m->f, operand)))
      return;
  MF_EACH_OPERAND (operand, m->f, def_of(m, reg))
    if (mf_is_virtual(mf_reg_of(m->f, operand)))
      verdict_on(m, mf_reg_of(m->f, operand))->is_source = true;
  verdict_on(m, reg)->is_taken = true;
  MF_PUSH(m->arena, m->taken, reg);
}

// The lanes that are live at both ends of the block.
static mf_lanes lanes_through(const mover *m, mf_block block, mf_reg reg) {
  return mf_lanes_in(mf_live_at_start(m->liveness, block), reg) &
         mf_lanes_in(mf_live_at_end(m->liveness, block), reg);
}

// The region's peak if each value that is taken were live only from its first reader here to its last.
static mf_pressure relieved_peak(const mover *m, mf_region region) {
  mf_arena *scratch = mf_arena_child(m->arena);
  int32_t *at_top = region.pressure_at[MF_TOP].of;
  MF_EACH_ITEM (reg, m->taken)
    at_top[mf_file_of(mf_class_of(m->f, *reg))] -= __builtin_popcountll(lanes_through(m, region.block, *reg));
  mf_range *ranges = MF_NEW(scratch, mf_range, region.ranges.count);
  for (uint32_t index = 0; index < region.ranges.count; index++) {
    mf_range *range = &ranges[index];
    *range = region.ranges.items[index];
    if (!is_taken(m, range->reg))
      continue;
    if (range->crosses[MF_TOP] && !(range->lanes & lanes_through(m, region.block, range->reg)))
      at_top[range->file] -= range->weight;
    range->crosses[MF_TOP] = range->crosses[MF_BOTTOM] = false;
  }
  region.ranges.items = ranges;
  mf_pressure peak =
      mf_profile_order(&region, region.order, MF_NEW(scratch, uint32_t, region.ranges.count)).peak;
  mf_arena_free(scratch);
  return peak;
}

// Takes values of that file until they make up so many lanes. False if there were none.
static bool take_from(mover *m, mf_live_list live, mf_file file, int32_t lanes) {
  uint32_t before = m->taken.count;
  for (const mf_live_in *item = live.items; live.count-- && lanes > 0; item++)
    if (mf_file_of(mf_class_of(m->f, item->reg)) == file && !is_taken(m, item->reg)) {
      try_to_take(m, item->reg);
      lanes -= is_taken(m, item->reg) ? __builtin_popcountll(item->lanes) : 0;
    }
  return m->taken.count > before;
}

static bool relieve(mover *m, const mf_region *region) {
  enum { MOST_ROUNDS = 8 };
  mf_pressure peak = relieved_peak(m, *region);
  for (mf_file file = 0; file < MF_FILE_COUNT; file++)
    for (int round = 0; round < MOST_ROUNDS && region->peak.of[file] > m->limit.of[file]; round++) {
      int32_t excess = peak.of[file] + SPARE - m->limit.of[file];
      if (!take_from(m, mf_live_at_end(m->liveness, region->block), file, excess) &&
          !take_from(m, mf_live_at_start(m->liveness, region->block), file, excess))
        break;
      peak = relieved_peak(m, *region);
    }
  return mf_pressure_within(peak, m->limit);
}

static bool choose_values(mover *m, bool wants_constants) {
  enum { MOST_VALUES = 256 };
  m->wants_constants = wants_constants;
  MF_EACH_ITEM (region, *m->regions)
    if (!mf_pressure_within(region->peak, m->limit) && (m->taken.count > MOST_VALUES || !relieve(m, region)))
      return false;
  return true;
}

static mf_reg copy_before(mover *m, mf_inst def, mf_reg reg, mf_inst reader) {
  mf_function *f = m->f;
  mf_inst_data original = *mf_inst_at(f, def);
  mf_reg fresh = mf_new_vreg(f, mf_class_of(f, reg));
  mf_value *values = MF_NEW(m->arena, mf_value, original.operand_count);
  MF_EACH_OPERAND (operand, f, def) {
    mf_value *value = &values[mf_index_of(f, operand)];
    *value = *mf_value_of(f, operand);
    if (mf_reg_of(f, operand) == reg)
      value->reg = fresh;
  }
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

static void forget_debug_uses(mf_function *f, mf_reg reg) {
  while (mf_extras_of(f, reg)->debug_uses.first)
    redirect(f, mf_extras_of(f, reg)->debug_uses.first, 0);
}

// Gives each region that reads the value a copy of its own.
static void scatter(mover *m, mf_reg reg) {
  mf_function *f = m->f;
  mf_inst def = def_of(m, reg);
  mf_map first_reader = {.arena = m->arena};
  mf_map copy_in = {.arena = m->arena};
  MF_EACH_USE (use, f, reg) {
    mf_inst reader = mf_owner_of(f, use);
    uint64_t *first = mf_map_slot(&first_reader, m->region_of[reader]);
    if (!*first || mf_inst_at(f, reader)->order < mf_inst_at(f, (mf_inst)*first)->order)
      *first = reader;
  }
  while (mf_vreg_at(f, reg)->uses.first) {
    mf_operand use = mf_vreg_at(f, reg)->uses.first;
    uint32_t region = m->region_of[mf_owner_of(f, use)];
    uint64_t *copy = mf_map_slot(&copy_in, region);
    if (!*copy)
      *copy = copy_before(m, def, reg, (mf_inst)mf_map_get(&first_reader, region));
    redirect(f, use, (mf_reg)*copy);
  }
  forget_debug_uses(f, reg);
  mf_erase(f, def);
}

static mf_remat_move sink(const mover *m, mf_reg reg) {
  mf_function *f = m->f;
  mf_inst def = def_of(m, reg);
  mf_remat_move move = {def, mf_after(f, def)};
  mf_move(f, def, mf_before(f, mf_owner_of(f, mf_vreg_at(f, reg)->uses.first)));
  return move;
}

mf_remat mf_rematerialise(mf_function *f, mf_arena *scratch, const mf_regions *regions,
                          const mf_liveness *liveness, mf_pressure limit, unsigned reasons) {
  mover m = {
      f, scratch, regions, liveness, limit, reasons, .verdicts = MF_NEW(scratch, verdict, f->vregs.count)};
  if (!choose_values(&m, true) && (!(reasons & MF_MOVABLE) || !choose_values(&m, false)))
    return (mf_remat){0};
  m.region_of = MF_NEW(scratch, uint32_t, f->insts.count);
  for (uint32_t index = 0; index < regions->count; index++)
    for (mf_node node = 0; node < regions->items[index].count; node++)
      m.region_of[regions->items[index].nodes[node].inst] = index;
  mf_remat done = {.count = m.taken.count};
  MF_EACH_ITEM (reg, m.taken)
    if (verdict_on(&m, *reg)->cheapness & reasons & MF_CONSTANT)
      scatter(&m, *reg);
  MF_EACH_ITEM (reg, m.taken)
    if (!(verdict_on(&m, *reg)->cheapness & reasons & MF_CONSTANT))
      MF_PUSH(scratch, done.moves, sink(&m, *reg));
  return done;
}

void mf_keep_moves(mf_function *f, const mf_remat *done) {
  MF_EACH_ITEM (move, done->moves)
    forget_debug_uses(f, mf_result_of(f, move->inst));
}

void mf_undo_moves(mf_function *f, const mf_remat *done) {
  for (uint32_t index = done->moves.count; index--;)
    mf_move(f, done->moves.items[index].inst, done->moves.items[index].from);
}
