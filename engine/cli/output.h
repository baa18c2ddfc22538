// Writing the result, so that a file is either replaced as a whole or left as it was.
#ifndef MF_CLI_OUTPUT_H
#define MF_CLI_OUTPUT_H

#include "driver/pipeline.h"

// NULL and "-" mean standard output. A symbolic link is followed, a file keeps its permissions, and a device
// or a pipe is simply written to.
void mf_write_output(mf_arena *arena, const char *path, mf_pieces pieces);
void mf_write_text(mf_arena *arena, const char *path, mf_text text);

// False on an error, which is in errno.
bool mf_write_all(int descriptor, mf_text text);

#endif
