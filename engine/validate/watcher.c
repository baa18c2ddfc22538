#include "validate/watcher.h"

#include "ir/copy.h"
#include "mir/envelope.h"

typedef struct {
  mf_validation_options options;
  mf_scene scene;
} validator;

// Of one pass.
typedef struct {
  uint32_t same, unknown;
  uint32_t changed, missed; // instructions
} tally;

typedef struct {
  mf_arena *arena;
  mf_function *before;
  mf_run_settings settings;
  MF_VECTOR(tally) tallies;
} function_state;

static void start(void *data, const mf_scene *scene) { ((validator *)data)->scene = *scene; }

void mf_copy_envelope(mf_function *copy, const mf_function *f) {
  MF_EACH_ITEM (text, f->spellings.texts)
    mf_names_add(&copy->spellings, *text);
  mf_envelope *envelope = copy->envelope = MF_NEW(copy->arena, mf_envelope, 1);
  *envelope = *f->envelope;
  envelope->function = copy;
  envelope->memory = NULL;
  envelope->hints = envelope->spelt_wide = (mf_map){.arena = copy->arena};
}

static void take_copy(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  (void)pass;
  function_state *own = watch->state;
  own->arena = mf_arena_child(watch->f->arena);
  own->before = mf_copy_function(own->arena, watch->f);
  own->settings = *settings;
}

static mf_location location_of(const mf_function *f, const mf_judgement *j) {
  const mf_uop_origin *place = &j->places[j->places[1].f != NULL];
  return place->f && place->inst ? mf_inst_location(place->f, place->inst) : f->location;
}

static _Noreturn void fail(const mf_function *f, const mf_pass *pass, const mf_judgement *j, mf_blame blame) {
  if (blame.clause) {
    mf_report(f->reporter, MF_ERROR,
              blame.inst && blame.inst < f->insts.count ? mf_inst_location(f, blame.inst) : f->location,
              "'%.*s' differs once the clause %s of %s has fired here", MF_TEXT_ARGS(f->name),
              mf_program_text(pass->program, blame.clause->name), pass->name);
    mf_report(f->reporter, MF_NOTE, mf_site_location(pass->program, blame.clause->site),
              "this is the clause");
  } else {
    mf_report(f->reporter, MF_ERROR, f->location, "'%.*s' differs after %s", MF_TEXT_ARGS(f->name),
              pass->name);
  }
  mf_report(f->reporter, MF_NOTE, location_of(f, j), "%s", j->reason);
  mf_report(f->reporter, MF_NOTE, MF_NOWHERE, "with %s", j->inputs);
  mf_give_up(f->reporter);
}

static void judge(const mf_watch *watch, const mf_pass *pass) {
  const validator *shared = watch->data;
  function_state *own = watch->state;
  const mf_function *f = watch->f;
  mf_validation_options options = shared->options;
  options.allows_effects = mf_pass_has_option(pass, mf_text_of("adds_effects"));
  options.is_edit = true;
  mf_copy_envelope(own->before, f);
  mf_judgement j = mf_validate(own->arena, own->before, f, &options);
  if (j.agreement == MF_DIFFERS)
    fail(f, pass, &j, mf_blame_firing(own->before, f, pass, own->settings, &options, &j.counterexample));
  if (j.agreement == MF_CANNOT_TELL)
    mf_report(f->reporter, MF_WARNING, location_of(f, &j), "whether %s left '%.*s' the same is unknown: %s",
              pass->name, MF_TEXT_ARGS(f->name), j.reason);
  MF_EXTEND(watch->kept, own->tallies, shared->scene.pass_count);
  tally *sum = &own->tallies.items[pass - shared->scene.passes];
  *sum = (tally){sum->same + (j.agreement == MF_SAME), sum->unknown + (j.agreement != MF_SAME),
                 sum->changed + j.changed_count, sum->missed + j.changes_missed};
}

static void after_pass(const mf_watch *watch, const mf_pass *pass) {
  function_state *own = watch->state;
  // A pass that has reported an error may have left anything.
  if (mf_edit_count(watch->f) != mf_edit_count(own->before) && !watch->f->reporter->errors)
    judge(watch, pass);
  mf_arena_free(own->arena);
}

static void finish(void *data, void *states, uint32_t count, mf_buffer *log) {
  const mf_scene *scene = &((const validator *)data)->scene;
  for (uint32_t pass = 0; pass < scene->pass_count; pass++) {
    tally sum = {0};
    for (const function_state *each = states; count && each < (const function_state *)states + count; each++)
      if (each->tallies.count) {
        tally t = each->tallies.items[pass];
        sum = (tally){sum.same + t.same, sum.unknown + t.unknown, sum.changed + t.changed,
                      sum.missed + t.missed};
      }
    if (!sum.same && !sum.unknown) {
      mf_putf(log, "%s: changed nothing\n", scene->passes[pass].name);
      continue;
    }
    mf_putf(
        log, "%s: same in %u of the %u functions that it changed; %u of %u changed instructions were run\n",
        scene->passes[pass].name, sum.same, sum.same + sum.unknown, sum.changed - sum.missed, sum.changed);
  }
}

mf_watcher mf_watch_validity(mf_arena *arena, const mf_validation_options *options) {
  validator *shared = MF_NEW(arena, validator, 1);
  shared->options = *options;
  return (mf_watcher){.data = shared,
                      .state_size = sizeof(function_state),
                      .start = start,
                      .before_pass = take_copy,
                      .after_pass = after_pass,
                      .finish = finish};
}
