#include "tests/harness/shell.h"

static void set_up(void) {
  shell_set_up();
  write_file("mine.spec", "pass mine\nimport helper\n");
  write_file("helper.txt", "def one = 1\n");
  write_file("in.ll", "target triple = \"amdgcn\"\ndefine void @f() {\n  ret void\n}\n");
  output_of("ln -s helper.txt helper.spec; ln -s shader.mir soft; ln shader.mir hard; ln -s . here;"
            "ln -s new dangling; mkdir copy; cp mine.spec helper.txt in.ll shader.mir copy");
}

TestSuite(overwrite, .init = set_up, .fini = shell_tear_down);

static void expect_refusals(const char *const *commands, const char *reason) {
  for (; *commands; commands++)
    expect_refusal(*commands, reason);
  output_of("for file in copy/*; do cmp $file ${file#copy/} || exit; done; test ! -e new");
}

#define EXPECT_REFUSALS(reason, ...) expect_refusals((const char *const[]){__VA_ARGS__, NULL}, reason)

Test(overwrite, no_output_of_another_kind_replaces_the_input) {
  EXPECT_REFUSALS("would overwrite the input", "mirflow -dot shader.mir -o shader.mir",
                  "mirflow -html shader.mir shader.mir", "mirflow -list-passes shader.mir -o shader.mir",
                  "mirflow -emit-c mine.spec -o mine.spec", "mirflow -compile -mcpu=gfx900 in.ll -o in.ll",
                  "mirflow -compile -mcpu=gfx900 -stop-before=si-wqm in.ll -o in.ll",
                  "mirflow -compile -start-before=si-wqm shader.mir -o shader.mir");
}

Test(overwrite, nor_by_another_name) {
  EXPECT_REFUSALS("would overwrite", "mirflow -dot shader.mir -o soft", "mirflow -dot soft -o hard",
                  "mirflow -dot shader.mir -o copy/../here/shader.mir", "mirflow -dot -o soft < shader.mir",
                  "cat shader.mir | mirflow -html shader.mir", "mirflow -dot shader.mir 1<> shader.mir");
}

Test(overwrite, not_even_mir_is_appended_to_the_input) {
  EXPECT_REFUSALS("would overwrite the input", "mirflow shader.mir >> shader.mir",
                  "mirflow -o /dev/stdin < shader.mir", "mirflow shader.mir -o /dev/fd/3 3>> shader.mir");
}

Test(overwrite, no_output_replaces_a_spec) {
  EXPECT_REFUSALS("would overwrite the spec", "mirflow -spec mine.spec shader.mir -o mine.spec",
                  "mirflow -spec mine.spec shader.mir -html helper.txt",
                  "mirflow -spec mine.spec shader.mir -o helper.spec",
                  "mirflow -emit-c mine.spec -o helper.txt", "mirflow -help -spec mine.spec -o mine.spec");
}

Test(overwrite, two_outputs_need_two_files) {
  EXPECT_REFUSALS("would overwrite the file of -html", "mirflow shader.mir -html new -o new",
                  "mirflow shader.mir -html here/new -o dangling",
                  "mirflow shader.mir -html in.ll -o ./in.ll", "mirflow shader.mir -html in.ll >> in.ll");
  output_of("mirflow shader.mir -html /dev/null -o /dev/null && mirflow shader.mir -html new -o copy/new");
}

Test(overwrite, nor_does_one_of_a_launched_compiler) {
  need_plugin();
  EXPECT_REFUSALS("would overwrite", "mirflow -before=si-wqm -spec mine.spec -- llc-22 in.ll -o helper.txt",
                  "mirflow -before=si-wqm -spec mine.spec -html in.ll -- llc-22 in.ll -o new",
                  "mirflow -before=si-wqm -spec mine.spec -html new -- llc-22 in.ll -o new",
                  "echo in.ll > words; mirflow -replace=si-wqm -html in.ll -- llc-22 @words -o /dev/null");
}

Test(overwrite, an_empty_input_leaves_the_old_output) {
  EXPECT_REFUSALS("is empty", ": | mirflow -o shader.mir", "printf ' \\r\\n\\t' | mirflow -o shader.mir",
                  "printf '\\357\\273\\277# RUN: llc\\n---\\n...\\n' | mirflow -o shader.mir",
                  "printf -- '--- |\\n  ; nothing\\n...\\n' | mirflow -o shader.mir",
                  "echo '; none' | mirflow -compile -mtriple=amdgcn -mcpu=gfx900 -o shader.mir");
}
