// The scanners of a MIR file's three languages, generated from grammar/. Each takes one token from text that
// ends in a NUL, never passes that NUL, and copies nothing. Only a line break spans lines.
#ifndef MF_MIR_TOKENS_H
#define MF_MIR_TOKENS_H

#include "support/text.h"

// Punctuation is its own character.
typedef enum {
  MF_TOKEN_END = '\0',
  MF_TOKEN_NEWLINE = '\n',

  MF_TOKEN_STRAY = 128,
  MF_TOKEN_WORD,
  MF_TOKEN_STRING,
  MF_TOKEN_INTEGER,
  MF_TOKEN_WIDE_INTEGER, // more than 64 bits
  MF_TOKEN_FLOAT,
  MF_TOKEN_GLOBAL,        // @name
  MF_TOKEN_METADATA,      // !7, or <0x55d0> where llc lost the node
  MF_TOKEN_METADATA_WORD, // !tbaa, !DIExpression

  // Bodies
  MF_TOKEN_COLONS,
  MF_TOKEN_REG_FLAG, // the number holds its bits
  MF_TOKEN_PHYSICAL,
  MF_TOKEN_VIRTUAL,
  MF_TOKEN_NAMED_VIRTUAL,
  MF_TOKEN_SUFFIX, // .sub0
  MF_TOKEN_LABEL,
  MF_TOKEN_BLOCK,
  MF_TOKEN_SUBREG,
  MF_TOKEN_STACK,
  MF_TOKEN_FIXED_STACK,
  MF_TOKEN_POOL_ENTRY, // %const.0, %jump-table.0
  MF_TOKEN_IR_BLOCK,
  MF_TOKEN_IR_VALUE,
  MF_TOKEN_IR_CONSTANT,
  MF_TOKEN_SYMBOL,
  MF_TOKEN_MC_SYMBOL,
  MF_TOKEN_VECTOR_TYPE,
  MF_TOKEN_LOOSE_VECTOR_TYPE, // with other spaces than those of <2 x s16>

  // LLVM IR
  MF_TOKEN_LOCAL,
  MF_TOKEN_GROUP, // #0

  // YAML
  MF_TOKEN_KEY, // its text leaves out the colon
  MF_TOKEN_SCALAR,
} mf_token_kind;

typedef struct {
  mf_text text;
  const char *next; // where the scanner goes on
  uint64_t number;
  int kind;
} mf_token;

// Each replaces the token with the one at its `next`.
void mf_scan_body(mf_token *token);
void mf_scan_llvm(mf_token *token);
void mf_scan_yaml(mf_token *token, bool in_flow);

// One item of `registers:`.
typedef struct {
  uint64_t number;
  mf_text class, preferred;
  bool is_whole_wave; // it has the flag WWM_REG
} mf_register_item;

// The short way through `registers:`, which is a third of many files. Takes one item with its line break if
// it stands just as llc prints it, and otherwise returns NULL.
const char *mf_scan_register_item(const char *cursor, mf_register_item *item);

// For the scanners: the value of the leading decimal digits, or UINT64_MAX if it is larger.
static inline uint64_t mf_leading_number(const char *digits) {
  uint64_t number = 0;
  for (; *digits >= '0' && *digits <= '9'; digits++)
    if (__builtin_mul_overflow(number, 10, &number) ||
        __builtin_add_overflow(number, (unsigned)(*digits - '0'), &number))
      return UINT64_MAX;
  return number;
}

// Or -1.
static inline int mf_hex_digit(char digit) {
  if (digit >= '0' && digit <= '9')
    return digit - '0';
  int letter = digit | ' ';
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

// Ends a scanner with the token from `start` to re2c's cursor.
#define MF_TAKE(kind, number)                                                                                \
  do {                                                                                                       \
    const char *end_ = (const char *)YYCURSOR;                                                               \
    *token = (mf_token){mf_text_between(start, end_), end_, number, kind};                                   \
    return;                                                                                                  \
  } while (0)

#endif
