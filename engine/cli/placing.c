#include "cli/placing.h"

#include "cli/improve.h"
#include "support/scan.h"

typedef struct {
  mf_arena *arena;
  const mf_options *options;
  mf_our_passes *ours;
  const mf_command_step *step; // the one at hand
  mf_point point;              // where its passes go
} placer;

#define FAIL(placer, ...) mf_fail(mf_arena_reporter((placer)->arena), MF_NOWHERE, __VA_ARGS__)

static void choose_ends(const placer *p) {
  const mf_options *options = p->options;
  mf_places *places = &p->ours->places;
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
static void place_new_passes(const placer *p, mf_point point) {
  for (uint32_t pass = p->ours->places.placements.count; pass < p->ours->placed->passes.count; pass++)
    MF_PUSH(p->arena, p->ours->places.placements, (mf_placement){point, pass, p->step->origin});
}

static bool moves_the_place(mf_command_step step) {
  return step.kind == MF_STEP_BEFORE || step.kind == MF_STEP_AFTER || step.kind == MF_STEP_REPLACE;
}

static void check_followed_by_pass(const placer *p) {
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
  placer *p = data;
  const mf_command_step *step = p->step;
  bool leaves_file = step > p->options->steps.items && step[-1].origin.source != step->origin.source;
  if (step->kind == MF_STEP_REPLACE || leaves_file)
    p->point = (mf_point){0};
  if (step->kind == MF_STEP_BEFORE || step->kind == MF_STEP_AFTER) {
    p->point =
        mf_point_at(p->arena, step->kind == MF_STEP_AFTER ? MF_AFTER_PASS : MF_BEFORE_PASS, step->text);
    check_followed_by_pass(p);
  }
  mf_add_step(p->point.pass.length ? p->ours->placed : p->ours->unplaced, *step);
  place_new_passes(p, p->point);
  if (step->origin.source && p->ours->unplaced->passes.count)
    FAIL(p, "say where this runs: put -before=PASS or -after=PASS before it");
}

// The spec in that file if there is one, or a spec of that name that has no place, or else the built-in pass.
static mf_pass take_replacement(const placer *p, mf_text name, mf_text file) {
  mf_pipeline *unplaced = p->ours->unplaced;
  if (file.start) {
    mf_add_step(unplaced, (mf_command_step){.kind = MF_STEP_SPEC, .text = mf_copy_text(p->arena, file)});
    return MF_POP(unplaced->passes);
  }
  MF_EACH_ITEM (pass, unplaced->passes)
    if (mf_text_is(name, pass->name)) {
      mf_pass taken = *pass;
      memmove(pass, pass + 1, (size_t)(&MF_LAST(unplaced->passes) - pass) * sizeof *pass);
      unplaced->passes.count--;
      return taken;
    }
  return mf_find_pass(p->arena, name);
}

// The request is PASS or PASS=FILE.
static void replace_every_run(const placer *p, mf_text request) {
  mf_point point =
      mf_point_at(p->arena, MF_INSTEAD_OF_PASS, mf_copy_text(p->arena, mf_text_before(request, "=")));
  point.run = MF_EVERY_RUN;
  MF_EACH_ITEM (placement, p->ours->places.placements)
    if (placement->point.side == MF_INSTEAD_OF_PASS && mf_text_equal(placement->point.pass, point.pass)) {
      if (p->step->origin.source && !placement->origin.source)
        return; // the command line has the last word
      FAIL(p, "%.*s is replaced twice", MF_TEXT_ARGS(point.pass));
    }
  MF_PUSH(p->arena, p->ours->placed->passes, take_replacement(p, point.pass, mf_text_after(request, "=")));
  place_new_passes(p, point);
}

static void place_replacements(void *data) {
  const placer *p = data;
  for (mf_text rest = mf_text_of(p->step->text), name;
       p->step->kind == MF_STEP_REPLACE && mf_take_part(&rest, ",", &name);)
    replace_every_run(p, name);
}

static void take_steps(placer *p, uint32_t first, uint32_t end, void (*take)(void *placer)) {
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

mf_our_passes *mf_place_passes(mf_arena *arena, const mf_options *options) {
  mf_our_passes *ours = MF_NEW(arena, mf_our_passes, 1);
  placer p = {.arena = arena, .options = options, .ours = ours};
  if (options->dot)
    FAIL(&p, "-dot draws a MIR file, and no compilation; take one out with -stop-before");
  ours->placed = mf_empty_pipeline(arena, options);
  ours->unplaced = mf_empty_pipeline(arena, options);
  choose_ends(&p);
  if (options->improve)
    p.options = with_improvements(ours->placed, options);
  uint32_t count = p.options->steps.count;
  uint32_t first_given = count - options->steps.count;
  take_steps(&p, 0, count, place_step);
  take_steps(&p, first_given, count, place_replacements);
  take_steps(&p, 0, first_given, place_replacements);
  if (ours->unplaced->passes.count && !ours->places.start.pass.length)
    FAIL(&p, "say where %s runs: put -before=PASS or -after=PASS before it",
         ours->unplaced->passes.items[0].name);
  ours->watched = ours->unplaced->passes.count && !ours->placed->passes.count ? ours->unplaced : ours->placed;
  mf_add_views(ours->watched, options, NULL);
  mf_finish_pipelines(
      arena, (mf_pipelines){.items = (mf_pipeline *[]){ours->placed, ours->unplaced}, .count = 2}, p.options);
  return ours;
}
