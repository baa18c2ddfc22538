// Collections, and the quantifiers that consume them. A collection is never a value at run time: it is a list
// of stages, which its consumer turns into nested loops. The qualifiers of a rule are stages too.
#include "spec/lower.h"

enum { MAX_STAGES = 400 };

static mf_stage *add_stage(mf_compiler *c, mf_stage **stages, mf_stage stage) {
  stage.outer = *stages;
  *stages = MF_NEW(c->arena, mf_stage, 1);
  **stages = stage;
  return *stages;
}

mf_term mf_hold(mf_compiler *c, mf_stage **stages, mf_term term) {
  mf_code_kind kind = c->code.items[term.code].kind;
  mf_datum pair[2];
  if (kind < MF_CODE_WAVE || mf_constant_pair(c, term, pair))
    return term;
  uint32_t slot = mf_new_slot(c);
  c->slot_is_growing.items[slot] = term.growing;
  add_stage(c, stages, (mf_stage){.kind = MF_STAGE_BIND, .term = term, .slot = slot});
  term.code = mf_slot_term(c, term.type, slot).code;
  return term;
}

mf_stage *mf_add_filter(mf_compiler *c, mf_stage **stages, mf_term condition) {
  return add_stage(c, stages, (mf_stage){.kind = MF_STAGE_FILTER, .term = condition});
}

mf_term mf_add_loop(mf_compiler *c, mf_stage **stages, mf_term source, uint16_t edge, mf_type element) {
  uint32_t slot = mf_new_slot(c);
  add_stage(
      c, stages,
      (mf_stage){
          .kind = MF_STAGE_LOOP, .term = source, .slot = slot, .edge = edge, .body_start = c->code.count});
  return mf_slot_term(c, element, slot);
}

static mf_stage *nest(mf_stage *outer, mf_stage *inner) {
  mf_stage **end = &inner;
  while (*end)
    end = &(*end)->outer;
  *end = outer;
  return inner;
}

mf_term mf_enter(mf_compiler *c, mf_stage **stages, mf_term collection, const mf_syntax *where) {
  mf_stage *innermost = collection.stages;
  if (!innermost && collection.type.shape != MF_SET)
    mf_spec_error(c, where->location, "this is one %s, where a collection is needed",
                  mf_type_name(c, collection.type));
  *stages = nest(*stages, innermost);
  collection.stages = NULL;
  if (collection.type.shape == MF_SET) {
    mf_require_settled(c, collection, where, "element by element");
    return mf_add_loop(c, stages, collection, MF_ELEMENTS_OF_SET, mf_type_shaped(collection.type, MF_PLAIN));
  }
  // A variable that a stage of the collection sets is not none: a filter after that stage saw to it.
  mf_code code = c->code.items[collection.code];
  if (code.kind == MF_CODE_SLOT && innermost->kind == MF_STAGE_LOOP && code.a == innermost->slot)
    return collection;
  mf_term element = mf_hold(c, stages, collection);
  mf_add_filter(c, stages, element);
  return element;
}

// Loops

static bool watches_facts(const mf_compiler *c, uint32_t body_start) {
  for (uint32_t at = body_start; at < c->code.count; at++)
    if (c->code.items[at].kind == MF_CODE_WATCHED_FACT)
      return true;
  return false;
}

// A summary stands for the loop's result at one source, and at one value of each outer variable that the body
// reads. Without such variables it always pays. With them it pays only to follow growing facts one by one.
static void plan_summary(mf_compiler *c, mf_loop *loop, uint32_t body_start) {
  bool creates = !c->lowest_slot && c->may_create;
  // So a rule's `for` takes up again only the element whose facts have grown.
  bool follows_elements = loop->fold == MF_FOLD_EACH && watches_facts(c, body_start);
  loop->is_growing |= follows_elements;
  if ((loop->fold >= MF_FOLD_EACH && !follows_elements) || loop->edge == MF_ELEMENTS_OF_SET || creates)
    return;
  mf_ids captured = {0};
  bool captures_growing = false;
  for (uint32_t at = body_start; at < c->code.count; at++) {
    mf_code code = c->code.items[at];
    if (code.kind != MF_CODE_SLOT || code.a >= loop->slot || code.a == loop->spread)
      continue;
    bool is_new = true;
    MF_EACH_ITEM (slot, captured)
      is_new &= *slot != code.a;
    if (is_new)
      MF_PUSH(c->arena, captured, code.a);
    captures_growing |= c->slot_is_growing.items[code.a];
  }
  if (loop->fold == MF_FOLD_SPREAD)
    loop->is_summarized = !captured.count && !loop->is_growing;
  else
    loop->is_summarized = !captured.count || (loop->is_growing && !captures_growing);
  if (!loop->is_summarized)
    return;
  loop->captured = mf_emit_list(c, captured);
  // The summary's elements are brought up to date apart from the rule, so they must watch what they read.
  for (uint32_t at = body_start; at < c->code.count; at++)
    if (c->code.items[at].kind == MF_CODE_ANCHOR_FACT)
      c->code.items[at].kind = MF_CODE_WATCHED_FACT;
}

static mf_term fold_loop(mf_compiler *c, const mf_stage *stage, mf_loop loop, mf_term body) {
  loop.edge = stage->edge;
  loop.source = stage->term.code;
  loop.slot = stage->slot;
  loop.body = body.code;
  loop.is_growing = body.growing;
  plan_summary(c, &loop, stage->body_start);
  MF_PUSH(c->arena, c->loops, loop);
  body.code = MF_EMIT(c, LOOP, .a = c->loops.count - 1);
  body.seen_at = 0;
  // A set that has overflowed may hold anything, whatever the body says.
  if (loop.fold == MF_FOLD_ALL || stage->edge == MF_ELEMENTS_OF_SET)
    return (mf_term){.code = body.code, .type = body.type, .growing = body.growing};
  return body;
}

static mf_term fold_filter(mf_compiler *c, const mf_stage *stage, mf_fold fold, mf_term body,
                           const mf_syntax *where) {
  mf_term condition = stage->term;
  if (fold == MF_FOLD_ALL || fold == MF_FOLD_EVERY) {
    mf_require_settled(c, condition, where, "in the filter of 'all'");
    uint32_t skipped = mf_constant(c, MF_TYPE(BOOL), true).code;
    return (mf_term){.code = MF_EMIT(c, IF, .a = condition.code, .b = body.code, .c = skipped),
                     .type = body.type,
                     .growing = body.growing};
  }
  body.code = stage->site ? MF_EMIT(c, CHECK, .a = condition.code, .b = body.code, .c = stage->site)
                          : MF_EMIT(c, IF, .a = condition.code, .b = body.code);
  body.is_dormant |= condition.is_dormant;
  body.ruled_out |= condition.ruled_out;
  body.growing = body.growing ? body.growing : condition.growing;
  return body;
}

mf_term mf_fold_stages(mf_compiler *c, mf_stage *stages, mf_fold fold, mf_term body, const mf_syntax *where) {
  mf_loop loop = {
      .fold = fold, .shape = body.type.shape, .top = body.type.base == MF_TYPE_BOOL ? true : MF_MANY};
  if (fold == MF_FOLD_SPREAD)
    loop.spread = c->code.items[c->code.items[body.code].c].a;
  body.stages = NULL;
  body.is_anchor_opcode = false;
  unsigned count = 0;
  for (const mf_stage *stage = stages; stage; stage = stage->outer) {
    if (where && ++count > MAX_STAGES)
      mf_spec_error(c, where->location, "this has more than %d conditions and variables", MAX_STAGES);
    if (stage->kind == MF_STAGE_LOOP) {
      body = fold_loop(c, stage, loop, body);
    } else if (stage->kind == MF_STAGE_FILTER) {
      body = fold_filter(c, stage, fold, body, where);
    } else {
      body.code = MF_EMIT(c, LET, .a = stage->term.code, .b = body.code, .c = stage->slot);
      body.growing = body.growing ? body.growing : stage->term.growing;
    }
  }
  return body;
}

mf_term mf_inside(mf_compiler *c, mf_stage *stages, mf_term term) {
  bool is_collection = term.stages;
  for (const mf_stage *stage = stages; stage; stage = stage->outer)
    is_collection |= stage->kind == MF_STAGE_LOOP;
  if (is_collection)
    term.stages = nest(stages, term.stages);
  return is_collection || !stages ? term : mf_fold_stages(c, stages, MF_FOLD_JOIN, term, NULL);
}

mf_term mf_collapse(mf_compiler *c, mf_term term, const mf_syntax *where) {
  if (!term.stages)
    return term;
  if (!mf_is_lattice(term.type))
    mf_spec_error(c, where->location,
                  "this is a collection of %s, where one value is needed; use any, all, count, first or only",
                  mf_type_name(c, term.type));
  return mf_fold_stages(c, term.stages, term.type.base == MF_TYPE_BOOL ? MF_FOLD_ANY : MF_FOLD_JOIN, term,
                        where);
}

// Quantifiers

typedef enum { ANY, ALL, JOIN, COUNT, FIRST, LAST, ONLY, EACH, NO_QUANTIFIER } quantifier;

static quantifier find_quantifier(mf_text name) {
  static const char names[][sizeof "count"] = {"any",   "all",  "join", "count",
                                               "first", "last", "only", "each"};
  quantifier found = ANY;
  while (found < NO_QUANTIFIER && !mf_text_is(name, names[found]))
    found++;
  return found;
}

bool mf_is_quantifier(mf_text name) { return find_quantifier(name) != NO_QUANTIFIER; }

static mf_term lower_count(mf_compiler *c, const mf_syntax *syntax, mf_term collection) {
  uint32_t first_loop = c->loops.count;
  mf_term count = mf_fold_stages(c, collection.stages, MF_FOLD_COUNT, mf_presence_of(c, collection), syntax);
  mf_require_settled(c, count, syntax, "in 'count'");
  // b and c name the loops, which a comparison may limit.
  return (mf_term){.code = MF_EMIT(c, TO_INT, .a = count.code, .b = first_loop, .c = c->loops.count),
                   .type = MF_TYPE(INT)};
}

static mf_term as_flat(mf_compiler *c, const mf_syntax *syntax, mf_term collection) {
  if (mf_is_element_type(collection.type))
    collection.type.shape = MF_FLAT;
  if (!mf_is_lattice(collection.type))
    mf_spec_error(c, syntax->location, "values of type %s cannot be joined",
                  mf_type_name(c, collection.type));
  return collection;
}

static mf_term consume(mf_compiler *c, const mf_syntax *syntax, mf_term collection) {
  quantifier which = find_quantifier(syntax->name);
  switch (which) {
  case ANY:
  case ALL:
    return mf_fold_stages(c, collection.stages, which == ANY ? MF_FOLD_ANY : MF_FOLD_ALL,
                          mf_presence_of(c, collection), syntax);
  case JOIN: return mf_collapse(c, as_flat(c, syntax, collection), syntax);
  case COUNT: return lower_count(c, syntax, collection);
  case FIRST:
  case LAST: {
    mf_term found = mf_fold_stages(c, collection.stages, which == FIRST ? MF_FOLD_FIRST : MF_FOLD_LAST,
                                   collection, syntax);
    mf_require_settled(c, found, syntax, "in 'first' or 'last'");
    return found;
  }
  case ONLY:
    if (!mf_is_element_type(collection.type))
      mf_spec_error(c, syntax->location, "'only' does not apply to %s", mf_type_name(c, collection.type));
    return mf_convert(c, mf_collapse(c, as_flat(c, syntax, collection), syntax), collection.type, syntax);
  default: return collection;
  }
}

mf_term mf_quantify(mf_compiler *c, const mf_syntax *syntax, mf_term collection) {
  if (!collection.stages) {
    mf_stage *stages = NULL;
    collection = mf_enter(c, &stages, collection, syntax->arguments);
    collection.stages = stages;
  }
  return consume(c, syntax, collection);
}

mf_term mf_lower_quantifier(mf_compiler *c, const mf_syntax *syntax) {
  quantifier which = find_quantifier(syntax->name);
  if (which == NO_QUANTIFIER)
    mf_spec_error(c, mf_name_location(syntax),
                  "only any, all, count, first, last, only, join and each take 'x in'");
  mf_local *outer = c->locals;
  mf_stage *stages = NULL;
  mf_name_local(c, syntax->range,
                mf_enter(c, &stages, mf_lower(c, syntax->range->value), syntax->range->value));
  if (syntax->filter)
    mf_add_filter(c, &stages, mf_lower_condition(c, syntax->filter));
  mf_term body;
  if (!syntax->body)
    body = mf_use_local(c, c->locals);
  else
    body = which == ANY || which == ALL ? mf_lower_condition(c, syntax->body) : mf_lower(c, syntax->body);
  mf_leave_scope(c, outer);
  return consume(c, syntax, mf_inside(c, stages, body));
}
