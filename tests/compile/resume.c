// llc is stopped, mirflow resumes it, and the result is held against an unbroken run.
#include "tests/harness/shell.h"

#define HSA "target triple = \"amdgcn-amd-amdhsa\"\n"
#define PAL "target triple = \"amdgcn-amd-amdpal\"\n"
#define EARLY "si-wqm"
#define LATE "si-insert-waitcnts"

static const char kernel[] =
    HSA "@shared = external addrspace(3) global [0 x i8]\n"
        "define amdgpu_kernel void @copy(ptr addrspace(1) inreg %out, i32 inreg %n) {\n"
        "  %group = call i32 @llvm.amdgcn.workgroup.id.x()\n"
        "  %at = getelementptr i8, ptr addrspace(3) @shared, i32 %group\n"
        "  %value = load i8, ptr addrspace(3) %at\n"
        "  store i8 %value, ptr addrspace(1) %out\n"
        "  ret void\n}\n";

// The callee is internal, and overwrites a register that callees must preserve.
static const char calls[] = HSA "define internal void @callee() noinline norecurse {\n"
                                "  call void asm sideeffect \"\", \"~{v40}\"()\n"
                                "  ret void\n}\n"
                                "define amdgpu_kernel void @caller(ptr addrspace(1) %p) {\n"
                                "  %kept = load volatile i32, ptr addrspace(1) %p\n"
                                "  call void @callee()\n"
                                "  store i32 %kept, ptr addrspace(1) %p\n"
                                "  ret void\n}\n";

TestSuite(resume, .init = shell_set_up, .fini = shell_tear_down);

// Writes in.ll, in.mir and unbroken.s. The options are llc's.
static void stop(const char *ir, const char *options, const char *pass) {
  need_plugin();
  write_file("in.ll", ir);
  output_of("llc-22 %s in.ll -o unbroken.s && llc-22 %s -stop-before=%s in.ll -o in.mir", options, options,
            pass);
}

static const char *resume_command(const char *pass) {
  return mf_format(fixture_arena(), "mirflow -compile -start-before=%s in.mir", pass);
}

// `part` shows that the test has the state that it is about. Comments and the numbers of labels may differ.
static void expect_unbroken(const char *pass, const char *part) {
  const char *filter = "sed -E 's/\\s*;.*//; /^$/d; s/(BB|func_end)[0-9]+/\\1/g'";
  const char *unbroken = output_of("%s unbroken.s", filter);
  expect_part(unbroken, part);
  cr_assert_str_eq(output_of("%s -o resumed.s && %s resumed.s", resume_command(pass), filter), unbroken);
}

static void expect_resumed(const char *ir, const char *options, const char *pass, const char *part) {
  stop(ir, options, pass);
  expect_unbroken(pass, part);
}

Test(resume, padding_and_dynamic_lds_are_kept_at_any_place) {
  const char *places[] = {"si-fix-sgpr-copies", "si-lower-control-flow", EARLY, LATE};
  for (size_t n = 0; n < MF_COUNT(places); n++)
    expect_resumed(kernel, "-mcpu=gfx1100", places[n], ".amdhsa_user_sgpr_count 13\n");
  expect_part(contents_of("resumed.s"), "hidden_dynamic_lds_size");
}

Test(resume, a_dump_of_triton_keeps_its_preloaded_arguments) {
  stop(kernel, "-mcpu=gfx942", "machine-scheduler");
  output_of("sed -i /KernargPreload/Id in.mir; printf '%%s\\n' --- '========== SCHEDULING DAG' >> in.mir");
  expect_unbroken("machine-scheduler", "preload_length 3");
  cr_assert_str_eq(output_of("mirflow -compile < in.mir"), contents_of("resumed.s"));
}

Test(resume, objects_that_share_a_base_register_keep_their_distance) {
  const char *ir = HSA "define amdgpu_kernel void @k(i32 %i) {\n"
                       "  %large = alloca [9000 x i8], align 4, addrspace(5)\n"
                       "  %word = alloca i32, align 4, addrspace(5)\n"
                       "  %row = alloca [8 x i32], align 32, addrspace(5)\n"
                       "  store volatile i8 1, ptr addrspace(5) %large\n"
                       "  store volatile i32 2, ptr addrspace(5) %word\n"
                       "  store volatile i32 3, ptr addrspace(5) %row\n"
                       "  %cell = getelementptr i32, ptr addrspace(5) %row, i32 %i\n"
                       "  store volatile i32 4, ptr addrspace(5) %cell\n"
                       "  ret void\n}\n";
  expect_resumed(ir, "-mcpu=gfx942", EARLY, "private_segment_fixed_size 9088");
  // Here a placeholder still stands for the scratch descriptor.
  expect_resumed(ir, "-mcpu=gfx900", "si-fix-sgpr-copies", "buffer_store_dword");
}

Test(resume, stack_arguments_do_not_pad_the_frame) {
  expect_resumed(HSA "define i32 @f([40 x i32] %many) {\n"
                     "  call void asm sideeffect \"\", \"~{v40}\"()\n"
                     "  %last = extractvalue [40 x i32] %many, 39\n"
                     "  ret i32 %last\n}\n",
                 "-mcpu=gfx900", EARLY, "f.private_seg_size, 44");
}

Test(resume, a_written_prologue_still_counts) {
  expect_resumed(HSA "define void @f() \"stackrealign\" {\n  %room = alloca i32, align 16, addrspace(5)\n"
                     "  store volatile i32 0, ptr addrspace(5) %room\n  ret void\n}\n",
                 "-mcpu=gfx1100", LATE, "f.private_seg_size, 32");
  expect_resumed(PAL
                 "define amdgpu_cs void @f() \"amdgpu-dynamic-vgpr-block-size\"=\"16\" {\n  ret void\n}\n"
                 "!amdgpu.pal.metadata.msgpack = !{!0}\n!0 = !{!\"\\81\\AEamdpal.version\\92\\03\\00\"}\n",
                 "-mcpu=gfx1200", LATE, "dynamic_vgpr_saved_count");
  // The slot for scavenging follows dead ones.
  expect_resumed(HSA "define void @f() {\n  call void asm sideeffect \"\", \"~{s104},~{s105}\"()\n"
                     "  ret void\n}\n",
                 "-mcpu=gfx1100", LATE, "v_writelane_b32");
  expect_resumed(PAL "define amdgpu_gfx_whole_wave i32 @f(i1 %on, i32 %x) {\n"
                     "  %y = select i1 %on, i32 %x, i32 7\n  ret i32 %y\n}\n",
                 "-mcpu=gfx1200", LATE, "s_xor_saveexec_b32");
}

Test(resume, lost_spill_counts_get_a_warning) {
  stop(HSA "define amdgpu_kernel void @spill() \"amdgpu-num-vgpr\"=\"24\" {\n"
           "  %a = call <16 x i32> asm sideeffect \"\", \"=v\"()\n"
           "  %b = call <16 x i32> asm sideeffect \"\", \"=v\"()\n"
           "  call void asm sideeffect \"\", \"v\"(<16 x i32> %b)\n"
           "  call void asm sideeffect \"\", \"v\"(<16 x i32> %a)\n"
           "  ret void\n}\n",
       "-mcpu=gfx900", LATE);
  expect_part(shell("%s", resume_command(LATE)).errors, "warning: MIR does not hold the number of spills");
}

Test(resume, named_barriers_are_counted) {
  expect_resumed(HSA "@pair = internal addrspace(3) global [2 x target(\"amdgcn.named.barrier\", 0)] poison\n"
                     "define amdgpu_kernel void @k() {\n"
                     "  call void @llvm.amdgcn.s.barrier.join(ptr addrspace(3) @pair)\n  ret void\n}\n",
                 "-mcpu=gfx1250", EARLY, "k.num_named_barrier, 2");
}

Test(resume, a_callee_has_no_user_sgprs) {
  expect_resumed(PAL "define amdgpu_gfx void @callee() noinline {\n  ret void\n}\n"
                     "define amdgpu_cs void @shader() {\n  call amdgpu_gfx void @callee()\n  ret void\n}\n",
                 "-mcpu=gfx1030", EARLY, "s_swappc_b64");
}

Test(resume, a_fence_keeps_its_address_spaces) {
  expect_resumed(HSA "define void @f(ptr addrspace(1) %p) {\n  store i32 0, ptr addrspace(1) %p\n"
                     "  fence syncscope(\"agent\") seq_cst, !mmra !0\n  ret void\n}\n"
                     "!0 = !{!\"amdgpu-synchronize-as\", !\"local\"}\n",
                 "-mcpu=gfx1030", EARLY, "global_store_dword");
  expect_no_part(contents_of("resumed.s"), "buffer_gl0_inv");
}

Test(resume, callers_learn_what_their_callees_overwrite) {
  expect_resumed(calls, "-mcpu=gfx900", EARLY, "s_swappc_b64");
  stop(calls, "-mcpu=gfx900", LATE);
  expect_refusal(resume_command(LATE), "@callee overwrites VGPR40, which its caller counts on");
}

Test(resume, a_call_that_the_ir_does_not_show_keeps_its_callee) {
  stop(calls, "-mcpu=gfx900", EARLY);
  output_of("sed -i '/call void @callee/d' in.mir");
  expect_part(output_of("%s", resume_command(EARLY)), "buffer_store_dword v40");
}

Test(resume, functions_need_neither_a_name_nor_a_caller) {
  const char *ir = HSA "define internal void @unused() {\n  ret void\n}\n"
                       "define void @0() noinline {\n  ret void\n}\n"
                       "define amdgpu_kernel void @k() {\n  call void @0()\n  ret void\n}\n";
  expect_resumed(ir, "-mcpu=gfx90a", EARLY, "__unnamed_1:");
  stop(mf_format(fixture_arena(), "%sdefine void @1() {\n  ret void\n}\n", ir), "-mcpu=gfx90a", EARLY);
  expect_refusal(resume_command(EARLY), "several functions have no name");
}

Test(resume, no_function_is_dropped_or_left_empty) {
  stop(HSA "define void @f() {\n  ret void\n}\n", "-mcpu=gfx900", EARLY);
  expect_refusal("sed '/define void @f/,/^  }/c\\  declare void @f()' in.mir | sed 's/ (%ir-block.0)//' |"
                 "mirflow -compile -mcpu=gfx900 -start-before=" EARLY,
                 "@f is only declared");
  output_of("sed -i 's/^  define void @f/  define void @g() {\\n    ret void\\n  }\\n&/' in.mir");
  expect_refusal(resume_command(EARLY), "@g is defined in the IR and has no machine function");
}

Test(resume, a_long_branch_is_refused) {
  stop(HSA "define void @f(i1 inreg %skip) {\n  br i1 %skip, label %end, label %far\n"
           "far:\n  call void asm sideeffect \".space 200000\", \"\"()\n  br label %end\n"
           "end:\n  call void asm sideeffect \"\", \"\"()\n  ret void\n}\n",
       "-mcpu=gfx900", "livedebugvalues");
  expect_refusal(resume_command("livedebugvalues"), "where this long branch goes");
}

Test(resume, a_spec_at_the_start_sees_the_restored_function) {
  stop(kernel, "-mcpu=gfx1100", EARLY);
  write_file("end.spec", "pass end\nreport warning inst i if i is S_ENDPGM: \"the end\"\n");
  const char *place = "amdgpu-pre-ra-optimizations";
  shell_result result =
      shell("mirflow -compile in.mir -start-after=%s -after=%s -spec end.spec", place, place);
  expect_part(result.errors, "the end");
  cr_assert_str_eq(result.output, contents_of("unbroken.s"));
}

Test(resume, a_start_that_cannot_be_right_is_refused) {
  stop(kernel, "-mcpu=gfx900", EARLY);
  expect_refusal("mirflow -compile in.mir", "-start-before");
  expect_refusal(resume_command(LATE), "@copy has no prologue yet");
  expect_refusal(resume_command("machine-cse"), "@copy is not in SSA form");
  stop(kernel, "-mcpu=gfx900", LATE);
  expect_refusal(resume_command(EARLY), "@copy has its registers already");
}

Test(resume, invalid_mir_is_refused_at_any_start) {
  const char *places[] = {"si-fix-sgpr-copies", "machine-cse"};
  for (size_t n = 0; n < MF_COUNT(places); n++) {
    stop(kernel, "-mcpu=gfx900", places[n]);
    output_of("sed -i 's/S_ENDPGM 0/S_NOP 0, implicit $vgpr9\\n    &/' in.mir");
    expect_refusal(resume_command(places[n]), "undefined physical register");
  }
}
