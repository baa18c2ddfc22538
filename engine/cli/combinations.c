#include "cli/combinations.h"

static void check_compile_options(mf_reporter *reporter, const mf_options *options) {
  bool drives_llc = options->llc || options->start_before || options->start_after || options->stop_before ||
                    (options->language && !strcmp(options->language, "ir"));
  MF_EACH_ITEM (step, options->steps)
    drives_llc |= step->kind == MF_STEP_LLC_OPTION;
  bool names_files = options->input || options->output || options->compile;
  bool names_target = options->cpu || options->triple || options->features || options->architecture;
  if (options->launched.count && (drives_llc || names_files || names_target || mf_is_query(options)))
    mf_fail(reporter, MF_NOWHERE,
            "the command after -- chooses the files and the target; before it, give only passes and places");
  bool is_inside_llvm = options->launched.count || options->plugin;
  if ((drives_llc || (mf_has_places(options) && !is_inside_llvm)) && !options->compile)
    mf_fail(reporter, MF_NOWHERE,
            "only llc reads IR and has a whole pipeline; add -compile, or a compiler's command after --");
}

static void check_input_count(mf_reporter *reporter, const mf_options *options) {
  if (options->inputs.count > 1 && !options->test && !options->compare)
    mf_fail(reporter, MF_NOWHERE, "there are two inputs, '%s' and '%s'; give one at a time", options->input,
            options->inputs.items[1]);
}

static void check_test_options(mf_reporter *reporter, const mf_options *options) {
  if (options->update && !options->test)
    mf_fail(reporter, MF_NOWHERE, "-update rewrites the tests of a spec, so it needs -test");
  bool asks_for_more = options->output || options->compile || options->launched.count || options->html ||
                       options->dot || options->explain || options->validate_against;
  MF_EACH_ITEM (step, options->steps)
    asks_for_more |= step->kind != MF_STEP_OPTION && step->kind != MF_STEP_UNKNOWN;
  if (options->test && !mf_is_query(options) && (asks_for_more || !options->input))
    mf_fail(reporter, MF_NOWHERE,
            "-test takes only specs, as in 'mirflow -test my.spec', and makes no output");
}

static void check_compare_options(mf_reporter *reporter, const mf_options *options) {
  if (options->json && !options->compare)
    mf_fail(reporter, MF_NOWHERE,
            "-json is the report of -compare; for messages as JSON, use -diagnostics=json");
  if (!options->compare)
    return;
  if (options->start_before || options->start_after || options->stop_before || options->validate_against)
    mf_fail(reporter, MF_NOWHERE,
            "-compare takes each file all the way from IR to assembly, so it has no -%s",
            options->validate_against ? "validate-against" : "start or -stop");
}

void mf_check_combination(mf_reporter *reporter, const mf_options *options) {
  check_compare_options(reporter, options);
  check_input_count(reporter, options);
  check_test_options(reporter, options);
  check_compile_options(reporter, options);
}
