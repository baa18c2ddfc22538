#include "compile/route.h"
#include "tests/harness/shell.h"

static mf_llc_passes passes;

static void set_up(void) {
  fixture_set_up();
  passes = mf_parse_llc_passes(
      fixture_arena(),
      mf_text_of(
          "Pass Arguments:  -sink -amdgpu-isel -si-fix-sgpr-copies -dead-mi-elimination -detect-dead-lanes "
          "-dead-mi-elimination -liveintervals -machine-scheduler -si-wqm -si-form-memory-clauses "
          "-amdgpu-pre-ra-long-branch-reg -greedy -virtregrewriter -prologepilog -branch-relaxation\n"));
}

TestSuite(route, .init = set_up, .fini = fixture_tear_down);

static int before(const char *name) { return mf_find_llc_pass(fixture_arena(), passes, mf_text_of(name)); }

// The options of each run of llc, on a line.
static const char *route(int from, int to) {
  mf_buffer lines = {.arena = fixture_arena()};
  while (from < to) {
    mf_leg leg = mf_next_leg(passes, from, to);
    mf_command command = {0};
    mf_add_leg_options(lines.arena, passes, leg, &command);
    MF_EACH_ITEM (option, command)
      mf_putf(&lines, "%s%s", *option, option == &MF_LAST(command) ? "\n" : " ");
    from = leg.to;
  }
  return mf_buffer_string(&lines);
}

Test(route, a_later_run_of_a_pass_is_named_by_its_number) {
  cr_assert_str_eq(route(MF_BEFORE_SELECTION, before("dead-mi-elimination,1")),
                   "-x=ir -stop-before=dead-mi-elimination,1\n");
}

Test(route, llc_never_starts_at_a_pass_that_hangs_on_another) {
  cr_assert_str_eq(route(before("dead-mi-elimination,1"), before("si-wqm")),
                   "-x=mir -run-pass=dead-mi-elimination\n"
                   "-x=mir -start-before=machine-scheduler,0 -stop-before=si-wqm,0\n");
  cr_assert_str_eq(route(before("si-wqm"), (int)passes.count),
                   "-x=mir -enable-misched=false -start-before=machine-scheduler,0\n");
}

static void check_scheduler_to_allocation(void *printed) {
  mf_leg leg = {before("machine-scheduler"), before("amdgpu-pre-ra-long-branch-reg")};
  mf_check_leg(fixture_arena(), passes, leg,
               mf_text_of(mf_format(fixture_arena(), "Pass Arguments: %s", (const char *)printed)));
}

Test(route, a_pass_that_is_skipped_or_repeated_is_noticed) {
  char right[] = "-liveintervals -machine-scheduler -si-wqm -liveintervals -si-form-memory-clauses";
  char short_of_one[] = "-machine-scheduler -si-wqm";
  char repeated[] = "-machine-scheduler -si-wqm -si-wqm -si-form-memory-clauses";
  expect_success(check_scheduler_to_allocation, right);
  expect_part(errors_of(check_scheduler_to_allocation, short_of_one), "skipped si-form-memory-clauses");
  expect_part(errors_of(check_scheduler_to_allocation, repeated), "ran si-wqm out of its turn");
}
