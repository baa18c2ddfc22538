// First finds how many waves the function can have. Each region then spends the registers that those leave on
// hiding latency.
#include "passes/scheduler/scheduler.h"

#include "passes/scheduler/remat.h"
#include "passes/scheduler/report.h"
#include "passes/scheduler/state.h"
#include "support/scan.h"

const char *const mf_scheduler_options[] = {"recompute", NULL};

// Each recomputed value is work that may move into a loop, so by default that buys one wave and no more.
static unsigned waves_to_recompute_for(const mf_function *f, const mf_run_settings *settings) {
  unsigned waves = 1;
  for (uint32_t index = 0; index < settings->option_count; index++) {
    mf_attribute option = settings->options[index];
    bool is_on = false;
    if (!mf_text_is(option.key, mf_scheduler_options[0]))
      continue;
    if (!mf_scan_boolean(option.value, &is_on))
      mf_fail(f->reporter, MF_NOWHERE, "the option 'recompute' takes true or false, not '%.*s'",
              MF_TEXT_ARGS(option.value));
    waves = is_on ? MF_MOST_WAVES : 0;
  }
  return waves;
}

static mf_remat rematerialise(mf_scheduling *p, mf_pressure limit, unsigned reasons) {
  mf_remat done = mf_rematerialise(p->f, p->arena, &p->regions, p->liveness, limit, reasons);
  if (done.count)
    mf_find_occupancy(p);
  p->rematerialised += done.count;
  return done;
}

static bool may_win_a_wave(const mf_scheduling *p) { return p->liveness && p->waves < p->budget.most_waves; }
static mf_pressure limit_for_another_wave(const mf_scheduling *p) {
  return mf_hard_limit(&p->budget, p->waves + 1, p->peak);
}

static void win_waves(mf_scheduling *p, unsigned reasons) {
  enum { MOST_ROUNDS = 3 };
  for (int round = 0; round < MOST_ROUNDS && may_win_a_wave(p); round++) {
    mf_remat done = rematerialise(p, limit_for_another_wave(p), reasons);
    if (!done.count)
      return;
    mf_keep_moves(p->f, &done);
  }
}

// The values go back unless the trial allocation then gives more than `waves`.
static void try_recomputing(mf_scheduling *p, mf_pressure limit, unsigned waves) {
  mf_remat done = rematerialise(p, limit, MF_MOVABLE);
  if (!done.count)
    return;
  if (p->liveness) {
    mf_choose_schedule(p);
    if (p->chosen.waves > waves) {
      mf_keep_moves(p->f, &done);
      return;
    }
    mf_revert_schedule(p);
  }
  mf_undo_moves(p->f, &done);
  p->rematerialised -= done.count;
  mf_find_occupancy(p);
}

static void choose_schedule_once(mf_scheduling *p) {
  if (p->liveness && !p->chosen.waves)
    mf_choose_schedule(p);
}

static bool spills(const mf_scheduling *p) {
  return !mf_pressure_within(p->peak, mf_hard_limit(&p->budget, p->budget.fewest_waves, p->peak));
}

// First tries for a wave that the pressure forbids. Failing that, for one that the pressure allows but the
// trial allocation loses, if the incoming order had no register to spare either.
static void recompute_for_a_wave(mf_scheduling *p) {
  if (may_win_a_wave(p))
    try_recomputing(p, limit_for_another_wave(p), p->waves);
  choose_schedule_once(p);
  if (!p->liveness || p->chosen.waves >= p->waves || p->rematerialised)
    return;
  mf_pressure limit = mf_hard_limit(&p->budget, p->waves, p->peak);
  if (p->incoming_peak.of[MF_VGPRS] < limit.of[MF_VGPRS])
    return;
  limit.of[MF_VGPRS] = p->peak.of[MF_VGPRS] - MF_LANES_PER_REG;
  try_recomputing(p, limit, p->chosen.waves);
}

static void run_steps(mf_scheduling *p) {
  unsigned recomputed_waves = waves_to_recompute_for(p->f, p->settings);
  mf_find_occupancy(p);
  win_waves(p, MF_CONSTANT | (recomputed_waves > 1 ? MF_MOVABLE : 0));
  if (recomputed_waves && !p->rematerialised && !spills(p))
    recompute_for_a_wave(p);
  choose_schedule_once(p);
  if (!p->liveness) {
    mf_report(
        p->f->reporter, MF_WARNING, p->f->location,
        "this function keeps its order: too many values are live through too many blocks to schedule it");
    return;
  }
  mf_commit_schedule(p, &p->chosen.schedule);
  if (p->settings->work_log)
    mf_print_schedule(p->settings->work_log,
                      &(mf_schedule_report){p->f, &p->budget, &p->regions, &p->chosen.schedule,
                                            p->rematerialised, mf_likely_vgprs(p)});
}

void mf_schedule_function(mf_function *f, const mf_run_settings *settings, const mf_steering *steering) {
  if (mf_find_attribute(f, mf_text_of("optnone")))
    return;
  mf_scheduling p = {f, settings, steering, mf_arena_child(f->arena), .budget = mf_budget_of(f)};
  run_steps(&p);
  mf_arena_free(p.arena);
}

void mf_run_scheduler(mf_function *f, const mf_run_settings *settings) {
  mf_schedule_function(f, settings, NULL);
}
