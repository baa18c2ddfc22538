// The analyses of values against naive searches, on random functions that are edited between the questions.
#include "analysis/values.h"

#include "analysis/cfg.h"
#include "analysis/graph.h"
#include "analysis/liveness.h"
#include "analysis/reaching.h"
#include "support/bitset.h"
#include "tests/analysis/naive.h"
#include "tests/analysis/random_function.h"
#include "tests/harness/fixture.h"

TestSuite(values, .init = fixture_set_up, .fini = fixture_tear_down);

static const mf_place nowhere = {0};

// `is_right` is asked after each edit.
static void try_while_editing(unsigned seeds, unsigned edits,
                              bool (*is_right)(mf_function *f, random_source *random)) {
  for (uint64_t seed = 0; seed < seeds; seed++) {
    random_source random = {seed};
    mf_function *f = random_function(&random);
    unsigned done = 0;
    for (; done < edits && is_right(f, &random) && is_right(f, &random); done++)
      edit_at_random(f, &random);
    cr_assert_eq(done, edits, "seed %lu is wrong after %u edits", seed, done);
    fixture_tear_down();
    fixture_set_up();
  }
}

static bool same_ids(const mf_ids *a, const mf_ids *b) {
  return a->count == b->count && (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

static bool is_liveness_right(mf_function *f, random_source *random) {
  mf_value value = random_value(f, random);
  mf_place place = random_place(f, random);
  return mf_is_live(f, value, place) == (naive_find_readers(f, value, place).count > 0);
}

Test(values, liveness_follows_edits) { try_while_editing(100, 400, is_liveness_right); }

static bool is_sole_definition_right(mf_function *f, random_source *random) {
  mf_value value = random_value(f, random);
  mf_place place = random_place(f, random);
  if (!mf_is_reachable(f, place.block))
    return true;
  naive_inputs inputs = naive_find_inputs(f, value, place, nowhere, true);
  mf_operand def = mf_sole_definition(f, value, place);
  if (inputs.defs.count == 1 && !inputs.from_outside)
    return def == inputs.defs.items[0];
  // Of several writes by one instruction, any may stand for it.
  MF_EACH_ITEM (input, inputs.defs)
    if (def && mf_operand_at(f, *input)->inst != mf_operand_at(f, def)->inst)
      return false;
  return !def || !inputs.from_outside;
}

Test(values, sole_definitions_follow_edits) { try_while_editing(100, 300, is_sole_definition_right); }

static bool is_sameness_right(mf_function *f, random_source *random) {
  mf_value value = random_value(f, random);
  mf_place a = random_place(f, random);
  mf_place b = random_place(f, random);
  if (!mf_is_reachable(f, b.block) || !mf_place_dominates(f, a, b))
    return true;
  bool is_same = !naive_find_inputs(f, value, b, a, true).passes_write;
  return mf_holds_same_value(f, value, a, b) == is_same && mf_holds_same_value(f, value, b, a) == is_same;
}

Test(values, sameness_follows_edits) { try_while_editing(100, 300, is_sameness_right); }

static bool are_links_right(mf_function *f, random_source *random) {
  mf_inst inst = random_place(f, random).before;
  MF_EACH_OPERAND (operand, f, inst) {
    mf_value value = *mf_value_of(f, operand);
    mf_ids expected = {0};
    mf_ids found = {0};
    if (mf_is_read(&value)) {
      expected = naive_find_inputs(f, value, mf_place_of(f, operand), nowhere, false).defs;
      mf_collect_inputs(f, operand, fixture_arena(), &found);
    } else if (mf_is_write(&value)) {
      expected = naive_find_readers(f, value, mf_after(f, inst));
      mf_collect_readers(f, operand, fixture_arena(), &found);
      if (mf_sole_reader(f, operand) != (expected.count == 1 ? expected.items[0] : 0))
        return false;
    }
    if (!same_ids(&expected, &found))
      return false;
  }
  return true;
}

Test(values, inputs_and_readers_follow_edits) { try_while_editing(100, 200, are_links_right); }

// A merge's inputs have lower numbers, so there is no cycle.
static mf_ids definitions_behind(const mf_reaching *graph, mf_operand use) {
  bool *is_reached = MF_NEW(fixture_arena(), bool, graph->node_count);
  mf_ids nodes = {0};
  mf_ids defs = {0};
  MF_PUSH(fixture_arena(), nodes, use);
  while (nodes.count) {
    uint32_t node = MF_POP(nodes);
    for (uint32_t at = graph->input_starts[node]; at < graph->input_starts[node + 1]; at++) {
      uint32_t input = graph->inputs[at];
      if (node >= graph->first_merge && input >= node)
        cr_assert_fail("merge %u has the later input %u", node, input);
      if (is_reached[input])
        continue;
      is_reached[input] = true;
      MF_PUSH(fixture_arena(), *(input < graph->first_merge ? &defs : &nodes), input);
    }
  }
  mf_sort_ids(&defs);
  return defs;
}

static bool is_read_linked(mf_function *f, mf_operand use, bool is_all_reachable) {
  const mf_reaching *graph = mf_reaching_definitions(f);
  naive_inputs expected = naive_find_inputs(f, *mf_value_of(f, use), mf_place_of(f, use), nowhere, false);
  mf_ids found = definitions_behind(graph, use);
  bool from_outside = mf_bit(graph->from_outside, use);
  return same_ids(&expected.defs, &found) &&
         (from_outside == expected.from_outside || (from_outside && !is_all_reachable));
}

static bool is_graph_right(mf_function *f, random_source *random) {
  bool is_all_reachable = mf_reverse_post_order(f)->count == f->blocks.count - 2;
  mf_block block = random_place(f, random).block;
  MF_EACH_INST (inst, f, block)
    MF_EACH_MEMBER (member, f, inst)
      MF_EACH_OPERAND (operand, f, member)
        if (mf_is_read(mf_value_of(f, operand)) && !is_read_linked(f, operand, is_all_reachable))
          return false;
  return true;
}

Test(values, the_graph_of_reaching_definitions_is_exact) { try_while_editing(150, 5, is_graph_right); }

static bool is_snapshot_right(mf_function *f, random_source *random) {
  const mf_liveness *liveness = mf_compute_liveness(f, fixture_arena());
  mf_value value = random_value(f, random);
  if (!mf_is_virtual(value.reg))
    return true;
  mf_lanes lanes = mf_lanes_of(f, &value);
  MF_EACH_BLOCK (block, f)
    if (!(mf_lanes_in(mf_live_at_start(liveness, block), value.reg) & lanes) !=
            !naive_find_readers(f, value, mf_block_start(f, block)).count ||
        !(mf_lanes_in(mf_live_at_end(liveness, block), value.reg) & lanes) !=
            !naive_find_readers(f, value, mf_block_end(block)).count)
      return false;
  return true;
}

Test(values, the_liveness_of_all_blocks_is_exact) { try_while_editing(150, 10, is_snapshot_right); }

Test(values, one_definition_must_dominate_the_place_and_cover_the_lanes) {
  mf_function *f = function_from_body("gfx900", "bb.0:\n"
                                                "  S_NOP 0\n"
                                                "  undef %0.sub0:vreg_64 = IMPLICIT_DEF\n"
                                                "  S_ENDPGM 0, implicit %0.sub0, implicit %0.sub1\n");
  mf_inst reader = nth_inst(f, 2);
  mf_operand def = mf_operand_of(f, nth_inst(f, 1), 0);
  mf_operand low = mf_operand_of(f, reader, 1);
  cr_assert_eq(mf_sole_definition(f, *mf_value_of(f, low), mf_before(f, reader)), def);
  cr_assert_eq(mf_sole_definition(f, *mf_value_of(f, low + 1), mf_before(f, reader)), 0);
  cr_assert_eq(mf_sole_definition(f, *mf_value_of(f, low), mf_before(f, nth_inst(f, 1))), 0);
  cr_assert_eq(mf_sole_reader(f, def), low);
}

Test(values, a_pinned_copy_and_a_call_leave_exec_as_it_is) {
  mf_function *f = function_from_body("gfx900", "bb.0:\n"
                                                "  %0:sreg_64 = COPY $exec, implicit-def $exec\n"
                                                "  $sgpr30_sgpr31 = SI_CALL %0, 0, csr_amdgpu\n"
                                                "  S_ENDPGM 0\n");
  mf_place start = mf_before(f, nth_inst(f, 0));
  mf_place end = mf_before(f, nth_inst(f, 2));
  cr_assert(mf_holds_same_value(f, mf_use(MF_REG_EXEC), start, end));
  cr_assert_not(mf_holds_same_value(f, mf_use(MF_REG_M0), start, end));
}
