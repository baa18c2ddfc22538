// Decides which results are memoized. A term that reads no variable is cached, and the result of a loop that
// turns out long is kept by its source. This keeps most plainly written specs linear.
#include "builtins/arithmetic.h"
#include "spec/plan/plan.h"

// In operations. Looking a result up takes about three.
enum { WORTH_CACHING = 4 };

// What is known of a term and all of its parts.
typedef struct {
  uint32_t oldest; // the least age of a variable that it reads
  uint32_t cost;
  bool reads_facts, varies;
  bool has_reasons;            // it may read a fact that is no mark
  bool grows, grows_elsewhere; // it reads a fact that is being solved; and not at the anchor
  bool acts;                   // so it must run each time
  bool leaks;                  // one of its variables is read after it
} profile;

typedef struct {
  mf_plan *plan;
  mf_arena *arena;
  uint32_t age;
} planner;

static mf_term_plan *plan_of(const planner *p, mf_term *term) {
  if (!term->plan)
    term->plan = MF_NEW(p->arena, mf_term_plan, 1);
  return term->plan;
}

static void add_profile(profile *whole, profile part) {
  whole->oldest = part.oldest < whole->oldest ? part.oldest : whole->oldest;
  whole->cost += part.cost;
  whole->reads_facts |= part.reads_facts;
  whole->has_reasons |= part.has_reasons;
  whole->varies |= part.varies;
  whole->grows |= part.grows;
  whole->grows_elsewhere |= part.grows_elsewhere;
  whole->acts |= part.acts;
  whole->leaks |= part.leaks;
}

static profile own_profile(const mf_term *term) {
  profile own = {.oldest = term->kind == MF_TERM_VARIABLE ? term->variable->age : UINT32_MAX};
  uint32_t traits = mf_signatures[term->operation].traits;
  switch (term->kind) {
  case MF_TERM_APPLY:
    own.cost = traits & MF_COSTLY ? WORTH_CACHING : 1;
    own.varies = !(traits & MF_FIXED);
    own.acts = traits & (MF_CREATES | MF_TRANSIENT);
    own.reads_facts = term->operation == MF_DO_call_extern;
    break;
  case MF_TERM_LOOK_UP:
    own.cost = 1;
    own.varies = own.reads_facts = term->table->has_routines;
    break;
  case MF_TERM_LOOP:
    own.cost = WORTH_CACHING;
    own.varies = true;
    own.acts = traits & MF_TRANSIENT;
    break;
  case MF_TERM_FACT:
    own.cost = own.varies = own.reads_facts = true;
    own.grows = term->dependency != MF_NOT_GROWING;
    own.grows_elsewhere = own.grows && term->dependency != MF_AT_ANCHOR;
    break;
  case MF_TERM_LET: own.leaks = term->variable->outlives_binder; break;
  default: own.acts = term->kind == MF_TERM_CHANGE || term->kind == MF_TERM_NEED; break;
  }
  return own;
}

// Loops

// A count that is compared with a constant need not go far past it, as a sum must. A loop's `k` is that
// limit.
static void limit_count(const mf_term *comparison) {
  bool compares = mf_applies(comparison, MF_DO_equal_to_some) ||
                  (mf_applies(comparison, MF_DO_calculate) && comparison->k >= MF_LESS);
  if (!compares || !mf_is_plain_constant(comparison->b) || (uint64_t)*comparison->b->constant >= INT32_MAX)
    return;
  const mf_term *count = comparison->a;
  while (count->kind == MF_TERM_LET)
    count = count->b;
  for (mf_term *inner = mf_applies(count, MF_DO_count_as_int) ? count->a : NULL;
       inner && inner->fold == MF_FOLD_COUNT && inner->type.base != MF_TYPE_INT; inner = inner->b)
    if (inner->kind == MF_TERM_LOOP)
      inner->k = (uint32_t)*comparison->b->constant + 1;
}

static void find_captured(const planner *p, const mf_term *term, uint32_t age, mf_variables *captured) {
  if (term->kind == MF_TERM_VARIABLE && term->variable->age < age) {
    MF_EACH_ITEM (known, *captured)
      if (*known == term->variable)
        return;
    MF_PUSH(p->arena, *captured, term->variable);
  }
  MF_EACH_PART (part, term)
    find_captured(p, *part, age, captured);
}

// The loop over a set is the `else` of a test for `many`.
static const mf_term *addition_in(const mf_term *spread) {
  while (spread->kind != MF_TERM_ADD)
    spread = spread->c ? spread->c : spread->b;
  return spread;
}

// A result stands for one source, and for one value of each outer variable that the body reads. With no such
// variables it is always worth keeping. With them it pays only to follow growing facts element by element.
static mf_strategy choose_strategy(const planner *p, mf_term *loop, profile body) {
  mf_variables *captured = &loop->plan->captured;
  bool captures = body.oldest < loop->variable->age;
  if (mf_operation_has(loop->operation, MF_SHORT) || body.acts)
    return MF_GOES_ON;
  // A spread captures its value, and its summary says what has been spread from that source so far.
  if (loop->fold == MF_FOLD_SPREAD) {
    const mf_term *add = addition_in(loop);
    find_captured(p, loop->b, loop->variable->age, captured);
    bool has_value_alone = add->b->kind == MF_TERM_VARIABLE
                               ? captured->count == 1 && add->b->variable == captured->items[0]
                               : captured->count == 0;
    return has_value_alone && !body.grows ? MF_IS_SUMMARIZED : MF_GOES_ON;
  }
  if (loop->fold == MF_FOLD_EACH ? body.grows_elsewhere : body.grows) {
    find_captured(p, loop->b, loop->variable->age, captured);
    MF_EACH_ITEM (variable, *captured)
      if ((*variable)->is_growing)
        return MF_GOES_ON;
    return MF_IS_SUMMARIZED;
  }
  if (captures || loop->fold >= MF_FOLD_EACH)
    return MF_GOES_ON;
  bool overlaps = mf_operation_has(loop->operation, MF_CHAIN) ||
                  (mf_operation_has(loop->operation, MF_INPUTS | MF_READERS) && mf_ignores_order(loop->fold));
  return overlaps ? MF_IS_SUMMARIZED : MF_IS_MEMOIZED;
}

static void plan_loop(const planner *p, mf_term *loop, profile body) {
  mf_plan *plan = p->plan;
  mf_term_plan *own = plan_of(p, loop);
  uint32_t list = mf_operation_has(loop->operation, MF_LISTED) ? plan->list_count++ : 0;
  // The element of a set that counts is a premise too.
  own->reads_facts = body.reads_facts || loop->operation == MF_DO_elements;
  own->strategy = choose_strategy(p, loop, body);
  own->edge_detail = mf_edge_detail(list, own->strategy == MF_IS_SUMMARIZED && mf_ignores_order(loop->fold));
  if (own->strategy == MF_IS_MEMOIZED)
    own->number = plan->memo_count++;
  if (own->strategy != MF_IS_SUMMARIZED)
    return;
  mf_tree_routine element = {.body = loop->b, .is_element = true};
  MF_PUSH(p->arena, element.parameters, loop->variable);
  MF_EACH_ITEM (variable, own->captured)
    MF_PUSH(p->arena, element.parameters, *variable);
  mf_type lattice = loop->fold == MF_FOLD_SPREAD ? addition_in(loop)->symbol->result : loop->type;
  own->number = plan->loops.count;
  MF_PUSH(p->arena, plan->loops,
          (mf_loop){loop->fold, lattice.shape, loop->operation, list, mf_add_routine(plan->tree, element),
                    loop->k, body.grows});
}

// Caches

static bool is_worth_caching(const mf_term *term, profile whole, uint32_t age) {
  return whole.oldest >= age && whole.cost >= WORTH_CACHING && term->type.base && !whole.grows &&
         !whole.acts && !whole.leaks;
}

static void cache(const planner *p, mf_term *term, profile whole) {
  mf_term_plan *own = plan_of(p, term);
  own->is_cached = true;
  own->is_fixed = !whole.varies;
  own->reads_facts |= whole.reads_facts;
  own->cache = p->plan->memo_count++;
}

// No rule gives a mark its value, so a report that reads only marks needs no reasons to be kept.
static bool reads_mark(const planner *p, const mf_term *term) {
  if (term->kind != MF_TERM_FACT || term->symbol->syntax->kind != MF_SYNTAX_FACT)
    return false;
  MF_EACH_ITEM (step, p->plan->tree->steps)
    if (term->symbol->number - step->first_fact < step->fact_count)
      return false;
  return true;
}

// Only the outermost of the terms that could be cached is.
static profile visit(planner *p, mf_term *term) {
  uint32_t age = p->age;
  profile whole = own_profile(term);
  whole.has_reasons = whole.reads_facts && !reads_mark(p, term);
  profile parts[3] = {{0}};
  bool is_cacheable[3] = {false};
  limit_count(term);
  for (int n = 0; n < 3; n++) {
    if (n == 1 && (term->kind == MF_TERM_LET || term->kind == MF_TERM_LOOP))
      term->variable->age = p->age++;
    if (!term->parts[n])
      continue;
    uint32_t part_age = p->age;
    parts[n] = visit(p, term->parts[n]);
    is_cacheable[n] = is_worth_caching(term->parts[n], parts[n], part_age);
    add_profile(&whole, parts[n]);
  }
  if (term->kind == MF_TERM_LOOP) {
    plan_loop(p, term, parts[1]);
    whole.leaks = false;
  }
  for (int n = 0; n < 3; n++)
    if (is_cacheable[n] && !is_worth_caching(term, whole, age))
      cache(p, term->parts[n], parts[n]);
  return whole;
}

void mf_plan_reuse(mf_plan *plan, uint32_t routine) {
  planner p = {plan, plan->tree->arena, 0};
  mf_tree_routine planned = plan->tree->routines.items[routine];
  MF_EACH_ITEM (parameter, planned.parameters)
    (*parameter)->age = p.age++;
  plan->reports |= visit(&p, planned.body).has_reasons && planned.reports;
}
