// Steps backward through each block, from what the liveness analyses say of its end.
#include "analysis/pressure.h"

#include "analysis/liveness.h"
#include "support/bitset.h"
#include "target/limits.h"

mf_file mf_file_of(mf_class class) {
  unsigned banks = mf_class_banks(class);
  return banks & MF_BANK_VGPR ? MF_VGPRS : banks & MF_BANK_AGPR ? MF_AGPRS : MF_SGPRS;
}

bool mf_is_ordinary_physical(const mf_function *f, mf_reg reg) {
  return mf_is_physical(reg) && reg != MF_REG_MODE && reg != MF_REG_SCC &&
         !mf_regs_overlap(reg, MF_REG_VCC) && !mf_is_reserved(f, reg);
}

struct mf_pressure_map {
  mf_function *f;
  mf_arena *arena;
  const mf_liveness *liveness;
  uint64_t *classified, *units[MF_FILE_COUNT]; // bit sets of the units met so far, and of the ordinary ones
  mf_pressure *before, *during, *end;          // by instruction, and by block

  // What is live at one place.
  mf_place place;
  uint32_t vreg_count;
  mf_lanes *lanes; // by virtual register
  mf_ids met;      // each that has had lanes there since the block's end, perhaps twice
  mf_pressure of_virtuals;
  mf_live_regs physical;
};

static void set_lanes(mf_pressure_map *map, mf_reg vreg, mf_lanes lanes) {
  mf_class class = mf_class_of(map->f, vreg);
  if (!class)
    return;
  mf_lanes *live = &map->lanes[vreg - MF_FIRST_VREG];
  lanes &= mf_class_lanes(class);
  if (lanes && !*live)
    MF_PUSH(map->arena, map->met, vreg);
  map->of_virtuals.of[mf_file_of(class)] += __builtin_popcountll(lanes) - __builtin_popcountll(*live);
  *live = lanes;
}

static void go_to_end(mf_pressure_map *map, mf_block block) {
  while (map->met.count)
    map->lanes[MF_POP(map->met) - MF_FIRST_VREG] = 0;
  map->of_virtuals = (mf_pressure){0};
  mf_live_list live = mf_live_at_end(map->liveness, block);
  for (uint32_t n = 0; n < live.count; n++)
    set_lanes(map, live.items[n].reg, live.items[n].lanes);
  mf_clear_live_regs(&map->physical);
  mf_add_live_outs(&map->physical, map->f, block);
  map->place = mf_block_end(block);
}

static void pass_operands(mf_pressure_map *map, mf_inst inst, bool (*is_wanted)(const mf_value *)) {
  const mf_function *f = map->f;
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member) {
      const mf_value *value = mf_value_of(f, operand);
      if (!is_wanted(value) || !mf_is_virtual(value->reg) || mf_is_debug(f, member))
        continue;
      mf_lanes live = map->lanes[value->reg - MF_FIRST_VREG];
      if (!(value->flags & MF_DEF))
        set_lanes(map, value->reg, live | mf_lanes_of(f, value));
      else
        set_lanes(map, value->reg, value->flags & MF_UNDEF ? 0 : live & ~mf_lanes_of(f, value));
    }
}

static void step_back(mf_pressure_map *map, mf_inst inst) {
  pass_operands(map, inst, mf_is_write);
  if (!mf_is_phi(map->f, inst))
    pass_operands(map, inst, mf_is_read);
  mf_step_backward(&map->physical, map->f, inst);
  map->place.before = inst;
}

// The target has thousands of registers, and a function before allocation mentions few.
static void classify_live_units(mf_pressure_map *map) {
  MF_EACH_ITEM (reg, map->physical.regs) {
    if (mf_reg_units(*reg).count > MF_LANES_PER_REG)
      continue;
    mf_add_reg_units(map->classified, *reg);
    if (mf_reg_base_class(*reg) && mf_is_ordinary_physical(map->f, *reg))
      mf_add_reg_units(map->units[mf_file_of(mf_reg_base_class(*reg))], *reg);
  }
}

static mf_pressure present_pressure(mf_pressure_map *map) {
  mf_pressure pressure = map->of_virtuals;
  const uint64_t *live = map->physical.has_unit;
  for (size_t word = 0; map->physical.regs.count && word < mf_bitset_words(MF_UNIT_COUNT); word++) {
    if (live[word] & ~map->classified[word])
      classify_live_units(map);
    for (int file = 0; live[word] && file < MF_FILE_COUNT; file++)
      pressure.of[file] += __builtin_popcountll(live[word] & map->units[file][word]);
  }
  return pressure;
}

// How many lanes of a definition are not live at the place.
static int32_t idle_lanes(const mf_pressure_map *map, const mf_value *def) {
  if (mf_is_virtual(def->reg))
    return __builtin_popcountll(mf_lanes_of(map->f, def) & ~map->lanes[def->reg - MF_FIRST_VREG]);
  mf_target_list units = mf_reg_units(def->reg);
  int32_t count = 0;
  if (mf_is_ordinary_physical(map->f, def->reg))
    for (uint32_t n = 0; n < units.count; n++)
      count += !(map->physical.has_unit && mf_bit(map->physical.has_unit, units.items[n]));
  return count;
}

// With the results that have those flags, and are not live at the place, but need a register there.
static mf_pressure with_results(const mf_pressure_map *map, mf_pressure pressure, mf_inst inst,
                                unsigned flags) {
  MF_EACH_OPERAND (operand, map->f, inst) {
    const mf_value *value = mf_value_of(map->f, operand);
    if (mf_is_write(value) && value->flags & flags && mf_class_of(map->f, value->reg))
      pressure.of[mf_file_of(mf_class_of(map->f, value->reg))] += idle_lanes(map, value);
  }
  return pressure;
}

mf_pressure_map *mf_map_pressure(mf_function *f, mf_arena *arena) {
  const mf_liveness *liveness = mf_compute_liveness(f, arena);
  if (!liveness)
    return NULL;
  mf_pressure_map *map = MF_NEW(arena, mf_pressure_map, 1);
  *map = (mf_pressure_map){f,
                           arena,
                           liveness,
                           .before = MF_NEW(arena, mf_pressure, f->insts.count),
                           .during = MF_NEW(arena, mf_pressure, f->insts.count),
                           .end = MF_NEW(arena, mf_pressure, f->blocks.count),
                           .vreg_count = f->vregs.count,
                           .lanes = MF_NEW(arena, mf_lanes, f->vregs.count),
                           .physical.arena = arena,
                           .classified = mf_bitset_new(arena, MF_UNIT_COUNT)};
  for (int file = 0; file < MF_FILE_COUNT; file++)
    map->units[file] = mf_bitset_new(arena, MF_UNIT_COUNT);
  MF_EACH_BLOCK (block, f) {
    go_to_end(map, block);
    mf_pressure now = map->end[block] = present_pressure(map);
    MF_EACH_INST_BACKWARD (inst, f, block) {
      mf_pressure writing = with_results(map, now, inst, MF_DEF);
      step_back(map, inst);
      now = map->before[inst] = present_pressure(map);
      map->during[inst] = mf_pressure_max(writing, with_results(map, now, inst, MF_EARLY_CLOBBER));
    }
  }
  return map;
}

mf_pressure mf_pressure_at(const mf_pressure_map *map, mf_place place) {
  return place.before ? map->before[place.before] : map->end[place.block];
}

mf_pressure mf_pressure_during(const mf_pressure_map *map, mf_inst inst) { return map->during[inst]; }

static void go_to(mf_pressure_map *map, mf_place place) {
  if (place.block != map->place.block || mf_place_order(map->f, place) > mf_place_order(map->f, map->place))
    go_to_end(map, place.block);
  while (map->place.before != place.before)
    step_back(map, mf_inst_before(map->f, map->place));
}

mf_lanes mf_lanes_live_at(mf_pressure_map *map, mf_reg reg, mf_place place) {
  go_to(map, place);
  if (mf_is_virtual(reg))
    return reg - MF_FIRST_VREG < map->vreg_count ? map->lanes[reg - MF_FIRST_VREG] : 0;
  mf_target_list units = mf_reg_units(reg);
  mf_lanes lanes = 0;
  for (uint32_t n = 0; map->physical.has_unit && n < units.count; n++)
    lanes |= (mf_lanes)mf_bit(map->physical.has_unit, units.items[n]) << n;
  return lanes;
}

void mf_list_live_regs(mf_pressure_map *map, mf_place place, mf_arena *arena, mf_ids *regs) {
  go_to(map, place);
  regs->count = 0;
  mf_outermost_live_regs(&map->physical, map->f, arena, regs);
  MF_EACH_ITEM (vreg, map->met)
    if (map->lanes[*vreg - MF_FIRST_VREG])
      MF_PUSH(arena, *regs, *vreg);
  mf_sort_ids(regs);
  uint32_t kept = 0;
  MF_EACH_ITEM (reg, *regs)
    if ((!kept || regs->items[kept - 1] != *reg) &&
        (mf_is_virtual(*reg) || mf_is_ordinary_physical(map->f, *reg)))
      regs->items[kept++] = *reg;
  regs->count = kept;
}
