// -stats: how often each rule was tried, fired and was refused, and the time that it took.
#include <inttypes.h>
#include <time.h>

#include "explain/rules.h"
#include "explain/views.h"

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
} function_counts;

// The time since the last call belongs to the innermost rule.
static void charge(function_counts *own) {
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
  function_counts *own = data;
  charge(own);
  MF_PUSH(own->arena, own->open, rule);
}

static void tried(void *data, mf_run *run, const mf_trial *trial) {
  (void)run;
  function_counts *own = data;
  charge(own);
  tally *counts = &own->tallies.items[own->first + MF_POP(own->open)];
  counts->tried++;
  counts->fired += trial->outcome == MF_FIRED;
  counts->refused += trial->outcome == MF_REFUSED;
}

static void observe(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  function_counts *own = watch->state;
  own->arena = watch->kept;
  own->first = mf_first_rule_number(watch->data, pass);
  MF_EXTEND(own->arena, own->tallies, own->first + mf_rule_count(pass));
  own->observer = (mf_observer){.data = own, .trying = trying, .tried = tried, .next = settings->observer};
  settings->observer = &own->observer;
}

static void log_rule(const function_counts *functions, uint32_t count, uint32_t index, const char *name,
                     mf_buffer *log) {
  tally sum = {0};
  for (uint32_t n = 0; n < count; n++) {
    // In a compilation, a function meets only some of the passes at each place.
    if (index >= functions[n].tallies.count)
      continue;
    const tally *counts = &functions[n].tallies.items[index];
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
            mf_rule_count(pass) ? "" : " has no rules");
    for (uint32_t rule = 0; rule < mf_rule_count(pass); rule++)
      log_rule(states, count, index++, mf_program_text(pass->program, pass->program->rules[rule].name), log);
  }
}

static void start(void *data, const mf_scene *scene) { *(mf_scene *)data = *scene; }

mf_watcher mf_watch_rules(mf_arena *arena) {
  return (mf_watcher){.data = MF_NEW(arena, mf_scene, 1),
                      .state_size = sizeof(function_counts),
                      .start = start,
                      .before_pass = observe,
                      .finish = finish};
}
