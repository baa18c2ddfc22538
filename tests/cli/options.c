#include "tests/harness/shell.h"

TestSuite(options, .init = shell_set_up, .fini = shell_tear_down);

static const char bare_function[] = "---\nname: bare\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n";
static const char wave_lint[] = "pass wave\nreport warning inst i if i is S_ENDPGM: \"wave{@}\"\n";

Test(options, every_spelling_of_llc_means_the_same) {
  const char *expected = output_of("mirflow -run-pass=si-wqm shader.mir");
  expect_part(expected, "S_WQM_B32");
  const char *spellings[] = {
      "--run-pass si-wqm shader.mir",
      "shader.mir -passes=none,si-wqm -o -",
      "-x mir -march=amdgcn -mtriple amdgcn-amd-amdpal --passes si-wqm -verify-each - < shader.mir",
      "-spec wqm.spec -j1 -verify-machineinstrs=0 < shader.mir",
      "-run-pass=si-wqm -- shader.mir",
  };
  for (size_t n = 0; n < MF_COUNT(spellings); n++)
    cr_expect_str_eq(output_of("mirflow %s", spellings[n]), expected, "%s", spellings[n]);
}

Test(options, mistakes_are_named) {
  expect_refusal("mirflow -simplfy-mir shader.mir", "did you mean 'simplify-mir'?");
  expect_refusal("mirflow -run-pass=si-wqn shader.mir", "did you mean 'si-wqm'?");
  expect_refusal("mirflow -spec wqn.spec shader.mir", "did you mean 'wqm.spec'?");
  expect_refusal("mirflow -simplify shader.mir", "'-simplify'");
  expect_refusal("mirflow shader.mir -o", "-o needs a value");
  expect_refusal("mirflow -j 0 shader.mir", "a number above zero");
  expect_refusal("mirflow -march=x86 shader.mir", "-march takes amdgcn");
  expect_refusal("mirflow -Werror=maybe shader.mir", "true or false");
  expect_refusal("mirflow shader.mir other.mir", "two inputs");
  expect_refusal("mirflow missing.mir", "cannot read 'missing.mir'");
  expect_refusal("mirflow .", "Is a directory");
  expect_refusal("echo 'kernel void k() {}' | mirflow -compile -mcpu=gfx900", "OpenCL or HIP source");
  expect_refusal("mirflow -replace=si-wqm shader.mir", "add -compile");
}

Test(options, only_a_module_with_code_needs_machine_functions) {
  write_file("data.mir", "--- |\n  @table = addrspace(1) global i32 0\n...\n");
  write_file("code.mir", "--- |\n  define void @f() { ret void }\n...\n");
  expect_part(output_of("mirflow -Werror -run-pass=lint-waits data.mir"), "@table");
  expect_refusal("mirflow -Werror code.mir", "holds no machine function");
}

Test(options, the_target_is_never_guessed) {
  write_file("bare.mir", bare_function);
  expect_refusal("mirflow bare.mir", "-mcpu");
  expect_part(output_of("mirflow -mtriple=amdgcn bare.mir"), "S_ENDPGM");
}

Test(options, only_a_triple_of_amdgcn_is_taken) {
  expect_refusal("mirflow -mtriple=x86_64 shader.mir", "'x86_64' is for another target");
  expect_refusal("mirflow -mtriple=amdgcn2 -describe S_NOP", "'amdgcn2' is for another target");
  expect_refusal("mirflow -mtriple=amdgpu12.00-amd-amdhsa shader.mir", "an LLVM after 22");
  expect_refusal("mirflow -mtriple=amdgcn-amd-amdhas shader.mir", "did you mean 'amdhsa'?");
  expect_refusal("sed 's/\"amdgcn-/\"r600-/' shader.mir | mirflow",
                 "'r600-amd-amdpal' is for another target");
  output_of("for system in '' -- -amd- --amdhsa -mesa-mesa3d -pc-linux-gnu -amd-amdhsa-opencl; do"
            "  mirflow -mtriple=amdgcn$system shader.mir || exit; done");
}

Test(options, those_of_llc_point_the_way) {
  expect_refusal("mirflow -O3 shader.mir", "-compile -llc-option=-O3");
  expect_refusal("mirflow -amdgpu-early-ifcvt=1 shader.mir", "-llc-option=-amdgpu-early-ifcvt=1");
  expect_refusal("mirflow -filetype=obj shader.mir", "ends in .o");
}

Test(options, a_function_keeps_its_own_processor_and_features_add_up) {
  write_file("wave.spec", wave_lint);
  write_file("bare.mir", bare_function);
  expect_part(shell("mirflow -spec wave.spec -mcpu=gfx900 shader.mir").errors, "wave32");
  expect_part(
      shell("mirflow -spec wave.spec -mcpu=gfx1100 -mattr=+wavefrontsize64 -mattr=-xnack bare.mir").errors,
      "wave64");
}

Test(options, a_pass_takes_options_in_both_spellings) {
  write_file("say.spec",
             "pass say\noption how_many = 1\nreport warning inst i if i is S_ENDPGM: \"<{how_many}>\"\n");
  expect_part(shell("mirflow -spec say.spec shader.mir").errors, "<1>");
  expect_part(shell("mirflow -option how_many=2 -spec say.spec shader.mir").errors, "<2>");
  expect_part(shell("mirflow -how-many=2 -spec say.spec --how-many=3 shader.mir").errors, "<3>");
  expect_refusal("mirflow -spec say.spec -how-many=lots shader.mir", "lots");
  expect_refusal("mirflow -how-many=2 shader.mir", "'-how-many'");
}

Test(options, werror_fails_and_writes_nothing) {
  write_file("wave.spec", wave_lint);
  cr_assert_eq(shell("mirflow -spec wave.spec shader.mir").status, 0);
  expect_refusal("mirflow -spec wave.spec -Werror shader.mir -o out.mir", "1 warning");
  output_of("test ! -e out.mir");
}

Test(options, json_holds_the_place_and_escapes_the_text) {
  write_file("wave.spec", wave_lint);
  write_file("a\"\xff.mir", bare_function);
  cr_assert_str_eq(shell("mirflow -mcpu=gfx900 -spec wave.spec -diagnostics=json a*.mir").errors,
                   "{\"severity\": \"warning\", \"file\": \"a\\\"\\ufffd.mir\", \"line\": 5, \"column\": 5, "
                   "\"message\": \"wave64\"}\n");
}

Test(options, passes_can_be_watched) {
  write_file("idle.spec", "pass idle\n");
  const char *command = "mirflow -spec idle.spec -run-pass=si-wqm shader.mir";
  const char *all = shell("%s -print-after-all", command).errors;
  expect_part(all, "After idle, on cutout");
  expect_part(all, "After si-wqm, on cutout");
  cr_assert_str_eq(shell("%s -print-changed", command).errors, strstr(all, "# *** After si-wqm"));
  expect_part(shell("%s -time-passes", command).errors, "  si-wqm\n");
}

Test(options, some_need_no_input) {
  expect_part(output_of("mirflow -list-passes"), "si-wqm ");
  expect_part(output_of("mirflow -version"), "mirflow " PACKAGE_VERSION);
  expect_part(output_of("mirflow -emit-c wqm.spec"), "si_wqm_program");
  cr_assert_str_empty(output_of("mirflow -check-spec -spec wqm.spec -spec machine.spec"));
  write_file("bad.spec", "pass bad\nreport warning inst i if i is S_ENDPGN: \"\"\n");
  expect_refusal("mirflow -check-spec bad.spec", "bad.spec:2:");
}

Test(options, a_spec_that_is_none_is_named) {
  expect_refusal("mirflow -spec shader.mir < shader.mir", "shader.mir:3:1: error: this is MIR, not a spec");
  write_file("fenced.spec", "```\npass p\n```\n");
  expect_refusal("mirflow -check-spec fenced.spec", "Markdown code fence");
  write_file("web.spec", "pass\xc2\xa0p\n");
  expect_refusal("mirflow -check-spec web.spec", "1:5: note: this is a no-break space");
  write_file("empty.spec", "# to do\n");
  expect_refusal("mirflow -emit-c empty.spec", "empty.spec is empty");
}

Test(options, each_is_in_the_manual_and_the_man_page) {
  cr_assert_str_empty(output_of("for option in $(mirflow -help | grep -o '^  -[^[ ]*'); do"
                                "  grep -q -e \"\\`$option[ =\\`]\" \"$SOURCE/docs/command-line.md\" &&"
                                "  tr -d '\\\\' < \"$SOURCE/docs/mirflow.1\" | grep -qw -e \"$option\" ||"
                                "  echo $option; done"));
}
