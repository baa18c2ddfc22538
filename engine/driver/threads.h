// Shares numbered jobs out among threads.
#ifndef MF_DRIVER_THREADS_H
#define MF_DRIVER_THREADS_H

#include "support/arena.h"

// Calls job(data, n) once for each n below `count`, on at most `threads` threads, of which the caller's is
// one; 0 means as many as the cores that this process may use. A job must not fail through the caller's
// reporter.
void mf_run_jobs(mf_arena *arena, uint32_t threads, uint32_t count, void (*job)(void *data, uint32_t index),
                 void *data);

#endif
