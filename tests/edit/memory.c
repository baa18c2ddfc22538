// Edits of loads and stores.
#include "tests/edit/clauses.h"

TestSuite(accesses, .init = shell_set_up, .fini = shell_tear_down);

#define LOAD_AS(name, offset, kind)                                                                          \
  name ":vgpr_32 = GLOBAL_LOAD_DWORD %p, " #offset ", 0, implicit $exec :: (" kind                           \
       "load (s32), addrspace 1)\n"
#define LOAD(name, offset) LOAD_AS(name, offset, "")
#define LDS_STORE "DS_WRITE_B32_gfx9 %a, %a, 0, 0, implicit $exec :: (store (s32), addrspace 3)\n"
#define LOAD_AS_I "`{d} = GLOBAL_LOAD_DWORD {p}, {offset}, 0` as i "

Test(accesses, a_load_passes_only_what_cannot_change_it) {
  const char *const delays[] = {"inst i if i is GLOBAL_LOAD_DWORD => move i to i.next.after", LOAD_AS_I
                                "=> after i.next `{d} = GLOBAL_LOAD_DWORD {p}, {offset}, 0`, erase"};
  for (size_t n = 0; n < MF_COUNT(delays); n++) {
    expect_in_order(made(delays[n], LOAD("%x", 0) LDS_STORE), "DS_WRITE", "LOAD",
                    "(load (s32), addrspace 1)");
    expect_in_order(made(delays[n], LOAD("%x", 4) STORE("%a")), "STORE", "LOAD");
    expect_in_order(made(delays[n], LOAD_AS("%x", 0, "invariant ") "S_BARRIER\n"), "S_BARRIER", "LOAD");
    expect_refused(delays[n], LOAD("%x", 0) STORE("%a"), "would pass GLOBAL_STORE_DWORD, which may touch");
    expect_refused(delays[n], LOAD("%x", 0) "S_BARRIER\n", "would pass S_BARRIER");
    expect_refused(delays[n], LOAD("%x", 0) "ATOMIC_FENCE 4, 1\n", "would pass ATOMIC_FENCE");
  }
  expect_refused("`S_BARRIER` as i => move i to i.next.after", "S_BARRIER\n" LDS_STORE,
                 "would pass DS_WRITE");
}

Test(accesses, a_spec_may_know_better) {
  expect_in_order(made("inst i if i is GLOBAL_LOAD_DWORD => no_alias(i, i.next), move i to i.next.after",
                       LOAD("%x", 0) STORE("%a")),
                  "STORE", "LOAD");
}

Test(accesses, the_whole_loop_lies_between_a_load_and_the_loop_s_entry) {
  const char *hoist = "inst i if i is GLOBAL_LOAD_DWORD => move i to func.entry.end";
#define REPEAT(inside)                                                                                       \
  "bb.1:\n" inside "S_CMP_EQ_U32 %s, 0, implicit-def $scc\nS_CBRANCH_SCC0 %bb.1, implicit $scc\nbb.2:\n"
  expect_in_order(made(hoist, REPEAT(LOAD("%x", 0) LDS_STORE)), "LOAD", "bb.1:");
  expect_refused(hoist, REPEAT(LOAD("%x", 0) STORE("%a")), "would pass GLOBAL_STORE_DWORD");
}

Test(accesses, only_a_load_that_cannot_fault_leaves_its_if) {
  const char *hoist = "inst i if i.FLAT => move i to func.entry.before_terminators";
  expect_in_order(made(hoist, IF(LOAD_AS("%x", 0, "dereferenceable "))), "LOAD", "SI_IF");
  expect_refused(hoist, IF(LOAD("%x", 0)), "its address may be bad there");
  expect_in_order(
      made("inst i if i.FLAT => cannot_fault(i), move i to func.entry.before_terminators", IF(LOAD("%x", 0))),
      "LOAD", "SI_IF");
  expect_refused(hoist, IF(STORE("%a")), "would run more or less often");
  expect_refused("inst i if i.FLAT => move i to i.prev.before", MASKED(STORE("%a")),
                 "would act for other lanes");
}

Test(accesses, a_load_goes_to_another_path_only_if_memory_is_the_same_on_both) {
  const char *cross = "inst i if i.FLAT and i.block.number == 2 and not i.next.FLAT\n"
                      "=> cannot_fault(i), move i to i.block.prev.before_terminators";
#define ARMS(first, second)                                                                                  \
  "S_CMP_EQ_U32 %s, 0, implicit-def $scc\nS_CBRANCH_SCC0 %bb.2, implicit $scc\nbb.1:\n" first                \
  "S_BRANCH %bb.3\nbb.2:\n" second "bb.3:\n"
  expect_in_order(made(cross, ARMS("", LOAD("%x", 0))), "LOAD", "bb.2:");
  expect_refused(cross, ARMS(STORE("%a"), LOAD("%x", 0)), "would pass GLOBAL_STORE_DWORD");
  expect_refused(cross, ARMS("", STORE("%a") LOAD("%x", 0)), "would pass GLOBAL_STORE_DWORD");
  expect_refused(cross, ARMS("", STORE("%a")), "would run on another path");
}

Test(accesses, a_load_takes_an_earlier_value_only_if_memory_is_as_it_was) {
  const char *reuse = "inst i if i is GLOBAL_LOAD_DWORD with j = last(j in i.earlier if j.FLAT)\n"
                      "=> replace i.result by j.vdst or j.vdata, erase";
#define READ_Y "S_NOP 0, implicit %y\n"
  expect_part(made(reuse, LOAD("%x", 0) LDS_STORE LOAD("%y", 0) READ_Y), "implicit %x");
  expect_part(made(reuse, STORE("%a") LOAD("%y", 0) READ_Y), "implicit %a");
  expect_refused(reuse, LOAD("%x", 0) STORE("%a") LOAD("%y", 0) READ_Y, "would pass GLOBAL_STORE_DWORD");
  expect_refused(reuse, STORE("%a") STORE("%b") LOAD("%y", 0) READ_Y, "would pass GLOBAL_STORE_DWORD");
  expect_refused(reuse, MASKED(STORE("%a")) LOAD("%y", 0) READ_Y, "lanes");
}

static const char merge[] =
    "`{x} = GLOBAL_LOAD_DWORD {p}, 4, 0` as i with j = first(j in i.later if j.mayLoad)\n"
    "=> `{w: vreg_64} = GLOBAL_LOAD_DWORDX2 {p}, 4, 0\n{x} = COPY {w}.sub0\n"
    "{j.result} = COPY {w}.sub1`, erase j";

Test(accesses, a_merged_load_says_what_is_true_of_both) {
  expect_part(made(merge, LOAD_AS("%x", 4, "invariant ") LOAD_AS("%y", 8, "invariant ")),
              ":: (invariant load (s64), align 1, addrspace 1)");
  expect_part(made(merge, LOAD_AS("%x", 4, "invariant ") LOAD("%y", 8)),
              ":: (load (s64), align 1, addrspace 1)");
  expect_refused(
      merge,
      LOAD("%x",
           4) "GLOBAL_STORE_DWORD %p, %a, 8, 0, implicit $exec :: (store (s32), addrspace 1)\n" LOAD("%y", 8),
      "would pass GLOBAL_STORE_DWORD");
}

Test(accesses, another_offset_or_width_is_other_bytes) {
  const char *load = LOAD_AS("%x", 4, "dereferenceable ");
  expect_part(made(LOAD_AS_I "if d and p and i => set offset = 8", load),
              ":: (load (s32), align 1, addrspace 1)");
  expect_part(made("inst i if i.FLAT => set i.opcode = GLOBAL_LOAD_UBYTE", load),
              ":: (load (s8), addrspace 1)");
  expect_part(made("inst i if i.FLAT => set i.cpol = 1", load),
              ":: (dereferenceable load (s32), addrspace 1)");
}

Test(accesses, the_placeholder_of_the_stack_s_descriptor_is_a_descriptor) {
  write_file("t.mir", "name: f\nbody: |\n  bb.0:\n"
                      "    %x:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET $private_rsrc_reg, 0, 0, 0, 0" VALU);
  write_file("t.spec", "pass t\nrewrite { must c: `{d} = BUFFER_LOAD_DWORD_OFFSET {r}, 0, 0, 0, 0`\n"
                       "=> `{d} = BUFFER_LOAD_DWORD_OFFSET {r}, 0, 4, 0, 0` }");
  expect_part(output_of("mirflow -mcpu=gfx900 -verify-machineinstrs -spec t.spec t.mir"),
              "$private_rsrc_reg, 0, 4");
}

Test(accesses, an_unused_load_stays_if_it_is_volatile) {
  const char *output =
      made("inst i if i.FLAT => erase_if_unused(i)", LOAD_AS("%x", 0, "volatile ") LOAD("%y", 4));
  expect_part(output, "volatile");
  expect_no_part(output, "%p, 4");
}
