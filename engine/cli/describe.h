// What -describe says of an opcode: all that a spec can name.
#ifndef MF_CLI_DESCRIBE_H
#define MF_CLI_DESCRIBE_H

#include "mir/mir.h"

// Fails if there is no such opcode.
void mf_describe_opcode(const char *name, mf_target_options target, mf_buffer *out);

#endif
