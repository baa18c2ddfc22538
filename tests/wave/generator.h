// Seeded random pixel shaders, with nested divergent and uniform branches, loops, kills, samples and stores.
// Every one ends, and nothing that is undefined steers it. The arena owns the text.
#ifndef MF_TESTS_WAVE_GENERATOR_H
#define MF_TESTS_WAVE_GENERATOR_H

#include "support/arena.h"

// $vgpr0 differs from lane to lane, $vgpr1 from quad to quad, and $sgpr0 and $sgpr1 from wave to wave. $sgpr4
// to $sgpr7 describe a buffer in which each lane has so many words of its own.
enum { SLOT_COUNT = 4 };

typedef enum {
  PLAIN_SHADER,
  SSA_SHADER,
  // Not in SSA form. It also masks lanes without a branch, and has results that depend on which lanes are on,
  // so whole quad mode would change what it stores.
  LANE_SHADER,
} shader_style;

// A whole MIR file, which names its processor and wave size. In SSA form it is what instruction selection
// leaves, with copies from VGPRs to SGPRs; otherwise each variable is one register that is written many
// times.
const char *generate_shader(mf_arena *arena, uint64_t seed, shader_style style);

#endif
