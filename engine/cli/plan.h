// From the command line to a compilation through llc.
#ifndef MF_CLI_PLAN_H
#define MF_CLI_PLAN_H

#include "cli/options.h"

// The result lives in the log's arena.
mf_text mf_compile_as_asked(const mf_options *options, const mf_source *input, mf_buffer *log);

#endif
