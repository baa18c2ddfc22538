// Follows the pointer of a memory operand through the embedded IR, back to the object that it points into.
#include "mir/access.h"

// Each question looks at no more definitions than this for a pointer.
enum { MAX_STEPS = 12 };

// The function's values

static mf_text name_of(const mf_function *f, mf_text token) {
  return mf_plain_name(f->arena, mf_text_from(token, 1));
}

static mf_text global_named(const mf_function *f, mf_text name) {
  return mf_find_definition(&mf_whole_ir(f->envelope->module)->globals, name);
}

// A parameter's text is its type, attributes and name. One with no name takes the next number.
static void index_parameters(const mf_function *f, mf_memory_facts *facts, mf_llvm_cursor *cursor) {
  unsigned number = 0;
  while (cursor->token.kind == '(' || cursor->token.kind == ',') {
    mf_llvm_next(cursor);
    const char *start = cursor->token.text.start;
    mf_token last = {0};
    for (; cursor->token.kind != ',' && cursor->token.kind != ')' && cursor->token.kind != MF_TOKEN_END;
         mf_llvm_skip(cursor))
      last = cursor->token;
    if (!last.text.length)
      break;
    bool is_named = last.kind == MF_TOKEN_LOCAL && last.text.start != start;
    mf_text name = is_named ? name_of(f, last.text) : mf_text_of(mf_format(f->arena, "%u", number));
    number += name.length && *name.start >= '0' && *name.start <= '9';
    mf_add_definition(&facts->locals, name, mf_text_between(start, cursor->token.text.start));
  }
  facts->parameter_count = facts->locals.texts.count;
}

static void index_line(const mf_function *f, mf_memory_facts *facts, mf_text line) {
  mf_token name = {.next = mf_skip_blanks(line.start)};
  if (*name.next != '%')
    return;
  mf_scan_llvm(&name);
  const char *equals = mf_skip_blanks(name.next);
  if (*equals == '=' && equals < mf_text_end(line))
    mf_add_definition(&facts->locals, name_of(f, name.text), mf_text_between(equals + 1, mf_text_end(line)));
}

// Most lines are arithmetic, which no pointer leads back to. So the search goes by the word, not line by
// line.
static void index_lines_with(const mf_function *f, mf_memory_facts *facts, mf_text body, mf_text word) {
  const char *end = mf_text_end(body);
  for (const char *at = body.start; at < end && (at = memchr(at, *word.start, (size_t)(end - at))); at++) {
    if (end - at < word.length || at[1] != word.start[1] || memcmp(at, word.start, word.length) != 0)
      continue;
    const char *previous = memrchr(body.start, '\n', (size_t)(at - body.start));
    const char *next = mf_line_after(at, end);
    index_line(f, facts, mf_text_between(previous ? previous + 1 : body.start, next));
    at = next - 1;
  }
}

// An instruction's text is what follows its "=".
static mf_memory_facts *with_locals(const mf_function *f) {
  mf_memory_facts *facts = mf_memory_facts_of(f);
  mf_llvm_cursor cursor = mf_llvm_start(facts->has_locals ? (mf_text){0} : global_named(f, f->name));
  facts->has_locals = true;
  if (!mf_llvm_seek(&cursor, MF_TOKEN_GLOBAL))
    return facts;
  mf_llvm_next(&cursor);
  index_parameters(f, facts, &cursor);
  mf_llvm_next(&cursor);
  mf_llvm_seek(&cursor, '{');
  if (cursor.token.next < cursor.end) {
    facts->unsearched_body = mf_text_between(cursor.token.next, cursor.end);
    index_lines_with(f, facts, facts->unsearched_body, mf_text_of("ptr"));
  }
  return facts;
}

// A value of the IR, with the cursor at its definition or, for a constant, at its own text.
typedef struct {
  enum { CONSTANT, GLOBAL, PARAMETER, INSTRUCTION } kind;
  mf_text name;
  mf_llvm_cursor cursor;
} ir_value;

static ir_value local_value(const mf_function *f, mf_text name) {
  mf_memory_facts *facts = with_locals(f);
  if (facts->unsearched_body.length && !mf_names_find(&facts->locals.names, name)) {
    index_lines_with(f, facts, facts->unsearched_body, mf_text_of("alloca "));
    facts->unsearched_body.length = 0;
  }
  uint32_t id = mf_names_find(&facts->locals.names, name);
  return (ir_value){id && id <= facts->parameter_count ? PARAMETER : INSTRUCTION, name,
                    mf_llvm_start(id ? facts->locals.texts.items[id - 1] : (mf_text){0})};
}

static ir_value value_at(const mf_function *f, mf_llvm_cursor cursor) {
  mf_text text = cursor.token.text;
  if (cursor.token.kind == MF_TOKEN_LOCAL)
    return local_value(f, name_of(f, text));
  if (cursor.token.kind == MF_TOKEN_GLOBAL)
    return (ir_value){GLOBAL, name_of(f, text), mf_llvm_start(global_named(f, name_of(f, text)))};
  mf_llvm_cursor end = cursor;
  mf_llvm_seek(&end, ',');
  return (ir_value){CONSTANT, mf_text_between(text.start, end.token.text.start), cursor};
}

// Passes "addrspace(1)", if that is next.
static uint32_t read_space(mf_llvm_cursor *cursor) {
  if (!mf_llvm_is(cursor, "addrspace"))
    return 0;
  mf_llvm_next(cursor);
  mf_llvm_cursor inside = *cursor;
  mf_llvm_skip(cursor);
  mf_llvm_next(&inside);
  return (uint32_t)inside.token.number;
}

// Passes "ptr addrspace(1)". False at any other type.
static bool pass_pointer_type(mf_llvm_cursor *cursor, uint32_t *space) {
  if (!mf_llvm_is(cursor, "ptr"))
    return false;
  mf_llvm_next(cursor);
  *space = read_space(cursor);
  return true;
}

static ir_value base_value(const mf_function *f, mf_text base, uint32_t *space) {
  if (*base.start == '%')
    return local_value(f, mf_plain_name(f->arena, mf_text_from(base, (uint32_t)strlen("%ir."))));
  if (*base.start == '@')
    return value_at(f, (mf_llvm_cursor){.token = {.text = base, .kind = MF_TOKEN_GLOBAL}});
  mf_llvm_cursor cursor = mf_llvm_start((mf_text){base.start + 1, base.length - 2});
  pass_pointer_type(&cursor, space);
  return value_at(f, cursor);
}

// Stops at a word outside brackets.
static bool seek_word(mf_llvm_cursor *cursor, const char *word) {
  while (mf_llvm_seek(cursor, MF_TOKEN_WORD) && !mf_llvm_is(cursor, word))
    mf_llvm_next(cursor);
  return mf_llvm_is(cursor, word);
}

static bool has_word(mf_llvm_cursor cursor, const char *word) { return seek_word(&cursor, word); }

// Stops before a variable's initializer, which may be huge. False for a function or an alias.
static bool seek_variable_kind(mf_llvm_cursor *cursor) {
  if (cursor->token.kind != MF_TOKEN_GLOBAL)
    return false;
  for (; mf_llvm_seek(cursor, MF_TOKEN_WORD); mf_llvm_next(cursor))
    if (mf_llvm_is(cursor, "global") || mf_llvm_is(cursor, "constant"))
      return true;
  return false;
}

uint32_t mf_pointer_space(const mf_function *f, mf_text base) {
  uint32_t space = 0;
  ir_value value = base_value(f, base, &space);
  mf_llvm_cursor *cursor = &value.cursor;
  if (*base.start == '`')
    return space;
  if (value.kind == GLOBAL) {
    mf_llvm_cursor kind = *cursor;
    if (!seek_variable_kind(&kind))
      return 0;
    cursor->end = kind.token.text.start;
  }
  if (value.kind == GLOBAL || (mf_llvm_is(cursor, "alloca") && mf_llvm_seek(cursor, ','))) {
    seek_word(cursor, "addrspace");
    return read_space(cursor);
  }
  if (mf_llvm_is(cursor, "getelementptr"))
    mf_llvm_seek(cursor, ',');
  else if (has_word(*cursor, "to"))
    seek_word(cursor, "to");
  // Old files have typed pointers: "i32 addrspace(1)*".
  while (cursor->token.kind != MF_TOKEN_END && !mf_llvm_is(cursor, "addrspace") && !mf_llvm_is(cursor, "*")) {
    if (pass_pointer_type(cursor, &space))
      return space;
    mf_llvm_next(cursor);
  }
  return read_space(cursor);
}

// Objects

// Passes the opcode and its flags, and the parenthesis of a constant expression.
static void pass_opcode(mf_llvm_cursor *cursor) {
  do
    mf_llvm_next(cursor);
  while (mf_llvm_is(cursor, "inbounds") || mf_llvm_is(cursor, "nuw") || mf_llvm_is(cursor, "nusw"));
  if (cursor->token.kind == '(')
    mf_llvm_next(cursor);
}

// Moves to the pointer that this one is made from. False if there is none.
static bool step_back(const mf_function *f, ir_value *value) {
  mf_llvm_cursor cursor = value->cursor;
  bool is_indexing = mf_llvm_is(&cursor, "getelementptr");
  if (!is_indexing && !mf_llvm_is(&cursor, "bitcast") && !mf_llvm_is(&cursor, "addrspacecast"))
    return false;
  pass_opcode(&cursor);
  if (is_indexing && mf_llvm_seek(&cursor, ','))
    mf_llvm_next(&cursor);
  uint32_t space = 0;
  if (!pass_pointer_type(&cursor, &space))
    return false;
  *value = value_at(f, cursor);
  return true;
}

static mf_spelling spell_value(const mf_function *f, const ir_value *value) {
  const char *sigil = value->kind == GLOBAL ? "@" : value->kind == CONSTANT ? "" : "%";
  return mf_names_add(&f->envelope->function->spellings,
                      mf_text_of(mf_format(f->arena, "%s%.*s", sigil, MF_TEXT_ARGS(value->name))));
}

static void classify(mf_pointer *pointer, const ir_value *object) {
  mf_llvm_cursor cursor = object->cursor;
  if (object->kind == PARAMETER) {
    bool is_noalias = has_word(cursor, "noalias");
    pointer->object_kind = is_noalias ? MF_OBJECT_NOALIAS_ARGUMENT : MF_OBJECT_ARGUMENT;
    pointer->is_constant = is_noalias && (has_word(cursor, "readonly") || has_word(cursor, "readnone"));
  } else if (object->kind == GLOBAL) {
    pointer->object_kind = seek_variable_kind(&cursor) ? MF_OBJECT_GLOBAL : MF_OBJECT_UNKNOWN;
    pointer->is_constant = mf_llvm_is(&cursor, "constant");
  } else if (mf_llvm_is(&cursor, "alloca")) {
    pointer->object_kind = MF_OBJECT_ALLOCA;
  } else if (has_word(cursor, "call") && mf_llvm_seek(&cursor, MF_TOKEN_GLOBAL) &&
             mf_llvm_is(&cursor, "@llvm.amdgcn.kernarg.segment.ptr")) {
    pointer->object_kind = MF_OBJECT_KERNEL_ARGUMENTS;
  }
}

mf_pointer mf_trace_pointer(const mf_function *f, mf_text base) {
  uint32_t space = 0;
  ir_value value = base_value(f, base, &space);
  for (unsigned steps = 0; steps < MAX_STEPS && step_back(f, &value);)
    steps++;
  mf_pointer pointer = {.object = spell_value(f, &value)};
  classify(&pointer, &value);
  return pointer;
}
