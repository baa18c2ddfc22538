// The tables that a spec compiles to. They refer to each other by index, so the same tables can be made at
// start-up or written out as C. Index 0 of `code` and of `lists` stands for "nothing".
#ifndef MF_SPEC_PROGRAM_H
#define MF_SPEC_PROGRAM_H

#include "spec/compile.h"
#include "spec/datum.h"
#include "spec/types.h"

// Conditions, rules and actions are all trees of these. Each gives a datum; an action gives false to refuse
// its clause. Unless a line says otherwise, a, b and c are code. A slot is a variable; no two share one.
typedef enum {
  MF_CODE_CONSTANT, // a, b: its high and low half
  MF_CODE_SLOT,     // a: a slot
  MF_CODE_GLOBAL,   // a: the slot of an option or a `let` step
  MF_CODE_STRING,   // a: text
  MF_CODE_WAVE,     // a in wave32, b in wave64
  MF_CODE_LET,      // slot c = a, then b
  MF_CODE_IF,       // if a then b else c
  MF_CODE_CHECK,    // if a then b; c: the site to blame if not
  MF_CODE_CACHED,   // a, which reads no variable; b: its cache
  MF_CODE_OR_ELSE,  // a unless it is none, then b
  MF_CODE_NOT,
  MF_CODE_TRUTH,
  MF_CODE_EQUAL,
  MF_CODE_IS,         // a equals the constant whose halves are b and c
  MF_CODE_ONE_OF,     // a is among the keys of table b
  MF_CODE_LOOK_UP,    // the value of a in table b
  MF_CODE_ARITHMETIC, // detail: an mf_arithmetic; c: true for flat integers
  MF_CODE_JOIN,       // detail: an mf_type_shape
  MF_CODE_MEET,
  MF_CODE_WITHOUT,       // detail: an mf_type_shape
  MF_CODE_INCLUDES,      // a has all of b; detail: an mf_type_shape
  MF_CODE_SINGLE,        // the one value of a flat
  MF_CODE_SINGLETON,     // the set of one value
  MF_CODE_TO_INT,        // the result of a counting loop as an integer
  MF_CODE_OPCODE,        // of instruction a
  MF_CODE_HAS_OPCODE,    // instruction a has the opcode `detail`
  MF_CODE_TRAIT,         // instruction a has the trait `detail`
  MF_CODE_OWNER,         // the instruction of operand a
  MF_CODE_REG,           // of operand a
  MF_CODE_OPERAND_FLAGS, // operand a has the flags `detail`
  MF_CODE_VIRTUAL,       // register a is
  MF_CODE_WORD,          // detail: a word of the vocabulary, with up to three arguments
  MF_CODE_PROPERTY,      // the same with one argument, of which none gives none
  MF_CODE_EXTERN,        // b: the extern; a: a list of arguments; detail: true for a procedure
  MF_CODE_LOOP,          // a: the loop
  MF_CODE_FORMAT,        // a: a list of MF_CODE_SHOW
  MF_CODE_SHOW,          // a as text; detail, b, c: its type's base, shape and flags

  // Fact b of node a. One that is still growing is read at the rule's anchor, which wakes the rule when the
  // fact grows, or elsewhere, which puts the reader on that node's list of watchers.
  MF_CODE_FACT,
  MF_CODE_ANCHOR_FACT,
  MF_CODE_WATCHED_FACT,
  MF_CODE_ADD, // fact b of node a += c

  MF_CODE_SEQUENCE, // a: a list, evaluated until one is false
  MF_CODE_BIND,     // slot c = a, and true
  MF_CODE_FIRE,     // the actions a as one change, from origin b; c: the site; detail: true for `must`
  MF_CODE_OPERAND, // the value a joins the next instruction; b: flags; detail: true to keep its own flags too
  MF_CODE_INSERT,  // at place a, opcode b; c: its flags; detail: true to fill in modifiers. Gives it
  MF_CODE_VERB,    // as MF_CODE_WORD, but gives true
  MF_CODE_NEED,    // a, and a refusal if it is none; c: the site
  MF_CODE_MARK,    // after the commit: fact b of node a = c
  MF_CODE_THEN,    // after the commit: routine b on node a
  MF_CODE_REPORT,  // after the commit: string b at node a, of base type c; detail: an mf_severity
} mf_code_kind;

typedef enum {
  MF_PLUS,
  MF_MINUS,
  MF_TIMES,
  MF_DIVIDED,
  MF_REMAINDER,
  MF_SHIFT_LEFT,
  MF_SHIFT_RIGHT,
  MF_BIT_AND,
  MF_BIT_OR,
  MF_BIT_XOR,
  MF_LESS,
  MF_AT_MOST,
  MF_GREATER,
  MF_AT_LEAST,
} mf_arithmetic;

typedef struct {
  uint16_t kind, detail;
  uint32_t a, b, c;
} mf_code;

// How a loop combines what its body gives for each element.
typedef enum {
  MF_FOLD_ANY,
  MF_FOLD_ALL,
  MF_FOLD_JOIN,
  MF_FOLD_COUNT,
  MF_FOLD_FIRST,
  MF_FOLD_LAST,
  MF_FOLD_SPREAD, // the body adds the value in `spread` to facts
  // These run the body for its effects: for each element, until it fails, or until it succeeds.
  MF_FOLD_EACH,
  MF_FOLD_EVERY,
  MF_FOLD_UNTIL,
} mf_fold;

#define MF_ELEMENTS_OF_SET UINT16_MAX

typedef struct {
  uint8_t fold, shape; // the shape of the lattice that is joined or spread
  uint16_t edge;       // a word, or MF_ELEMENTS_OF_SET
  uint32_t source, slot, body;
  mf_datum top;       // of its result
  uint32_t spread;    // a slot
  uint32_t limit;     // if not 0, counting may stop here
  uint32_t captured;  // a list of the outer slots that the body reads
  bool is_growing;    // the body reads facts that are being solved
  bool is_summarized; // its result for one source may be kept
} mf_loop;

// A span of one of the program's sources.
typedef struct {
  uint32_t source, offset, length;
} mf_site;

// An opcode's bit in a filter that rules most instructions out at a glance.
static inline uint64_t mf_opcode_bit(mf_datum opcode) { return UINT64_C(1) << opcode % 64; }

// A rule of a solve, or a clause.
typedef struct {
  uint32_t name, site;
  uint32_t slot, code; // the anchor goes into the slot
  uint64_t opcodes;
  uint64_t anchor_facts; // those of its solve that it reads at its anchor
  uint8_t anchor;        // an mf_base_type
  bool is_dormant;       // it adds nothing until one of those facts has grown
} mf_rule;

typedef struct {
  uint32_t name, site;
  uint8_t node; // an mf_base_type
  mf_type type;
} mf_fact;

typedef enum {
  MF_STEP_SOLVE,
  MF_STEP_REWRITE,
  MF_STEP_REWRITE_BACKWARD,
  MF_STEP_EVALUATE,
  MF_STEP_JUMP_UNLESS, // to `target`, unless `code` holds
  MF_STEP_REPEAT,      // to `target`, if clause `first_rule` has changed something since the last time
} mf_step_kind;

typedef struct {
  uint32_t kind;
  uint32_t first_rule, rule_count, first_fact, fact_count;
  uint32_t code, target;
} mf_step;

// What C or `then` can call: code with parameters in consecutive slots or, with no code, clauses.
typedef struct {
  uint32_t code, first_slot, parameter_count;
  uint32_t first_rule, rule_count;
} mf_routine;

// A table is a run of entries, sorted by key.
typedef struct {
  mf_datum key;
  uint32_t code;
} mf_entry;

typedef struct {
  uint32_t first_entry, entry_count;
} mf_table;

typedef struct {
  uint32_t name, members; // a list of texts
} mf_flags_type;

typedef struct {
  uint32_t name, site, slot, initial; // the code of its default
  uint8_t type;                       // an mf_base_type
} mf_spec_option;

enum { MF_MAX_ARGUMENTS = 32 };

typedef struct {
  uint32_t name, site, signature;
} mf_declared_extern;

// Each table: its element type and its name.
#define MF_PROGRAM_TABLES(X)                                                                                 \
  X(char, text)      /* strings, each ended by a NUL */                                                      \
  X(uint32_t, lists) /* each is a count, then its items */                                                   \
  X(mf_code, code)                                                                                           \
  X(mf_loop, loops)                                                                                          \
  X(mf_site, sites)                                                                                          \
  X(mf_rule, rules)                                                                                          \
  X(mf_fact, facts)                                                                                          \
  X(mf_step, steps)                                                                                          \
  X(mf_routine, routines)                                                                                    \
  X(mf_entry, entries)                                                                                       \
  X(mf_table, tables)                                                                                        \
  X(mf_flags_type, flags_types)                                                                              \
  X(mf_spec_option, options)                                                                                 \
  X(mf_declared_extern, externs)                                                                             \
  X(mf_source, sources)

#define MF_PROGRAM_ITEMS(type, table) const type *table;
#define MF_PROGRAM_COUNT(type, table) uint32_t table##_count;

struct mf_program {
  uint32_t name, summary;
  uint32_t slot_count, cache_count;
  bool reports; // something that rests on facts, so it needs their reasons
  MF_PROGRAM_TABLES(MF_PROGRAM_COUNT)
  MF_PROGRAM_TABLES(MF_PROGRAM_ITEMS)
};

static inline const char *mf_program_text(const mf_program *program, uint32_t text) {
  return program->text + text;
}

static inline mf_location mf_site_location(const mf_program *program, uint32_t site) {
  mf_site span = program->sites[site];
  return (mf_location){&program->sources[span.source], span.offset, span.length};
}

#endif
