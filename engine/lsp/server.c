#include "lsp/server.h"

#include "lsp/features.h"
#include "lsp/positions.h"

// Of JSON-RPC and of LSP.
enum {
  PARSE_ERROR = -32700,
  INVALID_REQUEST = -32600,
  METHOD_NOT_FOUND = -32601,
  INVALID_PARAMS = -32602,
  SERVER_NOT_INITIALIZED = -32002,
};
enum { SYNC_FULL_TEXT = 1, LOG_AS_ERROR = 1 };

typedef struct {
  FILE *in, *out;
  mf_workspace workspace;
  enum { STARTING, RUNNING, SHUT_DOWN } stage;
  bool has_ended;

  // Of the message at hand
  mf_arena *scratch;
  json_t *message, *params;
  int error_code; // if it fails now
} server;

static mf_reporter *reporter_of(const server *s) { return mf_arena_reporter(s->workspace.arena); }

static void notify(const server *s, const char *method, json_t *params) {
  mf_send_message(s->out, json_pack("{s:s, s:s, s:o}", "jsonrpc", "2.0", "method", method, "params", params));
}

// The key is "result" or "error".
static void respond(const server *s, json_t *id, const char *key, json_t *value) {
  mf_send_message(s->out, json_pack("{s:s, s:O?, s:o}", "jsonrpc", "2.0", "id", id, key, value));
}

// Documents

static mf_text text_member(const server *s, const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  if (!json_is_string(value))
    mf_fail(reporter_of(s), MF_NOWHERE, "this needs a string '%s'", key);
  return (mf_text){json_string_value(value), (uint32_t)json_string_length(value)};
}

static json_t *document_params(const server *s) { return json_object_get(s->params, "textDocument"); }
static json_int_t version_of(const server *s) {
  return json_integer_value(json_object_get(document_params(s), "version"));
}

static mf_document *open_document(const server *s) {
  const char *uri = text_member(s, document_params(s), "uri").start;
  mf_document *document = mf_find_document(&s->workspace, s->scratch, uri);
  if (!document)
    mf_fail(reporter_of(s), MF_NOWHERE, "'%s' is not open", uri);
  return document;
}

// Any document may import the one that has changed, or a file that has, so all are checked.
static void publish_diagnostics(server *s) {
  MF_EACH_ITEM (document, s->workspace.documents) {
    mf_question question = {mf_arena_child(s->scratch), &s->workspace, .source = document->source};
    json_t *diagnostics = mf_list_diagnostics(&question);
    mf_arena_free(question.arena);
    if (!json_equal(diagnostics, document->diagnostics))
      notify(s, "textDocument/publishDiagnostics",
             json_pack("{s:s, s:I, s:O}", "uri", document->uri, "version", document->version, "diagnostics",
                       diagnostics));
    json_decref(document->diagnostics);
    document->diagnostics = diagnostics;
  }
}

static void did_open(server *s) {
  mf_text text = text_member(s, document_params(s), "text");
  mf_set_document(&s->workspace, text_member(s, document_params(s), "uri").start, version_of(s), text);
  publish_diagnostics(s);
}

static mf_text changed(const server *s, mf_text old, const json_t *change) {
  mf_text new = text_member(s, change, "text");
  json_t *range = json_object_get(change, "range");
  if (!json_is_object(range))
    return new;
  uint32_t start = mf_offset_of_position(reporter_of(s), old, json_object_get(range, "start"));
  uint32_t end = mf_offset_of_position(reporter_of(s), old, json_object_get(range, "end"));
  if (end < start)
    mf_fail(reporter_of(s), MF_NOWHERE, "this range ends before it starts");
  mf_buffer whole = {.arena = s->scratch};
  mf_put_text(&whole, (mf_text){old.start, start});
  mf_put_text(&whole, new);
  mf_put_text(&whole, mf_text_from(old, end));
  mf_buffer_string(&whole);
  return mf_buffer_text(&whole);
}

static void did_change(server *s) {
  const mf_document *document = open_document(s);
  const json_t *changes = json_object_get(s->params, "contentChanges");
  mf_text text = document->source->text;
  for (size_t n = 0; n < json_array_size(changes); n++)
    text = changed(s, text, json_array_get(changes, n));
  mf_set_document(&s->workspace, document->uri, version_of(s), text);
  publish_diagnostics(s);
}

static void did_close(server *s) {
  mf_document *document = open_document(s);
  notify(s, "textDocument/publishDiagnostics", json_pack("{s:s, s:[]}", "uri", document->uri, "diagnostics"));
  mf_close_document(&s->workspace, document);
  publish_diagnostics(s);
}

// Messages

static json_t *ask(const server *s, json_t *(*feature)(const mf_question *)) {
  const mf_source *source = open_document(s)->source;
  uint32_t offset =
      mf_offset_of_position(reporter_of(s), source->text, json_object_get(s->params, "position"));
  return feature(&(mf_question){s->scratch, &s->workspace, source, source->text.start + offset});
}

// Whole texts are small, and a message that is lost does no lasting harm.
static json_t *capabilities(void) {
  return json_pack("{s:{s:{s:b, s:i, s:b}, s:{s:[s, s]}, s:b, s:b}, s:{s:s, s:s}}", "capabilities",
                   "textDocumentSync", "openClose", true, "change", SYNC_FULL_TEXT, "save", true,
                   "completionProvider", "triggerCharacters", ".", "$", "hoverProvider", true,
                   "definitionProvider", true, "serverInfo", "name", PACKAGE_NAME, "version",
                   PACKAGE_VERSION);
}

static _Noreturn void refuse(server *s, int code, const char *message) {
  s->error_code = code;
  mf_fail(reporter_of(s), MF_NOWHERE, "%s", message);
}

static json_t *answer_request(server *s, const char *method) {
  if (s->stage == STARTING && !strcmp(method, "initialize")) {
    s->stage = RUNNING;
    return capabilities();
  }
  if (s->stage == STARTING)
    refuse(s, SERVER_NOT_INITIALIZED, "the first request must be 'initialize'");
  if (s->stage == SHUT_DOWN || !strcmp(method, "initialize"))
    refuse(s, INVALID_REQUEST,
           s->stage == SHUT_DOWN ? "the server has shut down" : "the server has started already");
  if (!strcmp(method, "shutdown")) {
    s->stage = SHUT_DOWN;
    return json_null();
  }
  if (!strcmp(method, "textDocument/completion"))
    return ask(s, mf_complete);
  if (!strcmp(method, "textDocument/hover"))
    return ask(s, mf_hover);
  if (!strcmp(method, "textDocument/definition"))
    return ask(s, mf_go_to_definition);
  refuse(s, METHOD_NOT_FOUND, mf_format(s->scratch, "there is no method '%s'", method));
}

// LSP has a server ignore those that it does not know.
static void take_notification(server *s, const char *method) {
  s->has_ended = !strcmp(method, "exit");
  if (s->stage != RUNNING)
    return;
  if (!strcmp(method, "textDocument/didOpen"))
    did_open(s);
  else if (!strcmp(method, "textDocument/didChange"))
    did_change(s);
  else if (!strcmp(method, "textDocument/didClose"))
    did_close(s);
  else if (!strcmp(method, "textDocument/didSave") || !strcmp(method, "workspace/didChangeWatchedFiles"))
    publish_diagnostics(s);
}

static json_t *id_of(const server *s) {
  json_t *id = json_object_get(s->message, "id");
  return json_is_string(id) || json_is_number(id) ? id : NULL;
}

static void take_message(void *data) {
  server *s = data;
  s->error_code = PARSE_ERROR;
  s->scratch = mf_arena_child(s->workspace.arena);
  s->message = mf_receive_message(s->scratch, s->in);
  s->has_ended = !s->message;
  bool is_response = json_object_get(s->message, "result") || json_object_get(s->message, "error");
  if (s->has_ended || is_response)
    return;
  const char *method = json_string_value(json_object_get(s->message, "method"));
  if (!method || (json_object_get(s->message, "id") && !id_of(s)))
    refuse(s, INVALID_REQUEST, "a message is an object with a 'method' and, if it is a request, an 'id'");
  s->error_code = INVALID_PARAMS;
  s->params = json_object_get(s->message, "params");
  if (id_of(s))
    respond(s, id_of(s), "result", answer_request(s, method));
  else
    take_notification(s, method);
}

// A notification gets no response, so what is wrong with it goes to the editor's log.
static void report_failure(server *s) {
  mf_reporter *reporter = reporter_of(s);
  if (reporter->out_of_memory)
    mf_give_up(reporter);
  json_t *text = mf_json_text(s->scratch, mf_text_of(reporter->items[0].message));
  if (s->error_code == INVALID_PARAMS && !id_of(s))
    notify(s, "window/logMessage", json_pack("{s:i, s:o}", "type", LOG_AS_ERROR, "message", text));
  else
    respond(s, id_of(s), "error", json_pack("{s:i, s:o}", "code", s->error_code, "message", text));
  mf_reporter_clear(reporter);
}

bool mf_serve_lsp(mf_arena *arena, FILE *in, FILE *out, const char *specs_folder, mf_target_options target) {
  mf_reporter *reporter = mf_arena_reporter(arena);
  server s = {in, out,
              .workspace = {arena, specs_folder,
                            .subtarget = mf_subtarget_make(target.triple, target.cpu, target.features,
                                                           reporter, MF_NOWHERE)}};
  // A warning about the target is for standard error, and must not pass for one about a spec.
  mf_reporter earlier = {0};
  mf_reporter_move(&earlier, reporter);
  while (!s.has_ended && !ferror(out)) {
    s.message = NULL;
    if (!mf_attempt(reporter, take_message, &s))
      report_failure(&s);
    json_decref(s.message);
    mf_arena_free(s.scratch);
  }
  while (s.workspace.documents.count)
    mf_close_document(&s.workspace, s.workspace.documents.items);
  mf_reporter_move(reporter, &earlier);
  return s.stage == SHUT_DOWN;
}
