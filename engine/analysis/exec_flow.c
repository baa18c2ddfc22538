// The dataflow behind analysis/active_lanes.h: it takes the state of $exec through the blocks.
#include "analysis/active_lanes.h"
#include "analysis/cfg.h"
#include "analysis/masks.h"
#include "analysis/state.h"
#include "target/families.h"
#include "target/mask_opcodes.h"

// Each round of a nest of loops learns from the back edges. Two are enough for all that llc writes.
enum { MOST_ROUNDS = 4 };

mf_exec_state mf_exec_state_at(const mf_masks *m, mf_place place) {
  const mf_block_masks *block = &m->blocks[place.block];
  const mf_exec_change *changes = m->changes.items + block->first_change;
  uint32_t earlier = 0;
  for (uint32_t end = block->change_count; earlier < end;) {
    uint32_t middle = earlier + ((end - earlier) / 2);
    if (mf_inst_at(m->f, changes[middle].inst)->order < mf_place_order(m->f, place))
      earlier = middle + 1;
    else
      end = middle;
  }
  return earlier ? changes[earlier - 1].after : block->at_start;
}

static bool lie_within(const mf_masks *m, mf_lane_set inner, mf_lane_set outer) {
  return mf_lanes_lie_within(&m->all, inner, outer);
}

static mf_exec_state state_at_entry(const mf_masks *m) {
  return (mf_exec_state){m->at_entry, m->at_entry, 0};
}

// Notes the masked lanes that may come back when $exec goes from one state to the other.
static void unmask(mf_masks *m, mf_exec_state from, mf_exec_state to) {
  for (mf_lane_set set = from.unmasked; !lie_within(m, to.on, set); set = m->all.sets.items[set].parent)
    if (set != m->at_entry)
      mf_use_of_set(m, set)->masks_for_a_while = true;
}

// Blocks

static mf_exec_state state_on_edge(const mf_masks *m, mf_block from, mf_block to) {
  const mf_block_masks *block = &m->blocks[from];
  mf_exec_state state = mf_exec_state_at(m, mf_block_end(from));
  if (block->parts_lanes && (to == block->target) != block->off_lanes_jump)
    state.unmasked = block->unmasked_beyond;
  else if (block->parts_lanes)
    state.unmasked = state.on;
  return state;
}

static bool is_forward(mf_function *f, mf_block from, mf_block to) {
  return mf_block_rank(f, from) && mf_block_rank(f, from) < mf_block_rank(f, to);
}

static mf_exec_state meet_forward_edges(mf_masks *m, mf_block block) {
  mf_function *f = m->f;
  mf_exec_state met = state_at_entry(m);
  bool is_first = block != f->first_block;
  bool agree = true;
  bool is_masked = false;
  MF_EACH_ITEM (pred, mf_block_at(f, block)->preds) {
    if (!is_forward(f, *pred, block))
      continue;
    mf_exec_state state = state_on_edge(m, *pred, block);
    met = is_first ? state : met;
    is_first = false;
    agree &= state.on == met.on;
    met.on = mf_lanes_around(&m->all, met.on, state.on);
    is_masked |= state.unmasked != met.unmasked;
    met.killed = state.killed == met.killed ? met.killed : ++m->names;
  }
  met.on = agree ? met.on : mf_some_lanes_of(&m->all, met.on);
  met.unmasked = is_masked ? met.on : met.unmasked;
  MF_EACH_ITEM (pred, mf_block_at(f, block)->preds)
    if (!agree && is_forward(f, *pred, block))
      unmask(m, state_on_edge(m, *pred, block), met);
  return met;
}

static mf_exec_state enter_loop(mf_masks *m, const mf_block_masks *header) {
  mf_exec_state state = header->entering;
  if (header->loop_effect >= MF_LOOP_LOSES)
    state.on = mf_some_lanes_of(&m->all, header->loop_effect == MF_LOOP_SCRAMBLES ? MF_WHOLE_WAVE : state.on);
  if (header->loop_effect >= MF_LOOP_MASKS)
    state.unmasked = state.on;
  if (header->loop_kills)
    state.killed = ++m->names;
  return state;
}

// A set that $exec has held before is as it was then. A new one masks whatever it lacks.
static mf_exec_state turn_on(mf_masks *m, mf_exec_state before, mf_lane_set on) {
  mf_use_of_set(m, before.on)->unmasked = before.unmasked;
  mf_lane_set unmasked = mf_use_of_set(m, on)->unmasked;
  return (mf_exec_state){on, unmasked ? unmasked : on, before.killed};
}

static mf_exec_state state_after(mf_masks *m, mf_inst inst, mf_exec_state before) {
  mf_mask_opcode meaning = mf_mask_opcode_of(mf_opcode_of(m->f, inst));
  mf_exec_state after = turn_on(m, before, mf_lanes_after(m, inst, before));
  // A mask that was saved before a kill would bring its victims back.
  if (meaning.operation == MF_MASK_KILL || (meaning.operation == MF_MASK_MOVE && before.killed))
    after.killed = ++m->names;
  // A strict mode computes values of its own, and goes back to the mask that it saved.
  if (!meaning.saves_exec || mf_immediate_at(m->f, inst, 1) != -1)
    unmask(m, before, after);
  return after;
}

static void note_masked_write(mf_masks *m, mf_operand operand) {
  const mf_value *value = mf_value_of(m->f, operand);
  if (!mf_is_write(value) || !mf_is_vector_reg(m->f, value->reg))
    return;
  mf_tracks tracks = mf_tracks_of(m->f, value);
  MF_EACH_TRACK (track, tracks)
    *mf_map_slot(&m->masked, track->key) |= mf_is_virtual(track->key) ? MF_ALL_LANES : track->lanes;
}

static mf_operand mask_of_else(const mf_function *f, mf_block block) {
  for (mf_inst inst = mf_before_terminators(f, block).before; inst; inst = mf_inst_at(f, inst)->next)
    if (mf_mask_opcode_of(mf_opcode_of(f, inst)).operation == MF_MASK_ELSE)
      return mf_operand_of(f, inst, 1);
  return 0;
}

// The block of an SI_ELSE runs for the lanes of both sides, once any inner region has ended.
static mf_exec_state join_sides(mf_masks *m, mf_exec_state state, mf_operand waiting) {
  mf_exec_state both =
      turn_on(m, state, mf_combine_lanes(&m->all, MF_MASK_OR, state.on, mf_lanes_read(m, waiting)));
  unmask(m, state, both);
  return both;
}

static bool ends_inner_region(const mf_function *f, mf_inst from) {
  for (mf_inst inst = from; inst; inst = mf_inst_at(f, inst)->next)
    if (mf_mask_opcode_of(mf_opcode_of(f, inst)).operation == MF_MASK_END_CF)
      return true;
  return false;
}

static void part_lanes(mf_masks *m, mf_block block, mf_exec_state before, mf_lane_set on) {
  const mf_function *f = m->f;
  mf_block_masks *data = &m->blocks[block];
  const mf_lane_set_data *set = &m->all.sets.items[on];
  if (on != before.on && lie_within(m, on, before.on))
    data->unmasked_beyond = before.unmasked;
  else if (set->rest == before.on && before.on && mf_use_of_set(m, set->whole)->unmasked)
    data->unmasked_beyond = mf_use_of_set(m, set->whole)->unmasked;
  else
    return;
  for (mf_inst inst = mf_before_terminators(f, block).before; inst; inst = mf_inst_at(f, inst)->next) {
    mf_exec_branch branch = mf_mask_opcode_of(mf_opcode_of(f, inst)).branch;
    if (!branch || mf_block_at(f, block)->succs.count != 2)
      continue;
    data->parts_lanes = true;
    data->off_lanes_jump = branch == MF_OFF_LANES_JUMP;
    data->target = mf_value_of(f, mf_operand_of(f, inst, mf_explicit_count(f, inst) - 1))->block;
  }
}

static void evaluate_block(mf_masks *m, mf_block block) {
  mf_function *f = m->f;
  mf_block_masks *data = &m->blocks[block];
  *data = (mf_block_masks){.first_change = m->changes.count,
                           .evaluation = ++m->names,
                           .entering = meet_forward_edges(m, block),
                           .loop_effect = data->loop_effect,
                           .loop_kills = data->loop_kills};
  mf_exec_state state = data->at_start = enter_loop(m, data);
  mf_operand waiting = mask_of_else(f, block);
  if (waiting && !ends_inner_region(f, mf_block_at(f, block)->first)) {
    state = data->at_start = join_sides(m, state, waiting);
    waiting = 0;
  }
  mf_exec_state before = state;
  MF_EACH_INST (inst, f, block) {
    if (state.unmasked != m->at_entry)
      MF_EACH_MEMBER (member, f, inst)
        MF_EACH_OPERAND (operand, f, member)
          note_masked_write(m, operand);
    if (!mf_changes_exec(f, inst))
      continue;
    before = state;
    state = state_after(m, inst, before);
    if (waiting && !ends_inner_region(f, mf_inst_at(f, inst)->next)) {
      state = join_sides(m, state, waiting);
      waiting = 0;
    }
    MF_PUSH(m->arena, m->changes, (mf_exec_change){inst, state});
    data->change_count++;
  }
  if (data->change_count)
    part_lanes(m, block, before, state.on);
}

// Loops

static mf_loop_effect effect_of_back_edge(const mf_masks *m, mf_block latch, mf_block header) {
  mf_exec_state entering = m->blocks[header].entering;
  mf_exec_state back = state_on_edge(m, latch, header);
  if (!lie_within(m, back.on, entering.on))
    return MF_LOOP_SCRAMBLES;
  if (back.unmasked != entering.unmasked)
    return MF_LOOP_MASKS;
  return back.on == entering.on ? MF_LOOP_KEEPS : MF_LOOP_LOSES;
}

// False if a back edge of the block shows that the assumption about its loop was too optimistic.
static bool confirms_headers(mf_masks *m, mf_block block) {
  bool holds = true;
  MF_EACH_ITEM (edge, mf_block_at(m->f, block)->succs) {
    if (is_forward(m->f, block, edge->block))
      continue;
    mf_block_masks *header = &m->blocks[edge->block];
    mf_loop_effect effect = effect_of_back_edge(m, block, edge->block);
    bool kills = state_on_edge(m, block, edge->block).killed != header->entering.killed;
    holds &= effect <= header->loop_effect && kills <= header->loop_kills;
    header->loop_effect = effect > header->loop_effect ? effect : header->loop_effect;
    header->loop_kills |= kills;
    unmask(m, state_on_edge(m, block, edge->block), header->at_start);
  }
  return holds;
}

// One block, or all of the outermost loop that it heads.
static void evaluate_next(mf_masks *m) {
  mf_function *f = m->f;
  const mf_block *blocks = m->by_rank + m->next_rank;
  uint32_t count = 1;
  while (m->next_rank + count < m->end_rank && mf_loop_contains(f, blocks[0], blocks[count]))
    count++;
  uint32_t first_change = m->changes.count;
  bool holds = false;
  for (unsigned round = 0; !holds; round++) {
    m->changes.count = first_change;
    holds = true;
    for (const mf_block *block = blocks; block < blocks + count; block++) {
      if (!round || round == MOST_ROUNDS) {
        bool gives_up = round && mf_loop_header(f, *block) == *block;
        m->blocks[*block].loop_effect = gives_up ? MF_LOOP_SCRAMBLES : MF_LOOP_KEEPS;
        m->blocks[*block].loop_kills = gives_up;
      }
      evaluate_block(m, *block);
      holds &= confirms_headers(m, *block);
    }
  }
  m->next_rank += count;
}

mf_masks *mf_masks_of(mf_function *f) {
  struct mf_analyses *all = mf_analyses_of(f);
  if (all->cfg.masks)
    return all->cfg.masks;
  mf_arena *arena = all->cfg.arena;
  mf_masks *m = all->cfg.masks = MF_NEW(arena, mf_masks, 1);
  *m = (mf_masks){.f = f,
                  .arena = arena,
                  .all = mf_new_lane_sets(arena),
                  .blocks = MF_NEW(arena, mf_block_masks, f->blocks.count),
                  .by_rank = MF_NEW(arena, mf_block, f->blocks.count + 1),
                  .next_rank = 1,
                  .end_rank = mf_reverse_post_order(f)->count + 1,
                  .values.arena = arena,
                  .followed.arena = arena,
                  .masked.arena = arena};
  m->at_entry = mf_some_lanes_of(&m->all, MF_WHOLE_WAVE);
  MF_EACH_ITEM (block, *mf_reverse_post_order(f))
    m->by_rank[mf_block_rank(f, *block)] = *block;
  mf_observe_edits(f, MF_BUSY_KEY);
  return m;
}

static bool affects_masks(const mf_masks *m, mf_inst inst) {
  const mf_function *f = m->f;
  if (mf_changes_exec(f, inst) || mf_is_terminator(f, inst))
    return true;
  MF_EACH_OPERAND (operand, f, inst) {
    const mf_value *value = mf_value_of(f, operand);
    if (value->kind == MF_VALUE_REG_MASK)
      return true;
    mf_tracks tracks = mf_is_write(value) ? mf_tracks_of(f, value) : (mf_tracks){0};
    MF_EACH_TRACK (track, tracks)
      if (mf_map_get(&m->followed, track->key) & track->lanes)
        return true;
  }
  return false;
}

void mf_note_edit_of_masks(mf_function *f, mf_operand operand) {
  mf_masks *m = f->analyses->cfg.masks;
  mf_inst inst = mf_operand_at(f, operand)->inst;
  mf_block block = mf_inst_at(f, inst)->block;
  uint32_t rank = mf_block_rank(f, block);
  if (!rank || rank >= m->next_rank)
    return;
  if (!(mf_is_phi(f, inst) ? mf_map_get(&m->followed, mf_result_of(f, inst)) : affects_masks(m, inst))) {
    if (mf_exec_state_at(m, mf_before(f, mf_owner_of(f, operand))).unmasked != m->at_entry)
      note_masked_write(m, operand);
    return;
  }
  for (mf_block header = mf_loop_header(f, block); header; header = mf_outer_loop(f, header))
    block = header;
  m->next_rank = mf_block_rank(f, block);
  m->changes.count = m->blocks[block].first_change;
}

mf_exec_state mf_evaluate_up_to(mf_masks *m, mf_place place) {
  uint32_t rank = mf_block_rank(m->f, place.block);
  while (m->next_rank <= rank)
    evaluate_next(m);
  return rank ? mf_exec_state_at(m, place) : state_at_entry(m);
}

void mf_evaluate_all(mf_masks *m) {
  while (m->next_rank < m->end_rank)
    evaluate_next(m);
}
