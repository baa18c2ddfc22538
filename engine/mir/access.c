// Memory operands: reading them, spelling them as llc does, and handing them to passes.
#include "mir/access.h"

#include <inttypes.h>

#include "mir/printer.h"
#include "mir/spell.h"
#include "support/scan.h"

// From MF_ACCESS_VOLATILE upwards.
static const mf_word flag_words[] = {"volatile",
                                     "non-temporal",
                                     "dereferenceable",
                                     "invariant",
                                     "\"amdgpu-noclobber\"",
                                     "\"amdgpu-last-use\"",
                                     "\"amdgpu-cooperative\"",
                                     ""};
static const mf_word orderings[] = {"unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst", ""};
static const mf_word metadata_words[] = {"!tbaa", "!alias.scope", "!noalias", "!noalias.addrspace", "!range",
                                         ""};

static const char *preposition(unsigned flags) {
  return !(flags & MF_ACCESS_STORE) ? "from" : flags & MF_ACCESS_LOAD ? "on" : "into";
}

// Reading

static uint8_t read_ordering(mf_reader *r) {
  int index = r->token.kind == MF_TOKEN_WORD ? mf_find_word(orderings, r->token.text) : -1;
  if (index >= 0)
    mf_advance(r);
  return (uint8_t)(index + 1);
}

static void read_kind(mf_reader *r, mf_access *access) {
  for (int flag = 0; (flag = mf_find_word(flag_words, r->token.text)) >= 0; mf_advance(r))
    access->flags |= MF_ACCESS_VOLATILE << flag;
  access->flags |= mf_accept_word(r, "load") ? MF_ACCESS_LOAD : 0;
  access->flags |= mf_accept_word(r, "store") ? MF_ACCESS_STORE : 0;
  if (!(access->flags & (MF_ACCESS_LOAD | MF_ACCESS_STORE)))
    mf_expected(r, "'load' or 'store'");
  if (mf_accept_word(r, "syncscope")) {
    mf_expect(r, '(', "'('");
    mf_text scope = mf_expect(r, MF_TOKEN_STRING, "a scope in quotes").text;
    access->sync_scope = (mf_text){scope.start + 1, scope.length - 2};
    mf_expect(r, ')', "')'");
  }
  access->ordering = read_ordering(r);
  access->failure_ordering = read_ordering(r);
}

static uint64_t type_bits(const mf_reader *r, mf_text type) {
  const char *element = type.start;
  uint64_t count = 1;
  if (*element == '<') {
    element += strcspn(element, "0123456789");
    count = mf_checked_number(r, type, mf_leading_number(element));
    element += strcspn(element, "sp");
  }
  uint64_t number = mf_checked_number(r, type, mf_leading_number(element + 1));
  return count * (*element == 'p' ? mf_pointer_bits(number) : number);
}

// The least that is no smaller.
static uint64_t power_of_two(uint64_t number) {
  return number > 1 ? (uint64_t)2 << (63 - __builtin_clzll(number - 1)) : 1;
}

static void read_size(mf_reader *r, mf_written_access *written) {
  if (mf_accept(r, '(')) {
    mf_text type = mf_read_type(r);
    written->type = type;
    written->access.size = (type_bits(r, type) + 7) / 8;
    mf_expect(r, ')', "')'");
  } else if (mf_accept_word(r, "unknown-size")) {
    written->access.size = MF_UNKNOWN_SIZE;
  } else {
    mf_token size = mf_expect(r, MF_TOKEN_INTEGER, "a size such as (s32)");
    written->access.size = mf_checked_number(r, size.text, size.number);
  }
  written->base_alignment = written->access.size == MF_UNKNOWN_SIZE ? 1 : power_of_two(written->access.size);
}

static mf_base_kind read_base_kind(mf_reader *r, mf_written_access *written) {
  if (mf_accept(r, MF_TOKEN_IR_VALUE) || mf_accept(r, MF_TOKEN_GLOBAL) || mf_accept(r, MF_TOKEN_IR_CONSTANT))
    return MF_BASE_IR;
  if (r->token.kind == MF_TOKEN_STACK || r->token.kind == MF_TOKEN_FIXED_STACK) {
    written->object = mf_read_stack_object(r);
    return MF_BASE_STACK_OBJECT;
  }
  if (mf_accept_word(r, "unknown-address"))
    return MF_BASE_NONE;
  if (mf_accept_word(r, "stack"))
    return MF_BASE_STACK;
  if (mf_accept_word(r, "got") || mf_accept_word(r, "constant-pool") || mf_accept_word(r, "jump-table"))
    return MF_BASE_CONSTANT;
  if ((mf_accept_word(r, "custom") || mf_accept_word(r, "call-entry")) &&
      (mf_accept(r, MF_TOKEN_STRING) || mf_accept(r, MF_TOKEN_GLOBAL) || mf_accept(r, MF_TOKEN_SYMBOL)))
    return MF_BASE_CUSTOM;
  mf_expected(r, "an address such as %ir.p or %stack.0");
}

static void read_base(mf_reader *r, mf_written_access *written) {
  const char *word = preposition(written->access.flags);
  if (!mf_accept_word(r, word))
    mf_expected(r, mf_format(r->f->arena, "'%s'", word));
  const char *start = r->token.text.start;
  written->access.base_kind = (uint8_t)read_base_kind(r, written);
  written->base = mf_text_since(r, start);
  written->access.offset = mf_read_offset(r);
}

static void read_detail(mf_reader *r, mf_written_access *written) {
  if (mf_accept_word(r, "addrspace")) {
    mf_token space = mf_expect(r, MF_TOKEN_INTEGER, "the number of an address space");
    written->access.address_space = mf_checked_number(r, space.text, space.number);
    written->has_space = true;
  } else if (mf_accept_word(r, "align") || mf_accept_word(r, "basealign")) {
    mf_token alignment = mf_expect(r, MF_TOKEN_INTEGER, "an alignment");
    if (__builtin_popcountll(alignment.number) != 1)
      mf_refuse(r, alignment.text, "an alignment is a power of two");
    written->base_alignment = alignment.number;
  } else {
    int kind = mf_find_word(metadata_words, r->token.text);
    if (kind < 0)
      mf_expected(r, "'align', 'addrspace' or metadata such as '!tbaa'");
    mf_advance(r);
    written->metadata[kind] = mf_read_metadata(r);
  }
}

// The largest power of two that divides both the base's alignment and the offset.
static void derive_alignment(mf_written_access *written) {
  uint64_t low_bits = written->base_alignment | (uint64_t)written->access.offset;
  written->access.alignment = low_bits & -low_bits;
}

static void read_access(mf_reader *r, mf_written_access *written) {
  *written = (mf_written_access){0};
  mf_expect(r, '(', "a memory operand in parentheses");
  read_kind(r, &written->access);
  read_size(r, written);
  if (r->token.kind == MF_TOKEN_WORD)
    read_base(r, written);
  while (mf_accept(r, ','))
    read_detail(r, written);
  mf_expect(r, ')', "')'");
  derive_alignment(written);
}

static void infer_space(const mf_function *f, mf_written_access *written) {
  mf_access *access = &written->access;
  if (written->has_space || access->base_kind == MF_BASE_NONE || access->base_kind == MF_BASE_CUSTOM)
    return;
  if (access->base_kind == MF_BASE_IR)
    access->address_space = mf_pointer_space(f, written->base);
  else
    access->address_space = access->base_kind == MF_BASE_CONSTANT ? MF_SPACE_CONSTANT : MF_SPACE_PRIVATE;
}

// Printing

static void put_word(mf_buffer *out, const char *word) {
  mf_put(out, word);
  mf_put_char(out, ' ');
}

static void put_kind(mf_buffer *out, const mf_access *access) {
  for (unsigned flag = 0; *flag_words[flag]; flag++)
    if (access->flags & MF_ACCESS_VOLATILE << flag)
      put_word(out, flag_words[flag]);
  mf_put(out, access->flags & MF_ACCESS_LOAD ? "load " : "");
  mf_put(out, access->flags & MF_ACCESS_STORE ? "store " : "");
  if (access->sync_scope.length)
    mf_putf(out, "syncscope(\"%.*s\") ", MF_TEXT_ARGS(access->sync_scope));
  if (access->ordering)
    put_word(out, orderings[access->ordering - 1]);
  if (access->failure_ordering)
    put_word(out, orderings[access->failure_ordering - 1]);
}

static void put_base(mf_buffer *out, const mf_written_access *written) {
  const mf_access *access = &written->access;
  if (access->base_kind == MF_BASE_NONE && !access->offset)
    return;
  mf_put_char(out, ' ');
  put_word(out, preposition(access->flags));
  if (written->object)
    mf_put_stack_object(out, written->object);
  else
    mf_put_text(out, access->base_kind == MF_BASE_NONE ? mf_text_of("unknown-address") : written->base);
  mf_put_offset(out, access->offset);
}

static void put_access(mf_buffer *out, const mf_written_access *written) {
  const mf_access *access = &written->access;
  mf_put_char(out, '(');
  put_kind(out, access);
  if (written->type.length)
    mf_putf(out, "(%.*s)", MF_TEXT_ARGS(written->type));
  else if (access->size == MF_UNKNOWN_SIZE)
    mf_put(out, "unknown-size");
  else
    mf_putf(out, "(s%" PRIu64 ")", 8 * access->size);
  put_base(out, written);
  if (access->size && access->alignment != access->size)
    mf_putf(out, ", align %" PRIu64, access->alignment);
  if (access->alignment != written->base_alignment)
    mf_putf(out, ", basealign %" PRIu64, written->base_alignment);
  for (unsigned kind = 0; kind < MF_METADATA_KINDS; kind++)
    if (written->metadata[kind].length)
      mf_putf(out, ", %s %.*s", metadata_words[kind], MF_TEXT_ARGS(written->metadata[kind]));
  if (access->address_space)
    mf_putf(out, ", addrspace %u", access->address_space);
  mf_put_char(out, ')');
}

static mf_spelling spell_access(mf_function *f, const mf_written_access *written) {
  mf_buffer text = {.arena = f->arena};
  put_access(&text, written);
  return mf_names_add(&f->spellings, mf_text_of(mf_buffer_string(&text)));
}

mf_spelling mf_spell_access_without_pointer(mf_function *f, const mf_access *access) {
  mf_written_access written = {.access = *access, .base_alignment = access->alignment};
  written.access.base_kind = MF_BASE_NONE;
  written.access.offset = 0;
  return spell_access(f, &written);
}

mf_spelling mf_read_accesses(mf_reader *r) {
  const char *start = r->token.text.start;
  mf_written_access written;
  do {
    read_access(r, &written);
    if (!r->envelope->is_printed) {
      infer_space(r->f, &written);
      mf_put(&r->respelt, r->respelt.count ? ", " : "");
      put_access(&r->respelt, &written);
    }
  } while (mf_accept(r, ',') && r->token.kind != MF_TOKEN_NEWLINE);
  return r->envelope->is_printed ? mf_spell(r, mf_text_since(r, start)) : mf_spell_respelt(r);
}

// Taking a spelling apart. The reader has checked it, so these cannot fail on it.

static mf_reader reread(const mf_function *f, mf_spelling accesses) {
  mf_reader r = {.f = f->envelope->function, .envelope = f->envelope, .respelt.arena = f->arena};
  mf_start_at(&r, mf_spelt(f, accesses).start);
  return r;
}

void mf_put_accesses_for_llc(const mf_function *f, mf_spelling accesses, mf_buffer *out) {
  for (mf_reader r = reread(f, accesses); r.token.kind == '(';) {
    mf_written_access written;
    read_access(&r, &written);
    for (unsigned kind = 0; kind < MF_METADATA_KINDS; kind++)
      if (mf_is_lost_metadata(written.metadata[kind]))
        written.metadata[kind].length = 0;
    if (mf_text_starts(written.base, "custom") || mf_text_starts(written.base, "%ir.<"))
      written.access.base_kind = MF_BASE_NONE;
    put_access(out, &written);
    if (!mf_accept(&r, ',') || r.token.kind != '(')
      return;
    mf_put(out, ", ");
  }
}

mf_spelling mf_spell_part_of_access(mf_function *f, mf_spelling whole, int64_t start, const mf_access *part) {
  mf_reader r = reread(f, whole);
  mf_written_access written;
  read_access(&r, &written);
  infer_space(f, &written);
  written.type = (mf_text){0};
  memset(written.metadata, 0, sizeof written.metadata);
  written.access.flags = part->flags;
  written.access.size = part->size;
  written.access.offset += start;
  derive_alignment(&written);
  return spell_access(f, &written);
}

static mf_access describe(mf_reader *r, mf_written_access *written) {
  infer_space(r->f, written);
  mf_access access = written->access;
  access.tbaa = written->metadata[MF_TBAA];
  access.alias_scope = written->metadata[MF_ALIAS_SCOPE];
  access.noalias = written->metadata[MF_NOALIAS];
  // Two values that llc has lost the names of need not be the same. Nor need two poisons, which is what llc
  // writes for an address that it does not know.
  if (mf_text_starts(written->base, "%ir.<") || mf_text_find(written->base, " poison`") ||
      mf_text_find(written->base, " undef`"))
    access.base_kind = MF_BASE_NONE;
  if (access.base_kind == MF_BASE_IR)
    access.pointer = mf_trace_pointer(r->f, written->base);
  if (written->object) {
    access.is_spill_slot = written->object->is_spill_slot;
    access.is_immutable = written->object->is_immutable;
    access.is_aliased = written->object->is_aliased;
    mf_put_stack_object(&r->respelt, written->object);
    access.base = mf_spell_respelt(r);
  } else if (access.base_kind != MF_BASE_NONE) {
    access.base = mf_spell(r, written->base);
  }
  return access;
}

mf_memory_facts *mf_memory_facts_of(const mf_function *f) {
  if (!f->envelope->memory) {
    mf_memory_facts *facts = f->envelope->memory = MF_NEW(f->arena, mf_memory_facts, 1);
    facts->locals.names.arena = facts->own_nodes.names.arena = facts->node_names.arena = f->arena;
    facts->type_verdicts.arena = facts->scope_verdicts.arena = f->arena;
  }
  return f->envelope->memory;
}

mf_accesses mf_accesses_of(const mf_function *f, mf_inst inst) {
  mf_spelling spelling = mf_inst_at(f, inst)->accesses;
  if (!spelling)
    return (mf_accesses){0};
  mf_memory_facts *facts = mf_memory_facts_of(f);
  MF_EXTEND(f->arena, facts->by_spelling, (size_t)spelling + 1);
  if (!facts->by_spelling.items[spelling].count) {
    MF_VECTOR(mf_access) found = {.items = MF_NEW(f->arena, mf_access, 1), .capacity = 1};
    mf_reader r = reread(f, spelling);
    do {
      mf_written_access written;
      read_access(&r, &written);
      MF_PUSH(f->arena, found, describe(&r, &written));
    } while (mf_accept(&r, ',') && r.token.kind == '(');
    facts->by_spelling.items[spelling] = (mf_accesses){found.items, found.count};
  }
  return facts->by_spelling.items[spelling];
}
