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

static void need_llvm(void) {
  if (shell("command -v llc-22 && command -v llvm-mc-22 && command -v ld.lld-22").status)
    cr_skip_test("LLVM 22 is not installed");
}

// An llc that runs the script when it gets to the last leg, and is the real one before.
static void write_faulty_llc(const char *script) {
  write_file("faulty",
             mf_format(fixture_arena(),
                       "#!/bin/sh\ncase \"$*\" in *-start-before*) %s;; *) exec llc-22 \"$@\";; esac\n",
                       script));
  output_of("chmod +x faulty");
}

Test(through_llc, our_pass_runs_in_place_of_that_of_llc) {
  need_llvm();
  const char *command = "mirflow -compile \"$SOURCE/examples/shader.ll\" -replace=si-wqm";
  expect_part(output_of("%s", command), "s_wqm_b32");
  output_of("sed 's/i.WQM and/false and/' \"$SOURCE/specs/wqm.spec\" > mine.spec");
  cr_assert_null(strstr(output_of("%s -spec mine.spec", command), "s_wqm_b32"));
  output_of("sed -i 's/^pass si-wqm/pass mine/' mine.spec");
  cr_assert_null(strstr(output_of("%s=mine.spec", command), "s_wqm_b32"));
}

Test(through_llc, specs_run_where_they_are_placed) {
  need_llvm();
  write_file("kills.spec",
             "pass kills\nreport warning inst i if i is SI_KILL_F32_COND_IMM_TERMINATOR: \"kill\"\n");
  const char *command = "mirflow -compile \"$SOURCE/examples/shader.ll\" -o shader.o";
  expect_part(shell("%s -before=si-wqm -spec kills.spec", command).errors, "shader.ll (before si-wqm):");
  output_of("%s -Werror -after=si-wqm -spec kills.spec", command);
}

Test(through_llc, padding_and_dynamic_lds_survive_a_stop) {
  need_llvm();
  const char *assembly = output_of("mirflow -compile kernel.ll -mcpu=gfx1100 -replace=dead-mi-elimination");
  expect_part(assembly, ".amdhsa_user_sgpr_count 13\n");
  expect_part(assembly, "hidden_dynamic_lds_size");
  output_of("sed -i 's/align 4/align 1/' kernel.ll");
  expect_part(output_of("mirflow -compile kernel.ll -mcpu=gfx900 -replace=si-wqm"),
              "hidden_dynamic_lds_size");
}

Test(through_llc, a_dump_of_triton_keeps_its_preloaded_arguments) {
  need_llvm();
  output_of("llc-22 -mcpu=gfx942 -stop-before=machine-scheduler kernel.ll -o - | grep -vi KernargPreload > "
            "dump.txt;"
            "printf '%%s\\n' --- '========== SCHEDULING DAG ==========' 'SU(0): [' >> dump.txt");
  const char *preload = "grep -e user_sgpr_count -e preload_length";
  cr_assert_str_eq(output_of("mirflow -compile dump.txt -mcpu=gfx942 | %s", preload),
                   output_of("llc-22 -mcpu=gfx942 kernel.ll -o - | %s", preload));
}

Test(through_llc, a_callee_saves_what_its_resumed_callers_count_on) {
  need_llvm();
  write_file("calls.ll", calls);
  expect_part(output_of("mirflow -compile calls.ll -mcpu=gfx900 -replace=si-wqm"), "buffer_store_dword v40");
  expect_refusal("mirflow -compile calls.ll -mcpu=gfx900 -after=prologepilog -spec idle.spec",
                 "'callee' realigns its stack");
}

Test(through_llc, spill_counts_survive_a_late_stop) {
  need_llvm();
  write_file("spill.ll", TRIPLE "define amdgpu_kernel void @spill() \"amdgpu-num-vgpr\"=\"24\" {\n"
                                "  %a = call <16 x i32> asm sideeffect \"\", \"=v\"()\n"
                                "  %b = call <16 x i32> asm sideeffect \"\", \"=v\"()\n"
                                "  call void asm sideeffect \"\", \"v\"(<16 x i32> %b)\n"
                                "  call void asm sideeffect \"\", \"v\"(<16 x i32> %a)\n"
                                "  ret void\n}\n");
  const char *command = "mirflow -compile spill.ll -mcpu=gfx900 -replace=si-late-branch-lowering";
  expect_part(output_of("%s", command), ".vgpr_spill_count: 16");
  expect_part(output_of("%s,si-wqm", command), ".vgpr_spill_count: 16");
}

Test(through_llc, so_does_the_slot_for_scavenging) {
  need_llvm();
  write_file("saves.ll",
             TRIPLE "define void @saves() {\n  call void asm sideeffect \"\", \"~{s104},~{s105}\"()\n"
                    "  ret void\n}\n");
  expect_part(output_of("mirflow -compile saves.ll -mcpu=gfx1100 -replace=si-late-branch-lowering"),
              "v_writelane_b32");
}

Test(through_llc, a_kernel_with_a_stack_can_stop_right_after_selection) {
  need_llvm();
  write_file("stack.ll", TRIPLE "define amdgpu_kernel void @stack() {\n  %room = alloca i32, addrspace(5)\n"
                                "  store volatile i32 0, ptr addrspace(5) %room\n  ret void\n}\n");
  const char *store = "grep -o 'buffer_store_dword.*'";
  cr_assert_str_eq(
      output_of("mirflow -compile stack.ll -mcpu=gfx900 -replace=si-fix-sgpr-copies | %s", store),
      output_of("llc-22 stack.ll -mcpu=gfx900 -o - | %s", store));
}

Test(through_llc, a_code_object_is_a_shared_object_with_the_descriptor) {
  need_llvm();
  output_of("cp kernel.ll '$(touch x) -k.ll';"
            "mirflow -compile ./*k.ll -mcpu=gfx90a -mattr=-xnack -replace=si-wqm -o k.hsaco; test ! -e x");
  const char *headers = output_of("llvm-readelf-22 --file-header --dyn-symbols k.hsaco");
  expect_part(headers, "DYN");
  expect_part(headers, "xnack-");
  expect_part(headers, "copy.kd");
}

Test(through_llc, mir_can_be_taken_out_and_handed_back) {
  need_llvm();
  output_of("mirflow -compile kernel.ll -mcpu=gfx1100 -stop-before=si-wqm -o kernel.mir");
  expect_refusal("mirflow -compile kernel.mir -mcpu=gfx1100", "-start-before");
  expect_part(output_of("mirflow -compile kernel.mir -mcpu=gfx1100 -start-before=si-wqm -spec idle.spec"),
              ".amdhsa_user_sgpr_count 13\n");
}

Test(through_llc, what_cannot_be_done_is_refused) {
  need_llvm();
  expect_refusal("mirflow -compile kernel.ll", "-mcpu");
  expect_refusal("sed 1d kernel.ll | mirflow -compile -mcpu=gfx900", "-mtriple");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -spec idle.spec", "say where idle runs");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -spec idle.spec -before=si-wqm",
                 "must be followed by");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -after=greedy -spec idle.spec",
                 "register allocation");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -before=si-wqn", "did you mean 'si-wqm'?");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -replace=machine-cse", "mirflow has no pass");
  expect_refusal("sed s/load/lode/ kernel.ll | mirflow -compile -mcpu=gfx900", "expected instruction opcode");
}

Test(through_llc, a_field_that_llc_loses_is_noticed) {
  need_llvm();
  write_faulty_llc("llc-22 \"$@\" | sed 's/ieee_mode 1/ieee_mode 0/'");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -replace=si-wqm -llc=./faulty",
                 "'copy' has '.amdhsa_ieee_mode 0'");
}

Test(through_llc, a_dying_llc_leaves_the_old_output) {
  need_llvm();
  write_faulty_llc("echo half; kill -KILL $$");
  write_file("kernel.s", "old\n");
  const char *files = output_of("ls -A");
  expect_refusal("TMPDIR=. mirflow -compile kernel.ll -mcpu=gfx900 -replace=si-wqm -llc=./faulty -o kernel.s",
                 "faulty died (Killed)");
  cr_assert_str_eq(contents_of("kernel.s"), "old\n");
  cr_assert_str_eq(output_of("ls -A"), files);
}

Test(through_llc, only_the_llc_of_llvm_22_will_do) {
  write_file("old", "#!/bin/sh\necho 'Debian LLVM version 19.1.7'\n");
  expect_refusal("chmod +x old; mirflow -compile kernel.ll -mcpu=gfx900 -llc=./old", "is of LLVM 19.1.7");
  expect_refusal("mirflow -compile kernel.ll -mcpu=gfx900 -llc=./none", "cannot run './none'");
  expect_refusal("m=$(command -v mirflow); PATH=. $m -compile kernel.ll -mcpu=gfx900", "llvm-22");
}
