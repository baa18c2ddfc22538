// Compiles a spec to the tables that the solver runs, in three stages: check/, plan/ and lower/.
#ifndef MF_SPEC_COMPILE_H
#define MF_SPEC_COMPILE_H

#include "support/buffer.h"

// Finds the file that `import name` means in `importer`, or gives NULL. The same file gives the same source.
typedef struct {
  const mf_source *(*find)(void *data, const mf_source *importer, mf_text name);
  void *data;
} mf_importer;

// Reports every mistake, and then fails. The program lives in the arena, and needs its sources no longer.
const mf_program *mf_compile_spec(mf_arena *arena, const mf_source *source, mf_importer importer);

// What its `pass` line says; "" for a spec that is only imported.
const char *mf_program_name(const mf_program *program);
const char *mf_program_summary(const mf_program *program);

// C source that defines `const mf_program symbol`, to follow an include of spec/program.h.
void mf_emit_c(const mf_program *program, const char *symbol, mf_buffer *out);

#endif
