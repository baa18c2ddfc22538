#include "lsp/messages.h"

#include <ctype.h>
#include <stdlib.h>

#define LENGTH_FIELD "Content-Length:"

enum { NO_LENGTH = -1, END_OF_INPUT = -2 };

// The field may stand anywhere in a line. After a message that was longer than it said, that finds the next.
static long long read_header(FILE *in) {
  char *line = NULL;
  size_t capacity = 0;
  long long length = NO_LENGTH;
  bool has_field = false;
  while (getline(&line, &capacity, in) >= 0) {
    bool is_empty = !strcmp(line, "\r\n") || !strcmp(line, "\n");
    if (is_empty && has_field) {
      free(line);
      return length;
    }
    has_field |= !is_empty;
    const char *field = strcasestr(line, LENGTH_FIELD);
    const char *digits = field ? mf_skip_blanks(field + strlen(LENGTH_FIELD)) : "";
    if (isdigit((unsigned char)*digits))
      length = strtoll(digits, NULL, 10);
  }
  free(line);
  return END_OF_INPUT;
}

json_t *mf_receive_message(mf_arena *arena, FILE *in) {
  mf_reporter *reporter = mf_arena_reporter(arena);
  long long length = read_header(in);
  if (length == END_OF_INPUT)
    return NULL;
  if (length == NO_LENGTH)
    mf_fail(reporter, MF_NOWHERE, "a message needs the header '" LENGTH_FIELD " BYTES'");
  if (length > MF_MAX_MESSAGE_SIZE)
    mf_fail(reporter, MF_NOWHERE, "a message has at most %d MiB", MF_MAX_MESSAGE_SIZE >> 20);
  char *body = mf_reallocate(arena, NULL, 0, (size_t)length + 1);
  if (fread(body, 1, (size_t)length, in) < (size_t)length)
    return NULL;
  json_error_t error;
  json_t *message = json_loadb(body, (size_t)length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
  if (!message)
    mf_fail(reporter, MF_NOWHERE, "this message is not JSON, at byte %d: %s", error.position, error.text);
  return message;
}

void mf_send_message(FILE *out, json_t *message) {
  char *body = json_dumps(message, JSON_COMPACT);
  if (body && fprintf(out, LENGTH_FIELD " %zu\r\n\r\n%s", strlen(body), body) >= 0)
    (void)fflush(out);
  free(body);
  json_decref(message);
}
