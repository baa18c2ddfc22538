// Writes C arrays.
#include <inttypes.h>

#include "gen/target/generator.h"

mf_buffer new_buffer(const generator *self) { return (mf_buffer){.arena = self->arena}; }

void write_array(generator *self, const char *declaration, const mf_buffer *items) {
  mf_putf(&self->source, "const %s[] = {\n", declaration);
  mf_put_text(&self->source, mf_buffer_text(items));
  mf_put(&self->source, "};\n\n");
}

void write_numbers(generator *self, const char *declaration, const uint32_t *numbers, size_t count) {
  mf_buffer items = new_buffer(self);
  for (size_t at = 0; at < count; at++) {
    mf_put_int(&items, numbers[at]);
    mf_put(&items, at % 16 == 15 ? ",\n" : ",");
  }
  write_array(self, declaration, &items);
}

void write_bits(generator *self, const char *declaration, const uint64_t *words, size_t count) {
  mf_buffer items = new_buffer(self);
  for (size_t at = 0; at < count; at++)
    mf_putf(&items, "%#" PRIx64 ",%s", words[at], at % 8 == 7 ? "\n" : "");
  write_array(self, declaration, &items);
}
