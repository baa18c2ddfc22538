// Runs a pipeline on a file. Neighbouring functions form a batch, which is the unit of work of a thread.
#include <stdlib.h>

#include "driver/pipeline.h"
#include "driver/threads.h"
#include "verify/verify.h"

// Bytes of MIR. Less is done sooner than a thread starts.
enum { BATCH_SIZE = 1 << 16 };

typedef struct {
  uint32_t first, end; // of its functions
  uint32_t size;
  mf_reporter reporter;
  mf_buffer output, log;
} batch;

typedef struct {
  const mf_pipeline *pipeline;
  const mf_module *module;
  char **states; // for each watcher, an array with an item for each function
  MF_VECTOR(batch) batches;
  batch **by_size; // the largest go first, so that the threads end together
  bool stands_in_for_llc;
} module_run;

typedef struct {
  const module_run *run;
  batch *batch;
  uint32_t index;
  mf_arena *arena;
  mf_function *f;
} function_run;

static mf_watch watch_of(const function_run *job, const mf_watcher *watcher) {
  char *states = job->run->states[watcher - job->run->pipeline->watchers.items];
  return (mf_watch){.data = watcher->data,
                    .state = states + job->index * watcher->state_size,
                    .f = job->f,
                    .kept = job->batch->log.arena,
                    .log = &job->batch->log};
}

static void run_watched(const function_run *job, const mf_pass *pass) {
  const mf_pipeline *pipeline = job->run->pipeline;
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

static bool has_builtin_name(const mf_pipeline *pipeline) {
  MF_EACH_ITEM (pass, pipeline->passes)
    for (uint32_t index = 0; mf_builtin_pass(index).name; index++)
      if (!strcmp(pass->name, mf_builtin_pass(index).name))
        return true;
  return false;
}

static void print_watched(const function_run *job) {
  mf_print_options options = job->run->pipeline->print;
  MF_EACH_ITEM (watcher, job->run->pipeline->watchers) {
    mf_watch watch = watch_of(job, watcher);
    if (watcher->before_print)
      watcher->before_print(&watch, &options);
  }
  // Tests that were written for llc's passes name the numbers that llc gives. Comments name those of the
  // input.
  if (job->run->stands_in_for_llc && !options.comment)
    mf_number_as_llc(job->f);
  mf_print_function(job->f, &options, &job->batch->output);
}

static void check_shape(void *f) { mf_check_shape(f); }
static void verify(void *f) { mf_verify(f); }

static void check_input(const mf_pipeline *pipeline, mf_function *f) {
  if ((pipeline->verify || pipeline->passes.count) &&
      !mf_attempt(f->reporter, pipeline->verify ? verify : check_shape, f))
    mf_give_up(f->reporter);
}

static void verify_after(const mf_pass *pass, mf_function *f) {
  if (mf_attempt(f->reporter, verify, f))
    return;
  mf_report(f->reporter, MF_NOTE, MF_NOWHERE,
            "'%.*s' was valid until %s ran; -print-changed shows the result", MF_TEXT_ARGS(f->name),
            pass->name);
  mf_give_up(f->reporter);
}

// A clause is checked where it edits, which misses faults of the whole, such as a branch past a definition.
// The input is read again only then, to see whether the spec is to blame.
static bool has_broken(const function_run *job, const mf_pass *pass) {
  return pass->is_loaded && !mf_is_valid(job->f) &&
         mf_is_valid(mf_read_function(job->arena, job->run->module, job->index));
}

static uint32_t input_count(const mf_function *f) { return mf_block_at(f, f->first_block)->live_ins.count; }

// The books make a read of an unwritten physical register valid, by a live-in, so the verifier cannot see it.
static void warn_of_new_inputs(const mf_pass *pass, mf_function *f, uint32_t old_count) {
  for (uint32_t n = old_count; n < input_count(f); n++) {
    mf_buffer reg = {.arena = f->arena};
    mf_print_value(f, mf_use(mf_block_at(f, f->first_block)->live_ins.items[n].reg), &reg);
    mf_report(f->reporter, MF_WARNING, f->location, "after %s, '%.*s' reads %s where nothing has written it",
              pass->name, MF_TEXT_ARGS(f->name), mf_buffer_string(&reg));
  }
}

static void run_function(void *data) {
  function_run *job = data;
  const mf_pipeline *pipeline = job->run->pipeline;
  mf_buffer *output = &job->batch->output;
  MF_RESERVE(output->arena, *output, job->batch->size + job->batch->size / 2);
  job->arena = mf_arena_child(output->arena);
  job->f = mf_read_function(job->arena, job->run->module, job->index);
  check_input(pipeline, job->f);
  if (pipeline->passes.count)
    mf_start_as_llc(job->f);
  MF_EACH_ITEM (pass, pipeline->passes) {
    uint32_t inputs = input_count(job->f);
    run_watched(job, pass);
    if (pass->is_loaded)
      warn_of_new_inputs(pass, job->f, inputs);
    if (pipeline->verify || has_broken(job, pass))
      verify_after(pass, job->f);
  }
  print_watched(job);
}

static void run_batch(void *data, uint32_t index) {
  const module_run *run = data;
  batch *own = run->by_size[index];
  for (uint32_t n = own->first; n < own->end && !own->reporter.out_of_memory; n++) {
    function_run job = {.run = run, .batch = own, .index = n};
    mf_attempt(&own->reporter, run_function, &job);
    mf_arena_free(job.arena);
  }
}

static int compare_sizes(const void *left, const void *right) {
  const batch *a = *(batch *const *)left;
  const batch *b = *(batch *const *)right;
  return (a->size < b->size) - (a->size > b->size);
}

static void make_batches(module_run *run, mf_arena *arena) {
  for (uint32_t n = 0; n < mf_function_count(run->module); n++) {
    if (!n || MF_LAST(run->batches).size >= BATCH_SIZE)
      MF_PUSH(arena, run->batches, (batch){.first = n});
    MF_LAST(run->batches).end = n + 1;
    MF_LAST(run->batches).size += mf_function_size(run->module, n);
  }
  run->by_size = MF_NEW(arena, batch *, run->batches.count);
  MF_EACH_ITEM (each, run->batches) {
    each->output.arena = each->log.arena = mf_arena_child_for(arena, &each->reporter);
    run->by_size[each - run->batches.items] = each;
  }
  qsort((void *)run->by_size, run->batches.count, sizeof(batch *), compare_sizes);
}

static void make_states(module_run *run, mf_arena *arena) {
  run->states = MF_NEW(arena, char *, run->pipeline->watchers.count);
  for (uint32_t n = 0; n < run->pipeline->watchers.count; n++)
    run->states[n] =
        mf_allocate(arena, mf_function_count(run->module), run->pipeline->watchers.items[n].state_size);
}

static void start_watchers(const mf_pipeline *pipeline, const mf_source *input) {
  const mf_scene scene = {input, pipeline->passes.items, pipeline->passes.count};
  MF_EACH_ITEM (watcher, pipeline->watchers)
    if (watcher->start)
      watcher->start(watcher->data, &scene);
}

static void collect_messages(const module_run *run, mf_buffer *log) {
  mf_reporter *reporter = mf_arena_reporter(log->arena);
  const uint32_t errors = reporter->errors;
  MF_EACH_ITEM (each, run->batches)
    mf_reporter_move(reporter, &each->reporter);
  MF_EACH_ITEM (each, run->batches)
    mf_put_text(log, mf_buffer_text(&each->log));
  if (reporter->errors != errors)
    mf_give_up(reporter);
  for (uint32_t n = 0; n < run->pipeline->watchers.count; n++) {
    const mf_watcher *watcher = &run->pipeline->watchers.items[n];
    if (watcher->finish)
      watcher->finish(watcher->data, run->states[n], mf_function_count(run->module), log);
  }
}

static mf_pieces collect_output(const module_run *run, mf_arena *arena) {
  mf_buffer head = {.arena = arena};
  mf_buffer tail = {.arena = arena};
  mf_print_head(run->module, &run->pipeline->print, &head);
  mf_print_tail(run->module, &run->pipeline->print, &tail);
  mf_pieces pieces = {0};
  MF_PUSH(arena, pieces, mf_buffer_text(&head));
  MF_EACH_ITEM (each, run->batches)
    MF_PUSH(arena, pieces, mf_buffer_text(&each->output));
  MF_PUSH(arena, pieces, mf_buffer_text(&tail));
  return pieces;
}

mf_pieces mf_run_pipeline(const mf_pipeline *pipeline, const mf_source *input, mf_buffer *log) {
  mf_check_pipeline(pipeline);
  mf_arena *arena = log->arena;
  module_run run = {.stands_in_for_llc = has_builtin_name(pipeline),
                    .pipeline = pipeline,
                    .module = mf_read_module(arena, input, pipeline->target)};
  make_batches(&run, arena);
  make_states(&run, arena);
  start_watchers(pipeline, input);
  mf_run_jobs(arena, pipeline->threads ? pipeline->threads : mf_core_count(), run.batches.count, run_batch,
              &run);
  collect_messages(&run, log);
  return collect_output(&run, arena);
}
