// Register classes: their members, subclasses and parts.
#include <inttypes.h>

#include "gen/target/generator.h"

typedef struct {
  mf_class_info info;
  mf_ids subclasses, parts;
} class_entry;

struct class_facts {
  MF_VECTOR(class_entry) classes;
  MF_VECTOR(mf_reg_run) runs;
  mf_ids choices;
};

void start_classes(generator *self) {
  self->classes = MF_NEW(self->arena, struct class_facts, 1);
  MF_PUSH(self->arena, self->classes->classes, (class_entry){.info.lanes = UINT64_MAX});
}

// The classes that TableGen infers, such as VReg_64_with_sub0_in_VGPR_32_Lo128, get no enumerator.
static void read_class(generator *self) {
  mf_text name = word_at(self, 1);
  uint32_t id = define_name(self, MF_NAMES_CLASS, lower_case(self, name));
  define_name(self, MF_NAMES_CLASS_LLVM, name);
  if (id != field(self, "number"))
    refuse(self, name, "is out of order");
  if (!mf_text_find(name, "_with_"))
    put_name_macro(self, MF_NAMES_CLASS, name, id);
  class_entry class = {.info = {.lanes = field(self, "lanes"),
                                .first_run = self->classes->runs.count,
                                .bits = field(self, "bits"),
                                .banks = (field(self, "sgpr") * MF_BANK_SGPR) |
                                         (field(self, "vgpr") * MF_BANK_VGPR) |
                                         (field(self, "agpr") * MF_BANK_AGPR),
                                .alignment = field(self, "alignment"),
                                .is_allocatable = field(self, "allocatable"),
                                .is_covered = field(self, "covered")}};
  MF_PUSH(self->arena, class.subclasses, id);
  MF_PUSH(self->arena, self->classes->classes, class);
}

static void read_members(generator *self) {
  for (uint32_t at = 1; at < self->words.count; at++)
    MF_PUSH(self->arena, self->classes->runs, read_run(self, word_at(self, at)));
  MF_LAST(self->classes->classes).info.run_count = self->words.count - 1;
}

static void read_base_of(generator *self) {
  for (uint32_t at = 1; at < self->words.count; at++) {
    mf_reg_run run = read_run(self, word_at(self, at));
    for (mf_reg reg = run.first; reg <= run.last; reg += run.step)
      set_base_class(self, reg, self->classes->classes.count - 1);
  }
}

static void read_subclasses(generator *self) {
  for (uint32_t at = 1; at < self->words.count; at++)
    MF_PUSH(self->arena, MF_LAST(self->classes->classes).subclasses, number_of(self, word_at(self, at)));
}

static void read_parts(generator *self) {
  mf_ids *row = &MF_LAST(self->classes->classes).parts;
  unsigned bits = number_of(self, word_at(self, 1));
  for (uint32_t at = 2; at < self->words.count; at++) {
    mf_text word = word_at(self, at);
    if (mf_text_is(word, "0"))
      continue;
    uint32_t marks = MF_ALL_HAVE_PART | MF_ALL_HAVE_PART_IN_CLASS;
    if (*word.start == '~' || *word.start == '?') {
      marks = *word.start == '?' ? MF_ALL_HAVE_PART : 0;
      word = mf_text_from(word, 1);
    }
    uint32_t rank = subreg_rank(self, (at - 2) * (bits < 32 ? bits : 32), bits);
    MF_EXTEND(self->arena, *row, rank + 1);
    row->items[rank] = number_of(self, word) | marks;
  }
}

static void read_choice(generator *self) {
  mf_ids *choices = &self->classes->choices;
  size_t first = number_of(self, word_at(self, 1)) / MF_UNIT_BITS * MF_CHOICES_PER_SIZE;
  MF_EXTEND(self->arena, *choices, first + MF_CHOICES_PER_SIZE);
  for (uint32_t at = 0; at < MF_CHOICES_PER_SIZE; at++)
    choices->items[first + at] = find_name(self, MF_NAMES_CLASS_LLVM, word_at(self, 2 + at));
}

const statement_reader class_readers[] = {{"class", read_class},
                                          {"members", read_members},
                                          {"base-of", read_base_of},
                                          {"subclasses", read_subclasses},
                                          {"parts", read_parts},
                                          {"choice", read_choice},
                                          {0}};

void write_classes(generator *self) {
  const struct class_facts *facts = self->classes;
  size_t row_words = (facts->classes.count + 63) / 64;
  uint64_t *subclasses = MF_NEW(self->arena, uint64_t, facts->classes.count * row_words);
  mf_buffer infos = new_buffer(self);
  mf_ids parts = {0};
  MF_EACH_ITEM (class, facts->classes) {
    const mf_class_info *info = &class->info;
    mf_putf(&infos, "{%#" PRIx64 ", %u, %u, %u, %u, %u, %u, %u, %d, %d},\n", info->lanes, parts.count,
            class->parts.count, info->first_run, info->run_count, info->bits, info->banks, info->alignment,
            info->is_allocatable, info->is_covered);
    MF_EACH_ITEM (part, class->parts) {
      MF_PUSH(self->arena, parts, *part);
    }
    MF_EACH_ITEM (subclass, class->subclasses) {
      mf_bit_set(subclasses + ((class - facts->classes.items) * row_words), *subclass);
    }
  }
  mf_buffer runs = new_buffer(self);
  MF_EACH_ITEM (run, facts->runs) {
    mf_putf(&runs, "{%u,%u,%u},\n", run->first, run->last, run->step);
  }
  write_array(self, "mf_class_info mf_class_infos", &infos);
  write_numbers(self, "mf_class mf_class_choices", facts->choices.items, facts->choices.count);
  write_array(self, "mf_reg_run mf_class_runs", &runs);
  write_bits(self, "uint64_t mf_subclass_words", subclasses, facts->classes.count * row_words);
  write_numbers(self, "uint16_t mf_class_parts", parts.items, parts.count);
}
