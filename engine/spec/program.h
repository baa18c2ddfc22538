// The tables that a spec compiles to. They refer to each other by index, so the same tables can be made at
// start-up or written out as C.
#ifndef MF_SPEC_PROGRAM_H
#define MF_SPEC_PROGRAM_H

#include "builtins/datum.h"
#include "spec/compile.h"
#include "spec/types.h"

// Code

// One of the operations of spec/operations.h, on the slots a, b and c and the number k. It puts what it gives
// in the slot `result`. If that is none it goes on at `otherwise`, and else with the next instruction, so a
// path such as i.prev.prev needs no tests, and `and`, `or` and `not` need no instructions. Five have no row
// of their own:
//
//   return     ends the routine, with the value of a
//   jump       goes on at `otherwise`
//   test       gives a
//   copy       gives a, and goes on at `otherwise` either way
//   constant   gives constants[k]
typedef struct {
  uint32_t operation, result, a, b, c, k, otherwise;
} mf_instruction;

// The first always holds none, and the second takes what nothing reads. No two routines share another.
enum { MF_NONE_SLOT, MF_SPARE_SLOT, MF_FIRST_SLOT };

// How a slot or a fact holds its values. A word is signed, so that it can hold `many`.
typedef enum { MF_AS_BYTE, MF_AS_WORD, MF_AS_MASK, MF_AS_DATUM, MF_AS_CURSOR } mf_storage;

// Code that is called with its parameters in its first slots. `rules` have a group instead.
typedef struct {
  uint32_t first_instruction, instruction_count;
  uint32_t first_slot, slot_count, parameter_count;
  uint32_t group;
} mf_routine;

struct mf_run;
// A routine as compiled C.
typedef mf_datum (*mf_native_routine)(struct mf_run *run, const mf_datum *arguments);

// How a loop combines what its body gives for each element.
typedef enum {
  MF_FOLD_ANY,
  MF_FOLD_ALL,
  MF_FOLD_JOIN,
  MF_FOLD_SPREAD, // the body adds one value to facts
  // These mind the order of the elements, or how often each comes.
  MF_FOLD_COUNT,
  MF_FOLD_BEST, // the first of the highest rank
  MF_FOLD_FIRST,
  MF_FOLD_LAST,
  MF_FOLD_EACH,  // runs the body for its effects
  MF_FOLD_UNTIL, // the same, until a clause fires
} mf_fold;

// An element may lie behind several merges of reaching definitions, so only such a fold can go through them.
static inline bool mf_ignores_order(mf_fold fold) { return fold <= MF_FOLD_SPREAD; }

// A loop that goes further asks whether its result is known.
enum { MF_SHORT_LOOP = 12 };

// The `k` of an edge: its list, and whether a merge of reaching definitions makes the loop long at once.
static inline uint32_t mf_edge_detail(uint32_t list, bool stops_at_merges) {
  return list << 1 | stops_at_merges;
}

// A loop whose result is kept in a summary when it turns out long: see solver/summaries.c.
typedef struct {
  uint32_t fold, shape; // the shape of the lattice that is joined or spread
  uint32_t edge, list;
  uint32_t body;       // a routine, of the element and then the outer variables that it reads
  uint32_t limit;      // if not 0, counting may stop here
  uint32_t is_growing; // the body reads facts that are being solved
} mf_loop;

// A hash table of `mask + 1` entries. An entry's value is a constant, or the result of a routine.
typedef struct {
  uint32_t first_entry, mask;
} mf_table;

typedef struct {
  uint64_t key;
  uint32_t constant, routine; // both 0 if it is empty
} mf_entry;

static inline uint32_t mf_table_hash(uint64_t key) { return (uint32_t)(key * 0x9e3779b97f4a7c15U >> 40); }

// Facts and rules

typedef struct {
  uint32_t name, site;
  uint32_t node; // an mf_base_type
  mf_type type;
  uint32_t storage;
  // When it grows at a node: the rules there that read it, and a routine that wakes those elsewhere.
  uint32_t waker;
  uint64_t anchor_readers;
} mf_fact;

// The `k` of an operation on a fact, with all that the common case needs to know.
typedef uint32_t mf_fact_access;
static inline mf_fact_access mf_access_to(uint32_t fact, const mf_fact *declared) {
  return fact << 6 | (uint32_t)(declared->node == MF_TYPE_REG) << 5 | (uint32_t)declared->type.shape << 2 |
         declared->storage;
}
static inline uint32_t mf_accessed_fact(mf_fact_access access) { return access >> 6; }
static inline bool mf_accesses_registers(mf_fact_access access) { return access >> 5 & 1; }
static inline mf_type_shape mf_accessed_shape(mf_fact_access access) { return access >> 2 & 7; }
static inline mf_storage mf_accessed_storage(mf_fact_access access) { return access & 3; }

// A state of a transfer or, if it does not flow, a fact with keys.
typedef struct {
  uint32_t name, site;
  uint32_t node; // an mf_base_type
  uint32_t key_count, flows;
  uint32_t key_flags;          // one more than the flags type of its keys, or 0 if it has none
  uint32_t base, shape, flags; // the mf_type of its values
  uint32_t order, low, high;   // of a bounded integer: MF_LEAST or MF_GREATEST, and signed bounds
} mf_state;

// A rule of a solve, or a clause.
typedef struct {
  uint32_t name, site;
  uint32_t anchor;  // an mf_base_type
  uint32_t routine; // of the anchor
  uint32_t bit;     // its place in its group, modulo 64
} mf_rule;

// The rules of one step that have one kind of anchor. A set of them is a mask, in which the 65th shares the
// bit of the first.
typedef struct {
  uint32_t anchor;
  uint32_t fires_all; // of clauses: not just the first that can
  uint32_t first_member, member_count;
  // Of instructions: a routine of an opcode and of whether that tells the traits. It admits the rules that
  // may apply, beside those of `unfiltered`.
  uint32_t filter;
  uint32_t sweep; // of a solve: a routine that runs the starters at every node
  uint64_t unfiltered;
  uint64_t starters; // the rules that can add something before any fact at their anchor has grown
} mf_group;

typedef enum {
  MF_STEP_SOLVE,
  MF_STEP_REWRITE,
  MF_STEP_TRANSFER,
  MF_STEP_EVALUATE,
  MF_STEP_JUMP_UNLESS, // to `target`, unless `routine` holds
  MF_STEP_REPEAT,      // to `target`, if clause `first_rule` has changed something since the last time
} mf_step_kind;

typedef struct {
  uint32_t kind, is_backward, fires_all;
  uint32_t first_rule, rule_count, first_group, group_count, first_fact, fact_count;
  uint32_t routine, target;
} mf_step;

// Declarations

// A span of one of the program's sources.
typedef struct {
  uint32_t source, offset, length;
} mf_site;

typedef struct {
  uint32_t name, first_member, member_count; // each member is a text
} mf_flags_type;

typedef struct {
  uint32_t name, site;
  uint32_t type;            // an mf_base_type
  uint32_t global, initial; // the routine of its default
} mf_spec_option;

enum { MF_MAX_ARGUMENTS = 32 };

typedef struct {
  uint32_t name, site, signature;
  uint32_t parameter_count, is_procedure;
} mf_declared_extern;

// Each table: its element type and its name. Index 0 of `constants`, `routines` and `sites` stands for
// nothing.
#define MF_PROGRAM_TABLES(X)                                                                                 \
  X(char, text) /* strings, each ended by a NUL */                                                           \
  X(mf_instruction, instructions)                                                                            \
  X(uint8_t, slots) /* each an mf_storage */                                                                 \
  X(mf_datum, constants)                                                                                     \
  X(mf_routine, routines)                                                                                    \
  X(mf_loop, loops)                                                                                          \
  X(mf_table, tables)                                                                                        \
  X(mf_entry, entries)                                                                                       \
  X(mf_fact, facts)                                                                                          \
  X(mf_state, states)                                                                                        \
  X(mf_rule, rules)                                                                                          \
  X(mf_group, groups)                                                                                        \
  X(uint32_t, members)                                                                                       \
  X(mf_step, steps)                                                                                          \
  X(mf_site, sites)                                                                                          \
  X(mf_flags_type, flags_types)                                                                              \
  X(mf_spec_option, options)                                                                                 \
  X(mf_declared_extern, externs)                                                                             \
  X(mf_source, sources)

#define MF_PROGRAM_ITEMS(type, table) const type *table;
#define MF_PROGRAM_COUNT(type, table) uint32_t table##_count;

struct mf_program {
  char version[16]; // of the mirflow that wrote it as C; always the first field
  uint32_t name, summary;
  uint32_t global_count, memo_count, list_count;
  bool reports; // something that rests on facts, so it needs their reasons
  MF_PROGRAM_TABLES(MF_PROGRAM_COUNT)
  MF_PROGRAM_TABLES(MF_PROGRAM_ITEMS)
  const mf_native_routine *native; // of a built-in spec: for each routine, its C or NULL
};

static inline const char *mf_program_text(const mf_program *program, uint32_t text) {
  return program->text + text;
}

static inline mf_location mf_site_location(const mf_program *program, uint32_t site) {
  mf_site span = program->sites[site];
  return (mf_location){&program->sources[span.source], span.offset, span.length};
}

#endif
