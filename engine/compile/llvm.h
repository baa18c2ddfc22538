// The programs of LLVM 22 that -compile runs. The arena owns what they print.
#ifndef MF_COMPILE_LLVM_H
#define MF_COMPILE_LLVM_H

#include "compile/tool.h"
#include "mir/mir.h"

typedef struct {
  mf_arena *arena;
  const char *llc;
  mf_command llc_options;
  mf_target_options target;
  bool is_triple_of_input; // llc would respell one that it is given, and the code shows that
} mf_llvm;

// Fails if there is none.
const char *mf_find_llc(mf_arena *arena);
// Fails unless it is the llc of LLVM 22.
void mf_check_llc(const mf_llvm *llvm);
// For the target, from standard input to standard output.
mf_command mf_llc_command(const mf_llvm *llvm);

// A failure becomes an error that quotes the program, and anything else that it says becomes a warning.
// `task` is such as "on kernel.ll".
mf_text mf_output_of(mf_arena *arena, mf_command command, mf_tool_result result, const char *task);

bool mf_is_bitcode(mf_text text);
// Takes the triple and the processor from the input, where `target` lacks them. Fails if they are still
// unknown, since llc would compile for the host or for no processor in particular, and say nothing.
void mf_choose_target(mf_llvm *llvm, const mf_source *input);
mf_text mf_link_object(const mf_llvm *llvm, mf_text object);

#endif
