// Reaching definitions of the whole function, lane by lane, as a sparse graph.
//
// It serves virtual and physical registers alike, in SSA form and out of it. Where several definitions
// meet, at a join or because they write different lanes, a merge node stands for them, so that the graph
// stays linear in the size of the function. Merge nodes form no cycles. An `undef` read has no inputs, a
// write of some lanes passes the others by, and an `undef` write of some lanes ends all of them. A masked
// write merges with what was there.
//
// The graph is a snapshot that the function owns. Asking for it after an edit builds it anew, so code that
// edits as it goes asks analysis/values.h instead.
#ifndef MF_ANALYSIS_REACHING_H
#define MF_ANALYSIS_REACHING_H

#include "ir/ir.h"

// A node is an operand or, from `first_merge` up to `node_count`, a merge.
typedef struct mf_reaching {
  uint32_t first_merge, node_count;
  const uint32_t *input_starts, *inputs;   // of a read or a merge: definitions and merges
  const uint32_t *reader_starts, *readers; // of a definition or a merge: reads and merges
  // Reads that, on some path, get a lane from no instruction: from the function's entry, from a call's
  // clobber, or from nowhere.
  const uint64_t *from_outside;
} mf_reaching;

const mf_reaching *mf_reaching_definitions(mf_function *f);
// For one question that analysis/values.h could answer too: NULL until such answers have cost a fair part of
// what the graph does.
const mf_reaching *mf_reaching_if_it_pays(mf_function *f);

#endif
