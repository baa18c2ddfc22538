#include "explain/chain.h"

static const mf_fact *fact_at(const mf_explainer *explainer, uint32_t fact) {
  return &mf_run_program_of(explainer->run)->facts[fact];
}

static mf_finding finding_of(const mf_explainer *explainer, mf_growth growth) {
  const mf_premise *result = &growth.reason->result;
  return (mf_finding){
      result->fact, {fact_at(explainer, result->fact)->node, result->node}, .value = growth.part};
}

static mf_datum lowest_bit(mf_datum bits) { return bits & -bits; }

// Flags that arrive together may have different origins, so each is followed alone, up to its origin.
static mf_growth growth_within(const mf_explainer *explainer, const mf_reason *reason, mf_datum wanted) {
  if (!reason)
    return (mf_growth){0};
  const mf_type type = fact_at(explainer, reason->result.fact)->type;
  if (!mf_is_mask_type(type))
    return (mf_growth){reason, reason->result.value};
  const mf_datum added = reason->result.value & ~reason->before & wanted;
  return (mf_growth){reason, type.base == MF_TYPE_FLAGS && reason->premise_count ? lowest_bit(added) : added};
}

// A flag comes from a premise that had it, if there is one.
static mf_growth growth_behind(const mf_explainer *explainer, mf_growth growth) {
  const mf_type type = fact_at(explainer, growth.reason->result.fact)->type;
  const mf_premise *premises = mf_premises_of(explainer->run, growth.reason);
  for (uint32_t n = type.base == MF_TYPE_FLAGS ? growth.reason->premise_count : 0; n--;) {
    if (!mf_types_equal(fact_at(explainer, premises[n].fact)->type, type) ||
        !(premises[n].value & growth.part))
      continue;
    const mf_reason *source = mf_reason_for(explainer->run, premises[n].fact, premises[n].node, growth.part);
    if (source && source < growth.reason)
      return (mf_growth){source, growth.part};
  }
  return growth_within(explainer, mf_reason_behind(explainer->run, growth.reason), UINT64_MAX);
}

// A node often passes a fact on through others of its own: what is asked of it is needed, and so is asked of
// its inputs. If `behind` goes back to the fact that is being explained, such steps add nothing.
static mf_growth skip_steps_within_node(const mf_explainer *explainer, mf_growth growth, mf_growth behind) {
  const mf_typed_node node = finding_of(explainer, behind).node;
  for (mf_growth step = behind; step.reason && mf_nodes_equal(finding_of(explainer, step).node, node);
       step = growth_behind(explainer, step))
    if (step.reason->result.fact == growth.reason->result.fact)
      return step;
  return behind;
}

static mf_typed_node anchor_of(const mf_explainer *explainer, mf_growth growth) {
  return mf_anchor_of(mf_run_program_of(explainer->run), growth.reason->rule, growth.reason->anchor);
}

static mf_chain_link link_between(const mf_explainer *explainer, mf_growth growth, mf_typed_node effect,
                                  mf_typed_node cause) {
  mf_chain_link link = {.growth = growth, .effect = effect, .cause = cause};
  if (!mf_nodes_equal(effect, cause))
    link.relation =
        mf_relation_between(explainer->f, effect, cause, mf_text_of_rule(explainer, growth.reason->rule));
  return link;
}

// From `effect` to the end of what the growth has to say.
static mf_chain_link closing_link(const mf_explainer *explainer, mf_growth growth, mf_typed_node effect) {
  const mf_growth behind = growth_behind(explainer, growth);
  const mf_typed_node cause =
      behind.reason ? finding_of(explainer, behind).node : anchor_of(explainer, growth);
  mf_chain_link link = link_between(explainer, growth, effect, cause);
  link.behind = behind.reason && !mf_nodes_equal(effect, cause)
                    ? skip_steps_within_node(explainer, growth, behind)
                    : behind;
  link.is_last = !behind.reason;
  return link;
}

static mf_chain_link first_link(const mf_explainer *explainer, mf_growth growth) {
  if (!growth.reason)
    return (mf_chain_link){0};
  const mf_typed_node effect = finding_of(explainer, growth).node;
  const mf_typed_node anchor = anchor_of(explainer, growth);
  mf_chain_link direct = closing_link(explainer, growth, effect);
  if (direct.relation.verb || mf_nodes_equal(effect, direct.cause) || mf_nodes_equal(anchor, effect) ||
      mf_nodes_equal(anchor, direct.cause))
    return direct;
  return link_between(explainer, growth, effect, anchor);
}

mf_chain_link mf_take_first_link(const mf_explainer *explainer, mf_finding *finding, mf_finding *part) {
  *part = *finding;
  if (finding->is_state) {
    finding->value = 0;
    return (mf_chain_link){0};
  }
  const bool is_mask = mf_is_mask_type(fact_at(explainer, finding->fact)->type);
  const mf_reason *reason = mf_reason_for(explainer->run, finding->fact, finding->node.id,
                                          is_mask ? lowest_bit(finding->value) : 0);
  const mf_growth growth = growth_within(explainer, reason, finding->value);
  if (is_mask && reason)
    part->value = growth.part;
  finding->value &= ~part->value;
  return first_link(explainer, growth);
}

mf_chain_link mf_next_link(const mf_explainer *explainer, const mf_chain_link *link) {
  if (link->is_last || link->behind.reason)
    return first_link(explainer, link->behind);
  mf_chain_link rest = closing_link(explainer, link->growth, link->cause);
  rest.is_second_half = true;
  return rest;
}

void mf_put_cause(const mf_explainer *explainer, const mf_chain_link *link, mf_buffer *out) {
  mf_growth step = link->behind;
  bool is_origin = link->is_last;
  for (; step.reason && mf_nodes_equal(finding_of(explainer, step).node, link->cause);
       step = growth_behind(explainer, step))
    is_origin = mf_nodes_equal(anchor_of(explainer, step), link->cause);
  mf_put_node(explainer, link->cause, is_origin && !step.reason, out);
}

uint64_t mf_link_key(const mf_chain_link *link) {
  const uint64_t lowest = link->growth.part ? __builtin_ctzll(link->growth.part) : 0;
  return (uint64_t)(uintptr_t)link->growth.reason << 7 | lowest << 1 | link->is_second_half;
}

static void put_relation(mf_relation relation, bool opens, mf_text cause, mf_buffer *out) {
  if (!relation.verb)
    mf_putf(out, opens ? "because of %.*s" : "which is so because of %.*s", MF_TEXT_ARGS(cause));
  else if (relation.cause_acts)
    mf_putf(out, opens ? "because %.*s %s it" : "which %.*s %s", MF_TEXT_ARGS(cause), relation.verb);
  else
    mf_putf(out, opens ? "because it %s %.*s" : "which %s %.*s", relation.verb, MF_TEXT_ARGS(cause));
}

// Whether the cause has something else than what it passes on.
static bool changes_subject(const mf_explainer *explainer, const mf_chain_link *link) {
  const mf_finding effect = finding_of(explainer, link->growth);
  const mf_finding cause = finding_of(explainer, link->behind);
  return effect.fact != cause.fact || effect.value != cause.value;
}

void mf_put_link(const mf_explainer *explainer, const mf_chain_link *link, bool opens, mf_text cause,
                 mf_buffer *out) {
  if (!mf_nodes_equal(link->effect, link->cause)) {
    put_relation(link->relation, opens, cause, out);
    if (!link->behind.reason || !changes_subject(explainer, link))
      return;
    mf_put(out, ", where ");
    mf_put_statement(explainer, finding_of(explainer, link->behind), out);
  } else if (link->behind.reason) {
    mf_put(out, opens ? "because " : "since ");
    mf_put_statement(explainer, finding_of(explainer, link->behind), out);
    mf_put(out, opens ? " here" : " there");
  }
}
