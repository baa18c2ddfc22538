#include "tests/harness/shell.h"

#define COMPILE "mirflow -compile \"$SOURCE/examples/shader.ll\" -o shader.s "

static void set_up(void) {
  shell_set_up();
  output_of("mkdir mine");
  write_file("mine/says hello.spec", "pass hello\noption to = \"you\"\nprint \"hello {to}\"\n");
  write_file("bye.spec", "pass bye\nprint \"bye\"\n");
}

TestSuite(improve, .init = set_up, .fini = shell_tear_down);

Test(improve, a_set_finds_the_specs_beside_it_however_it_was_saved) {
  need_plugin();
  write_file("mine/set",
             "\xef\xbb\xbf# Mine\r\n--after si-wqm  # late\r\n\t-spec \"says hello.spec\" -option=to=all");
  cr_assert_str_eq(output_of(COMPILE "-improve=mine/set"), "hello all\n");
  cr_assert_str_eq(output_of(COMPILE "-improve=mine/set -option to=me -after=si-wqm -spec bye.spec"),
                   "hello me\nbye\n");
  cr_assert_str_eq(output_of(COMPILE "-improve=mine/set -improve=false"), "");
}

Test(improve, the_command_line_may_replace_a_pass_that_the_set_replaces) {
  need_plugin();
  write_file("mine/set", "-replace=machine-scheduler=\"says hello.spec\"\n");
  cr_assert_str_eq(output_of(COMPILE "-improve=mine/set"), "hello you\n");
  cr_assert_str_eq(output_of(COMPILE "-improve=mine/set -replace=machine-scheduler=bye.spec"), "bye\n");
}

Test(improve, the_shipped_set_serves_any_part_of_a_compilation_at_any_level) {
  need_plugin();
  output_of(COMPILE "-improve -validate");
  output_of(COMPILE "-improve -llc-option=-O0");
  output_of(COMPILE "-improve -stop-before=machine-cse");
  output_of("mirflow -improve -- llc-22 \"$SOURCE/examples/shader.ll\" -o launched.s");
}

Test(improve, a_place_that_the_level_lacks_is_skipped_but_a_misspelt_one_is_not) {
  need_plugin();
  write_file("set", "-after=si-peephole-sdwa -spec bye.spec\n-after=dead-mi-elimination,3 -spec bye.spec\n");
  cr_assert_str_eq(output_of(COMPILE "-improve=set"), "bye\nbye\n");
  cr_assert_str_eq(output_of(COMPILE "-improve=set -llc-option=-O0"), "");
  write_file("set", "-after=si-peephole-sdwa -spec bye.spec\n");
  cr_assert_str_eq(output_of(COMPILE "-improve=set -llc-option=-O1"), "");
  expect_refusal(COMPILE "-after=si-peephole-sdwa -spec bye.spec -llc-option=-O1", "no machine pass");
  write_file("set", "-after=si-peephole-swda -spec bye.spec\n");
  expect_refusal(COMPILE "-improve=set -llc-option=-O0", "no machine pass 'si-peephole-swda'");
}

Test(improve, a_kernel_s_arguments_are_loaded_together_at_its_entry) {
  need_plugin();
  write_file("late.ll", "target triple = \"amdgcn-amd-amdhsa\"\n"
                        "define amdgpu_kernel void @late(i32 %n, i32 %x, ptr addrspace(1) %p) {\n"
                        "  %skips = icmp eq i32 %n, 0\n"
                        "  br i1 %skips, label %end, label %work\n"
                        "work:\n"
                        "  store i32 %x, ptr addrspace(1) %p\n"
                        "  br label %end\n"
                        "end:\n"
                        "  ret void\n"
                        "}\n");
  cr_assert_str_eq(output_of("mirflow -compile -mcpu=gfx1030 late.ll | grep -c s_load"), "2\n");
  cr_assert_str_eq(
      output_of("mirflow -compile -improve -validate -mcpu=gfx1030 late.ll | grep -o 's_load\\w*'"),
      "s_load_dwordx4\n");
}

static void expect_mistake(const char *set, const char *message) {
  write_file("set", set);
  expect_refusal(COMPILE "-improve=set", message);
}

Test(improve, a_mistake_in_a_set_has_its_place) {
  need_plugin();
  expect_mistake("-before=si-wqm\n  bye.spec\n", "set:2:3: error: expected -before");
  expect_mistake("-o=elsewhere.s\n", "set:1:1: error: expected -before");
  expect_mistake("-before=si-wqm -spec", "set:1:16: error: -spec needs a value");
  expect_mistake("-before=si-wqm -spec by.spec", "set:1:22: error: 'by.spec' is neither");
  expect_mistake("-spec bye.spec", "set:1:7: error: say where this runs");
  expect_mistake("-before=si-wqm\n", "set:1:9: error: -before=si-wqm must be followed");
  expect_mistake("-before=si-wgm\n-spec bye.spec", "set:2:7: error: llc runs no machine pass 'si-wgm'");
  expect_refusal("mirflow -improve shader.mir", "add -compile");
  expect_refusal(COMPILE "-improve=set -o set", "set");
}
