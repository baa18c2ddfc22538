// How many waves the register pressure allows.
#include "passes/scheduler/cost.h"
#include "passes/scheduler/state.h"

static mf_pressure peak_of(const mf_region *region, const mf_node *order, mf_arena *arena) {
  uint32_t *seen = MF_NEW(arena, uint32_t, region->ranges.count);
  mf_pressure peak = mf_profile_order(region, order, seen).peak;
  mf_discard(seen, region->ranges.count * sizeof *seen);
  return peak;
}

static mf_pressure highest_peak(const mf_scheduling *p) {
  mf_pressure peak = {0};
  MF_EACH_ITEM (region, p->regions)
    peak = mf_pressure_max(peak, region->peak);
  return peak;
}

static void lower_pressure(mf_scheduling *p, mf_region *region) {
  mf_lower_pressure(p->arena, region, &p->budget, p->waves, mf_pressure_goal(&p->budget, p->waves, p->peak));
  unsigned waves = mf_waves_at(&p->budget, region->peak);
  p->waves = waves < p->waves ? waves : p->waves;
}

// The fullest region goes first: the others then need come down no further than it could.
void mf_find_occupancy(mf_scheduling *p) {
  p->committed = NULL;
  p->chosen = (mf_choice){0};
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
  p->incoming_peak = p->peak = highest_peak(p);
  if (fullest)
    lower_pressure(p, fullest);
  MF_EACH_ITEM (region, p->regions)
    if (region != fullest)
      lower_pressure(p, region);
  p->peak = highest_peak(p);
  p->waves = mf_waves_at(&p->budget, p->peak);
}
