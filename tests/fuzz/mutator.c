// Mutates text by lines and by words. libFuzzer's own mutations work on bytes, so nearly all of their results
// end in a syntax error, and never reach a pass or the executor. They remain one choice among the others.
#include <ctype.h>

#include "target/target.h"
#include "tests/harness/random.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

enum { SEARCH_TRIES = 200 };

typedef struct {
  mf_text text;
  random_source random;
} mutation;

typedef struct {
  mf_text old, new;
} replacement;

static bool is_in_word(char character) {
  return isalnum((unsigned char)character) || (character && strchr("_$%@", character));
}
static bool is_in_line(char character) { return character != '\n'; }

static mf_text random_span(mutation *m, bool (*belongs)(char)) {
  const char *start = m->text.start + random_below(&m->random, m->text.length);
  const char *end = start;
  while (start > m->text.start && belongs(start[-1]))
    start--;
  while (end < mf_text_end(m->text) && belongs(*end))
    end++;
  return mf_text_between(start, end);
}

static mf_text random_line(mutation *m) {
  const char *start = random_span(m, is_in_line).start;
  return mf_text_between(start, mf_line_after(start, mf_text_end(m->text)));
}

static bool have_same_shape(mf_opcode a, mf_opcode b) {
  return mf_opcode_def_count(a) == mf_opcode_def_count(b) &&
         mf_opcode_operand_count(a) == mf_opcode_operand_count(b) && !mf_opcode_is_encoded(b) &&
         *mf_target_string(MF_NAMES_OPCODE, a) == *mf_target_string(MF_NAMES_OPCODE, b);
}

// Another opcode for an opcode, a number at some limit for a number, and else a like word of the same text.
static mf_text word_like(mutation *m, mf_text word) {
  static const char *const numbers[] = {"0",     "1",          "-1",         "31",
                                        "32",    "63",         "64",         "4095",
                                        "65536", "2147483647", "4294967295", "9223372036854775807"};
  if (!word.length || isdigit((unsigned char)*word.start))
    return mf_text_of(RANDOM_ITEM(&m->random, numbers));
  mf_opcode opcode = (mf_opcode)mf_target_find(MF_NAMES_OPCODE, word);
  for (int n = 0; opcode && n < 10 * SEARCH_TRIES; n++) {
    mf_opcode other = (mf_opcode)(1 + random_below(&m->random, mf_target_count(MF_NAMES_OPCODE) - 1));
    if (have_same_shape(opcode, other))
      return mf_target_name(MF_NAMES_OPCODE, other);
  }
  for (int n = 0; n < SEARCH_TRIES; n++) {
    mf_text other = random_span(m, is_in_word);
    if (other.length && (*other.start == *word.start ||
                         (islower((unsigned char)*other.start) && islower((unsigned char)*word.start))))
      return other;
  }
  return word;
}

static replacement choose_replacement(mutation *m) {
  mf_text line = random_line(m);
  mf_text word = random_span(m, is_in_word);
  switch (random_below(&m->random, 5)) {
  case 0: return (replacement){line, {line.start, 0}};
  case 1: return (replacement){{line.start, 0}, random_line(m)};
  default: return (replacement){word, word_like(m, word)};
  }
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  mutation m = {{(const char *)bytes, (uint32_t)size}, {seed}};
  if (!size || one_in(&m.random, 4))
    return LLVMFuzzerMutate(bytes, size, room);
  replacement chosen = choose_replacement(&m);
  size_t at = (size_t)(chosen.old.start - m.text.start);
  size_t rest = size - at - chosen.old.length;
  char new[256];
  if (chosen.new.length > sizeof new || at + chosen.new.length + rest > room)
    return LLVMFuzzerMutate(bytes, size, room);
  memcpy(new, chosen.new.start, chosen.new.length);
  memmove(bytes + at + chosen.new.length, bytes + at + chosen.old.length, rest);
  memcpy(bytes + at, new, chosen.new.length);
  return at + chosen.new.length + rest;
}
