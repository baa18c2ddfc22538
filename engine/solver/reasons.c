// Keeps the reason for each growth of a fact, and follows reasons back.
#include "solver/facts.h"

enum { MAX_PREMISES = 16 };

const mf_premise *mf_premises_of(const mf_run *run, const mf_reason *reason) {
  return reason->premise_count ? run->kept_premises.items + reason->first_premise : NULL;
}

static mf_datum gain(const mf_reason *reason) { return reason->result.value & ~reason->before; }

static bool brought(const mf_run *run, const mf_reason *reason, mf_datum part) {
  mf_type type = run->program->facts[reason->result.fact].type;
  if (part && type.shape == MF_SET)
    return mf_set_includes(run, reason->result.value, part) && !mf_set_includes(run, reason->before, part);
  return !part || !mf_is_mask_type(type) || gain(reason) & part;
}

static uint32_t *latest_reason(mf_run *run, uint32_t fact, uint32_t node) {
  mf_cell cell = mf_cell_of(run, fact, node);
  return &cell.column->reasons[cell.index];
}

// Among the first `limit` reasons.
static const mf_reason *find_reason(mf_run *run, uint32_t fact, uint32_t node, mf_datum part,
                                    uint32_t limit) {
  for (uint32_t link = run->reasons.count ? *latest_reason(run, fact, node) : 0; link;
       link = run->reasons.items[link - 1].earlier)
    if (link <= limit && brought(run, &run->reasons.items[link - 1], part))
      return &run->reasons.items[link - 1];
  return NULL;
}

const mf_reason *mf_reason_for(mf_run *run, uint32_t fact, uint32_t node, mf_datum part) {
  return find_reason(run, fact, node, part, run->reasons.count);
}

void mf_note_premise(mf_run *run, uint32_t fact, uint32_t node, mf_datum value) {
  MF_PUSH(run->arena, run->premises, (mf_premise){fact, .node = node, .value = value});
}

static bool holds_part(const mf_run *run, mf_premise premise, mf_type type, mf_datum part) {
  mf_type own = run->program->facts[premise.fact].type;
  return own.shape == MF_SET && (!type.base || mf_types_equal(own, type)) &&
         mf_set_includes(run, premise.value, part);
}

void mf_note_element(mf_run *run, mf_datum part, uint32_t count) {
  while (part && count--) {
    mf_premise whole = run->premises.items[count];
    if (holds_part(run, whole, MF_TYPE(VOID), part)) {
      MF_PUSH(run->arena, run->premises, (mf_premise){whole.fact, true, whole.node, part});
      return;
    }
  }
}

// A premise that holds the very flags that were gained explains them best; otherwise the newest does, since
// that is what the rule had been waiting for.
static const mf_reason *best_reason(mf_run *run, const mf_premise *premises, uint32_t count,
                                    const mf_reason *result) {
  uint32_t limit = result ? (uint32_t)(result - run->reasons.items) : run->reasons.count;
  const mf_reason *best = NULL;
  bool best_carries = false;
  for (const mf_premise *premise = premises; premise && premise < premises + count; premise++) {
    mf_type type = run->program->facts[premise->fact].type;
    bool is_alike = result && mf_types_equal(type, run->program->facts[result->result.fact].type);
    mf_datum carried = is_alike && type.base == MF_TYPE_FLAGS ? premise->value & gain(result) : 0;
    if (premise->is_element)
      carried = premise->value;
    const mf_reason *reason = find_reason(run, premise->fact, premise->node, carried, limit);
    if (reason && (!best || (carried && !best_carries) || (!carried == !best_carries && reason > best))) {
      best = reason;
      best_carries = carried;
    }
  }
  return best;
}

const mf_reason *mf_reason_behind(mf_run *run, const mf_reason *reason) {
  return best_reason(run, mf_premises_of(run, reason), reason->premise_count, reason);
}

void mf_keep_reason(mf_run *run, mf_premise result, mf_datum before) {
  uint32_t *latest = latest_reason(run, result.fact, result.node);
  // The last that were read lie nearest to the result.
  uint32_t count = run->premises.count < MAX_PREMISES ? run->premises.count : MAX_PREMISES;
  MF_PUSH(run->arena, run->reasons,
          (mf_reason){result, before, run->author.rule, run->author.node, run->kept_premises.count, count,
                      *latest, run->reasons.count});
  *latest = run->reasons.count;
  for (uint32_t n = run->premises.count - count; n < run->premises.count; n++)
    MF_PUSH(run->arena, run->kept_premises, run->premises.items[n]);
  // A fact begins in its own solve, whatever that read of earlier ones.
  const mf_reason *behind = mf_reason_behind(run, &MF_LAST(run->reasons));
  if (behind && behind >= run->reasons.items + run->solver->earlier_reasons)
    MF_LAST(run->reasons).origin = behind->origin;
}

// The growth that gave the element to a set that this one read, in the same solve; or NULL.
static const mf_reason *carrier_behind(mf_run *run, const mf_reason *reason, mf_datum element) {
  mf_type type = run->program->facts[reason->result.fact].type;
  const mf_premise *premises = mf_premises_of(run, reason);
  for (uint32_t n = reason->premise_count; n--;)
    if (holds_part(run, premises[n], type, element))
      return find_reason(run, premises[n].fact, premises[n].node, element,
                         (uint32_t)(reason - run->reasons.items));
  return NULL;
}

// Elements that arrive together may have different origins, so each is followed alone. The way of the last
// report about it is remembered, since that of the next mostly leads there.
static uint32_t origin_of_element(mf_run *run, const mf_reason *reason, mf_datum element) {
  uint64_t last = mf_map_get(&run->element_origins, (uint32_t)element);
  uint32_t start = (uint32_t)(reason - run->reasons.items) + 1;
  const mf_reason *behind = NULL;
  while ((uint32_t)(reason - run->reasons.items) + 1 != last >> 32 &&
         (behind = carrier_behind(run, reason, element)))
    reason = behind;
  uint32_t origin =
      (uint32_t)(reason - run->reasons.items) + 1 == last >> 32 ? (uint32_t)last : reason->origin;
  *mf_map_slot(&run->element_origins, (uint32_t)element) = mf_pair(start, origin);
  return origin;
}

void mf_report_reasons(mf_run *run) {
  const mf_reason *reason = best_reason(run, run->premises.items, run->premises.count, NULL);
  if (!reason)
    return;
  const mf_reason *origin = &run->reasons.items[reason->origin];
  MF_EACH_ITEM (premise, run->premises)
    if (premise->is_element && premise->fact == reason->result.fact && premise->node == reason->result.node &&
        brought(run, reason, premise->value))
      origin = &run->reasons.items[origin_of_element(run, reason, premise->value)];
  const mf_rule *rule = &run->program->rules[origin->rule];
  mf_report(run->f->reporter, MF_NOTE, mf_node_location(run, rule->anchor, origin->anchor),
            "'%s' comes from here, by the rule '%s'",
            mf_program_text(run->program, run->program->facts[reason->result.fact].name),
            mf_program_text(run->program, rule->name));
}
