// What llc's assembly tells a loader about each function, set against the same from an unbroken run of llc.
#ifndef MF_COMPILE_ABI_H
#define MF_COMPILE_ABI_H

#include "support/buffer.h"

// Fails if a field of a kernel descriptor, of the metadata or of a shader's set-up differs. Register counts,
// scratch and code size may.
void mf_check_abi(mf_arena *arena, mf_text assembly, mf_text reference);

// Puts the assembly with the spill counts of a reference that allocated the same registers. MIR has no place
// for them, so llc reports none when it resumes after register allocation.
void mf_restore_spill_counts(mf_text assembly, mf_text reference, mf_buffer *out);

uint32_t mf_count_assembled_functions(mf_text assembly);

#endif
