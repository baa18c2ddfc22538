// Short names for the files that hold the tables of words.
#ifndef MF_SPEC_WORDS_ROWS_H
#define MF_SPEC_WORDS_ROWS_H

#include "spec/words/words.h"

enum {
  NOTHING = MF_TYPE_VOID,
  FUNC = MF_TYPE_FUNC,
  BLOCK = MF_TYPE_BLOCK,
  INST = MF_TYPE_INST,
  OPERAND = MF_TYPE_OPERAND,
  REG = MF_TYPE_REG,
  INT = MF_TYPE_INT,
  OPCODE = MF_TYPE_OPCODE,
  CLASS = MF_TYPE_CLASS,
  SUBREG = MF_TYPE_SUBREG,
  CC = MF_TYPE_CC,
  PLACE = MF_TYPE_PLACE,
  BOOL = MF_TYPE_BOOL,
  LANES = MF_TYPE_LANES,
  STRING = MF_TYPE_STRING,
  VALUE = MF_TYPE_VALUE,
  BANKS = MF_TYPE_FLAGS,
};

// A row's function, and perhaps its traits and constant.
#define IS(...) .answer = __VA_ARGS__
#define EDGE(function) .answer = (function), MF_WORD_EDGE

// Each ends with a row that has no name.
extern const mf_spec_word mf_hidden_words[], mf_function_words[], mf_block_words[], mf_inst_words[],
    mf_operand_words[], mf_target_words[], mf_integer_words[], mf_verbs[];

// The subject and the second argument, where they are nodes or the target's numbers.
static inline uint32_t subject(const mf_question *q) { return (uint32_t)q->subject; }
static inline uint32_t second(const mf_question *q) { return (uint32_t)q->second; }

// For an edge whose elements lie in an array.
static inline mf_datum next_of(mf_question *q, const mf_ids *ids) {
  return q->cursor < ids->count ? ids->items[q->cursor++] : 0;
}

// Words that hidden ones share, or that simplify.c looks for.
mf_datum mf_word_reg(mf_question *q);
mf_datum mf_word_has_trait(mf_question *q);
mf_datum mf_word_is_virtual(mf_question *q);
mf_datum mf_word_imm(mf_question *q);
mf_datum mf_word_owner(mf_question *q);
mf_datum mf_word_has_flags(mf_question *q);
mf_datum mf_word_definition(mf_question *q);
mf_datum mf_word_same(mf_question *q);
mf_datum mf_word_part(mf_question *q);
mf_datum mf_word_has_inst_flags(mf_question *q);
mf_datum mf_word_before(mf_question *q);
mf_datum mf_word_after(mf_question *q);
mf_datum mf_word_new_reg(mf_question *q);
mf_datum mf_word_drop_write(mf_question *q);

#endif
