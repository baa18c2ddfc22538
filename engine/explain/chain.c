#include "explain/chain.h"

// What the growth added.
static mf_finding gain_of(const mf_speaker *speaker, const mf_reason *reason) {
  const mf_fact *fact = &mf_run_program_of(speaker->run)->facts[reason->result.fact];
  mf_datum value = reason->result.value;
  return (mf_finding){reason->result.fact,
                      {fact->node, reason->result.node},
                      mf_is_mask_type(fact->type) ? value & ~reason->before : value};
}

static mf_node anchor_of(const mf_speaker *speaker, const mf_reason *reason) {
  return mf_anchor_of(mf_run_program_of(speaker->run), reason->rule, reason->anchor);
}

static mf_link link_between(const mf_speaker *speaker, const mf_reason *reason, mf_node effect,
                            mf_node cause) {
  mf_link link = {.reason = reason, .effect = effect, .cause = cause};
  if (!mf_nodes_equal(effect, cause))
    link.relation = mf_relation_between(speaker->f, effect, cause);
  return link;
}

// From `effect` to the end of what the growth has to say.
static mf_link closing_link(const mf_speaker *speaker, const mf_reason *reason, mf_node effect) {
  const mf_reason *behind = mf_reason_behind(speaker->run, reason);
  mf_link link = link_between(speaker, reason, effect,
                              behind ? gain_of(speaker, behind).node : anchor_of(speaker, reason));
  link.behind = behind;
  link.is_last = !behind;
  return link;
}

static mf_link first_link(const mf_speaker *speaker, const mf_reason *reason) {
  if (!reason)
    return (mf_link){0};
  const mf_node effect = gain_of(speaker, reason).node;
  const mf_node anchor = anchor_of(speaker, reason);
  mf_link direct = closing_link(speaker, reason, effect);
  if (direct.relation.verb || mf_nodes_equal(effect, direct.cause) || mf_nodes_equal(anchor, effect) ||
      mf_nodes_equal(anchor, direct.cause))
    return direct;
  return link_between(speaker, reason, effect, anchor);
}

mf_link mf_take_first_link(const mf_speaker *speaker, mf_finding *finding, mf_finding *part) {
  const bool is_mask = mf_is_mask_type(mf_run_program_of(speaker->run)->facts[finding->fact].type);
  const mf_datum lowest = finding->value & -finding->value;
  const mf_reason *reason =
      mf_reason_for(speaker->run, finding->fact, finding->node.id, is_mask ? lowest : 0);
  *part = *finding;
  if (is_mask && reason)
    part->value &= gain_of(speaker, reason).value | lowest;
  finding->value &= ~part->value;
  return first_link(speaker, reason);
}

mf_link mf_next_link(const mf_speaker *speaker, const mf_link *link) {
  if (link->is_last || link->behind)
    return first_link(speaker, link->behind);
  mf_link rest = closing_link(speaker, link->reason, link->cause);
  rest.is_second_half = true;
  return rest;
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
static bool changes_subject(const mf_speaker *speaker, const mf_link *link) {
  const mf_finding effect = gain_of(speaker, link->reason);
  const mf_finding cause = gain_of(speaker, link->behind);
  return effect.fact != cause.fact || effect.value != cause.value;
}

void mf_put_link(const mf_speaker *speaker, const mf_link *link, bool opens, mf_text cause, mf_buffer *out) {
  if (!mf_nodes_equal(link->effect, link->cause)) {
    put_relation(link->relation, opens, cause, out);
    if (!link->behind || !changes_subject(speaker, link))
      return;
    mf_put(out, ", where ");
    mf_put_statement(speaker, gain_of(speaker, link->behind), out);
  } else if (link->behind) {
    mf_put(out, opens ? "because " : "since ");
    mf_put_statement(speaker, gain_of(speaker, link->behind), out);
    mf_put(out, opens ? " here" : " there");
  } else
    mf_put(out, opens ? "because a rule says so of it" : "of which a rule says so");
}
