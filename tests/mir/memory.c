#include "mir/memory.h"
#include "tests/mir/text.h"

TestSuite(mir_memory, .init = fixture_set_up, .fini = fixture_tear_down);

static const char ir[] =
    "--- |\n"
    "  %pair = type { i8, [4 x <3 x float>], i16 }\n"
    "  %loop = type { %loop, i32 }\n"
    "  @table = addrspace(4) constant [8 x i32] zeroinitializer\n"
    "  define void @f(ptr addrspace(1) noalias readonly %in, ptr addrspace(1) %0, i32 %i) {\n"
    "    %own = alloca %pair, addrspace(5)\n"
    "    %field = getelementptr inbounds %pair, ptr addrspace(5) %own, i32 0, i32 1, i32 2\n"
    "    %flat = addrspacecast ptr addrspace(5) %field to ptr\n"
    "    %next = add nsw i32 %i, 3\n"
    "    %b = getelementptr i64, ptr addrspace(1) %in, i32 %next, !amdgpu.uniform !0\n"
    "    %odd = getelementptr %loop, ptr addrspace(1) %0, i32 1\n"
    "    %loaded = load ptr addrspace(1), ptr addrspace(1) %0\n"
    "    ret void\n"
    "  }\n"
    "  !0 = distinct !{!0, !\"domain\"}\n  !1 = distinct !{!1, !0}\n  !2 = distinct !{!2, !0}\n"
    "  !3 = !{!1}\n  !4 = !{!1, !2}\n"
    "  !10 = !{!\"root\"}\n  !11 = !{!\"char\", !10, i64 0}\n  !12 = !{!\"int\", !11, i64 0}\n"
    "  !13 = !{!\"float\", !11, i64 0}\n  !14 = !{!\"point\", !12, i64 0, !12, i64 4}\n"
    "  !21 = !{!11, !11, i64 0}\n  !22 = !{!12, !12, i64 0}\n  !23 = !{!13, !13, i64 0}\n"
    "  !24 = !{!14, !12, i64 0}\n  !25 = !{!14, !12, i64 4}\n"
    "...\n---\nname: f\nstack:\n  - { id: 0, type: spill-slot, size: 4 }\nbody: |\n  bb.0:\n    KILL :: ";

static const mf_function *with_accesses(const char *operands) {
  return function_from_file_text("gfx900", mf_format(fixture_arena(), "%s%s\n", ir, operands));
}

static const mf_access *accesses(const char *operands) {
  const mf_function *f = with_accesses(operands);
  return mf_accesses_of(f, nth_inst(f, 0)).items;
}

Test(mir_memory, an_operand_in_parts) {
  const mf_access *access =
      accesses("(volatile load store acquire (<3 x s16>) on %stack.0 + 2, basealign 16)");
  cr_expect_eq(access->flags, MF_ACCESS_VOLATILE | MF_ACCESS_LOAD | MF_ACCESS_STORE);
  cr_expect_eq(access->ordering, MF_ACQUIRE);
  cr_expect(access->size == 6 && access->alignment == 2 && access->offset == 2);
  cr_expect(access->base_kind == MF_BASE_STACK_OBJECT && access->is_spill_slot && !access->is_aliased);
  cr_expect_eq(access->address_space, MF_SPACE_PRIVATE);
}

Test(mir_memory, objects) {
  const mf_access *access = accesses("(load 4 from %ir.b), (load 4 from %ir.0), (load 4 from %ir.flat), "
                                     "(load 4 from @table), (load 4 from %ir.loaded), (load 4 from %ir.own)");
  cr_expect(access[0].pointer.object_kind == MF_OBJECT_NOALIAS_ARGUMENT && access[0].pointer.is_constant);
  cr_expect_eq(access[1].pointer.object_kind, MF_OBJECT_ARGUMENT);
  cr_expect_eq(access[2].pointer.object_kind, MF_OBJECT_ALLOCA);
  cr_expect(access[3].pointer.object_kind == MF_OBJECT_GLOBAL && access[3].pointer.is_constant);
  cr_expect_eq(access[4].pointer.object_kind, MF_OBJECT_UNKNOWN);
  cr_expect_eq(access[2].pointer.object, access[5].pointer.object);
}

Test(mir_memory, indexing_stays_within_the_object) {
  const mf_access *access = accesses(
      "(load 4 from %ir.field), (load 4 from %ir.own), (load 4 from @table), "
      "(load 4 from `ptr addrspace(4) getelementptr inbounds (i32, ptr addrspace(4) @table, i64 -3)`), "
      "(load 4 from %ir.odd), (load 4 from %ir.0)");
  for (unsigned pair = 0; pair < 6; pair += 2)
    cr_expect_eq(access[pair].pointer.object, access[pair + 1].pointer.object);
  cr_expect_neq(access[0].pointer.object, access[2].pointer.object);
}

static bool separates(const char *a, const char *b) {
  const mf_function *f = with_accesses(mf_format(fixture_arena(), "(store 4, %s), (load 4, %s)", a, b));
  const mf_access *access = mf_accesses_of(f, nth_inst(f, 0)).items;
  cr_expect_eq(mf_scopes_separate(f, access, access + 1), mf_scopes_separate(f, access + 1, access));
  cr_expect_eq(mf_types_separate(f, access, access + 1), mf_types_separate(f, access + 1, access));
  return mf_scopes_separate(f, access, access + 1) || mf_types_separate(f, access, access + 1);
}

Test(mir_memory, scopes) {
  cr_expect(separates("!alias.scope !3", "!noalias !4"));
  cr_expect(!separates("!alias.scope !4", "!noalias !3"));
  cr_expect(!separates("!noalias !3", "!noalias !3"));
  cr_expect(!separates("!alias.scope !99", "!noalias !99"));
}

Test(mir_memory, types) {
  cr_expect(separates("!tbaa !22", "!tbaa !23"));
  cr_expect(separates("!tbaa !24", "!tbaa !25"));
  cr_expect(!separates("!tbaa !22", "!tbaa !22"));
  cr_expect(!separates("!tbaa !21", "!tbaa !23"));
  cr_expect(!separates("!tbaa !22", "!tbaa !25"));
  cr_expect(!separates("!tbaa !22", "!tbaa !0"));
}
