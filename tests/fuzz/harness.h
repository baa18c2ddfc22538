// What the libFuzzer harnesses share. An input may be refused; it must not crash, leak or hang.
#ifndef MF_TESTS_FUZZ_HARNESS_H
#define MF_TESTS_FUZZ_HARNESS_H

#include "mir/mir.h"

// Each harness defines it. The arena, which holds the input, is freed afterwards.
void fuzz(mf_arena *arena, const mf_source *input);

// The processor that a seed's first lines name with -mcpu=, or gfx1100.
mf_target_options target_named_in(const mf_source *input);

#endif
