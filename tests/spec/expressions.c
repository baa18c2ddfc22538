// What expressions give, as a `report` shows them.
#include "tests/harness/shell.h"

TestSuite(expressions, .init = fixture_set_up, .fini = fixture_tear_down);

static const char body[] = "bb.0:\n"
                           "  liveins: $vgpr0, $sgpr0\n"
                           "  %0:vgpr_32 = COPY $vgpr0\n"
                           "  undef %1.sub0:vreg_64 = nuw V_ADD_U32_e32 7, %0, implicit $exec\n"
                           "  S_CMP_EQ_U32 $sgpr0, 0, implicit-def $scc\n"
                           "  S_CBRANCH_SCC1 %bb.2, implicit $scc\n"
                           "bb.1:\n"
                           "  %1.sub0:vreg_64 = V_MOV_B32_e32 -1, implicit $exec\n"
                           "bb.2:\n"
                           "bb.3:\n"
                           "  S_ENDPGM 0, implicit %1.sub0\n";

static const char preamble[] = "flags F { a, b, c }\n"
                               "table widths { S_AND_B@ => @, COPY | PHI => 0 }\n"
                               "def add = func.entry.first.next\n"
                               "def end = func.last.last\n"
                               "def halve(n: int) = n / 2\n"
                               "solve {\n"
                               "  fact func.numbers : set int\n"
                               "  fact func.number  : flat int\n"
                               "  all: operand o => func.numbers += o.imm, func.number += o.imm\n"
                               "}\n";

static void run_spec(void *text) { run_spec_text(text, function_from_body("gfx900", body)); }

static void expect_value(const char *expression, const char *value) {
  const char *text = mf_format(fixture_arena(), "%sreport warning func: \"<{%s}>\"", preamble, expression);
  expect_success(run_spec, (void *)text);
  const char *said = take_diagnostics();
  cr_expect(strstr(said, mf_format(fixture_arena(), "<%s>", value)), "%s is not %s:\n%s", expression, value,
            said);
}

Test(expressions, arithmetic) {
  expect_value("1 + 2 * 3 - 010", "-3");
  expect_value("(0x70 | 1) ^ ~0 & 3", "114");
  expect_value("add.src0.imm << 2 >> 1", "14");
  expect_value("halve(add.src0.imm) % 2", "1");
  expect_value("1 / (add.src0.imm - 7)", "none");
  expect_value("add.src1.imm + 1", "none");
  expect_value("add.src1.imm < 1 or add.src1.imm >= 1", "false");
  expect_value("@", "64");
}

Test(expressions, none_passes_through) {
  expect_value("func.entry.first.prev.prev.opcode", "none");
  expect_value("func.entry.first.prev is COPY", "false");
  expect_value("add.clamp or add.src0", "7");
  expect_value("if add.SALU then 1", "none");
  expect_value("func.attribute(\"missing\").number or 5", "5");
}

Test(expressions, flags_and_tables) {
  expect_value("(a | b | c) - b", "a | c");
  expect_value("(a | b) & (b | c)", "b");
  expect_value("(a | b) has (b | c)", "false");
  expect_value("widths(S_AND_B32)", "32");
  expect_value("widths(func.entry.first.opcode)", "0");
  expect_value("widths(add.opcode)", "none");
}

Test(expressions, lattices) {
  expect_value("count(func.numbers)", "3");
  expect_value("func.numbers has 7 and not func.numbers has 8", "true");
  expect_value("func.number", "many");
  expect_value("func.number + 1", "many");
  expect_value("only(add.operands.imm)", "7");
  expect_value("only(func.insts.operands.imm)", "none");
}

Test(expressions, collections) {
  expect_value("count(func.insts)", "6");
  expect_value("count(func.insts.uses.reg) > 2", "true");
  expect_value("last(i in func.insts if i.VALU).opcode", "V_MOV_B32_e32");
  expect_value("first(i in add.later if i.isTerminator: i.operand(0))", "%bb.2");
  expect_value("all(add.uses.reg.virtual)", "false");
  expect_value("all(u in add.uses if not u.implicit: u.reg.virtual)", "true");
  expect_value("count(end.preceding)", "2");
  expect_value("count(end.inputs)", "2");
  expect_value("add.readers has end", "true");
  expect_value("join(add.uses.class.banks)", "sgpr | vgpr");
}

Test(expressions, the_vocabulary) {
  expect_value("add is V_SUB_U32_e32 | V_ADD_U32_e32 and add.nuw and not add.nsw", "true");
  expect_value("add.opcode.getVOPe64", "V_ADD_U32_e64");
  expect_value("add.vdst.subreg", "sub0");
  expect_value("add.vdst.undef and add.vdst.def and add.src0 is 7", "true");
  expect_value("add.result.class.bits", "64");
  expect_value("add.src1.definition.inst.opcode", "COPY");
  expect_value("end.operand(1).definition", "none");
  expect_value("sub1.widen(add.src1.lanes)", "0xc");
  expect_value("part(0x1ffffffff, sub0)", "-1");
  expect_value("func.last.dominator.dominator", "%bb.0");
  expect_value("add.reads($exec_lo) and not add.writes($exec)", "true");
  expect_value("$scc.live_at(func.entry.last.before) and not $scc.live_at(add.before)", "true");
  expect_value("feature(\"gfx9-insts\") and func.generation == 9 and func.cc == ccc", "true");
}

Test(expressions, a_keyword_may_name_a_variable) {
  expect_value("let before = 1 in let to = 2 in before + to", "3");
}

Test(expressions, a_spec_may_be_saved_by_any_editor) {
  expect_success(run_spec, (char[]){"\xef\xbb\xbfpass p # caf\xc3\xa9 \r\n\r\nreport\twarning "
                                    "`\r\n\tS_ENDPGM {code} \r\n`: \"\xc3\xa9 \\{{code}\\}\""});
  expect_part(take_diagnostics(), "warning: \xc3\xa9 {0}\n");
}

Test(expressions, words_of_integers) {
  expect_value("min(3, -4) * max(3, -4)", "-12");
  expect_value("popcount(0xf1) + log2(64)", "11");
  expect_value("log2(6)", "none");
  expect_value("sign_extend(0xffffffff, 32) + sign_extend(0x17f, 8)", "126");
  expect_value("sign_extend(1, 0)", "none");
}

Test(expressions, is_not) {
  expect_value("add is not COPY | PHI and end is not COPY", "true");
  expect_value("end is not COPY | S_ENDPGM", "false");
}

Test(expressions, or_many) {
  expect_value("add.src0.imm or many", "7");
  expect_value("add.src1.imm or many", "many");
}

Test(expressions, a_set_loses_elements) {
  expect_value("count(func.numbers - 7 - 8)", "2");
  expect_value("(func.numbers - 7) has 7", "false");
  expect_value("func.numbers - func.numbers == none", "true");
  expect_value("count(func.numbers - func.number)", "3");
}

Test(expressions, aggregates) {
  expect_value("sum(o in func.insts.operands: o.imm)", "6");
  expect_value("sum(n in range(0, 100): 50 - n) == 50", "true");
  expect_value("sum(n in range(3, 3))", "0");
  expect_value("min(func.insts.operands.imm)", "-1");
  expect_value("max(b in func.blocks: count(b.insts))", "4");
  expect_value("max(i in func.insts if i.mayLoad: 1)", "none");
  expect_value("argmin(b in func.blocks: count(b.insts))", "%bb.2");
  expect_value("argmax(b in func.blocks if b.prev: count(b.insts))", "%bb.1");
  expect_value("argmin(n in range(-5, 5): (n + 2) * (n + 2))", "-2");
  expect_value("argmax(i in func.insts: i.passes)", "none");
}

Test(expressions, collections_in_messages) {
  expect_value("range(-1, 2)", "-1, 0, 1");
  expect_value("func.entry.preds", "none");
  expect_value("each(b in func.entry.succs: \"({b}: {b.insts.opcode})\")",
               "(%bb.2: none), (%bb.1: V_MOV_B32_e32)");
  expect_value("$vgpr4_vgpr5_vgpr6.units.number", "4, 5, 6");
}

Test(expressions, known_bits_and_intervals) {
  expect_value("either(4.bits, 12)", "0b0?100");
  expect_value("either(4.bits, 12) * 2 + 1", "0b0?1001");
  expect_value("(~either(4.bits, 12)).zeros", "4");
  expect_value("interval(3, 9) * -2", "-18..-6");
  expect_value("interval(3, 9) has 10", "false");
  expect_value("either(interval(70, 80), 1000)", "64..1023");
  expect_value("either(1000.interval, 1000)", "1000..1000");
  expect_value("min(interval(0, 500), 63).bits.high", "63");
}

Test(expressions, keys_are_equal_when_their_parts_are) {
  expect_value("key(add.src0, \"a{1}\") == key(add.src0, \"a1\")", "true");
  expect_value("key(add.src1) == key(func.entry.first.operand(0))", "true");
  expect_value("key(range(0, 1), range(1, 2)) == key(range(0, 2), range(0, 0))", "false");
  expect_value("key(0) == key(add.src1.imm)", "false");
}
