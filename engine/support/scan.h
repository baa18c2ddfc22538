// Searching a text and cutting it up. Each result is a view of the text.
#ifndef MF_SUPPORT_SCAN_H
#define MF_SUPPORT_SCAN_H

#include "support/text.h"

static inline const char *mf_text_find(mf_text text, const char *part) {
  return text.length ? memmem(text.start, text.length, part, strlen(part)) : NULL;
}

// What follows the first `part`; without one, a text whose start is NULL.
static inline mf_text mf_text_after(mf_text text, const char *part) {
  const char *found = mf_text_find(text, part);
  return found ? mf_text_between(found + strlen(part), mf_text_end(text)) : (mf_text){0};
}

// What precedes the first `part`; without one, the whole text.
static inline mf_text mf_text_before(mf_text text, const char *part) {
  const char *found = mf_text_find(text, part);
  return found ? mf_text_between(text.start, found) : text;
}

static inline uint32_t mf_text_count(mf_text text, const char *part) {
  uint32_t count = 0;
  while ((text = mf_text_after(text, part)).start)
    count++;
  return count;
}

static inline mf_text mf_text_unindented(mf_text text) {
  while (mf_text_starts(text, " ") || mf_text_starts(text, "\t"))
    text = mf_text_from(text, 1);
  return text;
}

#define MF_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline mf_text mf_without_byte_order_mark(mf_text text) {
  return mf_text_starts(text, MF_BYTE_ORDER_MARK) ? mf_text_from(text, sizeof MF_BYTE_ORDER_MARK - 1) : text;
}

// The rest of the line on which `key` first stands.
static inline mf_text mf_value_after(mf_text text, const char *key) {
  return mf_text_unindented(mf_text_before(mf_text_after(text, key), "\n"));
}

// Takes what precedes the next separator off `rest`, or else all of it, and drops the separator.
static inline mf_text mf_take_until(mf_text *rest, const char *separator) {
  mf_text part = mf_text_before(*rest, separator);
  *rest = mf_text_after(*rest, separator);
  return part;
}

// The same, for a loop: false when nothing is left.
static inline bool mf_take_part(mf_text *rest, const char *separator, mf_text *part) {
  if (!rest->length)
    return false;
  *part = mf_take_until(rest, separator);
  return true;
}

// Whether the text holds any of the parts. A NULL ends them.
static inline bool mf_text_has_any(mf_text text, const char *const *parts) {
  while (*parts && !mf_text_find(text, *parts))
    parts++;
  return *parts;
}

// As options spell one: true, false, 1 or 0. False if the text is none of these.
static inline bool mf_scan_boolean(mf_text text, bool *value) {
  *value = mf_text_is(text, "true") || mf_text_is(text, "1");
  return *value || mf_text_is(text, "false") || mf_text_is(text, "0");
}

#endif
