// Checks the declarations that nothing uses, so that a spec that is only imported has its mistakes found too.
// What an import offers and this spec leaves unused is checked when that file itself is compiled.
#include "spec/check/checker.h"

// Nothing runs them, so their rules are dropped again.
static void check_shared_clauses(mf_checker *c, const mf_syntax *clauses) {
  uint32_t rule_count = c->tree->rules.count;
  uint32_t routine_count = c->tree->routines.count;
  c->is_solving = false;
  c->is_transferring = c->fires_all = c->has_open_bundles = true;
  mf_check_clauses(c, clauses, false);
  c->is_transferring = c->fires_all = false;
  c->tree->rules.count = rule_count;
  c->tree->routines.count = routine_count;
}

// It may be meant for a solve, for a clause or for a `let` step, so it may do what any of those may.
static void check_def_or_action(mf_checker *c, mf_symbol *symbol) {
  mf_variables parameters = {0};
  c->here = symbol->syntax->location;
  c->rule = (mf_rule_context){.anchor = mf_new_parameter(c, &parameters, MF_TYPE(INST))};
  c->may_create = c->is_solving = c->is_checking_unused = c->has_open_bundles = true;
  c->first_growing_fact = c->tree->facts.count;
  mf_expand(c, symbol, mf_new_parameters(c, symbol->syntax->parameters, &parameters), symbol->syntax);
}

void mf_check_unused(mf_checker *c, const mf_source *source) {
  for (uint32_t n = 0; n < c->tree->symbols.count; n++)
    for (mf_symbol *symbol = c->tree->symbols.items[n]; symbol; symbol = symbol->namesake) {
      if (symbol->is_used || symbol->syntax->location.source != source)
        continue;
      if (symbol->kind == MF_SYMBOL_SHARED)
        check_shared_clauses(c, symbol->syntax->items);
      else if (symbol->kind <= MF_SYMBOL_ACTION)
        check_def_or_action(c, symbol);
    }
}
