#include <jansson.h>

#include "compare/comparison.h"
#include "tests/harness/shell.h"

#define COMPARE "mirflow -compare -before=si-insert-waitcnts -spec raise.spec "
#define TRIPLE "target triple = \"amdgcn-amd-amdhsa\"\n"
#define STORING(name)                                                                                        \
  "define amdgpu_kernel void @" name "(ptr addrspace(1) %p) {\n"                                             \
  "  store i32 1, ptr addrspace(1) %p\n  ret void\n}\n"

static void set_up(void) {
  shell_set_up();
  write_file("raise.spec", "pass raise\nrewrite {\n"
                           "  raise: inst i if i.mayStore => before i `S_SETPRIO 2`\n"
                           "  never: `S_SLEEP 99` => erase\n}\n");
  output_of("mkdir -p all/deep");
  write_file("all/a.gfx900.ll",
             TRIPLE STORING("stores") "define amdgpu_kernel void @idle() {\n  ret void\n}\n");
  write_file("all/deep/b-gfx11-generic.ll", TRIPLE STORING("other"));
  write_file("all/notes.txt", "no IR");
}

TestSuite(compare, .init = set_up, .fini = shell_tear_down);

// The value at a path such as "metrics.waits.hurt" or "functions.0.name", as JSON.
static const char *json_at(const char *report, const char *path) {
  json_t *root = json_loads(report, 0, NULL);
  json_t *value = root;
  char *rest = mf_copy_text(fixture_arena(), mf_text_of(path));
  for (const char *key = NULL; (key = strsep(&rest, "."));)
    value =
        json_is_array(value) ? json_array_get(value, strtoul(key, NULL, 10)) : json_object_get(value, key);
  char *text = json_dumps(value, JSON_ENCODE_ANY);
  const char *copy = mf_copy_text(fixture_arena(), mf_text_of(text ? text : "missing"));
  free(text);
  json_decref(root);
  return copy;
}

#define EXPECT_JSON(report, path, expected) cr_expect_str_eq(json_at(report, path), expected)

Test(compare, a_folder_gives_totals_and_clauses_at_any_count_of_threads) {
  need_plugin();
  const char *text = output_of(COMPARE "all -json report.json");
  expect_part(text, "3 functions in 2 files, of which 2 changed\n");
  expect_part(text, "raise\n         2         0    raise\n         0         0    never\n");
  cr_expect_null(strstr(text, "Helped most"));
  const char *report = contents_of("report.json");
  cr_expect_str_eq(output_of(COMPARE "-j1 all -json -"), report);
  EXPECT_JSON(report, "metrics.instructions.hurt", "2");
  EXPECT_JSON(report, "metrics.vgprs.hurt", "0");
  EXPECT_JSON(report, "functions.0.before.instructions", "6");
  EXPECT_JSON(report, "functions.0.after.instructions", "7");
  EXPECT_JSON(report, "functions.0.after.waits", "1");
  EXPECT_JSON(report, "functions.0.after.waves", "10");
  EXPECT_JSON(report, "functions.1.changed", "false");
  EXPECT_JSON(report, "functions.1.after.cycles", "1");
  EXPECT_JSON(report, "functions.2.file", "\"all/deep/b-gfx11-generic.ll\"");
}

Test(compare, bad_files_are_left_out_and_the_rest_are_reported) {
  need_plugin();
  write_file("broken.ll", TRIPLE "define @");
  write_file("empty.ll", "");
  write_file("stops.spec", "pass stops\nreport error func if func.name == \"other\": \"not this one\"\n");
  shell_result result =
      shell(COMPARE "-spec stops.spec -mcpu=gfx900 broken.ll all missing.ll empty.ll shader.mir "
                    "/dev/null -json report.json");
  cr_expect_eq(result.status, 1);
  expect_part(result.output, "2 functions in 1 file, of which 1 changed\n");
  expect_part(result.output, "6 files\n  broken.ll\n  all/deep/b-gfx11-generic.ll\n  missing.ll\n");
  expect_part(result.errors, "broken.ll:2:8: error");
  cr_expect_null(strstr(result.errors, "cycles"));
  expect_part(json_at(contents_of("report.json"), "failures.1.messages"), "not this one");
  expect_refusal(COMPARE "missing.ll", "no file could be compared");
}

Test(compare, refusals_count_together_whatever_their_register) {
  need_plugin();
  write_file("drop.spec",
             "pass drop\nrewrite { drop: inst i if i is V_MOV_B32_e32 => erase }\nprint \"mine\"\n");
  shell_result result = shell("mirflow -compare -before=machine-scheduler -spec drop.spec all");
  expect_part(result.output,
              "         0         4    drop\n                   4      a register still has a reader\n");
  cr_expect_str_eq(result.errors, "In all/a.gfx900.ll:\nmine\nmine\nIn all/deep/b-gfx11-generic.ll:\nmine\n");
}

Test(compare, it_takes_the_shipped_set_bitcode_and_a_piped_spec) {
  need_plugin();
  output_of("opt-22 all/a.gfx900.ll -o a.gfx942.bc");
  const char *text =
      output_of("cat raise.spec | mirflow -compare -improve -validate -after=si-wqm -spec /dev/stdin "
                "-- a.gfx942.bc \"$SOURCE/examples/shader.ll\"");
  expect_part(text, "3 functions in 2 files");
  expect_part(text, "    raise\n");
}

Test(compare, unnamed_functions_are_measured_and_an_old_processor_can_end_a_name) {
  need_plugin();
  write_file("a.tonga.ll", TRIPLE STORING("0") "define amdgpu_kernel void @1() {\n  ret void\n}\n");
  const char *report = output_of(COMPARE "-run-pass=report-cycles a.tonga.ll -json -");
  EXPECT_JSON(report, "functions.1.name", "\"1\"");
  EXPECT_JSON(report, "functions.1.after.cycles", "1");
  expect_refusal("mv a.tonga.ll in-tonga.ll && " COMPARE "in-tonga.ll", "in-tonga.ll names no processor");
}

Test(compare, progress_shows_on_a_terminal_only) {
  need_plugin();
  expect_part(output_of("script -qec '" COMPARE "all' /dev/null"), "comparing: 0 of 4 compilations done");
  cr_expect_str_empty(shell(COMPARE "all").errors);
}

Test(compare, no_report_lands_on_an_input_and_mistakes_are_refused) {
  need_plugin();
  output_of("ln -s all/deep/b-gfx11-generic.ll link && mkdir none");
  expect_refusal(COMPARE "all -json link", "would overwrite the input");
  expect_refusal(COMPARE "-html all/*.ll all/deep", "would overwrite");
  expect_refusal(COMPARE "all -json raise.spec", "would overwrite the spec");
  expect_refusal(COMPARE "all -json out -html out", "would overwrite the file of");
  expect_refusal(COMPARE, "needs files of IR");
  expect_refusal(COMPARE "none", "has no .ll or .bc file");
  expect_refusal(COMPARE "all -stop-before=si-wqm", "all the way");
  expect_refusal("mirflow -compare all", "needs passes to judge");
  expect_refusal("mirflow -compare -spec raise.spec all", "say where raise runs");
  expect_refusal("mirflow -json out shader.mir", "-diagnostics=json");
}

static const char assembly[] = "\t.globl\tf ; -- Begin function f\nf:\n\t.loc 1 2 3\n.Ltmp0:\n"
                               "\t; implicit-def: $vgpr9 : SGPR spill to VGPR lane\n"
                               "\tv_writelane_b32 v9, s4, 0\n"
                               "\tscratch_store_b32 off, v1, off ; 4-byte Folded Spill\n"
                               ".LBB0_1: ; %loop\n\ts_waitcnt vmcnt(0)\n\ts_nop 1\n\tinline:\n"
                               "\t; -- End function\n"
                               "; codeLenInByte = 24\n; TotalNumSgprs: f.numbered_sgpr+2\n; NumVgprs: 10\n"
                               "; TotalNumVgprs: 16\n; ScratchSize: 8+max(g.private_seg_size)\n";

Test(compare, assembly_gives_what_llc_knows_and_no_more) {
  mf_measured_functions functions = mf_measure_assembly(fixture_arena(), mf_text_of(assembly), true);
  cr_assert_eq(functions.count, 1);
  mf_buffer others = {.arena = fixture_arena()};
  mf_take_cycles(&functions, mf_text_of("many cycles, I say\n5 cycles, 9 with loops, in f\n"), &others);
  const int64_t expected[MF_METRIC_COUNT] = {
      4, 2, 1, 1, 24, 16, MF_UNMEASURED, MF_UNMEASURED, 1, 1, MF_UNMEASURED, 5, 9};
  cr_expect_arr_eq(functions.items->values, expected, sizeof expected);
  cr_expect_str_eq(mf_buffer_string(&others), "many cycles, I say\n");
  cr_expect_str_eq(functions.items->code.start,
                   "\tv_writelane_b32 v9, s4, 0\n\tscratch_store_b32 off, v1, off\n"
                   ".LBB0_1:\n\ts_waitcnt vmcnt(0)\n\ts_nop 1\n");
}

Test(compare, more_waves_help_and_the_worst_is_the_largest_relative_change) {
  const int64_t waves[][2] = {{8, 16}, {10, 8}, {2, 1}, {4, 4}, {MF_UNMEASURED, 3}};
  mf_measured_function sides[MF_COUNT(waves)][2] = {0};
  mf_comparison comparison = {0};
  for (size_t n = 0; n < MF_COUNT(waves); n++) {
    sides[n][0].values[MF_METRIC_WAVES] = waves[n][0];
    sides[n][1].values[MF_METRIC_WAVES] = waves[n][1];
    MF_PUSH(fixture_arena(), comparison.functions, (mf_compared_function){"", &sides[n][0], &sides[n][1]});
  }
  mf_metric_summary summary = mf_summarize_metric(&comparison, MF_METRIC_WAVES);
  cr_expect(summary.before == 24 && summary.after == 29 && summary.helped == 1 && summary.hurt == 2);
  cr_expect_eq(summary.most_hurt, &comparison.functions.items[2]);
  cr_expect_float_eq(summary.mean_ratio, 0.9457, 0.0001); // the fourth root of 0.8
}
