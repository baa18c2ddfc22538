// What the spec compiler makes of a text, with the open documents in place of their files. Nothing is kept
// from one message to the next, so no answer is stale. The scratch arena owns all of it.
#ifndef MF_LSP_CHECKED_H
#define MF_LSP_CHECKED_H

#include "lsp/workspace.h"
#include "spec/tree.h"

typedef struct {
  mf_arena *arena;
  const mf_workspace *workspace;
  const mf_source *source;
  const mf_tree *tree; // empty if the spec is past a limit
  MF_VECTOR(mf_diagnostic) diagnostics;
} mf_checked;

// The source stands for the document of its name. The arena's reporter must be empty, and is left so.
mf_checked mf_check_in_workspace(const mf_workspace *workspace, mf_arena *scratch, const mf_source *source);
// Adds the mistakes in its tests, whose MIR is read but not run.
void mf_check_syntax_of_tests(mf_checked *spec);

// The latest symbol of that name, or NULL.
const mf_symbol *mf_symbol_named(const mf_tree *tree, mf_text name);

#endif
