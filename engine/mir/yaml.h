// The dialect of YAML that MIR uses, as trees. A tree points into the source, and its arena owns its nodes.
#ifndef MF_MIR_YAML_H
#define MF_MIR_YAML_H

#include "support/buffer.h"

enum { MF_MAX_YAML_DEPTH = 32 };
// llc breaks the line of a flow collection once it is past this.
enum { MF_YAML_WRAP_COLUMN = 70 };

typedef enum { MF_YAML_SCALAR, MF_YAML_BLOCK, MF_YAML_FLOW_MAP, MF_YAML_FLOW_LIST } mf_yaml_style;

// A node's descendants follow it in one array.
typedef struct {
  mf_text key;   // empty for an item of a list, which still says where it stands
  mf_text value; // of a scalar, with its quotes
  uint32_t size; // itself and its descendants
  uint8_t style;
  bool is_dropped; // the printer passes it by
} mf_yaml;

#define MF_EACH_CHILD(child, node)                                                                           \
  for (mf_yaml * (child) = (node) + 1; (child) < (node) + (node)->size; (child) += (child)->size)

static inline bool mf_yaml_is_map(const mf_yaml *node) { return node->size > 1 && node[1].key.length; }

// Start with its arena and source. Each parse reuses the nodes of the one before.
typedef struct {
  mf_arena *arena;
  const mf_source *source;
  MF_VECTOR(mf_yaml) nodes;
} mf_yaml_parser;

// The text is whole lines of the source: a key with its value, or the items of a list.
mf_yaml *mf_parse_yaml(mf_yaml_parser *parser, mf_text lines);
// NULL if there is none.
mf_yaml *mf_yaml_child(mf_yaml *node, const char *key);
// Without quotes and escapes. The node may be NULL.
mf_text mf_yaml_text(mf_arena *arena, const mf_yaml *node);
// False for NULL. Both fail on any other value.
bool mf_yaml_boolean(const mf_yaml_parser *parser, const mf_yaml *node);
uint64_t mf_yaml_number(const mf_yaml_parser *parser, mf_yaml *node, const char *key);

// Printing, with llc's padding and line breaks. Each ends its line.

void mf_put_yaml(mf_buffer *out, mf_yaml *node);
void mf_put_yaml_pair(mf_buffer *out, const char *key, const char *value);
// One item of a list under a top-level key.
void mf_put_yaml_item(mf_buffer *out, mf_yaml *item);

#endif
