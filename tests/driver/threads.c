#include "tests/harness/shell.h"

TestSuite(threads, .init = shell_set_up, .fini = shell_tear_down);

// Enough for several batches. The functions differ in size, so that the threads finish out of order.
static void write_many_functions(const char *every_hundredth) {
  mf_buffer file = {.arena = fixture_arena()};
  for (int function = 0; function < 1000; function++) {
    mf_putf(&file, "---\nname: f%d\nbody: |\n  bb.0:\n", function);
    for (int n = 0; n < function % 37; n++)
      mf_putf(&file, "    %%%d:sreg_32 = S_MOV_B32 %d\n", n, function);
    mf_putf(&file, "    %s 0\n...\n", function % 100 ? "S_ENDPGM" : every_hundredth);
  }
  write_file("many.mir", mf_buffer_string(&file));
}

static shell_result same_at_any_count(const char *arguments) {
  shell_result one = shell("mirflow -mcpu=gfx900 many.mir -j 1 %s", arguments);
  shell_result many = shell("mirflow -mcpu=gfx900 many.mir -j 7 %s", arguments);
  cr_assert_eq(one.status, many.status);
  cr_assert(!strcmp(one.output, many.output));
  cr_assert(!strcmp(one.errors, many.errors));
  return many;
}

Test(threads, the_output_the_log_and_the_warnings_keep_their_order) {
  write_many_functions("S_NOP");
  write_file("nop.spec", "pass nop\nreport warning inst i if i is S_NOP: \"a nop\"\n");
  shell_result result = same_at_any_count("-spec nop.spec -run-pass=dead-mi-elimination -print-changed");
  cr_assert_eq(result.status, 0);
  expect_no_part(result.output, "S_MOV_B32");
  expect_part(result.output, "f999\n");
  expect_part(result.errors, "a nop");
  expect_part(result.errors, "on f998 ");
}

Test(threads, so_do_the_errors) {
  write_many_functions("S_NOPE");
  shell_result result = same_at_any_count("");
  cr_assert_eq(result.status, 1);
  cr_assert_str_empty(result.output);
  cr_assert_str_eq(output_of("mirflow -mcpu=gfx900 many.mir 2>&1 | grep -c error:"), "10\n");
}
