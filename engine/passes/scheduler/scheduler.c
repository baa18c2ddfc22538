// First the function's occupancy is settled, and then each region spends the registers that it leaves.
#include "passes/scheduler/scheduler.h"

#include "passes/scheduler/commit.h"
#include "passes/scheduler/constants.h"
#include "passes/scheduler/cost.h"
#include "passes/scheduler/report.h"
#include "passes/scheduler/search.h"

typedef struct {
  mf_function *f;
  const mf_run_settings *settings;
  const mf_steering *steering;
  mf_arena *arena;
  mf_budget budget;
  const mf_liveness *liveness;
  mf_regions regions;
  mf_pressure incoming_peak, peak;
  unsigned waves;
  // The regions are timed as if each ran once, in layout order.
  int64_t clock, *arrives_at;
  mf_schedule_report report;
} pass;

static mf_pressure peak_of(const mf_region *region, const mf_node *order, mf_arena *arena) {
  return mf_peak_pressure(region, order, MF_NEW(arena, uint32_t, region->ranges.count));
}

static mf_pressure highest_peak(const pass *p) {
  mf_pressure peak = {0};
  MF_EACH_ITEM (region, p->regions)
    peak = mf_pressure_max(peak, region->peak);
  return peak;
}

static void lower_pressure(pass *p, mf_region *region) {
  mf_lower_pressure(p->arena, region, &p->budget, p->waves, mf_safe_limit(&p->budget, p->waves, p->peak));
  unsigned waves = mf_waves_at(&p->budget, region->peak);
  p->waves = waves < p->waves ? waves : p->waves;
}

// The fullest region goes first: the others then need come down no further than it could.
static void settle_occupancy(pass *p) {
  p->liveness = mf_compute_liveness(p->f, p->arena);
  p->regions = mf_find_regions(p->f, p->arena, p->liveness, p->steering);
  p->waves = p->budget.most_waves;
  mf_region *fullest = p->regions.items;
  MF_EACH_ITEM (region, p->regions) {
    region->peak = peak_of(region, region->order, p->arena);
    if (region->peak.of[MF_VGPRS] > fullest->peak.of[MF_VGPRS])
      fullest = region;
  }
  p->peak = highest_peak(p);
  p->incoming_peak = mf_pressure_max(p->incoming_peak, p->peak);
  if (fullest)
    lower_pressure(p, fullest);
  MF_EACH_ITEM (region, p->regions)
    if (region != fullest)
      lower_pressure(p, region);
  p->peak = highest_peak(p);
  p->waves = mf_waves_at(&p->budget, p->peak);
}

static uint32_t win_a_wave(pass *p) {
  if (p->waves == p->budget.most_waves || !1)
    return 0;
  uint32_t count = mf_rematerialise(p->f, p->arena, &p->regions, p->liveness,
                                    mf_hard_limit(&p->budget, p->waves + 1, p->peak),
                                    mf_safe_limit(&p->budget, p->waves + 1, p->peak));
  if (count)
    settle_occupancy(p);
  return count;
}

static void await_earlier_results(const pass *p, mf_region *region) {
  for (mf_node node = 0; node < region->count; node++)
    MF_EACH_RANGE(index, region, node) {
      const mf_range *range = &region->ranges.items[*index];
      int64_t wait = p->arrives_at[range->reg - MF_FIRST_VREG] - p->clock;
      if (range->crosses[MF_TOP] && wait > region->nodes[node].margin[MF_TOP])
        region->nodes[node].margin[MF_TOP] = (int32_t)wait;
    }
}

// Returns the region's cycles.
static int32_t advance_clock(pass *p, const mf_region *region, mf_arena *scratch) {
  int32_t *issued_at = MF_NEW(scratch, int32_t, region->count);
  mf_duration duration = mf_time_order(region, region->order, issued_at);
  for (mf_node node = 0; node < region->count; node++)
    MF_EACH_OPERAND (operand, p->f, region->nodes[node].inst)
      if (mf_has_flag(p->f, operand, MF_DEF) && mf_is_virtual(mf_reg_of(p->f, operand)))
        p->arrives_at[mf_reg_of(p->f, operand) - MF_FIRST_VREG] =
            p->clock + issued_at[node] + region->nodes[node].latency;
  p->clock += duration.cycles + 1;
  return duration.cycles;
}

static void report_region(pass *p, const mf_region *region, int32_t cycles, mf_arena *scratch) {
  mf_node *incoming = MF_NEW(scratch, mf_node, region->count);
  for (mf_node node = 0; node < region->count; node++)
    incoming[node] = node;
  mf_figures before = {peak_of(region, incoming, scratch),
                       mf_time_order(region, incoming, MF_NEW(scratch, int32_t, region->count)).cycles};
  mf_report_region(&p->report, region, before, (mf_figures){region->peak, cycles});
}

static void check_region(const pass *p, const mf_region *region, mf_arena *scratch) {
  mf_inst *before = MF_NEW(scratch, mf_inst, region->count);
  mf_inst *after = MF_NEW(scratch, mf_inst, region->count);
  for (uint32_t turn = 0; turn < region->count; turn++) {
    before[turn] = region->nodes[turn].inst;
    after[turn] = region->nodes[region->order[turn]].inst;
  }
  mf_check_order(p->f, before, after, region->count, scratch);
}

static void schedule_regions(pass *p) {
  mf_pressure limit = mf_safe_limit(&p->budget, p->waves, p->peak);
  mf_held_reg *held = MF_NEW(p->arena, mf_held_reg, p->f->vregs.count);
  p->arrives_at = MF_NEW(p->arena, int64_t, p->f->vregs.count);
  MF_EACH_ITEM (region, p->regions) {
    mf_arena *scratch = mf_arena_child(p->arena);
    await_earlier_results(p, region);
    mf_hide_latency(scratch, region, limit);
    int32_t cycles = advance_clock(p, region, scratch);
    if (p->report.out)
      report_region(p, region, cycles, scratch);
    if (p->settings->verify)
      check_region(p, region, scratch);
    mf_commit_order(p->f, region, held, scratch);
    mf_arena_free(scratch);
  }
}

void mf_schedule(mf_function *f, const mf_run_settings *settings, const mf_steering *steering) {
  if (mf_find_attribute(f, mf_text_of("optnone")))
    return;
  pass p = {f, settings, steering, mf_arena_child(f->arena), .budget = mf_budget_of(f)};
  settle_occupancy(&p);
  uint32_t rematerialised = win_a_wave(&p);
  p.report = (mf_schedule_report){settings->schedule_log, f, &p.budget, .before.peak = p.incoming_peak};
  if (p.report.out)
    mf_open_report(&p.report);
  schedule_regions(&p);
  if (p.report.out)
    mf_close_report(&p.report, rematerialised);
  mf_arena_free(p.arena);
}

void mf_run_scheduler(mf_function *f, const mf_run_settings *settings) { mf_schedule(f, settings, NULL); }
