// The promises of docs/language.md that a rewrite must keep, each through a small spec.
#include "tests/harness/shell.h"
#include "verify/verify.h"

TestSuite(promises, .init = fixture_set_up, .fini = fixture_tear_down);

typedef struct {
  const char *spec, *body;
  mf_function *f;
} trial;

static void run_trial(void *data) {
  trial *t = data;
  t->f = function_from_body(
      "gfx900", mf_format(fixture_arena(), "bb.0:\n  liveins: $sgpr0_sgpr1, $vgpr0\n%s", t->body));
  run_spec_text(t->spec, t->f);
  mf_verify(t->f);
}

static const char *rewritten(const char *spec, const char *body) {
  trial t = {spec, body, NULL};
  expect_success(run_trial, &t);
  return body_of(t.f);
}

static void expect_unchanged(const char *spec, const char *body) {
  cr_assert_str_eq(rewritten(spec, body), rewritten("", body));
}

// 1. A spec that compiles, ends.

Test(promises, a_rewrite_never_visits_its_own_output) {
  expect_part(rewritten("rewrite { more: `S_NOP {n}` as i => after i `S_NOP {n.imm + 1}` }",
                        "  S_NOP 0\n  S_ENDPGM 0\n"),
              "  S_NOP 0\n  S_NOP 1\n  S_ENDPGM 0\n");
}

Test(promises, an_instruction_that_moves_ahead_is_visited_once) {
  expect_part(rewritten("rewrite { sink: `S_NOP _` as i => move i to i.block.before_terminators }",
                        "  S_NOP 0\n  S_NOP 1\n  S_SLEEP 2\n  S_ENDPGM 0\n"),
              "  S_SLEEP 2\n  S_NOP 0\n  S_NOP 1\n  S_ENDPGM 0\n");
}

Test(promises, counting_round_a_loop_ends_in_many) {
  rewritten("solve { fact block.laps: set int  start: func => func.entry.laps += 0\n"
            "        fact block.steps: flat int  first: func => func.entry.steps += 0\n"
            "        onward: block b => b.succs.steps += b.steps + 1, b.succs.laps += b.laps | b.steps }\n"
            "report warning block b if b.steps is many and b.laps is many: \"unbounded\"",
            "bb.1:\n  S_BRANCH %bb.1\n");
  expect_part(take_diagnostics(), "unbounded");
}

Test(promises, a_repeat_ends_when_its_clause_changes_nothing) {
  expect_part(
      rewritten("repeat { rewrite { unread: `{r} = COPY _` if not any(r.reg.uses) => erase } } while unread\n"
                "repeat { rewrite { flag: operand o if o.def => set o.dead } } while flag",
                "  %0:vgpr_32 = COPY $vgpr0\n  %1:vgpr_32 = COPY %0\n  %2:vgpr_32 = COPY %1\n"
                "  %3:sreg_32 = S_MOV_B32 0\n  S_ENDPGM 0\n"),
      "$vgpr0\n  dead %3:sreg_32 = S_MOV_B32 0\n");
}

// 3. Debug instructions are invisible.

Test(promises, debug_instructions_are_not_seen_and_follow_renames) {
  expect_part(rewritten("rewrite { forward: `{to} = COPY {from}` as i\n"
                        "  if from.reg.virtual and count(to.reg.uses) == 1 and i.next is S_ENDPGM => replace "
                        "to by from, erase }",
                        "  %0:vgpr_32 = COPY $vgpr0\n  %1:vgpr_32 = COPY %0\n  DBG_VALUE %1, $noreg\n  "
                        "S_ENDPGM 0, implicit %1\n"),
              "  DBG_VALUE %0, $noreg\n  S_ENDPGM 0, implicit %0\n");
}

// 4. The engine keeps derived information true.

Test(promises, an_inserted_branch_splits_its_block) {
  const char *body = rewritten("rewrite { skip: `S_NOP 0` => `S_CBRANCH_EXECZ {func.last}` }",
                               "  S_NOP 0\n  S_NOP 1, implicit $vgpr0\nbb.1:\n  S_ENDPGM 0\n");
  expect_part(
      body,
      "  S_CBRANCH_EXECZ %bb.1, implicit $exec\nbb.2:\n  liveins: $vgpr0\n  S_NOP 1, implicit $vgpr0\n");
}

Test(promises, a_later_read_takes_the_kill_away_and_narrows_the_class) {
  const char *body =
      rewritten("rewrite { again: `S_NOP 0, ...` as i\n"
                "  => after i `{_v: vgpr_32} = V_CNDMASK_B32_e64 0, 0, 0, 1, {i.operand(1)}` }",
                "  %0:sreg_64 = COPY $sgpr0_sgpr1\n  S_NOP 0, implicit killed %0\n  S_ENDPGM 0\n");
  expect_part(body, "  %0:sreg_64_xexec = COPY $sgpr0_sgpr1\n  S_NOP 0, implicit %0\n");
  expect_part(body, "V_CNDMASK_B32_e64 0, 0, 0, 1, killed %0, implicit $exec\n");
}

// 5. A rewrite cannot read a stale value.

static const char fold_not[] = "rewrite { andn2: `{r} = S_AND_B@ {kept}, {inverted}`\n"
                               "  with `{inverted} = S_NOT_B@ {mask}` as inversion\n"
                               "  => `{r} = S_ANDN2_B@ {kept}, {mask}`, erase_if_unused(inversion) }";

#define NOT_THEN_AND(between)                                                                                \
  "  %0:sreg_64 = S_NOT_B64 $sgpr0_sgpr1, implicit-def dead $scc\n" between                                  \
  "  %1:sreg_64 = S_AND_B64 %0, 7, implicit-def dead $scc\n  S_ENDPGM 0, implicit %1\n"

Test(promises, a_fold_takes_its_operands_either_way_round) {
  expect_part(rewritten(fold_not, NOT_THEN_AND("")),
              "$vgpr0\n  %1:sreg_64 = S_ANDN2_B64 7, $sgpr0_sgpr1, implicit-def");
}

Test(promises, a_register_that_changes_on_the_way_refuses_the_fold) {
  expect_unchanged(fold_not, NOT_THEN_AND("  $sgpr1 = S_MOV_B32 0\n"));
}

Test(promises, so_does_one_that_is_reached_through_its_name) {
  const char *body = "  %0:sreg_32 = COPY $sgpr0\n  $sgpr0 = S_MOV_B32 0\n  S_NOP 0, implicit %0\n  S_ENDPGM "
                     "0, implicit $sgpr0\n";
  expect_unchanged("rewrite { a: `S_NOP 0` as i with `_ = COPY {x}` at i.prev.prev => `$m0 = COPY {x.reg}` }",
                   body);
  expect_unchanged(
      "rewrite { a: `S_NOP 0` as i with `_ = COPY {x}` at i.prev.prev let r = x.reg => `$m0 = COPY {r}` }",
      body);
  expect_unchanged("action load(r: reg) { `$m0 = COPY {r}` }\n"
                   "rewrite { a: `S_NOP 0` as i with `_ = COPY {x}` at i.prev.prev => load(x.reg) }",
                   body);
}

Test(promises, a_lane_mask_is_not_trusted_across_a_write_of_exec) {
  expect_unchanged(
      "rewrite { all: `{r} = COPY {test}` with `{test} = V_CMP_EQ_U32_e64 {x}, {x}` => `{r} = COPY $exec` }",
      "  %0:sreg_64 = V_CMP_EQ_U32_e64 $vgpr0, $vgpr0, implicit $exec\n  $exec = S_MOV_B64 1\n"
      "  %1:sreg_64 = COPY %0\n  S_ENDPGM 0, implicit %1\n");
}

Test(promises, a_refused_clause_changes_nothing_and_the_next_is_tried) {
  expect_part(rewritten("rewrite { drop: `_ = COPY _` as i if i.next => before i `S_NOP 1`, erase\n"
                        "          mark: `_ = COPY _` as i => after i `S_NOP 2` }",
                        "  %0:vgpr_32 = COPY $vgpr0\n  S_ENDPGM 0, implicit %0\n"),
              "$vgpr0\n  %0:vgpr_32 = COPY $vgpr0\n  S_NOP 2\n");
}

Test(promises, a_live_scc_is_saved_and_a_live_vcc_refuses) {
  const char *body =
      "  %0:sreg_32 = COPY $sgpr0\n  S_CMP_EQ_U32 %0, 0, implicit-def $scc\n  $vcc = S_MOV_B64 0\n  S_NOP 0\n"
      "  S_ENDPGM 0, implicit $scc, implicit $vcc\n";
  expect_part(rewritten("rewrite { a: `S_NOP 0` => `$m0 = S_NOT_B32 0` }", body), "$scc = COPY ");
  expect_unchanged("rewrite { a: `S_NOP 0` => `V_CMP_EQ_U32_e32 0, $vgpr0` }", body);
}

Test(promises, a_refusal_of_a_must_clause_is_an_error) {
  trial t = {"rewrite { must gone: `_ = COPY _` => erase }",
             "  %0:vgpr_32 = COPY $vgpr0\n  S_ENDPGM 0, implicit %0\n", NULL};
  expect_part(errors_of(run_trial, &t), "'gone' must apply here, and cannot: ");
  t.spec = "rewrite { must hole: `{r} = COPY _` as i => `{r} = COPY {i.prev.result}` }";
  expect_part(errors_of(run_trial, &t), "'{i.prev.result}' is none");
}

// 7. Every result has a reason.

Test(promises, a_report_points_at_where_its_fact_began) {
  rewritten("solve { fact inst.drowsy: bool\n"
            "  start:  `S_SLEEP _` as i => i.following.drowsy += true\n"
            "  onward: inst i => i.following.drowsy += i.drowsy }\n"
            "report warning `S_ENDPGM _` as i if i.drowsy: \"late\"",
            "  S_SLEEP 1\n  S_NOP 0\nbb.1:\nbb.2:\n  S_ENDPGM 0\n");
  expect_part(take_diagnostics(), "note: 'drowsy' comes from here, by the rule 'start'\n    S_SLEEP 1\n");
}

// 5, again: no illegal instruction.

static const char offer_constants[] =
    "rewrite { offer: operand u if u.use\n"
    "  with `_ = S_MOV_B32 | S_MOV_B64 {n}` at u.definition.inst => set u = n }";

Test(promises, a_constant_goes_only_where_it_is_legal) {
  expect_part(rewritten(offer_constants, "  %0:sreg_32 = S_MOV_B32 1000\n  %1:sreg_32 = S_MOV_B32 2000\n"
                                         "  %2:sreg_32 = S_MUL_I32 %0, %1\n  %3:vgpr_32 = COPY %0\n"
                                         "  %4:vgpr_32 = V_AND_B32_e64 %0, %3, implicit $exec\n"
                                         "  %5:vgpr_32 = V_AND_B32_e32 %0, %3, implicit $exec\n"
                                         "bb.1:\n  %6:sreg_32 = PHI %0, %bb.0\n  S_ENDPGM 0\n"),
              "  %2:sreg_32 = S_MUL_I32 1000, %1\n  %3:vgpr_32 = COPY %0\n"
              "  %4:vgpr_32 = V_AND_B32_e64 %0, %3, implicit $exec\n"
              "  %5:vgpr_32 = V_AND_B32_e32 1000, %3, implicit $exec\nbb.1:\n  %6:sreg_32 = PHI %0, %bb.0\n");
}

Test(promises, a_literal_holds_the_whole_number) {
  expect_unchanged(offer_constants, "  %0:sreg_64 = S_MOV_B64 -1000\n"
                                    "  %1:sreg_64 = S_NOT_B64 %0, implicit-def $scc\n  S_ENDPGM 0\n");
  expect_unchanged("rewrite { a: `{d} = S_MOV_B32 0` => `{d} = S_MOV_B32 0x100000000` }",
                   "  %0:sreg_32 = S_MOV_B32 0\n  S_ENDPGM 0\n");
}

Test(promises, an_illegal_instruction_is_refused) {
  const char *body = "  %0:sreg_32 = S_MOV_B32 0\n  %1:sreg_32 = S_MOV_B32 1\n  %2:vgpr_32 = COPY $vgpr0\n"
                     "  %3:vgpr_32 = V_AND_B32_e64 %0, %2, implicit $exec\n  S_ENDPGM 0\n";
  expect_unchanged("rewrite { bus: `{d} = V_AND_B32_e64 {a}, _` if a.class is sreg_32\n"
                   "  => `{d} = V_AND_B32_e64 {a}, {func.entry.first.next.result}` }",
                   body);
  expect_unchanged("rewrite { gfx1150: `{d} = S_MOV_B32 {n}` => `{d} = S_MUL_F32 {n}, 1` }", body);
  expect_unchanged("rewrite { bank: reg r if r.class is sreg_32 => set r.class = vgpr_32 }", body);
  expect_unchanged("rewrite { whole: operand o if o.def => set o.undef }", body);
  expect_unchanged("rewrite { sink: `_ = S_MOV_B32 1` as i => move i to i.block.end }", body);
}

Test(promises, a_physical_register_stays_in_its_block_while_there_are_phis) {
  expect_unchanged("rewrite { a: `{to} = COPY {from}` => replace to by from, erase }",
                   "  %0:vgpr_32 = COPY $vgpr0\n  %1:sreg_32 = S_MOV_B32 0\n"
                   "bb.1:\n  %2:sreg_32 = PHI %1, %bb.0\n  S_ENDPGM 0, implicit %0\n");
}

Test(promises, a_store_does_not_inherit_what_a_load_says) {
  expect_part(
      rewritten("rewrite { a: `_ = DS_READ_B32_gfx9 {at}, ...` => `DS_WRITE_B32_gfx9 {at}, {at}, 0, 0` }",
                "  %0:vgpr_32 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec :: (load (s32), addrspace 3)\n"
                "  S_ENDPGM 0\n"),
      "DS_WRITE_B32_gfx9 $vgpr0, $vgpr0, 0, 0, implicit $exec\n");
}
