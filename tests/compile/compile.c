#include "tests/harness/shell.h"

#define TRIPLE "target triple = \"amdgcn-amd-amdhsa\"\n"

static const char kernel[] =
    TRIPLE "@shared = external addrspace(3) global [0 x i32], align 4\n"
           "define amdgpu_kernel void @copy(ptr addrspace(1) inreg %out, i32 inreg %n) {\n"
           "  %group = call i32 @llvm.amdgcn.workgroup.id.x()\n"
           "  %at = getelementptr i32, ptr addrspace(3) @shared, i32 %group\n"
           "  %value = load i32, ptr addrspace(3) %at\n"
           "  store i32 %value, ptr addrspace(1) %out\n"
           "  ret void\n"
           "}\n";

// With a callee that is internal and overwrites a register that callees must preserve.
static const char calls[] = TRIPLE "define internal void @callee() noinline norecurse {\n"
                                   "  %room = alloca i32, align 256, addrspace(5)\n"
                                   "  store volatile i32 0, ptr addrspace(5) %room\n"
                                   "  call void asm sideeffect \"\", \"~{v40}\"()\n"
                                   "  ret void\n"
                                   "}\n"
                                   "define amdgpu_kernel void @caller() {\n"
                                   "  call void @callee()\n"
                                   "  ret void\n"
                                   "}\n";

static void set_up(void) {
  shell_set_up();
  write_file("kernel.ll", kernel);
  write_file("idle.spec", "pass idle\n");
}

TestSuite(through_llc, .init = set_up, .fini = shell_tear_down);

// An llc that runs the script, and is the real one if the script does not end it.
static void write_faulty_llc(const char *script) {
  write_file("faulty",
             mf_format(fixture_arena(),
                       "#!/bin/sh\ncase \"$*\" in *--version*) ;; *) %s;; esac\nexec llc-22 \"$@\"\n",
                       script));
  output_of("chmod +x faulty");
}

Test(through_llc, our_pass_runs_in_place_of_that_of_llc) {
  need_plugin();
  const char *command = "mirflow -compile \"$SOURCE/examples/shader.ll\" -replace=si-wqm";
  expect_part(output_of("%s", command), "s_wqm_b32");
  output_of("sed 's/i.WQM and/false and/' \"$SOURCE/specs/wqm.spec\" > mine.spec");
  expect_no_part(output_of("%s -spec mine.spec", command), "s_wqm_b32");
  output_of("sed -i 's/^pass si-wqm/pass mine/' mine.spec");
  expect_no_part(output_of("%s=mine.spec", command), "s_wqm_b32");
}

Test(through_llc, specs_run_where_they_are_placed) {
  need_plugin();
  write_file("kills.spec",
             "pass kills\nreport warning inst i if i is SI_KILL_F32_COND_IMM_TERMINATOR: \"kill\"\n");
  const char *command = "mirflow -compile \"$SOURCE/examples/shader.ll\" -o shader.o";
  expect_part(shell("%s -before=si-wqm -spec kills.spec", command).errors, "shader.ll (before si-wqm):");
  output_of("%s -Werror -after=si-wqm -spec kills.spec", command);
}

Test(through_llc, a_spec_that_does_nothing_gives_the_bytes_of_llc) {
  need_plugin();
  write_file("calls.ll", calls);
  output_of(
      "for input in kernel.ll calls.ll; do"
      "  llc-22 -mcpu=gfx1100 -filetype=obj $input -o llc.o &&"
      "  mirflow -compile -mcpu=gfx1100 $input -o ours.o $(for place in si-fix-sgpr-copies si-wqm greedy,1"
      "    virtregrewriter prologepilog branch-relaxation; do echo -before=$place -spec idle.spec; done) &&"
      "  cmp llc.o ours.o || exit; done");
}

Test(through_llc, a_callee_saves_nothing_unless_its_callers_are_stopped) {
  need_plugin();
  write_file("calls.ll", calls);
  const char *save = "buffer_store_dword v40";
  expect_no_part(output_of("mirflow -compile calls.ll -mcpu=gfx900 -replace=si-wqm"), save);
  expect_part(output_of("mirflow -compile calls.ll -mcpu=gfx900 -stop-before=postmisched |"
                        "mirflow -compile -mcpu=gfx900 -start-before=postmisched"),
              save);
}

Test(through_llc, each_run_of_a_pass_is_a_place) {
  need_plugin();
  write_file("once.spec", "pass once\nreport warning inst i if i is S_ENDPGM: \"end\"\n");
  const char *command = "mirflow -compile kernel.ll -mcpu=gfx900 -o kernel.s";
  cr_assert_str_eq(
      output_of("%s -after=dead-mi-elimination,2 -spec once.spec 2>&1 | grep -o '(.*)'", command),
      "(after dead-mi-elimination,2)\n");
  cr_assert_str_eq(output_of("%s -replace=dead-mi-elimination=once.spec 2>&1 | grep -c warning", command),
                   "4\n");
  expect_refusal(mf_format(fixture_arena(), "%s -after=dead-mi-elimination,4 -spec once.spec", command),
                 "its last run is 'dead-mi-elimination,3'");
}

Test(through_llc, the_views_follow_the_passes_into_llc) {
  need_plugin();
  const char *command = "mirflow -compile \"$SOURCE/examples/shader.ll\" -o shader.s -replace=si-wqm "
                        "-after=finalize-isel -spec uniformity.spec";
  expect_part(shell("%s -print-facts", command).errors, "; uniformity: ");
  expect_part(shell("%s -explain %%29", command).errors, "wqm");
  expect_part(shell("%s -stats", command).errors, "ms  si-wqm\n");
  expect_part(shell("%s -diagnostics=json -explain %%999", command).errors, "{\"severity\": \"error\"");
  cr_assert_str_eq(output_of("%s -html page.html && grep -c 'class=\"record\">{' page.html", command), "2\n");
}

Test(through_llc, a_message_points_at_the_source_and_can_fail_the_run) {
  need_plugin();
  write_file("located.ll",
             TRIPLE "define amdgpu_kernel void @k() !dbg !2 {\n  ret void, !dbg !3\n}\n"
                    "!llvm.dbg.cu = !{!0}\n!llvm.module.flags = !{!4}\n"
                    "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)\n"
                    "!1 = !DIFile(filename: \"k.cl\", directory: \"\")\n"
                    "!2 = distinct !DISubprogram(file: !1, unit: !0, spFlags: DISPFlagDefinition)\n"
                    "!3 = !DILocation(line: 12, column: 3, scope: !2)\n"
                    "!4 = !{i32 2, !\"Debug Info Version\", i32 3}\n");
  write_file("end.spec", "pass end\nreport warning inst i if i is S_ENDPGM: \"the end\"\n");
  const char *command = "mirflow -compile located.ll -mcpu=gfx900 -before=si-wqm -spec end.spec -Werror";
  expect_refusal(command, "k.cl:12:3: warning: the end\nlocated.ll (before si-wqm):");
  expect_refusal(command, "-Werror allows none");
}

Test(through_llc, bitcode_names_its_processor_and_a_spec_may_be_a_pipe) {
  need_plugin();
  expect_part(output_of("llvm-as-22 \"$SOURCE/examples/shader.ll\" -o shader.bc &&"
                        "cat idle.spec | mirflow -compile shader.bc -before=si-wqm -spec /dev/stdin"),
              "--gfx1030\"");
}

Test(through_llc, a_code_object_is_a_shared_object_with_the_descriptor) {
  need_plugin();
  output_of("cp kernel.ll '$(touch x) -k.ll';"
            "mirflow -compile ./*k.ll -mcpu=gfx90a -mattr=-xnack -replace=si-wqm -o k.hsaco; test ! -e x");
  const char *headers = output_of("llvm-readelf-22 --file-header --dyn-symbols k.hsaco");
  expect_part(headers, "DYN");
  expect_part(headers, "xnack-");
  expect_part(headers, "copy.kd");
}

Test(through_llc, mir_can_be_taken_out_and_handed_back) {
  need_plugin();
  output_of("mirflow -compile kernel.ll -mcpu=gfx1100 -stop-before=si-wqm -o kernel.mir");
  expect_refusal("mirflow -compile kernel.mir -mcpu=gfx1100", "-start-before");
  expect_part(output_of("mirflow -compile kernel.mir -mcpu=gfx1100 -start-before=si-wqm -spec idle.spec"),
              ".amdhsa_user_sgpr_count 13\n");
}

Test(through_llc, what_cannot_be_done_is_refused) {
  need_plugin();
  expect_refusal("mirflow -compile kernel.ll", "-mcpu");
  expect_refusal("sed 1d kernel.ll | mirflow -compile -mcpu=gfx900", "-mtriple");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -spec idle.spec", "say where idle runs");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -spec idle.spec -before=si-wqm",
                 "must be followed by");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -stop-before=si-wqm -after=greedy -spec idle.spec",
                 "greedy is not between the start and the end");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -stop-before=si-wqm |"
                 "mirflow -compile -mcpu=gfx900 -start-after=greedy",
                 "register allocation");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -before=si-wqn -spec idle.spec",
                 "did you mean 'si-wqm'?");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -replace=machine-cse", "mirflow has no pass");
  expect_refusal("sed s/load/lode/ kernel.ll | mirflow -compile -mcpu=gfx900", "expected instruction opcode");
}

Test(through_llc, an_llc_that_does_not_load_the_plugin_is_noticed) {
  need_plugin();
  write_faulty_llc("exec llc-22 -mcpu=gfx900 kernel.ll -o -");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -replace=si-wqm -llc=./faulty",
                 "did not load the plugin");
}

Test(through_llc, llc_ends_with_mirflow_and_is_awaited_whatever_the_signals) {
  need_plugin();
  expect_part(output_of("env --ignore-signal=CHLD mirflow -compile kernel.ll -mcpu=gfx900"), "s_endpgm");
  // The pipe stays open for as long as llc lives.
  write_faulty_llc("exec 3>pipe; kill -KILL $PPID; exec sleep 600");
  output_of("mkfifo pipe; mirflow -compile kernel.ll -mcpu=gfx900 -llc=./faulty & cat pipe");
}

Test(through_llc, a_dying_llc_leaves_the_old_output) {
  need_plugin();
  write_faulty_llc("echo half; kill -KILL $$");
  write_file("kernel.s", "old\n");
  const char *files = output_of("ls -A");
  expect_refusal("TMPDIR=. mirflow -compile kernel.ll -mcpu=gfx900 -replace=si-wqm -llc=./faulty -o kernel.s",
                 "faulty died (Killed)");
  cr_assert_str_eq(contents_of("kernel.s"), "old\n");
  cr_assert_str_eq(output_of("ls -A"), files);
}

Test(through_llc, only_the_llc_of_llvm_22_will_do) {
  need_plugin();
  write_file("old", "#!/bin/sh\necho 'Debian LLVM version 19.1.7'\n");
  expect_refusal("chmod +x old; mirflow -compile kernel.ll -mcpu=gfx900 -llc=./old", "is of LLVM 19.1.7");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -llc=./none", "cannot run './none'");
  expect_refusal("m=$(command -v mirflow); PATH=. $m -compile kernel.ll -mcpu=gfx900", "llvm-22");
}
