// What the program answers without reading MIR.
#ifndef MF_CLI_QUERIES_H
#define MF_CLI_QUERIES_H

#include "cli/options.h"

// False if the options ask for nothing of the kind.
bool mf_answer_query(const mf_options *options, mf_buffer *out);

#endif
