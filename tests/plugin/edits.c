// Edits reach LLVM whole. llc's verifier, which also checks the analyses, runs after each of its passes.
#include "support/scan.h"
#include "tests/harness/shell.h"

#define COMPILE "mirflow -compile -llc-option=-verify-machineinstrs -mcpu=gfx1030 "

// With divergent control flow, a call, a frame, spills, a fence, inline assembly and debug values.
static const char program[] =
    "constant int table[4] = {2, 3, 5, 7};\n"
    "static __attribute__((noinline)) int look_up(int n) { return table[n & 3]; }\n"
    "typedef int wide __attribute__((ext_vector_type(16)));\n"
    "__attribute__((amdgpu_num_vgpr(40))) kernel void k(global int *p, global wide *w, int n) {\n"
    "  int lane = __builtin_amdgcn_workitem_id_x(), room[64];\n"
    "  wide a = w[lane], b = w[lane + 64], c = w[lane + 128];\n"
    "  for (int i = 0; i < lane; i++) {\n"
    "    if (p[i] > n) room[i & 63] = look_up(i); else room[n & 63] += i;\n"
    "    __builtin_amdgcn_fence(__ATOMIC_RELEASE, \"workgroup\", \"local\");\n"
    "  }\n"
    "  __asm volatile(\"v_not_b32 %0, %0\" : \"+v\"(n) : : \"memory\");\n"
    "  w[lane] = a * b + c * (room[lane & 63] + n);\n"
    "}\n";

static const char anew[] =
    "pass anew\nrun open_bundles()\n"
    "rewrite { anew: inst i if not (i is BUNDLE) => `{i.opcode} {i.operands}` as copy, inherit(copy, i) }\n";

static void set_up(void) {
  shell_set_up();
  write_file("k.cl", program);
  write_file("anew.spec", anew);
}

TestSuite(plugin, .init = set_up, .fini = shell_tear_down);

static void make_ir(const char *options) {
  need_plugin();
  output_of("clang-22 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -S -emit-llvm k.cl %s &&"
            "llc-22 -mcpu=gfx1030 k.ll -o llc.s",
            options);
}

Test(plugin, code_that_is_written_anew_is_valid) {
  make_ir("-g");
  output_of("for place in si-fix-sgpr-copies finalize-isel si-fold-operands phi-node-elimination"
            "  twoaddressinstruction machine-scheduler si-wqm virtregrewriter greedy,2 virtregrewriter,2"
            "  stack-slot-coloring,1; do " COMPILE
            "k.ll -before=$place -spec anew.spec -stats -o k.s 2>stats &&"
            "  awk 'NR == 2 { exit $2 < 100 }' stats || { cat stats; exit 1; }; done");
}

Test(plugin, after_allocation_it_gives_the_same_bytes) {
  make_ir("-g");
  expect_part(contents_of("llc.s"), "Folded Spill");
  output_of(
      "for place in si-optimize-exec-masking prologepilog si-insert-waitcnts branch-relaxation; do " COMPILE
      "k.ll -before=$place -spec anew.spec | diff llc.s - || exit; done");
}

Test(plugin, blocks_can_be_split_wherever_analyses_are_live) {
  make_ir("");
  write_file("split.spec", "pass split\nrewrite { split: inst i if i.mayLoad and i.next => end_block(i) }\n");
  output_of("for place in machine-cse machine-sink si-opt-vgpr-liverange twoaddressinstruction"
            "  register-coalescer virtregrewriter si-lower-wwm-copies virtregrewriter,2 block-placement; "
            "do " COMPILE "k.ll -before=$place -spec split.spec -o k.s || exit; done");
  cr_assert_str_neq(output_of(COMPILE "k.ll -before=branch-relaxation -spec split.spec | grep -c %%bb"),
                    output_of("grep -c %%bb llc.s"));
  make_ir("-g");
  expect_refusal(COMPILE "k.ll -after=greedy -spec split.spec", "cannot follow debug values");
}

Test(plugin, each_built_in_pass_can_take_the_place_of_that_of_llc) {
  make_ir("-g");
  expect_part(output_of(COMPILE
                        "k.ll -replace=si-fix-sgpr-copies,dead-mi-elimination,detect-dead-lanes,"
                        "si-lower-control-flow,machine-scheduler,si-wqm,si-optimize-exec-masking-pre-ra,"
                        "si-late-branch-lowering"),
              "s_cbranch_execz");
}

static uint32_t bundles_after(const char *passes) {
  const char *mir =
      output_of(COMPILE "k.ll -before=branch-relaxation %s -stop-before=livedebugvalues", passes);
  return mf_text_count(mf_text_of(mir), " BUNDLE ");
}

Test(plugin, bundles_are_made_and_dissolved) {
  make_ir("");
  write_file(
      "tie.spec",
      "pass tie\nrun open_bundles()\n"
      "rewrite { tie: inst i if i.VALU and i.next.VALU and not i.bundle => make_bundle(i, i.next) }\n");
  write_file(
      "free.spec",
      "pass free\nrun open_bundles()\nrewrite { free: inst i if i is BUNDLE => dissolve_bundle(i) }\n");
  cr_assert_gt(bundles_after("-run-pass=none"), 0);
  cr_assert_gt(bundles_after("-spec tie.spec"), bundles_after("-run-pass=none"));
  cr_assert_eq(bundles_after("-spec tie.spec -after=branch-relaxation -spec free.spec"), 0);
}

Test(plugin, a_memory_operand_that_is_new_reaches_llvm) {
  make_ir("");
  write_file("narrow.spec",
             "pass narrow\nrewrite { half: `{data} = GLOBAL_LOAD_DWORD {address}, {offset}, {policy}`\n"
             "  => `{data} = GLOBAL_LOAD_USHORT {address}, {offset}, {policy}` }\n");
  expect_part(output_of(COMPILE "k.ll -after=finalize-isel -spec narrow.spec -stop-before=machine-cse |"
                                "grep GLOBAL_LOAD_USHORT"),
              ":: (load (s16) from %ir.");
}

static bool load_sinks(const char *qualifier, const char *options) {
  return !strcmp(
      output_of("echo 'int f(global int *%s a, global float *b) { int v = *a; *b = 1; return v; }' |"
                "clang-22 -O2 %s --target=amdgcn-amd-amdhsa -nogpulib -S -emit-llvm -x cl - -o - |" COMPILE
                "-after=finalize-isel -spec sink.spec -stop-before=opt-phis | grep -om1 'GLOBAL_[LS]'",
                qualifier, options),
      "GLOBAL_S\n");
}

Test(plugin, passes_learn_from_the_ir_what_may_alias) {
  need_plugin();
  write_file("sink.spec", "pass sink\nrewrite { sink: inst i if i.mayLoad\n"
                          "  with store = first(x in i.later if x.mayStore) => move i to store.after }\n");
  cr_assert_not(load_sinks("", "-fno-strict-aliasing"));
  cr_assert(load_sinks("restrict", "-fno-strict-aliasing"));
  cr_assert(load_sinks("", ""));
}

Test(plugin, a_register_that_llvm_cannot_allocate_is_refused) {
  make_ir("");
  const char *spec =
      "pass late\nrewrite { add: inst i if i is S_ENDPGM => before i `{_r: %s} = IMPLICIT_DEF` }\n";
  output_of("printf '%s' sgpr_32 > scalar.spec; printf '%s' vgpr_32 > vector.spec", spec, spec);
  output_of(COMPILE "k.ll -before=greedy -spec scalar.spec -before=greedy,2 -spec vector.spec");
  expect_refusal(COMPILE "k.ll -before=greedy,2 -spec scalar.spec",
                 "already allocated those of class sgpr_32");
  expect_refusal(COMPILE "k.ll -after=greedy -spec vector.spec", "its allocator has just run");
  expect_refusal(COMPILE "k.ll -before=prologepilog -spec vector.spec", "already allocated");
}

Test(plugin, leaving_ssa_form_early_is_refused) {
  make_ir("");
  write_file("twice.spec", "pass twice\nrewrite { again: `{r} = S_MOV_B32 {n}` as i if n.imm == 0 => after i "
                           "`{r} = S_MOV_B32 0` }\n");
  expect_refusal(COMPILE "k.ll -before=machine-cse -spec twice.spec", "out of SSA form");
}

Test(plugin, callers_learn_of_the_registers_that_a_late_pass_writes) {
  make_ir("");
  write_file("late.spec", "pass late\nrewrite { write: inst i if i.isReturn and not (i is S_ENDPGM)\n"
                          "  => before i `$sgpr20 = S_MOV_B32 0` }\n");
  const char *ask =
      "llc-22 -load-pass-plugin=$(mirflow -print-plugin) -mcpu=gfx1030 -print-regusage k.ll 2>&1 |"
      "grep '^look_up Clobbered' | grep -qw sgpr20";
  cr_assert_neq(shell("MIRFLOW_OPTIONS= %s", ask).status, 0);
  output_of("MIRFLOW_OPTIONS='-after=livedebugvalues -spec late.spec' %s", ask);
}
