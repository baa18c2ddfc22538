// The ways to see what passes found and did, and why. Each is a watcher for a pipeline, and any of them may
// watch together. The arena given owns the watcher's data; it must outlive the pipeline's run.
#ifndef MF_EXPLAIN_VIEWS_H
#define MF_EXPLAIN_VIEWS_H

#include "passes/watcher.h"

// -print-facts: the function is printed with its facts as comments.
mf_watcher mf_watch_facts(mf_arena *arena);

// -explain: logs the reasons for the facts at a place, and what became of each clause there. The place is a
// line of the input, or a register or block with an optional "function:" before it. Fails if it is neither,
// and at the end of a run that never met it.
mf_watcher mf_watch_place(mf_arena *arena, const char *where);

// -stats: logs the counts and the time of each rule.
mf_watcher mf_watch_rules(mf_arena *arena);

// Notes each clause of a loaded spec that was refused whenever it matched.
mf_watcher mf_watch_refusals(mf_arena *arena);

// -dot: after a good run, `pieces` holds the graph, in the arena of the log.
mf_watcher mf_watch_graph(mf_arena *arena, mf_pieces *pieces);

// -html: hands the page to `write` after a good run, and also after one in which a function that could be
// read had an error.
typedef void mf_file_writer(mf_arena *arena, const char *path, mf_pieces pieces);
mf_watcher mf_watch_page(mf_arena *arena, const char *path, mf_file_writer *write);

#endif
