// The state that the files which read one function share. It lives for one mf_read_function.
#ifndef MF_MIR_READER_H
#define MF_MIR_READER_H

#include "ir/mutate.h"
#include "mir/envelope.h"

// Of a block, a virtual register or a stack object. Passes number new ones from the highest upwards.
#define MF_MAX_NUMBER ((uint32_t)INT32_MAX)

enum { MF_SAMPLE_BITS = 8 };

// Finds a node by its number in the text, such as the 7 of %7 or bb.7. Numbers are mostly small and dense,
// and index an array. Those from `limit` on go into a hash table, so that a large number costs no memory.
typedef struct {
  mf_ids small;
  mf_map large;
  uint32_t limit;
} mf_numbered_nodes;

// None if there is no such node.
static inline uint32_t mf_find_numbered(const mf_numbered_nodes *nodes, uint64_t number) {
  if (number < nodes->small.count)
    return nodes->small.items[number];
  return nodes->large.count && number <= MF_MAX_NUMBER ? (uint32_t)mf_map_get(&nodes->large, number) : 0;
}

static inline void mf_add_numbered(mf_numbered_nodes *nodes, uint32_t number, uint32_t node) {
  if (number < nodes->limit) {
    MF_EXTEND(nodes->large.arena, nodes->small, (size_t)number + 1);
    nodes->small.items[number] = node;
  } else {
    *mf_map_slot(&nodes->large, number) = node;
  }
}

typedef struct {
  mf_function *f;
  mf_arena *scratch; // freed once the function is read
  mf_envelope *envelope;
  mf_token token;
  const char *last_end; // of the token before
  mf_buffer respelt;    // where a hand-written operand is put together as llc would print it
  mf_yaml_parser yaml;

  MF_VECTOR(mf_value) values; // of the instruction being read
  mf_numbered_nodes vregs_by_number, blocks_by_number;
  mf_map named_vregs; // by spelling
  mf_ids branches;    // instructions whose block operands still hold the offset of their text
  uint64_t sampled[1 << MF_SAMPLE_BITS][2]; // hashes of the shapes of recent instructions
} mf_reader;

static inline void mf_advance(mf_reader *r) {
  r->last_end = r->token.next;
  mf_scan_body(&r->token);
}

static inline bool mf_accept(mf_reader *r, int kind) {
  if (r->token.kind != kind)
    return false;
  mf_advance(r);
  return true;
}

static inline bool mf_at_word(const mf_reader *r, const char *word) {
  return mf_text_is(r->token.text, word);
}

static inline bool mf_accept_word(mf_reader *r, const char *word) {
  return mf_at_word(r, word) && mf_accept(r, r->token.kind);
}

static inline mf_text mf_text_since(const mf_reader *r, const char *start) {
  return mf_text_between(start, r->last_end);
}

static inline mf_spelling mf_spell(mf_reader *r, mf_text text) {
  return mf_names_add(&r->f->spellings, text);
}

// reader.c

void mf_start_at(mf_reader *r, const char *text);
_Noreturn void mf_refuse(const mf_reader *r, mf_text text, const char *format, ...) MF_PRINTF(3, 4);
_Noreturn void mf_expected(const mf_reader *r, const char *what);
_Noreturn void mf_refuse_name(const mf_reader *r, mf_name_space space, const char *what, mf_text name);
// Returns the token that it passed.
mf_token mf_expect(mf_reader *r, int kind, const char *what);
uint32_t mf_checked_number(const mf_reader *r, mf_text text, uint64_t number);
// Interns the text that has been put into `respelt`, and empties that.
mf_spelling mf_spell_respelt(mf_reader *r);
// NULL if the document lacks the key. Valid until the next call.
mf_yaml *mf_parse_key(mf_reader *r, mf_key key);

// read_registers.c

void mf_read_register_list(mf_reader *r);
void mf_read_arguments(mf_reader *r);
mf_reg mf_read_physical(mf_reader *r);
mf_value mf_read_register_operand(mf_reader *r, unsigned flags);
mf_text mf_read_type(mf_reader *r);
void mf_finish_registers(mf_reader *r);

// read_operand.c

mf_value mf_read_operand(mf_reader *r);
mf_text mf_read_metadata(mf_reader *r);
int64_t mf_read_offset(mf_reader *r);

// stack.c

void mf_read_stack(mf_reader *r);
const mf_stack_object *mf_read_stack_object(mf_reader *r);

// The rest have a file each.

mf_inst mf_read_inst(mf_reader *r);
mf_spelling mf_read_accesses(mf_reader *r);
void mf_read_body(mf_reader *r, const mf_key_entry *entry);
// The block that the text at `reference` names, once all labels have been read.
mf_block mf_find_block(const mf_reader *r, const char *reference);

#endif
