// The typed tree keeps names and places, and the planner reads from it what the manual says it does.
#include "spec/plan/plan.h"
#include "support/file.h"
#include "tests/harness/fixture.h"

TestSuite(tree, .init = fixture_set_up, .fini = fixture_tear_down);

static mf_tree *checked(const char *text) {
  return mf_check_spec_for_editor(fixture_arena(), mf_source_of(fixture_arena(), "t.spec", mf_text_of(text)),
                                  (mf_importer){0});
}

// What the name at the start of `use` means is declared at the start of `declaration`, or is built in.
static void expect_meaning(const mf_tree *tree, const char *use, const char *declaration, mf_base_type type) {
  const mf_source *source = tree->sources.items[0];
  const char *text = source->text.start;
  const mf_reference *reference = mf_reference_at(tree, source, (uint32_t)(strstr(text, use) - text));
  cr_assert_not_null(reference, "%s", use);
  cr_expect_eq(reference->type.base, type, "%s", use);
  cr_expect_eq(reference->declared.source ? text + reference->declared.offset : NULL,
               declaration ? strstr(text, declaration) : NULL, "%s", use);
}

Test(tree, knows_each_name_even_beside_mistakes) {
  const mf_tree *tree = checked("fact inst.depth: int\n"
                                "def width(o: operand) = o.class.bits\n"
                                "rewrite { a: `{d} = COPY _` as i if i.nonsense and width(d) > 32\n"
                                "  => set i.depth = 1 }\n");
  cr_assert_eq(tree->mistakes, 1);
  expect_meaning(tree, "width(d)", "width(o", MF_TYPE_INT);
  expect_meaning(tree, "d) >", "d} =", MF_TYPE_OPERAND);
  expect_meaning(tree, "o.class", "o: operand", MF_TYPE_OPERAND);
  expect_meaning(tree, "class.bits", NULL, MF_TYPE_CLASS);
  expect_meaning(tree, "COPY", NULL, MF_TYPE_OPCODE);
  expect_meaning(tree, "depth = 1", "depth: int", MF_TYPE_INT);
}

static const mf_plan *plan_of(const char *rules) {
  mf_tree *tree =
      checked(mf_format(fixture_arena(), "solve { fact inst.x: bool  fact reg.y: bool  %s }", rules));
  cr_assert_eq(tree->mistakes, 0, "%s", take_diagnostics());
  return mf_plan_spec(tree);
}

static bool sweeps_backward(const char *rules) { return plan_of(rules)->tree->steps.items[0].is_backward; }

Test(tree, a_sweep_goes_the_way_that_facts_do) {
  cr_expect_not(sweeps_backward("a: inst i => i.following.x += i.x"));
  cr_expect_not(sweeps_backward("a: inst i => i.result.y += i.uses.reg.y"));
  cr_expect(sweeps_backward("a: inst i => i.inputs.x += i.x"));
  cr_expect(sweeps_backward("a: inst i if all(r in i.readers: r.x) => i.x += true"));
}

Test(tree, a_path_is_followed_backwards_only_where_that_is_linear) {
  cr_expect(plan_of("a: inst i => i.x += i.uses.reg.y")->facts[1].waker);
  cr_expect(plan_of("a: reg r => r.y += r.uses.inst.x")->facts[0].waker);
  cr_expect_not(plan_of("a: inst i => i.x += i.block.insts.x")->facts[0].waker);
  cr_expect_not(plan_of("a: inst i => i.x += i.inputs.x")->facts[0].waker);
}

Test(tree, a_rule_sleeps_until_its_anchor_has_a_fact_and_is_filtered_by_opcode) {
  const mf_plan *plan = plan_of("a: inst i if i.VALU => i.x += true  b: inst i => i.next.x += i.x");
  cr_expect_eq(plan->groups.items[0].starters, 1);
  cr_expect_eq(plan->groups.items[0].unfiltered, 2);
  cr_expect_eq(plan->facts[0].anchor_readers, 2);
}
