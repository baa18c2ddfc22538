#include "analysis/cfg.h"

#include "analysis/graph.h"
#include "tests/analysis/naive.h"
#include "tests/analysis/random_function.h"
#include "tests/harness/fixture.h"

TestSuite(cfg, .init = fixture_set_up, .fini = fixture_tear_down);

enum { SEEDS = 300, MOST_BLOCKS = 16 };

static mf_function *graph_for(uint64_t seed) {
  random_source random = {seed};
  return random_graph(&random, 1 + random_below(&random, MOST_BLOCKS));
}

static bool is_idom_right(mf_function *f, mf_block block) {
  mf_block parent = mf_immediate_dominator(f, block);
  if (!mf_is_reachable(f, block))
    return !parent;
  MF_EACH_BLOCK (other, f)
    if ((other != block && mf_dominates(f, other, block)) != (parent && mf_dominates(f, other, parent)))
      return false;
  return true;
}

Test(cfg, a_dominator_lies_on_every_path_from_the_entry) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    mf_function *f = graph_for(seed);
    unsigned wrong = 0;
    MF_EACH_BLOCK (a, f) {
      wrong += mf_is_reachable(f, a) != naive_reaches(f, f->first_block, a, 0) || !is_idom_right(f, a);
      MF_EACH_BLOCK (b, f)
        wrong += mf_dominates(f, a, b) == naive_reaches(f, f->first_block, b, a);
    }
    cr_assert_eq(wrong, 0, "seed %lu", seed);
  }
}

static bool reaches_exit(const mf_function *f, mf_block from, mf_block avoided) {
  MF_EACH_BLOCK (exit, f)
    if (!mf_block_at(f, exit)->succs.count && naive_reaches(f, from, exit, avoided))
      return true;
  return false;
}

Test(cfg, a_post_dominator_lies_on_every_path_to_an_exit) {
  unsigned tried = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    mf_function *f = graph_for(seed);
    bool always_ends = true;
    MF_EACH_BLOCK (block, f)
      always_ends &= reaches_exit(f, block, 0);
    unsigned wrong = 0;
    MF_EACH_BLOCK (a, f)
      MF_EACH_BLOCK (b, f)
        wrong += mf_post_dominates(f, a, b) ? reaches_exit(f, b, a) : always_ends && !reaches_exit(f, b, a);
    cr_assert_eq(wrong, 0, "seed %lu", seed);
    tried += always_ends;
  }
  cr_assert_gt(tried, SEEDS / 4);
}

// The blocks on a cycle with the header, among those of the next loop out less that loop's header.
static uint32_t cycle_through(mf_function *f, mf_block header, uint32_t allowed) {
  uint32_t after = 0;
  uint32_t before = 0;
  for (unsigned round = 0; round < MOST_BLOCKS; round++)
    MF_EACH_BLOCK (block, f)
      MF_EACH_ITEM (edge, mf_block_at(f, block)->succs) {
        after |= (block == header || after >> block & 1) << edge->block & allowed;
        before |= (edge->block == header || before >> edge->block & 1) << block & allowed;
      }
  return after & before;
}

static uint32_t blocks_in(mf_function *f, mf_block header) {
  uint32_t blocks = 0;
  MF_EACH_BLOCK (block, f)
    blocks |= (header ? mf_loop_contains(f, header, block) : mf_is_reachable(f, block)) << block;
  return blocks;
}

Test(cfg, loops_are_the_nested_strongly_connected_parts) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    mf_function *f = graph_for(seed);
    MF_EACH_ITEM (block, *mf_reverse_post_order(f)) {
      bool is_header = mf_loop_header(f, *block) == *block;
      mf_block outer = is_header ? mf_outer_loop(f, *block) : mf_loop_header(f, *block);
      uint32_t cycle = cycle_through(f, *block, blocks_in(f, outer) & ~(1U << outer));
      cr_assert_eq(cycle, is_header ? blocks_in(f, *block) : 0, "seed %lu, block %u", seed, *block);
    }
  }
}

Test(cfg, no_writer_lies_between_a_block_and_the_dominator_that_it_skips_to) {
  unsigned skips = 0;
  for (uint64_t seed = 0; seed < (uint64_t)10 * SEEDS; seed++) {
    mf_function *f = graph_for(seed);
    random_source random = {~seed};
    const mf_block writers[] = {1 + random_below(&random, f->blocks.count - 1),
                                1 + random_below(&random, f->blocks.count - 1)};
    uint32_t ranks[] = {mf_block_rank(f, writers[0]), mf_block_rank(f, writers[1])};
    mf_ids sorted = {ranks, MF_COUNT(ranks), MF_COUNT(ranks)};
    mf_sort_ids(&sorted);
    MF_EACH_BLOCK (block, f) {
      mf_block top = mf_skip_to_dominator(f, block, &sorted);
      bool is_right = !top || mf_dominates(f, top, block);
      for (size_t index = 0; top && index < MF_COUNT(writers); index++)
        MF_EACH_ITEM (edge, mf_block_at(f, writers[index])->succs)
          is_right &= writers[index] == top || !naive_reaches(f, edge->block, block, top);
      if (!is_right)
        cr_assert_fail("seed %lu, block %u", seed, block);
      skips += top && top != mf_immediate_dominator(f, block);
    }
  }
  cr_assert_gt(skips, SEEDS);
}

Test(cfg, the_order_takes_later_successors_first) {
  mf_function *f = function_from_body("gfx900", "bb.0:\n  successors: %bb.1, %bb.2\n"
                                                "bb.1:\n  S_BRANCH %bb.3\n"
                                                "bb.2:\n"
                                                "bb.3:\n  S_ENDPGM 0\n");
  const mf_ids *order = mf_reverse_post_order(f);
  const uint32_t expected[] = {0, 2, 1, 3};
  cr_assert_eq(order->count, MF_COUNT(expected));
  for (uint32_t index = 0; index < order->count; index++)
    cr_assert_eq(mf_block_at(f, order->items[index])->number, expected[index]);
}

Test(cfg, a_nest_of_any_depth_needs_no_stack) {
  enum { DEPTH = 100000 };
  mf_function *f = mf_function_new(fixture_arena());
  for (mf_block block = 1; block <= 2 * DEPTH; block++)
    mf_new_block(f, f->last_block);
  for (mf_block block = 1; block < 2 * DEPTH; block++)
    mf_add_edge(f, block, block + 1, 0);
  for (mf_block header = 1; header <= DEPTH; header++)
    mf_add_edge(f, 2 * DEPTH + 1 - header, header, 0);
  cr_assert_eq(mf_outer_loop(f, DEPTH), DEPTH - 1);
  cr_assert_eq(mf_immediate_dominator(f, 2 * DEPTH), 2 * DEPTH - 1);
  cr_assert_eq(mf_immediate_post_dominator(f, 1), 2);
}
