// Reading and printing MIR. A module is a file cut into its documents, with an index of its LLVM IR. It is
// not changed after it is read, so its functions can be read, edited and printed on separate threads.
// Nothing is copied: the source must outlive the module, and the module its functions.
#ifndef MF_MIR_MIR_H
#define MF_MIR_MIR_H

#include "ir/ir.h"
#include "support/buffer.h"

typedef struct mf_module mf_module;

// What the command line says of the target; each may be empty.
typedef struct {
  mf_text triple, cpu, features;
  bool allows_generic; // a function may name no processor, as with a triple; -march says so
} mf_target_options;

// Fails unless the triple is empty or one of amdgcn.
void mf_check_triple(mf_arena *arena, mf_text triple, mf_location location);
// Fails if the text is nothing but blanks and comments.
void mf_refuse_empty(mf_reporter *reporter, const mf_source *source);
// Fails if a text that was given as IR looks like something else, such as source code.
void mf_refuse_as_ir(mf_reporter *reporter, const mf_source *source);
// Fails if a text that was given as a spec starts as MIR or Markdown does.
void mf_refuse_as_spec(mf_reporter *reporter, const mf_source *source);

typedef struct {
  bool simplify;                     // leave out what a reader can work out, as llc's -simplify-mir does
  bool for_llc;                      // spell everything so that llc reads it back
  const mf_new_globals *new_globals; // for the head; may be NULL
  // If set, what it puts follows the block's label or the instruction as a comment, on the same line.
  void (*comment)(void *data, mf_block block, mf_inst inst, mf_buffer *out);
  void *data;
} mf_print_options;

mf_module *mf_read_module(mf_arena *arena, const mf_source *source, mf_target_options target);
uint32_t mf_function_count(const mf_module *module);
// The size of its text, for sharing out work.
uint32_t mf_function_size(const mf_module *module, uint32_t index);
mf_function *mf_read_function(mf_arena *arena, const mf_module *module, uint32_t index);
// Applies mf_release_text to the function's text, which stays valid.
void mf_release_function_text(const mf_module *module, uint32_t index);

// Gives stack objects and probabilities the numbers that llc prints once it has read the file, so that a
// pass's output can be compared with llc's. Call it before any edit.
void mf_start_as_llc(mf_function *f);
// Likewise for the registers and blocks of a hand-written function, at any time.
void mf_number_as_llc(mf_function *f);

// A file is the head, each function in order, and the tail.
void mf_print_head(const mf_module *module, const mf_print_options *options, mf_buffer *out);
void mf_print_function(const mf_function *f, const mf_print_options *options, mf_buffer *out);
void mf_print_tail(const mf_module *module, const mf_print_options *options, mf_buffer *out);
// Some keys are first parsed when they are printed. This fails on a mistake in one, after which
// mf_print_function can fail only for lack of memory.
void mf_check_printable(const mf_function *f, const mf_print_options *options);

// Pieces, for messages and pictures. None ends in a newline, and a value comes without its flags.
void mf_print_inst(const mf_function *f, mf_inst inst, mf_buffer *out);
void mf_print_value(const mf_function *f, mf_value value, mf_buffer *out);
void mf_print_block_name(const mf_function *f, mf_block block, mf_buffer *out);

#endif
