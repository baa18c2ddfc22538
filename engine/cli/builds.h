// From the command line to a run of LLVM with the plugin in it: -compile, and the launcher.
#ifndef MF_CLI_BUILDS_H
#define MF_CLI_BUILDS_H

#include "cli/placing.h"
#include "compile/compile.h"

// The result lives in the log's arena.
mf_text mf_compile_as_asked(const mf_options *asked, const mf_source *input, mf_buffer *log);
// The exit status of the command after "--".
int mf_launch_as_asked(const mf_options *options, mf_buffer *log);

// For -compare, which runs many compilations.

// With all but the plugin's options.
mf_compilation mf_compilation_of(mf_arena *arena, const mf_options *options, const mf_source *input);
// The plugin's options. Adds the specs that the plugin will read to `files`.
mf_command mf_hand_over(const mf_our_passes *ours, const mf_options *options, mf_command *files);

#endif
