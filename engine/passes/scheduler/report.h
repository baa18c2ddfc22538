// The table of -print-schedule.
#ifndef MF_PASSES_SCHEDULER_REPORT_H
#define MF_PASSES_SCHEDULER_REPORT_H

#include "passes/scheduler/budget.h"
#include "support/buffer.h"

typedef struct {
  mf_pressure peak;
  int64_t cycles;
} mf_figures;

typedef struct {
  mf_buffer *out;
  const mf_function *f;
  const mf_budget *budget;
  mf_figures before, after; // of the regions so far
} mf_schedule_report;

void mf_open_report(const mf_schedule_report *report);
void mf_report_region(mf_schedule_report *report, const mf_region *region, mf_figures before,
                      mf_figures after);
void mf_close_report(const mf_schedule_report *report, uint32_t rematerialised);

#endif
