// For the parts of the program that write JSON with Jansson. The library does not link it.
#ifndef MF_SUPPORT_JSON_H
#define MF_SUPPORT_JSON_H

#include <jansson.h>

#include "support/render.h"

// Unlike json_string, it takes any text. A byte that is not UTF-8 becomes U+FFFD.
static inline json_t *mf_json_text(mf_arena *arena, mf_text text) {
  mf_buffer quoted = {.arena = arena};
  mf_put_json_string(&quoted, text);
  return json_loadb(quoted.items, quoted.count, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

#endif
