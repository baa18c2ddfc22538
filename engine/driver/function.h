// Takes one function through passes of a pipeline, with its checks and its watchers. mf_run_pipeline does so
// for each function of a file, and the plugin for each that LLVM hands over.
#ifndef MF_DRIVER_FUNCTION_H
#define MF_DRIVER_FUNCTION_H

#include "driver/pipeline.h"

// What the watchers of a pipeline keep: for each of them, an array with an item for each function.
typedef struct {
  const mf_pipeline *pipeline;
  mf_buffer *arrays;
  uint32_t function_count;
} mf_watcher_states;

// With no function yet. The arena owns the arrays.
mf_watcher_states mf_start_watchers(mf_arena *arena, const mf_pipeline *pipeline, const mf_source *input);
// The arrays may move, so no function may be under way.
void mf_add_watched_functions(mf_watcher_states *states, uint32_t count);
void mf_finish_watchers(const mf_watcher_states *states, bool has_failed, mf_buffer *log);

typedef struct {
  const mf_watcher_states *states;
  uint32_t state_index;
  const mf_module *module;
  uint32_t index; // in the module
  mf_buffer *log;
  mf_function *f;
  uint32_t first_diagnostic;
  // If set, it says whether `f` is still as it was read, which spares verifying it.
  bool (*is_untouched)(const void *data, const mf_function *f);
  const void *data;
} mf_function_run;

// Reads it into `f`, and checks that the passes can make sense of it.
void mf_begin_function(mf_function_run *job, mf_arena *arena);
// The pass is one of the pipeline's.
void mf_run_on_function(const mf_function_run *job, const mf_pass *pass);
// After its last pass. The result says how to print it.
mf_print_options mf_end_function(const mf_function_run *job);
// Tells the watchers that the function has met an error. It never fails.
void mf_abandon_function(mf_function_run *job);

#endif
