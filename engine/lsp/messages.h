// The base protocol of LSP: each message is a header, an empty line and a JSON value. Jansson counts the
// references to values. Whoever is given one here owns it, and a function that takes one gives it up.
#ifndef MF_LSP_MESSAGES_H
#define MF_LSP_MESSAGES_H

#include <stdio.h>

#include "support/json.h"

enum { MF_MAX_MESSAGE_SIZE = 64 << 20 };

// NULL at the end of the input. Fails on a malformed message, which it has then read past.
json_t *mf_receive_message(mf_arena *arena, FILE *in);
// A failure shows in ferror(out).
void mf_send_message(FILE *out, json_t *message);

#endif
