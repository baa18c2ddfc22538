// What each family of processors needs for an opcode, and the bits of its fields there.
#include "gen/target/generator.h"

struct encoding_facts {
  MF_VECTOR(mf_encoding) encodings;
  mf_ids starts, needs;
  mf_buffer fields;
  uint32_t field_count;
};

void start_encodings(generator *self) {
  self->encodings = MF_NEW(self->arena, struct encoding_facts, 1);
  self->encodings->fields = new_buffer(self);
}

static void read_encodings(generator *self) {
  struct encoding_facts *facts = self->encodings;
  if (number_of(self, word_at(self, 1)) != facts->starts.count)
    refuse(self, word_at(self, 1), "is out of order");
  MF_PUSH(self->arena, facts->starts, facts->encodings.count);
}

static void read_on(generator *self) {
  struct encoding_facts *facts = self->encodings;
  mf_encoding encoding = {.first_need = facts->needs.count, .first_field = facts->field_count};
  for (uint32_t at = 1; at < self->words.count; at++)
    encoding.families |= 1U << find_family(self, word_at(self, at));
  MF_PUSH(self->arena, facts->encodings, encoding);
}

// Each word is [!]FEATURE, or several of those between bars.
static void read_needs(generator *self) {
  struct encoding_facts *facts = self->encodings;
  for (uint32_t at = 1; at < self->words.count; at++)
    for (mf_text rest = word_at(self, at); rest.length;) {
      mf_text term = mf_take_until(&rest, "|");
      bool is_off = term.start[0] == '!';
      MF_PUSH(self->arena, facts->needs,
              find_name(self, MF_NAMES_FEATURE, (mf_text){term.start + is_off, term.length - is_off}) |
                  (is_off ? MF_NEED_OFF : 0) | (rest.length ? MF_NEED_OR_NEXT : 0));
      MF_LAST(facts->encodings).need_count++;
    }
}

// Each word is INDEX=BITS.
static void read_fields(generator *self) {
  struct encoding_facts *facts = self->encodings;
  for (uint32_t at = 1; at < self->words.count; at++) {
    mf_text bits = word_at(self, at);
    unsigned index = number_of(self, mf_take_until(&bits, "="));
    mf_putf(&facts->fields, "{%#x,%u},\n", (unsigned)number_of(self, bits), index);
    facts->field_count++;
    MF_LAST(facts->encodings).field_count++;
  }
}

const statement_reader encoding_readers[] = {
    {"encodings", read_encodings}, {"on", read_on}, {"needs", read_needs}, {"fields", read_fields}, {0}};

void write_encodings(generator *self) {
  struct encoding_facts *facts = self->encodings;
  mf_buffer encodings = new_buffer(self);
  MF_EACH_ITEM (encoding, facts->encodings)
    mf_putf(&encodings, "{%u,%u,%u,%u,%u},\n", encoding->first_need, encoding->first_field,
            encoding->families, encoding->need_count, encoding->field_count);
  MF_PUSH(self->arena, facts->starts, facts->encodings.count);
  write_numbers(self, "uint16_t mf_encoding_starts", facts->starts.items, facts->starts.count);
  write_array(self, "mf_encoding mf_encodings", &encodings);
  write_numbers(self, "uint16_t mf_needs", facts->needs.items, facts->needs.count);
  write_array(self, "mf_field mf_fields", &facts->fields);
}
