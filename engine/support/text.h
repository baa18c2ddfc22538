// Working with an mf_text, the counterpart of LLVM's StringRef.
#ifndef MF_SUPPORT_TEXT_H
#define MF_SUPPORT_TEXT_H

#include <string.h>

#include "public/types.h"

// The two arguments of a "%.*s".
#define MF_TEXT_ARGS(text) (int)(text).length, (text).start ? (text).start : ""
#define MF_COUNT(array) (sizeof(array) / sizeof *(array))

// gcc and clang each have their own way to say so.
#if defined(__SANITIZE_ADDRESS__)
#define MF_HAS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MF_HAS_ADDRESS_SANITIZER
#endif
#endif

// Without optimisation, inlining would only make the built-in passes huge and slow to compile.
#ifdef __OPTIMIZE__
#define MF_ALWAYS_INLINE __attribute__((always_inline)) static inline
#else
#define MF_ALWAYS_INLINE static inline
#endif

static inline mf_text mf_text_of(const char *string) { return (mf_text){string, (uint32_t)strlen(string)}; }

static inline mf_text mf_text_between(const char *start, const char *end) {
  return (mf_text){start, (uint32_t)(end - start)};
}

static inline const char *mf_text_end(mf_text text) { return text.start + text.length; }
static inline mf_text mf_text_from(mf_text text, uint32_t offset) {
  return (mf_text){text.start + offset, text.length - offset};
}

static inline const char *mf_skip_blanks(const char *at) {
  while (*at == ' ' || *at == '\t')
    at++;
  return at;
}

// The start of the next line, or `end`.
static inline const char *mf_line_after(const char *at, const char *end) {
  const char *line_feed = memchr(at, '\n', (size_t)(end - at));
  return line_feed ? line_feed + 1 : end;
}

static inline bool mf_text_equal(mf_text a, mf_text b) {
  return a.length == b.length && (!a.length || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool mf_text_is(mf_text text, const char *string) {
  return mf_text_equal(text, mf_text_of(string));
}

static inline bool mf_text_starts(mf_text text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && memcmp(text.start, prefix, length) == 0;
}

static inline uint64_t mf_mix(uint64_t bits) {
  bits *= 0x9e3779b97f4a7c15U;
  return bits ^ bits >> 32;
}

// The generated tables are hashed with this at build time.
static inline uint32_t mf_text_hash(mf_text text) {
  uint64_t hash = text.length;
  uint64_t word = 0;
  uint32_t at = 0;
  for (; at + sizeof word <= text.length; at += sizeof word) {
    memcpy(&word, text.start + at, sizeof word);
    hash = mf_mix(hash ^ word);
  }
  for (word = 0; at < text.length; at++)
    word = word << 8 | (unsigned char)text.start[at];
  return (uint32_t)mf_mix(mf_mix(hash ^ word));
}

#endif
