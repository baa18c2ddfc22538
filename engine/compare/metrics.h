// What -compare measures of a function, and reading that off llc's assembly. The arena owns the results.
#ifndef MF_COMPARE_METRICS_H
#define MF_COMPARE_METRICS_H

#include "support/buffer.h"

// To add one, give it a row in metrics.c and in docs/compare.md.
typedef enum {
  MF_METRIC_INSTRUCTIONS,
  MF_METRIC_WORKING_INSTRUCTIONS,
  MF_METRIC_WAITS,
  MF_METRIC_NOPS,
  MF_METRIC_CODE_BYTES,
  MF_METRIC_VGPRS,
  MF_METRIC_SGPRS,
  MF_METRIC_WAVES,
  MF_METRIC_VGPR_SPILLS,
  MF_METRIC_SGPR_SPILLS,
  MF_METRIC_SCRATCH_BYTES,
  MF_METRIC_CYCLES,
  MF_METRIC_CYCLES_WITH_LOOPS,
  MF_METRIC_COUNT
} mf_metric;

typedef struct {
  const char *key, *title; // for programs, and for people
  bool is_more_better;
} mf_metric_info;

extern const mf_metric_info mf_metrics[MF_METRIC_COUNT];

// Such as the waves of a function that is no kernel, or the registers of one that calls outside its module.
enum { MF_UNMEASURED = -1 };

typedef struct {
  mf_text name;
  int64_t values[MF_METRIC_COUNT];
  uint32_t code_hash;
  mf_text code; // its instructions and block labels, if they were asked for
} mf_measured_function;

typedef MF_VECTOR(mf_measured_function) mf_measured_functions;

// All but the cycles. The result holds no view of the assembly.
mf_measured_functions mf_measure_assembly(mf_arena *arena, mf_text assembly, bool keeps_code);

#define MF_MEASURING_PASS "report-cycles"

// Takes the cycles from the lines that this pass has printed, and appends any other line to `others`.
void mf_take_cycles(mf_measured_functions *functions, mf_text printed, mf_buffer *others);

#endif
