// The search trees behind analysis/accesses.h: one for the reads and one for the writes of a key in a block.
// A tree is built when it is first searched, and the function owns it. No other folder includes this.
#ifndef MF_ANALYSIS_ACCESS_TREES_H
#define MF_ANALYSIS_ACCESS_TREES_H

#include "analysis/accesses.h"

static inline mf_lanes mf_accessed_lanes(const mf_function *f, mf_operand operand, uint32_t key,
                                         mf_access_kind kind) {
  mf_effect effect = mf_effect_of(f, operand, key);
  return kind == MF_DEFS ? effect.ended : effect.read;
}

bool mf_has_access_tree(const mf_function *f, uint32_t key, mf_access_kind kind, mf_block block);
// For a scan that has grown long. A tree costs as much as several scans of its block, so the first few go on.
bool mf_access_tree_pays(mf_function *f, uint32_t key, mf_access_kind kind, mf_block block);
mf_access_position mf_search_access_tree(mf_function *f, mf_track track, mf_access_kind kind,
                                         mf_access_position from, bool forward);
// An operand that accesses the track has arrived or is about to leave.
void mf_update_access_tree(mf_function *f, mf_track track, mf_access_kind kind, mf_operand operand,
                           bool arrived);

#endif
