// The language server's life cycle, its documents and their diagnostics, and what it does with bad messages.
#include "tests/lsp/client.h"

TestSuite(lsp_protocol, .init = client_set_up, .fini = client_tear_down);

static json_t *last_diagnostics(client *editor, const char *name) {
  json_t *messages = run_session(editor);
  for (size_t n = json_array_size(messages); n-- > 0;)
    if (!strcmp(text_at(json_array_get(messages, n), "params.uri"), uri_of(name)))
      return json_at(json_array_get(messages, n), "params.diagnostics");
  cr_assert_fail("nothing was published for %s", name);
  return NULL;
}

Test(lsp_protocol, takes_requests_only_between_initialize_and_shutdown) {
  client editor = new_client();
  send_request(&editor, "shutdown", NULL);
  open_text(&editor, "a.spec", "nonsense");
  send_request(&editor, "initialize", json_object());
  send_request(&editor, "initialize", json_object());
  send_request(&editor, "shutdown", NULL);
  ask_at(&editor, "hover", "a.spec", 0, 0);
  send_notification(&editor, "exit", NULL);
  send_request(&editor, "shutdown", NULL);
  json_t *messages = run_session(&editor);
  cr_assert_eq(json_array_size(messages), 5);
  cr_expect_str_eq(text_at(messages, "0.error.code"), "-32002");
  cr_expect_str_eq(text_at(messages, "1.result.capabilities.hoverProvider"), "true");
  cr_expect_str_eq(text_at(messages, "2.error.code"), "-32600");
  cr_expect_str_eq(text_at(messages, "3.result"), "null");
  cr_expect_str_eq(text_at(messages, "4.error.code"), "-32600");
  cr_expect(editor.has_shut_down);
}

Test(lsp_protocol, the_program_fails_unless_it_was_shut_down) {
  client editor = started_client();
  write_file("cut",
             mf_format(fixture_arena(), "%sContent-Length: 50\r\n\r\n{", mf_buffer_string(&editor.input)));
  cr_expect_eq(shell("mirflow -lsp < cut").status, 1);
  send_request(&editor, "shutdown", NULL);
  send_notification(&editor, "exit", NULL);
  write_file("whole", mf_buffer_string(&editor.input));
  expect_part(output_of("mirflow -lsp < whole"), "\"id\":2,\"result\":null}");
  expect_refusal("mirflow -lsp -mcpu=gfx99 < whole", "gfx99");
  expect_refusal("mirflow -lsp a.spec", "takes no options but the target's");
}

Test(lsp_protocol, answers_a_bad_message_with_an_error_and_goes_on) {
  static const struct {
    const char *body, *id, *code;
  } bad[] = {
      {"{\"id\": 7, ", "null", "-32700"},
      {"", "null", "-32700"},
      {"{\"method\": \"\xff\"}", "null", "-32700"},
      {"[1]", "null", "-32600"},
      {"{\"id\": \"seven\"}", "seven", "-32600"},
      {"{\"id\": [], \"method\": \"shutdown\"}", "null", "-32600"},
      {"{\"id\": 7, \"method\": \"textDocument/rename\"}", "7", "-32601"},
      {"{\"id\": 7, \"method\": \"textDocument/hover\", \"params\": 1}", "7", "-32602"},
  };
  for (size_t n = 0; n < MF_COUNT(bad); n++) {
    client editor = started_client();
    send_body(&editor, bad[n].body);
    send_request(&editor, "shutdown", NULL);
    json_t *messages = run_session(&editor);
    cr_expect_str_eq(text_at(messages, "1.id"), bad[n].id, "%s", bad[n].body);
    cr_expect_str_eq(text_at(messages, "1.error.code"), bad[n].code, "%s", bad[n].body);
    cr_expect(editor.has_shut_down, "%s", bad[n].body);
  }
}

Test(lsp_protocol, finds_the_next_message_after_a_bad_header) {
  static const char *const bad[] = {"Content-Type: text\r\n\r\n{}", "Content-Length: -2\r\n\r\n{}",
                                    "Content-Length: 3\r\n\r\n{\"id\": 1}",
                                    "Content-Length: 99999999999999999999999\r\n\r\n{}"};
  for (size_t n = 0; n < MF_COUNT(bad); n++) {
    client editor = started_client();
    mf_put(&editor.input, bad[n]);
    send_request(&editor, "shutdown", NULL);
    cr_expect_str_eq(text_at(run_session(&editor), "1.error.code"), "-32700", "%s", bad[n]);
    cr_expect(editor.has_shut_down, "%s", bad[n]);
  }
}

Test(lsp_protocol, logs_a_bad_notification_and_ignores_an_unknown_one) {
  client editor = started_client();
  send_notification(&editor, "$/cancelRequest", json_pack("{s:i}", "id", 1));
  send_body(&editor, "{\"id\": 1, \"result\": null}");
  change_text(&editor, "a.spec", "");
  open_text(&editor, "a.spec", "");
  ask_at(&editor, "hover", "a.spec", -1, 0);
  json_t *messages = run_session(&editor);
  cr_expect_str_eq(text_at(messages, "1.method"), "window/logMessage");
  expect_part(text_at(messages, "1.params.message"), "a.spec' is not open");
  cr_expect_str_eq(text_at(messages, "2.params.diagnostics"), "[]");
  cr_expect_str_eq(text_at(messages, "3.error.code"), "-32602");
}

Test(lsp_protocol, publishes_every_mistake_with_its_notes) {
  client editor = started_client();
  open_text(&editor, "a.spec",
            "def a = 1\n"
            "def a = 2\n"
            "rewrite {\n"
            "  one: inst i if i.VALU && a => erase\n"
            "  two: inst i if i.opcod => erase\n"
            "}\n");
  json_t *found = last_diagnostics(&editor, "a.spec");
  cr_assert_eq(json_array_size(found), 3, "%s", text_at(found, ""));
  cr_expect_str_eq(range_at(found, "0.range"), "3:24-3:26");
  cr_expect_str_eq(range_at(found, "1.relatedInformation.0.location.range"), "0:4-0:5");
  cr_expect_str_eq(text_at(found, "2.message"), "there is no 'opcod' for inst; did you mean 'opcode'?");
  change_text(&editor, "a.spec", "rewrite { a: operand o if o.imm != 0 => keep }");
  found = last_diagnostics(&editor, "a.spec");
  cr_assert_eq(json_array_size(found), 1);
  cr_expect_str_eq(text_at(found, "0.severity"), "2");
  send_notification(&editor, "textDocument/didClose",
                    json_pack("{s:{s:s}}", "textDocument", "uri", uri_of("a.spec")));
  cr_expect_eq(json_array_size(last_diagnostics(&editor, "a.spec")), 0);
}

Test(lsp_protocol, publishes_the_mistakes_of_each_test) {
  client editor = started_client();
  open_text(&editor, "a.spec",
            "test \"a\" nonsense {\n}\n"
            "test \"b\" gfx900 {\n  - %1 = S_NOT_B32 %0\n  + %1 = S_NOT_B33 %0\n}\n"
            "test \"c\" {\n  %1 = S_NOT_B32 %0\n}\n"
            "test \"d\" gfx900 {\n");
  json_t *found = last_diagnostics(&editor, "a.spec");
  cr_assert_eq(json_array_size(found), 3, "%s", text_at(found, ""));
  expect_part(text_at(found, "0.message"), "this test is not closed");
  cr_expect_str_eq(range_at(found, "1.range"), "0:9-0:17");
  cr_expect_str_eq(range_at(found, "2.range"), "4:9-4:18");
}

Test(lsp_protocol, counts_utf16_units_and_every_kind_of_line_break) {
  client editor = started_client();
  open_text(&editor, "a.spec", "# \xc3\xa9\r\n\rprint \"\xc3\xa9\xf0\x9f\x98\x80 {func.nme}\"");
  cr_expect_str_eq(range_at(last_diagnostics(&editor, "a.spec"), "0.range"), "2:17-2:20");
  send_notification(&editor, "textDocument/didChange",
                    json_pack("{s:{s:s}, s:[{s:s, s:{s:{s:i, s:i}, s:{s:i, s:i}}}]}", "textDocument", "uri",
                              uri_of("a.spec"), "contentChanges", "text", "a", "range", "start", "line", 2,
                              "character", 18, "end", "line", 2, "character", 18));
  ask_at(&editor, "hover", "a.spec", 2, 17);
  cr_expect_str_eq(range_at(last_result(&editor), "range"), "2:17-2:21");
  cr_expect_eq(json_array_size(last_diagnostics(&editor, "a.spec")), 0);
  ask_at(&editor, "hover", "a.spec", 99, 99);
  cr_expect(json_is_null(last_result(&editor)));
}

Test(lsp_protocol, an_import_is_its_buffer_while_that_is_open) {
  write_file("b.spec", "import c\ndef old = 1\n");
  write_file("c.spec", "\nlet x = nonsense\n");
  client editor = started_client();
  open_text(&editor, "a.spec", "\nimport b\nlet y = new\n");
  json_t *found = last_diagnostics(&editor, "a.spec");
  cr_assert_eq(json_array_size(found), 2);
  cr_expect_str_eq(range_at(found, "0.range"), "1:7-1:8");
  expect_part(text_at(found, "0.message"), "in c.spec:2: 'nonsense' is not declared");
  cr_expect_str_eq(text_at(found, "0.relatedInformation.0.location.uri"), uri_of("c.spec"));
  open_text(&editor, "b.spec", "import never-saved\n");
  open_text(&editor, "never-saved.spec", "def new = 1\n");
  cr_expect_eq(json_array_size(last_diagnostics(&editor, "a.spec")), 0);
  send_notification(&editor, "textDocument/didClose",
                    json_pack("{s:{s:s}}", "textDocument", "uri", uri_of("b.spec")));
  cr_expect_eq(json_array_size(last_diagnostics(&editor, "a.spec")), 2);
}

Test(lsp_protocol, decodes_and_encodes_uris_and_takes_files_in_any_encoding) {
  output_of("mkdir 'my \xc3\xa9#%%'");
  write_file("my \xc3\xa9#%/b.spec", "\xef\xbb\xbf"
                                     "def one = 1 # caf\xe9\n");
  client editor = started_client();
  open_text(&editor, "my%20%c3%a9%23%25/a.spec", "import b\nlet x = one");
  ask_at(&editor, "definition", "my%20%C3%A9%23%25/%61.spec", 1, 9);
  cr_expect_str_eq(text_at(last_result(&editor), "uri"), uri_of("my%20%C3%A9%23%25/b.spec"));
  cr_expect_str_eq(range_at(last_result(&editor), "range"), "0:4-0:7");
  ask_at(&editor, "hover", "my%20%c3%a9%23%25/a.spec", 1, 9);
  expect_part(text_at(last_result(&editor), "contents.value"), "# caf\xef\xbf\xbd");
}

Test(lsp_protocol, serves_a_buffer_that_is_no_file) {
  client editor = started_client();
  send_notification(&editor, "textDocument/didOpen",
                    json_pack("{s:{s:s, s:s}}", "textDocument", "uri", "untitled:1", "text",
                              "import machine\nlet x = lane_mas"));
  json_t *messages = run_session(&editor);
  cr_expect_str_eq(text_at(messages, "1.params.uri"), "untitled:1");
  expect_part(text_at(messages, "1.params.diagnostics.0.message"), "did you mean 'lane_mask'?");
}
