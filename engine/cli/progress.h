// A line on the terminal that says how far a long job has got. Any thread may write it.
#ifndef MF_CLI_PROGRESS_H
#define MF_CLI_PROGRESS_H

#include "support/arena.h"

typedef struct mf_progress mf_progress;

// NULL if standard error is no terminal; the calls below then do nothing. Nothing is shown during the first
// `quiet_seconds`. The arena owns it.
mf_progress *mf_start_progress(mf_arena *arena, unsigned quiet_seconds);
// Replaces the line, at most ten times in a second, and adds the time since the start.
void mf_show_progress(mf_progress *progress, const char *format, ...) MF_PRINTF(2, 3);
void mf_clear_progress(mf_progress *progress);

#endif
