// llc, the assembler and the linker of LLVM 22, set up for one target. The arena owns what they print.
// A failure becomes an error that quotes the program, and anything else that it says becomes a warning.
#ifndef MF_COMPILE_LLVM_H
#define MF_COMPILE_LLVM_H

#include "compile/route.h"
#include "mir/mir.h"

// A run of llc that goes on while other work is done.
typedef struct {
  mf_tool tool;
  const mf_source *input;
} mf_llc_run;

// Set the first four fields, with the rest zero, and call mf_open_llvm.
typedef struct {
  mf_arena *arena;
  const char *llc; // NULL to look for it
  mf_command llc_options;
  mf_target_options target;

  mf_llc_passes passes;
  mf_tool foreground;
} mf_llvm;

// Finds llc, checks its version and asks for its passes.
void mf_open_llvm(mf_llvm *llvm);

const mf_source *mf_run_llc(mf_llvm *llvm, mf_leg leg, const mf_source *input);
// The same in two halves, for a second opinion, whose warnings are dropped.
void mf_start_llc(mf_llvm *llvm, mf_llc_run *run, mf_leg leg, const mf_source *input);
const mf_source *mf_finish_llc(mf_llvm *llvm, mf_llc_run *run);

const mf_source *mf_assemble(mf_llvm *llvm, mf_text assembly);
const mf_source *mf_link_object(mf_llvm *llvm, mf_text object);

#endif
