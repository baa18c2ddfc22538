// What the server can say of a document. Each gives the JSON that LSP prescribes, for the caller to own.
#ifndef MF_LSP_FEATURES_H
#define MF_LSP_FEATURES_H

#include "lsp/workspace.h"

typedef struct {
  mf_arena *arena; // scratch
  const mf_workspace *workspace;
  const mf_source *source; // of the document
  const char *cursor;      // in its text
} mf_question;

// It needs no cursor.
json_t *mf_list_diagnostics(const mf_question *question);
json_t *mf_complete(const mf_question *question);
json_t *mf_hover(const mf_question *question);
json_t *mf_go_to_definition(const mf_question *question);

#endif
