// Lowers a loop. It goes element by element, and counts its steps if its plan has something better for a long
// one:
//
//         sum = what the fold starts with
//         cursor = start of the edge at the source           none: to end
//   next: element = step of the cursor                       none: to finished
//         is_short(cursor)                                   no: to long
//   body: fold the body's value into sum, and go to next, or to finished if the sum is final
//   long: sum = the summary's, and go to end; or what is remembered, and to end, or else back to body
//   finished: remember sum, if the loop was long
//   end:
#include "spec/lower/assembler.h"
#include "spec/plan/plan.h"

typedef struct {
  mf_assembler *as;
  const mf_term *term;
  mf_slot source, cursor, sum;
  mf_label next, finished, end;
} loop;

static void keep_premises(const loop *l) {
  if (l->term->plan->reads_facts)
    MF_EMIT(l->as, keep_premises, .a = l->cursor);
}

// Goes on at `next` or `finished`.
static void fold_body(const loop *l) {
  mf_assembler *as = l->as;
  const mf_term *term = l->term;
  if (!l->sum || term->fold == MF_FOLD_ALL) {
    mf_label failed = l->sum ? mf_new_label(as) : l->next;
    mf_lower_test(as, term->b, failed);
    MF_EMIT(as, jump, .otherwise = l->next);
    if (l->sum)
      mf_emit_cold_path(as, failed,
                        (mf_instruction){MF_DO_copy, l->sum, MF_NONE_SLOT, .otherwise = l->finished});
    return;
  }
  mf_slot value = mf_lower_value(as, term->b, l->next);
  switch (term->fold) {
  case MF_FOLD_JOIN:
    if (term->plan->reads_facts) {
      mf_label grows = mf_new_label(as);
      MF_EMIT(as, includes, .k = term->type.shape, .a = l->sum, .b = value, .otherwise = grows);
      MF_EMIT(as, jump, .otherwise = l->next);
      mf_place_label(as, grows);
    }
    keep_premises(l);
    MF_EMIT(as, join, .result = l->sum, .k = term->type.shape, .a = l->sum, .b = value);
    if (term->type.shape)
      MF_EMIT(as, is_many, .a = l->sum, .otherwise = l->next);
    MF_EMIT(as, jump, .otherwise = term->type.shape ? l->finished : l->next);
    break;
  case MF_FOLD_COUNT:
    keep_premises(l);
    MF_EMIT(as, add_counts, .result = l->sum, .a = l->sum, .b = value);
    if (term->k)
      MF_EMIT(as, is_below, .k = term->k, .a = l->sum, .otherwise = l->finished);
    MF_EMIT(as, jump, .otherwise = l->next);
    break;
  case MF_FOLD_BEST:
    keep_premises(l);
    MF_EMIT(as, better_ranked, .result = l->sum, .a = l->sum, .b = value);
    MF_EMIT(as, jump, .otherwise = l->next);
    break;
  case MF_FOLD_LAST:
    keep_premises(l);
    MF_EMIT(as, copy, .result = l->sum, .a = value, .otherwise = l->next);
    break;
  default: MF_EMIT(as, copy, .result = l->sum, .a = value, .otherwise = l->finished); break;
  }
}

static void hand_to_summary(const loop *l) {
  MF_EACH_ITEM (variable, l->term->plan->captured)
    MF_EMIT(l->as, push_argument, .a = (*variable)->slot);
  MF_EMIT(l->as, summarize, .result = l->sum, .k = l->term->plan->number, .a = l->source);
  mf_place_label(l->as, l->finished);
}

static void use_memo(const loop *l, mf_label body, mf_slot premises) {
  mf_assembler *as = l->as;
  MF_EMIT(as, recall, .k = l->term->plan->number, .a = l->source, .otherwise = body);
  MF_EMIT(as, recalled, .result = l->sum);
  MF_EMIT(as, jump, .otherwise = l->end);
  mf_place_label(as, l->finished);
  MF_EMIT(as, was_long, .a = l->cursor, .otherwise = l->end);
  MF_EMIT(as, remember, .k = l->term->plan->number, .a = l->source, .b = l->sum, .c = premises);
}

mf_slot mf_lower_loop(mf_assembler *as, const mf_term *term) {
  static const mf_datum truth = true;
  const mf_term_plan *plan = term->plan;
  loop l = {as, term, .cursor = mf_new_slot(as, MF_AS_CURSOR), .finished = mf_new_label(as),
            .end = mf_new_label(as)};
  if (term->type.base) {
    l.sum = mf_new_slot(as, mf_storage_of(term->type));
    MF_EMIT(as, constant, .result = l.sum, .k = term->fold == MF_FOLD_ALL ? mf_add_constant(as, &truth) : 0);
  }
  l.source = mf_lower_value(as, term->a, l.end);
  mf_slot premises = plan->strategy == MF_IS_MEMOIZED && plan->reads_facts
                         ? mf_compute(as, (mf_instruction){MF_DO_premise_count, .k = 0}, MF_AS_DATUM)
                         : MF_NONE_SLOT;
  mf_emit(as, (mf_instruction){term->operation, l.cursor, l.source, .k = plan->edge_detail});

  l.next = mf_label_here(as);
  if (plan->reads_facts && term->fold != MF_FOLD_ALL)
    MF_EMIT(as, drop_premises, .a = l.cursor);
  term->variable->slot = mf_compute(as,
                                    (mf_instruction){mf_step_of_edge(term->operation), .a = l.cursor,
                                                     .k = plan->edge_detail, .otherwise = l.finished},
                                    mf_storage_of(term->variable->type));
  mf_label is_long = mf_new_label(as);
  if (plan->strategy != MF_GOES_ON)
    MF_EMIT(as, is_short, .a = l.cursor, .otherwise = is_long);
  mf_label body = mf_label_here(as);
  fold_body(&l);

  mf_place_label(as, is_long);
  if (plan->strategy == MF_IS_SUMMARIZED)
    hand_to_summary(&l);
  else if (plan->strategy == MF_IS_MEMOIZED)
    use_memo(&l, body, premises);
  else
    mf_place_label(as, l.finished);
  mf_place_label(as, l.end);
  return l.sum;
}
