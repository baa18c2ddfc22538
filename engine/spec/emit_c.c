// Writes a program's tables as C.
#include "spec/emit_c.h"

#include <ctype.h>
#include <inttypes.h>

static void put_c_string(mf_buffer *out, mf_text text) {
  mf_put_char(out, '"');
  for (uint32_t at = 0; at < text.length; at++) {
    unsigned char character = (unsigned char)text.start[at];
    if (character == '\n')
      mf_put(out, "\\n\"\n    \"");
    else if (isprint(character) && !strchr("\"\\?", character))
      mf_put_char(out, (char)character);
    else
      mf_putf(out, "\\%03o", character);
  }
  mf_put_char(out, '"');
}

void mf_put_c_source(mf_buffer *out, const mf_source *source) {
  mf_put_char(out, '{');
  put_c_string(out, mf_text_of(source->name));
  mf_put(out, ", {");
  put_c_string(out, source->text);
  mf_putf(out, ", %u}, false}", source->text.length);
}

// One item of each table.

static void put_text(mf_buffer *out, const char *character) { mf_put_int(out, *character); }

static void put_slots(mf_buffer *out, const uint8_t *storage) { mf_put_int(out, *storage); }

static void put_members(mf_buffer *out, const uint32_t *member) { mf_put_int(out, *member); }

void mf_put_c_datum(mf_buffer *out, mf_datum datum) {
  mf_putf(out, "MF_DATUM(%#" PRIx64 "U, %#" PRIx64 "U)", (uint64_t)(datum >> 64), (uint64_t)datum);
}

static void put_constants(mf_buffer *out, const mf_datum *datum) { mf_put_c_datum(out, *datum); }

// A struct of nothing but uint32_t.
static void put_words(mf_buffer *out, const void *item, size_t size) {
  for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
    uint32_t word = 0;
    memcpy(&word, (const char *)item + at, sizeof word);
    mf_put(out, at ? ", " : "{");
    mf_put_int(out, word);
  }
  mf_put_char(out, '}');
}

#define put_instructions(out, item) put_words(out, item, sizeof(mf_instruction))
#define put_routines(out, item) put_words(out, item, sizeof(mf_routine))
#define put_loops(out, item) put_words(out, item, sizeof(mf_loop))
#define put_tables(out, item) put_words(out, item, sizeof(mf_table))
#define put_rules(out, item) put_words(out, item, sizeof(mf_rule))
#define put_states(out, item) put_words(out, item, sizeof(mf_state))
#define put_steps(out, item) put_words(out, item, sizeof(mf_step))
#define put_sites(out, item) put_words(out, item, sizeof(mf_site))
#define put_flags_types(out, item) put_words(out, item, sizeof(mf_flags_type))
#define put_options(out, item) put_words(out, item, sizeof(mf_spec_option))
#define put_externs(out, item) put_words(out, item, sizeof(mf_declared_extern))

static void put_entries(mf_buffer *out, const mf_entry *entry) {
  mf_putf(out, "{%#" PRIx64 ", %u, %u}", entry->key, entry->constant, entry->routine);
}

static void put_facts(mf_buffer *out, const mf_fact *fact) {
  mf_putf(out, "{%u, %u, %u, {%u, %u, %u}, %u, %u, %#" PRIx64 "}", fact->name, fact->site, fact->node,
          fact->type.base, fact->type.shape, fact->type.flags, fact->storage, fact->waker,
          fact->anchor_readers);
}

static void put_groups(mf_buffer *out, const mf_group *group) {
  mf_putf(out, "{%u, %u, %u, %u, %u, %u, %#" PRIx64 ", %#" PRIx64 "}", group->anchor, group->fires_all,
          group->first_member, group->member_count, group->filter, group->sweep, group->unfiltered,
          group->starters);
}

static void put_sources(mf_buffer *out, const mf_source *source) { mf_put_c_source(out, source); }

// Parts an item from the one before it, and breaks the line where it has grown long.
static void separate(mf_buffer *out, uint32_t index) {
  enum { WIDTH = 80 };
  const char *line = memrchr(out->items, '\n', out->count);
  mf_put(out, index ? "," : "");
  mf_put(out, !index || out->items + out->count - line > WIDTH ? "\n    " : " ");
}

#define PUT_TABLE(type, table)                                                                               \
  if (program->table##_count) {                                                                              \
    mf_putf(out, "  ." #table "_count = %u,\n  ." #table " = (const " #type "[]){", program->table##_count); \
    for (uint32_t n = 0; n < program->table##_count; n++) {                                                  \
      separate(out, n);                                                                                      \
      put_##table(out, &program->table[n]);                                                                  \
    }                                                                                                        \
    mf_put(out, "},\n");                                                                                     \
  }

void mf_put_c_tables(const mf_program *program, const char *symbol, const char *native, mf_buffer *out) {
  mf_putf(
      out,
      "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n"
      "const mf_program %s = {\n"
      "  .version = \"" PACKAGE_VERSION "\",\n"
      "  .name = %u, .summary = %u, .global_count = %u, .memo_count = %u, .list_count = %u, .reports = %u,\n",
      symbol, program->name, program->summary, program->global_count, program->memo_count,
      program->list_count, program->reports);
  MF_PROGRAM_TABLES(PUT_TABLE)
  if (native)
    mf_putf(out, "  .native = %s,\n", native);
  mf_put(out, "};\n");
}

void mf_emit_c(const mf_program *program, const char *symbol, mf_buffer *out) {
  mf_put_c_tables(program, symbol, NULL, out);
}
