// What !alias.scope, !noalias and !tbaa prove. Metadata that is missing or malformed proves nothing.
#include "mir/access.h"

// No hierarchy of types is deeper, so a longer walk has met a cycle.
enum { MAX_TYPE_DEPTH = 64 };

// Nodes

static void index_own_nodes(const mf_function *f, mf_memory_facts *facts) {
  const mf_key_entry *entry = f->envelope->entries[MF_KEY_MACHINE_METADATA_NODES];
  facts->has_own_nodes = true;
  if (!entry)
    return;
  mf_yaml_parser parser = {.arena = f->arena, .source = f->envelope->module->source};
  mf_yaml *list = mf_parse_yaml(&parser, mf_entry_text(entry));
  MF_EACH_CHILD (item, list) {
    mf_text text = mf_text_of(mf_copy_text(f->arena, mf_yaml_text(f->arena, item)));
    mf_add_definition(&facts->own_nodes, mf_llvm_start(text).token.text, text);
  }
}

static uint32_t node_named(const mf_function *f, mf_text name) {
  return name.length ? mf_names_add(&mf_memory_facts_of(f)->node_names, name) : 0;
}

static mf_metadata_node parse_node(const mf_function *f, mf_memory_facts *facts, mf_text name) {
  if (!facts->has_own_nodes)
    index_own_nodes(f, facts);
  mf_text text = mf_find_definition(&mf_whole_ir(f->envelope->module)->others, name);
  mf_llvm_cursor cursor = mf_llvm_start(text.length ? text : mf_find_definition(&facts->own_nodes, name));
  mf_metadata_node node = {.is_parsed = true};
  for (bool has_more = mf_llvm_seek(&cursor, '{'); has_more; has_more = mf_llvm_seek(&cursor, ',')) {
    mf_llvm_next(&cursor);
    if (cursor.token.kind == MF_TOKEN_WORD && !mf_llvm_is(&cursor, "null"))
      mf_llvm_next(&cursor);
    MF_PUSH(
        f->arena, node.elements,
        (mf_metadata_element){cursor.token.kind == MF_TOKEN_METADATA ? node_named(f, cursor.token.text) : 0,
                              cursor.token.number});
  }
  return node;
}

static mf_metadata_node node_at(const mf_function *f, uint32_t id) {
  mf_memory_facts *facts = mf_memory_facts_of(f);
  MF_EXTEND(f->arena, facts->nodes, (size_t)id + 1);
  if (id && !facts->nodes.items[id].is_parsed)
    facts->nodes.items[id] = parse_node(f, facts, mf_names_text(&facts->node_names, id));
  return facts->nodes.items[id];
}

static mf_metadata_element element(const mf_function *f, uint32_t id, uint32_t index) {
  mf_metadata_node node = node_at(f, id);
  return index < node.elements.count ? node.elements.items[index] : (mf_metadata_element){0};
}

// Scopes

static uint32_t domain_of(const mf_function *f, uint32_t scope) { return element(f, scope, 1).node; }

// True if, in some domain, `excluded` lists all the scopes that `scopes` has there.
static bool excludes(const mf_function *f, uint32_t scopes, uint32_t excluded) {
  enum { HAS_EXCLUDED = 1, HAS_OTHER = 2 };
  mf_metadata_node own = node_at(f, scopes);
  mf_metadata_node others = node_at(f, excluded);
  mf_arena *scratch = mf_arena_child(f->arena);
  mf_map is_excluded = {.arena = scratch};
  mf_map domains = {.arena = scratch};
  MF_EACH_ITEM (scope, others.elements)
    *mf_map_slot(&is_excluded, scope->node) = true;
  MF_EACH_ITEM (scope, own.elements)
    *mf_map_slot(&domains, domain_of(f, scope->node)) |=
        mf_map_get(&is_excluded, scope->node) ? HAS_EXCLUDED : HAS_OTHER;
  bool found = false;
  MF_EACH_ITEM (scope, own.elements)
    found |= domain_of(f, scope->node) && mf_map_get(&domains, domain_of(f, scope->node)) == HAS_EXCLUDED;
  mf_arena_free(scratch);
  return found;
}

// Types. A tag is {outer type, accessed type, offset}; a type is {name, field, offset, field, offset, ...},
// where a scalar's one field is its parent.

typedef struct {
  uint32_t outer, accessed;
  uint64_t offset;
} type_tag;

static type_tag tag_at(const mf_function *f, uint32_t id) {
  return (type_tag){element(f, id, 0).node, element(f, id, 1).node, element(f, id, 2).number};
}

static uint32_t common_ancestor(const mf_function *f, uint32_t a, uint32_t b) {
  for (unsigned steps = 0; a && steps < MAX_TYPE_DEPTH; a = element(f, a, 1).node, steps++) {
    uint32_t other = b;
    for (unsigned more = 0; other && more < MAX_TYPE_DEPTH; other = element(f, other, 1).node, more++)
      if (other == a)
        return a;
  }
  return 0;
}

// The field that holds the offset, which then counts from that field.
static uint32_t field_at(const mf_function *f, uint32_t type, uint64_t *offset) {
  uint32_t index = 1;
  while (index + 3 < node_at(f, type).elements.count && element(f, type, index + 3).number <= *offset)
    index += 2;
  *offset -= element(f, type, index + 1).number;
  return element(f, type, index).node;
}

typedef enum { NOT_INSIDE, ELSEWHERE_INSIDE, MAY_OVERLAP } nesting;

static nesting find_inside(const mf_function *f, type_tag whole, type_tag part, uint32_t common) {
  if (whole.outer == whole.accessed && whole.accessed == common)
    return MAY_OVERLAP;
  uint32_t type = whole.outer;
  for (unsigned steps = 0; type; type = field_at(f, type, &whole.offset)) {
    if (steps++ == MAX_TYPE_DEPTH)
      return MAY_OVERLAP;
    if (type == part.outer)
      return whole.offset == part.offset || type == whole.accessed || part.outer == part.accessed
                 ? MAY_OVERLAP
                 : ELSEWHERE_INSIDE;
  }
  return NOT_INSIDE;
}

static bool types_differ(const mf_function *f, uint32_t first, uint32_t second) {
  type_tag a = tag_at(f, first);
  type_tag b = tag_at(f, second);
  uint32_t common = common_ancestor(f, a.accessed, b.accessed);
  // The newer form of tag, which clang writes only when asked, has types that start with a node.
  if (!common || !a.outer || !b.outer || element(f, a.accessed, 0).node)
    return false;
  nesting found = find_inside(f, a, b, common);
  return (found == NOT_INSIDE ? find_inside(f, b, a, common) : found) != MAY_OVERLAP;
}

static bool remembered(const mf_function *f, mf_map *verdicts, mf_text a, mf_text b,
                       bool (*judge)(const mf_function *, uint32_t, uint32_t)) {
  if (!a.length || !b.length)
    return false;
  uint32_t first = node_named(f, a);
  uint32_t second = node_named(f, b);
  uint64_t *verdict = mf_map_slot(verdicts, mf_pair(first, second));
  if (!*verdict)
    *verdict = 1U + judge(f, first, second);
  return *verdict - 1;
}

bool mf_scopes_separate(const mf_function *f, const mf_access *a, const mf_access *b) {
  mf_memory_facts *facts = mf_memory_facts_of(f);
  return remembered(f, &facts->scope_verdicts, a->alias_scope, b->noalias, excludes) ||
         remembered(f, &facts->scope_verdicts, b->alias_scope, a->noalias, excludes);
}

bool mf_types_separate(const mf_function *f, const mf_access *a, const mf_access *b) {
  return remembered(f, &mf_memory_facts_of(f)->type_verdicts, a->tbaa, b->tbaa, types_differ);
}
