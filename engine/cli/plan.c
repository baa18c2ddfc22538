#include "cli/plan.h"

#include "support/scan.h"

typedef struct {
  mf_arena *arena;
  const mf_options *options;
  mf_pass_plan *plan;
} planner;

#define FAIL(planner, ...) mf_fail(mf_arena_reporter((planner)->arena), MF_NOWHERE, __VA_ARGS__)

static void choose_ends(const planner *p) {
  const mf_options *options = p->options;
  mf_places *places = &p->plan->places;
  if (options->start_before && options->start_after)
    FAIL(p, "give -start-before or -start-after, not both");
  if (options->start_before)
    places->start = mf_point_at(p->arena, MF_BEFORE_PASS, options->start_before);
  if (options->start_after)
    places->start = mf_point_at(p->arena, MF_AFTER_PASS, options->start_after);
  if (options->stop_before)
    places->stop = mf_point_at(p->arena, MF_BEFORE_PASS, options->stop_before);
}

// Those of the pipeline that have no place yet.
static void place_new_passes(const planner *p, mf_point point) {
  for (uint32_t pass = p->plan->places.placements.count; pass < p->plan->placed->passes.count; pass++)
    MF_PUSH(p->arena, p->plan->places.placements, (mf_placement){point, pass});
}

static bool moves_the_place(mf_command_step step) {
  return step.kind == MF_STEP_BEFORE || step.kind == MF_STEP_AFTER || step.kind == MF_STEP_REPLACE;
}

static void check_followed_by_pass(const planner *p, const mf_command_step *place) {
  for (const mf_command_step *step = place + 1;
       step <= &MF_LAST(p->options->steps) && !moves_the_place(*step); step++)
    if (step->kind == MF_STEP_PASSES || step->kind == MF_STEP_SPEC)
      return;
  FAIL(p, "-%s=%s must be followed by the -spec or -run-pass to run there",
       place->kind == MF_STEP_AFTER ? "after" : "before", place->text);
}

static void place_steps(const planner *p) {
  mf_point point = {0};
  MF_EACH_ITEM (step, p->options->steps) {
    if (step->kind == MF_STEP_REPLACE) {
      point = (mf_point){0};
    } else if (moves_the_place(*step)) {
      point = mf_point_at(p->arena, step->kind == MF_STEP_AFTER ? MF_AFTER_PASS : MF_BEFORE_PASS, step->text);
      check_followed_by_pass(p, step);
    }
    mf_add_step(point.pass.length ? p->plan->placed : p->plan->loose, *step);
    place_new_passes(p, point);
  }
}

// The spec in that file if there is one, or a loose spec of that name, or else the built-in pass.
static mf_pass take_replacement(const planner *p, mf_text name, mf_text file) {
  mf_pipeline *loose = p->plan->loose;
  if (file.start) {
    mf_add_step(loose, (mf_command_step){MF_STEP_SPEC, mf_copy_text(p->arena, file)});
    return MF_POP(loose->passes);
  }
  MF_EACH_ITEM (pass, loose->passes)
    if (mf_text_is(name, pass->name)) {
      mf_pass taken = *pass;
      memmove(pass, pass + 1, (size_t)(&MF_LAST(loose->passes) - pass) * sizeof *pass);
      loose->passes.count--;
      return taken;
    }
  return mf_find_pass(p->arena, name);
}

// The request is PASS or PASS=FILE.
static void replace_every_run(const planner *p, mf_text request) {
  mf_point point =
      mf_point_at(p->arena, MF_INSTEAD_OF_PASS, mf_copy_text(p->arena, mf_text_before(request, "=")));
  point.run = MF_EVERY_RUN;
  MF_EACH_ITEM (placement, p->plan->places.placements)
    if (placement->point.side == MF_INSTEAD_OF_PASS && mf_text_equal(placement->point.pass, point.pass))
      FAIL(p, "%.*s is replaced twice", MF_TEXT_ARGS(point.pass));
  MF_PUSH(p->arena, p->plan->placed->passes, take_replacement(p, point.pass, mf_text_after(request, "=")));
  place_new_passes(p, point);
}

static void place_replacements(const planner *p) {
  MF_EACH_ITEM (step, p->options->steps)
    for (mf_text rest = mf_text_of(step->text), name;
         step->kind == MF_STEP_REPLACE && mf_take_part(&rest, ",", &name);)
      replace_every_run(p, name);
  if (p->plan->loose->passes.count && !p->plan->places.start.pass.length)
    FAIL(p, "say where %s runs: put -before=PASS or -after=PASS before it",
         p->plan->loose->passes.items[0].name);
}

mf_pass_plan *mf_plan_passes(mf_arena *arena, const mf_options *options) {
  mf_pass_plan *plan = MF_NEW(arena, mf_pass_plan, 1);
  const planner p = {arena, options, plan};
  if (options->dot)
    FAIL(&p, "-dot draws a MIR file, and no compilation; take one out with -stop-before");
  plan->placed = mf_empty_pipeline(arena, options);
  plan->loose = mf_empty_pipeline(arena, options);
  choose_ends(&p);
  place_steps(&p);
  place_replacements(&p);
  plan->watched = plan->loose->passes.count && !plan->placed->passes.count ? plan->loose : plan->placed;
  mf_add_views(plan->watched, options, &plan->pictures);
  mf_finish_pipelines(
      arena, (mf_pipelines){.items = (mf_pipeline *[]){plan->placed, plan->loose}, .count = 2}, options);
  return plan;
}
