// Text that grows in an arena. Start with (mf_buffer){.arena = arena}.
#ifndef MF_SUPPORT_BUFFER_H
#define MF_SUPPORT_BUFFER_H

#include "support/vector.h"

typedef struct mf_buffer {
  mf_arena *arena;
  char *items;
  uint32_t count, capacity;
  // If set, it writes the text out and empties the buffer: see mf_drain_if_full.
  void (*drain)(struct mf_buffer *buffer);
} mf_buffer;

enum { MF_DRAIN_SIZE = 256 << 10 };

// A printer of a long text calls this wherever it no longer needs what the buffer holds. True if it drained.
static inline bool mf_drain_if_full(mf_buffer *buffer) {
  if (!buffer->drain || buffer->count < MF_DRAIN_SIZE)
    return false;
  buffer->drain(buffer);
  return true;
}

// A file in pieces, so that it can be written without being joined first.
typedef struct {
  mf_text *items;
  uint32_t count, capacity;
  // If `print` is set, a text that is too large to hold comes before the item at `index`. It can be printed
  // only once, and printing it can fail.
  struct {
    void (*print)(void *data, mf_buffer *out);
    void *data;
    uint32_t index;
  } deferred;
} mf_pieces;

static inline void mf_put_text(mf_buffer *buffer, mf_text text) {
  if (!text.length)
    return;
  MF_RESERVE(buffer->arena, *buffer, (size_t)buffer->count + text.length);
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it cannot see that a buffer with room has items
  memcpy(buffer->items + buffer->count, text.start, text.length);
  buffer->count += text.length;
}

static inline void mf_put(mf_buffer *buffer, const char *string) { mf_put_text(buffer, mf_text_of(string)); }
static inline void mf_put_char(mf_buffer *buffer, char character) {
  MF_PUSH(buffer->arena, *buffer, character);
}

void mf_put_int(mf_buffer *buffer, int64_t number);
void mf_putf(mf_buffer *buffer, const char *format, ...) MF_PRINTF(2, 3);

// Both are valid until the next put.
static inline mf_text mf_buffer_text(const mf_buffer *buffer) {
  return (mf_text){buffer->items, buffer->count};
}
const char *mf_buffer_string(mf_buffer *buffer);

#endif
