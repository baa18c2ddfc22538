// Where our passes run among LLVM's. LLVM makes its pipeline known one pass at a time. A walk follows it, and
// decides at each pass whether that stays, and which of ours to add beside it. The arena owns everything.
#ifndef MF_COMPILE_PLACES_H
#define MF_COMPILE_PLACES_H

#include "support/map.h"

enum { MF_EVERY_RUN = -1 };

typedef enum { MF_BEFORE_PASS, MF_INSTEAD_OF_PASS, MF_AFTER_PASS, MF_SIDE_COUNT } mf_side;

// Such as "before the second run of dead-mi-elimination".
typedef struct {
  mf_side side;
  mf_text pass; // empty for no place at all
  int run;      // from 0
} mf_point;

// `name` is "PASS", or "PASS,N" for a later run of it, as for llc.
mf_point mf_point_at(mf_arena *arena, mf_side side, const char *name);

typedef struct {
  mf_point point;
  uint32_t pass; // its index in our pipeline
  // Where the file of -improve asks for it, if it does. Then the pass is skipped if this compilation lacks
  // the place, as a lower level of optimisation may, or if the place lies outside the start and the stop.
  mf_location origin;
} mf_placement;

typedef struct {
  MF_VECTOR(mf_placement) placements; // at one point, they run in this order
  mf_point start, stop;               // of MIR input, and of MIR output
} mf_places;

// The virtual registers that LLVM can still allocate.
typedef enum { MF_ANY_NEW_REGS, MF_NEW_VECTOR_REGS, MF_NO_NEW_REGS } mf_new_regs;

// The passes of ours that run together, on one side of one pass of LLVM.
typedef struct mf_pass_site {
  mf_point point;
  mf_ids passes;
  mf_new_regs new_regs;
} mf_pass_site;

// What becomes of one pass of LLVM, and what of ours runs beside it.
typedef struct {
  const mf_pass_site *sites[MF_SIDE_COUNT]; // NULL where nothing runs
  bool is_before_start;                     // MIR input has been through this pass
  bool starts_here;                         // it is the first pass that MIR input has not been through
  bool is_left_out;                         // it is replaced, or comes after the stop
} mf_pass_decision;

// Set the first two fields, with the rest zero.
typedef struct {
  mf_arena *arena;
  const mf_places *places;
  mf_names met; // the machine passes so far
  mf_ids run_counts, placement_counts;
  mf_point passed_over; // after the last pass before the start: the same place as before the first one
  uint32_t allocators;
  bool is_allocating, is_past_start, has_started, has_stopped;
} mf_pass_walk;

// For each pass of LLVM in turn, by its name on llc's command line. It may have none.
mf_pass_decision mf_meet_pass(mf_pass_walk *walk, mf_text name);
// Fails unless every place was met on the way. A place of -improve need only name a pass that LLVM has.
void mf_end_walk(const mf_pass_walk *walk, bool (*is_pass_of_llvm)(const char *name));

#endif
