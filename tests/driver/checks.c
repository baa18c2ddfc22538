// What the driver checks after a spec that was loaded from a file has run.
#include "tests/harness/shell.h"

TestSuite(loaded_specs, .init = shell_set_up, .fini = shell_tear_down);

Test(loaded_specs, are_blamed_for_invalid_code_unless_the_input_was) {
  write_file("t.spec", "pass careless rewrite { all: operand o if o.use => set o.killed }");
  expect_refusal("mirflow -spec t.spec shader.mir", "was valid until careless ran");
  write_file("broken.mir",
             "name: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    S_ENDPGM 0, implicit $vgpr0\n");
  expect_part(output_of("mirflow -mcpu=gfx900 -spec t.spec broken.mir"), "implicit killed $vgpr0");
}

Test(loaded_specs, are_blamed_for_an_old_instruction_that_they_make_illegal) {
  write_file("t.spec",
             "pass careless rewrite { a: inst i if i is V_ADD_F32_e32 for u in i.implicit_operands\n"
             "  => remove_operand(u) }");
  write_file("add.mir", "name: f\nbody: |\n  bb.0:\n"
                        "    $vgpr0 = V_ADD_F32_e32 1, $vgpr1, implicit $mode, implicit $exec\n");
  expect_refusal("mirflow -mcpu=gfx900 -spec t.spec add.mir", "was valid until careless ran");
}

Test(loaded_specs, are_told_of_a_read_that_nothing_feeds) {
  write_file("t.spec",
             "pass careless rewrite { a: func => at func.entry.start `{_t: sreg_32} = S_CSELECT_B32 0, 1` }");
  expect_refusal("mirflow -Werror -spec t.spec shader.mir", "reads $scc where nothing has written it");
}
