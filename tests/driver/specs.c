#include "tests/harness/shell.h"

TestSuite(finding_specs, .init = shell_set_up, .fini = shell_tear_down);

static const char lint[] = "pass mine\nimport word\nreport warning inst i if i is S_ENDPGM: \"<{word}>\"\n";

Test(finding_specs, a_file_at_hand_beats_the_shipped_one) {
  expect_part(output_of("mirflow -spec wqm.spec shader.mir"), "S_WQM_B32");
  write_file("wqm.spec", "pass idle\n");
  expect_no_part(output_of("mirflow -spec wqm.spec shader.mir"), "S_WQM_B32");
}

Test(finding_specs, an_edit_of_a_shipped_spec_needs_no_rebuild) {
  output_of("mkdir -p tree/specs; cp \"$(command -v mirflow)\" tree/;"
            "sed 's/i.WQM and/false and/' \"$SOURCE/specs/wqm.spec\" > tree/specs/wqm.spec");
  expect_no_part(output_of("tree/mirflow -spec wqm.spec shader.mir"), "S_WQM_B32");
  expect_part(output_of("tree/mirflow -run-pass=si-wqm shader.mir"), "S_WQM_B32");
}

Test(finding_specs, a_program_on_its_own_still_has_them) {
  expect_part(output_of("cp \"$(command -v mirflow)\" .; ./mirflow -spec wqm.spec shader.mir"), "S_WQM_B32");
}

Test(finding_specs, an_import_is_beside_its_importer_and_not_in_the_current_folder) {
  output_of("mkdir mine");
  write_file("mine/lint.spec", lint);
  write_file("word.spec", "def word = 1\n");
  expect_refusal("mirflow -spec mine/lint.spec shader.mir", "mine/lint.spec:2:");
  write_file("mine/word.spec", "import machine\ndef word = 2\n");
  expect_part(shell("mirflow -spec mine/lint.spec shader.mir").errors, "<2>");
}

Test(finding_specs, one_without_a_name_cannot_run) {
  expect_refusal("mirflow -spec machine.spec shader.mir", "can only be imported");
}
