// The table of -print-schedule.
#ifndef MF_PASSES_SCHEDULER_REPORT_H
#define MF_PASSES_SCHEDULER_REPORT_H

#include "passes/scheduler/schedule.h"

typedef struct {
  const mf_function *f;
  const mf_budget *budget;
  const mf_regions *regions;
  const mf_schedule *schedule;
  uint32_t rematerialised, predicted_vgprs;
} mf_schedule_report;

void mf_print_schedule(mf_buffer *out, const mf_schedule_report *report);

#endif
