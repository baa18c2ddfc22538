// Pairs of functions whose verdicts are known. Both versions stand in one text: [before|after].
#include <math.h>

#include "execute/floats.h"
#include "tests/harness/shell.h"
#include "validate/validate.h"

TestSuite(against, .init = shell_set_up, .fini = shell_tear_down);

#define VALU ", implicit $exec\n"
#define FLOAT ", implicit $mode" VALU
#define START                                                                                                \
  "bb.0:\nliveins: $vgpr0_vgpr1, $vgpr2_vgpr3, $vgpr4, $vgpr5, $vgpr6, $sgpr4\n"                             \
  "%p:vreg_64 = COPY $vgpr0_vgpr1\n%q:vreg_64 = COPY $vgpr2_vgpr3\n%s:sgpr_32 = COPY $sgpr4\n"               \
  "%a:vgpr_32 = COPY $vgpr4\n%b:vgpr_32 = COPY $vgpr5\n%c:vgpr_32 = COPY $vgpr6\n"
#define STORE(pointer, value) "GLOBAL_STORE_DWORD " pointer ", " value ", 0, 0" VALU
#define VOLATILE(pointer)                                                                                    \
  "GLOBAL_STORE_DWORD " pointer ", %a, 0, 0, implicit $exec :: (volatile store (s32), addrspace 1)\n"
#define LOAD "%r:vgpr_32 = GLOBAL_LOAD_DWORD %q, 0, 0" VALU

static const char *version_of(const char *text, bool is_after) {
  mf_buffer out = {.arena = fixture_arena()};
  for (bool is_shown = true; *text; text++)
    if (strchr("[|]", *text))
      is_shown = *text == ']' || (*text == '|') == is_after;
    else if (is_shown)
      mf_put_char(&out, *text);
  return mf_buffer_string(&out);
}

// The code computes %r, which is stored.
static void expect_verdict(const char *code, mf_agreement agreement, const char *reason) {
  const char *text = mf_format(fixture_arena(), "%s%s%s", START, code, STORE("%p", "%r") "S_ENDPGM 0\n");
  mf_judgement j =
      mf_validate(fixture_arena(), function_from_body("gfx900", version_of(text, false)),
                  function_from_body("gfx900", version_of(text, true)), &(mf_validation_options){0});
  cr_assert_eq(j.agreement, agreement, "%s%s", code, j.reason);
  if (reason)
    expect_part(j.reason, reason);
}

static void expect_same(const char *code) { expect_verdict(code, MF_SAME, NULL); }
static void expect_difference(const char *code) { expect_verdict(code, MF_DIFFERS, NULL); }

// The flag stands where the text has a question mark.
static void expect_only_with(const char *flag, const char *code) {
  for (unsigned has_flag = 0; has_flag < 2; has_flag++) {
    mf_buffer text = {.arena = fixture_arena()};
    for (const char *at = code; *at; at++)
      mf_put_text(&text, *at != '?' ? (mf_text){at, 1} : mf_text_of(has_flag ? flag : ""));
    expect_verdict(mf_buffer_string(&text), has_flag ? MF_SAME : MF_DIFFERS, NULL);
  }
}

Test(against, integer_flags_are_honoured) {
  expect_only_with("disjoint", "%r:vgpr_32 = [? V_OR_B32_e32|V_XOR_B32_e32] %a, %b" VALU);
  expect_only_with("nuw",
                   "%t:vgpr_32 = ? V_ADD_U32_e32 %a, %b" VALU "%r:vgpr_32 = V_MAX_U32_e32 %t, [%a|%t]" VALU);
}

Test(against, fast_math_flags_are_honoured) {
  expect_only_with("nsz", "%r:vgpr_32 = [? V_ADD_F32_e32 0, %a, implicit $mode|V_MOV_B32_e32 %a]" VALU);
  expect_only_with("contract",
                   "%t:vgpr_32 = ? V_MUL_F32_e32 %a, %b" FLOAT
                   "%r:vgpr_32 = ? [V_ADD_F32_e32 %t, %c|V_FMA_F32_e64 0, %a, 0, %b, 0, %c, 0, 0]" FLOAT);
  expect_only_with("reassoc nsz", "%t:vgpr_32 = ? V_ADD_F32_e32 %a, [%b|%c]" FLOAT
                                  "%r:vgpr_32 = ? V_ADD_F32_e32 %t, [%c|%b]" FLOAT);
  expect_only_with("nnan ninf", "%r:vgpr_32 = [? V_SUB_F32_e32 %a, %a, implicit $mode|V_MOV_B32_e32 0]" VALU);
  expect_difference("%r:vgpr_32 = reassoc contract nsz arcp afn V_SUB_F32_e32 [%a, %b|%b, %a]" FLOAT);
}

Test(against, a_nan_may_have_any_bits) {
  expect_same("%t:vgpr_32 = V_MUL_F32_e64 [0|1], %a, 0, %b, 0, 0" FLOAT
              "%r:vgpr_32 = V_XOR_B32_e32 [-2147483648|0], %t" VALU);
}

Test(against, anything_may_replace_an_undefined_value_but_not_the_other_way) {
  expect_same("%r:vgpr_32 = [IMPLICIT_DEF|COPY %a]\n");
  expect_difference("%r:vgpr_32 = [COPY %a|IMPLICIT_DEF]\n");
  expect_same("%u:vgpr_32 = IMPLICIT_DEF\n%r:vgpr_32 = V_BFI_B32_e64 15, [%u|%b], %a" VALU);
  expect_difference("%u:vgpr_32 = IMPLICIT_DEF\n%r:vgpr_32 = V_BFI_B32_e64 15, %u, [%a|%b]" VALU);
}

Test(against, pointers_may_alias) {
  expect_difference("[" LOAD STORE("%p", "%a") "|" STORE("%p", "%a") LOAD "]");
  expect_same(LOAD "[" STORE("%q", "%a") "|]" STORE("%q", "%b"));
}

Test(against, volatile_accesses_keep_their_order_and_number) {
  expect_verdict("[" VOLATILE("%q") "|]" VOLATILE("%q") "%r:vgpr_32 = COPY %a\n", MF_DIFFERS, "volatile");
  expect_verdict("[" VOLATILE("%q") VOLATILE("%p") "|" VOLATILE("%p")
                     VOLATILE("%q") "]%r:vgpr_32 = COPY %a\n",
                 MF_DIFFERS, "volatile");
}

#define LANE_ADDRESS                                                                                         \
  "%l:vgpr_32 = V_MBCNT_LO_U32_B32_e64 -1, 0" VALU "%m:vgpr_32 = V_MBCNT_HI_U32_B32_e64 -1, %l" VALU         \
  "%at:vgpr_32 = V_LSHLREV_B32_e32 2, %m" VALU
#define WRITE_OWN "DS_WRITE_B32_gfx9 %at, %a, 0, 0" VALU
#define READ_NEXT "%r:vgpr_32 = DS_READ_B32_gfx9 %at, 4, 0" VALU

Test(against, lanes_that_race_prove_nothing_but_a_barrier_orders_them) {
  expect_same(LANE_ADDRESS "[" WRITE_OWN READ_NEXT "|" READ_NEXT WRITE_OWN "]");
  expect_difference(LANE_ADDRESS "[" WRITE_OWN "S_BARRIER\n" READ_NEXT "|" READ_NEXT WRITE_OWN
                                 "S_BARRIER\n]");
  expect_verdict(LANE_ADDRESS "[" WRITE_OWN "S_BARRIER\n|S_BARRIER\n" WRITE_OWN "]%r:vgpr_32 = COPY %a\n",
                 MF_DIFFERS, "barrier");
}

Test(against, partial_masks_are_tried) {
  expect_difference("%t:sreg_32_xm0 = [V_READFIRSTLANE_B32 %a, implicit $exec|V_READLANE_B32 %a, "
                    "0]\n%r:vgpr_32 = COPY %t\n");
}

Test(against, dpp_and_sdwa_are_what_they_stand_for) {
  expect_same("%t:vgpr_32 = V_MOV_B32_dpp %c, %a, 273, 15, 15, 1" VALU
              "%r:vgpr_32 = [V_SUB_U32_e32 %t, %b|V_SUB_U32_dpp %c, %a, %b, 273, 15, 15, 1]" VALU);
  expect_same("%r:vgpr_32 = [V_MOV_B32_dpp %c, %a, 177, 15, 15, 1|DS_SWIZZLE_B32 %a, 1055, 0]" VALU);
  expect_same("%t:vgpr_32 = V_BFE_I32_e64 %a, 8, 8" VALU
              "%r:vgpr_32 = [V_SUB_U32_e32 %t, %b|V_SUB_U32_sdwa 16, %a, 0, %b, 0, 6, 0, 1, 6]" VALU);
}

Test(against, the_search_finds_the_value_that_a_branch_asks_for) {
  expect_difference(
      "%t:sreg_32 = S_ADD_I32 %s, 77, implicit-def $scc\nS_CMP_EQ_U32 %t, 123456789, implicit-def $scc\n"
      "S_CBRANCH_SCC0 %bb.2, implicit $scc\nbb.1:\n" STORE("%q", "[%a|%b]") "bb.2:\n%r:vgpr_32 = COPY %a\n");
}

// Next to no random input passes the first test, and the second one rests on a value in memory.
Test(against, the_search_works_back_through_arithmetic_and_conjunctions) {
  expect_difference(LOAD "%t:vgpr_32 = V_XAD_U32_e64 %a, 9, 64" VALU
                         "%u:vgpr_32 = V_ALIGNBIT_B32_e64 %r, 0, 4" VALU
                         "%m:sreg_64 = V_CMP_EQ_U32_e64 %t, 987654321" VALU
                         "%n:sreg_64 = V_CMP_EQ_U32_e64 %u, 1879048192" VALU
                         "%both:sreg_64_xexec = S_AND_B64 %m, %n, implicit-def $scc\n"
                         "%v:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, [%b|%c], %both" VALU STORE("%q", "%v"));
}

// The factor is 0 unless %c lies within a millionth of 77.
Test(against, the_search_lets_a_changed_value_through_to_an_output) {
  expect_difference("%t:vgpr_32 = V_SUB_F32_e32 [%a, %b|%b, %a]" FLOAT
                    "%d:vgpr_32 = V_SUB_F32_e32 1117388800, %c" FLOAT
                    "%e:vgpr_32 = V_MUL_F32_e32 1176256512, %d" FLOAT
                    "%k:vgpr_32 = V_SUB_F32_e64 0, 1065353216, 2, %e, 1, 0" FLOAT
                    "%w:vgpr_32 = V_MUL_LEGACY_F32_e32 %t, %k" FLOAT "%r:vgpr_32 = COPY %w\n");
}

Test(against, a_scalar_opcode_with_no_vector_form_asks_for_a_uniform_source) {
  expect_same("%u:sreg_32_xm0 = [COPY %a|V_READFIRSTLANE_B32 %a, implicit $exec]\n"
              "%t:sreg_32 = S_QUADMASK_B32 %u, implicit-def $scc\n%r:vgpr_32 = COPY %t\n");
}

Test(against, an_address_that_is_marked_undef_is_undefined) {
  expect_same("$vgpr8_vgpr9 = COPY [%p|%q]\n%r:vgpr_32 = GLOBAL_LOAD_DWORD undef $vgpr8_vgpr9, 0, 0" VALU);
}

Test(against, set_inactive_takes_the_mask_that_si_wqm_gave_it) {
  expect_same("[|%m:sreg_64_xexec = ENTER_STRICT_WWM -1, implicit-def $exec, implicit-def $scc" VALU
              "]%t:vgpr_32 = V_SET_INACTIVE_B32 0, %a, 0, 42, undef %m:sreg_64_xexec" VALU
              "[|$exec = EXIT_STRICT_WWM %m\n]%r:vgpr_32 = [STRICT_WWM|V_MOV_B32_e32] %t" VALU);
}

Test(against, a_wide_access_wraps_around_as_narrow_ones_do) {
  expect_same("%at:vreg_64 = V_MOV_B64_PSEUDO -4" VALU "%two:vreg_64 = GLOBAL_LOAD_DWORDX2 %at, 0, 0" VALU
              "%r:vgpr_32 = [COPY %two.sub1|GLOBAL_LOAD_DWORD %at, 4, 0, implicit $exec]\n");
}

Test(against, a_loop_that_never_ends_gets_a_verdict) {
  expect_verdict("bb.1:\nS_BRANCH %bb.1\nbb.2:\n%r:vgpr_32 = COPY %a\n", MF_CANNOT_TELL, "does not end");
  expect_verdict("bb.1:\nS_BRANCH %bb.[2|1]\nbb.2:\n%r:vgpr_32 = COPY %a\n", MF_DIFFERS, "does not end");
}

Test(against, what_has_no_meaning_is_unknown) {
  expect_verdict("%r:vgpr_32 = V_SCREEN_PARTITION_4SE_B32_e32 %a" VALU, MF_CANNOT_TELL,
                 "V_SCREEN_PARTITION_4SE_B32_e32");
  expect_verdict("INLINEASM &\"s_nop 1\", 1\n%r:vgpr_32 = COPY %a\n", MF_CANNOT_TELL, "inline assembly");
}

Test(against, the_program_prints_a_line_for_each_function) {
  output_of("sed 's/V_MUL_F32/V_ADD_F32/' shader.mir > wrong.mir && ! cmp -s shader.mir wrong.mir");
  expect_part(output_of("mirflow -validate-against=shader.mir shader.mir"), ": same on ");
  shell_result wrong = shell("mirflow -validate-against=shader.mir wrong.mir");
  cr_assert_eq(wrong.status, 1);
  expect_part(wrong.output, ": differs: in lane ");
  cr_assert_str_eq(wrong.output, shell("mirflow -validate-against=shader.mir wrong.mir").output);
  expect_refusal("mirflow -validate-against=shader.mir wrong.mir -o shader.mir", "would overwrite");
  expect_refusal("mirflow -validate-against=shader.mir wrong.mir -o wrong.mir", "would overwrite");
  expect_refusal("mirflow -validate-against=shader.mir wrong.mir -run-pass=si-wqm", "use -validate");
}

// Lane IDs stay below the group's size. llc ignores a range of sizes that makes no sense.
Test(against, the_size_of_the_group_is_read_as_llc_reads_it) {
  static const struct {
    const char *sizes, *verdict;
  } cases[] = {{"1,16", "same"}, {"1,64", "differs"}, {"1,0", "differs"}, {"32,16", "differs"}};
  for (unsigned n = 0; n < MF_COUNT(cases); n++) {
    write_file("a.mir",
               mf_format(fixture_arena(),
                         "--- |\n  define amdgpu_kernel void @k() #0 { ret void }\n"
                         "  attributes #0 = { \"amdgpu-flat-work-group-size\"=\"%s\" }\n...\n---\nname: k\n"
                         "machineFunctionInfo:\n  argumentInfo:\n    workItemIDX: { reg: '$vgpr0' }\n"
                         "body: |\n  bb.0:\n    $vgpr1 = V_AND_B32_e32 1023, $vgpr0" VALU
                         "    S_ENDPGM 0, implicit $vgpr1\n",
                         cases[n].sizes));
    expect_part(
        shell("sed s/1023/15/ a.mir > b.mir && mirflow -mcpu=gfx900 -validate-against=a.mir b.mir").output,
        cases[n].verdict);
  }
}

// With a stack object, a call, and registers that the callee must save.
Test(against, selected_code_is_the_same_as_final_code) {
  need_plugin();
  write_file(
      "k.cl",
      "__attribute__((noinline)) int pick(private int *from, int n) { return from[n & 7] / (n | 1); }\n"
      "kernel void k(global int *p, int n) {\n"
      "  int table[8], id = __builtin_amdgcn_workitem_id_x();\n"
      "  for (int i = 0; i < 8; i++) table[i] = p[8 * id + i] - n;\n"
      "  p[8 * id] = pick(table, id) - pick(table, n);\n"
      "}\n");
  output_of("clang-22 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib -S -emit-llvm k.cl && "
            "llc-22 k.ll -stop-after=finalize-isel -o a.mir && llc-22 k.ll -stop-after=branch-relaxation -o "
            "z.mir && "
            "sed '0,/V_XOR_B32/s//V_OR_B32/' z.mir > wrong.mir");
  expect_part(output_of("mirflow -validate-against=a.mir z.mir"), "\nk: same");
  expect_part(shell("mirflow -validate-against=a.mir wrong.mir").output, "\nk: differs");
}

Test(against, a_number_too_large_for_its_field_is_cut) {
  expect_same("$m0 = COPY %s\n"
              "%r:vgpr_32 = V_INTERP_MOV_F32 2, [9223372036854775807|-1], 0, implicit $m0" FLOAT);
}

#define DOTS(before, after) "%r:vgpr_32 = [" before ", 8, %c, 0, 0, 0|" after ", 8, %c, 0, 0, 0]" VALU

Test(against, each_side_of_a_mixed_dot_product_has_its_own_sign) {
  expect_same(DOTS("V_DOT4_I32_IU8 9, %a, 9, %b", "V_DOT4_I32_I8 8, %a, 8, %b"));
  expect_same(DOTS("V_DOT8_I32_IU4 8, %a, 8, %b", "V_DOT8_U32_U4 8, %a, 8, %b"));
  expect_same(DOTS("V_DOT4_I32_IU8 9, %a, 8, %b", "V_DOT4_I32_IU8 8, %b, 9, %a"));
  expect_difference(DOTS("V_DOT4_I32_IU8 9, %a, 8, %b", "V_DOT4_I32_IU8 8, %a, 9, %b"));
}

Test(against, the_first_part_for_reducing_an_angle_is_two_over_pi) {
  expect_same(mf_format(fixture_arena(),
                        "%%d:vreg_64 = V_TRIG_PREOP_F64_e64 0, 0, 0, 0, 0, 0" FLOAT
                        "%%r:vgpr_32 = [COPY %%d.sub1|V_MOV_B32_e32 %u, implicit $exec]\n",
                        (uint32_t)(mf_double_bits(M_2_PI) >> 32)));
}

// 256 + 1 rounds to 256, and 1 + infinity is infinity, however many lanes share the address.
Test(against, an_atomic_adds_pairs_of_bfloats) {
  expect_same(mf_format(fixture_arena(),
                        "%%x:vgpr_32 = V_MOV_B32_e32 %d" VALU "%%y:vgpr_32 = V_MOV_B32_e32 %d" VALU
                        "GLOBAL_STORE_DWORD %%q, %%x, 0, 0" VALU
                        "GLOBAL_ATOMIC_PK_ADD_BF16 %%q, %%y, 0, 0" VALU
                        "%%r:vgpr_32 = [GLOBAL_LOAD_DWORD %%q, 0, 0|V_MOV_B32_e32 %d]" VALU,
                        0x43803f80, 0x3f807f80, 0x43807f80));
}
