// -stats: how often each rule was tried, fired and was refused, and the time that it took.
#include <inttypes.h>
#include <time.h>

#include "explain/views.h"
#include "explain/words.h"

typedef struct {
  uint64_t tried, fired, refused, nanoseconds;
} tally;

typedef struct {
  mf_observer observer;
  mf_arena *arena;
  MF_VECTOR(tally) tallies; // for the rules of each pass in turn
  uint32_t first;           // of the pass at work
  mf_ids open;              // the rules being tried, innermost last
  uint64_t clock;
} ledger;

static uint32_t rule_count(const mf_pass *pass) { return pass->program ? pass->program->rules_count : 0; }

// The time since the last call belongs to the innermost rule.
static void charge(ledger *own) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  const uint64_t now = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
  if (own->open.count)
    own->tallies.items[own->first + MF_LAST(own->open)].nanoseconds += now - own->clock;
  own->clock = now;
}

static void trying(void *data, mf_run *run, uint32_t rule, uint32_t anchor) {
  (void)run;
  (void)anchor;
  ledger *own = data;
  charge(own);
  MF_PUSH(own->arena, own->open, rule);
}

static void tried(void *data, mf_run *run, const mf_trial *trial) {
  (void)run;
  ledger *own = data;
  charge(own);
  tally *counts = &own->tallies.items[own->first + MF_POP(own->open)];
  counts->tried++;
  counts->fired += trial->outcome == MF_FIRED;
  counts->refused += trial->outcome == MF_REFUSED;
}

static void observe(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  ledger *own = watch->state;
  own->arena = watch->kept;
  own->first = 0;
  for (const mf_pass *earlier = ((const mf_scene *)watch->data)->passes; earlier < pass; earlier++)
    own->first += rule_count(earlier);
  MF_EXTEND(own->arena, own->tallies, own->first + rule_count(pass));
  own->observer = (mf_observer){.data = own, .trying = trying, .tried = tried, .next = settings->observer};
  settings->observer = &own->observer;
}

static void log_rule(const ledger *ledgers, uint32_t count, uint32_t index, const char *name,
                     mf_buffer *log) {
  tally sum = {0};
  for (uint32_t n = 0; n < count; n++) {
    // In a compilation, a function meets only some of the passes at each place.
    if (index >= ledgers[n].tallies.count)
      continue;
    const tally *counts = &ledgers[n].tallies.items[index];
    sum = (tally){sum.tried + counts->tried, sum.fired + counts->fired, sum.refused + counts->refused,
                  sum.nanoseconds + counts->nanoseconds};
  }
  mf_putf(log, "%10" PRIu64 "%10" PRIu64 "%10" PRIu64 "%10.3f    %s\n", sum.tried, sum.fired, sum.refused,
          (double)sum.nanoseconds / 1e6, name);
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  const mf_scene *scene = data;
  uint32_t index = 0;
  for (const mf_pass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++) {
    mf_putf(log, "%10s%10s%10s%10s  %s%s\n", "tried", "fired", "refused", "ms", pass->name,
            rule_count(pass) ? "" : " has no rules");
    for (uint32_t rule = 0; rule < rule_count(pass); rule++)
      log_rule(states, count, index++, mf_program_text(pass->program, pass->program->rules[rule].name), log);
  }
}

static void start(void *data, const mf_scene *scene) { *(mf_scene *)data = *scene; }

mf_watcher mf_watch_rules(mf_arena *arena) {
  return (mf_watcher){.data = MF_NEW(arena, mf_scene, 1),
                      .state_size = sizeof(ledger),
                      .start = start,
                      .before_pass = observe,
                      .finish = finish};
}
