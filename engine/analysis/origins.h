// Names the value that a track holds at a place, as SSA form would if the function had been put into it. The
// names are found on demand and kept through edits.
#ifndef MF_ANALYSIS_ORIGINS_H
#define MF_ANALYSIS_ORIGINS_H

#include "analysis/accesses.h"

// The instruction that last wrote one of its lanes on every path, or else the block at whose start different
// writes meet; the entry block stands for what came from outside.
typedef uint64_t mf_origin;

static inline mf_inst mf_origin_inst(mf_origin origin) { return (mf_inst)origin; }
static inline mf_block mf_origin_block(mf_origin origin) { return (mf_block)(origin >> 32); }
static inline mf_origin mf_meeting_at(mf_block block) { return mf_pair(block, 0); }

mf_origin mf_origin_at(mf_function *f, mf_track track, mf_place place);

#endif
