// split-kill-blocks: makes each kill a terminator, so that later passes may change $exec there.
#ifndef MF_PASSES_KILLS_SPLIT_H
#define MF_PASSES_KILLS_SPLIT_H

#include "solver/run.h"

void mf_split_kill_blocks(mf_function *f, const mf_run_settings *settings);

#endif
