// Writes a program's tables as C.
#include "spec/emit_c.h"

#include <ctype.h>
#include <inttypes.h>

#include "spec/program.h"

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
  mf_putf(out, ", %u}}", source->text.length);
}

// One item of each table.

static void put_text(mf_buffer *out, const char *character) { mf_put_int(out, *character); }

static void put_lists(mf_buffer *out, const uint32_t *item) { mf_put_int(out, *item); }

static void put_code(mf_buffer *out, const mf_code *code) {
  mf_putf(out, "{%u, %u, %u, %u, %u}", code->kind, code->detail, code->a, code->b, code->c);
}

static void put_loops(mf_buffer *out, const mf_loop *loop) {
  mf_putf(out, "{%u, %u, %u, %u, %u, %u, %#" PRIx64 ", %u, %u, %u, %u, %u}", loop->fold, loop->shape,
          loop->edge, loop->source, loop->slot, loop->body, loop->top, loop->spread, loop->limit,
          loop->captured, loop->is_growing, loop->is_summarized);
}

static void put_sites(mf_buffer *out, const mf_site *site) {
  mf_putf(out, "{%u, %u, %u}", site->source, site->offset, site->length);
}

static void put_rules(mf_buffer *out, const mf_rule *rule) {
  mf_putf(out, "{%u, %u, %u, %u, %#" PRIx64 ", %#" PRIx64 ", %u, %u}", rule->name, rule->site, rule->slot,
          rule->code, rule->opcodes, rule->anchor_facts, rule->anchor, rule->is_dormant);
}

static void put_facts(mf_buffer *out, const mf_fact *fact) {
  mf_putf(out, "{%u, %u, %u, {%u, %u, %u}}", fact->name, fact->site, fact->node, fact->type.base,
          fact->type.shape, fact->type.flags);
}

static void put_steps(mf_buffer *out, const mf_step *step) {
  mf_putf(out, "{%u, %u, %u, %u, %u, %u, %u}", step->kind, step->first_rule, step->rule_count,
          step->first_fact, step->fact_count, step->code, step->target);
}

static void put_routines(mf_buffer *out, const mf_routine *routine) {
  mf_putf(out, "{%u, %u, %u, %u, %u}", routine->code, routine->first_slot, routine->parameter_count,
          routine->first_rule, routine->rule_count);
}

static void put_entries(mf_buffer *out, const mf_entry *entry) {
  mf_putf(out, "{%#" PRIx64 ", %u}", entry->key, entry->code);
}

static void put_tables(mf_buffer *out, const mf_table *table) {
  mf_putf(out, "{%u, %u}", table->first_entry, table->entry_count);
}

static void put_flags_types(mf_buffer *out, const mf_flags_type *type) {
  mf_putf(out, "{%u, %u}", type->name, type->members);
}

static void put_options(mf_buffer *out, const mf_spec_option *option) {
  mf_putf(out, "{%u, %u, %u, %u, %u}", option->name, option->site, option->slot, option->initial,
          option->type);
}

static void put_externs(mf_buffer *out, const mf_declared_extern *declared) {
  mf_putf(out, "{%u, %u, %u}", declared->name, declared->site, declared->signature);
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

void mf_emit_c(const mf_program *program, const char *symbol, mf_buffer *out) {
  mf_putf(out,
          "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n"
          "const mf_program %s = {\n"
          "  .name = %u, .summary = %u, .slot_count = %u, .cache_count = %u, .reports = %u,\n",
          symbol, program->name, program->summary, program->slot_count, program->cache_count,
          program->reports);
  MF_PROGRAM_TABLES(PUT_TABLE)
  mf_put(out, "};\n");
}
