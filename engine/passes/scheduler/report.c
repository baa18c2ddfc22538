#include "passes/scheduler/report.h"

#include <inttypes.h>

#include "passes/scheduler/cost.h"

typedef struct {
  mf_pressure peak;
  int64_t cycles;
} figures;

static void put_change(mf_buffer *out, int64_t before, int64_t after) {
  mf_putf(out, " %6" PRId64 " -> %-5" PRId64, before, after);
}

static void put_figures(mf_buffer *out, const mf_budget *budget, figures before, figures after) {
  for (int file = 0; file < MF_FILE_COUNT; file++)
    put_change(out, mf_whole_registers(before.peak.of[file]), mf_whole_registers(after.peak.of[file]));
  put_change(out, mf_waves_at(budget, before.peak), mf_waves_at(budget, after.peak));
  mf_putf(out, " %6" PRId64 " -> %" PRId64 "\n", before.cycles, after.cycles);
}

static figures incoming_figures(const mf_region *region, mf_arena *arena) {
  mf_node *order = mf_incoming_order(region, arena);
  return (figures){mf_profile_order(region, order, MF_NEW(arena, uint32_t, region->ranges.count)).peak,
                   mf_time_order(region, order, MF_NEW(arena, int32_t, region->count)).cycles};
}

void mf_print_schedule(mf_buffer *out, const mf_schedule_report *report) {
  const mf_function *f = report->f;
  mf_putf(out, "schedule of %.*s, which may have %u to %u waves\n", MF_TEXT_ARGS(f->name),
          report->budget->fewest_waves, report->budget->most_waves);
  mf_putf(out, "  %-9s%6s%12s%16s%16s%16s%16s\n", "region", "size", "SGPRs", "VGPRs", "AGPRs", "waves",
          "cycles");
  figures total = {0};
  for (uint32_t index = 0; index < report->regions->count; index++) {
    const mf_region *region = &report->regions->items[index];
    const mf_region_schedule *chosen = &report->schedule->regions[index];
    figures before = incoming_figures(region, f->arena);
    total = (figures){mf_pressure_max(total.peak, before.peak), total.cycles + before.cycles};
    if (region->count < 2)
      continue;
    mf_putf(out, "  bb.%-6u%6u", mf_block_at(f, region->block)->number, region->count);
    put_figures(out, report->budget, before, (figures){chosen->peak, chosen->cycles});
  }
  mf_putf(out, "  %-15s", "function");
  put_figures(out, report->budget, total, (figures){report->schedule->peak, report->schedule->cycles});
  mf_putf(out, "  no order takes fewer than %" PRId64 " cycles; allocation is likely to use %u VGPRs\n",
          report->schedule->least_cycles, report->predicted_vgprs);
  if (report->rematerialised)
    mf_putf(out, "  values rematerialised: %u\n", report->rematerialised);
}
