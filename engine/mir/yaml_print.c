#include "mir/yaml.h"

enum { VALUE_COLUMN = 17 };

typedef struct {
  mf_buffer *out;
  uint32_t line; // where it starts in the buffer
} writer;

static void put_spaces(mf_buffer *out, uint32_t count) {
  while (count--)
    mf_put_char(out, ' ');
}

static uint32_t column(const writer *w) { return w->out->count - w->line; }

static void new_line(writer *w, uint32_t indent) {
  mf_put_char(w->out, '\n');
  w->line = w->out->count;
  put_spaces(w->out, indent);
}

static void put_padding(mf_buffer *out, mf_text key) {
  put_spaces(out, key.length + 1 < VALUE_COLUMN ? VALUE_COLUMN - 1 - key.length : 1);
}

static bool has_children(mf_yaml *node) {
  MF_EACH_CHILD (child, node)
    if (!child->is_dropped)
      return true;
  return false;
}

static void put_value(writer *w, mf_yaml *node, uint32_t indent);

static void put_flow(writer *w, mf_yaml *node) {
  bool is_map = node->style == MF_YAML_FLOW_MAP;
  uint32_t indent = column(w) + 2;
  const char *separator = "";
  mf_put(w->out, is_map ? "{ " : "[ ");
  MF_EACH_CHILD (child, node) {
    if (child->is_dropped)
      continue;
    mf_put(w->out, separator);
    separator = ", ";
    if (column(w) > MF_YAML_WRAP_COLUMN)
      new_line(w, indent);
    mf_put_text(w->out, child->key);
    mf_put(w->out, child->key.length ? ": " : "");
    put_value(w, child, indent);
  }
  mf_put(w->out, is_map ? " }" : " ]");
}

static void put_member(writer *w, mf_yaml *node, uint32_t indent) {
  mf_put_text(w->out, node->key);
  mf_put(w->out, node->key.length ? ":" : "- ");
  bool is_list = node->size > 1 && !node[1].key.length;
  if (node->style != MF_YAML_SCALAR && node->key.length && !has_children(node)) {
    put_padding(w->out, node->key);
    mf_put(w->out, node->style == MF_YAML_FLOW_LIST || is_list ? "[]" : "{}");
    return;
  }
  if (node->key.length && (node->style == MF_YAML_SCALAR ? node->value.length : node->style != MF_YAML_BLOCK))
    put_padding(w->out, node->key);
  put_value(w, node, indent + 2);
}

static void put_value(writer *w, mf_yaml *node, uint32_t indent) {
  if (node->style == MF_YAML_SCALAR) {
    mf_put_text(w->out, node->value);
  } else if (node->style != MF_YAML_BLOCK) {
    put_flow(w, node);
  } else {
    bool shares_line = !node->key.length;
    MF_EACH_CHILD (child, node) {
      if (child->is_dropped)
        continue;
      if (!shares_line)
        new_line(w, indent);
      shares_line = false;
      put_member(w, child, indent);
    }
  }
}

static void put_line(mf_buffer *out, mf_yaml *node, uint32_t indent) {
  writer w = {out, out->count};
  put_spaces(out, indent);
  put_member(&w, node, indent);
  mf_put_char(out, '\n');
}

void mf_put_yaml(mf_buffer *out, mf_yaml *node) { put_line(out, node, 0); }
void mf_put_yaml_item(mf_buffer *out, mf_yaml *item) { put_line(out, item, 2); }

void mf_put_yaml_pair(mf_buffer *out, const char *key, const char *value) {
  mf_put_yaml(out, &(mf_yaml){.key = mf_text_of(key), .value = mf_text_of(value), .size = 1});
}
