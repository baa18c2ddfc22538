// Every path to a read of a virtual register defines it, and does not kill it after that.
//
// One walk sums up what each block does to each register. Dominance then settles nearly every register, and
// only the others are followed back through the blocks.
#include "analysis/cfg.h"
#include "verify/verifier.h"

// What one block does to one register, or one PHI's need of it at the end of a block.
typedef struct {
  uint32_t older; // the register's next summary
  mf_block block;
  mf_inst reader; // of the value that the register has at the block's start, or the PHI
  mf_inst killer, dead_definer;
  bool is_live; // so far, and finally at the block's end, by a definition in the block
  bool is_phi_input, only_updates;
} summary;

typedef struct {
  uint32_t in_blocks, in_phis;
} summary_lists;

// Holds for the register `vreg` alone.
typedef struct {
  mf_reg vreg;
  uint32_t summary;
  bool is_visited;
} block_state;

typedef struct {
  const mf_verifier *v;
  mf_function *f;
  MF_VECTOR(summary) summaries;
  summary_lists *lists;
  uint32_t *ranks; // of the blocks in reverse post-order, from 1
  block_state *states;
  mf_ids pending;
} walk;

// The walk

static summary *add_summary(walk *w, uint32_t *list, mf_block block) {
  MF_PUSH(w->v->arena, w->summaries, (summary){.older = *list, .block = block});
  *list = w->summaries.count - 1;
  return &MF_LAST(w->summaries);
}

static summary *summary_of(walk *w, mf_reg vreg, mf_block block) {
  uint32_t *list = &w->lists[vreg - MF_FIRST_VREG].in_blocks;
  return w->summaries.items[*list].block == block ? &w->summaries.items[*list] : add_summary(w, list, block);
}

// A write of a part reads the rest.
static bool reads_virtual(const mf_value *value) {
  return value->kind == MF_VALUE_REG && mf_is_virtual(value->reg) && !(value->flags & (MF_UNDEF | MF_INTERNAL)) &&
         (!(value->flags & MF_DEF) || value->subreg);
}

static void note_read(walk *w, mf_operand operand, mf_block block) {
  const mf_value *value = mf_value_of(w->f, operand);
  mf_inst inst = mf_operand_at(w->f, operand)->inst;
  if (!mf_vreg_at(w->f, value->reg)->defs.count) {
    mf_fault_at(w->v, MF_ERROR, inst, "%s is read here, but nothing defines it", mf_shown_reg(w->v, value->reg));
    return;
  }
  if (mf_is_phi(w->f, inst) && !(value->flags & MF_DEF)) {
    summary *input = add_summary(w, &w->lists[value->reg - MF_FIRST_VREG].in_phis, mf_incoming_block(w->f, operand));
    input->reader = inst;
    input->is_phi_input = true;
    return;
  }
  summary *here = summary_of(w, value->reg, block);
  if (!here->is_live && here->killer) {
    mf_fault_at(w->v, MF_ERROR, inst, "%s is read here after it is killed", mf_shown_reg(w->v, value->reg));
    mf_fault_at(w->v, MF_NOTE, here->killer, "it is killed here");
  } else if (!here->is_live && !here->reader) {
    here->reader = inst;
    here->only_updates = value->flags & MF_DEF;
  }
}

static void note_end(walk *w, mf_operand operand, mf_block block) {
  const mf_value *value = mf_value_of(w->f, operand);
  if (!(value->flags & (reads_virtual(value) ? MF_KILLED | MF_DEAD : MF_DEAD)) || !mf_is_virtual(value->reg))
    return;
  summary *here = summary_of(w, value->reg, block);
  here->is_live = false;
  *(value->flags & MF_DEAD ? &here->dead_definer : &here->killer) = mf_operand_at(w->f, operand)->inst;
}

// A bundle reads everything before it writes anything.
static void step(walk *w, mf_inst leader, mf_block block) {
  const mf_function *f = w->f;
  MF_EACH_MEMBER (inst, f, leader)
    MF_EACH_OPERAND (operand, f, inst)
      if (reads_virtual(mf_value_of(f, operand)))
        note_read(w, operand, block);
  MF_EACH_MEMBER (inst, f, leader)
    MF_EACH_OPERAND (operand, f, inst)
      note_end(w, operand, block);
  MF_EACH_MEMBER (inst, f, leader)
    MF_EACH_OPERAND (operand, f, inst) {
      const mf_value *value = mf_value_of(f, operand);
      if (mf_is_write(value) && mf_is_virtual(value->reg) && !(value->flags & MF_DEAD))
        summary_of(w, value->reg, block)->is_live = true;
    }
}

// The shortcut

#define MF_EACH_SUMMARY(item, w, first) \
  for (const summary *(item) = (w)->summaries.items + (first); (item)->block; (item) = (w)->summaries.items + (item)->older)

// Rises in reverse post-order, from a block's start to its end.
static uint32_t position_of(const walk *w, const summary *need) { return (2 * w->ranks[need->block]) + need->is_phi_input; }

// The latest position that needs the register, if `home` dominates them all; otherwise UINT32_MAX.
static uint32_t last_need(const walk *w, uint32_t list, mf_block home) {
  uint32_t last = 0;
  MF_EACH_SUMMARY (need, w, list) {
    if (!need->reader)
      continue;
    if (!w->ranks[need->block] || (need->block == home ? !need->is_phi_input : !mf_dominates(w->f, home, need->block)))
      return UINT32_MAX;
    if (need->block != home && position_of(w, need) > last)
      last = position_of(w, need);
  }
  return last;
}

// True if a block that leaves the register live dominates all needs, and no kill can lead to one: a kill comes
// after them in reverse post-order, and any loop around it passes through that block again.
static bool is_plainly_sound(const walk *w, summary_lists lists) {
  mf_block home = 0;
  MF_EACH_SUMMARY (item, w, lists.in_blocks)
    if (item->is_live && w->ranks[item->block] && (!home || w->ranks[item->block] < w->ranks[home]))
      home = item->block;
  uint32_t in_blocks = home ? last_need(w, lists.in_blocks, home) : UINT32_MAX;
  uint32_t in_phis = home ? last_need(w, lists.in_phis, home) : UINT32_MAX;
  uint32_t last = in_blocks > in_phis ? in_blocks : in_phis;
  if (last == UINT32_MAX)
    return false;
  MF_EACH_SUMMARY (item, w, lists.in_blocks) {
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
  if (!state->is_visited && !w->summaries.items[state->summary].is_live)
    MF_PUSH(w->v->arena, w->pending, block);
  state->is_visited = true;
}

static void need_at_start(walk *w, mf_block block, mf_reg vreg) {
  MF_EACH_ITEM (pred, mf_block_at(w->f, block)->preds)
    need_at_end(w, *pred, vreg);
}

static void report_undefined(const walk *w, mf_severity severity, mf_reg vreg, const summary *need) {
  mf_fault_at(w->v, severity, need->reader, "%s is read here, but on some path nothing has defined it", mf_shown_reg(w->v, vreg));
  MF_EACH_SUMMARY (item, w, w->lists[vreg - MF_FIRST_VREG].in_blocks)
    if (item->dead_definer) {
      mf_fault_at(w->v, MF_NOTE, item->dead_definer, "this definition is marked dead");
      return;
    }
}

// False once it has reported a fault.
static bool follow(walk *w, mf_reg vreg, const summary *need) {
  w->pending.count = 0;
  if (need->is_phi_input)
    need_at_end(w, need->block, vreg);
  else
    need_at_start(w, need->block, vreg);
  while (w->pending.count) {
    mf_block block = MF_POP(w->pending);
    mf_inst killer = w->summaries.items[state_of(w, block, vreg)->summary].killer;
    if (killer) {
      mf_fault_at(w->v, MF_ERROR, killer, "%s is killed here, but is still needed", mf_shown_reg(w->v, vreg));
      mf_fault_at(w->v, MF_NOTE, need->reader, "it is read here");
      return false;
    }
    if (block == w->f->first_block) {
      report_undefined(w, MF_ERROR, vreg, need);
      return false;
    }
    need_at_start(w, block, vreg);
  }
  // llc overlooks the entry block, and people write tests that depend on it.
  if (need->block == w->f->first_block && !need->is_phi_input && !need->only_updates)
    report_undefined(w, MF_WARNING, vreg, need);
  return true;
}

static bool has_needs(const walk *w, summary_lists lists) {
  MF_EACH_SUMMARY (item, w, lists.in_blocks)
    if (item->reader)
      return true;
  return lists.in_phis;
}

static void check_register(walk *w, mf_reg vreg) {
  summary_lists lists = w->lists[vreg - MF_FIRST_VREG];
  if (!has_needs(w, lists) || is_plainly_sound(w, lists))
    return;
  MF_EACH_SUMMARY (item, w, lists.in_blocks)
    state_of(w, item->block, vreg)->summary = item - w->summaries.items;
  MF_EACH_SUMMARY (item, w, lists.in_blocks)
    if (item->reader && !follow(w, vreg, item))
      return;
  MF_EACH_SUMMARY (item, w, lists.in_phis)
    if (!follow(w, vreg, item))
      return;
}

void mf_check_virtual_liveness(const mf_verifier *v) {
  mf_function *f = v->f;
  walk w = {.v = v,
            .f = f,
            .lists = MF_NEW(v->arena, summary_lists, f->vregs.count),
            .ranks = MF_NEW(v->arena, uint32_t, f->blocks.count),
            .states = MF_NEW(v->arena, block_state, f->blocks.count)};
  MF_RESERVE(v->arena, w.summaries, 2 * (size_t)f->vregs.count);
  MF_EXTEND(v->arena, w.summaries, 1);
  const mf_ids *order = mf_reverse_post_order(f);
  for (uint32_t at = 0; at < order->count; at++)
    w.ranks[order->items[at]] = at + 1;
  MF_EACH_BLOCK (block, f)
    MF_EACH_INST (inst, f, block)
      step(&w, inst, block);
  for (mf_reg vreg = MF_FIRST_VREG; vreg < MF_FIRST_VREG + f->vregs.count; vreg++)
    check_register(&w, vreg);
}
