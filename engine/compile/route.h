// llc's list of machine passes, and the options that make it run any stretch of that list.
// A position is the gap before the pass of that index. The arena owns the list.
#ifndef MF_COMPILE_ROUTE_H
#define MF_COMPILE_ROUTE_H

#include "compile/tool.h"

// From the end of instruction selection on, without analyses.
typedef MF_VECTOR(mf_text) mf_llc_passes;

// The position of IR, before the list.
enum { MF_BEFORE_SELECTION = -1 };

// One run of llc. A leg that ends past the last pass gives assembly, and an empty one just reprints MIR.
typedef struct {
  int from, to;
} mf_leg;

// From what -debug-pass=Arguments prints for a whole compilation.
mf_llc_passes mf_parse_llc_passes(mf_arena *arena, mf_text printed);

// "NAME", or "NAME,N" for a later run of that pass, counted from 0 as by llc. Fails if there is none.
int mf_find_llc_pass(mf_arena *arena, mf_llc_passes passes, mf_text name);

// Fails where llc holds state that MIR cannot: inside register allocation, and after the last pass.
void mf_check_resumable(mf_arena *arena, mf_llc_passes passes, int position);
bool mf_is_after_allocation(mf_llc_passes passes, int position);

// The longest leg towards `to` that one run of llc can make.
mf_leg mf_next_leg(mf_llc_passes passes, int from, int to);
void mf_add_leg_options(mf_arena *arena, mf_llc_passes passes, mf_leg leg, mf_command *command);
// Fails unless what -debug-pass=Arguments printed shows the leg's passes, each once and in order.
void mf_check_leg(mf_arena *arena, mf_llc_passes passes, mf_leg leg, mf_text printed);

#endif
