// Refuses a command line whose output would destroy a file that the run needs: its input, a spec or its
// other output. Files are told apart by device and inode, so links and other spellings of a path count too.
#ifndef MF_CLI_OVERWRITE_H
#define MF_CLI_OVERWRITE_H

#include "cli/options.h"
#include "driver/specs.h"

// For the files that the command line names, and those behind standard input and output. Only MIR may take
// the place of MIR input.
void mf_protect_named_files(mf_arena *arena, const mf_options *options);
// For a file of a compiler that mirflow launches or runs inside.
void mf_protect_from_page(mf_arena *arena, const mf_options *options, const char *path);
// For the specs that have been read, which include imported and shipped ones.
void mf_protect_specs(const mf_spec_finder *specs, const mf_options *options);
// A pipe does not say which file feeds it, so a file with the very same bytes is taken for that one.
void mf_protect_piped_input(mf_arena *arena, const mf_options *options, const mf_source *input);

#endif
