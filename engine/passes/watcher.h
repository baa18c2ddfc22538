// A watcher follows each function through a pipeline, to print, time or explain what the passes do.
#ifndef MF_PASSES_WATCHER_H
#define MF_PASSES_WATCHER_H

#include "mir/mir.h"
#include "passes/table.h"

// What a run is about. What it points to lasts until the watchers have finished.
typedef struct {
  const mf_source *input;
  const mf_pass *passes;
  uint32_t pass_count;
} mf_scene;

// One watcher's view of one function.
typedef struct {
  const void *data; // the watcher's own, which all threads share
  void *state;      // for this function alone; starts zeroed
  mf_function *f;
  mf_arena *kept;            // outlives the function, for what `finish` reads
  mf_buffer *log;            // shown on standard error, in the order of the functions
  uint32_t first_diagnostic; // of those in the function's reporter, the first that is about it
} mf_watch;

// Any hook may be NULL. Watchers nest: the first added is the first before a pass and the last after it.
typedef struct {
  void *data;
  size_t state_size;
  // Runs on the caller's thread, before any function is read.
  void (*start)(void *data, const mf_scene *scene);
  // These run on the function's thread. What they change in the settings or options holds for one call.
  void (*before_pass)(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings);
  void (*after_pass)(const mf_watch *watch, const mf_pass *pass);
  void (*before_print)(const mf_watch *watch, mf_print_options *options);
  // The function has met an error, and goes no further. It may be in the middle of a pass.
  void (*failed)(const mf_watch *watch);
  // Runs on the caller's thread if all went well or, for a watcher that has `failed`, in any case. `states`
  // is an array, with an item for each function.
  void (*finish)(void *data, void *states, uint32_t count, mf_buffer *log);
} mf_watcher;

#endif
