#include "cli/plan.h"

#include "cli/improve.h"
#include "support/scan.h"

typedef struct {
  mf_arena *arena;
  const mf_options *options;
  mf_pass_plan *plan;
  const mf_command_step *step; // the one at hand
  mf_point point;              // where its passes go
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
    MF_PUSH(p->arena, p->plan->places.placements, (mf_placement){point, pass, p->step->origin});
}

static bool moves_the_place(mf_command_step step) {
  return step.kind == MF_STEP_BEFORE || step.kind == MF_STEP_AFTER || step.kind == MF_STEP_REPLACE;
}

static void check_followed_by_pass(const planner *p) {
  for (const mf_command_step *step = p->step + 1;
       step <= &MF_LAST(p->options->steps) && !moves_the_place(*step) &&
       step->origin.source == p->step->origin.source;
       step++)
    if (step->kind == MF_STEP_PASSES || step->kind == MF_STEP_SPEC)
      return;
  FAIL(p, "-%s=%s must be followed by the -spec or -run-pass to run there",
       p->step->kind == MF_STEP_AFTER ? "after" : "before", p->step->text);
}

static void place_step(void *data) {
  planner *p = data;
  const mf_command_step *step = p->step;
  bool leaves_file = step > p->options->steps.items && step[-1].origin.source != step->origin.source;
  if (step->kind == MF_STEP_REPLACE || leaves_file)
    p->point = (mf_point){0};
  if (step->kind == MF_STEP_BEFORE || step->kind == MF_STEP_AFTER) {
    p->point =
        mf_point_at(p->arena, step->kind == MF_STEP_AFTER ? MF_AFTER_PASS : MF_BEFORE_PASS, step->text);
    check_followed_by_pass(p);
  }
  mf_add_step(p->point.pass.length ? p->plan->placed : p->plan->loose, *step);
  place_new_passes(p, p->point);
  if (step->origin.source && p->plan->loose->passes.count)
    FAIL(p, "say where this runs: put -before=PASS or -after=PASS before it");
}

// The spec in that file if there is one, or a loose spec of that name, or else the built-in pass.
static mf_pass take_replacement(const planner *p, mf_text name, mf_text file) {
  mf_pipeline *loose = p->plan->loose;
  if (file.start) {
    mf_add_step(loose, (mf_command_step){.kind = MF_STEP_SPEC, .text = mf_copy_text(p->arena, file)});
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
    if (placement->point.side == MF_INSTEAD_OF_PASS && mf_text_equal(placement->point.pass, point.pass)) {
      if (p->step->origin.source && !placement->origin.source)
        return; // the command line has the last word
      FAIL(p, "%.*s is replaced twice", MF_TEXT_ARGS(point.pass));
    }
  MF_PUSH(p->arena, p->plan->placed->passes, take_replacement(p, point.pass, mf_text_after(request, "=")));
  place_new_passes(p, point);
}

static void place_replacements(void *data) {
  const planner *p = data;
  for (mf_text rest = mf_text_of(p->step->text), name;
       p->step->kind == MF_STEP_REPLACE && mf_take_part(&rest, ",", &name);)
    replace_every_run(p, name);
}

static void take_steps(planner *p, uint32_t first, uint32_t end, void (*take)(void *planner)) {
  for (uint32_t n = first; n < end; n++) {
    p->step = &p->options->steps.items[n];
    mf_work_for_step(mf_arena_reporter(p->arena), p->step, take, p);
  }
}

// The same options, with the steps of -improve before those of the command line.
static const mf_options *with_improvements(mf_pipeline *pipeline, const mf_options *options) {
  mf_options *whole = memcpy(MF_NEW(pipeline->arena, mf_options, 1), options, sizeof *options);
  whole->steps = mf_read_improving_steps(&pipeline->specs, options->improve);
  MF_EACH_ITEM (step, options->steps)
    MF_PUSH(pipeline->arena, whole->steps, *step);
  return whole;
}

mf_pass_plan *mf_plan_passes(mf_arena *arena, const mf_options *options) {
  mf_pass_plan *plan = MF_NEW(arena, mf_pass_plan, 1);
  planner p = {.arena = arena, .options = options, .plan = plan};
  if (options->dot)
    FAIL(&p, "-dot draws a MIR file, and no compilation; take one out with -stop-before");
  plan->placed = mf_empty_pipeline(arena, options);
  plan->loose = mf_empty_pipeline(arena, options);
  choose_ends(&p);
  if (options->improve)
    p.options = with_improvements(plan->placed, options);
  uint32_t count = p.options->steps.count;
  uint32_t first_given = count - options->steps.count;
  take_steps(&p, 0, count, place_step);
  take_steps(&p, first_given, count, place_replacements);
  take_steps(&p, 0, first_given, place_replacements);
  if (plan->loose->passes.count && !plan->places.start.pass.length)
    FAIL(&p, "say where %s runs: put -before=PASS or -after=PASS before it",
         plan->loose->passes.items[0].name);
  plan->watched = plan->loose->passes.count && !plan->placed->passes.count ? plan->loose : plan->placed;
  mf_add_views(plan->watched, options, NULL);
  mf_finish_pipelines(
      arena, (mf_pipelines){.items = (mf_pipeline *[]){plan->placed, plan->loose}, .count = 2}, p.options);
  return plan;
}
