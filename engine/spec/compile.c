#include "spec/lower/lower.h"

const char *mf_program_name(const mf_program *program) { return mf_program_text(program, program->name); }

const char *mf_program_summary(const mf_program *program) {
  return mf_program_text(program, program->summary);
}

const mf_program *mf_compile_spec(mf_arena *arena, const mf_source *source, mf_importer importer) {
  mf_arena *scratch = mf_arena_child(arena);
  mf_tree *tree = mf_check_spec(scratch, source, importer);
  const mf_program *program = tree->mistakes ? NULL : mf_lower(mf_plan_spec(tree), arena);
  mf_arena_free(scratch);
  if (!program)
    mf_give_up(mf_arena_reporter(arena));
  return program;
}
