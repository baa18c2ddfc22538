// The last stage: turns a planned tree into the tables of spec/program.h.
#ifndef MF_SPEC_LOWER_LOWER_H
#define MF_SPEC_LOWER_LOWER_H

#include "spec/plan/plan.h"

// The program lives in the arena, and needs neither the tree nor its sources.
const mf_program *mf_lower(const mf_plan *plan, mf_arena *arena);

#endif
