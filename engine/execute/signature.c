#include "execute/signature.h"

#include <sys/param.h>

#include "execute/decoder.h"
#include "mir/envelope.h"

enum { MOST_PARTS = 4096, MOST_DEPTH = 16 };

typedef struct {
  mf_arena *arena;
  const mf_embedded *ir;
  mf_argument_parts parts;
} type_reader;

// In bytes. The offsets of its parts count from its start.
typedef struct {
  uint32_t size, alignment;
} type_layout;

static uint32_t aligned(uint32_t offset, uint32_t alignment) { return roundup(offset, MAX(alignment, 1)); }

static uint32_t power_of_two_from(uint32_t least) {
  uint32_t power = 1;
  while (power < least && power < MOST_PARTS)
    power *= 2;
  return power;
}

static void shift_parts(type_reader *r, uint32_t first, uint32_t offset) {
  for (uint32_t n = first; n < r->parts.count; n++)
    r->parts.items[n].offset += offset;
}

static type_layout read_type(type_reader *r, mf_llvm_cursor *at, unsigned depth);

static type_layout read_scalar(type_reader *r, mf_llvm_cursor *at) {
  mf_argument_part part = {.kind = MF_FLOAT_PART,
                           .bits = mf_llvm_is(at, "double")  ? 64
                                   : mf_llvm_is(at, "float") ? 32
                                                             : 16};
  if (at->token.text.length > 1 && at->token.text.start[0] == 'i')
    part = (mf_argument_part){.bits = MIN(mf_leading_number(at->token.text.start + 1), MOST_PARTS)};
  bool is_pointer = mf_llvm_is(at, "ptr");
  mf_llvm_next(at);
  if (is_pointer) {
    part.kind = MF_POINTER_PART;
    if (mf_llvm_is(at, "addrspace")) {
      mf_llvm_next(at);
      part.address_space = mf_leading_number(at->token.next);
      mf_llvm_skip(at);
    }
    part.bits = mf_pointer_bits(part.address_space);
  }
  if (r->parts.count < MOST_PARTS)
    MF_PUSH(r->arena, r->parts, part);
  uint32_t size = power_of_two_from((part.bits + 7) / 8);
  return (type_layout){size, MIN(size, is_pointer ? 16 : 8)};
}

// From the count on.
static type_layout read_sequence(type_reader *r, mf_llvm_cursor at, bool is_vector, unsigned depth) {
  uint32_t count = MIN(at.token.number, MOST_PARTS);
  mf_llvm_next(&at);
  mf_llvm_next(&at);
  uint32_t first = r->parts.count;
  type_layout element = read_type(r, &at, depth + 1);
  uint32_t each = r->parts.count - first;
  for (uint32_t n = first; n < r->parts.count; n++)
    r->parts.items[n].is_element |= is_vector;
  for (uint32_t n = each; n < count * each && r->parts.count < MOST_PARTS; n++) {
    MF_PUSH(r->arena, r->parts, r->parts.items[r->parts.count - each]);
    MF_LAST(r->parts).offset += element.size;
  }
  uint32_t size = is_vector ? power_of_two_from(count * element.size) : count * element.size;
  return (type_layout){size, is_vector ? size : element.alignment};
}

// From the opening brace on.
static type_layout read_members(type_reader *r, mf_llvm_cursor at, bool is_packed, unsigned depth) {
  type_layout whole = {0, 1};
  do {
    mf_llvm_next(&at);
    if (at.token.kind == '}')
      break;
    uint32_t first = r->parts.count;
    type_layout member = read_type(r, &at, depth + 1);
    member.alignment = is_packed ? 1 : member.alignment;
    shift_parts(r, first, aligned(whole.size, member.alignment));
    whole = (type_layout){aligned(whole.size, member.alignment) + member.size,
                          MAX(whole.alignment, member.alignment)};
  } while (at.token.kind == ',' && r->parts.count < MOST_PARTS);
  return (type_layout){aligned(whole.size, whole.alignment), whole.alignment};
}

static type_layout read_type(type_reader *r, mf_llvm_cursor *at, unsigned depth) {
  if (at->token.kind == MF_TOKEN_WORD)
    return read_scalar(r, at);
  mf_llvm_cursor inside = *at;
  int kind = at->token.kind;
  mf_llvm_skip(at);
  if (depth == MOST_DEPTH)
    return (type_layout){0, 1};
  if (kind == '{')
    return read_members(r, inside, false, depth);
  if (kind == MF_TOKEN_LOCAL) {
    mf_text definition = mf_find_definition(&r->ir->others, inside.token.text);
    if (!definition.length)
      return (type_layout){0, 1};
    inside = mf_llvm_start(definition);
    for (unsigned words = 0; words < 3; words++)
      mf_llvm_next(&inside);
    return read_type(r, &inside, depth + 1);
  }
  mf_llvm_next(&inside);
  return inside.token.kind == '{' ? read_members(r, inside, true, depth)
                                  : read_sequence(r, inside, kind == '<', depth);
}

// Returns where it ends among the arguments of a kernel.
static uint32_t read_argument(type_reader *r, mf_llvm_cursor *at, uint32_t offset) {
  uint32_t first = r->parts.count;
  type_layout layout = read_type(r, at, 0);
  bool is_by_reference = false;
  for (; at->token.kind != ',' && at->token.kind != ')' && at->token.kind != MF_TOKEN_END; mf_llvm_skip(at)) {
    mf_llvm_cursor next = *at;
    mf_llvm_next(&next);
    if (mf_llvm_is(at, "byref") && next.token.kind == '(') {
      is_by_reference = true;
      r->parts.count = first;
      mf_llvm_next(&next);
      layout = read_type(r, &next, 0);
    } else if (is_by_reference && mf_llvm_is(at, "align")) {
      layout.alignment = power_of_two_from(next.token.number);
    }
    for (mf_argument_part *part = r->parts.items + first; part && part < r->parts.items + r->parts.count;
         part++) {
      part->is_in_sgpr |= mf_llvm_is(at, "inreg");
      part->is_noalias |= mf_llvm_is(at, "noalias");
      part->is_signed |= mf_llvm_is(at, "signext");
      part->is_extended |= part->is_signed || mf_llvm_is(at, "zeroext");
    }
  }
  shift_parts(r, first, aligned(offset, layout.alignment));
  return aligned(offset, layout.alignment) + layout.size;
}

static mf_text definition_of(const mf_function *f) {
  return mf_find_definition(&f->envelope->module->ir.globals, f->name);
}

mf_argument_parts mf_argument_parts_of(mf_arena *arena, const mf_function *f) {
  type_reader r = {.arena = arena, .ir = &f->envelope->module->ir};
  if (!definition_of(f).length)
    return r.parts;
  mf_llvm_cursor at = mf_llvm_start(definition_of(f));
  if (!mf_llvm_seek(&at, MF_TOKEN_GLOBAL))
    return r.parts;
  mf_llvm_next(&at);
  for (uint32_t offset = 0; at.token.kind == '(' || at.token.kind == ',';) {
    mf_llvm_next(&at);
    if (at.token.kind != ')')
      offset = read_argument(&r, &at, offset);
  }
  return r.parts;
}

static bool starts_type(const mf_llvm_cursor *at) {
  mf_text word = at->token.text;
  if (at->token.kind != MF_TOKEN_WORD)
    return at->token.kind != '(' && at->token.kind != MF_TOKEN_INTEGER;
  return (word.length > 1 && word.start[0] == 'i' && mf_leading_number(word.start + 1)) ||
         mf_llvm_is(at, "ptr") || mf_llvm_is(at, "half") || mf_llvm_is(at, "float") ||
         mf_llvm_is(at, "double");
}

mf_argument_parts mf_result_parts_of(mf_arena *arena, const mf_function *f) {
  type_reader r = {.arena = arena, .ir = &f->envelope->module->ir};
  if (!definition_of(f).length)
    return r.parts;
  mf_llvm_cursor at = mf_llvm_start(definition_of(f));
  for (; at.token.kind != MF_TOKEN_GLOBAL && at.token.kind != MF_TOKEN_END; mf_llvm_skip(&at))
    if (starts_type(&at)) {
      read_type(&r, &at, 0);
      break;
    }
  return r.parts;
}

// The numbers of the node that is attached to a definition by that name.
static bool read_attached(const mf_function *f, mf_text definition, const char *name, uint32_t *numbers,
                          unsigned count) {
  const char *line_end = definition.length ? mf_line_after(definition.start, mf_text_end(definition)) : NULL;
  const char *found =
      line_end ? memmem(definition.start, line_end - definition.start, name, strlen(name)) : NULL;
  if (!found)
    return false;
  mf_llvm_cursor at = mf_llvm_start(mf_text_between(found + strlen(name), line_end));
  mf_text node = mf_find_definition(&f->envelope->module->ir.others, at.token.text);
  if (!node.length)
    return false;
  for (at = mf_llvm_start(node); count && at.token.kind != MF_TOKEN_END; mf_llvm_next(&at))
    if (at.token.kind == MF_TOKEN_INTEGER) {
      *numbers++ = at.token.number;
      count--;
    }
  return !count;
}

bool mf_find_group_size(const mf_function *f, uint32_t size[3]) {
  return read_attached(f, definition_of(f), "!reqd_work_group_size", size, 3);
}

static bool says(mf_text definition, const char *words) {
  return definition.length && memmem(definition.start, definition.length, words, strlen(words));
}

static bool is_in_lds(mf_text definition) {
  return mf_text_starts(definition, "@") && says(definition, "addrspace(3) global");
}

void mf_find_lds_address(const mf_function *f, mf_text name, uint64_t *address) {
  mf_text definition = mf_find_definition(&f->envelope->module->ir.globals, name);
  uint32_t absolute = 0;
  if (is_in_lds(definition))
    *address = read_attached(f, definition, "!absolute_symbol", &absolute, 1)
                   ? absolute
                   : mf_info_number(f, "ldsSize", 0);
}

bool mf_may_have_dynamic_lds(const mf_function *f) {
  MF_EACH_ITEM (definition, f->envelope->module->ir.globals.texts)
    if (is_in_lds(*definition) && says(*definition, "external"))
      return true;
  return false;
}
