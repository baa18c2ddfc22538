// The spec compiler, which may import the shipped specs, and the writing of its tables as C.
#include "driver/specs.h"
#include "tests/fuzz/harness.h"

void fuzz(mf_arena *arena, const mf_source *input) {
  mf_spec_finder finder = {.arena = arena};
  mf_buffer tables = {.arena = arena};
  mf_emit_c(mf_load_spec(&finder, input), "program", &tables);
}
