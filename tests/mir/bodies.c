// Lines as people type them, against the lines that llc prints for them.
#include <locale.h>
#include <stdlib.h>

#include "tests/harness/shell.h"
#include "tests/mir/text.h"

TestSuite(mir_bodies, .init = fixture_set_up, .fini = fixture_tear_down);

typedef struct {
  const char *typed, *printed;
} line_pair;

static const char *file_around(const char *lines) {
  return mf_format(fixture_arena(),
                   "--- |\n  @lds = addrspace(3) global ptr addrspace(1) poison\n"
                   "  define void @f(ptr addrspace(1) %%p) {\n    %%slot = alloca i32, addrspace(5)\n"
                   "    %%flat = addrspacecast ptr addrspace(1) %%p to ptr\n    ret void\n  }\n"
                   "  !1 = !DIExpression(DW_OP_deref)\n...\n---\nname: f\n"
                   "stack:\n  - { id: 0, name: slot, size: 4 }\nbody: |\n  bb.0:\n    %s\n",
                   lines);
}

static void expect_lines(const line_pair *pairs, size_t count, mf_print_options options) {
  for (const line_pair *pair = pairs; pair < pairs + count; pair++) {
    const char *once = reprinted_text(mf_text_of(file_around(pair->typed)), options);
    EXPECT_CONTAINS(once, mf_format(fixture_arena(), "  %s\n", pair->printed ? pair->printed : pair->typed));
    cr_expect_str_eq(reprinted_text(mf_text_of(once), options), once);
  }
}

#define EXPECT_LINES(pairs) expect_lines(pairs, MF_COUNT(pairs), (mf_print_options){0})

Test(mir_bodies, registers_and_flags) {
  static const line_pair pairs[] = {
      {"undef %7.sub0 : vreg_64=COPY renamable  killed $vgpr0 ; why",
       "undef %7.sub0:vreg_64 = COPY killed renamable $vgpr0"},
      {"S_NOP 0, implicit undef %in:sreg_32, implicit-def %out:vgpr_32", NULL},
      {"$sgpr0 = S_ADD_U32 $sgpr0, target-flags(<unknown target flag>) <mcsymbol >, implicit-def $scc", NULL},
      {"S_NOP implicit $exec, 0,", "S_NOP 0, implicit $exec"},
      {"S_CBRANCH_VCCZ %bb.0, implicit $vcc", "S_CBRANCH_VCCZ %bb.0, implicit $vcc_lo"},
      {"DBG_VALUE _, 0, !1", "DBG_VALUE $noreg, 0, !DIExpression(DW_OP_deref)"},
      {"$vgpr0 = nsw nofpexcept nuw COPY $vgpr1", "$vgpr0 = nuw nsw nofpexcept COPY $vgpr1"},
      {"$vgpr0 = ENTER_STRICT_WWM -1, debug-location !3, pcsections !2",
       "$vgpr0 = ENTER_STRICT_WWM -1, pcsections !2, debug-location !3"},
      {"$vgpr0 = STRICT_WWM $vgpr1", "early-clobber $vgpr0 = STRICT_WWM $vgpr1"},
      {"$vgpr0 = V_MAC_F32_e32 0, $vgpr1, $vgpr0(tied-def 0)", "$vgpr0 = V_MAC_F32_e32 0, $vgpr1, $vgpr0"},
      {"S_NOP 0, implicit-def $m0, implicit $m0(tied-def 1)", NULL},
      {"%2000000000:vreg_64 = REG_SEQUENCE $vgpr0, 3",
       "%2000000000:vreg_64 = REG_SEQUENCE $vgpr0, %subreg.sub0"},
  };
  EXPECT_LINES(pairs);
}

Test(mir_bodies, generic_instructions) {
  static const line_pair pairs[] = {
      {"%0:_(s32) = G_IMPLICIT_DEF\n    %1:vgpr(s32) = G_ADD %0(s32), %0(s32)",
       "%1:vgpr(s32) = G_ADD %0, %0"},
      {"%0:_(s32) = G_IMPLICIT_DEF\n    %1:vcc(s1) = G_ICMP intpred( eq ), %0, %0",
       "%1:vcc(s1) = G_ICMP intpred(eq), %0(s32), %0"},
      {"%0:_(s32) = G_CONSTANT i32 4294967295", "%0:_(s32) = G_CONSTANT i32 -1"},
      {"%0:_(s1) = G_CONSTANT i1 1", "%0:_(s1) = G_CONSTANT i1 true"},
      {"%0:_(s128) = G_CONSTANT i128 36893488147419103232", NULL},
      {"%0:_(s128) = G_CONSTANT i128 340282366920938463463374607431768211455",
       "%0:_(s128) = G_CONSTANT i128 -1"},
      {"%0:_(s32) = G_FCONSTANT float -0.5", "%0:_(s32) = G_FCONSTANT float -5.000000e-01"},
      {"%0:_(s64) = G_FCONSTANT double 1234567.0", "%0:_(s64) = G_FCONSTANT double 0x4132D68700000000"},
      {"%0:_(s16) = G_FCONSTANT half -2.5", "%0:_(s16) = G_FCONSTANT half 0xHC100"},
      {"%0:_(s16) = G_FCONSTANT half 0.0", "%0:_(s16) = G_FCONSTANT half 0xH0000"},
      {"%0:_(s16) = G_FCONSTANT bfloat 1.0", "%0:_(s16) = G_FCONSTANT bfloat 0xR3F80"},
      {"G_INTRINSIC intrinsic(@llvm.amdgcn.exp.compr.v2f16)",
       "G_INTRINSIC intrinsic(@llvm.amdgcn.exp.compr)"},
      {"S_NOP shufflemask(0,undef,1)", "S_NOP shufflemask(0, undef, 1)"},
  };
  EXPECT_LINES(pairs);
}

Test(mir_bodies, other_operands) {
  static const line_pair pairs[] = {
      {"$sgpr0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @lds +4",
       "$sgpr0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @lds + 4"},
      {"$sgpr0_sgpr1 = S_MOV_B64 18446744073709551615", "$sgpr0_sgpr1 = S_MOV_B64 -1"},
      {"$sgpr0 = S_MOV_B32 %stack.0", "$sgpr0 = S_MOV_B32 %stack.0.slot"},
      {"S_DELAY_ALU 1169", "S_DELAY_ALU .id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1"},
      {"CFI_INSTRUCTION offset $vgpr40, 256, debug-location !3", NULL},
      {"SI_CALL $sgpr0_sgpr1, @f, csr_amdgpu, CustomRegMask($sgpr0,$sgpr1)", NULL},
      {"INLINEASM &\"nop\", 9, 13 /* wrong */, 7, 10, def $vgpr0, 2147483657, $vgpr0(tied-def 5)",
       "INLINEASM &nop, 9 /* sideeffect mayload attdialect */, 13 /* imm */, 7, 10 /* regdef */, def $vgpr0, "
       "2147483657 /* reguse tiedto:$0 */, $vgpr0(tied-def 5)"},
      {"BUNDLE implicit $exec { S_NOP 0\n      DBG_VALUE 1\n    }",
       "BUNDLE implicit $exec {\n      S_NOP 0\n      DBG_VALUE 1\n    }"},
  };
  EXPECT_LINES(pairs);
}

Test(mir_bodies, memory_operands) {
  static const line_pair pairs[] = {
      {"KILL :: (invariant volatile load 4, addrspace 0, align 4)",
       "KILL :: (volatile invariant load (s32))"},
      {"KILL :: (store (s96) into %stack.0 + 4, basealign 8)",
       "KILL :: (store (s96) into %stack.0.slot + 4, align 4, basealign 8, addrspace 5)"},
      {"KILL :: (load (p3) from %ir.p), (load 8 from @lds)",
       "KILL :: (load (p3) from %ir.p, addrspace 1), (load (s64) from @lds, addrspace 3)"},
      {"KILL :: (load (s8) from %ir.slot), (load (s8) from %ir.flat)",
       "KILL :: (load (s8) from %ir.slot, addrspace 5), (load (s8) from %ir.flat)"},
      {"KILL :: (load store syncscope(\"agent\") acq_rel monotonic (<3 x s32>) on `ptr addrspace(1) poison`)",
       "KILL :: (load store syncscope(\"agent\") acq_rel monotonic (<3 x s32>) on `ptr addrspace(1) poison`, "
       "align 16, addrspace 1)"},
      {"KILL :: (load unknown-size, !range !2, !tbaa !3)",
       "KILL :: (load unknown-size, align 1, !tbaa !3, !range !2)"},
  };
  EXPECT_LINES(pairs);
}

Test(mir_bodies, blocks) {
  static const line_pair pairs[] = {
      {"successors: %bb.0(3), %bb.5(1)\n  bb.5:", "successors: %bb.0(0x60000000), %bb.5(0x20000000)"},
      {"S_CBRANCH_SCC0 %bb.9.x, implicit $scc\n  bb.4:\n  bb.9.x:",
       "successors: %bb.9(0x40000000), %bb.4(0x40000000)"},
      {"S_BRANCH %bb.0\n  bb.1:", "successors: %bb.0(0x80000000)"},
      {"successors:\n  bb.1:", "successors:"},
      {"liveins: $vgpr0_vgpr1:12\n    liveins: $sgpr0", "liveins: $vgpr0_vgpr1:0x000000000000000C, $sgpr0"},
      {"\n  bb.1 (align 16, %ir-block.0, landing-pad):", "bb.1 (%ir-block.0, landing-pad, align 16):"},
      {"\n  bb.1 (%ir-block.exit) :", "bb.1.exit:"},
  };
  EXPECT_LINES(pairs);
}

Test(mir_bodies, for_llc_leaves_out_what_llc_cannot_read) {
  static const line_pair pairs[] = {
      {"S_CBRANCH_VCCZ %bb.0, implicit $vcc_lo", "S_CBRANCH_VCCZ %bb.0, implicit $vcc"},
      {"S_NOP 0, implicit $vcc_lo", NULL},
      {"ATOMIC_FENCE 5, 1, mmra !2, debug-instr-number 1", "ATOMIC_FENCE 5, 1, debug-instr-number 1"},
      {"S_NOP 0\n    DBG_VALUE 1, 0, <0x5a>\n    S_NOP 1, debug-location <0x5b>", "S_NOP 0\n    S_NOP 1"},
      {"KILL :: (load (s32) from custom \"GWSResource\", !range <0x5c>)", "KILL :: (load (s32))"},
  };
  expect_lines(pairs, MF_COUNT(pairs), (mf_print_options){.for_llc = true});
}

Test(mir_bodies, mistakes_have_a_place_and_a_cause) {
  static const line_pair pairs[] = {
      {"S_NOPP 0",
       "test.mir:16:5: error: AMDGPU has no instruction 'S_NOPP' in LLVM 22; did you mean 'S_NOP'?"},
      {"S_NOP 0 1", "16:13: error: expected ',', not '1'"},
      {"S_NOP vgpr0", "expected a '$' before the register"},
      {"%0 = COPY $vgpr0", "16:5: error: %0 has no class"},
      {"%0:vgpr_32 = COPY %0:sreg_32", "this register was given 'vgpr_32' before"},
      {"%0:_(s32) = COPY %0(s64)", "this register was given the type s32 before"},
      {"%0:_(s32) = COPY $vgpr0(s32)", "only a virtual register has a type"},
      {"KILL $vgpr0_vgpr1.sub0", "only a virtual register takes a sub-register index"},
      {"KILL dead $vgpr0", "only a definition can be dead"},
      {"KILL $vgpr0(tied-def 4)", "operand 0 is tied to operand 4, which is no definition"},
      {"S_BRANCH %bb.3", "16:14: error: this function has no block bb.3"},
      {"KILL %stack.1", "'stack' lists no object 1"},
      {"KILL killed renamable killed $vgpr0", "this operand is already 'killed'"},
      {"\n  bb.0:", "bb.0 is defined twice"},
      {"\n  bb.1.%ir-block.a):", "goes in parentheses"},
      {"S_NOP 0\n    liveins: $vgpr0", "'liveins' must come before the block's instructions"},
      {"BUNDLE {\n    S_NOP 0", "16:12: error: this bundle is never closed"},
      {"INLINEASM &nop, \"1", "this quotation is not closed on its line"},
      {"KILL :: (load (s32) into %ir.p)", "expected 'from', not 'into'"},
      {"KILL :: (load (s32), align 3)", "an alignment is a power of two"},
      {"S_NOP 18446744073709551616", "this number has more than 64 bits"},
      {"%4000000000:vgpr_32 = IMPLICIT_DEF", "this number is above the limit of 2147483647"},
      {"\n  bb.99999999999999999999999:", "this number is above the limit of 2147483647"},
  };
  for (size_t index = 0; index < MF_COUNT(pairs); index++)
    EXPECT_CONTAINS(reprinted(file_around(pairs[index].typed)), pairs[index].printed);
}

TestSuite(mir_locale, .init = shell_set_up, .fini = shell_tear_down);

Test(mir_locale, floats_have_a_point_where_the_host_has_a_comma) {
  write_file("comma.txt",
             "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
  shell("localedef -c -i ./comma.txt ./comma");
  setenv("LOCPATH", ".", true);
  if (!setlocale(LC_NUMERIC, "comma"))
    cr_skip_test("localedef needs the package locales");
  cr_assert_str_eq(localeconv()->decimal_point, ",");
  static const line_pair pairs[] = {
      {"%0:_(s32) = G_FCONSTANT float 1.5", "%0:_(s32) = G_FCONSTANT float 1.500000e+00"}};
  EXPECT_LINES(pairs);
}
