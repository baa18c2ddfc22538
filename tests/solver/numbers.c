// The lattices of integers, against the integers that they stand for.
#include "builtins/numbers.h"

#include "tests/harness/fixture.h"
#include "tests/harness/random.h"

static const mf_type_shape shapes[] = {MF_BITS, MF_INTERVAL};

static mf_datum calculate(mf_type_shape shape, mf_arithmetic operation, mf_datum a, mf_datum b) {
  return shape == MF_BITS ? mf_calculate_bits(operation, a, b) : mf_calculate_intervals(operation, a, b);
}

static bool includes(mf_type_shape shape, mf_datum whole, mf_datum part) {
  return shape == MF_BITS ? (whole | part) == whole : mf_interval_includes(whole, part);
}

static int64_t random_number(random_source *random) {
  static const unsigned widths[] = {2, 4, 6, 12, 33, 63, 64};
  uint64_t bits = random_bits(random) >> (64 - RANDOM_ITEM(random, widths));
  return (int64_t)(one_in(random, 4) ? ~bits : bits);
}

static mf_datum just(mf_type_shape shape, mf_datum number) {
  return mf_reshape_number(MF_PLAIN, shape, number);
}

static mf_datum grown(mf_type_shape shape, mf_datum value, random_source *random) {
  mf_datum other = just(shape, mf_from_int(random_number(random)));
  if (one_in(random, 3))
    return value;
  return shape == MF_BITS ? value | other : mf_join_numbers(shape, value, other);
}

// Each result holds the one before, of which the first is that of two plain integers.
static void check_chain(mf_type_shape shape, mf_arithmetic operation, random_source *random) {
  int64_t x = random_number(random);
  int64_t y = random_number(random);
  mf_datum exact = mf_calculate(operation, x, y);
  mf_datum before[] = {exact ? just(shape, exact) : 0, just(shape, mf_from_int(x < y ? x : y)),
                       just(shape, mf_sign_extended((uint64_t)x, 8)), 0};
  mf_datum a = just(shape, mf_from_int(x));
  mf_datum b = just(shape, mf_from_int(y));
  for (int step = 0; step < 3; step++, a = grown(shape, a, random), b = grown(shape, b, random)) {
    mf_datum now[] = {
        calculate(shape, operation, a, b), mf_choose_number(shape, false, a, b),
        mf_sign_extended_number(shape, a, 8),
        mf_reshape_number(shape == MF_BITS ? MF_INTERVAL : MF_BITS, shape,
                          mf_reshape_number(shape, shape == MF_BITS ? MF_INTERVAL : MF_BITS, a))};
    for (size_t n = 0; n < MF_COUNT(now); n++) {
      if (!includes(shape, now[n], before[n]))
        cr_assert_fail("result %zu of operation %d in shape %d, from %lld and %lld", n, operation, shape,
                       (long long)x, (long long)y);
      before[n] = now[n];
    }
  }
}

Test(numbers, operations_are_sound_and_monotone) {
  random_source random = {1};
  for (int round = 0; round < 5000; round++)
    for (mf_arithmetic operation = MF_PLUS; operation < MF_LESS; operation++)
      check_chain(RANDOM_ITEM(&random, shapes), operation, &random);
}

Test(numbers, widening_does_not_depend_on_the_order) {
  random_source random = {2};
  for (int round = 0; round < 20000; round++) {
    mf_datum parts[3];
    for (int n = 0; n < 3; n++)
      parts[n] = just(MF_INTERVAL, mf_from_int(random_number(&random)));
    mf_datum left = mf_join_numbers(MF_INTERVAL, mf_join_numbers(MF_INTERVAL, parts[0], parts[1]), parts[2]);
    mf_datum right = mf_join_numbers(MF_INTERVAL, parts[0], mf_join_numbers(MF_INTERVAL, parts[2], parts[1]));
    if (left != right || !mf_interval_includes(left, parts[1]))
      cr_assert_fail("in round %d", round);
  }
}
