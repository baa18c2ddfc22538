// Works out where a rule is not worth running, by abstract interpretation: from what little is known of its
// anchor, a term is bounded by a simpler one that holds wherever it may, or only where it must.
//
// With only the opcode known, the bounds of a group's rules make its filter, which the solver runs once for
// each opcode that it meets. With only the anchor's facts known to be none, a bound of false lets a rule
// sleep until one of them grows.
#include "spec/plan/plan.h"

// Both bounds of each condition are taken at each `else`, so the work must be cut off somewhere.
enum { MAX_STEPS = 2000 };

typedef struct {
  mf_arena *arena;
  mf_term *yes, *no;
  const mf_variable *anchor;
  mf_term *opcode, *tells_traits; // the filter's parameters, or NULL if it is the facts that are known
  unsigned steps;
} knowledge;

static mf_term *both(const knowledge *k, mf_term *a, mf_term *b) {
  if (a == k->no || b == k->yes)
    return a;
  return b == k->no || a == k->yes ? b : MF_TERM(k->arena, IF, .type = MF_TYPE(BOOL), .a = a, .b = b);
}

static mf_term *either(const knowledge *k, mf_term *a, mf_term *b) {
  if (a == k->yes || b == k->no)
    return a;
  return b == k->yes || a == k->no ? b : MF_TERM(k->arena, OR, .type = MF_TYPE(BOOL), .a = a, .b = b);
}

static mf_term *negation(const knowledge *k, mf_term *a) {
  if (a == k->yes || a == k->no)
    return a == k->yes ? k->no : k->yes;
  return MF_TERM(k->arena, NOT, .type = MF_TYPE(BOOL), .a = a);
}

static bool is_anchor(const knowledge *k, const mf_term *term) {
  term = mf_value_behind(term);
  return term->kind == MF_TERM_VARIABLE && term->variable == k->anchor;
}

// The same term for the filter, if the opcode alone decides it; else NULL.
static mf_term *from_opcode(knowledge *k, const mf_term *term) {
  term = mf_value_behind(term);
  if (!k->opcode || !k->steps)
    return NULL;
  k->steps--;
  if (mf_applies(term, MF_DO_opcode))
    return is_anchor(k, term->a) ? k->opcode : NULL;
  bool is_pure =
      term->kind == MF_TERM_APPLY &&
      (term->operation == MF_DO_opcode_trait || term->operation == MF_DO_opcode_map ||
       (mf_operation_has(term->operation, MF_FIXED) && !mf_operation_has(term->operation, MF_COSTLY)));
  if (!is_pure && term->kind != MF_TERM_CONSTANT &&
      (term->kind != MF_TERM_LOOK_UP || term->table->has_routines))
    return NULL;
  mf_term copy = *term;
  for (mf_term **part = copy.parts; part < copy.parts + 3; part++)
    if (*part && !(*part = from_opcode(k, *part)))
      return NULL;
  return mf_new_term(k->arena, copy);
}

static mf_term *bound(knowledge *k, const mf_term *term, bool is_upper);

static mf_term *bound_operation(knowledge *k, const mf_term *term, bool is_upper) {
  mf_term *exact = from_opcode(k, term);
  if (exact)
    return exact == k->opcode ? k->yes : exact;
  if (k->opcode && mf_applies(term, MF_DO_inst_trait) && is_anchor(k, term->a)) {
    mf_term *trait = MF_TERM(k->arena, APPLY, .operation = MF_DO_opcode_trait, .type = MF_TYPE(BOOL),
                             .k = term->k, .a = k->opcode);
    return is_upper ? either(k, negation(k, k->tells_traits), trait) : both(k, k->tells_traits, trait);
  }
  if (mf_applies(term, MF_DO_join))
    return either(k, bound(k, term->a, is_upper), bound(k, term->b, is_upper));
  // None for an argument gives none.
  mf_term *result = is_upper ? k->yes : k->no;
  MF_EACH_PART (part, term)
    if (is_upper && (term->kind == MF_TERM_LOOK_UP ||
                     !mf_signatures[term->operation].parameters[part - term->parts].may_be_none))
      result = both(k, result, bound(k, *part, true));
  return result;
}

static mf_term *bound_choice(knowledge *k, const mf_term *term, bool is_upper) {
  mf_term *condition = bound(k, term->a, is_upper);
  mf_term *first = condition == k->no ? condition : both(k, condition, bound(k, term->b, is_upper));
  if (!term->c)
    return first;
  return either(k, first, both(k, negation(k, bound(k, term->a, !is_upper)), bound(k, term->c, is_upper)));
}

// An action "holds" if it does something.
static mf_term *bound(knowledge *k, const mf_term *term, bool is_upper) {
  mf_term *unknown = is_upper ? k->yes : k->no;
  if (!k->steps)
    return unknown;
  k->steps--;
  term = mf_value_behind(term);
  switch (term->kind) {
  case MF_TERM_CONSTANT:
    return !term->constant[0] != !term->constant[1] ? unknown : term->constant[0] ? k->yes : k->no;
  case MF_TERM_NOT: return negation(k, bound(k, term->a, !is_upper));
  case MF_TERM_OR:
  case MF_TERM_SEQUENCE: return either(k, bound(k, term->a, is_upper), bound(k, term->b, is_upper));
  case MF_TERM_IF:
  case MF_TERM_GUARD: return bound_choice(k, term, is_upper);
  case MF_TERM_LOOP:
  case MF_TERM_ADD: return is_upper && term->fold != MF_FOLD_ALL ? bound_choice(k, term, true) : unknown;
  case MF_TERM_FACT: return !k->opcode && term->dependency == MF_AT_ANCHOR ? k->no : unknown;
  case MF_TERM_APPLY:
  case MF_TERM_LOOK_UP: return bound_operation(k, term, is_upper);
  default: return unknown;
  }
}

static mf_term *where_rule_may_act(knowledge k, const mf_tree_routine *rule) {
  k.anchor = rule->parameters.items[0];
  k.steps = MAX_STEPS;
  return bound(&k, rule->body, true);
}

static mf_term *new_parameter(mf_arena *arena, mf_tree_routine *routine, mf_type type) {
  MF_PUSH(arena, routine->parameters, mf_new_variable(arena, type));
  return mf_variable_term(arena, MF_LAST(routine->parameters));
}

void mf_plan_dispatch(mf_plan *plan, mf_group *group) {
  mf_arena *arena = plan->tree->arena;
  knowledge of_facts = {arena, .yes = mf_constant_term(arena, MF_TYPE(BOOL), true, true),
                        .no = mf_constant_term(arena, MF_TYPE(BOOL), false, false)};
  knowledge of_opcode = of_facts;
  mf_tree_routine filter = {0};
  of_opcode.opcode = new_parameter(arena, &filter, MF_TYPE(OPCODE));
  of_opcode.opcode->variable->is_sure = true;
  of_opcode.tells_traits = new_parameter(arena, &filter, MF_TYPE(BOOL));
  mf_terms admissions = {0};
  for (uint32_t n = 0; n < group->member_count; n++) {
    const mf_tree_routine *rule =
        mf_routine_of_rule(plan->tree, plan->members.items[group->first_member + n]);
    if (where_rule_may_act(of_facts, rule) != of_facts.no)
      group->starters |= UINT64_C(1) << n % 64;
    mf_term *condition = group->anchor == MF_TYPE_INST ? where_rule_may_act(of_opcode, rule) : of_opcode.yes;
    if (condition == of_opcode.yes)
      group->unfiltered |= UINT64_C(1) << n % 64;
    else
      MF_PUSH(arena, admissions,
              MF_TERM(arena, IF, .a = condition,
                      .b = MF_TERM(arena, APPLY, .operation = MF_DO_admit, .k = n % 64)));
  }
  filter.body = mf_chain_terms(arena, MF_TERM_SEQUENCE, admissions.items, admissions.count);
  if (admissions.count)
    group->filter = mf_add_routine(plan->tree, filter);
}
