// What each block does to each virtual register, as the flags tell it. The verifier's arena owns the result.
#ifndef MF_VERIFY_SUMMARIES_H
#define MF_VERIFY_SUMMARIES_H

#include "verify/verifier.h"

// What one block does to one register, or one PHI's need of it at the end of a block.
typedef struct {
  uint32_t older; // the register's next summary
  mf_block block;
  mf_inst reader; // of the value that the register has at the block's start, or the PHI
  mf_inst killer, dead_definer;
  bool is_live; // so far, and finally at the block's end, by a definition in the block
  bool is_phi_input, only_updates;
} mf_block_summary;

typedef struct {
  uint32_t in_blocks, in_phis;
} mf_summary_lists;

typedef struct {
  MF_VECTOR(mf_block_summary) all; // the first is empty, and ends each list
  mf_summary_lists *lists;         // by the register's index
} mf_block_summaries;

// Reports the faults that one block alone shows.
mf_block_summaries mf_sum_up_blocks(const mf_verifier *v);

#define MF_EACH_SUMMARY(item, summaries, first)                                                              \
  for (const mf_block_summary *(item) = (summaries).all.items + (first); (item)->block;                      \
       (item) = (summaries).all.items + (item)->older)

#endif
