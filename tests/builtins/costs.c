// The built-in functions and the reports that measure register pressure and cycles.
#include "tests/harness/queries.h"

TestSuite(costs, .init = shell_set_up, .fini = shell_tear_down);

Test(costs, pressure_counts_live_lanes) {
  write_function(counting_loop);
  cr_expect_str_eq(
      printed_by("print block b: \"{b.end.live}: {b.end.pressure(sgpr)}, {b.insts.pressure(vgpr)}\"\n"
                 "print \"{func.entry.start.live} {occupancy(0, 25, 0)} {vgpr.limit}\""),
      "%0, %1, %2: 2, 1, 1, 1\n"
      "%0, %1, %4, %5: 3, 1, 1, 1, 1, 1, 1, 1, 1\n"
      "none: 0, 2, 1\n"
      "$sgpr0, $vgpr0 9 64\n");
}

Test(costs, the_reports_name_values_and_waits) {
  write_function(counting_loop);
  shell_result result = shell("mirflow -mcpu=gfx900 -run-pass=report-pressure,report-loops f.mir -o out.mir");
  cr_expect_str_eq(result.output, "f: 4 SGPRs, 2 VGPRs, 0 AGPRs live: 10 waves of at most 10\n");
  expect_part(result.errors, "f.mir:13:5: remark: f: 4 SGPRs are live here, in %bb.1\n");
  expect_part(result.errors, "f.mir:7:5: note: %1 holds 1 of them, and is made here\n");
  expect_part(result.errors, "the loop at %bb.1, of depth 1, has 7 instructions: 5 SALU, 1 branch, 1 wait\n");
  expect_part(result.errors, "f.mir:15:5: note: it waits here\n");
}

static const char *cycles_of(const char *load_use_and_end) {
  write_function(mf_format(fixture_arena(),
                           "  bb.0:\n"
                           "    liveins: $vgpr0_vgpr1\n"
                           "    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec\n%s",
                           load_use_and_end));
  return output_of("mirflow -mcpu=gfx900 -run-pass=report-cycles f.mir -o out.mir");
}

// On this processor a load takes 80 cycles. The counts of the waits are vmcnt(1) and vmcnt(0).
Test(costs, a_wait_costs_what_is_left_of_the_loads_that_it_covers) {
#define SECOND_LOAD "    S_NOP 9\n    $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0, implicit $exec\n"
  cr_expect_str_eq(cycles_of(SECOND_LOAD "    S_ENDPGM 0\n"), "13 cycles, 13 with loops, in f\n");
  cr_expect_str_eq(cycles_of(SECOND_LOAD "    S_WAITCNT 3953\n    S_ENDPGM 0\n"),
                   "82 cycles, 82 with loops, in f\n");
  cr_expect_str_eq(cycles_of(SECOND_LOAD "    S_WAITCNT 3952\n    S_ENDPGM 0\n"),
                   "93 cycles, 93 with loops, in f\n");
}

Test(costs, a_loop_counts_eight_times_in_the_second_figure_of_cycles) {
  cr_expect_str_eq(cycles_of("  bb.1:\n    S_NOP 0\n    S_BRANCH %bb.1\n"),
                   "3 cycles, 17 with loops, in f\n");
}

Test(costs, after_allocation_the_highest_register_counts) {
  write_function("  bb.0:\n"
                 "    $vgpr25 = V_MOV_B32_e32 0, implicit $exec\n"
                 "    S_ENDPGM 0, implicit $vgpr25\n");
  shell_result result = shell("mirflow -mcpu=gfx900 -run-pass=report-pressure f.mir -o out.mir");
  expect_part(result.errors, "of 26 allocated; 2 must go for 10 waves\n");
}
