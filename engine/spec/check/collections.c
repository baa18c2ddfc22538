// Collections, and the quantifiers that consume them. A collection is never a value at run time: it is a list
// of stages, which its consumer turns into nested loops. The qualifiers of a rule are stages too.
#include "spec/check/checker.h"

enum { MAX_STAGES = 400 };

static void add_stage(mf_checker *c, mf_stage **stages, mf_term term, mf_expr part) {
  term.a = part.term;
  if (!term.location.source)
    term.location = c->here;
  mf_stage *stage = mf_reallocate(c->arena, NULL, 0, sizeof *stage);
  *stage = (mf_stage){term, part.growing, *stages};
  *stages = stage;
}

mf_expr mf_hold(mf_checker *c, mf_stage **stages, mf_expr expr) {
  if (expr.term->kind <= MF_TERM_VARIABLE)
    return expr;
  mf_variable *variable = mf_new_variable(c->arena, expr.type);
  variable->is_growing = expr.growing;
  add_stage(c, stages, (mf_term){.kind = MF_TERM_LET, .variable = variable}, expr);
  expr.term = mf_read_variable(c, variable).term;
  return expr;
}

void mf_add_filter(mf_checker *c, mf_stage **stages, mf_expr condition) {
  add_stage(c, stages, (mf_term){.kind = MF_TERM_IF}, condition);
}

void mf_add_guard(mf_checker *c, mf_stage **stages, mf_expr condition, mf_location location) {
  add_stage(c, stages, (mf_term){.kind = c->is_solving ? MF_TERM_IF : MF_TERM_GUARD, .location = location},
            condition);
}

mf_expr mf_add_loop(mf_checker *c, mf_stage **stages, mf_expr source, mf_operation edge, mf_type element) {
  mf_variable *variable = mf_new_variable(c->arena, element);
  variable->is_sure = true;
  add_stage(c, stages, (mf_term){.kind = MF_TERM_LOOP, .operation = edge, .variable = variable}, source);
  return mf_read_variable(c, variable);
}

static mf_stage *nest(mf_stage *outer, mf_stage *inner) {
  mf_stage **end = &inner;
  while (*end)
    end = &(*end)->outer;
  *end = outer;
  return inner;
}

mf_expr mf_enter(mf_checker *c, mf_stage **stages, mf_expr collection, const mf_syntax *where) {
  if (mf_is_wrong(collection))
    return mf_wrong(c);
  if (!collection.stages && collection.type.base == MF_TYPE_FLAGS) {
    mf_forbid_growing(c, &collection, where, "flag by flag");
    return mf_add_loop(c, stages, collection, MF_DO_flags_members, collection.type);
  }
  if (!collection.stages && collection.type.shape != MF_SET)
    return mf_mistake(c, where->location, "this is one %s, where a collection is needed",
                      mf_type_name(c, collection.type));
  *stages = nest(*stages, collection.stages);
  collection.stages = NULL;
  if (collection.type.shape == MF_SET)
    mf_forbid_growing(c, &collection, where, "element by element");
  mf_expr held = mf_hold(c, stages, collection);
  if (held.type.shape == MF_SET)
    return mf_add_loop(c, stages, held, MF_DO_elements, mf_type_shaped(held.type, MF_PLAIN));
  if (held.term->kind != MF_TERM_VARIABLE || !held.term->variable->is_sure)
    mf_add_filter(c, stages, held);
  return held;
}

// Folding

// A set that is `many` may hold anything, whatever the body says. An action cannot go through it.
static mf_term *fold_of_many(mf_checker *c, const mf_term *loop) {
  if (loop->fold == MF_FOLD_ANY)
    return mf_constant(c, loop->type, true).term;
  if (loop->fold == MF_FOLD_JOIN || loop->fold == MF_FOLD_COUNT)
    return mf_constant(c, loop->type, loop->type.shape ? MF_MANY : MF_ALL_LANES).term;
  mf_term *nothing = mf_constant(c, loop->type, 0).term;
  return loop->fold == MF_FOLD_EACH && !c->is_solving
             ? MF_MAKE(c, NEED, .a = nothing, .location = loop->location).term
             : nothing;
}

static mf_term *close_stage(mf_checker *c, mf_term stage, mf_fold fold, mf_expr body) {
  stage.type = body.type;
  stage.b = body.term;
  stage.fold = fold;
  if (stage.kind == MF_TERM_IF && fold == MF_FOLD_ALL)
    stage.c = mf_constant(c, MF_TYPE(BOOL), true).term;
  mf_term *closed = mf_make(c, stage).term;
  if (stage.kind != MF_TERM_LOOP || stage.operation != MF_DO_elements)
    return closed;
  return MF_MAKE(c, IF, .type = body.type, .a = MF_APPLY(c, is_many, .a = stage.a).term,
                 .b = fold_of_many(c, closed), .c = closed)
      .term;
}

mf_expr mf_fold_stages(mf_checker *c, mf_stage *stages, mf_fold fold, mf_expr body, const mf_syntax *where) {
  body.stages = NULL;
  unsigned count = 0;
  for (mf_stage *stage = stages; stage; stage = stage->outer) {
    if (where && ++count > MAX_STAGES)
      return mf_mistake(c, where->location, "this has more than %d conditions and variables", MAX_STAGES);
    mf_expr part = {.growing = stage->growing};
    if (where && stage->term.kind == MF_TERM_IF && fold == MF_FOLD_ALL)
      mf_forbid_growing(c, &part, where, "in the filter of 'all'");
    if (stage->term.kind == MF_TERM_LOOP)
      body.seen_at = NULL;
    body.term = close_stage(c, stage->term, fold, body);
    body = mf_growing_with(body, body, part);
  }
  return body;
}

mf_expr mf_inside(mf_checker *c, mf_stage *stages, mf_expr expr) {
  bool is_collection = expr.stages;
  for (const mf_stage *stage = stages; stage; stage = stage->outer)
    is_collection |= stage->term.kind == MF_TERM_LOOP;
  if (is_collection)
    expr.stages = nest(stages, expr.stages);
  return is_collection ? expr : mf_fold_stages(c, stages, MF_FOLD_JOIN, expr, NULL);
}

mf_expr mf_collapse(mf_checker *c, mf_expr expr, const mf_syntax *where) {
  if (!expr.stages)
    return expr;
  if (mf_is_wrong(expr))
    return mf_wrong(c);
  if (!mf_is_lattice(expr.type))
    return mf_mistake(
        c, where->location,
        "this is a collection of %s, where one value is needed; use any, all, count, first or only",
        mf_type_name(c, expr.type));
  return mf_fold_stages(c, expr.stages, expr.type.base == MF_TYPE_BOOL ? MF_FOLD_ANY : MF_FOLD_JOIN, expr,
                        where);
}

// Quantifiers

typedef enum {
  ANY,
  ALL,
  JOIN,
  COUNT,
  FIRST,
  LAST,
  ONLY,
  EACH,
  SUM,
  LEAST,
  GREATEST,
  ARGMIN,
  ARGMAX,
  NO_QUANTIFIER
} quantifier;

static quantifier find_quantifier(mf_text name) {
  static const char names[][sizeof "argmin"] = {"any",  "all", "join", "count", "first",  "last",  "only",
                                                "each", "sum", "min",  "max",   "argmin", "argmax"};
  quantifier found = ANY;
  while (found < NO_QUANTIFIER && !mf_text_is(name, names[found]))
    found++;
  return found;
}

bool mf_is_quantifier(mf_text name) { return find_quantifier(name) != NO_QUANTIFIER; }

// The loops add up bare numbers, without the tag that tells the integer 0 from none. A `flat inst` is held
// so.
static mf_expr check_count(mf_checker *c, const mf_syntax *syntax, mf_expr collection) {
  mf_expr one = mf_presence_of(c, collection);
  one.type = mf_type_shaped(MF_TYPE(INST), MF_FLAT);
  mf_expr count = mf_fold_stages(c, collection.stages, MF_FOLD_COUNT, one, syntax);
  mf_forbid_growing(c, &count, syntax, "in 'count'");
  return MF_APPLY(c, count_as_int, .a = count.term);
}

// The same loops add up integers. An integer is the low 64 bits of its datum, so the sum wraps as it should.
static mf_expr check_sum(mf_checker *c, const mf_syntax *syntax, mf_expr collection) {
  mf_expr number = mf_convert(c, collection, MF_TYPE(INT), syntax);
  number.type.shape = MF_FLAT;
  mf_expr sum = mf_fold_stages(c, collection.stages, MF_FOLD_COUNT, number, syntax);
  mf_forbid_growing(c, &sum, syntax, "in 'sum'");
  return MF_APPLY(c, count_as_int, .a = sum.term);
}

static mf_expr check_extreme(mf_checker *c, const mf_syntax *syntax, mf_expr collection,
                             mf_type_shape shape) {
  mf_expr extreme =
      mf_collapse(c, mf_convert(c, collection, mf_type_shaped(MF_TYPE(INT), shape), syntax), syntax);
  return extreme.growing ? extreme : mf_convert(c, extreme, MF_TYPE(INT), syntax);
}

static mf_expr check_best(mf_checker *c, const mf_syntax *syntax, mf_stage *stages, mf_expr element,
                          mf_expr rank) {
  if (!mf_is_element_type(element.type) && !mf_is_mask_type(element.type))
    return mf_mistake(c, syntax->location, "'%.*s' does not apply to %s", MF_TEXT_ARGS(syntax->name),
                      mf_type_name(c, element.type));
  if (rank.stages)
    rank = mf_enter(c, &stages, rank, syntax);
  rank = mf_convert(c, rank, MF_TYPE(INT), syntax);
  mf_expr ranked = MF_APPLY(c, ranked, .k = mf_text_is(syntax->name, "argmin"), .a = element.term,
                            .b = rank.term, .type = MF_TYPE(INT));
  mf_expr best = mf_fold_stages(c, stages, MF_FOLD_BEST, mf_growing_with(ranked, rank, element), syntax);
  mf_forbid_growing(c, &best, syntax, "in 'argmin' or 'argmax'");
  return MF_APPLY(c, unranked, .k = element.type.base == MF_TYPE_INT, .a = best.term, .type = element.type);
}

static mf_expr check_join(mf_checker *c, const mf_syntax *syntax, mf_expr collection) {
  if (mf_is_element_type(collection.type))
    collection.type.shape = MF_FLAT;
  if (!mf_is_lattice(collection.type))
    return mf_mistake(c, syntax->location, "values of type %s cannot be joined",
                      mf_type_name(c, collection.type));
  return mf_collapse(c, collection, syntax);
}

static mf_expr consume(mf_checker *c, const mf_syntax *syntax, mf_expr collection) {
  quantifier which = mf_is_wrong(collection) ? NO_QUANTIFIER : find_quantifier(syntax->name);
  switch (which) {
  case ANY:
  case ALL:
    return mf_fold_stages(c, collection.stages, which == ANY ? MF_FOLD_ANY : MF_FOLD_ALL,
                          mf_presence_of(c, collection), syntax);
  case JOIN: return check_join(c, syntax, collection);
  case COUNT: return check_count(c, syntax, collection);
  case FIRST:
  case LAST: {
    mf_expr found = mf_fold_stages(c, collection.stages, which == FIRST ? MF_FOLD_FIRST : MF_FOLD_LAST,
                                   collection, syntax);
    mf_forbid_growing(c, &found, syntax, "in 'first' or 'last'");
    return found;
  }
  case ONLY:
    if (!mf_is_element_type(collection.type))
      return mf_mistake(c, syntax->location, "'only' does not apply to %s", mf_type_name(c, collection.type));
    return mf_convert(c, check_join(c, syntax, collection), collection.type, syntax);
  case EACH: return collection;
  case SUM: return check_sum(c, syntax, collection);
  case LEAST: return check_extreme(c, syntax, collection, MF_LEAST);
  case GREATEST: return check_extreme(c, syntax, collection, MF_GREATEST);
  case ARGMIN:
  case ARGMAX:
    return mf_mistake(c, syntax->location,
                      "say what is compared, as in argmax(b in func.blocks: count(b.insts))");
  default: return mf_wrong(c);
  }
}

mf_expr mf_quantify(mf_checker *c, const mf_syntax *syntax, mf_expr collection) {
  if (!collection.stages) {
    mf_stage *stages = NULL;
    collection = mf_enter(c, &stages, collection, syntax->arguments);
    collection.stages = stages;
  }
  return consume(c, syntax, collection);
}

static mf_expr check_range(mf_checker *c, mf_stage **stages, const mf_syntax *range) {
  if (range->kind == MF_SYNTAX_WALK)
    return mf_check_walk(c, stages, range);
  mf_expr element = mf_enter(c, stages, mf_check_expr(c, range->value), range->value);
  mf_name_local(c, range, element);
  return element;
}

mf_expr mf_check_quantifier(mf_checker *c, const mf_syntax *syntax) {
  quantifier which = find_quantifier(syntax->name);
  if (which == NO_QUANTIFIER)
    mf_mistake(
        c, mf_name_location(syntax),
        "only any, all, count, sum, min, max, argmin, argmax, first, last, only, join and each take 'x in'");
  mf_local *outer = c->locals;
  mf_stage *stages = NULL;
  mf_expr element = check_range(c, &stages, syntax->range);
  c->locals->is_used |= !syntax->body || which == ARGMIN || which == ARGMAX;
  if (syntax->filter)
    mf_add_filter(c, &stages, mf_check_condition(c, syntax->filter));
  mf_expr body = element;
  if (syntax->body)
    body =
        which == ANY || which == ALL ? mf_check_condition(c, syntax->body) : mf_check_expr(c, syntax->body);
  mf_leave_scope(c, outer);
  if ((which == ARGMIN || which == ARGMAX) && syntax->body && !mf_is_wrong(element))
    return check_best(c, syntax, stages, element, body);
  return mf_is_wrong(element) ? element : consume(c, syntax, mf_inside(c, stages, body));
}
