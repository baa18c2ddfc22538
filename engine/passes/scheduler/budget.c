#include "passes/scheduler/budget.h"

#include <ctype.h>

enum { LARGEST_GROUP = 1024, NAMES_IN_A_FILE = 256, TRAP_HANDLER_SGPRS = 16, LANES = 2 };

typedef struct {
  unsigned low, high;
} interval;

// Reads "low" or "low,high". What is missing keeps its default.
static interval read_interval(const mf_attribute *attribute, interval result) {
  if (!attribute)
    return result;
  mf_text text = attribute->value;
  unsigned *number = &result.low;
  for (uint32_t at = 0; at < text.length; at++) {
    if (text.start[at] == ',')
      number = &result.high;
    else if (isdigit((unsigned char)text.start[at]))
      *number =
          (at && isdigit((unsigned char)text.start[at - 1]) ? *number * 10 : 0) + (text.start[at] - '0');
  }
  return result;
}

static interval attribute_interval(const mf_function *f, const char *key, interval otherwise) {
  return read_interval(mf_find_attribute(f, mf_text_of(key)), otherwise);
}

static unsigned divide_up(unsigned a, unsigned b) { return (a + b - 1) / b; }
static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }
static unsigned most(unsigned a, unsigned b) { return a > b ? a : b; }

static bool has_convention(const mf_function *f, const char *const *names) {
  while (*names && !mf_text_is(f->calling_convention, *names))
    names++;
  return *names;
}

static bool is_graphics_stage(const mf_function *f) {
  return has_convention(f, (const char *[]){"amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs",
                                            "amdgpu_ps", NULL});
}

static bool has_caller(const mf_function *f) {
  return !is_graphics_stage(f) && !has_convention(f, (const char *[]){"amdgpu_kernel", "spir_kernel",
                                                                      "amdgpu_cs", "amdgpu_cs_chain", NULL});
}

static interval waves_per_group(const mf_function *f) {
  unsigned wave = f->subtarget.wave_size;
  interval usual = {1, is_graphics_stage(f) ? wave : LARGEST_GROUP};
  interval asked = attribute_interval(f, "amdgpu-flat-work-group-size", usual);
  if (!asked.low || asked.low > asked.high || asked.high > LARGEST_GROUP)
    asked = usual;
  return (interval){divide_up(asked.low, wave), divide_up(asked.high, wave)};
}

// Whole work-groups share a compute unit's wave slots, barriers and LDS. The largest must fit.
static interval waves_by_groups(const mf_function *f) {
  const mf_processor_info *processor = mf_processor_of(&f->subtarget);
  bool has_pairs = f->subtarget.generation >= 10 && !mf_has_feature(&f->subtarget, MF_FEATURE_gfx1250_insts);
  bool is_half = has_pairs && mf_has_feature(&f->subtarget, MF_FEATURE_cumode);
  unsigned simds = is_half ? 2 : 4;
  unsigned units = has_pairs && !is_half ? 2 : 1;
  unsigned lds = read_interval(mf_find_info(f, mf_text_of("ldsSize")), (interval){0}).low;
  unsigned groups_by_lds = units * processor->lds_bytes / most(lds, 1);
  interval sizes = waves_per_group(f);
  unsigned waves = 1;
  for (unsigned size = sizes.low; size <= sizes.high; size++) {
    unsigned groups = least(processor->max_waves * simds / size, groups_by_lds);
    waves = most(waves, divide_up(size * (size > 1 ? least(groups, 16 * units) : groups), simds));
  }
  return (interval){least(divide_up(sizes.high, simds), waves), waves};
}

// A request that the work-groups rule out is ignored, as llc ignores it.
static interval allowed_waves(const mf_function *f) {
  unsigned slots = mf_processor_of(&f->subtarget)->max_waves;
  interval possible = waves_by_groups(f);
  interval asked = attribute_interval(f, "amdgpu-waves-per-eu", (interval){1, slots});
  if (asked.low < possible.low || asked.low > possible.high || asked.low > asked.high || asked.high > slots)
    return possible;
  return (interval){asked.low, least(asked.high, possible.high)};
}

static unsigned vgprs_for(const mf_subtarget *subtarget, unsigned waves) {
  mf_register_supply file = mf_processor_of(subtarget)->vgprs[subtarget->wave_size == 64];
  return least(file.total / waves / file.granule * file.granule, file.addressable);
}

// With the hidden ones. From gfx10 on, every wave has them all.
static unsigned sgprs_for(const mf_subtarget *subtarget, unsigned waves) {
  static const uint8_t gfx6[] = {[6] = 80, 72, 64, 56, 48};
  static const uint8_t gfx8[] = {[8] = 100, 88, 80};
  unsigned limit = subtarget->generation >= 10 ? 0 : subtarget->generation >= 8 ? gfx8[waves] : gfx6[waves];
  return limit ? limit : UINT8_MAX;
}

static unsigned allocatable_sgprs(const mf_function *f, unsigned waves, unsigned hidden) {
  mf_register_supply file = mf_processor_of(&f->subtarget)->sgprs;
  if (f->subtarget.generation >= 10)
    return file.addressable;
  unsigned share = file.total / waves - (f->subtarget.is_hsa ? TRAP_HANDLER_SGPRS : 0);
  return least(share / file.granule * file.granule - hidden, file.addressable);
}

mf_budget mf_budget_of(const mf_function *f) {
  interval waves = allowed_waves(f);
  mf_budget budget = {
      .subtarget = &f->subtarget,
      .fewest_waves = waves.low,
      .most_waves = waves.high,
      .hidden_sgprs = f->subtarget.generation >= 8 ? 6 : 4,
      .is_callee = has_caller(f),
      .shares_file = mf_has_feature(&f->subtarget, MF_FEATURE_gfx90a_insts),
  };
  unsigned sgprs = attribute_interval(f, "amdgpu-num-sgpr", (interval){0}).low;
  unsigned vgprs = attribute_interval(f, "amdgpu-num-vgpr", (interval){0}).low * (budget.shares_file ? 2 : 1);
  budget.most_sgprs = least(allocatable_sgprs(f, waves.low, budget.hidden_sgprs),
                            sgprs > budget.hidden_sgprs ? sgprs - budget.hidden_sgprs : UINT32_MAX);
  budget.most_vgprs = least(vgprs_for(&f->subtarget, waves.low), vgprs ? vgprs : UINT32_MAX);
  return budget;
}

mf_pressure mf_hard_limit(const mf_budget *budget, unsigned waves, mf_pressure peak) {
  unsigned sgprs = least(sgprs_for(budget->subtarget, waves) - budget->hidden_sgprs, budget->most_sgprs);
  unsigned vgprs = least(vgprs_for(budget->subtarget, waves), budget->most_vgprs);
  unsigned agprs = vgprs;
  if (budget->shares_file) {
    agprs = least(least(divide_up((unsigned)peak.of[MF_AGPRS], LANES), NAMES_IN_A_FILE), vgprs);
    vgprs = least((vgprs - agprs) / 4 * 4, NAMES_IN_A_FILE);
  }
  return (mf_pressure){{(int32_t)sgprs * LANES, (int32_t)vgprs * LANES, (int32_t)agprs * LANES}};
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
  int32_t striped = mf_greater(0, lanes - first_saved * LANES);
  int32_t run = 8 * LANES;
  return lanes - striped + striped / (2 * run) * run + mf_greater(0, striped % (2 * run) - run);
}

// Tuples leave gaps between them, and later passes add a few registers of their own.
mf_pressure mf_safe_limit(const mf_budget *budget, unsigned waves, mf_pressure peak) {
  mf_pressure limit = mf_hard_limit(budget, waves, peak);
  if (budget->is_callee) {
    limit.of[MF_SGPRS] = unsaved(limit.of[MF_SGPRS], 32);
    limit.of[MF_VGPRS] = unsaved(limit.of[MF_VGPRS], 40);
  }
  limit.of[MF_SGPRS] -= 8 * LANES + limit.of[MF_SGPRS] * 10 / 100;
  limit.of[MF_VGPRS] -= 2 * LANES + limit.of[MF_VGPRS] * 10 / 100;
  return limit;
}
