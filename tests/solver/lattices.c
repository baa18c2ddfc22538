// Solving for numbers, and for facts about keys, round a loop.
#include "tests/harness/queries.h"

TestSuite(lattices, .init = shell_set_up, .fini = shell_tear_down);

Test(lattices, bounded_integers_reach_a_fixed_point) {
  write_function(counting_loop);
  cr_expect_str_eq(
      printed_by("solve {\n"
                 "  fact block.least : min 0..9\n"
                 "  fact block.most : max 0..9\n"
                 "  fact block.far : bool\n"
                 "  start: func => func.entry.least += -5, func.entry.most += 0\n"
                 "  on: block b => b.least += min(b.preds.least) + 1, b.succs.most += 2 * b.most + 1\n"
                 "  far: block b if b.most - b.least > 7 => b.far += true\n"
                 "}\n"
                 "print block b: \"{b.least} {b.most} {b.far}\""),
      "0 0 false\n1 9 true\n2 9 false\n");
}

Test(lattices, an_interval_widens_round_a_loop) {
  write_function(counting_loop);
  cr_expect_str_eq(printed_by("solve {\n"
                              "  fact block.n : interval\n"
                              "  start: func => func.entry.n += 1000\n"
                              "  on: block b => b.succs.n += min(b.n + 1, 3000)\n"
                              "}\n"
                              "print block b: \"{b.n}\""),
                   "1000..1000\n512..4095\n512..4095\n");
}

Test(lattices, known_bits_go_through_a_loop) {
  write_function(counting_loop);
  cr_expect_str_eq(printed_by("import known-bits\n"
                              "print reg r if r.number is 5 | 7: \"{r.known}\"\n"
                              "print \"{known(func.last.last.operand(1)).high}\""),
                   "0b0??????01\n0b0??????01\n253\n");
}

Test(lattices, facts_about_keys_grow) {
  write_function(counting_loop);
  cr_expect_str_eq(printed_by("solve {\n"
                              "  fact key.made : set reg\n"
                              "  fact reg.alike : set reg\n"
                              "  ask: inst i => i.result.alike += key(i.opcode, i.src0).made\n"
                              "  tell: inst i if i.src0 => key(i.opcode, i.src0).made += i.result\n"
                              "}\n"
                              "print reg r if count(r.alike) > 1: \"{r.alike}\""),
                   "{%5, %6}\n{%5, %6}\n");
}

Test(lattices, the_examples_remove_what_is_needless) {
  write_function(counting_loop);
  const char *after = output_of("mirflow -mcpu=gfx900 -spec $SOURCE/specs/examples/cse.spec "
                                "-spec $SOURCE/specs/examples/needless-masks.spec f.mir");
  expect_part(after, "%5:sreg_32 = S_AND_B32 %4, 255, implicit-def dead $scc\n    %7:sreg_32 = COPY %5\n");
}
