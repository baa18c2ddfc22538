#include "mir/yaml.h"

#include <strings.h>

#include "mir/tokens.h"

// A node that may still get a value or children.
typedef struct {
  uint32_t node;
  int64_t column;
  bool is_flowing; // its bracket is open
  bool is_full;
} open_node;

typedef struct {
  mf_yaml_parser *parser;
  mf_token token;
  const char *line;
  open_node open[MF_MAX_YAML_DEPTH];
  unsigned depth, brackets;
} builder;

static _Noreturn void fail_at(const mf_yaml_parser *parser, mf_text text, const char *message) {
  mf_fail(mf_arena_reporter(parser->arena), mf_locate(parser->source, text), "%s", message);
}

static _Noreturn void fail(const builder *b, const char *message) {
  fail_at(b->parser, b->token.text, message);
}

static open_node *top(builder *b) { return &b->open[b->depth - 1]; }
static mf_yaml *top_node(builder *b) { return &b->parser->nodes.items[top(b)->node]; }
static int64_t column(const builder *b) { return b->token.text.start - b->line; }

static void push(builder *b, mf_text key) {
  if (b->depth == MF_MAX_YAML_DEPTH)
    fail(b, mf_format(b->parser->arena, "collections nest more than %d deep", MF_MAX_YAML_DEPTH));
  b->open[b->depth++] = (open_node){b->parser->nodes.count, column(b), false, false};
  MF_PUSH(b->parser->arena, b->parser->nodes, (mf_yaml){.key = key});
}

static void push_item(builder *b) { push(b, (mf_text){b->token.text.start, 0}); }

static void pop(builder *b) {
  top_node(b)->size = b->parser->nodes.count - top(b)->node;
  b->depth--;
}

static void pop_to_bracket(builder *b) {
  while (!top(b)->is_flowing)
    pop(b);
}

// A list may stand in the column of its key. llc also prints one, with dashes, inside braces.
static bool ends_top(builder *b, bool is_dash) {
  bool is_key = top_node(b)->key.length;
  if (b->brackets)
    return is_dash && !is_key && !top(b)->is_flowing;
  return top(b)->column > column(b) || (top(b)->column == column(b) && !(is_dash && is_key));
}

static void add_child(builder *b, mf_text key) {
  while (ends_top(b, !key.length))
    pop(b);
  if (top(b)->is_full)
    fail(b, b->brackets ? "expected ','" : "this line is indented as if the value above had parts");
  mf_yaml *parent = top_node(b);
  if (top(b)->is_flowing && !key.length)
    fail(b, "a dash starts no item between brackets");
  if (parent->style == MF_YAML_BLOCK && !parent[1].key.length != !key.length)
    fail(b, "keys and the items of a list cannot be mixed");
  if (!top(b)->is_flowing)
    parent->style = MF_YAML_BLOCK;
  push(b, key);
}

static mf_yaml *start_value(builder *b) {
  if (top(b)->is_flowing)
    push_item(b);
  if (top(b)->is_full || top_node(b)->style != MF_YAML_SCALAR)
    fail(b, b->brackets ? "expected ','" : "expected a key, with ': ' after it");
  return top_node(b);
}

static void open_bracket(builder *b) {
  start_value(b)->style = b->token.kind == '{' ? MF_YAML_FLOW_MAP : MF_YAML_FLOW_LIST;
  top(b)->is_flowing = true;
  b->brackets++;
}

static void close_bracket(builder *b) {
  pop_to_bracket(b);
  if ((top_node(b)->style == MF_YAML_FLOW_MAP) != (b->token.kind == '}'))
    fail(b, "this does not match the bracket that it closes");
  top(b)->is_flowing = false;
  top(b)->is_full = true;
  b->brackets--;
}

static _Noreturn void refuse(const builder *b) {
  switch (*b->token.text.start) {
  case '&':
  case '*': fail(b, "YAML's anchors and aliases are not supported; write the value out");
  case '!': fail(b, "YAML's tags are not supported; quote a value that starts with '!'");
  case '\'':
  case '"': fail(b, "this quotation is not closed on its line");
  default: fail(b, "unexpected character");
  }
}

static void take_token(builder *b) {
  switch (b->token.kind) {
  case MF_TOKEN_NEWLINE: b->line = b->token.text.start + 1; break;
  case MF_TOKEN_KEY: add_child(b, b->token.text); break;
  case '-': add_child(b, (mf_text){b->token.text.start, 0}); break;
  case MF_TOKEN_SCALAR:
    start_value(b)->value = b->token.text;
    top(b)->is_full = true;
    break;
  case '{':
  case '[': open_bracket(b); break;
  case '}':
  case ']':
  case ',':
    if (!b->brackets)
      refuse(b);
    (b->token.kind == ',' ? pop_to_bracket : close_bracket)(b);
    break;
  default: refuse(b);
  }
}

mf_yaml *mf_parse_yaml(mf_yaml_parser *parser, mf_text lines) {
  builder b = {.parser = parser, .token = {.text = lines, .next = lines.start}, .line = lines.start};
  parser->nodes.count = 0;
  push_item(&b);
  top(&b)->column = -1;
  while (b.token.next < lines.start + lines.length) {
    mf_scan_yaml(&b.token, b.brackets);
    take_token(&b);
  }
  if (b.brackets) {
    pop_to_bracket(&b);
    fail_at(parser, top_node(&b)->key, "a bracket here is never closed");
  }
  while (b.depth)
    pop(&b);
  mf_yaml *root = parser->nodes.items;
  return mf_yaml_is_map(root) ? root + 1 : root;
}

mf_yaml *mf_yaml_child(mf_yaml *node, const char *key) {
  MF_EACH_CHILD (child, node)
    if (mf_text_is(child->key, key))
      return child;
  return NULL;
}

static void put_utf8(mf_buffer *out, uint32_t code) {
  static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
  int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  mf_put_char(out, (char)(leads[following] | code >> 6 * following));
  while (following--)
    mf_put_char(out, (char)(0x80 | (code >> 6 * following & 0x3f)));
}

// Returns the last character that it took. The closing quote ends any run of digits.
static const char *put_escape(mf_buffer *out, const char *letter) {
  static const char letters[] = "0abtnvfre";
  static const char meanings[] = "\0\a\b\t\n\v\f\r\033";
  int digits = *letter == 'x' ? 2 : *letter == 'u' ? 4 : *letter == 'U' ? 8 : 0;
  if (!digits) {
    const char *known = strchr(letters, *letter);
    mf_put_char(out, *(known ? &meanings[known - letters] : letter));
    return letter;
  }
  uint32_t code = 0;
  for (; digits && mf_hex_digit(letter[1]) >= 0; digits--)
    code = code << 4 | (uint32_t)mf_hex_digit(*++letter);
  put_utf8(out, code);
  return letter;
}

mf_text mf_yaml_text(mf_arena *arena, const mf_yaml *node) {
  mf_text text = node ? node->value : (mf_text){0};
  if (!text.length || (*text.start != '\'' && *text.start != '"'))
    return text;
  char escape = *text.start == '"' ? '\\' : '\'';
  text = (mf_text){text.start + 1, text.length - 2};
  if (!memchr(text.start, escape, text.length))
    return text;
  mf_buffer plain = {.arena = arena};
  for (const char *at = text.start; at < mf_text_end(text); at++)
    if (*at == '\\' && escape == '\\')
      at = put_escape(&plain, at + 1);
    else
      mf_put_char(&plain, *(*at == escape ? ++at : at));
  return mf_buffer_text(&plain);
}

static bool is_one_of(mf_text text, const char *const words[4]) {
  for (unsigned index = 0; index < 4; index++)
    if (text.length == strlen(words[index]) && !strncasecmp(text.start, words[index], text.length))
      return true;
  return false;
}

bool mf_yaml_boolean(const mf_yaml_parser *parser, const mf_yaml *node) {
  mf_text text = mf_yaml_text(parser->arena, node);
  if (!node || is_one_of(text, (const char *const[]){"false", "no", "off", "n"}))
    return false;
  if (!is_one_of(text, (const char *const[]){"true", "yes", "on", "y"}))
    fail_at(parser, node->value.length ? node->value : node->key, "expected true or false");
  return true;
}

uint64_t mf_yaml_number(const mf_yaml_parser *parser, mf_yaml *node, const char *key) {
  const mf_yaml *child = mf_yaml_child(node, key);
  if (!child)
    fail_at(parser, node->key, mf_format(parser->arena, "this item has no '%s'", key));
  const char *digits = mf_copy_text(parser->arena, mf_yaml_text(parser->arena, child));
  if (!*digits || digits[strspn(digits, "0123456789")])
    fail_at(parser, child->value.length ? child->value : child->key, "expected a number");
  return mf_leading_number(digits);
}
