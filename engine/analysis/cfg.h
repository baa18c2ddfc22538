// Orders and dominance. Each is computed when first asked for, and again after the blocks or edges change.
// The function owns the results, which are valid until then.
#ifndef MF_ANALYSIS_CFG_H
#define MF_ANALYSIS_CFG_H

#include "ir/ir.h"

// Frees what any analysis remembers that is large. It is computed again if it is asked for.
void mf_release_analyses(mf_function *f);

// The reachable blocks, in LLVM's reverse post-order.
const mf_ids *mf_reverse_post_order(mf_function *f);
bool mf_is_reachable(mf_function *f, mf_block block);

// None for a root.
mf_block mf_immediate_dominator(mf_function *f, mf_block block);
mf_block mf_immediate_post_dominator(mf_function *f, mf_block block);
// In constant time. A block dominates itself, and every block dominates an unreachable one.
bool mf_dominates(mf_function *f, mf_block a, mf_block b);
bool mf_post_dominates(mf_function *f, mf_block a, mf_block b);
static inline bool mf_place_dominates(mf_function *f, mf_place a, mf_place b) {
  return a.block == b.block ? mf_place_order(f, a) <= mf_place_order(f, b)
                            : mf_dominates(f, a.block, b.block);
}
bool mf_inst_dominates(mf_function *f, mf_inst a, mf_inst b);

// The header of the innermost loop around the block, or none. An irreducible cycle is a loop too.
mf_block mf_loop_header(mf_function *f, mf_block block);
// The header of the next loop out, or none.
mf_block mf_outer_loop(mf_function *f, mf_block header);
bool mf_loop_contains(mf_function *f, mf_block header, mf_block block);

// Rises along every edge but a loop's back edges, and gives each loop one run of numbers. 0 if it is
// unreachable.
uint32_t mf_block_rank(mf_function *f, mf_block block);
mf_block mf_block_of_rank(mf_function *f, uint32_t rank);
// How many blocks it has, with those of its inner loops; 0 for a block that is no header.
uint32_t mf_loop_size(mf_function *f, mf_block header);
// The highest dominator of the block, or else the block, whose rank is at least `lowest`, in logarithmic
// time. The blocks' ranks may be any that rise from a dominator down.
mf_block mf_climb_dominators(mf_function *f, mf_block block, const uint32_t *ranks, uint32_t lowest);
// A distant dominator from whose end a value comes unchanged to the block's start, or none, in logarithmic
// time. It takes the sorted ranks of the blocks that write the value.
mf_block mf_skip_to_dominator(mf_function *f, mf_block block, const mf_ids *writer_ranks);

#endif
