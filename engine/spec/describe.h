// What -describe and the language server say of an opcode: all that a spec can name.
#ifndef MF_SPEC_DESCRIBE_H
#define MF_SPEC_DESCRIBE_H

#include "mir/mir.h"

// Fails if there is no such opcode.
void mf_describe_opcode(const char *name, mf_target_options target, mf_buffer *out);
void mf_put_opcode_description(mf_buffer *out, const mf_subtarget *subtarget, mf_opcode opcode);

// Parts of that, none with a line feed. The pattern matches the opcode, and has a variable for each operand.
void mf_put_pattern_of_opcode(mf_buffer *out, mf_opcode opcode);
void mf_put_sources_of_opcode(mf_buffer *out, mf_opcode opcode);
// Such as "vgpr_32, tied to 0".
void mf_put_kind_of_operand(mf_buffer *out, const mf_subtarget *subtarget, mf_opcode opcode, unsigned index);

#endif
