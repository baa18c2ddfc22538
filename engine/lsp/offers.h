// The lists of names that completion offers. completion.c decides which of them fit at the cursor.
#ifndef MF_LSP_OFFERS_H
#define MF_LSP_OFFERS_H

#include "lsp/descriptions.h"
#include "lsp/unfinished.h"

// It stands at the cursor while the spec is checked.
#define MF_PLACEHOLDER "_being_typed"

typedef struct {
  const mf_question *question;
  mf_arena *arena;
  mf_text word;   // around the cursor
  mf_text typed;  // its part before the cursor
  mf_text before; // what precedes it on its line, without the indentation
  mf_expected expected;
  mf_checked spec;
  mf_manual manual;
  mf_names offered;
  MF_VECTOR(mf_description) items;
  bool is_incomplete;
} mf_completion;

void mf_offer_keywords(mf_completion *c);
void mf_offer_imports(mf_completion *c);
void mf_offer_conventions(mf_completion *c);
// Only those that start with what is typed.
void mf_offer_target_names(mf_completion *c, mf_name_space space);
// With no opcode, the names of all operands. In the place of the first source, also all sources at once.
void mf_offer_operands(mf_completion *c, mf_opcode opcode, bool is_first);
void mf_offer_mir_flags(mf_completion *c, bool may_start_line);

// The place is what the checker made of the placeholder.
void mf_offer_variables(mf_completion *c, const mf_reference *place);
void mf_offer_members(mf_completion *c, const mf_reference *place);
void mf_offer_values(mf_completion *c, const mf_reference *place);
void mf_offer_actions(mf_completion *c, const mf_reference *place);
void mf_offer_types(mf_completion *c, const mf_reference *place);
void mf_offer_choices(mf_completion *c, const mf_reference *place);

#endif
