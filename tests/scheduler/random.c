// Random regions: every order must pass the exact check, and keep to the limit that it is given.
#include "passes/scheduler/cost.h"
#include "passes/scheduler/graph.h"
#include "passes/scheduler/list.h"
#include "tests/harness/fixture.h"
#include "verify/verify.h"

TestSuite(scheduler_random, .init = fixture_set_up, .fini = fixture_tear_down);

enum { SEEDS = 60, LENGTH = 150, PAIRS = 24 };

static unsigned draw(uint64_t *state, unsigned bound) {
  *state = mf_mix(*state + 1);
  return (unsigned)(*state >> 32) % bound;
}

static void put_instruction(mf_buffer *text, uint64_t *state) {
  unsigned a = draw(state, PAIRS);
  unsigned b = draw(state, PAIRS);
  unsigned half = draw(state, 2);
  unsigned offset = 4 * draw(state, 4);
  switch (draw(state, 10)) {
  case 0:
    mf_putf(text, "%%%u = GLOBAL_LOAD_DWORDX2 %%%u, %u, 0, implicit $exec :: (load (s64), addrspace 1)", a,
            b % 3, offset);
    break;
  case 1:
    mf_putf(text, "GLOBAL_STORE_DWORD %%%u, %%%u.sub0, %u, 0, implicit $exec :: (store (s32), addrspace 1)",
            b % 3, a, offset);
    break;
  case 2:
    mf_putf(text, "%%%u.sub1 = DS_READ_B32_gfx9 %%%u.sub0, 0, 0, implicit $exec :: (load (s32), addrspace 3)",
            a, b);
    break;
  case 3: mf_putf(text, "%%%u = COPY %%%u", a, b); break;
  case 4:
    mf_putf(text, "$sgpr%u = S_ADD_U32 $sgpr%u, 1, implicit-def dead $scc", 8 + a % 4, 8 + b % 4);
    break;
  case 5:
    mf_putf(text, "V_CMP_EQ_U32_e32 0, %%%u.sub0, implicit-def $vcc, implicit $exec\n", a);
    mf_putf(text, "  %%%u.sub%u = V_CNDMASK_B32_e32 0, %%%u.sub1, implicit $vcc, implicit $exec", b, half, a);
    break;
  case 6:
    mf_putf(text, "undef %%%u.sub%u = V_MOV_B32_e32 %%%u.sub0, implicit $exec\n", a, half, b);
    mf_putf(text, "  %%%u.sub%u = V_MOV_B32_e32 0, implicit $exec", a, 1 - half);
    break;
  default: mf_putf(text, "%%%u.sub%u = V_NOT_B32_e32 %%%u.sub%u, implicit $exec", a, half, b, offset % 8 / 4);
  }
}

static mf_function *random_function(uint64_t state) {
  mf_buffer text = {.arena = fixture_arena()};
  mf_put(&text, "bb.0:\n  liveins: $sgpr8, $sgpr9, $sgpr10, $sgpr11\n");
  for (unsigned pair = 0; pair < PAIRS; pair++)
    mf_putf(&text, "  %%%u:vreg_64 = V_MOV_B64_PSEUDO %u, implicit $exec\n", pair, pair);
  for (unsigned line = 0; line < LENGTH; line++) {
    mf_put(&text, "  ");
    put_instruction(&text, &state);
    mf_put(&text, "\n");
  }
  mf_put(&text, "  S_ENDPGM 0, implicit %0, implicit %5.sub1\n");
  return function_from_body("gfx900", mf_buffer_string(&text));
}

static void schedule_and_verify(void *f) {
  mf_run_scheduler(f, &(mf_run_settings){.verify = true});
  mf_verify(f);
}

Test(scheduler_random, orders_are_legal) {
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    mf_function *f = random_function(seed);
    const char *before = body_of(f);
    expect_success(schedule_and_verify, f);
    cr_expect_str_neq(body_of(f), before);
  }
}

Test(scheduler_random, a_bound_schedule_keeps_its_limit) {
  mf_arena *arena = fixture_arena();
  unsigned held_back = 0;
  for (uint64_t seed = 0; seed < SEEDS; seed++) {
    mf_function *f = random_function(seed);
    const mf_region *region = mf_find_regions(f, arena, mf_compute_liveness(f, arena), NULL).items;
    uint32_t *seen = MF_NEW(arena, uint32_t, region->ranges.count);
    mf_node *order = MF_NEW(arena, mf_node, region->count);
    mf_list_terms terms = {region->order,
                           {.from = seed % 2, .heuristic = MF_CRITICAL_PATH},
                           .limit = mf_profile_order(region, region->order, seen).peak};
    mf_list_schedule(arena, region, &terms, order);
    held_back += !mf_pressure_within(mf_profile_order(region, order, seen).peak, terms.limit);
    terms.is_bound = true;
    mf_list_schedule(arena, region, &terms, order);
    cr_expect(mf_pressure_within(mf_profile_order(region, order, seen).peak, terms.limit), "seed %d",
              (int)seed);
  }
  cr_expect_gt(held_back, 0);
}
