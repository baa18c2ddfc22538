// Warns of a loop that takes quadratic time: it is as long as a block or the function, it runs for each of
// many nodes, and no summary can share its result, since it is a walk or its body reads an outer variable.
// Whether the `until` of a walk comes soon depends on the code, so solver/walks.c watches for that.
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

// The element's own distance is the usual way to end a walk that has no limit.
static bool reads_distance(const mf_term *term) {
  if (term->kind == MF_TERM_APPLY && mf_operation_has(term->operation, MF_OF_WALK))
    return true;
  MF_EACH_PART (part, term)
    if (reads_distance(*part))
      return true;
  return false;
}

static bool is_endless_walk(const mf_term *term) {
  if (term->kind != MF_TERM_LOOP || !term->variable->walks_everywhere)
    return false;
  bool may_end_early = term->fold == MF_FOLD_FIRST ||
                       ((term->fold == MF_FOLD_ANY || term->fold == MF_FOLD_ALL) && reads_distance(term->b));
  return !may_end_early;
}

static void visit(mf_checker *c, const mf_term *term, const scope *around, frequency runs) {
  if (runs != ONCE && is_endless_walk(term)) {
    mf_warn(c, term->location,
            "this walk takes quadratic time: it goes through the function again at each node; give it "
            "'within' or 'until'",
            MF_NOWHERE, NULL);
    return;
  }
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
