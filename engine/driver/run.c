// Runs a pipeline on a file. Neighbouring functions form a batch, which is the unit of work of a thread.
#include <stdlib.h>

#include "analysis/cfg.h"
#include "driver/function.h"
#include "driver/threads.h"
#include "mir/globals.h"

// Bytes of MIR. Less is done sooner than a thread starts.
enum { BATCH_SIZE = 1 << 16 };

// A function that has been through its passes, and is printed only when the output is written. A large
// function that makes up most of its file is treated so, because its IR and its text are then never held
// together.
typedef struct {
  mf_function *f;
  mf_print_options options;
  mf_buffer *out;
} deferred_function;

typedef struct {
  uint32_t first, end; // of its functions
  uint32_t size;
  mf_reporter reporter;
  mf_buffer output, log;
  mf_new_globals new_globals;
  deferred_function deferred; // always its last function
} batch;

typedef struct {
  const mf_pipeline *pipeline;
  const mf_module *module;
  mf_watcher_states states;
  MF_VECTOR(batch) batches;
  batch **by_size; // the largest go first, so that the threads end together
  uint32_t input_size;
  bool stands_in_for_llc;
} module_run;

typedef struct {
  const module_run *run;
  batch *batch;
  mf_function_run job;
  mf_arena *arena;
} function_run;

static bool has_builtin_name(const mf_pipeline *pipeline) {
  MF_EACH_ITEM (pass, pipeline->passes)
    for (uint32_t index = 0; mf_builtin_pass(index).name; index++)
      if (!strcmp(pass->name, mf_builtin_pass(index).name))
        return true;
  return false;
}

static bool is_worth_deferring(const module_run *run, uint32_t index) {
  enum { LARGE_FUNCTION = 16 * BATCH_SIZE };
  uint32_t size = mf_function_size(run->module, index);
  return size >= LARGE_FUNCTION && size > run->input_size / 4 * 3;
}

static void run_function(void *data) {
  function_run *own = data;
  const module_run *run = own->run;
  mf_buffer *output = &own->batch->output;
  const bool may_defer = is_worth_deferring(run, own->job.index);
  if (!may_defer)
    MF_RESERVE(output->arena, *output, own->batch->size + own->batch->size / 2);
  own->arena = mf_arena_child(output->arena);
  mf_function_run *job = &own->job;
  mf_begin_function(job, own->arena);
  if (mf_function_size(run->module, own->job.index) >= BATCH_SIZE)
    mf_release_function_text(run->module, own->job.index);
  if (run->pipeline->passes.count)
    mf_start_as_llc(job->f);
  MF_EACH_ITEM (pass, run->pipeline->passes)
    mf_run_on_function(job, pass);
  mf_print_options options = mf_end_function(job);
  // Tests that were written for llc's passes name the numbers that llc gives. Comments name those of the
  // input.
  if (run->stands_in_for_llc && !options.comment)
    mf_number_as_llc(job->f);
  MF_EACH_ITEM (global, job->f->new_globals)
    mf_collect_global(output->arena, &own->batch->new_globals, *global);
  mf_release_analyses(job->f);
  if (may_defer && !options.comment) {
    mf_check_printable(job->f, &options);
    own->batch->deferred = (deferred_function){.f = job->f, .options = options};
    own->arena = NULL;
  } else {
    mf_print_function(job->f, &options, output);
  }
}

static void run_batch(void *data, uint32_t index) {
  const module_run *run = data;
  batch *own = run->by_size[index];
  for (uint32_t n = own->first; n < own->end && !own->reporter.out_of_memory; n++) {
    function_run each = {
        run, own,
        .job = {&run->states, .state_index = n, .module = run->module, .index = n, .log = &own->log}};
    if (!mf_attempt(&own->reporter, run_function, &each))
      mf_abandon_function(&each.job);
    mf_arena_free(each.arena);
  }
  mf_release_function_text(run->module, own->first);
  mf_release_function_text(run->module, own->end - 1);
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

static void collect_messages(const module_run *run, mf_buffer *log) {
  mf_reporter *reporter = mf_arena_reporter(log->arena);
  const uint32_t errors = reporter->errors;
  MF_EACH_ITEM (each, run->batches)
    mf_reporter_move(reporter, &each->reporter);
  MF_EACH_ITEM (each, run->batches)
    mf_put_text(log, mf_buffer_text(&each->log));
  const bool has_failed = reporter->errors != errors;
  mf_finish_watchers(&run->states, has_failed, log);
  if (has_failed)
    mf_give_up(reporter);
}

static void print_with_room(void *data) {
  const deferred_function *deferred = data;
  mf_function *f = deferred->f;
  // A lack of memory must show before any output does. This is far more than the printer takes for its work.
  size_t room =
      (size_t)f->insts.count * sizeof(mf_inst_data) + (size_t)f->vregs.count * 4 * sizeof(mf_vreg_data);
  mf_discard(mf_reallocate(f->arena, NULL, 0, room + MF_DRAIN_SIZE), room + MF_DRAIN_SIZE);
  mf_print_function(f, &deferred->options, deferred->out);
}

static void print_deferred(void *data, mf_buffer *out) {
  deferred_function *deferred = data;
  deferred->out = out;
  mf_reporter *reporter = deferred->f->reporter;
  bool is_printed = mf_attempt(reporter, print_with_room, deferred);
  mf_arena_free(deferred->f->arena);
  if (!is_printed) {
    mf_reporter_move(mf_arena_reporter(out->arena), reporter);
    mf_give_up(mf_arena_reporter(out->arena));
  }
}

static mf_pieces collect_output(const module_run *run, mf_arena *arena) {
  mf_buffer head = {.arena = arena};
  mf_buffer tail = {.arena = arena};
  mf_new_globals new_globals = {0};
  MF_EACH_ITEM (each, run->batches)
    MF_EACH_ITEM (global, each->new_globals)
      mf_collect_global(arena, &new_globals, *global);
  mf_print_options options = run->pipeline->print;
  options.new_globals = &new_globals;
  mf_print_head(run->module, &options, &head);
  mf_print_tail(run->module, &run->pipeline->print, &tail);
  mf_pieces pieces = {0};
  MF_PUSH(arena, pieces, mf_buffer_text(&head));
  MF_EACH_ITEM (each, run->batches) {
    MF_PUSH(arena, pieces, mf_buffer_text(&each->output));
    if (each->deferred.f) {
      pieces.deferred.print = print_deferred;
      pieces.deferred.data = &each->deferred;
      pieces.deferred.index = pieces.count;
    }
  }
  MF_PUSH(arena, pieces, mf_buffer_text(&tail));
  return pieces;
}

mf_pieces mf_run_pipeline(const mf_pipeline *pipeline, const mf_source *input, mf_buffer *log) {
  mf_check_pipeline(pipeline);
  mf_arena *arena = log->arena;
  module_run run = {.stands_in_for_llc = has_builtin_name(pipeline),
                    .pipeline = pipeline,
                    .input_size = input->text.length,
                    .module = mf_read_module(arena, input, pipeline->target)};
  make_batches(&run, arena);
  run.states = mf_start_watchers(arena, pipeline, input);
  mf_add_watched_functions(&run.states, mf_function_count(run.module));
  mf_run_jobs(arena, pipeline->threads, run.batches.count, run_batch, &run);
  collect_messages(&run, log);
  return collect_output(&run, arena);
}
