#include "passes/scheduler/report.h"

#include <inttypes.h>

#include "passes/watcher.h"

static void put_change(mf_buffer *out, int64_t before, int64_t after) {
  mf_putf(out, " %6" PRId64 " -> %-5" PRId64, before, after);
}

static void put_figures(const mf_schedule_report *report, mf_figures before, mf_figures after) {
  for (int file = 0; file < MF_FILE_COUNT; file++)
    put_change(report->out, (before.peak.of[file] + 1) / 2, (after.peak.of[file] + 1) / 2);
  put_change(report->out, mf_waves_at(report->budget, before.peak), mf_waves_at(report->budget, after.peak));
  mf_putf(report->out, " %6" PRId64 " -> %" PRId64 "\n", before.cycles, after.cycles);
}

static void add(mf_figures *total, mf_figures figures) {
  *total = (mf_figures){mf_pressure_max(total->peak, figures.peak), total->cycles + figures.cycles};
}

void mf_open_report(const mf_schedule_report *report) {
  mf_putf(report->out, "schedule of %.*s, which may have %u to %u waves\n", MF_TEXT_ARGS(report->f->name),
          report->budget->fewest_waves, report->budget->most_waves);
  mf_putf(report->out, "  %-9s%6s%12s%16s%16s%16s%16s\n", "region", "size", "SGPRs", "VGPRs", "AGPRs",
          "waves", "cycles");
}

void mf_report_region(mf_schedule_report *report, const mf_region *region, mf_figures before,
                      mf_figures after) {
  add(&report->before, before);
  add(&report->after, after);
  if (region->count < 2)
    return;
  mf_putf(report->out, "  bb.%-6u%6u", mf_block_at(report->f, region->block)->number, region->count);
  put_figures(report, before, after);
}

void mf_close_report(const mf_schedule_report *report, uint32_t rematerialised) {
  mf_putf(report->out, "  %-15s", "function");
  put_figures(report, report->before, report->after);
  if (rematerialised)
    mf_putf(report->out, "  constants rematerialised: %u\n", rematerialised);
}

static void lend_log(const mf_watch *watch, const mf_pass *pass, mf_run_settings *settings) {
  (void)pass;
  settings->schedule_log = watch->log;
}

mf_watcher mf_watch_schedules(void) { return (mf_watcher){.before_pass = lend_log}; }
