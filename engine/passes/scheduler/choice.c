// The choice of a schedule: each spends the registers that the waves leave, and a trial allocation judges it.
#include "passes/scheduler/allocation.h"
#include "passes/scheduler/commit.h"
#include "passes/scheduler/state.h"

static void check_region(const mf_scheduling *p, const mf_region *region, const mf_node *order,
                         mf_arena *scratch) {
  mf_inst *before = MF_NEW(scratch, mf_inst, region->count);
  mf_inst *after = MF_NEW(scratch, mf_inst, region->count);
  for (uint32_t position = 0; position < region->count; position++) {
    before[position] = region->nodes[position].inst;
    after[position] = region->nodes[order[position]].inst;
  }
  mf_check_order(p->f, before, after, region->count, scratch);
}

void mf_commit_schedule(mf_scheduling *p, const mf_schedule *schedule) {
  mf_held_reg *held = MF_NEW(p->arena, mf_held_reg, p->f->vregs.count);
  for (uint32_t index = 0; index < p->regions.count; index++) {
    const mf_node *order = schedule->regions[index].order;
    if (p->committed && p->committed[index].order == order)
      continue;
    mf_arena *scratch = mf_arena_child(p->arena);
    if (p->settings->verify)
      check_region(p, &p->regions.items[index], order, scratch);
    mf_commit_order(p->f, &p->regions.items[index], order, held, scratch);
    mf_arena_free(scratch);
  }
  mf_discard(held, p->f->vregs.count * sizeof *held);
  p->committed = schedule->regions;
}

void mf_revert_schedule(mf_scheduling *p) {
  mf_schedule schedule = {.regions = MF_NEW(p->arena, mf_region_schedule, p->regions.count)};
  for (uint32_t index = 0; index < p->regions.count; index++)
    schedule.regions[index].order = mf_incoming_order(&p->regions.items[index], p->arena);
  mf_commit_schedule(p, &schedule);
}

static mf_schedule schedule_for(mf_scheduling *p, unsigned waves, const mf_schedule *earlier) {
  mf_schedule_terms terms = {.limit = mf_limit_to_plan_for(&p->budget, waves, p->peak),
                             .spill_level = p->budget.vectors[p->budget.fewest_waves] * MF_LANES_PER_REG};
  return mf_make_schedule(p->arena, p->f, &p->regions, terms, earlier);
}

// Whether so many cycles with fewer waves get more work done than the schedule.
static bool pays(const mf_scheduling *p, const mf_schedule *schedule, int64_t cycles, unsigned waves) {
  return cycles * p->waves < schedule->cycles * waves;
}

// More waves hide latency only while each is not slowed by as much. A function that waits on memory may do
// better with fewer waves that have more loads in flight, but occupancy yields only to a large gain.
static mf_schedule trade_waves(mf_scheduling *p, mf_schedule schedule) {
  unsigned fewest = p->budget.fewest_useful_waves;
  int64_t worthwhile = schedule.cycles * 2 / 3;
  if (!schedule.is_tight || p->waves <= fewest || schedule.least_cycles >= worthwhile)
    return schedule;
  mf_schedule other = schedule_for(p, fewest, &schedule);
  int64_t fewest_cycles = other.cycles;
  for (unsigned waves = fewest, most = p->waves; waves < most && other.cycles < worthwhile; waves++) {
    if (!pays(p, &schedule, fewest_cycles, waves))
      continue;
    other = schedule_for(p, waves, &other);
    if (other.cycles < worthwhile && pays(p, &schedule, other.cycles, waves)) {
      schedule = other;
      p->waves = waves;
    }
  }
  return schedule;
}

unsigned mf_likely_vgprs(const mf_scheduling *p) {
  return mf_predict_vgprs(p->f, p->liveness, mf_holds_clauses(&p->budget, p->waves));
}

static int32_t vgprs_for(const mf_scheduling *p, unsigned waves) {
  return mf_hard_limit(&p->budget, waves, p->peak).of[MF_VGPRS];
}

// In lanes: what the allocator would use. Far below the limit, the pressure is near enough.
static int32_t allocate(mf_scheduling *p, const mf_schedule *schedule) {
  mf_commit_schedule(p, schedule);
  int32_t peak = schedule->peak.of[MF_VGPRS];
  return peak < vgprs_for(p, p->waves) / 2 ? peak : MF_LANES_PER_REG * (int32_t)mf_likely_vgprs(p);
}

static mf_choice judge(const mf_scheduling *p, mf_schedule schedule, int32_t used) {
  unsigned waves = p->waves;
  while (waves > p->budget.fewest_waves && used > vgprs_for(p, waves))
    waves--;
  return (mf_choice){schedule, waves, mf_greater(0, used - vgprs_for(p, waves))};
}

// A callee's registers cost a wave only if no other function of its kernel needs as many. So for a callee,
// more waves must get nearly as much work done as the fewer, faster ones.
static bool is_worth_its_waves(const mf_scheduling *p, const mf_choice *more, const mf_choice *fewer) {
  return !p->budget.is_callee ||
         7 * more->schedule.cycles * fewer->waves <= 8 * fewer->schedule.cycles * more->waves;
}

static bool is_better(const mf_scheduling *p, const mf_choice *a, const mf_choice *b) {
  if (a->waves != b->waves)
    return a->waves > b->waves ? is_worth_its_waves(p, a, b) : !is_worth_its_waves(p, b, a);
  return a->spilled != b->spilled ? a->spilled < b->spilled : a->schedule.cycles < b->schedule.cycles;
}

// A small function can afford more tries.
static unsigned last_variation(const mf_scheduling *p) {
  enum { SMALL_FUNCTION = 1000, MORE_TRIES = 8 };
  uint32_t size = 0;
  MF_EACH_ITEM (region, p->regions)
    size += region->count;
  return MF_LAST_VARIATION + (size < SMALL_FUNCTION ? MORE_TRIES : 0);
}

// Gaps between tuples make allocation take more VGPRs than the pressure. While that loses a wave, the limit
// comes down by the overshoot, and other orders are tried.
static void fit_schedule(mf_scheduling *p, mf_schedule schedule, unsigned last) {
  int32_t allowed = vgprs_for(p, p->waves);
  for (;;) {
    int32_t used = allocate(p, &schedule);
    mf_choice next = judge(p, schedule, used);
    if (!p->chosen.waves || is_better(p, &next, &p->chosen))
      p->chosen = next;
    if (used <= allowed || schedule.terms.variation >= last)
      return;
    mf_schedule_terms terms = schedule.terms;
    terms.limit.of[MF_VGPRS] =
        mf_lesser(terms.limit.of[MF_VGPRS], schedule.peak.of[MF_VGPRS]) - (used - allowed);
    terms.variation++;
    schedule = mf_make_schedule(p->arena, p->f, &p->regions, terms, &schedule);
  }
}

void mf_choose_schedule(mf_scheduling *p) {
  mf_schedule fastest = trade_waves(p, schedule_for(p, p->waves, NULL));
  p->chosen = (mf_choice){0};
  if (p->peak.of[MF_VGPRS] > vgprs_for(p, p->waves)) {
    p->chosen = judge(p, fastest, p->peak.of[MF_VGPRS]);
    return;
  }
  fit_schedule(p, fastest, last_variation(p));
  // A clause needs all its addresses at once, and with XNACK holds them to its end. If fitting cost much
  // time, an order without clauses may fit for less.
  if (p->chosen.schedule.cycles > fastest.cycles * 9 / 8) {
    mf_schedule_terms terms = fastest.terms;
    terms.avoids_clauses = true;
    fit_schedule(p, mf_make_schedule(p->arena, p->f, &p->regions, terms, &fastest), MF_LAST_VARIATION);
  }
}
