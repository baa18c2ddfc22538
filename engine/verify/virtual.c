// Every path to a read of a virtual register defines it, and does not kill it after that.
//
// Given what each block does to each register, dominance decides nearly every register, and
// only the others are followed back through the blocks.
#include "analysis/cfg.h"
#include "verify/summaries.h"

// Holds for the register `vreg` alone.
typedef struct {
  mf_reg vreg;
  uint32_t summary;
  bool is_visited;
} block_state;

typedef struct {
  const mf_verifier *v;
  mf_function *f;
  mf_block_summaries summaries;
  uint32_t *ranks; // of the blocks in reverse post-order, from 1
  block_state *states;
  mf_ids pending;
} walk;

// The shortcut

// Rises in reverse post-order, from a block's start to its end.
static uint32_t position_of(const walk *w, const mf_block_summary *need) {
  return (2 * w->ranks[need->block]) + need->is_phi_input;
}

// The latest position that needs the register, if `home` dominates them all; otherwise UINT32_MAX.
static uint32_t last_need(const walk *w, uint32_t list, mf_block home) {
  uint32_t last = 0;
  MF_EACH_SUMMARY (need, w->summaries, list) {
    if (!need->reader)
      continue;
    if (!w->ranks[need->block] ||
        (need->block == home ? !need->is_phi_input : !mf_dominates(w->f, home, need->block)))
      return UINT32_MAX;
    if (need->block != home && position_of(w, need) > last)
      last = position_of(w, need);
  }
  return last;
}

// True if a block that leaves the register live dominates all needs, and no kill can lead to one: a kill
// comes after them in reverse post-order, and any loop around it passes through that block again.
static bool is_plainly_sound(const walk *w, mf_summary_lists lists) {
  mf_block home = 0;
  MF_EACH_SUMMARY (item, w->summaries, lists.in_blocks)
    if (item->is_live && w->ranks[item->block] && (!home || w->ranks[item->block] < w->ranks[home]))
      home = item->block;
  uint32_t in_blocks = home ? last_need(w, lists.in_blocks, home) : UINT32_MAX;
  uint32_t in_phis = home ? last_need(w, lists.in_phis, home) : UINT32_MAX;
  uint32_t last = in_blocks > in_phis ? in_blocks : in_phis;
  if (last == UINT32_MAX)
    return false;
  MF_EACH_SUMMARY (item, w->summaries, lists.in_blocks) {
    if (!item->killer || item->is_live)
      continue;
    mf_block loop = mf_loop_header(w->f, item->block);
    if (position_of(w, item) < last || (loop && !mf_loop_contains(w->f, loop, home)))
      return false;
  }
  return true;
}

// The search

static block_state *state_of(const walk *w, mf_block block, mf_reg vreg) {
  if (w->states[block].vreg != vreg)
    w->states[block] = (block_state){.vreg = vreg};
  return &w->states[block];
}

static void need_at_end(walk *w, mf_block block, mf_reg vreg) {
  block_state *state = state_of(w, block, vreg);
  if (!state->is_visited && !w->summaries.all.items[state->summary].is_live)
    MF_PUSH(w->v->arena, w->pending, block);
  state->is_visited = true;
}

static void need_at_start(walk *w, mf_block block, mf_reg vreg) {
  MF_EACH_ITEM (pred, mf_block_at(w->f, block)->preds)
    need_at_end(w, *pred, vreg);
}

// The rank of the last block that is the entry, defines the register, or has a kill that may lead to a need.
static uint32_t last_event(const walk *w, mf_summary_lists lists) {
  uint32_t last_position = 0;
  MF_EACH_SUMMARY (item, w->summaries, lists.in_blocks)
    if (item->reader && position_of(w, item) > last_position)
      last_position = position_of(w, item);
  MF_EACH_SUMMARY (item, w->summaries, lists.in_phis)
    if (position_of(w, item) > last_position)
      last_position = position_of(w, item);
  uint32_t last = w->ranks[w->f->first_block];
  MF_EACH_SUMMARY (item, w->summaries, lists.in_blocks) {
    bool may_matter =
        item->killer && (position_of(w, item) < last_position || mf_loop_header(w->f, item->block));
    if ((item->is_live || may_matter) && w->ranks[item->block] > last)
      last = w->ranks[item->block];
  }
  return last;
}

// The highest dominator that comes after that rank. No path from it to the block leads through a lower one.
static mf_block climb(const walk *w, mf_block block, uint32_t rank) {
  return mf_climb_dominators(w->f, block, w->ranks, rank + 1);
}

static void report_undefined(const walk *w, mf_severity severity, mf_reg vreg, const mf_block_summary *need) {
  mf_fault_at(w->v, severity, need->reader, "%s is read here, but on some path nothing has defined it",
              mf_shown_reg(w->v, vreg));
  MF_EACH_SUMMARY (item, w->summaries, w->summaries.lists[vreg - MF_FIRST_VREG].in_blocks)
    if (item->dead_definer) {
      mf_fault_at(w->v, MF_NOTE, item->dead_definer, "this definition is marked dead");
      return;
    }
}

// False once it has reported a fault.
static bool follow(walk *w, mf_reg vreg, const mf_block_summary *need, uint32_t quiet_after) {
  w->pending.count = 0;
  if (need->is_phi_input)
    need_at_end(w, need->block, vreg);
  else
    need_at_start(w, climb(w, need->block, quiet_after), vreg);
  while (w->pending.count) {
    mf_block block = MF_POP(w->pending);
    mf_inst killer = w->summaries.all.items[state_of(w, block, vreg)->summary].killer;
    if (killer) {
      mf_fault_at(w->v, MF_ERROR, killer, "%s is killed here, but is still needed", mf_shown_reg(w->v, vreg));
      mf_fault_at(w->v, MF_NOTE, need->reader, "it is read here");
      return false;
    }
    if (block == w->f->first_block) {
      report_undefined(w, MF_ERROR, vreg, need);
      return false;
    }
    need_at_start(w, climb(w, block, quiet_after), vreg);
  }
  // llc overlooks the entry block, and people write tests that depend on it.
  if (need->block == w->f->first_block && !need->is_phi_input && !need->only_updates)
    report_undefined(w, MF_WARNING, vreg, need);
  return true;
}

static bool has_needs(const walk *w, mf_summary_lists lists) {
  MF_EACH_SUMMARY (item, w->summaries, lists.in_blocks)
    if (item->reader)
      return true;
  return lists.in_phis;
}

static void check_register(walk *w, mf_reg vreg) {
  mf_summary_lists lists = w->summaries.lists[vreg - MF_FIRST_VREG];
  if (!has_needs(w, lists) || is_plainly_sound(w, lists))
    return;
  uint32_t quiet_after = last_event(w, lists);
  MF_EACH_SUMMARY (item, w->summaries, lists.in_blocks)
    state_of(w, item->block, vreg)->summary = item - w->summaries.all.items;
  MF_EACH_SUMMARY (item, w->summaries, lists.in_blocks)
    if (item->reader && !follow(w, vreg, item, quiet_after))
      return;
  MF_EACH_SUMMARY (item, w->summaries, lists.in_phis)
    if (!follow(w, vreg, item, quiet_after))
      return;
}

void mf_check_virtual_liveness(const mf_verifier *v) {
  mf_function *f = v->f;
  walk w = {.v = v,
            .f = f,
            .summaries = mf_sum_up_blocks(v),
            .ranks = MF_NEW(v->arena, uint32_t, f->blocks.count),
            .states = MF_NEW(v->arena, block_state, f->blocks.count)};
  const mf_ids *order = mf_reverse_post_order(f);
  for (uint32_t at = 0; at < order->count; at++)
    w.ranks[order->items[at]] = at + 1;
  for (mf_reg vreg = MF_FIRST_VREG; vreg < MF_FIRST_VREG + f->vregs.count; vreg++)
    check_register(&w, vreg);
}
