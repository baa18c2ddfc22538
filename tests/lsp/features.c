// Completion, hover and go to definition. A '^' marks the cursor.
#include "lsp/descriptions.h"
#include "support/scan.h"
#include "tests/lsp/client.h"

TestSuite(lsp_features, .init = client_set_up, .fini = client_tear_down);

static json_t *item_labelled(json_t *list, mf_text label) {
  json_t *items = json_at(list, "items");
  for (size_t n = 0; n < json_array_size(items); n++)
    if (mf_text_is(label, text_at(json_array_get(items, n), "label")))
      return json_array_get(items, n);
  return NULL;
}

// The labels have spaces between them. One with a '!' before it must be missing, and none at all means none.
static void expect_offers(const char *text, const char *labels) {
  json_t *list = answer_at_caret("completion", text);
  cr_expect(*labels || !json_at(list, "items.0"), "%s offers %s", text, text_at(list, "items.0.label"));
  for (mf_text rest = mf_text_of(labels), label; mf_take_part(&rest, " ", &label);) {
    bool is_wanted = *label.start != '!';
    cr_expect_eq(item_labelled(list, mf_text_from(label, !is_wanted)) != NULL, is_wanted, "%s: %.*s", text,
                 MF_TEXT_ARGS(label));
  }
}

Test(lsp_features, completes_members_by_the_type_before_the_dot) {
  expect_offers("rewrite { a: inst i if i.^",
                "opcode src0 mayLoad inputs frame_setup !succs !reg !erase_if_unused");
  expect_offers("rewrite { a: inst i if i.uses.^ => erase }", "reg early_clobber live_at !opcode");
  expect_offers("rewrite { a: `{d} = COPY {s}` if any(u in d.readers: u.reg.class.b^", "bits banks !imm");
  expect_offers("def f(n: int) = n.^", "popcount zeros range either !uses");
  expect_offers("solve { fact inst.x: bool fact block.y: bool\n  a: inst i => i.^", "x !y");
  expect_offers("solve {\n  a: inst i => i.^ += true\n  fact inst.later: bool\n}", "later");
  expect_offers("import machine\nprint inst i: \"is {i.^", "is_full_copy !is_scalar");
  expect_offers("rewrite { a: inst i => set i.src0.^", "undef");
}

Test(lsp_features, completes_what_is_in_scope) {
  expect_offers("def early = 1\nrewrite { a: `{d} = COPY {s}` as i let k = 1 if ^\n}\ndef late = 1",
                "d s i k early any removable true amdgpu_ps sub0 vgpr_32 not !late !erase !erase_if_unused");
  expect_offers("def f(b: block) = any(x in b.insts: x.VALU) and ^", "b !x");
  expect_offers("def f(i: inst) = i.^\nfact inst.later: bool", "later");
  expect_offers("action a() { keep }\nrewrite { r: inst i => ^",
                "erase a erase_if_unused advance !removable !i");
  expect_offers("solve { a: inst i for u in i.uses => ^", "i u !erase");
  expect_offers("solve { a: inst i => key(1, ^", "i");
  expect_offers("extern c(f: action(inst))\naction a(i: inst) { erase i }\ndef d = 1\nrun c(^", "a !d");
  expect_offers("extern c()\nrun ^", "c open_bundles !any");
  expect_offers("flags Mode { wqm }\nfact inst.m: ^", "Mode bool flat !wqm");
  expect_offers("rules r { a: inst => keep }\nrewrite { b: inst i => then ^", "r !i");
  expect_offers("transfer t { a: inst => keep }\ntransfer { run ^", "t");
  expect_offers("repeat { rewrite { sweep: inst i => erase } } while ^", "sweep");
  expect_offers("report ^", "warning remark !inst");
  expect_offers("def f(i: inst) = any(x before i within 3 ^", "until if !within");
  expect_offers("stop if feature(\"wavefrontsize^", "wavefrontsize32 !dpp");
}

Test(lsp_features, completes_keywords_where_the_grammar_has_them) {
  expect_offers("^", "pass rewrite solve transfer !if !COPY");
  expect_offers("rewrite {\n  a: inst i ^", "if with for let !rewrite");
  expect_offers("rewrite {\n  a: ^", "inst block !erase");
  expect_offers("def ^", "");
  expect_offers("rewrite { a: `S_NOP ..^", "");
  expect_offers("rewrite { a: `S_NOP 0 ^", "");
  expect_offers("let x = 1 # i.^", "");
  expect_offers("print \"costs $^", "");
  expect_offers("print \"a word ^", "");
}

Test(lsp_features, completes_mir) {
  expect_offers("rewrite { a: `s_andn2^", "S_ANDN2_B32 S_ANDN2_B@ !S_AND_B32 !S_ANDN2_B32_gfx10");
  expect_offers("rewrite { a: inst => `\n  {x: sreg_32} = S_MOV_B32 1\n  {y: vgpr_32} = V_MOV^",
                "V_MOV_B32_e32");
  expect_offers("rewrite { a: `{d} = V_ADD_U32_e64 ^", "src0 src1 clamp implicit-def !vdst !offset");
  expect_offers("rewrite { a: `V_ADD_U32_e64 src0: {x}, cl^, ...` => erase }", "clamp");
  expect_offers("rewrite { a: `{op} off^", "offset");
  expect_offers("rewrite { a: `S_NOP 0, implicit $ex^", "exec exec@ exec_lo !vcc");
  expect_offers("rewrite { a: `_ = REG_SEQUENCE _, %subreg.^", "sub0 sub0_sub1");
  expect_offers("rewrite { a: `{d} = COPY {s}` => `{d} = COPY {^", "d s");
  expect_offers("rewrite { a: `{d} = COPY {s}` => `{d} = COPY {s}.su^", "sub1");
  expect_offers("rewrite { a: `{d} = COPY {s}` with `{^", "d s !any");
  json_t *list = answer_at_caret("completion", "rewrite { a: `{d} = V_ADD_U32_e64 sr^");
  cr_expect_str_eq(text_at(list, "items.0.label"), "{src0}, {src1}, {clamp}");
  cr_expect_str_eq(text_at(list, "items.1.textEdit.newText"), "src0: ");
  cr_expect_str_eq(range_at(list, "items.1.textEdit.range"), "0:34-0:36");
  cr_expect_str_eq(text_at(list, "isIncomplete"), "false");
  cr_expect_str_eq(text_at(answer_at_caret("completion", "rewrite { a: `^"), "isIncomplete"), "true");
}

Test(lsp_features, completes_and_explains_inside_a_test) {
  expect_offers("rewrite {\n  te^", "test must");
  expect_offers("test \"a\" gfx11^", "gfx1100 !gfx900 !COPY");
  expect_offers("test \"a\" gfx1100 {\n  - %1 = S_NOT^\n}", "S_NOT_B32 !S_NOT_B@ !any");
  expect_offers("test \"a\" gfx1100 {\n  %1:sreg^", "sreg_32 !COPY");
  expect_offers("test \"a\" gfx1100 {\n  %1 = COPY $sgpr1^", "sgpr10");
  expect_offers("test \"a\" gfx1100 {\n  ! warning: ^", "");
  expect_offers("test \"a\" gfx1100 {\n  S_NOP 0\n}\ndef f(b: block) = b.^", "succs");
  expect_part(text_at(answer_at_caret("hover", "test \"a\" {\n  S_N^OP 0\n}"), "contents.value"), "simm16");
}

Test(lsp_features, completes_imports) {
  write_file("my-model.spec", "");
  write_file("a.spec", "");
  expect_offers("import my-^", "my-model machine known-bits !a !shader");
}

Test(lsp_features, completes_beside_other_mistakes) {
  expect_offers(
      "def broken = (\nrewrite {\n  a: inst i if && => erase\n  b: block b if b.^\n  c: inst => keep\n}",
      "succs !opcode");
  expect_offers("rewrite { a: inst i if i.nonsense.^", "succs opcode");
  expect_offers("def mine = 1\nrewrite { a: inst i if i.VALU && ^", "mine any");
}

static void expect_hover(const char *text, const char *part) {
  const char *shown = text_at(answer_at_caret("hover", text), "contents.value");
  cr_expect(*part ? strstr(shown, part) != NULL : !*shown, "%s gave\n%s", text, shown);
}

Test(lsp_features, hover_gives_types_and_meanings) {
  expect_hover("rewrite { a: `{d} = COPY _` if ^d.dead => erase }", "\nd: operand\n");
  expect_hover("def f(i: inst) = i.us^es",
               "inst.uses: operand*\n```\n`uses`, `defs`: The registers that it reads");
  expect_hover("def f(r: reg) = r.us^es", "reg.uses: operand*\n```\n`uses`, `defs`: Of a virtual register");
  expect_hover("def f(s: subreg) = s.comp^ose(sub0)", "subreg.compose(subreg): subreg");
  expect_hover("def f(i: inst) = i.bun^dle", "of its open bundle, or");
  expect_hover("def f(i: inst) = i.mayLo^ad", "inst.mayLoad: bool");
  expect_hover("def f(i: inst) = arg^max(u in i.uses: u.index)", "the least or the greatest");
  expect_hover("def ne^ar(b: block) = b.succs", "near(b: block): block*");
  expect_hover("so^lve {}", "least fixed point");
  expect_hover("let c = vgpr^_32", "class, 32 bits, vgpr");
  expect_hover("let r = ^$exec@", "$exec_lo: reg, 32 bits, sgpr; in wave64, exec");
  expect_hover("rewrite { a: `V_ADD_U32_e64 cla^mp: 0, ...` => keep }",
               "operand 3 of V_ADD_U32_e64, immediate");
  expect_hover("import mach^ine", "several passes need");
  expect_hover("# so^lve it", "");
  expect_hover("let x = ^ 1", "");
}

Test(lsp_features, hover_shows_a_declaration_with_its_comments) {
  expect_hover(
      "# Other\n\n# In bits.\ndef wid^th(o: operand) = o.class.bits",
      "width(o: operand): int\n```\n```mirflow\n# In bits.\ndef width(o: operand) = o.class.bits\n```");
  expect_hover("solve {\r\n  fact inst.x: set reg # ``` why\r\n  a: inst i => i.^x += i.result\r\n}",
               "inst.x: set reg\n```\n````mirflow\nfact inst.x: set reg # ``` why\n````");
}

Test(lsp_features, hover_on_an_opcode_is_what_describe_prints) {
  expect_hover("rewrite { a: `_ = V_ADD_U3^2_e64 ...` => keep }",
               output_of("mirflow -describe V_ADD_U32_e64"));
  expect_hover("let x = S_AND_^B@", output_of("mirflow -describe S_AND_B32"));
  expect_hover("let x = S_AND_^B@", output_of("mirflow -describe S_AND_B64"));
}

Test(lsp_features, hover_works_in_unfinished_text) {
  expect_hover("rewrite {\n  a: block b if any(i in b.insts: ^i.VALU and", "\ni: inst\n");
  expect_hover("rewrite {\n  a: inst i if i.rea^ds(\n  b: inst => keep\n}", "inst.reads(reg): bool");
  expect_hover("rewrite {\n  a: `{^d} = COPY {", "\nd: operand\n");
  expect_hover("def mine(i: inst) = 1\nrewrite { a: inst i if && mi^ne(", "mine(i: inst): int");
}

static void expect_definition(const char *text, const char *uri, const char *range) {
  json_t *location = answer_at_caret("definition", text);
  cr_expect_str_eq(text_at(location, "uri"), uri, "%s", text);
  cr_expect_str_eq(range_at(location, "range"), range, "%s", text);
}

Test(lsp_features, definition_follows_scopes_overloads_and_imports) {
  write_file("b.spec", "import c\n");
  write_file("c.spec", "def size(b: block) = 1\ndef size(i: inst) = 2\n");
  expect_definition("import b\ndef f(i: inst) = i.si^ze", uri_of("c.spec"), "1:4-1:8");
  expect_definition("import b\ndef f(i: inst) = 1 + (size^(i.block", uri_of("c.spec"), "0:4-0:8");
  expect_definition("import ^b", uri_of("b.spec"), "0:0-0:0");
  expect_definition("def f(i: inst) = any(i in i.readers: ^i.VALU)", uri_of("a.spec"), "0:21-0:22");
  expect_definition("def f(i: inst) = (i.la^ter\n  and\nfact inst.later: bool", uri_of("a.spec"),
                    "2:10-2:15");
  expect_definition("repeat { rewrite { go: inst => erase } } while g^o", uri_of("a.spec"), "0:19-0:21");
  expect_part(text_at(answer_at_caret("definition", "import machine\nlet c = lane_^mask"), "uri"),
              "/specs/machine.spec");
  cr_expect(json_is_null(answer_at_caret("definition", "let c = func.ent^ry")));
}

// The server reads the tables of the manual, so a change of their layout must not hide a row from it.
Test(lsp_features, the_manual_explains_each_built_in_name) {
  mf_manual manual = mf_index_manual(fixture_arena());
  mf_builtin_names builtins = mf_list_builtins(fixture_arena());
  MF_EACH_ITEM (builtin, builtins)
    cr_expect(mf_describe_builtin(fixture_arena(), &manual, *builtin).meaning, "%s",
              mf_describe_builtin(fixture_arena(), &manual, *builtin).detail);
}

// The checker knows the special forms by names of its own.
Test(lsp_features, every_special_form_that_is_offered_exists) {
  mf_builtin_names builtins = mf_list_builtins(fixture_arena());
  MF_EACH_ITEM (builtin, builtins) {
    const mf_operation_type *parameters = builtin->signature->parameters;
    if (builtin->signature->id)
      continue;
    const char *arguments = parameters[0].base == MF_TYPE_INST ? "i" : parameters[1].exists ? "1, 2" : "1";
    write_file("t.spec", mf_format(fixture_arena(), "state s: max 0..1\ndef f(i: inst) = %.*s(%s)",
                                   MF_TEXT_ARGS(builtin->name), parameters[0].exists ? arguments : "s"));
    const char *errors = shell("mirflow -check-spec t.spec").errors;
    cr_expect(!strstr(errors, "there is no"), "%s", errors);
  }
}
