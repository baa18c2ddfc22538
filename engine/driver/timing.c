// The watcher behind -time-passes. A function's state is its thread's processor time in each pass.
#include <time.h>

#include "driver/pipeline.h"

static double milliseconds_used(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double *time_in(const mf_watch *watch, const mf_pass *pass) {
  const mf_pipeline *pipeline = watch->data;
  return (double *)watch->state + (pass - pipeline->passes.items);
}

static void start_clock(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  (void)settings;
  *time_in(watch, pass) -= milliseconds_used();
}

static void stop_clock(const mf_watch *watch, const mf_pass *pass) {
  *time_in(watch, pass) += milliseconds_used();
}

static void log_times(void *data, void *states, uint32_t count, mf_buffer *log) {
  const mf_pipeline *pipeline = data;
  const double *times = states;
  double total = 0;
  mf_putf(log, "%10s  pass, with the analyses that it asks for\n", "ms");
  for (uint32_t pass = 0; pass < pipeline->passes.count; pass++) {
    double sum = 0;
    for (size_t function = 0; function < count; function++)
      sum += times[function * pipeline->passes.count + pass];
    mf_putf(log, "%10.3f  %s\n", sum, pipeline->passes.items[pass].name);
    total += sum;
  }
  mf_putf(log, "%10.3f  in all\n", total);
}

void mf_time_passes(mf_pipeline *pipeline) {
  MF_PUSH(pipeline->arena, pipeline->watchers,
          (mf_watcher){.data = pipeline,
                       .state_size = pipeline->passes.count * sizeof(double),
                       .before_pass = start_clock,
                       .after_pass = stop_clock,
                       .finish = log_times});
}
