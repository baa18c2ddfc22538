// The sizes of IR types. Every AMDGPU module has the same data layout, so it is not read.
#include "mir/access.h"

enum { MAX_TYPE_DEPTH = 64, ALIGNMENT_BITS = 6 };
#define MAX_SIZE ((uint64_t)1 << 48)
#define UNKNOWN ((mf_layout){0})

uint32_t mf_read_space(mf_llvm_cursor *cursor) {
  if (!mf_llvm_is(cursor, "addrspace"))
    return 0;
  mf_llvm_next(cursor);
  mf_llvm_cursor inside = *cursor;
  mf_llvm_skip(cursor);
  mf_llvm_next(&inside);
  return (uint32_t)inside.token.number;
}

static uint64_t round_up(uint64_t size, uint64_t alignment) { return (size + alignment - 1) & -alignment; }

// 0 if it is none.
static uint64_t read_scalar_bits(mf_llvm_cursor *type) {
  mf_text word = type->token.text;
  mf_llvm_next(type);
  if (mf_text_is(word, "ptr"))
    return mf_pointer_bits(mf_read_space(type));
  if (mf_text_is(word, "half") || mf_text_is(word, "bfloat"))
    return 16;
  if (mf_text_is(word, "float") || mf_text_is(word, "double"))
    return *word.start == 'f' ? 32 : 64;
  return mf_text_starts(word, "i") ? mf_leading_number(word.start + 1) : 0;
}

static mf_layout aligned_to_size(uint64_t bits, uint64_t most) {
  if (!bits || bits > MAX_SIZE)
    return UNKNOWN;
  uint64_t size = (bits + 7) / 8;
  uint64_t alignment = mf_power_of_two(size) < most ? mf_power_of_two(size) : most;
  return (mf_layout){round_up(size, alignment), alignment};
}

// Passes "[4 x" or "<4 x".
static uint64_t read_count(mf_llvm_cursor *type) {
  mf_llvm_next(type);
  uint64_t count = type->token.kind == MF_TOKEN_INTEGER ? type->token.number : UINT64_MAX;
  mf_llvm_next(type);
  mf_llvm_next(type);
  return count;
}

static uint64_t product(uint64_t a, uint64_t b) {
  uint64_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? UINT64_MAX : result;
}

static mf_llvm_cursor body_of_named(const mf_function *f, mf_text name) {
  mf_llvm_cursor body = mf_llvm_start(mf_find_definition(&f->envelope->module->ir.others, name));
  mf_llvm_seek(&body, MF_TOKEN_WORD);
  mf_llvm_next(&body);
  return body;
}

static bool is_structure(mf_llvm_cursor type) {
  if (type.token.kind == '<')
    mf_llvm_next(&type);
  return type.token.kind == '{';
}

static mf_layout layout_of(const mf_function *f, mf_llvm_cursor type, unsigned depth);

// Lays out the fields before `stop`. The size is that field's offset, and the cursor is left at it.
static mf_layout walk_fields(const mf_function *f, mf_llvm_cursor *type, uint64_t stop, unsigned depth) {
  bool is_packed = type->token.kind == '<';
  if (is_packed)
    mf_llvm_next(type);
  mf_layout whole = {0, 1};
  for (uint64_t index = 0; mf_llvm_next(type), type->token.kind != '}'; index++) {
    mf_layout field = layout_of(f, *type, depth + 1);
    if (!field.alignment || whole.size > MAX_SIZE)
      return UNKNOWN;
    uint64_t alignment = is_packed ? 1 : field.alignment;
    whole = (mf_layout){round_up(whole.size, alignment),
                        alignment > whole.alignment ? alignment : whole.alignment};
    if (index == stop)
      return whole;
    whole.size += field.size;
    if (!mf_llvm_seek(type, ','))
      break;
  }
  return stop == UINT64_MAX ? (mf_layout){round_up(whole.size, whole.alignment), whole.alignment} : UNKNOWN;
}

// Remembered, or types that each name the one before twice would take for ever.
static mf_layout layout_of_named(const mf_function *f, mf_text name, unsigned depth) {
  mf_map *layouts = &mf_memory_facts_of(f)->layouts;
  uint32_t id = mf_names_find(&f->envelope->module->ir.others.names, name);
  if (!mf_map_get(layouts, id)) {
    *mf_map_slot(layouts, id) = UINT64_MAX;
    mf_layout layout = layout_of(f, body_of_named(f, name), depth + 1);
    if (layout.alignment)
      *mf_map_slot(layouts, id) =
          layout.size << ALIGNMENT_BITS | (unsigned)(__builtin_ctzll(layout.alignment) + 1);
  }
  uint64_t packed = mf_map_get(layouts, id);
  if (packed == UINT64_MAX)
    return UNKNOWN;
  return (mf_layout){packed >> ALIGNMENT_BITS, (uint64_t)1 << (packed - 1) % (1 << ALIGNMENT_BITS)};
}

static mf_layout layout_of(const mf_function *f, mf_llvm_cursor type, unsigned depth) {
  if (depth > MAX_TYPE_DEPTH)
    return UNKNOWN;
  if (type.token.kind == MF_TOKEN_LOCAL)
    return layout_of_named(f, type.token.text, depth);
  if (is_structure(type))
    return walk_fields(f, &type, UINT64_MAX, depth);
  if (type.token.kind == '<') {
    uint64_t count = read_count(&type);
    return aligned_to_size(product(count, read_scalar_bits(&type)), MAX_SIZE);
  }
  if (type.token.kind == '[') {
    uint64_t count = read_count(&type);
    mf_layout element = layout_of(f, type, depth + 1);
    uint64_t size = product(count, element.size);
    return size > MAX_SIZE ? UNKNOWN : (mf_layout){size, element.alignment};
  }
  bool is_pointer = mf_llvm_is(&type, "ptr");
  return aligned_to_size(read_scalar_bits(&type), is_pointer ? MAX_SIZE : sizeof(uint64_t));
}

mf_layout mf_layout_of(const mf_function *f, mf_llvm_cursor type) { return layout_of(f, type, 0); }

bool mf_enter_type(const mf_function *f, mf_llvm_cursor *type, uint64_t field, uint64_t *offset,
                   uint64_t *stride) {
  if (type->token.kind == MF_TOKEN_LOCAL)
    *type = body_of_named(f, type->token.text);
  if (is_structure(*type)) {
    mf_layout before = field == UINT64_MAX ? UNKNOWN : walk_fields(f, type, field, 0);
    *offset += before.size;
    *stride = 0;
    return before.alignment;
  }
  if (type->token.kind != '[' && type->token.kind != '<')
    return false;
  read_count(type);
  mf_layout element = layout_of(f, *type, 0);
  *stride = element.size;
  return element.alignment;
}
