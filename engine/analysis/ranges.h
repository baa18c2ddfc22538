// Where one track is live. No other folder includes this.
#ifndef MF_ANALYSIS_RANGES_H
#define MF_ANALYSIS_RANGES_H

#include "analysis/state.h"

// The common case: one whole definition, and all reads after it in its block.
bool mf_is_local(const mf_function *f, mf_reg vreg);

// The blocks at whose start or end it is live, and the lanes there. Valid until the next call.
typedef struct {
  const mf_ids *blocks;
  const mf_marks *at_start, *at_end;
} mf_live_range;

// Walks back from the reads, so it costs what the range and the accesses amount to.
mf_live_range mf_find_range(mf_function *f, mf_track track);

#endif
