// The inside of the checker, which resolves names and types, and builds the tree of spec/tree.h.
//
// A mistake does not stop it. What has one gets the type `wrong`, which fits everywhere and is no cause for
// complaint, so each mistake is reported, and once.
//
// An expression is *growing* if it reads a fact of the solve at hand, whose value can still rise. It may then
// be used only monotonically. A *stage* is one loop, filter or binding of a collection, as in a
// comprehension.
#ifndef MF_SPEC_CHECK_CHECKER_H
#define MF_SPEC_CHECK_CHECKER_H

#include "spec/tree.h"
#include "support/suggest.h"

typedef struct mf_stage mf_stage;

// A checked expression: its term, and what the checks of its surroundings need to know.
typedef struct {
  mf_term *term;
  mf_type type;
  mf_named modifier; // a pattern bound it to the modifier of this name
  // A collection is loops and filters, innermost first, around the term of one element. It is used once.
  mf_stage *stages;
  const mf_syntax *growing; // a read in it of a fact that is being solved
  mf_term *seen_at;         // of a register: the operand that it was taken from
} mf_expr;

// An MF_TERM_LET, MF_TERM_IF, MF_TERM_GUARD or MF_TERM_LOOP that waits for its body.
struct mf_stage {
  mf_term term;
  const mf_syntax *growing;
  mf_stage *outer;
};

typedef struct mf_local {
  mf_location name;
  mf_expr value;
  bool is_used;
  uint32_t earlier_mistakes; // how many there were at its declaration
  struct mf_local *outer;
  uint32_t reference; // one more than the index of the one that declares it
} mf_local;

// The rule or clause at hand.
typedef struct {
  mf_expr anchor;        // with no term outside one
  mf_terms spelt_writes; // the physical definitions that its anchor's pattern spells out
  bool reports;
  bool is_called;        // it is one of some `rules`
  uint32_t applied_size; // of the rules that it applies by `then`
} mf_rule_context;

typedef struct {
  mf_arena *arena;
  mf_tree *tree;
  mf_importer importer;
  unsigned import_depth;
  bool keeps_references;

  mf_names names; // numbers `tree->symbols`
  mf_local *locals;
  mf_location here; // of the syntax at hand
  unsigned depth;
  uint32_t size; // how much syntax has been checked

  mf_map reported;      // hashes of the messages so far, with their places
  mf_map unknown_names; // hashes of their places
  mf_pieces skipped;    // the text that syntax errors hid, which may have declared names
  bool lacks_import;    // a file is missing, which may have declared any name

  mf_rule_context rule;
  uint32_t first_growing_fact;                    // those from here on are being solved, if `is_solving`
  bool is_solving, is_transferring, is_repeating; // inside such a step
  bool is_nested;                                 // inside `when` or `repeat`
  bool fires_all;                                 // no clause of this step hides a later one
  bool is_checking_unused; // a declaration that nothing uses, so its context is unknown
  bool has_open_bundles;
  bool may_create; // registers, blocks and globals
  uint32_t walk_count;
  const mf_syntax *procedure_call; // of the `run` step at hand
} mf_checker;

// check.c: mistakes and limits

enum { MF_MAX_SIZE = 1 << 18 };

mf_expr mf_wrong(mf_checker *c);
static inline bool mf_is_wrong(mf_expr expr) { return expr.type.base == MF_TYPE_WRONG; }
// Each reports the mistake, unless it has been reported already, and gives an expression of the type `wrong`.
mf_expr mf_mistake(mf_checker *c, mf_location location, const char *format, ...) MF_PRINTF(3, 4);
mf_expr mf_mistake_with_note(mf_checker *c, mf_location location, const char *message,
                             mf_location note_location, const char *note);
void mf_warn(mf_checker *c, mf_location location, const char *message, mf_location note_location,
             const char *note);
// Ask it of a name that means nothing, before the costly search for what was meant. True, with the mistake
// counted, if this place has been reported for an earlier use of its def.
bool mf_is_unknown_again(mf_checker *c, mf_location name);
// Whether the name may be declared in text that could not be read.
bool mf_may_be_declared_unseen(const mf_checker *c, mf_text name);
// Call them around the checking of a piece of syntax. They bound the compiler's recursion and the size of the
// code. mf_descend gives the location for mf_ascend to restore.
mf_location mf_descend(mf_checker *c, const mf_syntax *syntax);
void mf_ascend(mf_checker *c, mf_location outer);
void mf_check_source(mf_checker *c, const mf_source *source);

// terms.c: making expressions, at the place of the syntax at hand

mf_expr mf_make(mf_checker *c, mf_term term);
#define MF_MAKE(c, name, ...) mf_make(c, (mf_term){.kind = MF_TERM_##name, __VA_ARGS__})
// Applies an operation. The result has the type of its row in builtins/, unless `type` is set.
mf_expr mf_apply(mf_checker *c, mf_term term);
#define MF_APPLY(c, id, ...) mf_apply(c, (mf_term){.operation = MF_DO_##id, __VA_ARGS__})
// The result is wrong if either argument is, and likewise growing.
mf_expr mf_apply_to_both(mf_checker *c, mf_term term, mf_expr a, mf_expr b);
mf_expr mf_constant(mf_checker *c, mf_type type, mf_datum datum);
mf_expr mf_read_variable(mf_checker *c, mf_variable *variable);
// A variable of that type for a routine to take.
mf_expr mf_new_parameter(mf_checker *c, mf_variables *parameters, mf_type type);
// One for each of the declared parameters.
mf_expr *mf_new_parameters(mf_checker *c, const mf_syntax *declared, mf_variables *parameters);
// Its values in wave32 and in wave64, or NULL.
const mf_datum *mf_constants_of(mf_expr expr);
bool mf_is_constant(mf_expr expr, mf_datum datum);
bool mf_is_anchor(const mf_checker *c, mf_expr expr);
// The result reads whatever growing fact one of the others does.
mf_expr mf_growing_with(mf_expr result, mf_expr a, mf_expr b);
mf_term *mf_sequence(mf_checker *c, mf_terms actions);
// Keeps the value in a variable, by one more action.
mf_expr mf_bind(mf_checker *c, mf_terms *actions, mf_expr value);
// The expression, which refuses the clause where it is none.
mf_expr mf_needed(mf_checker *c, mf_expr expr, const mf_syntax *where);

// names.c

mf_symbol *mf_declare(mf_checker *c, mf_symbol symbol);
mf_symbol *mf_find_symbol(const mf_checker *c, mf_text name);
mf_local *mf_find_local(const mf_checker *c, mf_text name);
// Its number in that space of the target's. If it has none, reports "there is no `what` ...", and gives 0.
uint32_t mf_check_name_in(mf_checker *c, const mf_syntax *named, mf_name_space space, const char *what);
// Names an expression that mf_hold gave. With no name, does nothing.
void mf_name_local(mf_checker *c, const mf_syntax *named, mf_expr value);
// It is a mistake if one of the locals that go was never used.
void mf_leave_scope(mf_checker *c, mf_local *outer);
mf_expr mf_check_name(mf_checker *c, const mf_syntax *syntax);
mf_expr mf_check_register(mf_checker *c, const mf_syntax *syntax);
// A name of the target's, which may hold an @.
mf_expr mf_check_target_name(mf_checker *c, const mf_syntax *syntax, mf_base_type type);

// references.c

// Both note what the syntax's name means. The symbol is NULL for what is built in.
void mf_add_reference(mf_checker *c, const mf_syntax *named, mf_reference reference);
void mf_refer(mf_checker *c, const mf_syntax *named, const mf_symbol *symbol, mf_type type);
// Notes that only those names can stand there, and gives "; did you mean ...?" or "".
const char *mf_refer_to_choices(mf_checker *c, const mf_syntax *named, mf_pieces choices);
mf_pieces mf_names_of_kind(const mf_checker *c, mf_symbol_kind kind);

// types.c

mf_type mf_resolve_type(mf_checker *c, const mf_syntax *syntax);
static inline const char *mf_type_name(const mf_checker *c, mf_type type) {
  return mf_spelling_of_type(c->tree, type);
}
mf_expr mf_convert(mf_checker *c, mf_expr expr, mf_type type, const mf_syntax *where);
// Converts both to one type. False, with both wrong, if there is none.
bool mf_unify(mf_checker *c, mf_expr *a, mf_expr *b, const mf_syntax *where);
// Both give "is not none" as a bool. mf_as_condition refuses an integer, since 0 would count as true.
mf_expr mf_presence_of(mf_checker *c, mf_expr expr);
mf_expr mf_as_condition(mf_checker *c, mf_expr expr, const mf_syntax *where);
// It is a mistake if the expression is growing, since `use` of it, such as "under 'not'", is not monotone.
void mf_forbid_growing(mf_checker *c, mf_expr *expr, const mf_syntax *where, const char *use);

// expressions.c and operators.c

mf_expr mf_check_expr(mf_checker *c, const mf_syntax *syntax);
// Gives a single value: a collection of lattice values is joined, and any other is a mistake.
mf_expr mf_check_scalar(mf_checker *c, const mf_syntax *syntax);
mf_expr mf_check_as(mf_checker *c, const mf_syntax *syntax, mf_type type);
mf_expr mf_check_condition(mf_checker *c, const mf_syntax *syntax);
mf_expr mf_check_key(mf_checker *c, const mf_syntax *call);
mf_expr mf_check_operator(mf_checker *c, const mf_syntax *syntax);
typedef MF_VECTOR(const mf_syntax *) mf_alternatives;
// The parts of `a | b | c`.
mf_alternatives mf_split_alternatives(mf_checker *c, const mf_syntax *syntax);
// Whether the subject equals one of the choices.
mf_expr mf_one_of(mf_checker *c, mf_expr subject, const mf_expr *choices, uint32_t count);

// collections.c

// Each adds an innermost stage. mf_hold gives an expression that can be used any number of times.
mf_expr mf_hold(mf_checker *c, mf_stage **stages, mf_expr expr);
void mf_add_filter(mf_checker *c, mf_stage **stages, mf_expr condition);
// A filter that an explanation can name, if it is a clause's.
void mf_add_guard(mf_checker *c, mf_stage **stages, mf_expr condition, mf_location location);
mf_expr mf_add_loop(mf_checker *c, mf_stage **stages, mf_expr source, mf_operation edge, mf_type element);
// Moves the stages of a collection or a set there, and gives its element, which is not none.
mf_expr mf_enter(mf_checker *c, mf_stage **stages, mf_expr collection, const mf_syntax *where);
// The expression inside the stages: a collection if either is one.
mf_expr mf_inside(mf_checker *c, mf_stage *stages, mf_expr expr);
// Turns the stages into nested loops around `body`, whose values the fold combines.
mf_expr mf_fold_stages(mf_checker *c, mf_stage *stages, mf_fold fold, mf_expr body, const mf_syntax *where);
// Joins a collection of lattice values into one. A single value stays as it is.
mf_expr mf_collapse(mf_checker *c, mf_expr expr, const mf_syntax *where);
bool mf_is_quantifier(mf_text name);
mf_expr mf_check_quantifier(mf_checker *c, const mf_syntax *syntax);
// The same with no variable, as in count(b.preds).
mf_expr mf_quantify(mf_checker *c, const mf_syntax *syntax, mf_expr collection);

// numbers.c

// Of a type such as `min 0..63`. False after a mistake.
bool mf_check_bounds(mf_checker *c, const mf_syntax *type);
// Clamps the value, if its type has bounds.
mf_expr mf_within_bounds(mf_checker *c, mf_expr value, const mf_syntax *type);
// Converts between an integer and the lattices of integers.
mf_expr mf_reshape(mf_checker *c, mf_expr number, mf_type_shape to, const mf_syntax *where);
// These give no term where the rules for plain integers will do. The operation is an mf_arithmetic.
mf_expr mf_calculate_numbers(mf_checker *c, const mf_syntax *syntax, unsigned operation, mf_expr a,
                             mf_expr b);
mf_expr mf_check_number_call(mf_checker *c, mf_expr subject, const mf_syntax *call);

// walks.c

// Adds the stages of a walk, and names and gives its element.
mf_expr mf_check_walk(mf_checker *c, mf_stage **stages, const mf_syntax *range);
// The walk that the element comes from, for a call such as `x.distance`.
mf_term *mf_walk_of(mf_checker *c, mf_expr element, const mf_syntax *call);

// calls.c and externs.c

mf_expr mf_check_value_call(mf_checker *c, const mf_syntax *syntax);
// A call of an action or a procedure.
mf_term *mf_check_command(mf_checker *c, const mf_syntax *syntax);
// The body of a def or an action, with its parameters standing for the arguments.
mf_expr mf_expand(mf_checker *c, mf_symbol *symbol, const mf_expr *arguments, const mf_syntax *where);
mf_expr mf_fact_at(mf_checker *c, const mf_symbol *fact, mf_expr node, const mf_syntax *where);
// The fact that `node.name` means, or NULL.
mf_symbol *mf_find_fact(const mf_checker *c, mf_text name, mf_type node);
void mf_declare_extern(mf_checker *c, const mf_syntax *syntax);
mf_expr mf_check_extern_call(mf_checker *c, const mf_symbol *callee, const mf_expr *first,
                             const mf_syntax *call);

// lines.c, patterns.c, templates.c and actions.c

// Beside an operand's flags in the syntax tree: its hole holds a collection.
enum { MF_SPLICED = 1 << 15 };

// Checks a line of MIR against what its opcode takes, if that is a constant.
void mf_check_line(mf_checker *c, const mf_syntax *line, mf_expr opcode, bool omits_modifiers);
// The line's `...`, or NULL.
const mf_syntax *mf_rest_of(const mf_syntax *line);
// Whether it gives its sources by name, or takes them from another instruction.
bool mf_is_by_name(const mf_syntax *line);
// None if it has no name, or one that no opcode knows.
mf_named mf_name_of_operand(const mf_syntax *operand);
// What the opcode takes at that source operand of the line.
mf_operand_desc mf_desc_of_source(const mf_syntax *line, const mf_syntax *operand, mf_opcode opcode,
                                  bool omits_modifiers);
mf_expr mf_check_mir_literal(mf_checker *c, const mf_syntax *syntax);
// Adds the stages that match the pattern at an instruction or, with NULL, where `with` leads.
void mf_check_pattern(mf_checker *c, mf_stage **stages, const mf_syntax *pattern, const mf_expr *anchor);
// Appends the actions that insert it, and names its last instruction.
void mf_check_template(mf_checker *c, mf_terms *actions, const mf_syntax *insert, mf_expr place);
// It is a mistake to put a modifier where a source goes.
void mf_require_source(mf_checker *c, mf_expr value, const mf_syntax *where);
mf_term *mf_check_actions(mf_checker *c, const mf_syntax *actions);

// states.c

void mf_declare_state(mf_checker *c, const mf_syntax *syntax);
void mf_declare_shared_clauses(mf_checker *c, const mf_syntax *syntax);
// A copy of the list, with the shared clauses that each `run` names in its place.
mf_syntax *mf_with_shared_clauses(mf_checker *c, const mf_syntax *clauses, bool allows_them);
// The syntax is its name, or a call of it whose `first` argument has been checked.
mf_expr mf_read_state_at(mf_checker *c, const mf_symbol *symbol, const mf_syntax *syntax,
                         const mf_expr *first);
// NULL unless the `set` is of a state.
mf_term *mf_check_state_setting(mf_checker *c, const mf_syntax *action);
// `advance`, `forget`, `holders` or `origin` of a state. Any other call has no term.
mf_expr mf_check_state_call(mf_checker *c, const mf_syntax *call);

// rules.c, declarations.c and steps.c

void mf_check_rule(mf_checker *c, const mf_syntax *rule);
// Gives the greatest size of one, with the rules that it applies written out.
uint32_t mf_check_clauses(mf_checker *c, const mf_syntax *clauses, bool are_called);
// False if it is no declaration.
bool mf_check_declaration(mf_checker *c, const mf_syntax *syntax);
void mf_check_items(mf_checker *c, const mf_syntax *items);

// The checks that have a file each

// It is a mistake if an earlier rule of the list has this one's name or, among clauses, always matches first.
void mf_check_shadowing(mf_checker *c, const mf_syntax *list, const mf_syntax *rule);
// Defs, actions and shared clauses are checked where they are used. This checks those of the source that are
// not.
void mf_check_unused(mf_checker *c, const mf_source *source);
// These warn, of a tree that has no mistakes.
void mf_warn_of_none_comparisons(mf_checker *c);
void mf_warn_of_quadratic_loops(mf_checker *c);

#endif
