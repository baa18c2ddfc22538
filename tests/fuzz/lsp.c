// The language server. An input that starts with a brace holds one message on each line. Any other is a spec,
// which is opened, cut short as if it were being typed, and asked about. Each request must get a result.
#include <stdlib.h>

#include "lsp/messages.h"
#include "lsp/server.h"
#include "support/scan.h"
#include "tests/fuzz/harness.h"
#include "tests/harness/random.h"

#define URI "untitled:input"

// The caller frees the output.
static char *serve(mf_arena *arena, mf_text messages) {
  char *output = NULL;
  size_t size = 0;
  FILE *in = fmemopen((void *)messages.start, messages.length, "r");
  FILE *out = open_memstream(&output, &size);
  if (!in || !out)
    abort();
  mf_serve_lsp(arena, in, out, NULL, (mf_target_options){0});
  (void)fclose(in);
  (void)fclose(out);
  return output;
}

static void put_message(mf_buffer *out, mf_text body) {
  mf_putf(out, "Content-Length: %u\r\n\r\n", body.length);
  mf_put_text(out, body);
}

static void put_open(mf_buffer *out, mf_text spec) {
  mf_buffer body = {.arena = out->arena};
  mf_put(&body, "{\"method\": \"textDocument/didOpen\", \"params\": {\"textDocument\": {\"uri\": \"" URI
                "\", \"text\": ");
  mf_put_json_string(&body, spec);
  mf_put(&body, "}}}");
  put_message(out, mf_buffer_text(&body));
}

// At the end of that text.
static void put_request(mf_buffer *out, const char *feature, mf_text text) {
  const char *line_feed = memrchr(text.start, '\n', text.length);
  put_message(
      out,
      mf_text_of(mf_format(
          out->arena,
          "{\"id\": 1, \"method\": \"textDocument/%s\", \"params\": {\"textDocument\": {\"uri\": \"" URI
          "\"}, \"position\": {\"line\": %u, \"character\": %td}}}",
          feature, mf_text_count(text, "\n"), mf_text_end(text) - (line_feed ? line_feed + 1 : text.start))));
}

static void ask_about(mf_arena *arena, mf_text spec) {
  static const char *const features[] = {"completion", "hover", "definition"};
  random_source random = {mf_text_hash(spec)};
  mf_text typed = {spec.start, random_below(&random, spec.length + 1)};
  mf_buffer messages = {.arena = arena};
  put_message(&messages, mf_text_of("{\"id\": 0, \"method\": \"initialize\"}"));
  put_open(&messages, one_in(&random, 2) ? spec : typed);
  put_request(&messages, RANDOM_ITEM(&random, features), typed);
  char *output = serve(arena, mf_buffer_text(&messages));
  if (!strstr(output, "publishDiagnostics") || !strstr(output, "\"id\":1,\"result\""))
    abort();
  free(output);
}

void fuzz(mf_arena *arena, const mf_source *input) {
  if (!mf_text_starts(input->text, "{")) {
    ask_about(arena, input->text);
    return;
  }
  mf_buffer messages = {.arena = arena};
  // A line without a brace goes out bare, so that headers are mutated too.
  for (mf_text rest = input->text, line; mf_take_part(&rest, "\n", &line);)
    if (mf_text_starts(line, "{"))
      put_message(&messages, line);
    else
      mf_putf(&messages, "%.*s\n", MF_TEXT_ARGS(line));
  free(serve(arena, mf_buffer_text(&messages)));
}
