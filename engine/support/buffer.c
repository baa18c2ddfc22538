#include "support/buffer.h"

#include <stdio.h>

// Most of what the printer writes is numbers, and snprintf would be most of its time.
void mf_put_int(mf_buffer *buffer, int64_t number) {
  MF_RESERVE(buffer->arena, *buffer, buffer->count + sizeof "-9223372036854775808");
  uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
  char *last = buffer->items + buffer->count;
  if (number < 0)
    *last++ = '-';
  for (uint64_t power = 10; power <= rest; power *= 10)
    last++;
  buffer->count = (uint32_t)(last + 1 - buffer->items);
  do
    *last-- = (char)('0' + rest % 10);
  while (rest /= 10);
}

void mf_putf(mf_buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  MF_RESERVE(buffer->arena, *buffer, buffer->count + length + 1);
  va_start(arguments, format);
  (void)vsnprintf(buffer->items + buffer->count, length + 1, format, arguments);
  va_end(arguments);
  buffer->count += (uint32_t)length;
}

const char *mf_buffer_string(mf_buffer *buffer) {
  mf_put_char(buffer, '\0');
  buffer->count--;
  return buffer->items;
}
