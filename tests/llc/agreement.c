#include "tests/harness/shell.h"

#define AGREEMENT "python3 -B \"$SOURCE/tests/llc/agreement.py\" --passes=si-wqm,split-kill-blocks "

static void set_up(void) {
  shell_set_up();
  output_of("mkdir ir && cp \"$SOURCE/examples/shader.ll\" ir");
}

TestSuite(agreement, .init = set_up, .fini = shell_tear_down);

Test(agreement, a_test_of_llvm_takes_its_target_from_its_run_line) {
  need_program("llc-22");
  need_program("python3");
  write_file("ir/idle.ll",
             "; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s\ndefine void @f() {\n  ret void\n}\n");
  write_file("ir/host.ll", "define void @f() {\n  ret void\n}\n");
  const char *table = output_of(AGREEMENT "--mirflow=mirflow ir");
  expect_part(table, "| `split-kill-blocks` | 1 of 1 | 0 of 0 |\n| `si-wqm` | 1 of 1 | 1 of 1 |\n");
  expect_part(table, "Modules compared: 2 of 3.\n");
}

Test(agreement, a_pass_that_does_nothing_is_found_out) {
  need_program("llc-22");
  need_program("python3");
  write_file("idle", "#!/bin/sh\nif [ \"$1\" = -list-passes ]; then mirflow \"$1\"; else cat; fi\n");
  const char *table = output_of("chmod +x idle && " AGREEMENT "--mirflow=./idle ir");
  expect_part(table, "| `split-kill-blocks` | 0 of 1 | 0 of 0 |\n| `si-wqm` | 0 of 1 | 0 of 0 |\n");
  expect_part(contents_of("llc-differences/si-wqm/ir-shader.diff"), "\n-$exec_lo = S_WQM_B32");
}
