#include "lsp/workspace.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "lsp/positions.h"
#include "support/file.h"
#include "support/scan.h"

#define FILE_SCHEME "file:"

// Takes file:/path, file:///path and file://localhost/path.
static const char *path_of(mf_arena *arena, const char *uri) {
  if (strncasecmp(uri, FILE_SCHEME "/", strlen(FILE_SCHEME "/")) != 0)
    return uri;
  const char *at = uri + strlen(FILE_SCHEME);
  if (at[1] == '/')
    at = strchrnul(at + 2, '/');
  mf_buffer path = {.arena = arena};
  for (; *at; at++) {
    if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
      mf_put_char(&path, (char)strtol((char[]){at[1], at[2], 0}, NULL, 16));
      at += 2;
    } else {
      mf_put_char(&path, *at);
    }
  }
  return mf_buffer_string(&path);
}

static const char *uri_of(mf_arena *arena, const char *path) {
  mf_buffer uri = {.arena = arena};
  mf_put(&uri, FILE_SCHEME "//");
  for (; *path; path++)
    if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
      mf_put_char(&uri, *path);
    else
      mf_putf(&uri, "%%%02X", (unsigned char)*path);
  return mf_buffer_string(&uri);
}

static mf_document *document_named(const mf_workspace *workspace, const char *name) {
  MF_EACH_ITEM (document, workspace->documents)
    if (!strcmp(document->source->name, name))
      return document;
  return NULL;
}

mf_document *mf_find_document(const mf_workspace *workspace, mf_arena *scratch, const char *uri) {
  return document_named(workspace, path_of(scratch, uri));
}

void mf_set_document(mf_workspace *workspace, const char *uri, json_int_t version, mf_text text) {
  mf_arena *arena = mf_arena_child(workspace->arena);
  mf_document fresh = {arena, mf_copy_text(arena, mf_text_of(uri)),
                       mf_source_of(arena, path_of(arena, uri), text), .version = version};
  mf_document *old = document_named(workspace, fresh.source->name);
  if (old)
    mf_close_document(workspace, old);
  MF_PUSH(workspace->arena, workspace->documents, fresh);
}

void mf_close_document(mf_workspace *workspace, mf_document *document) {
  json_decref(document->diagnostics);
  mf_arena_free(document->arena);
  *document = MF_POP(workspace->documents);
}

json_t *mf_location_in_workspace(const mf_workspace *workspace, mf_arena *scratch, mf_location location) {
  const mf_source *source = location.source;
  const mf_document *document = document_named(workspace, source->name);
  if (!document && *source->name != '/')
    return NULL;
  // An editor drops the byte order mark of a file that it opens.
  mf_text text = document ? source->text : mf_without_byte_order_mark(source->text);
  return json_pack("{s:s, s:o}", "uri", document ? document->uri : uri_of(scratch, source->name), "range",
                   mf_range_of(text, mf_text_at(location)));
}
