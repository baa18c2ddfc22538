// The specs that the editor has open. Their text counts, and not that of their files. Each has an arena of
// its own, a child of the workspace's.
#ifndef MF_LSP_WORKSPACE_H
#define MF_LSP_WORKSPACE_H

#include "lsp/messages.h"
#include "target/target.h"

typedef struct {
  mf_arena *arena;
  const char *uri;         // as the editor spells it
  const mf_source *source; // named by its path, or by its URI if that is of no file
  json_int_t version;
  json_t *diagnostics; // as last published; NULL after a change
} mf_document;

typedef struct {
  mf_arena *arena;
  const char *specs_folder; // of the shipped specs, or NULL
  mf_subtarget subtarget;   // for the classes of operands
  MF_VECTOR(mf_document) documents;
} mf_workspace;

// NULL unless it is open. Valid until one is opened or closed.
mf_document *mf_find_document(const mf_workspace *workspace, mf_arena *scratch, const char *uri);
// Opens it, or gives it another text.
void mf_set_document(mf_workspace *workspace, const char *uri, json_int_t version, mf_text text);
void mf_close_document(mf_workspace *workspace, mf_document *document);

// As LSP's Location. NULL if the source is neither open nor a file, as the built-in copy of a spec is.
json_t *mf_location_in_workspace(const mf_workspace *workspace, mf_arena *scratch, mf_location location);

#endif
