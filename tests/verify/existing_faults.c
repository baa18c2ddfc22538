// An edit of an instruction that is at fault already may keep that fault, and add no other.
#include "tests/harness/shell.h"

TestSuite(existing_faults, .init = fixture_set_up, .fini = fixture_tear_down);

typedef struct {
  const char *clause, *inst;
  bool is_made;
} trial;

static void run_trial(void *data) {
  const trial *t = data;
  const char *spec = mf_format(fixture_arena(), "rewrite { c: %s }", t->clause);
  mf_function *f = function_from_body(
      "gfx900",
      mf_format(fixture_arena(), "bb.0:\n  %%b:vreg_1 = IMPLICIT_DEF\n  %s, implicit $exec\n", t->inst));
  const char *before = body_of(f);
  run_spec_text(spec, f);
  cr_expect_eq(strcmp(before, body_of(f)) != 0, t->is_made, "%s\ngave\n%s", t->clause, body_of(f));
}

Test(existing_faults, excuse_only_a_fault_of_the_same_kind) {
#define CROWDED "%d:vgpr_32 = V_AND_B32_e64 undef $sgpr0, undef $sgpr1"
#define FROM_AND "`{d} = V_AND_B32_e64 {a}, {b}` => "
#define MISSING "%d:vgpr_32 = V_XOR3_B32_e64 1, 2, 3"
#define HIGH "%d:vgpr_32 = DS_READ_B32_gfx9 undef $vgpr0, -4, 0"
#define SELECT "%d:vgpr_32 = V_CNDMASK_B32_e64 0, 7, 0, 1, %b"
  static trial trials[] = {
      {FROM_AND "`{d} = V_OR_B32_e64 {a}, {b}`", CROWDED, true},
      {FROM_AND "`{d} = V_XOR3_B32_e64 {a}, {b}, 0`", CROWDED, false},
      {FROM_AND "`{d} = V_OR3_B32_e64 {a}, {b}, 1000`", CROWDED, false},
      {"operand o if o.imm == 1 => set o = 4", MISSING, true},
      {"inst i if i is V_XOR3_B32_e64 => set i.opcode = V_MAXMIN_U32_e64", MISSING, false},
      {"`{d} = DS_READ_B32_gfx9 {a}, {at}, 0` => `{d} = DS_READ_U16_gfx9 {a}, {at}, 0`", HIGH, true},
      {"operand o if o.imm == -4 => set o = -8", HIGH, false},
      // The boolean will be in SGPRs, and take the one place on the constant bus.
      {"operand o if o.imm == 7 => set o = 8", SELECT, true},
      {"operand o if o.imm == 7 => set o = 1000", SELECT, false},
  };
  for (size_t at = 0; at < MF_COUNT(trials); at++)
    expect_success(run_trial, &trials[at]);
}
