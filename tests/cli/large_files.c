// A large input is mapped, and a large function is printed while the output is written.
#include <unistd.h>

#include "tests/harness/shell.h"

#define RUN "mirflow -mcpu=gfx900 -run-pass=dead-mi-elimination "

TestSuite(large_files, .init = shell_set_up, .fini = shell_tear_down);

static void put_function(mf_buffer *file, const char *name, int blocks) {
  mf_putf(file, "---\nname: %s\nbody: |\n", name);
  for (int n = 0; n < blocks; n++)
    mf_putf(file,
            "  bb.%d:\n    %%%d:sreg_32 = S_MOV_B32 %d\n    S_NOP 0, implicit %%%d\n    S_BRANCH %%bb.%d\n",
            n, n, n, n, n + 1);
  mf_putf(file, "  bb.%d:\n    S_ENDPGM 0\n...\n", blocks);
}

// Its size is a whole number of pages, so that no NUL follows the text by luck.
static void write_large_file(const char *last_function) {
  mf_buffer file = {.arena = fixture_arena()};
  put_function(&file, "before", 3);
  put_function(&file, "large", 45000);
  put_function(&file, "after", 3);
  mf_put(&file, last_function);
  while (file.count % (uint32_t)getpagesize())
    mf_put_char(&file, '\n');
  cr_assert_gt(file.count, 4 << 20);
  write_file("large.mir", mf_buffer_string(&file));
}

Test(large_files, every_way_in_and_out_gives_the_same_text) {
  write_large_file("");
  // With a second large function, each is printed in the ordinary way.
  output_of("{ cat large.mir; sed 's/^name: /&second_/' large.mir; } | " RUN
            "| sed '/^name: *second_before/,$d' | sed '$d' > expected.mir");
  cr_assert_str_eq(output_of("sed -n 's/^name: *//p' expected.mir"), "before\nlarge\nafter\n");
  output_of(RUN "< large.mir | cmp - expected.mir");
  output_of(RUN "large.mir -o large.mir && cmp large.mir expected.mir");
}

Test(large_files, an_error_after_the_large_function_leaves_no_output) {
  write_large_file("---\nname: wrong\nbody: |\n  bb.0:\n    S_NOPE 0\n");
  expect_refusal(RUN "large.mir", "    S_NOPE 0");
}

Test(large_files, a_mistake_in_a_key_that_is_only_printed_leaves_no_output) {
  write_large_file("");
  output_of("sed -i 's/^name: large$/&\\nconstants: [ {/' large.mir");
  expect_refusal(RUN "large.mir", "a bracket here is never closed");
}

Test(large_files, a_write_that_fails_half_way_leaves_the_old_file) {
  write_large_file("");
  write_file("out.mir", "old\n");
  expect_refusal("ulimit -f 2000; " RUN "large.mir -o out.mir", "cannot write 'out.mir'");
  cr_assert_str_eq(contents_of("out.mir"), "old\n");
  cr_assert_str_eq(output_of("ls -A"), "large.mir\nout.mir\nshader.mir\n");
}

// The pipe holds mirflow up in the middle of its output.
Test(large_files, an_input_that_changes_meanwhile_is_an_error) {
  static const char *const changes[] = {"echo >> large.mir", ": > large.mir"};
  for (size_t n = 0; n < MF_COUNT(changes); n++) {
    write_large_file("");
    shell_result result =
        shell("{ " RUN "large.mir; echo status $? >&2; } | { head -c 1; %s; cat; } > /dev/null", changes[n]);
    expect_part(result.errors, "while it was being read\nstatus 1\n");
  }
}
