// Which pairs of instructions must keep their order, and which may be erased.
#include "analysis/effects.h"
#include "tests/harness/fixture.h"

TestSuite(analysis_effects, .init = fixture_set_up, .fini = fixture_tear_down);

#define EXEC ", implicit $exec"
#define READ(offset, access)                                                                                 \
  "%10:vgpr_32 = DS_READ_B32_gfx9 %2, " offset ", 0" EXEC " :: (" access ", addrspace 3)"
#define WRITE(offset, access) "DS_WRITE_B32_gfx9 %3, %2, " offset ", 0" EXEC " :: (" access ", addrspace 3)"
#define GLOBAL_LOAD(access) "%10:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0" EXEC " :: (" access ", addrspace 1)"
#define GLOBAL_STORE(access) "GLOBAL_STORE_DWORD %1, %2, 0, 0" EXEC " :: (" access ", addrspace 1)"
#define ANY_LOAD GLOBAL_LOAD("load (s32)")
#define ANY_STORE GLOBAL_STORE("store (s32)")
#define SCOPE_1 ", !alias.scope !3, !noalias !4"
#define SCOPE_2 ", !alias.scope !4, !noalias !3"

static const char file[] = "--- |\n"
                           "  @a = addrspace(1) global [4 x i32] zeroinitializer\n"
                           "  define void @f(ptr addrspace(1) %%g, ptr addrspace(1) noalias %%own,"
                           " ptr addrspace(3) %%l) {\n"
                           "    ret void\n"
                           "  }\n"
                           "  !0 = distinct !{!0}\n"
                           "  !1 = distinct !{!1, !0}\n"
                           "  !2 = distinct !{!2, !0}\n"
                           "  !3 = !{!1}\n"
                           "  !4 = !{!2}\n"
                           "  !5 = !{!\"root\"}\n"
                           "  !6 = !{!\"int\", !5, i64 0}\n"
                           "  !7 = !{!\"float\", !5, i64 0}\n"
                           "  !8 = !{!6, !6, i64 0}\n"
                           "  !9 = !{!7, !7, i64 0}\n"
                           "...\n"
                           "---\n"
                           "name: f\n"
                           "fixedStack:\n"
                           "  - { id: 0, offset: 0, size: 4 }\n"
                           "  - { id: 1, offset: 0, size: 4 }\n"
                           "  - { id: 2, offset: 4, size: 4, isImmutable: true, isAliased: false }\n"
                           "body: |\n"
                           "  bb.0:\n"
                           "    %%0:vreg_64 = IMPLICIT_DEF\n"
                           "    %%1:vreg_64 = IMPLICIT_DEF\n"
                           "    %%2:vgpr_32 = IMPLICIT_DEF\n"
                           "    %%3:vgpr_32 = IMPLICIT_DEF\n"
                           "    %%4:sreg_64 = IMPLICIT_DEF\n"
                           "    %%5:sgpr_128 = IMPLICIT_DEF\n"
                           "    %s\n"
                           "    %s\n"
                           "...\n";

enum { FIRST = 6 };

static mf_function *with(const char *first, const char *second) {
  return function_from_file_text("gfx950", mf_format(fixture_arena(), file, first, second));
}

typedef enum { FREE, FREE_NEARBY, ORDERED } verdict;

static void expect(verdict wanted, const char *first, const char *second) {
  mf_function *f = with(first, second);
  mf_inst a = nth_inst(f, FIRST);
  mf_inst b = nth_inst(f, FIRST + 1);
  for (mf_shared_values values = MF_ANY_VALUES; values <= MF_SAME_VALUES; values++) {
    bool is_ordered = wanted == ORDERED || (wanted == FREE_NEARBY && values == MF_ANY_VALUES);
    cr_expect_eq(mf_must_keep_order(f, a, b, values), is_ordered, "%d\n%s\n%s", values, first, second);
    cr_expect_eq(mf_must_keep_order(f, b, a, values), is_ordered, "%d\n%s\n%s", values, second, first);
  }
}

Test(analysis_effects, what_holds_in_one_round_only) {
  expect(FREE_NEARBY, ANY_LOAD, "GLOBAL_STORE_DWORD %0, %2, 4, 0" EXEC " :: (store (s32), addrspace 1)");
  expect(FREE_NEARBY, READ("0", "load (s32) from %ir.l"), WRITE("0", "store (s32) into %ir.l + 4"));
  expect(FREE_NEARBY, READ("0", "load (s32)" SCOPE_1), WRITE("0", "store (s32)" SCOPE_2));
  expect(FREE, GLOBAL_LOAD("load (s32) from @a"), GLOBAL_STORE("store (s32) into @a + 4"));
  expect(FREE, GLOBAL_LOAD("load (s32) from %ir.g"), GLOBAL_STORE("store (s32) into %ir.own"));
  expect(FREE, GLOBAL_LOAD("load (s32), !tbaa !8"), GLOBAL_STORE("store (s32), !tbaa !9"));
  expect(FREE, ANY_LOAD, WRITE("0", "store (s32)"));
}

Test(analysis_effects, memory_operands_that_tell_only_part) {
  const char *beyond = WRITE("0", "store (s32) into %ir.l + 4, !tbaa !9");
#define FROM_L(size) EXEC " :: (load (" size ") from %ir.l, addrspace 3)"
  expect(ORDERED, beyond, "%10:vreg_64 = DS_READ_B64_gfx9 %2, 0, 0" FROM_L("s32"));
  expect(ORDERED, beyond, "%10:vgpr_32 = DS_READ_ADDTID_B32 0, 0, implicit $m0" FROM_L("s32"));
  expect(ORDERED, beyond,
         "%10:vreg_64 = DS_READ_B64_gfx9 %2, 0, 0" EXEC " :: (load (s32), !tbaa !8, addrspace 3)");
  expect(FREE_NEARBY, beyond, "%10:vgpr_32 = DS_READ_U8_gfx9 %2, 0, 0" FROM_L("s8"));
  beyond = WRITE("0", "store (s32) into %ir.l + 8");
  expect(FREE_NEARBY, beyond, "%10:vreg_64 = DS_READ2_B32_gfx9 %2, 0, 1, 0" FROM_L("s64"));
  expect(ORDERED, beyond, "%10:vreg_64 = DS_READ2_B32_gfx9 %2, 0, 2, 0" FROM_L("s64"));
  expect(ORDERED, beyond, "%10:vreg_64 = DS_READ2ST64_B32_gfx9 %2, 0, 1, 0" FROM_L("s64"));
  expect(ORDERED, beyond, "%10:vreg_64 = DS_READ_B64_TR_B16 %3, 8, 0" FROM_L("s64"));
  expect(ORDERED, GLOBAL_LOAD("load (s32) from `ptr addrspace(1) poison`"),
         GLOBAL_STORE("store (s32) into `ptr addrspace(1) poison` + 4"));
  expect(ORDERED, GLOBAL_STORE("store (s32)"),
         "%10:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0" EXEC " :: (load (s32), addrspace 3)");
}

Test(analysis_effects, offsets_wrap_around) {
  expect(ORDERED, READ("0", "load (s32) from %ir.l - 4"), WRITE("0", "store (s32) into %ir.l + 4294967292"));
  expect(ORDERED, "%10:vgpr_32 = DS_READ_B32_gfx9 %3, -4, 0" EXEC " :: (load (s32), addrspace 3)",
         WRITE("65532", "store (s32)"));
}

Test(analysis_effects, scaled_addresses) {
#define SCALED_LOAD(cpol)                                                                                    \
  "%10:vgpr_32 = GLOBAL_LOAD_DWORD_SADDR %4, %2, 0, " cpol EXEC " :: (load (s32), addrspace 1)"
  const char *store = "GLOBAL_STORE_DWORD_SADDR %2, %3, %4, 16, 2048" EXEC " :: (store (s32), addrspace 1)";
  expect(FREE_NEARBY, store, SCALED_LOAD("2048"));
  expect(ORDERED, store, SCALED_LOAD("0"));
  expect(ORDERED, store,
         "%10:vreg_64 = GLOBAL_LOAD_DWORDX2_SADDR %4, %2, 0, 2048" EXEC " :: (load (s64), addrspace 1)");
}

Test(analysis_effects, buffers) {
#define BUFFER_LOAD(opcode, swizzled)                                                                        \
  "%10:vgpr_32 = " opcode " %2, %5, 0, 0, 0, " swizzled EXEC " :: (load (s32), addrspace 8)"
  const char *store = "BUFFER_STORE_DWORD_OFFEN %3, %2, %5, 0, 4, 0, 0" EXEC " :: (store (s32), addrspace 8)";
  expect(FREE_NEARBY, store, BUFFER_LOAD("BUFFER_LOAD_DWORD_OFFEN", "0"));
  expect(ORDERED, store, BUFFER_LOAD("BUFFER_LOAD_DWORD_OFFEN", "1"));
  expect(ORDERED, store, BUFFER_LOAD("BUFFER_LOAD_DWORD_IDXEN", "0"));
  expect(ORDERED, store, BUFFER_LOAD("BUFFER_LOAD_FORMAT_X_OFFEN", "0"));
  expect(ORDERED, store,
         "%10:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET %5, 0, 0, 0, 0" EXEC " :: (load (s32), addrspace 4)");
}

Test(analysis_effects, transfers) {
  const char *dma = "GLOBAL_LOAD_LDS_DWORD %0, 0, 0, implicit $m0" EXEC " :: (load (s32)" SCOPE_1
                    ", addrspace 1), (store (s32) into %ir.l" SCOPE_1 ", addrspace 3)";
  expect(ORDERED, dma, READ("0", "load (s32) from %ir.l + 16"));
  expect(FREE_NEARBY, dma, READ("0", "load (s32)" SCOPE_2));
  expect(ORDERED, dma, "GLOBAL_STORE_DWORD %0, %2, 8, 0" EXEC " :: (store (s32)" SCOPE_2 ", addrspace 1)");
  expect(FREE, dma, ANY_LOAD);
  const char *to_lds =
      "GLOBAL_LOAD_ASYNC_TO_LDS_B32 %2, %0, 0, 0" EXEC " :: (load store (s32) on %ir.l, addrspace 3)";
  expect(ORDERED, to_lds, ANY_STORE);
  expect(FREE, to_lds, ANY_LOAD);
  const char *from_lds =
      "GLOBAL_STORE_ASYNC_FROM_LDS_B32 %0, %2, 0, 0" EXEC " :: (load store (s32) on %ir.g, addrspace 1)";
  expect(ORDERED, from_lds, WRITE("0", "store (s32)"));
  expect(ORDERED, from_lds, ANY_LOAD);
  expect(FREE, from_lds, READ("0", "load (s32)"));
}

Test(analysis_effects, stack_arguments_are_not_invariant) {
  expect(ORDERED,
         "%10:vgpr_32 = SCRATCH_LOAD_DWORD_SADDR %fixed-stack.0, 0, 0" EXEC
         " :: (invariant load (s32) from %fixed-stack.0, addrspace 5)",
         "SCRATCH_STORE_DWORD_SADDR %2, %fixed-stack.1, 0, 0" EXEC
         " :: (store (s32) into %fixed-stack.1, addrspace 5)");
  expect(FREE, GLOBAL_LOAD("invariant load (s32)"), ANY_STORE);
}

Test(analysis_effects, only_a_tail_call_overwrites_a_stack_argument) {
#define ARGUMENT                                                                                             \
  "%10:vgpr_32 = SCRATCH_LOAD_DWORD_SADDR %fixed-stack.2, 0, 0" EXEC                                         \
  " :: (load (s32) from %fixed-stack.2, addrspace 5)"
#define TO_POINTER "SCRATCH_STORE_DWORD %2, %3, 0, 0" EXEC " :: (store (s32), addrspace 5)"
  expect(FREE, ARGUMENT, TO_POINTER);
  expect(ORDERED, ARGUMENT, TO_POINTER "\n    SI_TCRETURN %4, 0, 0");
  expect(ORDERED, ARGUMENT,
         "SCRATCH_STORE_DWORD %2, %3, 0, 0" EXEC " :: (store (s32) into stack + 4, addrspace 5)");
}

Test(analysis_effects, atomics_without_an_ordering) {
  expect(ORDERED,
         "%11:vgpr_32 = DS_APPEND 0, 0, implicit $m0" EXEC " :: (load store (s32) on %ir.l, addrspace 3)",
         ANY_STORE);
}

Test(analysis_effects, control_flow_touches_no_memory) {
  const char *kill = "SI_KILL_I1_PSEUDO %4, 0, implicit-def $exec, implicit-def $scc" EXEC;
  expect(FREE, "SI_END_CF %4, implicit-def $exec, implicit-def $scc" EXEC, ANY_STORE);
  expect(FREE, "%11:sreg_64 = S_OR_SAVEEXEC_B64 %4, implicit-def $exec, implicit-def $scc" EXEC, ANY_STORE);
  expect(FREE, "%11:sreg_64 = SI_LIVE_MASK implicit $exec", ANY_STORE);
  expect(FREE, kill, ANY_LOAD);
  expect(ORDERED, kill, WRITE("0", "store (s32)"));
  expect(ORDERED, "%11:sreg_64 = SI_CALL_ISEL %4, 0", ANY_LOAD);
}

Test(analysis_effects, exports) {
  const char *export = "EXP_DONE 0, %2, %2, %2, %2, -1, 0, 15" EXEC;
  expect(ORDERED, export, export);
  expect(ORDERED, export, ANY_STORE);
  expect(FREE, export, ANY_LOAD);
}

static bool is_removable(const char *inst) {
  mf_function *f = with(inst, "");
  return mf_is_removable(f, nth_inst(f, FIRST));
}

Test(analysis_effects, removable) {
  cr_expect(is_removable(ANY_LOAD));
  cr_expect_not(is_removable(GLOBAL_LOAD("volatile load (s32)")));
  cr_expect_not(is_removable("%10:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0" EXEC));
  cr_expect_not(is_removable(ANY_STORE));
  cr_expect(is_removable("%10:vgpr_32 = nofpexcept V_ADD_F32_e32 0, %2, implicit $mode" EXEC));
  cr_expect_not(is_removable("%10:vgpr_32 = V_ADD_F32_e32 0, %2, implicit $mode" EXEC));
  cr_expect_not(is_removable("FAKE_USE %2"));
}
