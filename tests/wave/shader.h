// A shader while it is generated. Registers and blocks are their numbers in the text.
#ifndef MF_TESTS_WAVE_SHADER_H
#define MF_TESTS_WAVE_SHADER_H

#include "support/buffer.h"
#include "tests/harness/random.h"

// Steering variables are always defined, so conditions may read them; data may be undefined. A scalar or a
// mask belongs to the whole wave, so divergent code works on copies of its own.
enum { STEERING = 0, DATA = 2, SCALARS = 5, MASKS = 7, VARIABLE_COUNT = 9 };

typedef struct {
  unsigned regs[VARIABLE_COUNT];
} variables;

typedef struct {
  mf_buffer text;
  random_source random;
  bool is_ssa, sees_lanes, is_gfx10;
  unsigned wave_size;
  unsigned next_reg, next_block, block;
  unsigned buffer, image, sampler, per_lane, per_quad, per_wave; // arguments
  variables now;
  bool has_whole_quads; // nothing has turned a lane off so far
} shader;

// One line. In `format`, @ is the wave size; in wave32 alone, ~ is _lo and ^ is _xm0.
void emit(shader *s, const char *format, ...) MF_PRINTF(2, 3);
// An instruction with a new register for its result, which it returns.
unsigned define(shader *s, const char *class, const char *format, ...) MF_PRINTF(3, 4);
// The same, for the variable's next value.
void assign(shader *s, unsigned variable, const char *format, ...) MF_PRINTF(3, 4);
const char *class_of_variable(unsigned variable);

#define VGPR "vgpr_32"
#define SGPR "sreg_32"
#define MASK "sreg_@^_xexec"
#define VALU ", implicit $exec"
#define SALU ", implicit-def dead $scc"
#define STEERS ", implicit-def dead $exec, implicit-def dead $scc, implicit $exec"

// The register of a random variable from `first` up to `end`.
unsigned pick(shader *s, unsigned first, unsigned end);

// Each emits what computes it, and returns a lane mask.
unsigned divergent_condition(shader *s);
unsigned uniform_condition(shader *s);
void compare_scalars(shader *s);

void emit_statement(shader *s);
void emit_store(shader *s, unsigned reg);

#endif
