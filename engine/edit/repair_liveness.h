// Keeps liveness flags (`killed`, `dead` and `undef`), live-in lists and the function's properties true after
// an edit. Committing a change does this; code that uses ir/mutate.h directly asks for it here.
#ifndef MF_EDIT_REPAIR_LIVENESS_H
#define MF_EDIT_REPAIR_LIVENESS_H

#include "ir/mutate.h"

// The value is now needed at the place: no read on the way there kills it, no definition that reaches it is
// dead, and the blocks in between list a physical register as a live-in.
void mf_extend_liveness(mf_function *f, mf_value value, mf_place place);

// For an operand that was just inserted, moved or altered, and for every operand of such an instruction.
void mf_repair_operand_liveness(mf_function *f, mf_operand operand);
void mf_repair_inst_liveness(mf_function *f, mf_inst inst);
// Only the properties, for a new instruction whose operands need no repair, or get it one by one.
void mf_update_properties(mf_function *f, mf_inst inst);

// For a definition that stood at the place. Its readers now get their value from further up, and a later
// write of a single part may have become the first.
void mf_repair_after_lost_def(mf_function *f, mf_value def, mf_place place);

#endif
