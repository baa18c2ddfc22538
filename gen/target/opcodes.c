// Opcodes, their operands and the maps between them. Opcodes of one kind share a description.
#include <inttypes.h>

#include "gen/target/generator.h"

struct opcode_facts {
  MF_VECTOR(mf_opcode_info) kinds;
  mf_ids kind_of, implicit_regs;
  mf_buffer operands, images, dimensions;
  uint32_t first_operand, operand_count, image_count, dimension_count;
  mf_names class_names; // of the rows of `classes`, which have a class for each hardware mode
  mf_ids classes;
  mf_ids map_starts, map_pairs;
};

void start_opcodes(generator *self) {
  struct opcode_facts *facts = self->opcodes = MF_NEW(self->arena, struct opcode_facts, 1);
  facts->operands = facts->images = facts->dimensions = new_buffer(self);
  facts->class_names.arena = self->arena;
  mf_put(&facts->images, "{0},\n");
  MF_EXTEND(self->arena, facts->kinds, 1);
  MF_EXTEND(self->arena, facts->kind_of, 1);
  MF_EXTEND(self->arena, facts->classes, MF_MODE_COUNT);
  MF_EXTEND(self->arena, facts->map_starts, 1);
}

static void add_class(generator *self, mf_text name) {
  MF_PUSH(self->arena, self->opcodes->classes, find_name(self, MF_NAMES_CLASS_LLVM, name));
}

static void read_modal(generator *self) {
  if (self->words.count != 2 + MF_MODE_COUNT)
    refuse(self, word_at(self, 1), "does not have MF_MODE_COUNT classes");
  mf_names_add(&self->opcodes->class_names, word_at(self, 1));
  for (uint32_t mode = 0; mode < MF_MODE_COUNT; mode++)
    add_class(self, word_at(self, 2 + mode));
}

static uint32_t class_row(generator *self, mf_text name) {
  if (!name.length)
    return 0;
  uint32_t row = mf_names_add(&self->opcodes->class_names, name);
  while (self->opcodes->classes.count < (row + 1) * MF_MODE_COUNT)
    add_class(self, name);
  return row;
}

// [NAME]:TYPE[:CLASS][=TIED][!]
static void read_operand(generator *self, mf_text word) {
  bool is_early_clobber = word.start[word.length - 1] == '!';
  mf_text tied = mf_take_until(&word, "!");
  mf_text class = mf_take_until(&tied, "=");
  mf_text name = mf_take_until(&class, ":");
  mf_text type = mf_take_until(&class, ":");
  mf_putf(&self->opcodes->operands, "{%u,%u,%d,%d,%d,%u},\n",
          name.length ? find_name(self, MF_NAMES_NAMED, name) : 0,
          mf_text_is(type, "UNKNOWN") ? 0 : find_name(self, MF_NAMES_OPERAND_TYPE, type),
          tied.length ? (int)number_of(self, tied) : -1, class.length || mf_text_is(type, "REGISTER"),
          is_early_clobber, class_row(self, class));
}

static void read_operands(generator *self) {
  self->opcodes->first_operand += self->opcodes->operand_count;
  self->opcodes->operand_count = self->words.count - 2;
  for (uint32_t at = 2; at < self->words.count; at++)
    read_operand(self, word_at(self, at));
}

static void read_kind(generator *self) {
  struct opcode_facts *facts = self->opcodes;
  mf_opcode_info kind = {.first_operand = facts->first_operand,
                         .first_implicit = facts->implicit_regs.count,
                         .encodings = field(self, "encodings"),
                         .operand_count = facts->operand_count,
                         .def_count = field(self, "defs"),
                         .schedule = field(self, "schedule"),
                         .bytes = field(self, "bytes"),
                         .commuting = field(self, "commuting")};
  for (uint32_t at = 1; at < self->words.count; at++) {
    mf_text word = word_at(self, at);
    if (memchr(word.start, '=', word.length))
      continue;
    uint32_t trait = find_name(self, MF_NAMES_TRAIT, word);
    if (trait >= 8 * sizeof kind.traits)
      refuse(self, word, "is a trait too many");
    mf_bit_set(kind.traits, trait);
  }
  MF_PUSH(self->arena, facts->kinds, kind);
}

static uint8_t read_implicit(generator *self) {
  for (uint32_t at = 1; at < self->words.count; at++)
    MF_PUSH(self->arena, self->opcodes->implicit_regs, find_name(self, MF_NAMES_REG, word_at(self, at)));
  return self->words.count - 1;
}

static void read_implicit_defs(generator *self) {
  MF_LAST(self->opcodes->kinds).implicit_defs = read_implicit(self);
}
static void read_implicit_uses(generator *self) {
  MF_LAST(self->opcodes->kinds).implicit_uses = read_implicit(self);
}

static void read_image(generator *self) {
  MF_LAST(self->opcodes->kinds).image = ++self->opcodes->image_count;
  mf_putf(&self->opcodes->images, "{%u,%u,%u},\n", (unsigned)field(self, "data"),
          (unsigned)field(self, "address"), (unsigned)field(self, "extra"));
}

static void read_dimension(generator *self) {
  self->opcodes->dimension_count++;
  mf_putf(&self->opcodes->dimensions, "{%u, %u},\n", (unsigned)field(self, "coordinates"),
          (unsigned)field(self, "gradients"));
}

static void read_opcodes(generator *self) {
  struct opcode_facts *facts = self->opcodes;
  bool is_pseudo =
      mf_bit(MF_LAST(facts->kinds).traits, find_name(self, MF_NAMES_TRAIT, mf_text_of("isPseudo")));
  for (uint32_t at = 1; at < self->words.count; at++) {
    uint32_t id = define_name(self, MF_NAMES_OPCODE, word_at(self, at));
    MF_PUSH(self->arena, facts->kind_of, facts->kinds.count - 1);
    if (is_pseudo) {
      put_name_macro(self, MF_NAMES_OPCODE, word_at(self, at), id);
      self->pseudo_count = id;
    }
  }
}

static void read_map(generator *self) {
  put_name_macro(self, MF_NAMES_MAP, word_at(self, 1), define_name(self, MF_NAMES_MAP, word_at(self, 1)));
  MF_PUSH(self->arena, self->opcodes->map_starts, self->opcodes->map_pairs.count);
}

static void read_from(generator *self) {
  MF_PUSH(self->arena, self->opcodes->map_pairs,
          find_name(self, MF_NAMES_OPCODE, word_at(self, 1)) << 16 |
              find_name(self, MF_NAMES_OPCODE, word_at(self, 2)));
}

const statement_reader opcode_readers[] = {{"opcodes", read_opcodes},
                                           {"kind", read_kind},
                                           {"from", read_from},
                                           {"operands", read_operands},
                                           {"implicit-defs", read_implicit_defs},
                                           {"implicit-uses", read_implicit_uses},
                                           {"image", read_image},
                                           {"modal", read_modal},
                                           {"dimension", read_dimension},
                                           {"map", read_map},
                                           {0}};

static void write_maps(generator *self) {
  mf_ids *starts = &self->opcodes->map_starts;
  mf_ids *pairs = &self->opcodes->map_pairs;
  MF_PUSH(self->arena, *starts, pairs->count);
  for (uint32_t map = 1; map + 1 < starts->count; map++)
    mf_sort_ids(&(mf_ids){.items = pairs->items + starts->items[map],
                          .count = starts->items[map + 1] - starts->items[map]});
  write_numbers(self, "uint32_t mf_map_starts", starts->items, starts->count);
  write_numbers(self, "uint32_t mf_map_pairs", pairs->items, pairs->count);
}

void write_opcodes(generator *self) {
  const struct opcode_facts *facts = self->opcodes;
  mf_buffer kinds = new_buffer(self);
  MF_EACH_ITEM (kind, facts->kinds) {
    mf_putf(&kinds, "{{%#" PRIx64 ",%#" PRIx64 "},%u,%u,%u,%u,%u,%u,%u,%u,%u,%u,%u},\n", kind->traits[0],
            kind->traits[1], kind->first_operand, kind->first_implicit, kind->encodings, kind->image,
            kind->operand_count, kind->def_count, kind->implicit_defs, kind->implicit_uses, kind->schedule,
            kind->bytes, kind->commuting);
  }
  mf_putf(&self->header, "#define MF_IMAGE_DIMENSION_COUNT %u\n", facts->dimension_count);
  write_numbers(self, "mf_class mf_operand_classes", facts->classes.items, facts->classes.count);
  write_numbers(self, "uint16_t mf_implicit_regs", facts->implicit_regs.items, facts->implicit_regs.count);
  write_numbers(self, "uint16_t mf_opcode_kinds", facts->kind_of.items, facts->kind_of.count);
  write_array(self, "mf_opcode_info mf_opcode_infos", &kinds);
  write_array(self, "mf_operand_desc mf_operand_descs", &facts->operands);
  write_array(self, "mf_image_info mf_image_infos", &facts->images);
  write_array(self, "mf_image_dimension mf_image_dimensions", &facts->dimensions);
  write_maps(self);
}
