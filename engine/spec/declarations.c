// Lowers what a spec declares between its steps.
#include "spec/lower.h"

enum { MAX_FLAGS = 63, MAX_IMPORT_DEPTH = 32 };

static void lower_pass(mf_compiler *c, const mf_syntax *syntax) {
  if (c->import_depth)
    return;
  if (c->header.name)
    mf_spec_error(c, syntax->location, "a spec is one pass, and this one has a name already");
  c->header.name = mf_emit_text(c, syntax->name);
  mf_buffer summary = {.arena = c->arena};
  for (const mf_syntax *piece = syntax->value ? syntax->value->items : NULL; piece; piece = piece->next) {
    if (piece->kind != MF_SYNTAX_TEXT)
      mf_spec_error(c, piece->location, "a summary is plain text; write \\{ for a brace");
    mf_put_text(&summary, piece->name);
  }
  c->header.summary = mf_emit_text(c, mf_buffer_text(&summary));
}

static void lower_import(mf_compiler *c, const mf_syntax *syntax) {
  if (c->is_nested)
    mf_spec_error(c, syntax->location, "an import belongs at the top level");
  const mf_source *source =
      c->importer.find ? c->importer.find(c->importer.data, syntax->location.source, syntax->name) : NULL;
  if (!source)
    mf_spec_error(c, mf_name_location(syntax),
                  "there is no %.*s.spec beside this spec, or among the shipped ones",
                  MF_TEXT_ARGS(syntax->name));
  MF_EACH_ITEM (opened, c->opened)
    if (*opened == source)
      return;
  if (++c->import_depth > MAX_IMPORT_DEPTH)
    mf_spec_error(c, syntax->location, "imports are nested more than %d deep", MAX_IMPORT_DEPTH);
  mf_lower_source(c, source);
  c->import_depth--;
}

static void lower_option(mf_compiler *c, const mf_syntax *syntax) {
  mf_term initial = mf_lower_scalar(c, syntax->value);
  mf_code_kind kind = c->code.items[initial.code].kind;
  bool is_plain = mf_type_is(initial.type, MF_TYPE_BOOL) || mf_type_is(initial.type, MF_TYPE_INT);
  if (kind != MF_CODE_STRING && (kind != MF_CODE_CONSTANT || !is_plain))
    mf_spec_error(c, syntax->value->location, "an option's default is true, false, a number or a string");
  uint32_t slot = mf_new_slot(c);
  mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_VALUE,
                            .syntax = syntax,
                            .result = initial.type,
                            .index = MF_EMIT(c, GLOBAL, .a = slot)});
  MF_PUSH(c->arena, c->options,
          (mf_spec_option){mf_emit_text(c, syntax->name), mf_emit_site(c, mf_name_location(syntax)), slot,
                           initial.code, initial.type.base});
}

static void lower_flags(mf_compiler *c, const mf_syntax *syntax) {
  if (mf_syntax_count(syntax->items) > MAX_FLAGS || c->flags_types.count == UINT16_MAX)
    mf_spec_error(c, mf_name_location(syntax), "a flags type has at most %d members", MAX_FLAGS);
  mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_TYPE, .syntax = syntax});
  mf_type type = {.base = MF_TYPE_FLAGS, .flags = (uint16_t)c->flags_types.count};
  mf_ids members = {0};
  for (const mf_syntax *member = syntax->items; member; member = member->next) {
    uint32_t code = mf_constant(c, type, UINT64_C(1) << members.count).code;
    mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_VALUE, .syntax = member, .result = type, .index = code});
    MF_PUSH(c->arena, members, mf_emit_text(c, member->name));
  }
  MF_PUSH(c->arena, c->flags_types, (mf_flags_type){mf_emit_text(c, syntax->name), mf_emit_list(c, members)});
}

// Tables

typedef struct {
  mf_symbol symbol;
  mf_map seen;
  MF_VECTOR(mf_entry) entries;
} table_builder;

static void add_key(mf_compiler *c, table_builder *table, const mf_syntax *key_syntax, mf_term value) {
  mf_term key = mf_lower_scalar(c, key_syntax);
  if (!table->symbol.subject.base)
    table->symbol.subject = key.type;
  mf_datum keys[2];
  mf_datum values[2];
  if (!mf_constant_pair(c, mf_convert(c, key, table->symbol.subject, key_syntax), keys) ||
      !mf_is_element_type(key.type) || !keys[0] || keys[0] == MF_MANY)
    mf_spec_error(c, key_syntax->location, "a key is a constant: a number, or a name of the target's");
  bool is_paired = keys[0] != keys[1] && mf_constant_pair(c, value, values);
  for (int wave = 0; wave <= (keys[0] != keys[1]); wave++) {
    if ((*mf_map_slot(&table->seen, keys[wave]))++)
      mf_spec_error(c, key_syntax->location, "the table has this key already");
    uint32_t code = is_paired ? mf_constant(c, value.type, values[wave]).code : value.code;
    MF_PUSH(c->arena, table->entries, (mf_entry){keys[wave], code});
    table->symbol.ruled_out &= ~mf_opcode_bit(keys[wave]);
  }
}

static void lower_table(mf_compiler *c, const mf_syntax *syntax) {
  table_builder table = {{.kind = MF_SYMBOL_TABLE, .syntax = syntax, .ruled_out = UINT64_MAX},
                         .seen = {.arena = c->arena}};
  c->may_create = false;
  for (const mf_syntax *entry = syntax->items; entry; entry = entry->next) {
    mf_term value = mf_lower_scalar(c, entry->right);
    if (table.symbol.result.base && table.symbol.result.base != MF_TYPE_NONE)
      value = mf_convert(c, value, table.symbol.result, entry->right);
    table.symbol.result = value.type;
    mf_alternatives keys = mf_split_alternatives(c, entry->left);
    MF_EACH_ITEM (key, keys)
      add_key(c, &table, *key, value);
  }
  uint32_t first_entry = c->entries.count;
  MF_EACH_ITEM (entry, table.entries)
    MF_PUSH(c->arena, c->entries, *entry);
  table.symbol.index = mf_emit_table(c, first_entry);
  mf_declare(c, table.symbol);
}

// Defs, actions, facts and rules

static void declare_inlined(mf_compiler *c, const mf_syntax *syntax, mf_symbol_kind kind) {
  mf_type subject = syntax->parameters ? mf_resolve_type(c, syntax->parameters->type) : MF_TYPE(VOID);
  mf_declare(c, (mf_symbol){.kind = kind, .syntax = syntax, .subject = subject});
}

static void lower_fact(mf_compiler *c, const mf_syntax *syntax) {
  mf_type node = mf_resolve_type(c, syntax->anchor);
  if (!mf_is_node_type(node))
    mf_spec_error(c, mf_name_location(syntax->anchor), "a fact is about a func, block, inst, operand or reg");
  mf_type type = mf_resolve_type(c, syntax->type);
  if (c->is_solving && !mf_is_lattice(type))
    mf_spec_error(c, syntax->type->location, "a fact in a solve needs a lattice: bool, lanes, flags, %s",
                  mf_is_element_type(type) ? mf_format(c->arena, "'flat %s' or 'set %s'",
                                                       mf_type_name(c, type), mf_type_name(c, type))
                                           : "'flat T' or 'set T'");
  mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_FACT,
                            .syntax = syntax,
                            .subject = node,
                            .result = type,
                            .index = c->facts.count});
  MF_PUSH(c->arena, c->facts,
          (mf_fact){mf_emit_text(c, syntax->name), mf_emit_site(c, syntax->location), node.base, type});
}

static void lower_rules(mf_compiler *c, const mf_syntax *syntax) {
  if (!syntax->items)
    mf_spec_error(c, syntax->location, "these rules have no clause");
  mf_routine routine = {
      .parameter_count = 1, .first_rule = c->rules.count, .rule_count = mf_syntax_count(syntax->items)};
  mf_lower_clauses(c, syntax->items, true);
  const mf_rule *rules = c->rules.items + routine.first_rule;
  const mf_syntax *clause = syntax->items;
  for (uint32_t n = 0; n < routine.rule_count; n++, clause = clause->next)
    if (rules[n].anchor != rules[0].anchor)
      mf_spec_error(c, clause->anchor->location, "the first of these rules starts from %s, so all must",
                    mf_base_type_name(rules[0].anchor));
  mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_RULES,
                            .syntax = syntax,
                            .subject = {.base = rules[0].anchor},
                            .index = c->routines.count});
  MF_PUSH(c->arena, c->routines, routine);
}

bool mf_lower_declaration(mf_compiler *c, const mf_syntax *syntax) {
  switch (syntax->kind) {
  case MF_SYNTAX_PASS: lower_pass(c, syntax); break;
  case MF_SYNTAX_IMPORT: lower_import(c, syntax); break;
  case MF_SYNTAX_OPTION: lower_option(c, syntax); break;
  case MF_SYNTAX_FLAGS: lower_flags(c, syntax); break;
  case MF_SYNTAX_TABLE: lower_table(c, syntax); break;
  case MF_SYNTAX_DEF: declare_inlined(c, syntax, MF_SYMBOL_DEF); break;
  case MF_SYNTAX_ACTION: declare_inlined(c, syntax, MF_SYMBOL_ACTION); break;
  case MF_SYNTAX_FACT: lower_fact(c, syntax); break;
  case MF_SYNTAX_RULES: lower_rules(c, syntax); break;
  case MF_SYNTAX_EXTERN: mf_declare_extern(c, syntax); break;
  default: return false;
  }
  return true;
}
