// The typed tree of a spec: what the checker makes of the syntax, the planner annotates, and the lowering
// turns into tables. It keeps every name and place, also of a spec that has mistakes. One arena owns all of
// it.
//
// A def or an action is checked anew at each use, as a C++ template is, and stands in the tree where it was
// used. So types and monotonicity see through it, and nothing is called but C. A pattern is the tests and
// variables that one could write by hand, and a collection is the nested loops of whatever consumes it.
#ifndef MF_SPEC_TREE_H
#define MF_SPEC_TREE_H

#include "spec/operations.h"
#include "spec/program.h"
#include "spec/syntax.h"
#include "target/target.h"

typedef struct mf_term mf_term;
typedef struct mf_symbol mf_symbol;

typedef struct mf_variable {
  mf_location declared; // its name; nowhere for one of the compiler's own
  mf_type type;
  const mf_term *binder;    // its `let` or loop; NULL for a parameter of its routine
  struct mf_variable *walk; // of the element of a walk: what holds that
  bool walks_everywhere;    // of such an element: the walk has neither `within` nor `until`
  bool is_growing;          // it holds what a fact that is being solved gave
  bool is_sure;             // it is never none
  bool outlives_binder;     // it is the operand where a register was seen, and is read where that is used
  uint32_t age;             // the planner's: it rises in the order of binding
  uint32_t slot;            // the lowering's
} mf_variable;

// The comments name the fields that each kind uses. Every term gives a datum; that of an action means
// nothing.
typedef enum {
  MF_TERM_CONSTANT, // constant: in wave32 and in wave64
  MF_TERM_STRING,   // string
  MF_TERM_VARIABLE, // variable
  MF_TERM_LET,      // variable = a, in b; with no b it is an action, and the variable is for those after it
  MF_TERM_IF,       // if a then b else c, which may be missing
  MF_TERM_GUARD,    // if a then b, as a condition of a clause: its place is blamed if it fails
  MF_TERM_OR,       // a unless it is none, then b
  MF_TERM_NOT,      // a
  MF_TERM_APPLY,    // operation, k, and the arguments a, b and c; a missing one is none
  MF_TERM_LOOK_UP,  // a, in table
  MF_TERM_LOOP,     // fold of b, for variable in the edge `operation` of a
  MF_TERM_FACT,     // symbol, at node a
  MF_TERM_ADD,      // symbol, at node a, += b
  MF_TERM_SEQUENCE, // a and then b, for their effects
  MF_TERM_CHANGE, // the actions a as one change, from the instruction b; k: true for `must`. Gives whether it
                  // fired
  MF_TERM_NEED,   // a; the change is refused if that is none
} mf_term_kind;

// How the rule that reads a fact is run again when the fact grows.
typedef enum {
  MF_NOT_GROWING,
  MF_AT_ANCHOR, // by the fact's `anchor_readers`
  MF_BY_PATH,   // by the fact's waker, which follows the path to the read backwards
  MF_BY_WATCH,  // the read puts the rule on a list of watchers
} mf_dependency;

typedef struct {
  mf_datum key;
  mf_datum constant; // its value, unless it has a routine
  uint32_t routine;
} mf_tree_entry;

typedef struct {
  MF_VECTOR(mf_tree_entry) entries;
  bool has_routines;
  uint32_t number; // the lowering's, from 1
} mf_tree_table;

struct mf_term {
  uint8_t kind, fold;
  uint8_t dependency; // of a fact: the checker says MF_BY_WATCH of all that grow, and the planner does better
  bool is_immediate;  // of an operand that a pattern binds: its opcode takes nothing else there
  uint16_t operation;
  uint16_t height;
  mf_type type;
  uint32_t k;
  mf_location location;
  union {
    struct {
      mf_term *a, *b, *c;
    };
    mf_term *parts[3];
  };
  union {
    const mf_datum *constant;
    const char *string;
    mf_variable *variable;
    const mf_symbol *symbol;
    mf_tree_table *table;
  };
  struct mf_term_plan *plan; // of a loop, and of a term whose result is remembered
};

#define MF_EACH_PART(part, term)                                                                             \
  for (mf_term *const *(part) = (term)->parts; (part) < (term)->parts + 3; (part)++)                         \
    if (*(part))

typedef enum {
  MF_SYMBOL_DEF,
  MF_SYMBOL_ACTION,
  MF_SYMBOL_RULES,
  MF_SYMBOL_SHARED, // clauses for transfers
  MF_SYMBOL_FACT,
  MF_SYMBOL_STATE, // or a fact with keys
  MF_SYMBOL_TABLE,
  MF_SYMBOL_EXTERN,
  MF_SYMBOL_GLOBAL, // an option or a `let` step
  MF_SYMBOL_FLAG,
  MF_SYMBOL_TYPE,
} mf_symbol_kind;

// What a spec declares. One name may have several, for different types of first argument.
struct mf_symbol {
  mf_symbol_kind kind;
  const mf_syntax *syntax;
  mf_type subject;
  mf_type result; // of a def: as it was at its latest use
  bool gives_collection;
  mf_type key;           // of a state
  uint32_t number;       // among the facts, states, externs or globals; of a flag, its bit
  uint32_t routine;      // of `rules`, or of an option's default
  uint32_t size;         // of `rules`: their terms, with the rules that they apply written out
  mf_tree_table *table;  // of a table
  const char *signature; // of an extern
  bool is_used, is_being_checked;
  mf_symbol *namesake;
};

typedef enum {
  MF_REFERS_TO_VALUE, // a bare name, or one in a declaration
  MF_REFERS_TO_VARIABLE,
  MF_REFERS_TO_MEMBER, // the `f` of `x.f` or of `f(x)`
  MF_REFERS_TO_TYPE,
  MF_REFERS_TO_TARGET, // a name of LLVM's, in a place where nothing else can stand
  MF_REFERS_TO_CHOICE, // one of a few names, such as that of a clause or a severity
  MF_REFERS_TO_IMPORT,
} mf_reference_kind;

// A name in the text, and what it means there. A name that means nothing has one too, with the type `wrong`,
// so that an editor can say what else could stand there.
typedef struct {
  mf_reference_kind kind;
  mf_location at;
  mf_location declared;    // nowhere for what is built in
  const mf_symbol *symbol; // if the spec declares it, and it is no variable
  mf_type type;
  mf_type receiver;    // of a member: the type of its first argument
  mf_name_space space; // of a name of LLVM's
  mf_opcode opcode;    // of the name of an operand: that of its line, unless it is computed
  mf_pieces choices;
  uint32_t symbol_count; // so many of the tree's `symbols` are declared by then
  // One more than the index of the reference that declares the innermost variable in scope, or 0. The `scope`
  // of that one leads to the next variable further out.
  uint32_t scope;
} mf_reference;

typedef MF_VECTOR(mf_variable *) mf_variables;

// What runs as one piece: a rule, a step's expression, or what C calls back. `rules` have clauses instead.
typedef struct {
  mf_variables parameters;
  mf_term *body;
  uint32_t first_rule, rule_count, group;
  bool reports;    // it may report something that facts explain
  bool is_element; // of a summary, and so runs apart from its rule
} mf_tree_routine;

typedef struct {
  const mf_syntax *syntax;
  mf_base_type anchor;
  uint32_t routine;
} mf_tree_rule;

typedef struct {
  const mf_symbol *symbol;
  mf_state state;
} mf_tree_state;

typedef MF_VECTOR(const mf_symbol *) mf_symbols;

// Rules, routines and steps are numbered as in the program.
typedef struct {
  mf_arena *arena;
  const char *name, *summary;
  MF_VECTOR(const mf_source *) sources;
  MF_VECTOR(mf_symbol *) symbols; // the latest of each name
  mf_symbols facts, options, externs, flags_types;
  MF_VECTOR(mf_tree_state) states;
  uint32_t global_count;
  MF_VECTOR(mf_tree_routine) routines;
  MF_VECTOR(mf_tree_rule) rules;
  MF_VECTOR(mf_step) steps;
  MF_VECTOR(mf_reference)
  references; // for an editor; one in a def or an action is there for each use of that
  uint32_t mistakes;
} mf_tree;

// Reports every mistake, and warns of what is likely to be one. Fails only on a spec that is past a limit.
mf_tree *mf_check_spec(mf_arena *arena, const mf_source *source, mf_importer importer);
// The same, and keeps the `references`.
mf_tree *mf_check_spec_for_editor(mf_arena *arena, const mf_source *source, mf_importer importer);

// The name that holds that offset of the source, or NULL.
const mf_reference *mf_reference_at(const mf_tree *tree, const mf_source *source, uint32_t offset);

// As a spec spells it.
const char *mf_spelling_of_type(const mf_tree *tree, mf_type type);
// The name with its @ filled in for one wave size.
mf_text mf_spelling_in_wave(mf_arena *arena, mf_text name, mf_name_space space, bool is_wave32);
// Of the language's own constants, such as `true`: the name, or NULL past the last.
const char *mf_constant_at(size_t index, mf_type *type);

// Building

mf_term *mf_new_term(mf_arena *arena, mf_term term);
#define MF_TERM(arena, name, ...) mf_new_term(arena, (mf_term){.kind = MF_TERM_##name, __VA_ARGS__})
mf_term *mf_constant_term(mf_arena *arena, mf_type type, mf_datum in_wave32, mf_datum in_wave64);
mf_variable *mf_new_variable(mf_arena *arena, mf_type type);
mf_term *mf_variable_term(mf_arena *arena, mf_variable *variable);
// Joins the terms by MF_TERM_SEQUENCE or MF_TERM_OR, in a balanced tree. With no terms it is none.
mf_term *mf_chain_terms(mf_arena *arena, mf_term_kind kind, mf_term *const *terms, uint32_t count);
uint32_t mf_add_routine(mf_tree *tree, mf_tree_routine routine);

typedef MF_VECTOR(mf_term *) mf_terms;

// Reading

static inline bool mf_applies(const mf_term *term, mf_operation operation) {
  return term->kind == MF_TERM_APPLY && term->operation == operation;
}
// Whether it is the same constant in both wave sizes.
static inline bool mf_is_plain_constant(const mf_term *term) {
  return term->kind == MF_TERM_CONSTANT && term->constant[0] == term->constant[1];
}
// The term that gives this one its value, behind variables and `let`s.
const mf_term *mf_value_behind(const mf_term *term);

#endif
