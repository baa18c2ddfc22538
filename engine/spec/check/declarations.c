// Checks what a spec declares between its steps.
#include "spec/check/checker.h"

enum { MAX_FLAGS = 63, MAX_IMPORT_DEPTH = 32 };

static void check_pass(mf_checker *c, const mf_syntax *syntax) {
  if (c->import_depth)
    return;
  if (c->tree->name)
    mf_mistake(c, syntax->location, "a spec is one pass, and this one has a name already");
  c->tree->name = mf_copy_text(c->arena, syntax->name);
  mf_buffer summary = {.arena = c->arena};
  for (const mf_syntax *piece = syntax->value ? syntax->value->items : NULL; piece; piece = piece->next)
    if (piece->kind == MF_SYNTAX_TEXT)
      mf_put_text(&summary, piece->name);
    else
      mf_mistake(c, piece->location, "a summary is plain text; write \\{ for a brace");
  c->tree->summary = mf_buffer_string(&summary);
}

static void check_import(mf_checker *c, const mf_syntax *syntax) {
  if (c->is_nested)
    mf_mistake(c, syntax->location, "an import belongs at the top level");
  const mf_source *source =
      c->importer.find ? c->importer.find(c->importer.data, syntax->location.source, syntax->name) : NULL;
  if (!source) {
    mf_mistake(c, mf_name_location(syntax),
               "there is no %.*s.spec beside this spec, or among the shipped ones",
               MF_TEXT_ARGS(syntax->name));
    c->lacks_import = true;
    return;
  }
  mf_add_reference(c, syntax, (mf_reference){MF_REFERS_TO_IMPORT, .declared.source = source});
  MF_EACH_ITEM (opened, c->tree->sources)
    if (*opened == source)
      return;
  if (++c->import_depth > MAX_IMPORT_DEPTH)
    mf_fail(mf_arena_reporter(c->arena), syntax->location, "imports are nested more than %d deep",
            MAX_IMPORT_DEPTH);
  mf_check_source(c, source);
  c->import_depth--;
}

static void check_option(mf_checker *c, const mf_syntax *syntax) {
  mf_expr initial = mf_check_scalar(c, syntax->value);
  bool is_plain = mf_type_is(initial.type, MF_TYPE_BOOL) || mf_type_is(initial.type, MF_TYPE_INT);
  if (initial.term->kind != MF_TERM_STRING && !(is_plain && mf_is_plain_constant(initial.term)) &&
      !mf_is_wrong(initial))
    initial =
        mf_mistake(c, syntax->value->location, "an option's default is true, false, a number or a string");
  MF_PUSH(c->arena, c->tree->options,
          mf_declare(
              c, (mf_symbol){.kind = MF_SYMBOL_GLOBAL,
                             .syntax = syntax,
                             .result = initial.type,
                             .number = c->tree->global_count++,
                             .routine = mf_add_routine(c->tree, (mf_tree_routine){.body = initial.term})}));
}

static void check_flags(mf_checker *c, const mf_syntax *syntax) {
  if (c->tree->flags_types.count == UINT16_MAX)
    mf_fail(mf_arena_reporter(c->arena), mf_name_location(syntax), "a spec has at most %d flags types",
            UINT16_MAX);
  if (mf_syntax_count(syntax->items) > MAX_FLAGS)
    mf_mistake(c, mf_name_location(syntax), "a flags type has at most %d members", MAX_FLAGS);
  mf_type type = {.base = MF_TYPE_FLAGS, .flags = (uint16_t)(c->tree->flags_types.count + 1)};
  MF_PUSH(c->arena, c->tree->flags_types,
          mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_TYPE, .syntax = syntax, .result = type}));
  uint32_t bit = 0;
  for (const mf_syntax *member = syntax->items; member; member = member->next)
    mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_FLAG, .syntax = member, .result = type, .number = bit++});
}

// Tables

typedef struct {
  mf_symbol symbol;
  mf_names seen; // the bytes of each key
} table_builder;

// A value that is no constant is worked out by a routine, which all of its keys share.
static mf_tree_entry entry_for(mf_checker *c, mf_tree_table *table, mf_expr value, uint32_t *routine) {
  if (mf_is_plain_constant(value.term))
    return (mf_tree_entry){.constant = *value.term->constant};
  if (!*routine)
    *routine = mf_add_routine(c->tree, (mf_tree_routine){.body = value.term});
  table->has_routines = true;
  return (mf_tree_entry){.routine = *routine};
}

static void add_key(mf_checker *c, table_builder *builder, const mf_syntax *syntax, mf_expr value,
                    uint32_t *routine) {
  mf_expr key = mf_check_scalar(c, syntax);
  if (!builder->symbol.subject.base || builder->symbol.subject.base == MF_TYPE_WRONG)
    builder->symbol.subject = key.type;
  bool is_element = mf_is_element_type(key.type) || key.type.base == MF_TYPE_FLAGS;
  key = mf_convert(c, key, builder->symbol.subject, syntax);
  const mf_datum *keys = mf_constants_of(key);
  if (!keys || !is_element || !keys[0]) {
    if (!mf_is_wrong(key))
      mf_mistake(c, syntax->location, "a key is a constant: a number, a flag, or a name of the target's");
    return;
  }
  mf_tree_table *table = builder->symbol.table;
  for (int wave = 0; wave <= (keys[0] != keys[1]); wave++) {
    uint32_t known = builder->seen.texts.count;
    if (mf_names_add(&builder->seen, (mf_text){(const char *)&keys[wave], sizeof *keys}) <= known)
      mf_mistake(c, syntax->location, "the table has this key already");
    mf_tree_entry entry = keys[0] != keys[1] && mf_constants_of(value)
                              ? (mf_tree_entry){.constant = mf_constants_of(value)[wave]}
                              : entry_for(c, table, value, routine);
    entry.key = keys[wave];
    MF_PUSH(c->arena, table->entries, entry);
  }
}

static void check_table(mf_checker *c, const mf_syntax *syntax) {
  table_builder builder = {
      {.kind = MF_SYMBOL_TABLE, .syntax = syntax, .table = MF_NEW(c->arena, mf_tree_table, 1)},
      .seen = {.arena = c->arena}};
  mf_type *result = &builder.symbol.result;
  c->may_create = false;
  for (const mf_syntax *entry = syntax->items; entry; entry = entry->next) {
    mf_expr value = mf_check_scalar(c, entry->right);
    if (result->base && result->base != MF_TYPE_NONE && result->base != MF_TYPE_WRONG)
      value = mf_convert(c, value, *result, entry->right);
    else
      *result = value.type;
    uint32_t routine = 0;
    mf_alternatives keys = mf_split_alternatives(c, entry->left);
    MF_EACH_ITEM (key, keys)
      add_key(c, &builder, *key, value, &routine);
  }
  mf_declare(c, builder.symbol);
}

// Defs, actions, facts and rules

static void declare_inlined(mf_checker *c, const mf_syntax *syntax, mf_symbol_kind kind) {
  mf_type subject = syntax->parameters ? mf_resolve_type(c, syntax->parameters->type) : MF_TYPE(VOID);
  mf_declare(c, (mf_symbol){.kind = kind, .syntax = syntax, .subject = subject});
}

static mf_type type_of_fact(mf_checker *c, const mf_syntax *type) {
  if (!c->is_solving || type->kind != MF_SYNTAX_BOUNDS)
    return mf_resolve_type(c, type);
  return mf_check_bounds(c, type)
             ? mf_type_shaped(MF_TYPE(INT), mf_text_is(type->name, "min") ? MF_LEAST : MF_GREATEST)
             : MF_TYPE(WRONG);
}

static void check_fact(mf_checker *c, const mf_syntax *syntax) {
  mf_type node = mf_resolve_type(c, syntax->anchor);
  if (!mf_is_node_type(node) && !mf_type_is(node, MF_TYPE_KEY) && node.base != MF_TYPE_WRONG)
    node = mf_mistake(c, mf_name_location(syntax->anchor),
                      "a fact is about a func, block, inst, operand or reg, or a key")
               .type;
  mf_type type = type_of_fact(c, syntax->type);
  if (mf_is_extreme(type) && syntax->type->kind != MF_SYNTAX_BOUNDS)
    type = mf_mistake(c, syntax->type->location,
                      "a fact needs bounds, as in 'max 0..63', so that its solve ends")
               .type;
  if (c->is_solving && !mf_is_lattice(type) && type.base != MF_TYPE_WRONG) {
    const char *element = mf_is_element_type(type) ? mf_type_name(c, type) : "T";
    type = mf_mistake(c, syntax->type->location,
                      "a fact in a solve needs a lattice: bool, lanes, flags, 'flat %s' or 'set %s'%s",
                      element, element,
                      type.base == MF_TYPE_INT ? "; or bits, interval, or bounds such as 'max 0..63'" : "")
               .type;
  }
  MF_PUSH(c->arena, c->tree->facts,
          mf_declare(c, (mf_symbol){.kind = MF_SYMBOL_FACT,
                                    .syntax = syntax,
                                    .subject = node,
                                    .result = type,
                                    .number = c->tree->facts.count}));
}

static void check_rules(mf_checker *c, const mf_syntax *syntax) {
  const mf_syntax *clauses = mf_with_shared_clauses(c, syntax->items, false);
  mf_tree_routine routine = {.first_rule = c->tree->rules.count, .rule_count = mf_syntax_count(clauses)};
  mf_symbol symbol = {.kind = MF_SYMBOL_RULES, .syntax = syntax, .subject = MF_TYPE(WRONG)};
  if (!syntax->items && !c->skipped.count)
    mf_mistake(c, syntax->location, "these rules have no clause");
  symbol.size = mf_check_clauses(c, clauses, true);
  for (uint32_t n = routine.first_rule; n < c->tree->rules.count; n++) {
    const mf_tree_rule *clause = &c->tree->rules.items[n];
    if (symbol.subject.base == MF_TYPE_WRONG)
      symbol.subject.base = clause->anchor;
    if (clause->anchor != symbol.subject.base && clause->anchor != MF_TYPE_WRONG)
      mf_mistake(c, clause->syntax->anchor->location, "the first of these rules starts from %s, so all must",
                 mf_base_type_name(symbol.subject.base));
  }
  symbol.routine = mf_add_routine(c->tree, routine);
  mf_declare(c, symbol);
}

bool mf_check_declaration(mf_checker *c, const mf_syntax *syntax) {
  switch (syntax->kind) {
  case MF_SYNTAX_PASS: check_pass(c, syntax); break;
  case MF_SYNTAX_IMPORT: check_import(c, syntax); break;
  case MF_SYNTAX_OPTION: check_option(c, syntax); break;
  case MF_SYNTAX_FLAGS: check_flags(c, syntax); break;
  case MF_SYNTAX_TABLE: check_table(c, syntax); break;
  case MF_SYNTAX_DEF: declare_inlined(c, syntax, MF_SYMBOL_DEF); break;
  case MF_SYNTAX_ACTION: declare_inlined(c, syntax, MF_SYMBOL_ACTION); break;
  case MF_SYNTAX_FACT: check_fact(c, syntax); break;
  case MF_SYNTAX_STATE: mf_declare_state(c, syntax); break;
  case MF_SYNTAX_SHARED: mf_declare_shared_clauses(c, syntax); break;
  case MF_SYNTAX_RULES: check_rules(c, syntax); break;
  case MF_SYNTAX_EXTERN: mf_declare_extern(c, syntax); break;
  default: return false;
  }
  return true;
}
