// The views that a file test cannot pin down: times, large inputs, and what Graphviz makes of them.
#include "tests/explain/inputs.h"

TestSuite(views, .init = shell_set_up, .fini = shell_tear_down);

Test(views, printed_facts_are_comments) {
  cr_assert_str_eq(output_of(HELPERS "-print-facts " FILES "shader.mir | mirflow -mcpu=gfx900"),
                   output_of(HELPERS FILES "shader.mir"));
}

Test(views, watching_changes_no_code) {
  cr_assert_str_eq(output_of(FOLD "-explain=%%3 -stats -html page.html " FILES "clauses.mir"),
                   output_of(FOLD FILES "clauses.mir"));
}

Test(views, stats_count_each_clause) {
  const char *counts =
      output_of(FOLD FILES "clauses.mir -stats -o /dev/null 2>&1 | awk '{ print $5, $2, $3 }'");
  cr_assert_str_eq(counts, "fold fired refused\nself 1 0\nzero 0 0\nandn2 1 1\n");
}

Test(views, a_long_chain_shows_its_ends) {
  write_chain("chain.mir", 1000);
  const char *story = shell(HELPERS "-explain=4 chain.mir").errors;
  expect_part(story, "because %1 on line 5 reads it");
  expect_part(story, "and so on for 989 steps, to %995 on line 999\n");
  expect_part(story, "which the IMAGE_SAMPLE_V1_V1 on line 1005 reads");
  cr_assert_lt(strlen(story), 3000);
}

Test(views, the_explanation_is_printed_when_a_pass_fails) {
  write_file("must.spec", "pass p\nrewrite { must go: `_ = S_NOT_B32 _` => erase }\n");
  shell_result result = shell("mirflow -mcpu=gfx900 -spec must.spec -explain=%%2 " FILES "clauses.mir");
  cr_assert_eq(result.status, 1);
  expect_part(result.errors, "go (must.spec:2) was refused: %2 still has a reader");
}

Test(views, graphviz_draws_text_as_text) {
  need_program("dot");
  write_hostile("hostile.mir");
  const char *picture = output_of(HELPERS "-dot hostile.mir | dot -Tsvg");
  expect_part(picture, ">&lt;/script&gt;&lt;img src=x&gt;\\N&amp;lt;&quot;]<");
  expect_part(picture, "&lt;/td&gt;&lt;/script&gt;&lt;img&gt;");
}

Test(views, a_note_names_the_refused_clause_when_specs_run_at_two_places) {
  need_plugin();
  write_file("early.spec", "pass early\nrewrite { idle: `S_SLEEP 9` => erase }\n");
  write_file("late.spec", "pass late\nrewrite { drop: inst i if i.WQM => erase }\n");
  expect_part(
      shell("mirflow -compile $SOURCE/examples/shader.ll -before=si-lower-control-flow -spec early.spec "
            "-before=si-wqm -spec late.spec")
          .errors,
      "the clause 'drop' of late never fired");
}
