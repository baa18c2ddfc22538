// MIR does not hold all that llc knows of a function. This adds what makes llc work the rest out again.
#ifndef MF_COMPILE_RESTORE_H
#define MF_COMPILE_RESTORE_H

#include "support/buffer.h"

// `mir` is a file just as llc printed it.
void mf_restore_state(mf_text mir, mf_buffer *out);

// The name of a callable function that realigns its stack, or an empty text. Once the prologue is written,
// nothing tells llc to count the room that this takes.
mf_text mf_find_realigned_function(mf_text mir);

uint32_t mf_count_machine_functions(mf_text mir);

#endif
