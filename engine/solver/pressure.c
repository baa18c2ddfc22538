#include "solver/pressure.h"

#include "analysis/budget.h"
#include "builtins/queries.h"

struct mf_pressure_answers {
  mf_budget budget;
  mf_arena *arena; // of the map
  uint64_t version;
  mf_pressure_map *map;
};

static struct mf_pressure_answers *answers_of(mf_run *run) {
  if (!run->pressure) {
    run->pressure = MF_NEW(run->arena, struct mf_pressure_answers, 1);
    run->pressure->budget = mf_budget_of(run->f);
  }
  return run->pressure;
}

// NULL for a place that is gone.
static mf_pressure_map *map_around(mf_run *run, mf_place place) {
  struct mf_pressure_answers *answers = answers_of(run);
  if (!place.block || !mf_place_exists(run->f, place))
    return NULL;
  if (!answers->arena || answers->version != run->f->version) {
    mf_arena_free(answers->arena);
    answers->arena = mf_arena_child(run->arena);
    answers->version = run->f->version;
    answers->map = mf_map_pressure(run->f, answers->arena);
  }
  return answers->map;
}

static mf_datum registers_in(mf_pressure pressure, unsigned banks) {
  static const unsigned bank_of[] = {
      [MF_SGPRS] = MF_BANK_SGPR, [MF_VGPRS] = MF_BANK_VGPR, [MF_AGPRS] = MF_BANK_AGPR};
  int64_t count = 0;
  for (int file = 0; file < MF_FILE_COUNT; file++)
    count += banks & bank_of[file] ? mf_whole_registers(pressure.of[file]) : 0;
  return mf_from_int(count);
}

mf_datum mf_registers_at(mf_run *run, mf_place place, unsigned banks) {
  const mf_pressure_map *map = map_around(run, place);
  return map ? registers_in(mf_pressure_at(map, place), banks) : 0;
}

mf_datum mf_registers_during(mf_run *run, mf_inst inst, unsigned banks) {
  const mf_pressure_map *map = map_around(run, mf_before(run->f, inst));
  return map ? registers_in(mf_pressure_during(map, inst), banks) : 0;
}

mf_lanes mf_live_lanes(mf_run *run, mf_reg reg, mf_place place) {
  mf_pressure_map *map = map_around(run, place);
  return map ? mf_lanes_live_at(map, reg, place) : 0;
}

mf_cursor mf_start_live_regs(mf_run *run, mf_place place, mf_ids *list) {
  mf_pressure_map *map = map_around(run, place);
  list->count = 0;
  if (map)
    mf_list_live_regs(map, place, run->arena, list);
  return mf_cursor_at(0);
}

static int32_t lanes_of(int64_t registers) {
  return MF_LANES_PER_REG * (registers < 0 ? 0 : registers < UINT16_MAX ? (int32_t)registers : UINT16_MAX);
}

mf_datum mf_occupancy(mf_run *run, int64_t sgprs, int64_t vgprs, int64_t agprs) {
  return mf_from_int(mf_waves_at(&answers_of(run)->budget,
                                 (mf_pressure){{lanes_of(sgprs), lanes_of(vgprs), lanes_of(agprs)}}));
}

mf_datum mf_register_limit(mf_run *run, unsigned banks) {
  const mf_budget *budget = &answers_of(run)->budget;
  return registers_in(budget->limits[budget->fewest_waves], banks);
}
