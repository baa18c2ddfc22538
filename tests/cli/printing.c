// What specs print and remark, through each way of running them.
#include "tests/harness/queries.h"

TestSuite(printing, .init = shell_set_up, .fini = shell_tear_down);

Test(printing, printed_lines_stay_out_of_the_result) {
  write_function(counting_loop);
  cr_expect_str_eq(printed_by("def print = 7\nprint \"{print}\"\nprint block b if b.prev: \"{b}\""),
                   "7\n%bb.1\n%bb.2\n");
  shell_result piped = shell("mirflow -mcpu=gfx900 -spec t.spec f.mir | head -1");
  cr_expect_str_eq(piped.output, "---\n");
  cr_expect_str_eq(piped.errors, "7\n%bb.1\n%bb.2\n");
}

Test(printing, a_remark_is_no_warning_and_its_note_has_a_place) {
  write_function(counting_loop);
  printed_by("rewrite { r: inst i if i is PHI => report remark \"a\", report note at i.next \"b\" }");
  const char *errors = shell("mirflow -mcpu=gfx900 -spec t.spec f.mir -o out.mir").errors;
  expect_part(errors, "f.mir:10:5: remark: a\n");
  expect_part(errors, "f.mir:11:5: note: b\n");
}

Test(printing, lines_come_through_the_plugin) {
  need_plugin();
  write_file("k.ll", "target triple = \"amdgcn-amd-amdhsa\"\ndefine amdgpu_kernel void @k() { ret void }\n");
  write_file("t.spec", "pass t\nprint \"in {func.name}\"\nreport remark func: \"seen\"");
  static const char *const ways[] = {"-mcpu=gfx900 -compile k.ll -o k.s",
                                     "-- llc-22 -mcpu=gfx900 k.ll -o k.s"};
  for (size_t n = 0; n < MF_COUNT(ways); n++) {
    shell_result result = shell("mirflow -Werror -before=si-wqm -spec t.spec %s", ways[n]);
    cr_expect_eq(result.status, 0, "%s", result.errors);
    cr_expect_str_eq(result.output, "in k\n");
    expect_part(result.errors, "remark: seen");
  }
}
