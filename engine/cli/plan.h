// From the command line to the passes of a compilation and their places. mirflow makes the plan to check it,
// and the plugin makes it again to follow it. The arena owns it.
#ifndef MF_CLI_PLAN_H
#define MF_CLI_PLAN_H

#include "cli/setup.h"
#include "compile/places.h"

typedef struct {
  mf_pipeline *placed; // the passes that run inside LLVM
  mf_places places;
  mf_pipeline *loose;   // those that have no place, and run on MIR input as it is
  mf_pipeline *watched; // the one of the two that the views follow
} mf_pass_plan;

mf_pass_plan *mf_plan_passes(mf_arena *arena, const mf_options *options);

#endif
