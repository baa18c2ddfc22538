// An editor for the tests: it writes down messages, and then lets the server answer them all. The
// documents lie in the folder of shell_set_up. What it returns lasts until the test ends.
#ifndef MF_TESTS_LSP_CLIENT_H
#define MF_TESTS_LSP_CLIENT_H

#include <jansson.h>

#include "tests/harness/shell.h"

typedef struct {
  mf_buffer input;
  int last_id;
  bool has_shut_down; // as the server says
} client;

void client_set_up(void);
void client_tear_down(void);

// One that has sent nothing, and one that has sent `initialize`.
client new_client(void);
client started_client(void);

// Of a file in the test's folder. The name is put in as it is.
const char *uri_of(const char *name);

void send_body(client *editor, const char *body);
void send_notification(client *editor, const char *method, json_t *params);
void send_request(client *editor, const char *method, json_t *params);
void open_text(client *editor, const char *name, const char *text);
void change_text(client *editor, const char *name, const char *text);
// The feature is "hover", "completion" or "definition".
void ask_at(client *editor, const char *feature, const char *name, int line, int character);

// An array of all that the server sends.
json_t *run_session(client *editor);
// The result of the last request.
json_t *last_result(client *editor);
// Opens the text as a.spec, and asks where it has a '^', which is taken out.
json_t *answer_at_caret(const char *feature, const char *text);

// A path is keys and indices with dots between, as in "items.0.label". NULL if it leads nowhere.
json_t *json_at(json_t *value, const char *path);
// A string as it is, nothing as "", and any other value as JSON.
const char *text_at(json_t *value, const char *path);
// As "line:character-line:character".
const char *range_at(json_t *value, const char *path);

#endif
