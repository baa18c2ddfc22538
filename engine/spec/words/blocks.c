// Words about blocks and places.
#include "analysis/cfg.h"
#include "spec/words/rows.h"

static const mf_block_data *block(const mf_question *q) { return mf_block_at(q->f, subject(q)); }

static mf_datum preds(mf_question *q) { return next_of(q, &block(q)->preds); }

static mf_datum succs(mf_question *q) {
  return q->cursor < block(q)->succs.count ? block(q)->succs.items[q->cursor++].block : 0;
}

static mf_datum live_ins(mf_question *q) {
  return q->cursor < block(q)->live_ins.count ? block(q)->live_ins.items[q->cursor++].reg : 0;
}

static mf_datum insts(mf_question *q) {
  return q->cursor = q->cursor ? mf_inst_at(q->f, (mf_inst)q->cursor)->next : block(q)->first;
}

static mf_datum terminators(mf_question *q) {
  return q->cursor ? insts(q) : (q->cursor = mf_before_terminators(q->f, subject(q)).before);
}

static mf_datum place(const mf_question *q, mf_place at) {
  return block(q)->is_erased ? 0 : mf_from_place(at);
}

static mf_datum first(mf_question *q) { return block(q)->first; }
static mf_datum last(mf_question *q) { return block(q)->last; }
static mf_datum prev(mf_question *q) { return block(q)->prev; }
static mf_datum next(mf_question *q) { return block(q)->next; }
static mf_datum start(mf_question *q) { return place(q, mf_block_start(q->f, subject(q))); }
static mf_datum after_phis(mf_question *q) { return place(q, mf_after_phis(q->f, subject(q))); }
static mf_datum before_terminators(mf_question *q) {
  return place(q, mf_before_terminators(q->f, subject(q)));
}
static mf_datum end(mf_question *q) { return place(q, mf_block_end(subject(q))); }
static mf_datum number(mf_question *q) { return mf_from_int(block(q)->number); }
static mf_datum reachable(mf_question *q) { return mf_is_reachable(q->f, subject(q)); }
static mf_datum dominator(mf_question *q) { return mf_immediate_dominator(q->f, subject(q)); }
static mf_datum post_dominator(mf_question *q) { return mf_immediate_post_dominator(q->f, subject(q)); }
static mf_datum dominates(mf_question *q) { return mf_dominates(q->f, subject(q), second(q)); }
static mf_datum post_dominates(mf_question *q) { return mf_post_dominates(q->f, subject(q), second(q)); }
static mf_datum loop(mf_question *q) { return mf_loop_header(q->f, subject(q)); }
static mf_datum outer_loop(mf_question *q) { return mf_outer_loop(q->f, subject(q)); }
static mf_datum loop_contains(mf_question *q) { return mf_loop_contains(q->f, subject(q), second(q)); }

static mf_datum block_of_place(mf_question *q) { return mf_to_place(q->subject).block; }
static mf_datum inst_after_place(mf_question *q) { return mf_to_place(q->subject).before; }

const mf_spec_word mf_block_words[] = {
    {"preds", {BLOCK}, BLOCK, EDGE(preds)},
    {"succs", {BLOCK}, BLOCK, EDGE(succs)},
    {"insts", {BLOCK}, INST, EDGE(insts)},
    {"terminators", {BLOCK}, INST, EDGE(terminators)},
    {"live_ins", {BLOCK}, REG, EDGE(live_ins)},
    {"first", {BLOCK}, INST, IS(first)},
    {"last", {BLOCK}, INST, IS(last)},
    {"prev", {BLOCK}, BLOCK, IS(prev)},
    {"next", {BLOCK}, BLOCK, IS(next)},
    {"start", {BLOCK}, PLACE, IS(start)},
    {"after_phis", {BLOCK}, PLACE, IS(after_phis)},
    {"before_terminators", {BLOCK}, PLACE, IS(before_terminators)},
    {"end", {BLOCK}, PLACE, IS(end)},
    {"number", {BLOCK}, INT, IS(number)},
    {"reachable", {BLOCK}, BOOL, IS(reachable)},
    {"dominator", {BLOCK}, BLOCK, IS(dominator)},
    {"post_dominator", {BLOCK}, BLOCK, IS(post_dominator)},
    {"dominates", {BLOCK, BLOCK}, BOOL, IS(dominates)},
    {"post_dominates", {BLOCK, BLOCK}, BOOL, IS(post_dominates)},
    {"loop", {BLOCK}, BLOCK, IS(loop)},
    {"outer_loop", {BLOCK}, BLOCK, IS(outer_loop)},
    {"loop_contains", {BLOCK, BLOCK}, BOOL, IS(loop_contains)},
    {"block", {PLACE}, BLOCK, IS(block_of_place)},
    {"next", {PLACE}, INST, IS(inst_after_place)},
    {0},
};
