// A list of passes, and running it on every function of a file. The arena owns all that a pipeline holds.
//
// Each function is read, changed and printed in an arena of its own, and large files are shared out among
// threads. The output, the log and the diagnostics are the same at any thread count.
#ifndef MF_DRIVER_PIPELINE_H
#define MF_DRIVER_PIPELINE_H

#include "driver/specs.h"
#include "passes/watcher.h"

// Start with mf_pipeline_make, and set the fields as needed.
typedef struct {
  mf_arena *arena;
  mf_spec_finder specs;
  MF_VECTOR(mf_pass) passes;
  MF_VECTOR(mf_attribute) options;
  MF_VECTOR(const mf_extern *) externs; // a NULL ends them
  MF_VECTOR(mf_watcher) watchers;
  mf_target_options target;
  mf_print_options print;
  bool verify;      // the input, and after each pass
  uint32_t threads; // at most; 0 for as many as there are cores
} mf_pipeline;

mf_pipeline mf_pipeline_make(mf_arena *arena);
// Built-in passes, with commas between their names. "none" adds nothing.
void mf_add_passes(mf_pipeline *pipeline, const char *names);
void mf_add_spec(mf_pipeline *pipeline, const mf_source *source);
void mf_add_externs(mf_pipeline *pipeline, const mf_extern *table);
// The last value of an option holds. The texts are not copied.
void mf_set_option(mf_pipeline *pipeline, mf_text name, mf_text value);
bool mf_pipeline_has_option(const mf_pipeline *pipeline, mf_text name);
// Logs each function after every pass, or after those that changed it.
mf_watcher mf_watch_changes(bool changed_only);
// Logs what each pass has to say of its work, such as the scheduler's table of regions.
mf_watcher mf_watch_work(void);
// Logs the time that each pass took. Call it after the last pass and the last watcher are added.
void mf_time_passes(mf_pipeline *pipeline);

mf_run_settings mf_pipeline_settings(const mf_pipeline *pipeline);
// Fails on an option that no pass has, a bad value or a missing extern.
void mf_check_pipeline(const mf_pipeline *pipeline);

// Checks the pipeline and runs it. Fails once every function has been tried, if any had an error; the log is
// filled either way. The pieces live in the log's arena, can be joined or written once, and need the input to
// outlive them, as the diagnostics do.
mf_pieces mf_run_pipeline(const mf_pipeline *pipeline, const mf_source *input, mf_buffer *log);

// The whole text, with a NUL after it.
mf_text mf_join_pieces(mf_arena *arena, mf_pieces pieces);

#endif
