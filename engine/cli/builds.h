// From the command line to a run of LLVM with the plugin in it: -compile, and the launcher.
#ifndef MF_CLI_BUILDS_H
#define MF_CLI_BUILDS_H

#include "cli/options.h"

// The result lives in the log's arena.
mf_text mf_compile_as_asked(const mf_options *asked, const mf_source *input, mf_buffer *log);
// The exit status of the command after "--".
int mf_launch_as_asked(const mf_options *options, mf_buffer *log);

#endif
