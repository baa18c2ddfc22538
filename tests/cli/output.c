#include "tests/harness/shell.h"

TestSuite(output, .init = shell_set_up, .fini = shell_tear_down);

static void expect_nothing_lost(void) {
  cr_assert_str_eq(contents_of("out.mir"), "old\n");
  cr_assert_str_eq(output_of("ls -A"), "out.mir\nshader.mir\n");
}

Test(output, an_error_leaves_the_old_file) {
  write_file("out.mir", "old\n");
  expect_refusal("sed s/S_ENDPGM/S_END/ shader.mir | mirflow -o out.mir", "S_END");
  expect_nothing_lost();
}

Test(output, so_does_a_write_that_fails_half_way) {
  write_file("out.mir", "old\n");
  expect_refusal("ulimit -f 1; mirflow shader.mir -o out.mir", "cannot write 'out.mir'");
  expect_nothing_lost();
}

Test(output, a_full_disk_and_a_closed_pipe_are_errors) {
  expect_refusal("mirflow shader.mir > /dev/full", "No space left");
  expect_refusal("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; mirflow shader.mir >&4", "Broken pipe");
  expect_refusal("mirflow shader.mir -o no/such/folder", "No such file");
}

Test(output, the_input_may_be_the_output) {
  const char *expected = output_of("mirflow -simplify-mir shader.mir");
  output_of("mirflow -simplify-mir shader.mir -o shader.mir");
  cr_assert_str_eq(contents_of("shader.mir"), expected);
}

Test(output, permissions_are_kept_or_follow_the_umask) {
  cr_assert_str_eq(output_of("umask 027; mirflow shader.mir -o new; touch old; chmod 604 old;"
                             "mirflow shader.mir -o old; stat -c %%a new old"),
                   "640\n604\n");
}

Test(output, a_link_is_followed_even_if_it_leads_to_no_file_yet) {
  output_of("mkdir folder; ln -s target folder/link; mirflow shader.mir -o folder/link; test -L folder/link");
  expect_part(contents_of("folder/target"), "S_ENDPGM");
}

Test(output, a_pipe_stays_a_pipe_and_an_open_file_is_appended_to) {
  expect_part(output_of("mkfifo pipe; cat pipe & mirflow shader.mir -o pipe; wait; test -p pipe"),
              "S_ENDPGM");
  output_of("echo first > log; mirflow shader.mir -o /dev/fd/3 3>> log");
  expect_part(contents_of("log"), "first\n");
  expect_part(contents_of("log"), "S_ENDPGM");
}

Test(output, a_file_past_the_limit_is_refused_unread) {
  expect_refusal("truncate -s 5G huge.mir; mirflow huge.mir", "larger than the limit");
}

#ifndef MF_HAS_ADDRESS_SANITIZER // which cannot start in so little memory
Test(output, running_out_of_memory_is_an_error) {
  write_file("out.mir", "old\n");
  expect_refusal(
      "ulimit -v 60000; { printf 'name: f\\nbody: |\\n  bb.0:\\n'; yes '    S_NOP 0' | head -n 1000000; } |"
      "mirflow -mcpu=gfx900 -o out.mir",
      "out of memory");
  expect_nothing_lost();
}
#endif
