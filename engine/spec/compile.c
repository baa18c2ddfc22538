#include "spec/lower.h"
#include "support/file.h"

// Room that is never touched costs nothing, whereas growing copies the table.
enum { USUAL_CODE = 1 << 14 };

const char *mf_program_name(const mf_program *program) { return mf_program_text(program, program->name); }

const char *mf_program_summary(const mf_program *program) {
  return mf_program_text(program, program->summary);
}

void mf_lower_source(mf_compiler *c, const mf_source *source) {
  MF_PUSH(c->arena, c->opened, source);
  mf_lower_items(c, mf_parse_spec(c->arena, source));
}

// The entries that stand for "nothing", and the one built-in flags type.
static void start_tables(mf_compiler *c) {
  MF_RESERVE(c->arena, c->code, USUAL_CODE);
  mf_emit_text(c, (mf_text){0});
  MF_PUSH(c->arena, c->lists, 0);
  MF_PUSH(c->arena, c->sites, (mf_site){0});
  mf_constant(c, MF_TYPE(NONE), 0);
  mf_new_slot(c);
  static const char *const banks[] = {"sgpr", "vgpr", "agpr"};
  mf_ids members = {0};
  for (size_t n = 0; n < MF_COUNT(banks); n++)
    MF_PUSH(c->arena, members, mf_emit_text(c, mf_text_of(banks[n])));
  MF_PUSH(c->arena, c->flags_types,
          (mf_flags_type){mf_emit_text(c, mf_text_of("Banks")), mf_emit_list(c, members)});
}

// What an import offers and this spec leaves unused is checked when that file itself is compiled.
static void check_unused(mf_compiler *c, const mf_source *source) {
  for (uint32_t n = 0; n < c->symbols.count; n++)
    for (mf_symbol *symbol = c->symbols.items[n]; symbol; symbol = symbol->namesake)
      if (symbol->kind <= MF_SYMBOL_ACTION && !symbol->is_used && symbol->syntax->location.source == source)
        mf_check_unused(c, symbol);
}

#define KEEP_TABLE(type, table)                                                                              \
  program->table = mf_take_over(arena, c.table.items, c.table.count * sizeof(type));                         \
  program->table##_count = c.table.count;

const mf_program *mf_compile_spec(mf_arena *arena, const mf_source *source, mf_importer importer) {
  mf_compiler c = {.arena = mf_arena_child(arena), .importer = importer};
  c.names.arena = c.arena;
  start_tables(&c);
  mf_lower_source(&c, source);
  c.header.slot_count = c.slot_is_growing.count;
  check_unused(&c, source);
  mf_simplify_code(&c);
  MF_EACH_ITEM (opened, c.opened)
    MF_PUSH(c.arena, c.sources, *mf_source_of(arena, (*opened)->name, (*opened)->text));

  mf_program *program = MF_NEW(arena, mf_program, 1);
  *program = c.header;
  MF_PROGRAM_TABLES(KEEP_TABLE)
  mf_arena_free(c.arena);
  return program;
}
