// The name spaces: their enumerators, spellings and hash tables.
#include <ctype.h>

#include "gen/target/generator.h"

static const struct {
  const char *keyword, *prefix, *count;
} spaces[MF_NAME_SPACE_COUNT] = {
    [MF_NAMES_OPCODE] = {"opcode", "OP", "OPCODE"},
    [MF_NAMES_INTRINSIC] = {"intrinsic", "INTRINSIC", "INTRINSIC"},
    [MF_NAMES_REG] = {"register", "REG", "REG"},
    [MF_NAMES_CLASS] = {"class", "CLASS", "CLASS"},
    [MF_NAMES_CLASS_LLVM] = {"class", "CLASS", "CLASS_LLVM"},
    [MF_NAMES_SUBREG] = {"subreg", "SUBREG", "SUBREG"},
    [MF_NAMES_NAMED] = {"named", "NAMED", "NAMED"},
    [MF_NAMES_TRAIT] = {"trait", "IS", "TRAIT"},
    [MF_NAMES_FEATURE] = {"feature", "FEATURE", "FEATURE"},
    [MF_NAMES_MAP] = {"map", "MAP", "MAP"},
    [MF_NAMES_PROCESSOR] = {"processor", "PROCESSOR", "PROCESSOR"},
    [MF_NAMES_MASK] = {"mask", "REGMASK", "REGMASK"},
    [MF_NAMES_BANK] = {"bank", "REGBANK", "REGBANK"},
    [MF_NAMES_OPERAND_TYPE] = {"operand-type", "OPERAND_TYPE", "OPERAND_TYPE"},
    [MF_NAMES_OPERAND_FLAG] = {"operand-flag", "TARGET_FLAG", "TARGET_FLAG"},
    [MF_NAMES_MEMORY_FLAG] = {"memory-flag", "TARGET_MEMORY_FLAG", "TARGET_MEMORY_FLAG"},
    [MF_NAMES_TARGET_INDEX] = {"target-index", "TARGET_INDEX", "TARGET_INDEX"},
    [MF_NAMES_RESOURCE] = {"resource", "RESOURCE", "RESOURCE"},
};

uint32_t define_name(generator *self, mf_name_space space, mf_text name) {
  if (mf_names_find(&self->spaces[space], name))
    refuse(self, name, "is defined twice");
  return mf_names_add(&self->spaces[space], name);
}

uint32_t find_name(generator *self, mf_name_space space, mf_text name) {
  uint32_t id = mf_names_find(&self->spaces[space], name);
  if (!id && !mf_text_is(name, "-"))
    refuse(self, name, mf_format(self->arena, "is no %s", spaces[space].keyword));
  return id;
}

mf_text lower_case(generator *self, mf_text name) {
  char *copy = mf_copy_text(self->arena, name);
  for (char *at = copy; *at; at++)
    *at = (char)tolower((unsigned char)*at);
  return mf_text_of(copy);
}

// As enumerators, these would take up most of the time of clang-tidy, and of the debug information, in each
// file that includes them.
void put_name_macro(generator *self, mf_name_space space, mf_text name, uint32_t id) {
  mf_putf(&self->header, "#define MF_%s_", spaces[space].prefix);
  for (uint32_t at = 0; at < name.length; at++) {
    int letter = name.start[at] == '-' || name.start[at] == '.' ? '_' : name.start[at];
    mf_put_char(&self->header, (char)(space == MF_NAMES_REG ? toupper(letter) : letter));
  }
  mf_putf(&self->header, " %u\n", id);
}

static void read_names(generator *self) {
  mf_name_space space = 0;
  while (!mf_text_is(word_at(self, 1), spaces[space].keyword))
    if (++space == MF_NAME_SPACE_COUNT)
      refuse(self, word_at(self, 1), "is no name space");
  for (uint32_t at = 2; at < self->words.count; at++)
    put_name_macro(self, space, word_at(self, at), define_name(self, space, word_at(self, at)));
}

const statement_reader name_readers[] = {{"names", read_names}, {0}};

// Hashes the names from `first` up to `end`, and describes the table as an mf_name_hash.
static void put_hash(generator *self, mf_buffer *out, mf_ids *slots, const mf_names *names, uint32_t first,
                     uint32_t end) {
  uint32_t size = 1;
  while (3 * size <= 4 * (end - first))
    size *= 2;
  uint32_t start = slots->count;
  MF_EXTEND(self->arena, *slots, start + size);
  for (uint32_t id = first; id < end; id++) {
    uint32_t hash = mf_text_hash(mf_names_text(names, id));
    uint32_t at = hash;
    while (slots->items[start + (at & (size - 1))])
      at++;
    slots->items[start + (at & (size - 1))] = (hash & MF_NAME_TAG) | id;
  }
  mf_putf(out, "{%u, %u}, ", start, size - 1);
}

// The large spaces come last, so that the small ones share their pages.
void write_names(generator *self) {
  mf_buffer descriptions = new_buffer(self);
  mf_buffer spellings = new_buffer(self);
  mf_ids starts = {0};
  mf_ids slots = {0};
  uint32_t length = 0;
  mf_putf(&self->header, "#define MF_LAST_PSEUDO %u\n", self->pseudo_count);
  for (int space = MF_NAME_SPACE_COUNT - 1; space >= 0; space--) {
    const mf_names *names = &self->spaces[space];
    uint32_t count = names->texts.count + 1;
    uint32_t common = space == MF_NAMES_OPCODE ? self->pseudo_count + 1 : count;
    mf_putf(&self->header, "#define MF_%s_COUNT %u\n", spaces[space].count, count);
    mf_putf(&descriptions, "[%d] = {%u, %u, ", space, starts.count, count);
    put_hash(self, &descriptions, &slots, names, 1, common);
    put_hash(self, &descriptions, &slots, names, common, count);
    mf_put(&descriptions, "},\n");
    for (uint32_t id = 0; id < count; id++) {
      mf_text name = id ? mf_names_text(names, id) : mf_text_of("");
      MF_PUSH(self->arena, starts, length);
      mf_putf(&spellings, "\"%.*s\\0\"\n", MF_TEXT_ARGS(name));
      length += name.length + 1;
    }
  }
  MF_PUSH(self->arena, starts, length);
  write_array(self, "mf_name_table mf_name_tables", &descriptions);
  write_numbers(self, "uint32_t mf_name_slots", slots.items, slots.count);
  write_numbers(self, "uint32_t mf_name_starts", starts.items, starts.count);
  write_array(self, "char mf_name_spellings", &spellings);
}
