// From the command line to the passes of a compilation and their places in LLVM's pipeline. mirflow works
// them out to find mistakes before it starts LLVM, and the plugin does so again to run them. The arena owns
// the result.
#ifndef MF_CLI_PLACING_H
#define MF_CLI_PLACING_H

#include "cli/setup.h"
#include "compile/places.h"

typedef struct {
  mf_pipeline *placed; // the passes that run inside LLVM
  mf_places places;
  mf_pipeline *unplaced; // those that have no place, and run on MIR input as it is
  mf_pipeline *watched;  // the one of the two that the views follow
} mf_our_passes;

mf_our_passes *mf_place_passes(mf_arena *arena, const mf_options *options);

#endif
