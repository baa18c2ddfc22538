#include "spec/tree.h"

mf_term *mf_new_term(mf_arena *arena, mf_term term) {
  MF_EACH_PART (part, &term)
    if ((*part)->height >= term.height)
      term.height = (*part)->height + 1;
  mf_term *kept = mf_reallocate(arena, NULL, 0, sizeof term);
  *kept = term;
  if (term.kind == MF_TERM_LET || term.kind == MF_TERM_LOOP)
    term.variable->binder = kept;
  return kept;
}

mf_term *mf_constant_term(mf_arena *arena, mf_type type, mf_datum in_wave32, mf_datum in_wave64) {
  mf_datum *pair = MF_NEW(arena, mf_datum, 2);
  pair[0] = in_wave32;
  pair[1] = in_wave64;
  return MF_TERM(arena, CONSTANT, .type = type, .constant = pair);
}

mf_variable *mf_new_variable(mf_arena *arena, mf_type type) {
  mf_variable *variable = MF_NEW(arena, mf_variable, 1);
  variable->type = type;
  return variable;
}

mf_term *mf_variable_term(mf_arena *arena, mf_variable *variable) {
  return MF_TERM(arena, VARIABLE, .type = variable->type, .variable = variable);
}

mf_term *mf_chain_terms(mf_arena *arena, mf_term_kind kind, mf_term *const *terms, uint32_t count) {
  mf_type type = kind == MF_TERM_OR ? MF_TYPE(BOOL) : MF_TYPE(VOID);
  if (count < 2)
    return count ? terms[0] : mf_constant_term(arena, type, 0, 0);
  mf_term *a = mf_chain_terms(arena, kind, terms, count / 2);
  mf_term *b = mf_chain_terms(arena, kind, terms + count / 2, count - count / 2);
  return mf_new_term(arena, (mf_term){.kind = kind, .type = type, .location = a->location, .a = a, .b = b});
}

uint32_t mf_add_routine(mf_tree *tree, mf_tree_routine routine) {
  MF_PUSH(tree->arena, tree->routines, routine);
  return tree->routines.count - 1;
}

const mf_term *mf_value_behind(const mf_term *term) {
  for (;;) {
    const mf_term *binder = term->kind == MF_TERM_VARIABLE ? term->variable->binder : NULL;
    if (term->kind == MF_TERM_LET && term->b)
      term = term->b;
    else if (binder && binder->kind == MF_TERM_LET)
      term = binder->a;
    else
      return term;
  }
}

const mf_reference *mf_reference_at(const mf_tree *tree, const mf_source *source, uint32_t offset) {
  MF_EACH_ITEM (reference, tree->references)
    if (reference->at.source == source && offset - reference->at.offset < reference->at.length)
      return reference;
  return NULL;
}
