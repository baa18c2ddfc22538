// Blocks and edges.
#include "ir/links.h"

static void cfg_changed(mf_function *f) {
  f->version++;
  f->cfg_version++;
}

static void chain(mf_function *f, mf_block prev, mf_block next) {
  *(prev ? &mf_block_at(f, prev)->next : &f->first_block) = next;
  *(next ? &mf_block_at(f, next)->prev : &f->last_block) = prev;
}

mf_block mf_new_block(mf_function *f, mf_block prev) {
  mf_block block = f->blocks.count;
  MF_PUSH(f->arena, f->blocks, (mf_block_data){.number = f->next_block_number++});
  chain(f, block, prev ? mf_block_at(f, prev)->next : f->first_block);
  chain(f, prev, block);
  cfg_changed(f);
  return block;
}

void mf_erase_block(mf_function *f, mf_block block) {
  mf_block_data *data = mf_block_at(f, block);
  while (data->last)
    mf_erase(f, data->last);
  MF_EACH_DEBUG (debug, f, mf_block_end(block)) {
    mf_unlist_operands(f, debug);
    mf_inst_at(f, debug)->block = 0;
  }
  data->debug = 0;
  while (data->succs.count)
    mf_remove_edge(f, block, MF_LAST(data->succs).block);
  while (data->preds.count)
    mf_remove_edge(f, MF_LAST(data->preds), block);
  chain(f, data->prev, data->next);
  data->is_erased = true;
  cfg_changed(f);
}

void mf_add_edge(mf_function *f, mf_block from, mf_block to, uint32_t probability) {
  MF_PUSH(f->arena, mf_block_at(f, from)->succs, (mf_edge){to, probability, mf_block_at(f, to)->preds.count});
  MF_PUSH(f->arena, mf_block_at(f, to)->preds, from);
  cfg_changed(f);
}

// The last predecessor takes the edge's place, so that a block with thousands loses one in constant time.
static void remove_pred(mf_function *f, mf_edge edge) {
  mf_ids *preds = &mf_block_at(f, edge.block)->preds;
  mf_block moved = MF_POP(*preds);
  preds->items[edge.pred_index] = moved;
  MF_EACH_ITEM (other, mf_block_at(f, moved)->succs)
    if (other->block == edge.block && other->pred_index == preds->count)
      other->pred_index = edge.pred_index;
}

void mf_remove_edge(mf_function *f, mf_block from, mf_block to) {
  mf_edge *edge = mf_find_edge(f, from, to);
  if (!edge)
    return;
  remove_pred(f, *edge);
  mf_block_data *data = mf_block_at(f, from);
  memmove(edge, edge + 1, (size_t)(&data->succs.items[--data->succs.count] - edge) * sizeof *edge);
  cfg_changed(f);
}

static void redirect_branches(mf_function *f, mf_block block, mf_block old_to, mf_block new_to) {
  for (mf_inst inst = mf_before_terminators(f, block).before; inst; inst = mf_inst_at(f, inst)->next)
    MF_EACH_MEMBER (member, f, inst)
      MF_EACH_OPERAND (operand, f, member) {
        mf_value value = *mf_value_of(f, operand);
        if (value.kind == MF_VALUE_BLOCK && value.block == old_to) {
          value.block = new_to;
          mf_set_value(f, operand, value);
        }
      }
}

void mf_redirect_edge(mf_function *f, mf_block from, mf_block old_to, mf_block new_to) {
  mf_edge *edge = mf_find_edge(f, from, old_to);
  mf_edge *twin = mf_find_edge(f, from, new_to);
  if (!edge || edge == twin)
    return;
  redirect_branches(f, from, old_to, new_to);
  if (twin) {
    uint64_t sum = (uint64_t)twin->probability + edge->probability;
    if (twin->probability != MF_UNKNOWN_PROBABILITY)
      twin->probability = sum < MF_CERTAIN ? (uint32_t)sum : MF_CERTAIN;
    mf_remove_edge(f, from, old_to);
    return;
  }
  remove_pred(f, *edge);
  *edge = (mf_edge){new_to, edge->probability, mf_block_at(f, new_to)->preds.count};
  MF_PUSH(f->arena, mf_block_at(f, new_to)->preds, from);
  cfg_changed(f);
}

static void rename_preds(mf_function *f, mf_block block, const mf_map *receivers) {
  MF_EACH_ITEM (pred, mf_block_at(f, block)->preds) {
    mf_block receiver = (mf_block)mf_map_get(receivers, *pred);
    *pred = receiver ? receiver : *pred;
  }
  for (mf_inst phi = mf_block_at(f, block)->first; mf_is_phi(f, phi); phi = mf_inst_at(f, phi)->next)
    MF_EACH_OPERAND (operand, f, phi) {
      const mf_value *label = mf_value_of(f, operand);
      mf_block receiver = label->kind == MF_VALUE_BLOCK ? (mf_block)mf_map_get(receivers, label->block) : 0;
      if (receiver)
        mf_set_value(f, operand, mf_block_value(receiver));
    }
}

void mf_hand_over_edges(mf_function *f, const mf_block *blocks, const mf_block *receivers, uint32_t count) {
  mf_arena *scratch = mf_arena_child(f->arena);
  mf_map receiver_of = {.arena = scratch};
  mf_map visits = {.arena = scratch};
  for (uint32_t index = 0; index < count; index++)
    *mf_map_slot(&receiver_of, blocks[index]) = receivers[index];
  for (uint32_t index = 0; index < count; index++) {
    mf_block_data *giver = mf_block_at(f, blocks[index]);
    mf_block_data *receiver = mf_block_at(f, receivers[index]);
    receiver->succs = giver->succs;
    memset(&giver->succs, 0, sizeof giver->succs);
    MF_EACH_ITEM (edge, receiver->succs)
      if (!(*mf_map_slot(&visits, edge->block))++)
        rename_preds(f, edge->block, &receiver_of);
  }
  mf_arena_free(scratch);
  cfg_changed(f);
}

void mf_normalize_probabilities(mf_function *f, mf_block block) {
  const mf_block_data *data = mf_block_at(f, block);
  const uint32_t share = mf_unknown_probability(f, block);
  uint64_t sum = 0;
  uint32_t unknown = 0;
  MF_EACH_ITEM (edge, data->succs) {
    unknown += edge->probability == MF_UNKNOWN_PROBABILITY;
    sum += edge->probability == MF_UNKNOWN_PROBABILITY ? 0 : edge->probability;
  }
  MF_EACH_ITEM (edge, data->succs) {
    if (edge->probability == MF_UNKNOWN_PROBABILITY)
      edge->probability = share;
    else if (!unknown && !sum)
      edge->probability = (MF_CERTAIN + data->succs.count / 2) / data->succs.count;
    else if (!unknown || sum > MF_CERTAIN)
      edge->probability = (uint32_t)(((uint64_t)edge->probability * MF_CERTAIN + sum / 2) / sum);
  }
}
