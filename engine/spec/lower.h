// The inside of the spec compiler. It checks a syntax tree and lowers it to tables in one walk. A def or an
// action is lowered anew at each use, so every check sees through it.
#ifndef MF_SPEC_LOWER_H
#define MF_SPEC_LOWER_H

#include "spec/program.h"
#include "spec/syntax.h"
#include "spec/words/words.h"

typedef struct mf_stage mf_stage;

// A lowered expression.
typedef struct {
  uint32_t code;
  mf_type type;
  // A collection is loops and filters, innermost first, around the code of one element. It is used once.
  mf_stage *stages;
  const mf_syntax *growing; // a read in it of a fact that is being solved
  bool is_dormant;          // it is none while the anchor's facts are
  bool is_anchor_opcode;
  uint32_t seen_at;   // of a register: the code of the operand that it was taken from
  uint64_t ruled_out; // the mf_opcode_bit of anchors for which it is none
} mf_term;

typedef enum { MF_STAGE_BIND, MF_STAGE_FILTER, MF_STAGE_LOOP } mf_stage_kind;

struct mf_stage {
  mf_stage_kind kind;
  mf_term term; // the value, the condition or the source
  uint32_t slot;
  uint32_t site;       // of a clause's condition
  uint16_t edge;       // as in mf_loop
  uint32_t body_start; // the code from here on lies inside the loop
  mf_stage *outer;
};

typedef struct mf_local {
  mf_text name;
  mf_location location;
  mf_term term;
  bool is_used;
  struct mf_local *outer;
} mf_local;

typedef enum {
  MF_SYMBOL_DEF,
  MF_SYMBOL_ACTION,
  MF_SYMBOL_RULES,
  MF_SYMBOL_FACT,
  MF_SYMBOL_TABLE,
  MF_SYMBOL_EXTERN,
  MF_SYMBOL_VALUE, // an option, a `let` step or a member of a `flags`
  MF_SYMBOL_TYPE,
} mf_symbol_kind;

// One name may have several, for different types of first argument.
typedef struct mf_symbol {
  mf_symbol_kind kind;
  const mf_syntax *syntax;
  mf_type subject, result;
  uint32_t index; // in its table; of a value, its code
  uint64_t ruled_out;
  bool is_used, is_being_lowered;
  struct mf_symbol *namesake;
} mf_symbol;

// The rule or clause at hand.
typedef struct {
  mf_base_type anchor;
  uint32_t slot;
  uint64_t anchor_facts;
  mf_ids spelt_writes; // slots: the physical definitions that its anchor's pattern spells out
  bool edits, reports;
  bool is_called; // it is one of some `rules`
} mf_rule_context;

#define MF_COMPILER_TABLE(type, table) MF_VECTOR(type)(table);

typedef struct {
  mf_arena *arena; // for scratch
  mf_importer importer;
  MF_PROGRAM_TABLES(MF_COMPILER_TABLE)
  mf_program header;
  MF_VECTOR(const mf_source *) opened; // as `sources`, which are copies
  unsigned import_depth;

  mf_names names;
  MF_VECTOR(mf_symbol *) symbols; // by name
  mf_local *locals;
  MF_VECTOR(bool) slot_is_growing;
  uint32_t lowest_slot; // that has been read since the expression at hand began
  unsigned depth;

  mf_rule_context rule;
  uint32_t first_growing_fact; // those from here on are being solved, if `is_solving`
  bool is_solving, is_repeating, is_nested, may_create;
  const mf_syntax *procedure_call; // of the `run` step at hand
} mf_compiler;

// emit.c: the tables

_Noreturn void mf_spec_error(const mf_compiler *c, mf_location location, const char *format, ...)
    MF_PRINTF(3, 4);
_Noreturn void mf_spec_error_with_note(const mf_compiler *c, mf_location location, const char *message,
                                       mf_location note_location, const char *note);
// Bounds the recursion of the compiler, and so of the solver, and the size of the code. Undo with c->depth--.
void mf_descend(mf_compiler *c, const mf_syntax *syntax);
uint32_t mf_emit(mf_compiler *c, mf_code code);
#define MF_EMIT(c, name, ...) mf_emit(c, (mf_code){.kind = MF_CODE_##name, __VA_ARGS__})
uint32_t mf_emit_text(mf_compiler *c, mf_text text);
uint32_t mf_emit_list(mf_compiler *c, mf_ids items);
uint32_t mf_emit_site(mf_compiler *c, mf_location location);
uint32_t mf_emit_sequence(mf_compiler *c, mf_ids statements);
// Sorts the entries from `first_entry` on into a table.
uint32_t mf_emit_table(mf_compiler *c, uint32_t first_entry);
uint32_t mf_new_slot(mf_compiler *c);
mf_term mf_constant(mf_compiler *c, mf_type type, mf_datum datum);
mf_term mf_slot_term(mf_compiler *c, mf_type type, uint32_t slot);
// Whether it is a constant, and which in wave32 and in wave64.
bool mf_constant_pair(const mf_compiler *c, mf_term term, mf_datum pair[2]);
bool mf_is_constant(const mf_compiler *c, mf_term term, mf_datum *datum);
// Whether the code is just the variable of the anchor at hand.
bool mf_is_anchor(const mf_compiler *c, uint32_t code);
uint32_t mf_emit_hidden(mf_compiler *c, mf_hidden_word word, uint32_t subject, uint32_t second,
                        uint32_t third);

// scope.c: names

mf_symbol *mf_declare(mf_compiler *c, mf_symbol symbol);
mf_symbol *mf_find_symbol(const mf_compiler *c, mf_text name);
mf_local *mf_find_local(const mf_compiler *c, mf_text name);
// Names a term that mf_hold gave. With no name, does nothing.
void mf_name_local(mf_compiler *c, const mf_syntax *named, mf_term term);
// Fails if one of the locals that go was never used.
void mf_leave_scope(mf_compiler *c, mf_local *outer);
mf_term mf_use_local(mf_compiler *c, mf_local *local);
mf_term mf_lower_name(mf_compiler *c, const mf_syntax *syntax);
mf_term mf_lower_register(mf_compiler *c, const mf_syntax *syntax);
// A name of the target's, which may hold an @.
mf_term mf_lower_target_name(mf_compiler *c, const mf_syntax *syntax, mf_base_type type);

// typing.c

mf_type mf_resolve_type(mf_compiler *c, const mf_syntax *syntax);
const char *mf_type_name(const mf_compiler *c, mf_type type);
bool mf_converts(mf_type from, mf_type to);
mf_term mf_convert(mf_compiler *c, mf_term term, mf_type type, const mf_syntax *where);
// Converts both to one type.
void mf_unify(mf_compiler *c, mf_term *a, mf_term *b, const mf_syntax *where);
// Whether it is not none. The second refuses an integer, for which that is seldom meant.
mf_term mf_presence_of(mf_compiler *c, mf_term term);
mf_term mf_as_condition(mf_compiler *c, mf_term term, const mf_syntax *where);
// Fails if the term is growing, since `use` of it, such as "under 'not'", is not monotone.
void mf_require_settled(const mf_compiler *c, mf_term term, const mf_syntax *where, const char *use);

// expressions.c and operators.c

mf_term mf_lower(mf_compiler *c, const mf_syntax *syntax);
// No collection: one of lattice values is joined.
mf_term mf_lower_scalar(mf_compiler *c, const mf_syntax *syntax);
mf_term mf_lower_as(mf_compiler *c, const mf_syntax *syntax, mf_type type);
mf_term mf_lower_condition(mf_compiler *c, const mf_syntax *syntax);
mf_term mf_lower_operator(mf_compiler *c, const mf_syntax *syntax);
typedef MF_VECTOR(const mf_syntax *) mf_alternatives;
// The parts of `a | b | c`.
mf_alternatives mf_split_alternatives(mf_compiler *c, const mf_syntax *syntax);
// Whether the subject equals one of the terms.
mf_term mf_lower_one_of(mf_compiler *c, mf_term subject, const mf_term *choices, uint32_t count);

// collections.c

// Each adds an innermost stage. mf_hold gives a term that is cheap to read again.
mf_term mf_hold(mf_compiler *c, mf_stage **stages, mf_term term);
mf_stage *mf_add_filter(mf_compiler *c, mf_stage **stages, mf_term condition);
mf_term mf_add_loop(mf_compiler *c, mf_stage **stages, mf_term source, uint16_t edge, mf_type element);
// Moves the stages of a collection or a set there, and gives its element, which is not none.
mf_term mf_enter(mf_compiler *c, mf_stage **stages, mf_term collection, const mf_syntax *where);
// The term inside the stages: a collection if either is one.
mf_term mf_inside(mf_compiler *c, mf_stage *stages, mf_term term);
// The code that runs the stages, and combines what `body` gives.
mf_term mf_fold_stages(mf_compiler *c, mf_stage *stages, mf_fold fold, mf_term body, const mf_syntax *where);
mf_term mf_collapse(mf_compiler *c, mf_term term, const mf_syntax *where);
bool mf_is_quantifier(mf_text name);
mf_term mf_lower_quantifier(mf_compiler *c, const mf_syntax *syntax);
// The same with no variable, as in count(b.preds).
mf_term mf_quantify(mf_compiler *c, const mf_syntax *syntax, mf_term collection);

// calls.c

mf_term mf_lower_call(mf_compiler *c, const mf_syntax *syntax);
// A call of an action, a verb or a procedure.
uint32_t mf_lower_command(mf_compiler *c, const mf_syntax *syntax);
// The body of a def or an action, with its parameters standing for the arguments.
mf_term mf_expand(mf_compiler *c, mf_symbol *symbol, const mf_term *arguments, const mf_syntax *where);
mf_term mf_read_fact(mf_compiler *c, const mf_symbol *fact, mf_term node, const mf_syntax *where);
// The fact that `node.name` means, or NULL.
mf_symbol *mf_find_fact(const mf_compiler *c, mf_text name, mf_type node);

// externs.c

void mf_declare_extern(mf_compiler *c, const mf_syntax *syntax);
mf_term mf_lower_extern_call(mf_compiler *c, const mf_symbol *callee, const mf_term *first,
                             const mf_syntax *call);
// Lowers a def or an action that nothing used, for its mistakes.
void mf_check_unused(mf_compiler *c, mf_symbol *symbol);

// lines.c, patterns.c, templates.c, actions.c

// Beside an operand's flags in the syntax tree: its hole holds a collection.
enum { MF_SPLICED = 1 << 15 };

// Checks a line of MIR against what its opcode takes, if that is a constant.
void mf_check_line(const mf_compiler *c, const mf_syntax *line, mf_term opcode, bool omits_modifiers);
mf_term mf_lower_mir_literal(mf_compiler *c, const mf_syntax *syntax);
// Adds the stages that match the pattern at an instruction or, with NULL, where `with` leads.
void mf_lower_pattern(mf_compiler *c, mf_stage **stages, const mf_syntax *pattern, const mf_term *anchor);
// Appends the statements that insert it, and names its last instruction.
void mf_lower_template(mf_compiler *c, mf_ids *statements, const mf_syntax *insert, mf_term place);
uint32_t mf_lower_actions(mf_compiler *c, const mf_syntax *actions);
// The term, which refuses the clause where it is none.
mf_term mf_needed(mf_compiler *c, mf_term term, const mf_syntax *where);

// rules.c, shadowing.c, declarations.c, steps.c

void mf_add_check(mf_compiler *c, mf_stage **stages, mf_term condition, mf_location location);
void mf_lower_rule(mf_compiler *c, const mf_syntax *rule);
void mf_lower_clauses(mf_compiler *c, const mf_syntax *clauses, bool are_called);
// Fails if an earlier rule of the list has this one's name or, among clauses, always matches first.
void mf_check_against_earlier(const mf_compiler *c, const mf_syntax *list, const mf_syntax *rule);
// False if it is no declaration.
bool mf_lower_declaration(mf_compiler *c, const mf_syntax *syntax);
void mf_lower_items(mf_compiler *c, const mf_syntax *items);
void mf_lower_source(mf_compiler *c, const mf_source *source);

// simplify.c

void mf_simplify_code(mf_compiler *c);

#endif
