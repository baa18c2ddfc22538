// -validate and -validate-against.
#ifndef MF_CLI_VALIDATION_H
#define MF_CLI_VALIDATION_H

#include "cli/options.h"
#include "validate/validate.h"

// With progress on standard error, if that is a terminal.
mf_validation_options mf_validation_options_of(mf_arena *arena, const mf_options *options);
// Puts a line for each function, and with -stats a last one in the log. False unless all are the same.
bool mf_validate_files(const mf_options *options, const mf_source *after, mf_buffer *out, mf_buffer *log);

#endif
