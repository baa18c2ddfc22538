// The watchers behind -print-after-all, -print-changed and -print-schedule.
#include "driver/pipeline.h"

static void print_plainly(const mf_function *f, mf_buffer *out) {
  mf_print_function(f, &(mf_print_options){.simplify = true}, out);
}

static void log_function(const mf_watch *watch, const mf_pass *pass) {
  mf_putf(watch->log, "# *** After %s, on %.*s ***\n", pass->name, MF_TEXT_ARGS(watch->f->name));
  print_plainly(watch->f, watch->log);
}

static void remember_text(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  (void)pass;
  (void)settings;
  mf_buffer *before = watch->state;
  *before = (mf_buffer){.arena = mf_arena_child(watch->f->arena)};
  print_plainly(watch->f, before);
}

// An edit may be undone by another, so only the text can tell.
static void log_if_changed(const mf_watch *watch, const mf_pass *pass) {
  const mf_buffer *before = watch->state;
  mf_buffer after = {.arena = before->arena};
  print_plainly(watch->f, &after);
  if (!mf_text_equal(mf_buffer_text(before), mf_buffer_text(&after)))
    log_function(watch, pass);
  mf_arena_free(before->arena);
}

mf_watcher mf_watch_changes(bool changed_only) {
  if (!changed_only)
    return (mf_watcher){.after_pass = log_function};
  return (mf_watcher){
      .state_size = sizeof(mf_buffer), .before_pass = remember_text, .after_pass = log_if_changed};
}

static void lend_log(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  (void)pass;
  settings->work_log = watch->log;
}

mf_watcher mf_watch_work(void) { return (mf_watcher){.before_pass = lend_log}; }
