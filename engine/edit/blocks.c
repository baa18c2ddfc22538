#include "edit/blocks.h"

#include <stdlib.h>

#include "analysis/liveness.h"

typedef struct {
  mf_block block, tail;
  uint64_t order;
  mf_inst end;
  uint32_t rank; // among the ends as they were given
} cut;

typedef struct {
  mf_function *f;
  mf_arena *arena;
  MF_VECTOR(cut) cuts;
  mf_live_regs live;
  mf_ids regs, blocks, heirs;
} splitter;

// By block, and within one from the last to the first.
static int compare_cuts(const void *left, const void *right) {
  const cut *a = left;
  const cut *b = right;
  if (a->block != b->block)
    return a->block < b->block ? -1 : 1;
  return (a->order < b->order) - (a->order > b->order);
}

static void find_cuts(splitter *s, const mf_inst *ends, uint32_t count) {
  mf_map times_named = {.arena = s->arena};
  for (uint32_t index = 0; index < count; index++) {
    const mf_inst_data *end = mf_inst_at(s->f, ends[index]);
    if (end->block && end->next && !(*mf_map_slot(&times_named, ends[index]))++)
      MF_PUSH(s->arena, s->cuts,
              (cut){.block = end->block, .order = end->order, .end = ends[index], .rank = s->cuts.count});
  }
  if (s->cuts.count)
    qsort(s->cuts.items, s->cuts.count, sizeof(cut), compare_cuts);
}

// `live` holds what is live at the tail's end, and then at its start.
static void list_live_ins(splitter *s, mf_block tail) {
  mf_function *f = s->f;
  MF_EACH_INST_BACKWARD (inst, f, tail)
    mf_step_backward(&s->live, f, inst);
  s->regs.count = 0;
  mf_outermost_live_regs(&s->live, f, s->arena, &s->regs);
  MF_EACH_ITEM (reg, s->regs)
    MF_PUSH(f->arena, mf_block_at(f, tail)->live_ins, (mf_live_in){*reg, MF_ALL_LANES});
}

static void cut_off_tail(splitter *s, cut *at, uint32_t first_number) {
  mf_function *f = s->f;
  at->tail = mf_new_block(f, at->block);
  mf_block_data *tail = mf_block_at(f, at->tail);
  tail->number = first_number + at->rank;
  tail->ir_name = mf_block_at(f, at->block)->ir_name;
  tail->offset = mf_block_at(f, at->block)->offset;
  mf_move_tail(f, at->end, at->tail);
  if (!s->blocks.count || MF_LAST(s->blocks) != at->block) {
    MF_PUSH(s->arena, s->blocks, at->block);
    MF_PUSH(s->arena, s->heirs, at->tail);
    mf_clear_live_regs(&s->live);
    mf_add_live_outs(&s->live, f, at->block);
  }
  if (f->properties & MF_TRACKS_LIVENESS)
    list_live_ins(s, at->tail);
}

void mf_split_blocks(mf_function *f, const mf_inst *ends, uint32_t count) {
  if (!count)
    return;
  mf_arena *arena = mf_arena_child(f->arena);
  splitter s = {.f = f, .arena = arena, .live.arena = arena};
  find_cuts(&s, ends, count);
  uint32_t first_number = f->next_block_number;
  MF_EACH_ITEM (at, s.cuts)
    cut_off_tail(&s, at, first_number);
  if (s.cuts.count)
    mf_hand_over_edges(f, s.blocks.items, s.heirs.items, s.blocks.count);
  MF_EACH_ITEM (at, s.cuts)
    mf_add_edge(f, mf_block_at(f, at->tail)->prev, at->tail, MF_UNKNOWN_PROBABILITY);
  mf_arena_free(arena);
}

static mf_operand input_from(const mf_function *f, mf_inst phi, mf_block from) {
  MF_EACH_OPERAND (operand, f, phi)
    if (from && mf_incoming_block(f, operand) == from)
      return operand;
  return 0;
}

void mf_add_phi_inputs(mf_function *f, mf_block from, mf_block to, mf_block like) {
  for (mf_inst phi = mf_block_at(f, to)->first; mf_is_phi(f, phi); phi = mf_inst_at(f, phi)->next) {
    if (input_from(f, phi, from))
      continue;
    mf_operand model = input_from(f, phi, like);
    mf_value input =
        model ? mf_read_of(f, model) : mf_with_flags(mf_read_of(f, mf_operand_of(f, phi, 0)), MF_UNDEF);
    mf_insert_operand(f, phi, mf_inst_at(f, phi)->operand_count, input);
    mf_insert_operand(f, phi, mf_inst_at(f, phi)->operand_count, mf_block_value(from));
  }
}

void mf_remove_phi_inputs(mf_function *f, mf_block from, mf_block to) {
  for (mf_inst phi = mf_block_at(f, to)->first; mf_is_phi(f, phi); phi = mf_inst_at(f, phi)->next) {
    mf_operand input = input_from(f, phi, from);
    if (!input)
      continue;
    unsigned index = mf_index_of(f, input);
    mf_remove_operand(f, phi, index + 1);
    mf_remove_operand(f, phi, index);
  }
}

static bool can_bypass(const mf_function *f, mf_block block) {
  const mf_block_data *data = mf_block_at(f, block);
  if (block == f->first_block || data->is_address_taken || data->succs.count != 1)
    return false;
  mf_block succ = data->succs.items[0].block;
  MF_EACH_INST (inst, f, block)
    if (mf_opcode_of(f, inst) != MF_OP_S_BRANCH)
      return false;
  // A PHI cannot tell two edges from one block apart.
  if (mf_is_phi(f, mf_block_at(f, succ)->first))
    MF_EACH_ITEM (pred, data->preds)
      if (mf_find_edge(f, *pred, succ))
        return false;
  return succ != block;
}

bool mf_bypass_block(mf_function *f, mf_block block) {
  if (!can_bypass(f, block))
    return false;
  const mf_block_data *data = mf_block_at(f, block);
  mf_block succ = data->succs.items[0].block;
  mf_block prev = data->prev;
  bool needs_branch = data->next != succ && mf_falls_through(f, prev) && mf_find_edge(f, prev, block);
  MF_EACH_ITEM (pred, data->preds)
    mf_add_phi_inputs(f, *pred, succ, block);
  mf_remove_phi_inputs(f, block, succ);
  while (data->preds.count)
    mf_redirect_edge(f, MF_LAST(data->preds), block, succ);
  mf_erase_block(f, block);
  if (needs_branch)
    MF_BUILD(f, mf_block_end(prev), mf_before_terminators(f, prev).before, MF_OP_S_BRANCH,
             mf_block_value(succ));
  return true;
}
