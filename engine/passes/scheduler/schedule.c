#include "passes/scheduler/schedule.h"

#include "passes/scheduler/cost.h"

// Carries the results that are still on their way from one region into the next.
typedef struct {
  const mf_function *f;
  int64_t clock, *arrives_at;
  MF_VECTOR(int32_t) issued_at;
} timeline;

static void await_earlier_results(const timeline *t, mf_region *region) {
  for (mf_node node = 0; node < region->count; node++) {
    int64_t ready_at = t->clock;
    MF_EACH_RANGE (index, region, node) {
      const mf_range *range = &region->ranges.items[*index];
      int64_t arrives_at =
          range->crosses[MF_TOP] && mf_is_virtual(range->reg) ? t->arrives_at[range->reg - MF_FIRST_VREG] : 0;
      ready_at = arrives_at > ready_at ? arrives_at : ready_at;
    }
    region->nodes[node].margin[MF_TOP] = (int32_t)(ready_at - t->clock);
  }
}

// Returns the region's cycles.
static int32_t run_region(timeline *t, const mf_region *region, const mf_node *order) {
  mf_duration duration = mf_time_order(region, order, t->issued_at.items);
  for (mf_node node = 0; node < region->count; node++)
    MF_EACH_OPERAND (operand, t->f, region->nodes[node].inst)
      if (mf_has_flag(t->f, operand, MF_DEF) && mf_is_virtual(mf_reg_of(t->f, operand)))
        t->arrives_at[mf_reg_of(t->f, operand) - MF_FIRST_VREG] =
            t->clock + t->issued_at.items[node] + region->nodes[node].latency;
  t->clock += duration.cycles;
  return duration.cycles;
}

static bool still_serves(const mf_schedule *earlier, uint32_t index, const mf_region *region,
                         mf_schedule_terms terms) {
  const mf_region_schedule *old = &earlier->regions[index];
  if (old->is_tight && terms.avoids_clauses != earlier->terms.avoids_clauses)
    return false;
  return mf_pressure_within(old->peak, mf_pressure_max(terms.limit, region->peak)) &&
         (!old->is_tight || (mf_pressure_within(terms.limit, earlier->terms.limit) &&
                             terms.variation == earlier->terms.variation));
}

mf_schedule mf_make_schedule(mf_arena *arena, const mf_function *f, const mf_regions *regions,
                             mf_schedule_terms terms, const mf_schedule *earlier) {
  mf_arena *scratch = mf_arena_child(arena);
  timeline t = {f, .arrives_at = MF_NEW(scratch, int64_t, f->vregs.count)};
  mf_schedule schedule = {MF_NEW(arena, mf_region_schedule, regions->count), .terms = terms};
  for (uint32_t index = 0; index < regions->count; index++) {
    mf_region *region = &regions->items[index];
    mf_region_schedule *chosen = &schedule.regions[index];
    await_earlier_results(&t, region);
    *chosen = earlier && still_serves(earlier, index, region, terms) ? earlier->regions[index]
                                                                     : mf_hide_latency(arena, region, terms);
    MF_EXTEND(scratch, t.issued_at, region->count);
    schedule.least_cycles += mf_least_cycles(region, t.issued_at.items);
    chosen->cycles = run_region(&t, region, chosen->order);
    schedule.peak = mf_pressure_max(schedule.peak, chosen->peak);
    schedule.is_tight |= chosen->is_tight;
  }
  schedule.cycles = t.clock;
  mf_arena_free(scratch);
  return schedule;
}
