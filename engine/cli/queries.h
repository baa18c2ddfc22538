// What the program answers without reading MIR.
#ifndef MF_CLI_QUERIES_H
#define MF_CLI_QUERIES_H

#include "cli/options.h"

// For options of which mf_is_query holds.
mf_text mf_answer_query(mf_arena *arena, const mf_options *options);

#endif
