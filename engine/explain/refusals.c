// Says, once after the run, which clauses of a loaded spec matched and yet never fired. A refusal is silent,
// so their author would otherwise see only that nothing happens.
#include "explain/rules.h"
#include "explain/views.h"

typedef struct {
  bool has_fired;
  uint32_t refusals;
  const char *first_reason;
  mf_location first_place;
} clause_counts;

typedef struct {
  mf_observer observer;
  mf_arena *arena;
  MF_VECTOR(clause_counts) clauses; // for the rules of each pass in turn
  uint32_t first;                   // of the pass at work
} function_counts;

static void decided(void *data, mf_run *run, uint32_t clause, uint32_t anchor, bool has_fired) {
  function_counts *own = data;
  clause_counts *its = &own->clauses.items[own->first + clause];
  its->has_fired |= has_fired;
  if (its->has_fired || its->refusals++)
    return;
  its->first_reason = mf_copy_text(own->arena, mf_text_of(mf_refusal_of(run)));
  its->first_place = mf_node_location(run, mf_run_program_of(run)->rules[clause].anchor, anchor);
}

static void observe(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  function_counts *own = watch->state;
  if (!pass->is_loaded)
    return;
  own->arena = watch->kept;
  own->first = mf_first_rule_number(watch->data, pass);
  MF_EXTEND(own->arena, own->clauses, own->first + mf_rule_count(pass));
  own->observer = (mf_observer){.data = own, .decided = decided, .next = settings->observer};
  settings->observer = &own->observer;
}

static clause_counts sum_of(const function_counts *functions, uint32_t count, uint32_t index) {
  clause_counts sum = {0};
  for (const function_counts *each = functions; each < functions + count; each++) {
    clause_counts its = index < each->clauses.count ? each->clauses.items[index] : (clause_counts){0};
    if (!sum.refusals) {
      sum.first_reason = its.first_reason;
      sum.first_place = its.first_place;
    }
    sum.has_fired |= its.has_fired;
    sum.refusals += its.refusals;
  }
  return sum;
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  const mf_scene *scene = data;
  uint32_t index = 0;
  for (const mf_pass *pass = scene->passes; pass < scene->passes + scene->pass_count; pass++)
    for (uint32_t rule = 0; rule < mf_rule_count(pass); rule++) {
      clause_counts sum = sum_of(states, count, index++);
      const char *name = mf_program_text(pass->program, pass->program->rules[rule].name);
      if (sum.has_fired || !sum.refusals)
        continue;
      mf_report(mf_arena_reporter(log->arena), MF_NOTE, sum.first_place,
                "the clause '%s' of %s never fired: it was refused %s, %shere because %s", name, pass->name,
                sum.refusals == 1 ? "once" : mf_format(log->arena, "%u times", sum.refusals),
                sum.refusals == 1 ? "" : "first ", sum.first_reason);
    }
}

static void start(void *data, const mf_scene *scene) { *(mf_scene *)data = *scene; }

mf_watcher mf_watch_refusals(mf_arena *arena) {
  return (mf_watcher){.data = MF_NEW(arena, mf_scene, 1),
                      .state_size = sizeof(function_counts),
                      .start = start,
                      .before_pass = observe,
                      .finish = finish};
}
