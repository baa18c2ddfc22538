#include "driver/function.h"

#include "ir/mutate.h"
#include "verify/verify.h"

// Watchers

mf_watcher_states mf_start_watchers(mf_arena *arena, const mf_pipeline *pipeline, const mf_source *input) {
  mf_watcher_states states = {pipeline, MF_NEW(arena, mf_buffer, pipeline->watchers.count), 0};
  const mf_scene scene = {input, pipeline->passes.items, pipeline->passes.count};
  MF_EACH_ITEM (watcher, pipeline->watchers) {
    states.arrays[watcher - pipeline->watchers.items].arena = arena;
    if (watcher->start)
      watcher->start(watcher->data, &scene);
  }
  return states;
}

void mf_add_watched_functions(mf_watcher_states *states, uint32_t count) {
  states->function_count += count;
  for (uint32_t n = 0; n < states->pipeline->watchers.count; n++)
    MF_EXTEND(states->arrays[n].arena, states->arrays[n],
              states->function_count * states->pipeline->watchers.items[n].state_size);
}

void mf_finish_watchers(const mf_watcher_states *states, bool has_failed, mf_buffer *log) {
  for (uint32_t n = 0; n < states->pipeline->watchers.count; n++) {
    const mf_watcher *watcher = &states->pipeline->watchers.items[n];
    if (watcher->finish && (!has_failed || watcher->failed))
      watcher->finish(watcher->data, states->arrays[n].items, states->function_count, log);
  }
}

static mf_watch watch_of(const mf_function_run *job, const mf_watcher *watcher) {
  char *states = job->states->arrays[watcher - job->states->pipeline->watchers.items].items;
  return (mf_watch){.data = watcher->data,
                    .state = states ? states + job->state_index * watcher->state_size : NULL,
                    .f = job->f,
                    .kept = job->log->arena,
                    .log = job->log,
                    .first_diagnostic = job->first_diagnostic};
}

static void run_watched(const mf_function_run *job, const mf_pass *pass) {
  const mf_pipeline *pipeline = job->states->pipeline;
  mf_run_settings settings = mf_pipeline_settings(pipeline);
  MF_EACH_ITEM (watcher, pipeline->watchers) {
    mf_watch watch = watch_of(job, watcher);
    if (watcher->before_pass)
      watcher->before_pass(&watch, pass, &settings);
  }
  mf_run_pass(pass, job->f, &settings);
  for (uint32_t n = pipeline->watchers.count; n--;) {
    const mf_watcher *watcher = &pipeline->watchers.items[n];
    mf_watch watch = watch_of(job, watcher);
    if (watcher->after_pass)
      watcher->after_pass(&watch, pass);
  }
}

mf_print_options mf_end_function(const mf_function_run *job) {
  mf_print_options options = job->states->pipeline->print;
  MF_EACH_ITEM (watcher, job->states->pipeline->watchers) {
    mf_watch watch = watch_of(job, watcher);
    if (watcher->before_print)
      watcher->before_print(&watch, &options);
  }
  return options;
}

static void tell_of_failure(void *data) {
  const mf_function_run *job = data;
  MF_EACH_ITEM (watcher, job->states->pipeline->watchers) {
    mf_watch watch = watch_of(job, watcher);
    if (watcher->failed)
      watcher->failed(&watch);
  }
}

void mf_abandon_function(mf_function_run *job) {
  if (job->f && !job->f->reporter->out_of_memory)
    mf_attempt(job->f->reporter, tell_of_failure, job);
}

// Checks

static void check_shape(void *f) { mf_check_shape(f); }
static void verify(void *f) { mf_verify(f); }
static void verify_again(void *f) { mf_verify_again(f); }

void mf_begin_function(mf_function_run *job, mf_arena *arena) {
  const mf_pipeline *pipeline = job->states->pipeline;
  job->first_diagnostic = mf_arena_reporter(arena)->count;
  mf_function *f = job->f = mf_read_function(arena, job->module, job->index);
  if ((pipeline->verify || pipeline->passes.count) &&
      !mf_attempt(f->reporter, pipeline->verify ? verify : check_shape, f))
    mf_give_up(f->reporter);
}

static void verify_after(const mf_pass *pass, mf_function *f) {
  if (mf_attempt(f->reporter, verify_again, f))
    return;
  mf_report(f->reporter, MF_NOTE, MF_NOWHERE,
            "'%.*s' was valid until %s ran; -print-changed shows the result", MF_TEXT_ARGS(f->name),
            pass->name);
  mf_give_up(f->reporter);
}

// A clause is checked where it edits, which misses faults of the whole, such as a branch past a definition.
// The input is read again only then, to see whether the spec is to blame.
static bool has_broken(const mf_function_run *job, const mf_pass *pass) {
  return pass->is_loaded && !(job->is_untouched && job->is_untouched(job->data, job->f)) &&
         !mf_is_valid(job->f) && mf_is_valid(mf_read_function(job->f->arena, job->module, job->index));
}

static uint32_t input_count(const mf_function *f) { return mf_block_at(f, f->first_block)->live_ins.count; }

// An edit that reads an unwritten physical register makes it a live-in, so the verifier sees nothing wrong.
static void warn_of_new_inputs(const mf_pass *pass, mf_function *f, uint32_t old_count) {
  for (uint32_t n = old_count; n < input_count(f); n++) {
    mf_buffer reg = {.arena = f->arena};
    mf_print_value(f, mf_use(mf_block_at(f, f->first_block)->live_ins.items[n].reg), &reg);
    mf_report(f->reporter, MF_WARNING, f->location, "after %s, '%.*s' reads %s where nothing has written it",
              pass->name, MF_TEXT_ARGS(f->name), mf_buffer_string(&reg));
  }
}

void mf_run_on_function(const mf_function_run *job, const mf_pass *pass) {
  uint32_t inputs = input_count(job->f);
  uint64_t edits = mf_edit_count(job->f);
  uint32_t properties = job->f->properties;
  bool always_verifies = job->states->pipeline->verify;
  mf_track_edits(job->f, pass->is_loaded && !always_verifies);
  run_watched(job, pass);
  // What is legal may depend on the properties.
  if (job->f->properties != properties)
    mf_track_edits(job->f, false);
  bool has_edits = mf_edit_count(job->f) != edits || job->f->properties != properties;
  if (pass->is_loaded)
    warn_of_new_inputs(pass, job->f, inputs);
  bool verifies = always_verifies || (has_edits && has_broken(job, pass));
  mf_track_edits(job->f, false);
  if (verifies)
    verify_after(pass, job->f);
}
