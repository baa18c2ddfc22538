// Weighs the two repairs of each copy from vector to scalar registers. Reading one lane costs an instruction
// for each word, and keeps the scalar instructions behind the copy, its chain, on the scalar unit.
// The arena owns the scores.
#ifndef MF_PASSES_SGPR_COPIES_SCORE_H
#define MF_PASSES_SGPR_COPIES_SCORE_H

#include "ir/ir.h"

typedef struct mf_scores mf_scores;

mf_scores *mf_scores_new(mf_function *f, mf_arena *arena);
// Walks the copy's chain. Copies back to VGPRs that it meets become scalar where their readers allow it.
void mf_score_copy(mf_scores *scores, mf_inst copy);
// Appends each copy to one list: `moving` in the order of the decisions, `staying` in that of scoring.
void mf_decide_copies(mf_scores *scores, mf_ids *moving, mf_ids *staying);

#endif
