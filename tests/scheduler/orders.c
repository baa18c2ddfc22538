// Which instructions may change places, as the graph and the exact check each see it.
#include "passes/scheduler/commit.h"
#include "passes/scheduler/graph.h"
#include "tests/harness/fixture.h"

TestSuite(scheduler_orders, .init = fixture_set_up, .fini = fixture_tear_down);

#define LOAD(address, offset, access)                                                                        \
  "%10:vgpr_32 = GLOBAL_LOAD_DWORD " address ", " offset ", 0, implicit $exec :: (" access ")"
#define STORE(address, offset, access)                                                                       \
  "GLOBAL_STORE_DWORD " address ", %2, " offset ", 0, implicit $exec :: (" access ")"
#define GLOBAL_LOAD LOAD("%0", "0", "load (s32), addrspace 1")
#define GLOBAL_STORE STORE("%0", "0", "store (s32), addrspace 1")
#define LDS_STORE "DS_WRITE_B32_gfx9 %2, %2, 0, 0, implicit $exec :: (store (s32), addrspace 3)"
#define VECTOR_ADD "%11:vgpr_32 = V_ADD_U32_e32 1, %2, implicit $exec"

typedef struct {
  mf_function *f;
  mf_inst first, second;
} pair;

// Both stand alone in the second block.
static pair pair_of(const char *first, const char *second) {
  mf_function *f = function_from_body("gfx900", mf_format(fixture_arena(),
                                                          "bb.0:\n"
                                                          "  %%0:vreg_64 = IMPLICIT_DEF\n"
                                                          "  %%1:vreg_64 = IMPLICIT_DEF\n"
                                                          "  %%2:vgpr_32 = IMPLICIT_DEF\n"
                                                          "  %%3:sreg_32 = IMPLICIT_DEF\n"
                                                          "bb.1:\n  %s\n  %s\n  S_ENDPGM 0\n",
                                                          first, second));
  return (pair){f, nth_inst(f, 4), nth_inst(f, 5)};
}

static void check_swap(void *data) {
  const pair *p = data;
  mf_check_order(p->f, (mf_inst[]){p->first, p->second}, (mf_inst[]){p->second, p->first}, 2,
                 fixture_arena());
}

static bool graph_frees(const pair *p) {
  mf_regions regions =
      mf_find_regions(p->f, fixture_arena(), mf_compute_liveness(p->f, fixture_arena()), NULL);
  const mf_region *region = &MF_LAST(regions);
  return region->count == 2 && !region->first_link[MF_TOP][2];
}

static void expect_free(const char *first, const char *second) {
  pair p = pair_of(first, second);
  cr_expect(graph_frees(&p), "%s\n%s", first, second);
  expect_success(check_swap, &p);
}

static void expect_ordered(const char *first, const char *second) {
  pair p = pair_of(first, second);
  cr_expect_not(graph_frees(&p), "%s\n%s", first, second);
  cr_expect(strstr(errors_of(check_swap, &p), "illegal schedule"), "%s\n%s", first, second);
}

Test(scheduler_orders, lanes) {
  const char *write_low = "%0.sub0:vreg_64 = V_MOV_B32_e32 0, implicit $exec";
  expect_free(write_low, "%10:vgpr_32 = COPY %0.sub1");
  expect_free(write_low, "%0.sub1:vreg_64 = V_MOV_B32_e32 1, implicit $exec");
  expect_ordered(write_low, "%10:vreg_64 = COPY %0");
  expect_ordered("%10:vgpr_32 = COPY %0.sub0", write_low);
  expect_ordered(write_low, "%0:vreg_64 = COPY %1");
}

Test(scheduler_orders, physical_registers) {
  const char *clobber = "%10:sreg_32 = S_ADD_I32 %3, 1, implicit-def dead $scc";
  expect_free(clobber, "%11:sreg_32 = S_ADD_I32 %3, 2, implicit-def dead $scc");
  expect_ordered(clobber, "S_CMP_EQ_U32 %3, 0, implicit-def $scc");
  expect_ordered("%11:sreg_32 = S_CSELECT_B32 0, 1, implicit $scc", clobber);
  expect_ordered("$vgpr1 = COPY %2", "%10:vreg_64 = COPY $vgpr0_vgpr1");
  expect_free("$vgpr2 = COPY %2", "%10:vreg_64 = COPY $vgpr0_vgpr1");
  expect_ordered("$exec = S_MOV_B64 -1", "%10:vgpr_32 = COPY %2");
  expect_ordered("S_ROUND_MODE 1, implicit-def $mode, implicit $mode",
                 "%10:vgpr_32 = nofpexcept V_ADD_F32_e32 0, %2, implicit $mode, implicit $exec");
}

Test(scheduler_orders, aliases) {
  expect_ordered(GLOBAL_STORE, GLOBAL_LOAD);
  expect_ordered(GLOBAL_LOAD, STORE("%1", "8", "store (s32), addrspace 1"));
  expect_ordered(GLOBAL_LOAD, STORE("%0", "3", "store (s32), addrspace 1"));
  expect_free(GLOBAL_LOAD, STORE("%0", "4", "store (s32), addrspace 1"));
  expect_free(LDS_STORE, GLOBAL_LOAD);
  expect_ordered(
      LDS_STORE,
      "%10:vgpr_32 = FLAT_LOAD_DWORD %0, 0, 0, implicit $exec, implicit $flat_scr :: (load (s32))");
  expect_free(GLOBAL_STORE, LOAD("%1", "0", "invariant load (s32), addrspace 1"));
  expect_ordered(LDS_STORE, "%10:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec");
}

Test(scheduler_orders, fences) {
  expect_ordered(LDS_STORE, LOAD("%0", "0", "volatile load (s32), addrspace 1"));
  expect_ordered(LOAD("%0", "0", "load acquire (s32), addrspace 1"), LDS_STORE);
  expect_ordered("S_BARRIER", GLOBAL_LOAD);
  expect_ordered(LDS_STORE, "ATOMIC_FENCE 5, 2");
  expect_free("S_BARRIER", LOAD("%0", "0", "invariant load (s32), addrspace 1"));
  expect_free("S_BARRIER", VECTOR_ADD);
}

Test(scheduler_orders, side_effects) {
  const char *assembly = "INLINEASM &\"s_nop 0\", 1";
  expect_ordered(assembly, GLOBAL_LOAD);
  expect_free("INLINEASM &\"s_nop 0\", 0", GLOBAL_LOAD);
  expect_ordered(assembly, LOAD("%0", "0", "invariant load (s32), addrspace 1"));
  expect_free(assembly, LOAD("%0", "0", "dereferenceable invariant load (s32), addrspace 1"));
  expect_ordered(assembly, "%10:vgpr_32 = V_ADD_F32_e32 0, %2, implicit $mode, implicit $exec");
}

Test(scheduler_orders, sched_barrier_masks) {
  expect_ordered("SCHED_BARRIER 0", VECTOR_ADD);
  expect_free("SCHED_BARRIER 1", VECTOR_ADD);
  expect_free(VECTOR_ADD, "SCHED_BARRIER 2");
  expect_ordered(VECTOR_ADD, "SCHED_BARRIER 4");
  expect_free("SCHED_BARRIER 32", GLOBAL_LOAD);
  expect_ordered("SCHED_BARRIER 32", GLOBAL_STORE);
  expect_free(LDS_STORE, "SCHED_BARRIER 128");
}
