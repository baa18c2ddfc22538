// The build-time program that turns gen/facts into target/names.h and the tables of target/tables.h.
// Each kind of statement has a reader, and each subject a writer. Everything lives in one arena.
#ifndef MF_GEN_TARGET_GENERATOR_H
#define MF_GEN_TARGET_GENERATOR_H

#include "support/bitset.h"
#include "support/buffer.h"
#include "support/map.h"
#include "support/scan.h"
#include "target/tables.h"

typedef struct {
  mf_arena *arena;
  mf_reporter *reporter;
  mf_buffer header, source;
  mf_names spaces[MF_NAME_SPACE_COUNT];
  uint32_t pseudo_count;

  // The statement being read. words.items[0] is its keyword.
  const mf_source *file;
  MF_VECTOR(mf_text) words;

  struct register_facts *registers;
  struct class_facts *classes;
  struct opcode_facts *opcodes;
  struct encoding_facts *encodings;
  struct processor_facts *processors;
} generator;

// A list of these ends with an empty one.
typedef struct {
  const char *keyword;
  void (*read)(generator *self);
} statement_reader;

// statements.c

void read_facts(generator *self, const mf_source *file, const statement_reader *const *subjects);
_Noreturn void refuse(const generator *self, mf_text word, const char *reason);
mf_text word_at(const generator *self, uint32_t index);
uint64_t number_of(const generator *self, mf_text word);
// The statement's KEY=NUMBER, or 0.
uint64_t field(const generator *self, const char *key);
mf_text text_field(const generator *self, const char *key);

// names.c

extern const statement_reader name_readers[];
uint32_t define_name(generator *self, mf_name_space space, mf_text name);
// A dash is none.
uint32_t find_name(generator *self, mf_name_space space, mf_text name);
mf_text lower_case(generator *self, mf_text name);
void put_name_macro(generator *self, mf_name_space space, mf_text name, uint32_t id);
void write_names(generator *self);

// The subjects, each in a file of its name

extern const statement_reader register_readers[], class_readers[], opcode_readers[], encoding_readers[],
    processor_readers[];
void start_registers(generator *self);
void start_classes(generator *self);
void start_opcodes(generator *self);
void start_encodings(generator *self);
void start_processors(generator *self);
void write_registers(generator *self);
void write_classes(generator *self);
void write_opcodes(generator *self);
void write_encodings(generator *self);
void write_processors(generator *self);

mf_reg_run read_run(generator *self, mf_text word);
void set_base_class(generator *self, mf_reg reg, mf_class class);
// The place in a class's row of parts, of the index for these bits.
uint32_t subreg_rank(generator *self, unsigned offset, unsigned bits);
uint32_t find_family(generator *self, mf_text processor);

// arrays.c

void write_array(generator *self, const char *declaration, const mf_buffer *items);
void write_numbers(generator *self, const char *declaration, const uint32_t *numbers, size_t count);
void write_bits(generator *self, const char *declaration, const uint64_t *words, size_t count);
mf_buffer new_buffer(const generator *self);

#endif
