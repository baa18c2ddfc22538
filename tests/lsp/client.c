#include "tests/lsp/client.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "lsp/server.h"
#include "support/scan.h"

// Jansson's own allocator stays, so that ASan sees what the server leaks. This frees what the tests hold.
static json_t *held;

static json_t *hold(json_t *value) {
  json_array_append_new(held, value);
  return value;
}

void client_set_up(void) {
  shell_set_up();
  held = json_array();
}

void client_tear_down(void) {
  json_decref(held);
  shell_tear_down();
}

client new_client(void) { return (client){.input.arena = fixture_arena()}; }

client started_client(void) {
  client editor = new_client();
  send_request(&editor, "initialize", json_pack("{s:{}}", "capabilities"));
  send_notification(&editor, "initialized", json_object());
  return editor;
}

const char *uri_of(const char *name) {
  char folder[PATH_MAX];
  cr_assert(getcwd(folder, sizeof folder));
  return mf_format(fixture_arena(), "file://%s/%s", folder, name);
}

static const char *dumped(const json_t *value) {
  char *text = json_dumps(value, JSON_ENCODE_ANY);
  cr_assert(text);
  const char *kept = mf_copy_text(fixture_arena(), mf_text_of(text));
  free(text);
  return kept;
}

void send_body(client *editor, const char *body) {
  mf_putf(&editor->input, "Content-Length: %zu\r\n\r\n%s", strlen(body), body);
}

void send_notification(client *editor, const char *method, json_t *params) {
  send_body(editor, dumped(hold(json_pack("{s:s, s:s, s:o*}", "jsonrpc", "2.0", "method", method, "params",
                                          params))));
}

void send_request(client *editor, const char *method, json_t *params) {
  send_body(editor, dumped(hold(json_pack("{s:s, s:i, s:s, s:o*}", "jsonrpc", "2.0", "id", ++editor->last_id,
                                          "method", method, "params", params))));
}

void open_text(client *editor, const char *name, const char *text) {
  send_notification(
      editor, "textDocument/didOpen",
      json_pack("{s:{s:s, s:i, s:s}}", "textDocument", "uri", uri_of(name), "version", 1, "text", text));
}

void change_text(client *editor, const char *name, const char *text) {
  send_notification(editor, "textDocument/didChange",
                    json_pack("{s:{s:s, s:i}, s:[{s:s}]}", "textDocument", "uri", uri_of(name), "version", 2,
                              "contentChanges", "text", text));
}

void ask_at(client *editor, const char *feature, const char *name, int line, int character) {
  send_request(editor, mf_format(fixture_arena(), "textDocument/%s", feature),
               json_pack("{s:{s:s}, s:{s:i, s:i}}", "textDocument", "uri", uri_of(name), "position", "line",
                         line, "character", character));
}

json_t *run_session(client *editor) {
  char *output = NULL;
  size_t size = 0;
  FILE *in = fmemopen(editor->input.items, editor->input.count, "r");
  FILE *out = open_memstream(&output, &size);
  cr_assert(in && out);
  editor->has_shut_down =
      mf_serve_lsp(fixture_arena(), in, out, mf_format(fixture_arena(), "%s/specs", source_root()),
                   (mf_target_options){0});
  cr_assert(!fclose(in) && !fclose(out));
  json_t *messages = hold(json_array());
  for (char *at = output; *at;) {
    cr_assert(mf_text_starts(mf_text_of(at), "Content-Length: "), "%s", at);
    size_t length = strtoul(at + strlen("Content-Length: "), &at, 10);
    cr_assert(!strncmp(at, "\r\n\r\n", 4));
    cr_assert(!json_array_append_new(messages, json_loadb(at + 4, length, JSON_ALLOW_NUL, NULL)), "%s", at);
    at += 4 + length;
  }
  free(output);
  return messages;
}

json_t *last_result(client *editor) {
  json_t *messages = run_session(editor);
  json_t *last = json_array_get(messages, json_array_size(messages) - 1);
  cr_assert(json_integer_value(json_at(last, "id")) == editor->last_id && json_at(last, "result"), "%s",
            dumped(last));
  return json_at(last, "result");
}

json_t *answer_at_caret(const char *feature, const char *text) {
  mf_text before = mf_text_before(mf_text_of(text), "^");
  const char *line_feed = memrchr(text, '\n', before.length);
  client editor = started_client();
  open_text(&editor, "a.spec",
            mf_format(fixture_arena(), "%.*s%s", MF_TEXT_ARGS(before), mf_text_end(before) + 1));
  ask_at(&editor, feature, "a.spec", (int)mf_text_count(before, "\n"),
         (int)(mf_text_end(before) - (line_feed ? line_feed + 1 : text)));
  return last_result(&editor);
}

json_t *json_at(json_t *value, const char *path) {
  for (mf_text rest = mf_text_of(path), step; mf_take_part(&rest, ".", &step);)
    value = json_is_array(value) ? json_array_get(value, strtoul(step.start, NULL, 10))
                                 : json_object_get(value, mf_copy_text(fixture_arena(), step));
  return value;
}

const char *text_at(json_t *value, const char *path) {
  value = json_at(value, path);
  if (!value)
    return "";
  return json_is_string(value) ? json_string_value(value) : dumped(value);
}

const char *range_at(json_t *value, const char *path) {
  value = json_at(value, path);
  return mf_format(fixture_arena(), "%s:%s-%s:%s", text_at(value, "start.line"),
                   text_at(value, "start.character"), text_at(value, "end.line"),
                   text_at(value, "end.character"));
}
