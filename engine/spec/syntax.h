// The syntax tree of a spec. The arena owns the nodes, and their names point into the source.
#ifndef MF_SPEC_SYNTAX_H
#define MF_SPEC_SYNTAX_H

#include "support/buffer.h"

// The comments name the fields that each kind uses. A field whose name is a plural is a list.
typedef enum {
  // Expressions
  MF_SYNTAX_NAME,       // name
  MF_SYNTAX_NUMBER,     // number
  MF_SYNTAX_REGISTER,   // name
  MF_SYNTAX_STRING,     // items: texts and expressions
  MF_SYNTAX_TEXT,       // name
  MF_SYNTAX_CALL,       // name, arguments; x.f(y) is f(x, y)
  MF_SYNTAX_OPERATOR,   // detail: an mf_operator; left, and right if it has two sides
  MF_SYNTAX_IF,         // condition, body, otherwise; of an expression, an action or a step
  MF_SYNTAX_LET,        // name, value, and a body in an expression
  MF_SYNTAX_QUANTIFIER, // name, range: a FOR or a WALK; filter, body
  MF_SYNTAX_WALK,       // name; items: for `before y`, `within n` and so on, an ENTRY with a name and a value
  // Patterns and templates
  MF_SYNTAX_LINE,    // results, opcodes, operands; detail: instruction flags
  MF_SYNTAX_OPERAND, // name, value, part; detail: operand flags
  MF_SYNTAX_HOLE,    // value; or name and type, the class of a new register
  MF_SYNTAX_SUBREG,  // name
  MF_SYNTAX_ADDRESS, // name: all of `@table + 4` or `&routine`
  MF_SYNTAX_FLAGGED, // name: a target flag; value
  MF_SYNTAX_ANY,     // _
  MF_SYNTAX_REST,    // ...; value: the instruction that gives the rest
  // Anchors and qualifiers, with LET
  MF_SYNTAX_PARAMETER, // name, type
  MF_SYNTAX_PATTERN,   // name, value: the place after `at`; lines
  MF_SYNTAX_GUARD,     // condition
  MF_SYNTAX_WITH,      // name, value
  MF_SYNTAX_FOR,       // name, value, and a body in an action
  // Actions, with IF, LET, FOR and CALL
  MF_SYNTAX_ADD,     // left, right
  MF_SYNTAX_INSERT,  // detail: an mf_insertion; name, value, lines
  MF_SYNTAX_ERASE,   // value
  MF_SYNTAX_REPLACE, // left, right
  MF_SYNTAX_MOVE,    // left, right
  MF_SYNTAX_SET,     // left, right; detail: true for `+=`
  MF_SYNTAX_THEN,    // value: a call
  MF_SYNTAX_REPORT,  // name: the severity, or none for `print`; value; right: the node after `at`
  MF_SYNTAX_KEEP,
  // Declarations
  MF_SYNTAX_TYPE,   // name; parameters and type, as in `def(inst): bool`, or type, as in `flat int`
  MF_SYNTAX_BOUNDS, // name: min or max; left and right, each a NUMBER
  MF_SYNTAX_RULE,   // name, anchor, qualifiers, body; detail: true for `must`
  MF_SYNTAX_PASS,   // name, value
  MF_SYNTAX_IMPORT, // name
  MF_SYNTAX_OPTION, // name, value
  MF_SYNTAX_FLAGS,  // name, items
  MF_SYNTAX_TABLE,  // name, items
  MF_SYNTAX_ENTRY,  // left, right
  MF_SYNTAX_DEF,    // name, parameters, body
  MF_SYNTAX_FACT,   // name, anchor, type
  MF_SYNTAX_STATE,  // name, anchor, type, body: the type of its keys; detail: false for a fact with keys
  MF_SYNTAX_ACTION, // name, parameters, body
  MF_SYNTAX_RULES,  // name, items
  MF_SYNTAX_SHARED, // name, items: clauses for transfers
  MF_SYNTAX_EXTERN, // name, parameters, type
  // Steps, with IF and LET
  MF_SYNTAX_SOLVE,    // items
  MF_SYNTAX_REWRITE,  // items; detail: MF_GOES_BACKWARD and MF_FIRES_ALL
  MF_SYNTAX_TRANSFER, // the same
  MF_SYNTAX_REPEAT,   // name, items
  MF_SYNTAX_RUN,      // value: a call; or, among clauses, the name of shared ones
  MF_SYNTAX_STOP,     // condition
} mf_syntax_kind;

// The others are those of mf_arithmetic, which lie below these.
typedef enum {
  MF_OPERATOR_OR = 32,
  MF_OPERATOR_AND,
  MF_OPERATOR_NOT,
  MF_OPERATOR_EQUAL,
  MF_OPERATOR_UNEQUAL,
  MF_OPERATOR_IS,
  MF_OPERATOR_HAS,
  MF_OPERATOR_NEGATE,
  MF_OPERATOR_COMPLEMENT,
} mf_operator;

typedef enum { MF_INSTEAD, MF_BEFORE, MF_AFTER, MF_AT } mf_insertion;

enum { MF_GOES_BACKWARD = 1, MF_FIRES_ALL = 2 };

typedef struct mf_syntax mf_syntax;
struct mf_syntax {
  mf_syntax_kind kind;
  uint32_t detail;
  mf_location location;
  union {
    mf_text name;
    int64_t number;
  };
  union {
    mf_syntax *left, *condition, *value, *items, *arguments, *parameters, *range, *results, *anchor;
  };
  union {
    mf_syntax *right, *otherwise, *filter, *opcodes, *part, *type, *lines, *qualifiers;
  };
  union {
    mf_syntax *body, *operands;
  };
  mf_syntax *next;
};

// After so many mistakes the file is probably no spec, and checking stops.
enum { MF_MAX_MISTAKES = 100 };

// The list of declarations and steps. After a syntax error, which it reports, it goes on with the next clause
// or else with the next line that is not indented. It appends to `skipped` the text that may have declared a
// name.
mf_syntax *mf_parse_spec(mf_arena *arena, const mf_source *source, mf_pieces *skipped);

// After the line of `at`: where a declaration or a step most likely starts. Or `end`.
const char *mf_next_unindented_line(const char *at, const char *end);

// Code holds MIR and strings, and their holes hold code again.
typedef enum { MF_IN_CODE, MF_IN_MIR, MF_IN_STRING } mf_scanner_mode;

// What the grammar allows at the end of an unfinished text.
typedef struct {
  bool is_known; // false if a syntax error stands just before the end
  mf_scanner_mode mode;
  bool is_in_comment, is_in_test;
  bool allows_end, allows_name, allows_operand_name;
  mf_pieces words; // keywords and punctuation
} mf_expected;

// Reports the syntax errors on the way, but not that the text is unfinished.
mf_expected mf_expected_at_end(mf_arena *arena, const mf_source *source);

static inline mf_location mf_name_location(const mf_syntax *syntax) {
  return mf_locate(syntax->location.source, syntax->name);
}

static inline uint32_t mf_syntax_count(const mf_syntax *list) {
  uint32_t count = 0;
  for (; list; list = list->next)
    count++;
  return count;
}

#endif
