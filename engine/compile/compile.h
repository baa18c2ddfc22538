// -compile: one run of llc with the plugin in it, and one of the linker for a code object. The arena owns the
// result.
#ifndef MF_COMPILE_COMPILE_H
#define MF_COMPILE_COMPILE_H

#include "compile/llvm.h"

typedef enum { MF_TO_ASSEMBLY, MF_TO_OBJECT, MF_TO_CODE_OBJECT, MF_TO_MIR } mf_product;

typedef struct {
  mf_llvm llvm;
  const char *plugin;
  mf_command plugin_options;
  const mf_source *input;
  const char *path; // of a file that holds just the input, or NULL
  bool is_mir;
  mf_product product;
} mf_compilation;

typedef struct {
  mf_text code;          // MIR comes as llc prints it
  mf_text clause_counts; // with -compare among the plugin's options
} mf_compiled;

// Several threads may call it at once, each with an arena of its own.
mf_compiled mf_compile(const mf_compilation *job, mf_buffer *log);

#endif
