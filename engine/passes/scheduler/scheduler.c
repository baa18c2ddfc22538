// First the function's occupancy is settled, and then each region spends the registers that it leaves.
#include "passes/scheduler/scheduler.h"

#include "passes/scheduler/allocation.h"
#include "passes/scheduler/commit.h"
#include "passes/scheduler/cost.h"
#include "passes/scheduler/remat.h"
#include "passes/scheduler/report.h"
#include "passes/scheduler/search.h"
#include "support/scan.h"

typedef struct {
  mf_function *f;
  const mf_run_settings *settings;
  const mf_steering *steering;
  mf_arena *arena;
  mf_budget budget;
  const mf_liveness *liveness;
  mf_regions regions;
  mf_pressure peak;
  unsigned waves;
  const mf_region_plan *committed;
} pass;

static mf_pressure peak_of(const mf_region *region, const mf_node *order, mf_arena *arena) {
  return mf_profile_order(region, order, MF_NEW(arena, uint32_t, region->ranges.count)).peak;
}

static mf_pressure highest_peak(const pass *p) {
  mf_pressure peak = {0};
  MF_EACH_ITEM (region, p->regions)
    peak = mf_pressure_max(peak, region->peak);
  return peak;
}

static void lower_pressure(pass *p, mf_region *region) {
  mf_lower_pressure(p->arena, region, &p->budget, p->waves, mf_pressure_goal(&p->budget, p->waves, p->peak));
  unsigned waves = mf_waves_at(&p->budget, region->peak);
  p->waves = waves < p->waves ? waves : p->waves;
}

// The fullest region goes first: the others then need come down no further than it could.
static void settle_occupancy(pass *p) {
  p->liveness = mf_compute_liveness(p->f, p->arena);
  if (!p->liveness)
    return;
  p->regions = mf_find_regions(p->f, p->arena, p->liveness, p->steering);
  p->waves = p->budget.most_waves;
  mf_region *fullest = p->regions.items;
  MF_EACH_ITEM (region, p->regions) {
    region->peak = peak_of(region, region->order, p->arena);
    if (region->peak.of[MF_VGPRS] > fullest->peak.of[MF_VGPRS])
      fullest = region;
  }
  p->peak = highest_peak(p);
  if (fullest)
    lower_pressure(p, fullest);
  MF_EACH_ITEM (region, p->regions)
    if (region != fullest)
      lower_pressure(p, region);
  p->peak = highest_peak(p);
  p->waves = mf_waves_at(&p->budget, p->peak);
}

const char *const mf_scheduler_options[] = {"recompute", NULL};

static bool may_recompute(const mf_function *f, const mf_run_settings *settings) {
  bool is_on = false;
  for (uint32_t index = 0; index < settings->option_count; index++) {
    mf_attribute option = settings->options[index];
    if (mf_text_is(option.key, mf_scheduler_options[0]) && !mf_scan_boolean(option.value, &is_on))
      mf_fail(f->reporter, MF_NOWHERE, "the option 'recompute' takes true or false, not '%.*s'",
              MF_TEXT_ARGS(option.value));
  }
  return is_on;
}

// Returns the number of values that it took.
static uint32_t win_waves(pass *p) {
  mf_cheapness dearest = may_recompute(p->f, p->settings) ? MF_RECOMPUTED : MF_CONSTANT;
  enum { MOST_ROUNDS = 3 };
  uint32_t total = 0;
  for (int round = 0; round < MOST_ROUNDS && p->liveness && p->waves < p->budget.most_waves; round++) {
    uint32_t count = mf_rematerialise(p->f, p->arena, &p->regions, p->liveness,
                                      mf_hard_limit(&p->budget, p->waves + 1, p->peak), dearest);
    if (!count)
      break;
    total += count;
    settle_occupancy(p);
  }
  return total;
}

static void check_region(const pass *p, const mf_region *region, const mf_node *order, mf_arena *scratch) {
  mf_inst *before = MF_NEW(scratch, mf_inst, region->count);
  mf_inst *after = MF_NEW(scratch, mf_inst, region->count);
  for (uint32_t turn = 0; turn < region->count; turn++) {
    before[turn] = region->nodes[turn].inst;
    after[turn] = region->nodes[order[turn]].inst;
  }
  mf_check_order(p->f, before, after, region->count, scratch);
}

static void commit(pass *p, const mf_plan *plan) {
  mf_held_reg *held = MF_NEW(p->arena, mf_held_reg, p->f->vregs.count);
  for (uint32_t index = 0; index < p->regions.count; index++) {
    const mf_node *order = plan->regions[index].order;
    if (p->committed && p->committed[index].order == order)
      continue;
    mf_arena *scratch = mf_arena_child(p->arena);
    if (p->settings->verify)
      check_region(p, &p->regions.items[index], order, scratch);
    mf_commit_order(p->f, &p->regions.items[index], order, held, scratch);
    mf_arena_free(scratch);
  }
  p->committed = plan->regions;
}

static mf_plan plan_for(pass *p, unsigned waves, const mf_plan *earlier) {
  mf_plan_terms terms = {.limit = mf_limit_to_plan_for(&p->budget, waves, p->peak),
                         .spill_level = p->budget.vectors[p->budget.fewest_waves] * MF_LANES_PER_REG};
  return mf_make_plan(p->arena, p->f, &p->regions, terms, earlier);
}

// Whether so many cycles with fewer waves get more work done than the plan.
static bool pays(const pass *p, const mf_plan *plan, int64_t cycles, unsigned waves) {
  return cycles * p->waves < plan->cycles * waves;
}

// More waves hide latency only while each is not slowed by as much. A function that waits on memory may do
// better with fewer waves that have more loads in flight, but occupancy yields only to a large gain.
static mf_plan trade_waves(pass *p, mf_plan plan) {
  unsigned fewest = p->budget.fewest_useful_waves;
  int64_t worthwhile = plan.cycles * 2 / 3;
  if (!plan.is_tight || p->waves <= fewest || plan.least_cycles >= worthwhile)
    return plan;
  mf_plan other = plan_for(p, fewest, &plan);
  int64_t fewest_cycles = other.cycles;
  for (unsigned waves = fewest, most = p->waves; waves < most && other.cycles < worthwhile; waves++) {
    if (!pays(p, &plan, fewest_cycles, waves))
      continue;
    other = plan_for(p, waves, &other);
    if (other.cycles < worthwhile && pays(p, &plan, other.cycles, waves)) {
      plan = other;
      p->waves = waves;
    }
  }
  return plan;
}

static unsigned predict_vgprs(const pass *p) {
  return mf_predict_vgprs(p->f, p->liveness, mf_holds_clauses(&p->budget, p->waves));
}

// In lanes: how far the allocator would go beyond what the waves allow.
static int32_t overflow(pass *p, const mf_plan *plan) {
  commit(p, plan);
  int32_t allowed = mf_hard_limit(&p->budget, p->waves, p->peak).of[MF_VGPRS];
  if (plan->peak.of[MF_VGPRS] < allowed / 2)
    return 0;
  return MF_LANES_PER_REG * (int32_t)predict_vgprs(p) - allowed;
}

// Lowers the limit until the allocator is likely to keep to the budget. False if it never is.
static bool fit_allocation(pass *p, mf_plan *plan) {
  int32_t excess = overflow(p, plan);
  while (excess > 0 && plan->terms.variation < MF_LAST_VARIATION) {
    mf_plan_terms terms = plan->terms;
    terms.limit.of[MF_VGPRS] = mf_lesser(terms.limit.of[MF_VGPRS], plan->peak.of[MF_VGPRS]) - excess;
    terms.variation++;
    *plan = mf_make_plan(p->arena, p->f, &p->regions, terms, plan);
    excess = overflow(p, plan);
  }
  return excess <= 0;
}

// A plan that fits is kept unless it is so much slower that the wave is clearly not worth it.
static mf_plan choose_plan(pass *p) {
  mf_plan first = trade_waves(p, plan_for(p, p->waves, NULL));
  if (p->peak.of[MF_VGPRS] > mf_hard_limit(&p->budget, p->waves, p->peak).of[MF_VGPRS])
    return first;
  mf_plan fitted = first;
  bool fits = fit_allocation(p, &fitted);
  if (p->waves == p->budget.fewest_waves)
    return fitted;
  return fits && !pays(p, &fitted, first.cycles * 8 / 7, p->waves - 1) ? fitted : first;
}

static void finish(pass *p, uint32_t rematerialised) {
  mf_plan plan = choose_plan(p);
  commit(p, &plan);
  if (p->settings->work_log)
    mf_print_schedule(p->settings->work_log, &(mf_schedule_report){p->f, &p->budget, &p->regions, &plan,
                                                                   rematerialised, predict_vgprs(p)});
}

void mf_schedule(mf_function *f, const mf_run_settings *settings, const mf_steering *steering) {
  if (mf_find_attribute(f, mf_text_of("optnone")))
    return;
  pass p = {f, settings, steering, mf_arena_child(f->arena), .budget = mf_budget_of(f)};
  settle_occupancy(&p);
  uint32_t rematerialised = win_waves(&p);
  if (p.liveness)
    finish(&p, rematerialised);
  else
    mf_report(
        f->reporter, MF_WARNING, f->location,
        "this function keeps its order: too many values are live through too many blocks to schedule it");
  mf_arena_free(p.arena);
}

void mf_run_scheduler(mf_function *f, const mf_run_settings *settings) { mf_schedule(f, settings, NULL); }
