// Specs that must not compile. In each, `^` stands before the place that the error must point at.
#include "spec/compile.h"
#include "support/file.h"
#include "tests/harness/shell.h"

TestSuite(mistakes, .init = fixture_set_up, .fini = fixture_tear_down);

typedef struct {
  const char *spec, *message;
} mistake;

static void compile(void *data) { mf_compile_spec(fixture_arena(), data, (mf_importer){0}); }

static const char *errors_in(const char *text) {
  mf_source source = *mf_source_of(fixture_arena(), "t.spec", mf_text_of(text));
  return errors_of(compile, &source);
}

static void expect_mistakes(const mistake *mistakes, size_t count) {
  for (const mistake *m = mistakes; m < mistakes + count; m++) {
    int column = (int)strcspn(m->spec, "^");
    const char *errors =
        errors_in(mf_format(fixture_arena(), "%.*s%s", column, m->spec, m->spec + column + 1));
    const char *place = mf_format(fixture_arena(), "t.spec:1:%d: error: ", column + 1);
    cr_expect(mf_text_starts(mf_text_of(errors), place) && strstr(errors, m->message), "%s\ngave\n%s",
              m->spec, errors);
  }
}

#define EXPECT_MISTAKES(...)                                                                                 \
  expect_mistakes((const mistake[]){__VA_ARGS__}, MF_COUNT(((const mistake[]){__VA_ARGS__})))

Test(mistakes, of_operands_by_name) {
  EXPECT_MISTAKES({"rewrite { a: `V_NOT_B32_e32 ^src1: 1, ...` => erase }", "has no operand 'src1'"},
                  {"rewrite { a: `{_op} ^clmap: 1, ...` => erase }", "'clamp'"},
                  {"rewrite { a: `{_op} src0: 1, ^src0: 2, ...` => erase }", "named twice"},
                  {"rewrite { a: `{_op} ^1, src1: 2, ...` => erase }", "needs one too"},
                  {"rewrite { a: `^{_op} src0: 1` => erase }", "ends in '...'"},
                  {"rewrite { a: `{_op} ^...{func}` => erase }", "only a template"},
                  {"rewrite { a: inst i => `COPY ^src0: {i.uses}, ...{i}` }", "src0"});
}

Test(mistakes, a_comment_does_not_swallow_lines_that_end_in_a_carriage_return) {
  expect_part(errors_in("pass p\r# Erases all.\rrewrite { a: inst => erase }\r"), "carriage return alone");
}

// The search for what was meant goes through all opcodes, which would take minutes for each use of these
// defs.
Test(mistakes, an_unknown_name_is_looked_up_once_however_often_its_def_is_used) {
  mf_buffer spec = {.arena = fixture_arena()};
  mf_put(&spec, "def d0 = V_ADD_U32_e46\n");
  for (int n = 1; n < 16; n++)
    mf_putf(&spec, "def d%d = d%d or d%d\n", n, n - 1, n - 1);
  const char *errors = errors_in(mf_format(fixture_arena(), "%slet x = d15", mf_buffer_string(&spec)));
  expect_part(errors, "did you mean 'V_ADD_U32_e64'?");
  cr_expect_null(strstr(strstr(errors, "error:") + 1, "error:"), "%s", errors);
}

Test(mistakes, of_syntax) {
  EXPECT_MISTAKES(
      {"def x = 1 ^&& 2", "write 'and'"}, {"^// a comment", "a comment starts with '#'"},
      {"def x = ^\"open", "does not end on its line"}, {"def x = ^12ab", "this is no number"},
      {"def x = ^99999999999999999999", "does not fit in 64 bits"},
      {"rewrite { a: ^`S_NOP 0 => erase }", "is not closed"},
      {"rewrite { a: `^%1 = COPY _` => erase }", "by a variable"}, {"rewrite { a: inst i ^erase }", "'=>'"},
      {"rewrite { a: inst i => ^}", "expected an action"},
      {"rewrite { ^inst i => erase }", "the name of a rule"},
      {"table t { 1 => 2 ^def x = 1", "expected '}' or ','"}, {"import ^\"machine.spec\"", "without quotes"},
      {"def x = ^\xe2\x80\x9c", "outside ASCII"}, {"^}", "a declaration or a step"});
}

Test(mistakes, a_template_names_no_encoding) {
  EXPECT_MISTAKES({"rewrite { a: `{d} = COPY {s}` => `{d} = ^V_ADD_NC_U32_e64_gfx12 {s}, 0, 0` }",
                   "write 'V_ADD_U32_e64'"},
                  {"rewrite { a: `S_NOP _` => `^S_WAITCNT_vi 0` }", "write 'S_WAITCNT'"},
                  {"rewrite { a: `S_NOP _` => `^V_MOV_B32_dpp8_gfx10 0` }", "only the assembler uses"});
}

Test(mistakes, unknown_names_get_a_likely_fix) {
  EXPECT_MISTAKES(
      {"rewrite { a: `^S_NOPE 0` => erase }", "no opcode 'S_NOPE'; did you mean 'S_NOP'?"},
      {"def f(i: inst) = i is ^COPPY", "did you mean 'COPY'?"},
      {"def f(b: block) = any(b.^sucs)", "did you mean 'succs'?"},
      {"def f(i: inst) = i.^mayload", "did you mean 'mayLoad'?"},
      {"def f(i: inst) = any(i.^succs)", "that is asked of block"},
      {"def f(i: ^instr) = i", "did you mean 'inst'?"}, {"def r = ^$exce", "did you mean 'exec'?"},
      {"def f = feature(\"^wavefrontsize33\")", "did you mean 'wavefrontsize32'?"},
      {"import ^nowhere", "there is no nowhere.spec"}, {"def x = 1 def ^x = 2", "declared twice"});
}

Test(mistakes, of_operands) {
  EXPECT_MISTAKES(
      {"rewrite { a: `^_ = S_AND_B@ _` => erase }", "has 2 source operands (src0, src1), but this has 1"},
      {"rewrite { a: `^S_MOV_B32 _` => erase }", "has 1 result (sdst), but this has 0"},
      {"rewrite { a: inst i => `S_NOP ^$vcc` }", "is an immediate"},
      {"rewrite { a: inst i => `^1 = S_MOV_B32 0` }", "is a register"},
      {"rewrite { a: inst i => `$m0 = S_MOV_B32 ^_` }", "must say what each operand is"},
      {"rewrite { a: inst i => `$m0 = S_MOV_B32 ^{i}` }", "this is inst, where value is needed"},
      {"rewrite { a: inst i ^with `_ = COPY _` => erase }", "nothing to follow"});
}

Test(mistakes, unused_variables) {
  EXPECT_MISTAKES({"rewrite { a: `S_NOP {^count}` => erase }", "nothing uses 'count'"},
                  {"rewrite { a: `S_NOP _` as ^i => erase }", "nothing uses 'i'"},
                  {"def f(^i: inst) = true", "nothing uses 'i'"},
                  {"def f(b: block) = any(^s in b.succs: b.reachable)", "nothing uses 's'"});
}

#define SOLVE(rule)                                                                                          \
  "flags F { a, b } solve { fact inst.x: bool fact inst.f: F fact inst.n: flat int r: inst i " rule " }"

Test(mistakes, rules_that_are_not_monotone) {
  EXPECT_MISTAKES(
      {SOLVE("if ^not i.x => i.next.x += true"), "'x' is still growing, so it cannot be read under 'not'"},
      {SOLVE("if ^i.f == a => i.x += true"), "in a comparison"},
      {SOLVE("=> i.f += ^a - i.f"), "on the right of '-'"},
      {SOLVE("=> i.f += if ^i.x then a else b"), "an 'if' that has an 'else'"},
      {SOLVE("if ^a has i.f => i.x += true"), "after 'has'"},
      {SOLVE("if ^i.n > 1 => i.x += true"), "as a single value"},
      {SOLVE("if ^count(j in i.inputs if j.x) > 1 => i.x += true"), "in 'count'"},
      {SOLVE("if ^first(j in i.inputs if j.x) => i.x += true"), "in 'first' or 'last'"},
      {SOLVE("if ^all(j in i.inputs if j.x: j.VALU) => i.x += true"), "in the filter of 'all'"},
      {SOLVE("let y = i.x if ^not y => i.x += true"), "under 'not'"},
      {"def calm(i: inst) = ^not i.x " SOLVE("if calm(i) => i.x += true"), "under 'not'"});
}

Test(mistakes, of_facts) {
  EXPECT_MISTAKES({"solve { fact inst.n: ^int }", "'flat int' or 'set int'"},
                  {"solve { fact inst.x: bool } solve { r: inst i => i.^x += true }",
                   "only to the facts of its own solve"},
                  {"solve { r: inst i => i.^next += true }", "'next' is no fact"},
                  {SOLVE("=> i.f += ^1"), "this is int, where F is needed"},
                  {SOLVE("if ^i.inputs => i.x += true"), "use any, all, count, first or only"},
                  {SOLVE("if ^i.src0.imm => i.x += true"), "an integer is no condition"});
}

Test(mistakes, shadowed_clauses) {
  EXPECT_MISTAKES(
      {"rewrite { a: `S_NOP _` => erase ^b: `S_NOP 1` => keep }", "put this one first"},
      {"rewrite { a: inst i => keep ^b: `S_NOP 1` => erase }", "put this one first"},
      {"rewrite { a: `S_NOP | S_SLEEP 1` => keep ^b: `S_SLEEP 1` => erase }", "put this one first"},
      {"rewrite { a: `S_NOP 0` => erase ^a: `S_NOP 1` => keep }", "has this name"});
}

Test(mistakes, what_might_never_end) {
  EXPECT_MISTAKES(
      {"def f(i: inst) = i.VALU or ^f(i.next)", "'f' uses itself"},
      {"action a() { b() } action b() { ^a() }", "'a' uses itself"},
      {"rules r { a: inst i => then ^r(i) }", "declared earlier"},
      {"repeat { rewrite { a: inst i => ^after i `S_NOP 0` } } while a", "may only erase and turn flags on"},
      {"repeat { rewrite { a: operand o => ^set o.dead = false } } while a",
       "may only erase and turn flags on"},
      {"repeat { rewrite { a: inst i => erase } } while ^b", "no clause inside this 'repeat'"},
      {SOLVE("if ^new_reg(vgpr_32) => i.x += true"), "changes the function"});
}

Test(mistakes, a_spec_past_the_limits_is_refused) {
  mf_buffer doubling = {.arena = fixture_arena()};
  mf_put(&doubling, "def d0(n: int) = n + 1\n");
  for (int n = 1; n < 40; n++)
    mf_putf(&doubling, "def d%d(n: int) = d%d(n) + d%d(n)\n", n, n - 1, n - 1);
  expect_part(errors_in(mf_buffer_string(&doubling)), "operations");

  mf_buffer applying = {.arena = fixture_arena()};
  mf_put(&applying, "rules r0 { a: inst i => keep }\n");
  for (int n = 1; n < 40; n++)
    mf_putf(&applying, "rules r%d { a: inst i => then r%d(i), then r%d(i) }\n", n, n - 1, n - 1);
  expect_part(errors_in(mf_buffer_string(&applying)), "with the rules of each 'then' written out");

  const char *const repeated[] = {"not ", "true and "};
  for (size_t kind = 0; kind < MF_COUNT(repeated); kind++) {
    mf_buffer deep = {.arena = fixture_arena()};
    mf_put(&deep, "def x = ");
    for (int n = 0; n < 100000; n++)
      mf_put(&deep, repeated[kind]);
    mf_put(&deep, "true");
    expect_part(errors_in(mf_buffer_string(&deep)), "nested");
  }
}

Test(mistakes, that_come_from_habit) {
  EXPECT_MISTAKES({"rewrite { ^inst i => erase }", "starts with 'name:'"},
                  {"rewrite { a: inst i if i.opcode ^= COPY => erase }", "write '=='"},
                  {"solve { fact block.n: bool  a: block b => b.n ^= true }", "only adds to a fact"},
                  {"rewrite { a: `{d} = COPY _` => `{d} = COPY ^{t: sreg_32}` }", "holds nothing yet"},
                  {"def f(i: inst) = i.operands^[0]", "i.operand(0)"},
                  {"rewrite { a: `_ = S_MOV_B32 ^1.0` => erase }", "0x3f800000"},
                  {"rewrite { a: `S_NOP 0` => `S_NOP 1^; S_NOP 2` }", "a line of its own"},
                  {"rewrite { a: `{d}^:vgpr_32 = COPY _` => erase }", "x.class is"},
                  {"rewrite { a: `_ = ^V_ADD_F32 ...` => erase }", "did you mean 'V_ADD_F32_e64'"});
}
