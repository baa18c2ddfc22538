// The language server of specs. It answers one message at a time, in order, and keeps nothing between them
// but the text of the open documents. docs/editors.md says what it can do.
#ifndef MF_LSP_SERVER_H
#define MF_LSP_SERVER_H

#include <stdio.h>

#include "mir/mir.h"

// Serves until `exit`, the end of the input, or a failure to write. True if the editor asked for a shutdown
// first. The folder is that of the shipped specs, or NULL. Fails on a bad target, or without memory.
bool mf_serve_lsp(mf_arena *arena, FILE *in, FILE *out, const char *specs_folder, mf_target_options target);

#endif
