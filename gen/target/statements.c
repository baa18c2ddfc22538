// Splits a file of facts into statements and words.
#include <ctype.h>
#include <stdlib.h>

#include "gen/target/generator.h"

void refuse(const generator *self, mf_text word, const char *reason) {
  mf_fail(self->reporter, mf_locate(self->file, self->words.items[0]), "'%.*s' %s", MF_TEXT_ARGS(word),
          reason);
}

mf_text word_at(const generator *self, uint32_t index) {
  if (index >= self->words.count)
    refuse(self, self->words.items[0], "needs more words");
  return self->words.items[index];
}

uint64_t number_of(const generator *self, mf_text word) {
  char *end = NULL;
  uint64_t number = strtoull(mf_copy_text(self->arena, word), &end, 0);
  if (*end)
    refuse(self, word, "is not a number");
  return number;
}

mf_text text_field(const generator *self, const char *key) {
  MF_EACH_ITEM (word, self->words) {
    mf_text value = *word;
    if (mf_text_is(mf_take_until(&value, "="), key))
      return value;
  }
  return mf_text_of("");
}

uint64_t field(const generator *self, const char *key) { return number_of(self, text_field(self, key)); }

static void dispatch(generator *self, const statement_reader *const *subjects) {
  for (; *subjects; subjects++)
    for (const statement_reader *reader = *subjects; reader->keyword; reader++)
      if (mf_text_is(self->words.items[0], reader->keyword)) {
        reader->read(self);
        return;
      }
  refuse(self, self->words.items[0], "starts no statement");
}

void read_facts(generator *self, const mf_source *file, const statement_reader *const *subjects) {
  self->file = file;
  for (const char *at = file->text.start; *at;) {
    if (*at == '#') {
      at += strcspn(at, "\n");
    } else if (!isspace((unsigned char)*at)) {
      const char *start = at;
      at += strcspn(at, " \r\n");
      MF_PUSH(self->arena, self->words, mf_text_between(start, at));
    } else if (*at++ == '\n' && *at != ' ' && self->words.count) {
      dispatch(self, subjects);
      self->words.count = 0;
    }
  }
}
