// Writing the result, so that a file is either replaced as a whole or left as it was.
#ifndef MF_CLI_OUTPUT_H
#define MF_CLI_OUTPUT_H

#include "cli/options.h"
#include "driver/pipeline.h"

// NULL and "-" mean standard output. A symbolic link is followed, a file keeps its permissions, and a device
// or a pipe is simply written to.
void mf_write_output(mf_arena *arena, const char *path, mf_pieces pieces);
// Removes the temporary file of a write that is under way. A signal handler may call it.
void mf_abandon_output(void);

// Such as ".o". The path may be NULL.
bool mf_has_suffix(const char *path, const char *suffix);
// It ends in .ll or .bc.
bool mf_is_named_as_ir(const char *path);
bool mf_is_standard_output(const char *path);
// Of -compare: it does, unless the JSON or the page takes its place on standard output.
bool mf_writes_text_report(const mf_options *options);
// Such a name means an open file, which the shell may be appending to, so it is never replaced.
bool mf_names_descriptor(const char *path);
// Unlike realpath, this gets to a file that does not exist yet.
const char *mf_follow_links(mf_arena *arena, const char *path);

#endif
