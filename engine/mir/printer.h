// What the files that print a function share.
#ifndef MF_MIR_PRINTER_H
#define MF_MIR_PRINTER_H

#include "mir/envelope.h"
#include "support/file.h"

void mf_put_reg(const mf_function *f, mf_reg reg, mf_buffer *out);
mf_text mf_class_or_bank(const mf_function *f, mf_reg vreg);
void mf_put_inst(const mf_function *f, mf_inst inst, bool for_llc, mf_buffer *out);
// Whether it is a debug instruction that llc would refuse, for naming metadata that the file does not hold.
bool mf_is_lost_debug(const mf_function *f, mf_inst inst);
void mf_put_stack_object(mf_buffer *out, const mf_stack_object *object);
// Puts the new numbers of stack objects into the tree of a key.
void mf_follow_stack_ids(const mf_function *f, mf_key key, mf_yaml *root);
// Marks as dropped the keys that say what a reader assumes.
void mf_drop_defaults(mf_yaml *node);
// The lines after "body: |".
void mf_put_body(const mf_function *f, const mf_print_options *options, mf_buffer *out);

// Called between lines. Spellings are views of the input, so printing them has brought some of it back.
static inline void mf_drain_function_text(const mf_function *f, mf_buffer *out) {
  if (mf_drain_if_full(out))
    mf_release_text(f->envelope->module->source, f->envelope->module->source->text);
}

#endif
