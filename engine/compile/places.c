#include "compile/places.h"

#include <stdlib.h>

#include "support/scan.h"
#include "support/suggest.h"

// SGPRs are allocated first, then the VGPRs of whole waves, then the others.
enum { ALLOCATOR_RUNS = 3 };

#define FAIL(walk, ...) mf_fail(mf_arena_reporter((walk)->arena), MF_NOWHERE, __VA_ARGS__)

mf_point mf_point_at(mf_arena *arena, mf_side side, const char *name) {
  const char *comma = strchrnul(name, ',');
  char *end = NULL;
  long run = strtol(comma + !!*comma, &end, 10);
  if (*end || run < 0 || run > INT32_MAX || comma == name)
    mf_fail(mf_arena_reporter(arena), MF_NOWHERE,
            "'%s' names no pass of llc; a name is such as si-wqm, or dead-mi-elimination,1 for a second run",
            name);
  return (mf_point){side, mf_text_between(name, comma), (int)run};
}

static bool is_at(mf_point wanted, mf_point here) {
  return wanted.pass.length && wanted.side == here.side && mf_text_equal(wanted.pass, here.pass) &&
         (wanted.run == here.run || wanted.run == MF_EVERY_RUN);
}

static mf_point on_side(mf_point point, mf_side side) {
  point.side = side;
  return point;
}

// Which run of the pass this is. Up to the end of instruction selection, no pass has a name.
static mf_point count_run(mf_pass_walk *walk, mf_text name) {
  bool is_machine_pass =
      walk->met.texts.count || mf_text_is(name, "si-fix-sgpr-copies") || mf_text_is(name, "finalize-isel");
  if (!is_machine_pass || !name.length || mf_text_is(name, "machineverifier"))
    return (mf_point){0};
  walk->met.arena = walk->arena;
  uint32_t id = mf_names_add(&walk->met, name);
  MF_EXTEND(walk->arena, walk->run_counts, id + 1);
  return (mf_point){MF_BEFORE_PASS, name, (int)walk->run_counts.items[id]++};
}

static void follow_allocation(mf_pass_walk *walk, mf_text name) {
  bool is_allocator = mf_text_is(name, "greedy") || mf_text_starts(name, "regalloc");
  walk->allocators += is_allocator;
  walk->is_allocating = (walk->is_allocating || is_allocator) && !mf_text_is(name, "prologepilog");
}

static const mf_pass_site *site_at(mf_pass_walk *walk, mf_point here) {
  mf_pass_site site = {.point = here, .new_regs = MF_ANY_NEW_REGS};
  if (walk->allocators)
    site.new_regs = walk->allocators < ALLOCATOR_RUNS ? MF_NEW_VECTOR_REGS : MF_NO_NEW_REGS;
  MF_EXTEND(walk->arena, walk->placement_counts, walk->places->placements.count);
  MF_EACH_ITEM (placement, walk->places->placements)
    if (is_at(placement->point, here) || is_at(placement->point, walk->passed_over)) {
      MF_PUSH(walk->arena, site.passes, placement->pass);
      walk->placement_counts.items[placement - walk->places->placements.items]++;
    }
  return site.passes.count ? memcpy(MF_NEW(walk->arena, mf_pass_site, 1), &site, sizeof site) : NULL;
}

// Each site prints and reads the function, so what runs after a replaced pass shares the replacement's.
static void join_sites(mf_pass_walk *walk, mf_pass_decision *decision) {
  const mf_pass_site *after = decision->sites[MF_AFTER_PASS];
  if (!after || !decision->sites[MF_INSTEAD_OF_PASS] ||
      after->new_regs != decision->sites[MF_INSTEAD_OF_PASS]->new_regs)
    return;
  mf_pass_site *joined = MF_NEW(walk->arena, mf_pass_site, 1);
  *joined = *decision->sites[MF_INSTEAD_OF_PASS];
  MF_EACH_ITEM (pass, after->passes)
    MF_PUSH(walk->arena, joined->passes, *pass);
  decision->sites[MF_INSTEAD_OF_PASS] = joined;
  decision->sites[MF_AFTER_PASS] = NULL;
}

mf_pass_decision mf_meet_pass(mf_pass_walk *walk, mf_text name) {
  const mf_places *places = walk->places;
  mf_point here = count_run(walk, name);
  mf_pass_decision decision = {0};
  walk->is_past_start |= !places->start.pass.length || is_at(places->start, here);
  decision.is_before_start = !walk->is_past_start;
  decision.starts_here = walk->is_past_start && !walk->has_started && places->start.pass.length;
  walk->has_started = walk->is_past_start;
  if (decision.starts_here && walk->is_allocating)
    FAIL(walk,
         "llc cannot go on before %.*s, since MIR does not hold the state of register allocation; the "
         "nearest places are before the first allocator and after prologepilog",
         MF_TEXT_ARGS(name));
  if (!decision.is_before_start && !walk->has_stopped)
    decision.sites[MF_BEFORE_PASS] = site_at(walk, here);
  if (!decision.is_before_start)
    walk->passed_over = (mf_point){0};
  if (is_at(places->stop, here) && decision.is_before_start)
    FAIL(walk, "%.*s comes before the start of this compilation", MF_TEXT_ARGS(name));
  walk->has_stopped |= is_at(places->stop, here);
  if (!decision.is_before_start && !walk->has_stopped)
    decision.sites[MF_INSTEAD_OF_PASS] = site_at(walk, on_side(here, MF_INSTEAD_OF_PASS));
  decision.is_left_out = walk->has_stopped || decision.sites[MF_INSTEAD_OF_PASS];
  follow_allocation(walk, here.pass);
  walk->is_past_start |= is_at(places->start, on_side(here, MF_AFTER_PASS));
  if (here.pass.length)
    walk->passed_over = walk->is_past_start ? (mf_point){0} : on_side(here, MF_AFTER_PASS);
  if (walk->is_past_start && !walk->has_stopped)
    decision.sites[MF_AFTER_PASS] = site_at(walk, on_side(here, MF_AFTER_PASS));
  join_sites(walk, &decision);
  return decision;
}

static void check_exists(const mf_pass_walk *walk, mf_point point, mf_location origin) {
  mf_reporter *reporter = mf_arena_reporter(walk->arena);
  uint32_t id = mf_names_find(&walk->met, point.pass);
  if (!point.pass.length || (id && point.run < (int)walk->run_counts.items[id]))
    return;
  if (id)
    mf_fail(reporter, origin,
            "llc runs no machine pass '%.*s,%d' in this compilation; its last run is '%.*s,%u'",
            MF_TEXT_ARGS(point.pass), point.run, MF_TEXT_ARGS(point.pass), walk->run_counts.items[id] - 1);
  mf_suggestion suggestion = {.typed = point.pass};
  MF_EACH_ITEM (pass, walk->met.texts)
    mf_suggest(&suggestion, *pass);
  mf_fail(reporter, origin, "llc runs no machine pass '%.*s' in this compilation%s", MF_TEXT_ARGS(point.pass),
          mf_suggestion_hint(&suggestion, walk->arena));
}

void mf_end_walk(const mf_pass_walk *walk, bool (*is_pass_of_llvm)(const char *name)) {
  const mf_places *places = walk->places;
  check_exists(walk, places->start, MF_NOWHERE);
  check_exists(walk, places->stop, MF_NOWHERE);
  if (!walk->has_started)
    FAIL(walk, "llc cannot go on after its last pass; name an earlier one");
  MF_EACH_ITEM (placement, places->placements) {
    if (!placement->origin.source || !is_pass_of_llvm(mf_copy_text(walk->arena, placement->point.pass)))
      check_exists(walk, placement->point, placement->origin);
    if (!placement->origin.source && !walk->placement_counts.items[placement - places->placements.items])
      FAIL(walk, "%.*s is not between the start and the end of this compilation",
           MF_TEXT_ARGS(placement->point.pass));
  }
}
