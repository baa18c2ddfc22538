// Warns of a loop that takes quadratic time: it is as long as a block or the function, it runs for each of
// many nodes, and no summary can share its result, since its body reads an outer variable.
#include "spec/check/checker.h"

// The variables that are bound around a term, innermost first.
typedef struct scope {
  const mf_variable *variable;
  const struct scope *outer;
} scope;

static bool is_in(const scope *around, const mf_variable *variable) {
  while (around && around->variable != variable)
    around = around->outer;
  return around;
}

// One of those variables that the term reads, or NULL.
static const mf_variable *variable_read(const mf_term *term, const scope *around) {
  if (term->kind == MF_TERM_VARIABLE)
    return is_in(around, term->variable) ? term->variable : NULL;
  MF_EACH_PART (part, term) {
    const mf_variable *read = variable_read(*part, around);
    if (read)
      return read;
  }
  return NULL;
}

// How often a term runs.
typedef enum { ONCE, FOR_EACH_BLOCK, FOR_EACH_NODE } frequency;

// The instructions of each block in turn are those of the function.
static bool is_repeated(const mf_term *loop, frequency runs) {
  return runs == FOR_EACH_NODE || (runs == FOR_EACH_BLOCK && loop->operation != MF_DO_block_insts);
}

static void warn(mf_checker *c, const mf_term *loop, const mf_variable *outer) {
  mf_warn(c, loop->location,
          "this loop takes quadratic time: it goes through a block or the function again at each node",
          outer->declared,
          outer->declared.source
              ? "its body reads this variable, so one answer cannot serve all; a fact in a "
                "solve takes linear time"
              : NULL);
}

static void visit(mf_checker *c, const mf_term *term, const scope *around, frequency runs) {
  scope inner = {term->variable, around};
  bool is_long = term->kind == MF_TERM_LOOP && mf_operation_has(term->operation, MF_LONG);
  // A search for the nearest mostly ends soon.
  if (is_long && term->fold != MF_FOLD_SPREAD && term->fold != MF_FOLD_FIRST && is_repeated(term, runs)) {
    const mf_variable *outer = variable_read(term->b, around);
    if (outer) {
      warn(c, term, outer);
      return;
    }
  }
  frequency body_runs = runs;
  if (is_long)
    body_runs = term->operation == MF_DO_blocks && runs == ONCE ? FOR_EACH_BLOCK : FOR_EACH_NODE;
  bool binds = term->kind == MF_TERM_LET || term->kind == MF_TERM_LOOP;
  MF_EACH_PART (part, term) {
    bool is_body = binds && part == &term->b;
    visit(c, *part, is_body ? &inner : around, is_body ? body_runs : runs);
  }
}

void mf_warn_of_quadratic_loops(mf_checker *c) {
  MF_EACH_ITEM (rule, c->tree->rules) {
    const mf_tree_routine *routine = &c->tree->routines.items[rule->routine];
    frequency runs = rule->anchor == MF_TYPE_BLOCK ? FOR_EACH_BLOCK : FOR_EACH_NODE;
    visit(c, routine->body, &(scope){.variable = routine->parameters.items[0]},
          rule->anchor == MF_TYPE_FUNC ? ONCE : runs);
  }
}
