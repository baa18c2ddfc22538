// Brings blocks and edges into line with the terminators that changes inserted and erased. An edge goes only
// if a change took away its reason, since a block may have successors that no operand names.
#include "edit/blocks.h"
#include "edit/pending.h"
#include "edit/repair_liveness.h"

static void note_edited(mf_change *change, mf_block block) {
  if (!change->edited_blocks.count || MF_LAST(change->edited_blocks) != block)
    MF_PUSH(change->f->arena, change->edited_blocks, block);
}

static void suspect_targets(mf_change *change, mf_inst inst, mf_block block) {
  const mf_function *f = change->f;
  MF_EACH_MEMBER (member, f, inst)
    MF_EACH_OPERAND (operand, f, member)
      if (mf_value_of(f, operand)->kind == MF_VALUE_BLOCK)
        MF_PUSH(f->arena, change->suspect_edges, (mf_suspect_edge){block, mf_value_of(f, operand)->block});
}

void mf_note_departure(mf_change *change, mf_inst inst) {
  const mf_function *f = change->f;
  mf_block block = mf_inst_at(f, inst)->block;
  if (!mf_is_terminator(f, inst))
    return;
  uint32_t count = change->suspect_edges.count;
  suspect_targets(change, inst, block);
  bool is_barrier = mf_inst_is(f, inst, MF_IS_isBarrier);
  if (is_barrier)
    MF_PUSH(f->arena, change->may_fall_through, block);
  // One that only writes $exec leaves the edges as they are.
  if (is_barrier || change->suspect_edges.count != count)
    note_edited(change, block);
}

void mf_note_arrival(mf_change *change, mf_inst inst) {
  const mf_function *f = change->f;
  const mf_inst_data *data = mf_inst_at(f, inst);
  if (mf_is_debug(f, inst) || (!mf_is_terminator(f, inst) && !mf_is_terminator(f, data->prev)))
    return;
  note_edited(change, data->block);
  if (mf_inst_is(f, inst, MF_IS_isBarrier))
    MF_PUSH(f->arena, change->suspect_edges,
            (mf_suspect_edge){data->block, mf_block_at(f, data->block)->next});
}

void mf_note_new_block(mf_change *change, mf_block block) {
  const mf_function *f = change->f;
  const mf_block_data *data = mf_block_at(f, block);
  note_edited(change, block);
  MF_PUSH(f->arena, change->may_fall_through, block);
  if (data->prev && data->next && mf_find_edge(f, data->prev, data->next) &&
      mf_falls_through(f, data->prev)) {
    note_edited(change, data->prev);
    MF_PUSH(f->arena, change->may_fall_through, data->prev);
    MF_PUSH(f->arena, change->suspect_edges, (mf_suspect_edge){data->prev, data->next});
  }
}

// `like` is the block whose PHI inputs the new edge takes.
static void connect(mf_function *f, mf_block from, mf_block to, mf_block like) {
  if (!to || mf_find_edge(f, from, to))
    return;
  mf_add_edge(f, from, to, MF_UNKNOWN_PROBABILITY);
  mf_add_phi_inputs(f, from, to, like);
  for (uint32_t index = 0; index < mf_block_at(f, to)->live_ins.count; index++)
    mf_extend_liveness(f, mf_use(mf_block_at(f, to)->live_ins.items[index].reg), mf_block_end(from));
}

static void connect_branches(mf_change *change, mf_block block, mf_block like) {
  mf_function *f = change->f;
  uint32_t first = change->suspect_edges.count;
  for (mf_inst inst = mf_before_terminators(f, block).before; inst; inst = mf_inst_at(f, inst)->next)
    suspect_targets(change, inst, like);
  for (uint32_t index = first; index < change->suspect_edges.count; index++)
    connect(f, block, change->suspect_edges.items[index].target, like);
}

static bool leads_to(const mf_function *f, mf_block block, mf_block target) {
  for (mf_inst inst = mf_before_terminators(f, block).before; inst; inst = mf_inst_at(f, inst)->next)
    MF_EACH_MEMBER (member, f, inst)
      MF_EACH_OPERAND (operand, f, member)
        if (mf_value_of(f, operand)->kind == MF_VALUE_BLOCK && mf_value_of(f, operand)->block == target)
          return true;
  return mf_block_at(f, block)->next == target && mf_falls_through(f, block);
}

static void disconnect_if_idle(mf_function *f, mf_block from, mf_block to) {
  if (!mf_find_edge(f, from, to) || leads_to(f, from, to))
    return;
  mf_remove_edge(f, from, to);
  mf_remove_phi_inputs(f, from, to);
  // That of a block's only edge means nothing, and llc leaves it as it is.
  if (mf_block_at(f, from)->succs.count > 1)
    mf_normalize_probabilities(f, from);
}

// The pieces that a split made follow their block in the layout, and are the only blocks from `first_piece`
// on.
static mf_block last_piece(const mf_function *f, mf_block block, mf_block first_piece) {
  while (mf_block_at(f, block)->next >= first_piece)
    block = mf_block_at(f, block)->next;
  return block;
}

static void find_block_ends(mf_change *change, mf_map *last_pieces) {
  const mf_function *f = change->f;
  MF_EACH_ITEM (end, change->block_ends)
    if (mf_inst_at(f, *end)->block)
      note_edited(change, mf_inst_at(f, *end)->block);
  uint32_t count = 0;
  MF_EACH_ITEM (block, change->edited_blocks) {
    if (mf_block_at(f, *block)->is_erased || (*mf_map_slot(last_pieces, *block))++)
      continue;
    change->edited_blocks.items[count++] = *block;
    MF_EACH_INST (inst, f, *block)
      if (mf_is_terminator(f, inst) && mf_inst_at(f, inst)->next &&
          !mf_is_terminator(f, mf_inst_at(f, inst)->next))
        MF_PUSH(f->arena, change->block_ends, inst);
  }
  change->edited_blocks.count = count;
}

static void connect_pieces(mf_change *change, mf_block block, mf_block last) {
  mf_function *f = change->f;
  connect_branches(change, last, last);
  for (mf_block piece = block; piece != last; piece = mf_block_at(f, piece)->next) {
    connect_branches(change, piece, last);
    disconnect_if_idle(f, piece, mf_block_at(f, piece)->next);
  }
}

void mf_update_cfg(mf_function *f) {
  mf_change *change = f->change;
  if (!change || (!change->edited_blocks.count && !change->block_ends.count))
    return;
  mf_map last_pieces = {.arena = mf_arena_child(f->arena)};
  find_block_ends(change, &last_pieces);
  mf_block first_piece = f->blocks.count;
  mf_split_blocks(f, change->block_ends.items, change->block_ends.count);
  MF_EACH_ITEM (block, change->edited_blocks) {
    mf_block last = last_piece(f, *block, first_piece);
    *mf_map_slot(&last_pieces, *block) = last;
    *mf_map_slot(&last_pieces, last) = last;
    connect_pieces(change, *block, last);
  }
  MF_EACH_ITEM (block, change->may_fall_through) {
    mf_block last = (mf_block)mf_map_get(&last_pieces, *block);
    if (last && mf_falls_through(f, last))
      connect(f, last, mf_block_at(f, last)->next, mf_block_at(f, *block)->prev);
  }
  MF_EACH_ITEM (edge, change->suspect_edges)
    disconnect_if_idle(f, (mf_block)mf_map_get(&last_pieces, edge->block), edge->target);
  change->block_ends.count = change->edited_blocks.count = change->may_fall_through.count =
      change->suspect_edges.count = 0;
  mf_arena_free(last_pieces.arena);
}
