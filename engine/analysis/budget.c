#include "analysis/budget.h"

#include "target/conventions.h"

enum { SPARE_SGPRS = 8, SPARE_VGPRS = 2, FEWEST_USEFUL_WAVES = 4 };

static bool says(const mf_function *f, const char *key) {
  const mf_attribute *info = mf_find_info(f, mf_text_of(key));
  return info && mf_text_is(info->value, "true");
}

mf_budget mf_budget_of(const mf_function *f) {
  const mf_subtarget *subtarget = &f->subtarget;
  mf_limits limits = mf_function_limits(f);
  mf_budget budget = {subtarget, limits.waves.least, limits.waves.most,
                      .is_callee = mf_has_caller(mf_convention_named(f->calling_convention))};
  budget.waits_on_memory = says(f, "memoryBound") || says(f, "waveLimiter");
  budget.fewest_useful_waves = budget.waits_on_memory
                                   ? (unsigned)mf_greater(FEWEST_USEFUL_WAVES, (int32_t)limits.waves.least)
                                   : limits.waves.most;
  unsigned sgprs = limits.sgprs;
  for (unsigned waves = budget.fewest_waves; waves <= budget.most_waves; waves++) {
    while (mf_waves_with_sgprs(subtarget, sgprs + mf_hidden_sgprs(subtarget)) < waves)
      sgprs--;
    int32_t vectors = (int32_t)mf_vgprs_for_waves(subtarget, waves, limits.vgpr_block);
    budget.vectors[waves] = vectors;
    budget.limits[waves] = (mf_pressure){{(int32_t)sgprs * MF_LANES_PER_REG,
                                          mf_lesser(vectors, (int32_t)limits.vgprs) * MF_LANES_PER_REG,
                                          mf_lesser(vectors, (int32_t)limits.agprs) * MF_LANES_PER_REG}};
  }
  return budget;
}

mf_pressure mf_hard_limit(const mf_budget *budget, unsigned waves, mf_pressure peak) {
  mf_pressure limit = budget->limits[waves];
  if (mf_has_feature(budget->subtarget, MF_FEATURE_gfx90a_insts)) {
    enum { AGPR_ALIGNMENT = 4 * MF_LANES_PER_REG };
    limit.of[MF_AGPRS] = mf_lesser(limit.of[MF_AGPRS], peak.of[MF_AGPRS]);
    int32_t rest = budget->vectors[waves] * MF_LANES_PER_REG - limit.of[MF_AGPRS];
    limit.of[MF_VGPRS] = mf_lesser(limit.of[MF_VGPRS], rest / AGPR_ALIGNMENT * AGPR_ALIGNMENT);
  }
  return limit;
}

// What a wave cannot name is spilled, and costs no waves.
unsigned mf_waves_at(const mf_budget *budget, mf_pressure peak) {
  mf_pressure roomiest = mf_hard_limit(budget, budget->fewest_waves, peak);
  for (int file = 0; file < MF_FILE_COUNT; file++)
    peak.of[file] = mf_lesser(peak.of[file], roomiest.of[file]);
  unsigned waves = budget->most_waves;
  while (!mf_pressure_within(peak, mf_hard_limit(budget, waves, peak)))
    waves--;
  return waves;
}

// A callee must save every other run of eight registers after the first few, so the allocator skips those.
static int32_t unsaved(int32_t lanes, int32_t first_saved) {
  int32_t striped = mf_greater(0, lanes - first_saved * MF_LANES_PER_REG);
  int32_t run = 8 * MF_LANES_PER_REG;
  return lanes - striped + striped / (2 * run) * run + mf_greater(0, striped % (2 * run) - run);
}

mf_pressure mf_limit_to_plan_for(const mf_budget *budget, unsigned waves, mf_pressure peak) {
  mf_pressure limit = mf_hard_limit(budget, waves, peak);
  if (budget->is_callee) {
    limit.of[MF_SGPRS] = unsaved(limit.of[MF_SGPRS], 32);
    limit.of[MF_VGPRS] = unsaved(limit.of[MF_VGPRS], 40);
  }
  limit.of[MF_SGPRS] -= SPARE_SGPRS * MF_LANES_PER_REG + limit.of[MF_SGPRS] / 10;
  return limit;
}

mf_pressure mf_pressure_goal(const mf_budget *budget, unsigned waves, mf_pressure peak) {
  mf_pressure goal = mf_limit_to_plan_for(budget, waves, peak);
  goal.of[MF_VGPRS] -= SPARE_VGPRS * MF_LANES_PER_REG + goal.of[MF_VGPRS] / 10;
  return goal;
}

bool mf_holds_clauses(const mf_budget *budget, unsigned waves) {
  return mf_has_feature(budget->subtarget, MF_FEATURE_xnack_support) &&
         (budget->waits_on_memory || waves == budget->most_waves);
}
