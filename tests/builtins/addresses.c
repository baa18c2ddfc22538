// The built-in functions on memory operands, symbols and globals.
#include "tests/harness/queries.h"

TestSuite(addresses, .init = shell_set_up, .fini = shell_tear_down);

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

Test(addresses, memory_operands_are_read) {
  write_function(loads);
  cr_expect_str_eq(
      printed_by("def store = func.last.last.prev\n"
                 "print inst i for m in i.accesses if m.loads:\n"
                 "  \"{m.base} {m.offset} {m.size} {m.address_space} {m.is_spill} {may_alias(i, store)}\""),
      "%stack.0 8 4 5 true false\n%stack.0 12 4 5 true true\n");
}

Test(addresses, a_merged_load_keeps_its_pointer) {
  write_function(loads);
  printed_by("rewrite {\n"
             "  must merge: `{a} = SCRATCH_LOAD_DWORD {p}, {o}, {c}` as i\n"
             "    with `{b} = SCRATCH_LOAD_DWORD {p}, {o2}, {c}` at i.next as j if o2.imm == o.imm + 4\n"
             "    => `{w: vreg_64} = SCRATCH_LOAD_DWORDX2 {p}, {o}, {c}\n"
             "        {a} = COPY {w}.sub0\n"
             "        {b} = COPY {w}.sub1`, erase j\n"
             "}");
  expect_part(contents_of("out.mir"), ":: (load (s64) from %stack.0 + 8, align 4, addrspace 5)\n");
}

Test(addresses, symbols_are_spelt_as_in_mir) {
  write_function(counting_loop);
  printed_by("let a = new_global(\"a\", 8)\n"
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

Test(addresses, a_new_global_reaches_the_code) {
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

Test(addresses, a_walk_whose_stop_is_far_off_gets_one_remark) {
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
