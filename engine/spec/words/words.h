// The vocabulary of specs: tables of words, each a small C function with a type. To add a word, add its
// function and its row to the file of its subject, and its row to docs/vocabulary.md.
#ifndef MF_SPEC_WORDS_WORDS_H
#define MF_SPEC_WORDS_WORDS_H

#include "edit/change.h"
#include "spec/datum.h"
#include "spec/types.h"
#include "support/suggest.h"

// What a word is asked.
typedef struct {
  mf_function *f;
  mf_arena *arena;   // lasts as long as the run
  mf_change *change; // while a clause's actions are collected
  mf_datum subject, second, third;
  // An edge is asked again and again for its next element, until it gives none. These are its to use, and
  // start empty.
  uint64_t cursor;
  mf_ids *list;
} mf_question;

// A word is not asked about none, and gives none instead, unless it has the trait for that argument.
enum {
  MF_WORD_SUBJECT_MAY_BE_NONE = 1 << 0,
  MF_WORD_SECOND_MAY_BE_NONE = 1 << 1,
  MF_WORD_THIRD_MAY_BE_NONE = 1 << 2,
  MF_WORD_EDGE = 1 << 3,
  // Edges whose results the solver can share between sources: those of analysis/reaching.h, and those that go
  // on as the same edge does from their first element.
  MF_WORD_INPUTS = 1 << 4,
  MF_WORD_READERS = 1 << 5,
  MF_WORD_CHAIN = 1 << 6,
  MF_WORD_MONOTONE = 1 << 7,    // in its second argument, of which none gives none
  MF_WORD_FAMILY = 1 << 8,      // any name of the name space `constant`, whose number is the second argument
  MF_WORD_TAKES_NAME = 1 << 9,  // its string argument is such a name
  MF_WORD_INST_FLAGS = 1 << 10, // as a family, for the flags of instructions
  MF_WORD_OPERAND_FLAGS = 1 << 11, // and of operands
  MF_WORD_IS_OPCODE = 1 << 12,
  MF_WORD_NAMES_REGISTER = 1 << 13, // of its subject, as it is at that place
  MF_WORD_ONLY_IN_SOLVE = 1 << 14,
  MF_WORD_CREATES = 1 << 15,
  // Verbs, which have no result.
  MF_WORD_AFTER_COMMIT = 1 << 16, // it edits by itself, so it waits for the clause's change
  MF_WORD_REPEATABLE = 1 << 17,   // it can change a function only so often
};

typedef struct {
  const char *name;
  uint8_t parameters[3], result; // each an mf_base_type; MF_TYPE_FLAGS means Banks
  mf_datum (*answer)(mf_question *question);
  uint32_t traits;
  uint32_t constant; // if the word has one parameter and no family, its second argument
  const char *path;  // instead of an answer: the words that it is short for
} mf_spec_word;

// The words that the compiler uses on its own account. They have no names.
typedef enum {
  MF_HIDDEN_NOTHING,
  // Conversions to `value`
  MF_HIDDEN_OPERAND_VALUE,
  MF_HIDDEN_REG_VALUE,
  MF_HIDDEN_SOME_REG_VALUE,
  MF_HIDDEN_INT_VALUE,
  MF_HIDDEN_BLOCK_VALUE,
  MF_HIDDEN_SUBREG_VALUE,
  // Comparisons and patterns
  MF_HIDDEN_STRINGS_EQUAL,
  MF_HIDDEN_VALUES_EQUAL,
  MF_HIDDEN_SAME_READ,
  MF_HIDDEN_REG,
  MF_HIDDEN_IMM,
  MF_HIDDEN_OWNER,
  MF_HIDDEN_HAS_FLAGS,
  MF_HIDDEN_HAS_INST_FLAGS,
  MF_HIDDEN_HAS_SHAPE,
  MF_HIDDEN_STARTS_WITH_SHAPE,
  MF_HIDDEN_ORDERS,
  MF_HIDDEN_OPERAND_IN_ORDER,
  MF_HIDDEN_IMPLICIT_OPERAND,
  MF_HIDDEN_DEFINING_INST,
  // Templates and actions
  MF_HIDDEN_PART,
  MF_HIDDEN_BEFORE,
  MF_HIDDEN_AFTER,
  MF_HIDDEN_NEW_REG,
  MF_HIDDEN_ERASE,
  MF_HIDDEN_DROP_WRITE,
  MF_HIDDEN_MOVE,
  MF_HIDDEN_REPLACE_READS,
  MF_HIDDEN_REPLACE_REG,
  MF_HIDDEN_SET_OPERAND,
  MF_HIDDEN_SET_REG,
  MF_HIDDEN_SET_OPCODE,
  MF_HIDDEN_SET_CLASS,
  MF_HIDDEN_SET_FLAGS,
} mf_hidden_word;

// A word's number is its table's, then its place there. The first table is the hidden words, and a NULL
// follows the last.
extern const mf_spec_word *const mf_word_tables[];
static inline const mf_spec_word *mf_word_at(uint32_t index) {
  return &mf_word_tables[index >> 8][index & 0xff];
}

typedef struct {
  uint16_t index;
  uint32_t constant;
} mf_word_match;

bool mf_match_word(mf_text name, mf_type subject, bool (*fits)(mf_type subject, mf_type parameter),
                   mf_word_match *match);
void mf_suggest_words(mf_suggestion *suggestion, mf_type subject);

// Whether the name is that word, with `_` and `-` taken for each other.
bool mf_text_spells(mf_text name, const char *word);
// Each gives 0 for a name that it does not know.
uint32_t mf_operand_flags_named(mf_text name);
uint32_t mf_inst_flag_named(mf_text name);

// Whether a template's `...` stands for an operand of this name.
bool mf_is_modifier(mf_named name);

#endif
