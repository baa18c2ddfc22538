// Keeps the reason for each growth of a fact, and follows reasons back.
#include "solver/state.h"

enum { MAX_PREMISES = 16 };

const mf_premise *mf_premises_of(const mf_run *run, const mf_reason *reason) {
  return reason->premise_count ? run->kept_premises.items + reason->first_premise : NULL;
}

static mf_datum gain(const mf_reason *reason) { return reason->result.value & ~reason->before; }

// Among the first `limit` reasons.
static const mf_reason *find_reason(mf_run *run, uint32_t fact, mf_datum node, mf_datum part,
                                    uint32_t limit) {
  const mf_fact *declared = &run->program->facts[fact];
  const mf_ids *latest = &run->facts[fact].reasons;
  uint32_t index = mf_node_index(run, declared->node, node);
  for (uint32_t link = index < latest->count ? latest->items[index] : 0; link && run->reasons.items;
       link = run->reasons.items[link - 1].earlier) {
    const mf_reason *reason = &run->reasons.items[link - 1];
    if (link <= limit && (!part || !mf_is_mask_type(declared->type) || gain(reason) & part))
      return reason;
  }
  return NULL;
}

const mf_reason *mf_reason_for(mf_run *run, uint32_t fact, mf_datum node, mf_datum part) {
  return find_reason(run, fact, node, part, run->reasons.count);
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
  mf_ids *latest = &run->facts[result.fact].reasons;
  uint32_t index = mf_node_index(run, run->program->facts[result.fact].node, result.node);
  MF_EXTEND(run->arena, *latest, run->facts[result.fact].values.count);
  // The last that were read lie nearest to the result.
  uint32_t count = run->premises.count < MAX_PREMISES ? run->premises.count : MAX_PREMISES;
  MF_PUSH(run->arena, run->reasons,
          (mf_reason){result, before, run->author.rule, run->author.node, run->kept_premises.count, count,
                      latest->items[index], run->reasons.count});
  latest->items[index] = run->reasons.count;
  for (uint32_t n = run->premises.count - count; n < run->premises.count; n++)
    MF_PUSH(run->arena, run->kept_premises, run->premises.items[n]);
  // A fact begins in its own solve, whatever that read of earlier ones.
  const mf_reason *behind = mf_reason_behind(run, &MF_LAST(run->reasons));
  if (behind && behind >= run->reasons.items + run->earlier_reasons)
    MF_LAST(run->reasons).origin = behind->origin;
}

void mf_report_reasons(mf_run *run) {
  const mf_reason *reason = best_reason(run, run->premises.items, run->premises.count, NULL);
  if (!reason)
    return;
  const mf_reason *origin = &run->reasons.items[reason->origin];
  const mf_rule *rule = &run->program->rules[origin->rule];
  mf_report(run->f->reporter, MF_NOTE, mf_node_location(run, rule->anchor, origin->anchor),
            "'%s' comes from here, by the rule '%s'",
            mf_program_text(run->program, run->program->facts[reason->result.fact].name),
            mf_program_text(run->program, rule->name));
}
