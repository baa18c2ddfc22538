#include "mir/embedded.h"

#include "support/buffer.h"

mf_llvm_cursor mf_llvm_start(mf_text text) {
  mf_llvm_cursor cursor = {.token.next = text.start, .end = text.length ? mf_text_end(text) : text.start};
  mf_llvm_next(&cursor);
  return cursor;
}

void mf_llvm_next(mf_llvm_cursor *cursor) {
  while (cursor->token.next != cursor->end) {
    mf_scan_llvm(&cursor->token);
    if (cursor->token.next > cursor->end)
      break;
    if (cursor->token.kind != MF_TOKEN_NEWLINE)
      return;
  }
  cursor->token = (mf_token){.text.start = cursor->end, .next = cursor->end, .kind = MF_TOKEN_END};
}

static bool opens(int kind) { return kind == '(' || kind == '[' || kind == '{' || kind == '<'; }
static bool closes(int kind) { return kind == ')' || kind == ']' || kind == '}' || kind == '>'; }

void mf_llvm_skip(mf_llvm_cursor *cursor) {
  int64_t depth = 0;
  do {
    depth += opens(cursor->token.kind) - closes(cursor->token.kind);
    mf_llvm_next(cursor);
  } while (depth > 0 && cursor->token.kind != MF_TOKEN_END);
}

bool mf_llvm_seek(mf_llvm_cursor *cursor, int kind) {
  for (; cursor->token.kind != kind; mf_llvm_skip(cursor))
    if (cursor->token.kind == MF_TOKEN_END || closes(cursor->token.kind))
      return false;
  return true;
}

mf_text mf_plain_name(mf_arena *arena, mf_text name) {
  if (name.length < 2 || *name.start != '"')
    return name;
  name = (mf_text){name.start + 1, name.length - 2};
  if (!memchr(name.start, '\\', name.length))
    return name;
  mf_buffer plain = {.arena = arena};
  for (const char *at = name.start; at < mf_text_end(name); at++)
    if (*at == '\\' && mf_hex_digit(at[1]) >= 0 && mf_hex_digit(at[2]) >= 0) {
      mf_put_char(&plain, (char)(mf_hex_digit(at[1]) * 16 + mf_hex_digit(at[2])));
      at += 2;
    } else {
      mf_put_char(&plain, *at);
      at += at[0] == '\\' && at[1] == '\\';
    }
  return mf_buffer_text(&plain);
}

// The index

mf_text *mf_add_definition(mf_definitions *definitions, mf_text name, mf_text text) {
  if (mf_names_add(&definitions->names, name) <= definitions->texts.count)
    return NULL;
  MF_PUSH(definitions->names.arena, definitions->texts, text);
  return &MF_LAST(definitions->texts);
}

typedef struct {
  mf_arena *arena;
  mf_embedded *ir;
  mf_text *last; // the definition that runs on until the next one
} indexer;

static void end_definition(indexer *x, const char *end) {
  if (x->last)
    *x->last = mf_text_between(x->last->start, end);
  x->last = NULL;
}

static void define(indexer *x, mf_definitions *definitions, mf_text name, const char *start) {
  end_definition(x, start);
  x->last = mf_add_definition(definitions, name, (mf_text){start, 0});
}

// Such as "; CHECK-NEXT:". The line ends in a line feed.
static bool is_check_line(const char *comment) {
  const char *word = mf_skip_blanks(comment + strspn(comment, ";"));
  size_t length = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
  return length && word[length] == ':';
}

static void index_line(indexer *x, mf_text line) {
  mf_llvm_cursor cursor = mf_llvm_start(line);
  mf_text first = cursor.token.text;
  if (cursor.token.kind == MF_TOKEN_METADATA) {
    define(x, &x->ir->others, first, line.start);
  } else if (cursor.token.kind == MF_TOKEN_LOCAL) {
    if (mf_llvm_seek(&cursor, MF_TOKEN_WORD) && mf_llvm_is(&cursor, "type"))
      define(x, &x->ir->others, first, line.start);
  } else if (mf_llvm_is(&cursor, "attributes")) {
    if (mf_llvm_seek(&cursor, MF_TOKEN_GROUP))
      define(x, &x->ir->others, cursor.token.text, line.start);
  } else if (mf_llvm_is(&cursor, "target")) {
    mf_llvm_next(&cursor);
    if (mf_llvm_is(&cursor, "triple") && mf_llvm_seek(&cursor, MF_TOKEN_STRING))
      x->ir->triple = mf_plain_name(x->arena, cursor.token.text);
  } else if (*line.start == '@' || mf_llvm_is(&cursor, "define") || mf_llvm_is(&cursor, "declare")) {
    if (!mf_llvm_seek(&cursor, MF_TOKEN_GLOBAL))
      return;
    mf_text name = mf_text_from(cursor.token.text, 1);
    define(x, &x->ir->globals, mf_plain_name(x->arena, name), line.start);
    if (mf_text_is(first, "define") && strspn(name.start, "0123456789") == name.length)
      MF_PUSH(x->arena, x->ir->unnamed, name);
  }
}

// Most lines are instructions, which this rejects by their first character.
static bool may_define(const char *first, bool is_outermost) {
  return *first == 'd' || *first == 'a' || *first == '@' || *first == '!' ||
         (is_outermost && (*first == '%' || *first == 't'));
}

const char *mf_index_embedded(mf_arena *arena, mf_embedded *ir, const char *start, const char *end) {
  indexer x = {.arena = arena, .ir = ir};
  ir->globals.names.arena = ir->others.names.arena = arena;
  ir->text.start = start;
  ptrdiff_t margin = PTRDIFF_MAX;
  const char *line = start;
  for (const char *next = NULL; *line == ' ' || *line == '\t' || *line == '\n' || *line == '#'; line = next) {
    const char *first = mf_skip_blanks(line);
    next = mf_line_after(first, end);
    if (*line == '#' || (*first == ';' && is_check_line(first))) {
      MF_PUSH(arena, ir->comments, (uint32_t)(line - start));
    } else if (*first != '\n') {
      ir->text = mf_text_between(start, next);
      margin = first - line < margin ? first - line : margin;
      if (may_define(first, first - line == margin))
        index_line(&x, mf_text_between(first, next));
    }
  }
  end_definition(&x, mf_text_end(ir->text));
  while (ir->comments.count && MF_LAST(ir->comments) >= ir->text.length)
    ir->comments.count--;
  return line;
}

mf_text mf_find_definition(const mf_definitions *definitions, mf_text name) {
  uint32_t id = mf_names_find(&definitions->names, name);
  return id ? definitions->texts.items[id - 1] : (mf_text){0};
}

// Signatures

// One of optnone, memory(none), "key" and "key"="value".
static void read_attribute(mf_function *f, mf_llvm_cursor *cursor) {
  mf_attribute attribute = {.key = mf_plain_name(f->arena, cursor->token.text)};
  mf_llvm_next(cursor);
  if (cursor->token.kind == '=') {
    mf_llvm_next(cursor);
    attribute.value = mf_plain_name(f->arena, cursor->token.text);
    mf_llvm_next(cursor);
  } else if (cursor->token.kind == '(') {
    const char *start = cursor->token.next;
    mf_llvm_next(cursor);
    mf_llvm_seek(cursor, ')');
    attribute.value = mf_text_between(start, cursor->token.text.start);
    mf_llvm_next(cursor);
  }
  MF_PUSH(f->arena, f->attributes, attribute);
}

static bool at_attribute(const mf_llvm_cursor *cursor) {
  return cursor->token.kind == MF_TOKEN_WORD || cursor->token.kind == MF_TOKEN_STRING;
}

static void read_group(mf_function *f, mf_text definition) {
  mf_llvm_cursor cursor = mf_llvm_start(definition);
  mf_llvm_seek(&cursor, '{');
  for (mf_llvm_next(&cursor); at_attribute(&cursor);)
    read_attribute(f, &cursor);
}

static bool is_calling_convention(mf_text word) {
  return mf_text_starts(word, "amdgpu_") || mf_text_starts(word, "spir_") ||
         (word.length > 2 && mf_text_is(mf_text_from(word, word.length - 2), "cc"));
}

void mf_read_signature(mf_function *f, const mf_embedded *ir, mf_text definition) {
  enum { USUAL_ATTRIBUTES = 32 };
  mf_llvm_cursor cursor = mf_llvm_start(definition);
  for (; cursor.token.kind != MF_TOKEN_GLOBAL && cursor.token.kind != MF_TOKEN_END; mf_llvm_next(&cursor))
    if (cursor.token.kind == MF_TOKEN_WORD && is_calling_convention(cursor.token.text))
      f->calling_convention = cursor.token.text;
  mf_llvm_next(&cursor);
  mf_llvm_skip(&cursor);
  MF_RESERVE(f->arena, f->attributes, USUAL_ATTRIBUTES);
  while (cursor.token.kind != '{' && cursor.token.kind != MF_TOKEN_END) {
    if (cursor.token.kind == MF_TOKEN_GROUP)
      read_group(f, mf_find_definition(&ir->others, cursor.token.text));
    if (at_attribute(&cursor))
      read_attribute(f, &cursor);
    else
      mf_llvm_next(&cursor);
  }
}
