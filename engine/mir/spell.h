// The keywords of MIR, and llc's spelling of what can be written in several ways, for reader and printer.
#ifndef MF_MIR_SPELL_H
#define MF_MIR_SPELL_H

#include "ir/ir.h"
#include "support/buffer.h"
#include "support/scan.h"

// Lists of words hold no pointers, so that they cost nothing at start-up. An empty word ends each.
typedef char mf_word[32];

extern const mf_word mf_inst_flag_words[]; // by mf_inst_flag

// Its index, or -1.
int mf_find_word(const mf_word *words, mf_text text);

// llc prints the host address of a node that its IR no longer refers to.
static inline bool mf_is_lost_metadata(mf_text text) { return mf_text_find(text, "<0x"); }

// Whether it is one of the letters and then digits, as s32 is.
bool mf_is_sized_word(mf_text word, const char *letters);
// Whether it can stand after "bb.0." or "%stack.0.", where quotes cannot.
bool mf_is_bare_name(mf_text name);
// A bare name that starts with a letter or an underscore, which YAML takes without quotes.
bool mf_is_plain_word(mf_text name);
// An IR name or a symbol, without its sigil, in quotes if it needs them.
void mf_put_ir_name(mf_buffer *out, mf_text plain);
void mf_put_offset(mf_buffer *out, int64_t offset);
// The number of "i32 4294967295", for a width of at most 128, and of "float 1.0".
void mf_put_typed_integer(mf_buffer *out, uint64_t width, mf_text decimal);
void mf_put_typed_float(mf_buffer *out, mf_text type, mf_text number);

// The operand of S_DELAY_ALU, as in .id0_VALU_DEP_1. Reading gives -1 for any other text.
void mf_put_delay(mf_buffer *out, int64_t imm);
int64_t mf_read_delay(mf_text text);

// The comments on the operands of inline assembly that say what their bits mean.
void mf_put_asm_effects(mf_buffer *out, int64_t bits);
void mf_put_asm_group(mf_buffer *out, int64_t bits);

#endif
