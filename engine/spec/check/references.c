// Records what each name refers to, for the language server.
#include "spec/check/checker.h"

void mf_add_reference(mf_checker *c, const mf_syntax *named, mf_reference reference) {
  if (!c->keeps_references)
    return;
  reference.at = mf_name_location(named);
  reference.symbol_count = c->tree->symbols.count;
  reference.scope = c->locals ? c->locals->reference : 0;
  if (reference.symbol)
    reference.declared = mf_name_location(reference.symbol->syntax);
  MF_PUSH(c->arena, c->tree->references, reference);
}

void mf_refer(mf_checker *c, const mf_syntax *named, const mf_symbol *symbol, mf_type type) {
  mf_add_reference(c, named, (mf_reference){.symbol = symbol, .type = type});
}

const char *mf_refer_to_choices(mf_checker *c, const mf_syntax *named, mf_pieces choices) {
  mf_add_reference(c, named, (mf_reference){MF_REFERS_TO_CHOICE, .type = MF_TYPE(WRONG), .choices = choices});
  mf_suggestion suggestion = {.typed = named->name};
  MF_EACH_ITEM (choice, choices)
    if (!mf_text_equal(*choice, named->name))
      mf_suggest(&suggestion, *choice);
  return mf_suggestion_hint(&suggestion, c->arena);
}

mf_pieces mf_names_of_kind(const mf_checker *c, mf_symbol_kind kind) {
  mf_pieces names = {0};
  MF_EACH_ITEM (latest, c->tree->symbols)
    for (const mf_symbol *symbol = *latest; symbol; symbol = symbol->namesake)
      if (symbol->kind == kind)
        MF_PUSH(c->arena, names, symbol->syntax->name);
  return names;
}
