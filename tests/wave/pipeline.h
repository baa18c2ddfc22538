// A random shader on its way through passes and edits, with the form that it had at the start. The fixture's
// arena owns everything.
#ifndef MF_TESTS_WAVE_PIPELINE_H
#define MF_TESTS_WAVE_PIPELINE_H

#include "tests/harness/fixture.h"
#include "tests/wave/generator.h"

enum { QUICK_SEEDS = 200, LAUNCHES = 3 };

typedef struct {
  uint64_t seed;
  const char *text, *passes;
  const char *spec; // runs after the passes, if there is one
  bool is_wqm_placed;
  const mf_function *start;
} shader_run;

shader_run start_shader_run(uint64_t seed, shader_style style);
// The shader as it now is, without PHIs.
mf_function *without_phis(const shader_run *run);
// Later passes run on this function.
void replace_shader(shader_run *run, const mf_function *f);

// NULL if the shader still stores what it did at the start.
const char *find_fault(const shader_run *run);
// Ends the test, and shows the input as a file for mirflow, if the output does not verify or has a fault. A
// spec's faults are left for the caller to find.
void run_passes(shader_run *run, const char *passes);

// The quick seeds, or those of MIRFLOW_WAVE_SEEDS=FIRST-LAST.
void try_seeds(void (*try_seed)(uint64_t seed));

#endif
