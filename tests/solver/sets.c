// Sets are exact, and equal when their numbers are.
#include "solver/sets.h"

#include "tests/harness/fixture.h"
#include "tests/harness/random.h"

TestSuite(sets, .init = fixture_set_up, .fini = fixture_tear_down);

enum { ELEMENTS = 64, POOL = 32, ROUNDS = 20000 };

// They rise, from 0 to -1 as an unsigned number.
static mf_datum element_at(unsigned index) {
  return mf_from_int(index < 40   ? (int64_t)index * index
                     : index < 52 ? INT64_MAX - 51 + index
                                  : (int64_t)index - 64);
}

typedef struct {
  mf_datum set;
  uint64_t members; // by index
} modelled;

static void expect_members(const mf_run *run, modelled it) {
  uint32_t count = 0;
  for (unsigned index = 0; index < ELEMENTS; index++)
    if (it.members >> index & 1)
      cr_assert(mf_set_element(run, (uint32_t)it.set, count++) == element_at(index));
  cr_assert(it.set ? !mf_set_element(run, (uint32_t)it.set, count) : !count);
}

Test(sets, agree_with_bit_masks) {
  mf_run run = {.arena = fixture_arena()};
  random_source random = {1};
  modelled pool[POOL] = {{0}};
  for (unsigned round = 0; round < ROUNDS; round++) {
    modelled a = pool[random_below(&random, POOL)];
    modelled b = pool[random_below(&random, POOL)];
    unsigned index = random_below(&random, ELEMENTS);
    if (one_in(&random, 2))
      b = (modelled){mf_singleton(&run, element_at(index)), UINT64_C(1) << index};
    cr_assert_eq(a.set == b.set, a.members == b.members);
    cr_assert_eq(mf_set_includes(&run, a.set, b.set), !(b.members & ~a.members));
    modelled result = one_in(&random, 4)
                          ? (modelled){mf_set_without(&run, a.set, b.set), a.members & ~b.members}
                          : (modelled){mf_set_union(&run, a.set, b.set), a.members | b.members};
    if (round % 16 == 0)
      expect_members(&run, result);
    pool[random_below(&random, POOL)] = result;
  }
}
