#include "builtins/edges.h"

#include "analysis/cfg.h"
#include "target/commute.h"

void mf_list_across_edges(const mf_function *f, mf_block block, bool forward, mf_arena *arena, mf_ids *list) {
  mf_arena *scratch = NULL;
  mf_map seen = {0};
  mf_ids empty = {0};
  list->count = 0;
  for (mf_block from = block; from; from = empty.count ? MF_POP(empty) : 0) {
    const mf_block_data *data = mf_block_at(f, from);
    for (uint32_t n = 0; n < (forward ? data->succs.count : data->preds.count); n++) {
      mf_block to = forward ? data->succs.items[n].block : data->preds.items[n];
      mf_inst nearest = forward ? mf_block_at(f, to)->first : mf_block_at(f, to)->last;
      if (nearest) {
        MF_PUSH(arena, *list, nearest);
        continue;
      }
      if (!scratch)
        seen.arena = scratch = mf_arena_child(arena);
      if (!(*mf_map_slot(&seen, to))++)
        MF_PUSH(scratch, empty, to);
    }
  }
  mf_arena_free(scratch);
}

unsigned mf_order_count(const mf_function *f, mf_inst inst) {
  mf_opcode opcode = mf_opcode_of(f, inst);
  for (unsigned index = 0; index < mf_opcode_operand_count(opcode); index++)
    if (mf_bits_that_fix_order(opcode, index) & (uint64_t)mf_immediate_at(f, inst, index))
      return 1;
  return mf_source_order_count(opcode);
}

mf_cursor mf_blocks_of_loop(mf_function *f, mf_block header) {
  uint32_t first = mf_block_rank(f, header);
  return (mf_cursor){.at = first, .end = first + mf_loop_size(f, header)};
}
