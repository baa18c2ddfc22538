// Specs that answer questions: what they print and report, through each way of running them.
#include "tests/harness/shell.h"

TestSuite(answers, .init = shell_set_up, .fini = shell_tear_down);

static void write_function(const char *body) {
  write_file("f.mir", mf_format(fixture_arena(), "name: f\ntracksRegLiveness: true\nbody: |\n%s", body));
}

static const char *answer_of(const char *spec) {
  write_file("t.spec", mf_format(fixture_arena(), "pass t\n%s", spec));
  return output_of("mirflow -mcpu=gfx900 -Werror -spec t.spec f.mir -o out.mir");
}

static const char loop[] = "  bb.0:\n"
                           "    liveins: $vgpr0, $sgpr0\n"
                           "    %0:vgpr_32 = COPY $vgpr0\n"
                           "    %1:sreg_32 = COPY $sgpr0\n"
                           "    %2:sreg_32 = S_MOV_B32 1\n"
                           "  bb.1:\n"
                           "    %3:sreg_32 = PHI %2, %bb.0, %4, %bb.1\n"
                           "    %4:sreg_32 = S_ADD_I32 %3, 4, implicit-def dead $scc\n"
                           "    %5:sreg_32 = S_AND_B32 %4, 255, implicit-def dead $scc\n"
                           "    %6:sreg_32 = S_AND_B32 %4, 255, implicit-def dead $scc\n"
                           "    %7:sreg_32 = S_AND_B32 %6, 1021, implicit-def dead $scc\n"
                           "    S_WAITCNT 0\n"
                           "    S_CMP_LT_U32 %7, %1, implicit-def $scc\n"
                           "    S_CBRANCH_SCC1 %bb.1, implicit $scc\n"
                           "  bb.2:\n"
                           "    %8:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %5, %subreg.sub1\n"
                           "    S_ENDPGM 0, implicit %8.sub1\n";

Test(answers, printed_lines_stay_out_of_the_result) {
  write_function(loop);
  cr_expect_str_eq(answer_of("def print = 7\nprint \"{print}\"\nprint block b if b.prev: \"{b}\""),
                   "7\n%bb.1\n%bb.2\n");
  shell_result piped = shell("mirflow -mcpu=gfx900 -spec t.spec f.mir | head -1");
  cr_expect_str_eq(piped.output, "---\n");
  cr_expect_str_eq(piped.errors, "7\n%bb.1\n%bb.2\n");
}

Test(answers, a_remark_is_no_warning_and_its_note_has_a_place) {
  write_function(loop);
  answer_of("rewrite { r: inst i if i is PHI => report remark \"a\", report note at i.next \"b\" }");
  const char *errors = shell("mirflow -mcpu=gfx900 -spec t.spec f.mir -o out.mir").errors;
  expect_part(errors, "f.mir:10:5: remark: a\n");
  expect_part(errors, "f.mir:11:5: note: b\n");
}

Test(answers, lines_come_through_the_plugin) {
  need_plugin();
  write_file("k.ll", "target triple = \"amdgcn-amd-amdhsa\"\ndefine amdgpu_kernel void @k() { ret void }\n");
  write_file("t.spec", "pass t\nprint \"in {func.name}\"\nreport remark func: \"seen\"");
  static const char *const ways[] = {"-mcpu=gfx900 -compile k.ll -o k.s",
                                     "-- llc-22 -mcpu=gfx900 k.ll -o k.s"};
  for (size_t n = 0; n < MF_COUNT(ways); n++) {
    shell_result result = shell("mirflow -Werror -before=si-wqm -spec t.spec %s", ways[n]);
    cr_expect_eq(result.status, 0, "%s", result.errors);
    cr_expect_str_eq(result.output, "in k\n");
    expect_part(result.errors, "remark: seen");
  }
}

Test(answers, bounded_integers_settle) {
  write_function(loop);
  cr_expect_str_eq(
      answer_of("solve {\n"
                "  fact block.least : min 0..9\n"
                "  fact block.most : max 0..9\n"
                "  fact block.far : bool\n"
                "  start: func => func.entry.least += -5, func.entry.most += 0\n"
                "  on: block b => b.least += min(b.preds.least) + 1, b.succs.most += 2 * b.most + 1\n"
                "  far: block b if b.most - b.least > 7 => b.far += true\n"
                "}\n"
                "print block b: \"{b.least} {b.most} {b.far}\""),
      "0 0 false\n1 9 true\n2 9 false\n");
}

Test(answers, an_interval_widens_round_a_loop) {
  write_function(loop);
  cr_expect_str_eq(answer_of("solve {\n"
                             "  fact block.n : interval\n"
                             "  start: func => func.entry.n += 1000\n"
                             "  on: block b => b.succs.n += min(b.n + 1, 3000)\n"
                             "}\n"
                             "print block b: \"{b.n}\""),
                   "1000..1000\n512..4095\n512..4095\n");
}

Test(answers, known_bits_go_through_a_loop) {
  write_function(loop);
  cr_expect_str_eq(answer_of("import known-bits\n"
                             "print reg r if r.number is 5 | 7: \"{r.known}\"\n"
                             "print \"{known(func.last.last.operand(1)).high}\""),
                   "0b0??????01\n0b0??????01\n253\n");
}

Test(answers, facts_about_keys_grow) {
  write_function(loop);
  cr_expect_str_eq(answer_of("solve {\n"
                             "  fact key.made : set reg\n"
                             "  fact reg.alike : set reg\n"
                             "  ask: inst i => i.result.alike += key(i.opcode, i.src0).made\n"
                             "  tell: inst i if i.src0 => key(i.opcode, i.src0).made += i.result\n"
                             "}\n"
                             "print reg r if count(r.alike) > 1: \"{r.alike}\""),
                   "{%5, %6}\n{%5, %6}\n");
}

Test(answers, the_examples_remove_what_is_needless) {
  write_function(loop);
  const char *after = output_of("mirflow -mcpu=gfx900 -spec $SOURCE/specs/examples/cse.spec "
                                "-spec $SOURCE/specs/examples/needless-masks.spec f.mir");
  expect_part(after, "%5:sreg_32 = S_AND_B32 %4, 255, implicit-def dead $scc\n    %7:sreg_32 = COPY %5\n");
}

Test(answers, pressure_counts_live_lanes) {
  write_function(loop);
  cr_expect_str_eq(
      answer_of("print block b: \"{b.end.live}: {b.end.pressure(sgpr)}, {b.insts.pressure(vgpr)}\"\n"
                "print \"{func.entry.start.live} {occupancy(0, 25, 0)} {vgpr.limit}\""),
      "%0, %1, %2: 2, 1, 1, 1\n"
      "%0, %1, %4, %5: 3, 1, 1, 1, 1, 1, 1, 1, 1\n"
      "none: 0, 2, 1\n"
      "$sgpr0, $vgpr0 9 64\n");
}

Test(answers, the_reports_name_values_and_waits) {
  write_function(loop);
  shell_result result = shell("mirflow -mcpu=gfx900 -run-pass=report-pressure,report-loops f.mir -o out.mir");
  cr_expect_str_eq(result.output, "f: 4 SGPRs, 2 VGPRs, 0 AGPRs live: 10 waves of at most 10\n");
  expect_part(result.errors, "f.mir:13:5: remark: f: 4 SGPRs are live here, in %bb.1\n");
  expect_part(result.errors, "f.mir:7:5: note: %1 holds 1 of them, and is made here\n");
  expect_part(result.errors, "the loop at %bb.1, of depth 1, has 7 instructions: 5 SALU, 1 branch, 1 wait\n");
  expect_part(result.errors, "f.mir:15:5: note: it waits here\n");
}

static const char *cycles_of(const char *load_use_and_end) {
  write_function(mf_format(fixture_arena(),
                           "  bb.0:\n"
                           "    liveins: $vgpr0_vgpr1\n"
                           "    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec\n%s",
                           load_use_and_end));
  return output_of("mirflow -mcpu=gfx900 -run-pass=report-cycles f.mir -o out.mir");
}

// On this processor a load takes 80 cycles. The counts of the waits are vmcnt(1) and vmcnt(0).
Test(answers, a_wait_costs_what_is_left_of_the_loads_that_it_covers) {
#define SECOND_LOAD "    S_NOP 9\n    $vgpr3 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4, 0, implicit $exec\n"
  cr_expect_str_eq(cycles_of(SECOND_LOAD "    S_ENDPGM 0\n"), "13 cycles, 13 with loops, in f\n");
  cr_expect_str_eq(cycles_of(SECOND_LOAD "    S_WAITCNT 3953\n    S_ENDPGM 0\n"),
                   "82 cycles, 82 with loops, in f\n");
  cr_expect_str_eq(cycles_of(SECOND_LOAD "    S_WAITCNT 3952\n    S_ENDPGM 0\n"),
                   "93 cycles, 93 with loops, in f\n");
}

Test(answers, a_loop_counts_eight_times_in_the_second_figure_of_cycles) {
  cr_expect_str_eq(cycles_of("  bb.1:\n    S_NOP 0\n    S_BRANCH %bb.1\n"),
                   "3 cycles, 17 with loops, in f\n");
}

Test(answers, after_allocation_the_highest_register_counts) {
  write_function("  bb.0:\n"
                 "    $vgpr25 = V_MOV_B32_e32 0, implicit $exec\n"
                 "    S_ENDPGM 0, implicit $vgpr25\n");
  shell_result result = shell("mirflow -mcpu=gfx900 -run-pass=report-pressure f.mir -o out.mir");
  expect_part(result.errors, "of 26 allocated; 2 must go for 10 waves\n");
}

static const char loads[] =
    "  bb.0:\n"
    "    liveins: $vgpr0\n"
    "    %0:vgpr_32 = COPY $vgpr0\n"
    "    %1:vgpr_32 = SCRATCH_LOAD_DWORD %0, 8, 0, implicit $exec, implicit $flat_scr :: (load (s32) from "
    "%stack.0 + 8)\n"
    "    %2:vgpr_32 = SCRATCH_LOAD_DWORD %0, 12, 0, implicit $exec, implicit $flat_scr :: (load (s32) from "
    "%stack.0 + 12)\n"
    "    SCRATCH_STORE_DWORD %1, %0, 12, 0, implicit $exec, implicit $flat_scr :: (store (s32) into %stack.0 "
    "+ "
    "12)\n"
    "    S_ENDPGM 0, implicit %2\n"
    "stack:\n"
    "  - { id: 0, type: spill-slot, size: 16, alignment: 4 }\n";

Test(answers, memory_operands_are_read) {
  write_function(loads);
  cr_expect_str_eq(
      answer_of("def store = func.last.last.prev\n"
                "print inst i for m in i.accesses if m.loads:\n"
                "  \"{m.base} {m.offset} {m.size} {m.address_space} {m.is_spill} {may_alias(i, store)}\""),
      "%stack.0 8 4 5 true false\n%stack.0 12 4 5 true true\n");
}

Test(answers, a_merged_load_keeps_its_pointer) {
  write_function(loads);
  answer_of("rewrite {\n"
            "  must merge: `{a} = SCRATCH_LOAD_DWORD {p}, {o}, {c}` as i\n"
            "    with `{b} = SCRATCH_LOAD_DWORD {p}, {o2}, {c}` at i.next as j if o2.imm == o.imm + 4\n"
            "    => `{w: vreg_64} = SCRATCH_LOAD_DWORDX2 {p}, {o}, {c}\n"
            "        {a} = COPY {w}.sub0\n"
            "        {b} = COPY {w}.sub1`, erase j\n"
            "}");
  expect_part(contents_of("out.mir"), ":: (load (s64) from %stack.0 + 8, align 4, addrspace 5)\n");
}

Test(answers, symbols_are_spelt_as_in_mir) {
  write_function(loop);
  answer_of("let a = new_global(\"a\", 8)\n"
            "rewrite {\n"
            "  absent: `S_WAITCNT 0` => `{_r: sreg_32} = S_MOV_B32 @b`\n"
            "  there: `S_WAITCNT 0` => `{_r: sreg_32} = S_MOV_B32 target-flags(amdgpu-abs32-lo) @a - 4\n"
            "                           {_s: sreg_32} = S_MOV_B32 &outside`\n"
            "}\n"
            "report error func if not same(a, global(\"a\")): \"lost\"");
  expect_part(contents_of("out.mir"), "S_MOV_B32 target-flags(amdgpu-abs32-lo) @a - 4\n");
  expect_part(contents_of("out.mir"), "S_MOV_B32 &outside\n");
  expect_part(contents_of("out.mir"), "  @a = weak protected addrspace(1) global [8 x i8] zeroinitializer");
  write_file("t.spec", "pass t\nlet a = new_global(\"a\", 8)\nlet b = new_global(\"a\", 4)");
  expect_refusal("mirflow -mcpu=gfx900 -spec t.spec f.mir", "is asked for with 8 bytes, and with 4");
}

Test(answers, a_new_global_reaches_the_code) {
  need_plugin();
  write_file("k.ll", "target triple = \"amdgcn-amd-amdhsa\"\ndefine amdgpu_kernel void @k() { ret void }\n");
  static const char spec[] = "-mcpu=gfx900 -spec $SOURCE/specs/examples/count-blocks.spec";
  const char *in_place = output_of("mirflow -before=si-fix-sgpr-copies %s -compile k.ll", spec);
  const char *by_files =
      output_of("llc-22 -mcpu=gfx900 -stop-after=finalize-isel k.ll -o - | mirflow %s | llc-22 -x mir "
                "-mcpu=gfx900 -start-after=finalize-isel -verify-machineinstrs",
                spec);
  static const char *const parts[] = {"k.counts@rel32@lo+4", "global_atomic_add", ".protected\tk.counts"};
  for (size_t n = 0; n < MF_COUNT(parts); n++) {
    expect_part(in_place, parts[n]);
    expect_part(by_files, parts[n]);
  }
}

Test(answers, a_walk_whose_stop_is_far_off_gets_one_remark) {
  mf_buffer body = {.arena = fixture_arena()};
  mf_put(&body, "  bb.0:\n");
  for (unsigned n = 0; n < 3000; n++)
    mf_put(&body, "    S_NOP 0\n");
  write_function(mf_buffer_string(&body));
  write_file("far.spec",
             "pass t\nreport warning inst i if any(j before i until j.VALU: j.mayStore): \"store\"\n");
  write_file("near.spec",
             "pass t\nreport warning inst i if any(j before i until j.SALU: j.mayStore): \"store\"\n");
  cr_assert_str_eq(output_of("mirflow -mcpu=gfx900 -Werror -spec far.spec f.mir -o out.mir 2>&1 | "
                             "grep -c \"^far.spec:2:.*remark: a walk here takes quadratic time on 'f'\""),
                   "1\n");
  cr_assert_str_empty(output_of("mirflow -mcpu=gfx900 -Werror -spec near.spec f.mir -o out.mir 2>&1"));
}
