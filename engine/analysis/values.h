// Questions about one register at one place, which stay true and cheap while the function is edited: a
// pass may edit and ask at every instruction, and still take about linear time.
//
// `value` names a virtual register or a part of one, or a physical register. A call's mask writes every
// register that it does not preserve. Debug instructions are never seen. A virtual register with one
// definition is taken to be read only after it, as the verifier demands.
//
// Definitions and readers are those of any lane of the wave: a masked write (analysis/active_lanes.h) lets
// the value before it through. Liveness is LLVM's, for which every write is whole.
#ifndef MF_ANALYSIS_VALUES_H
#define MF_ANALYSIS_VALUES_H

#include "analysis/accesses.h"

// The one definition that gives all of its lanes on every path to the place, or none.
mf_operand mf_sole_definition(mf_function *f, mf_value value, mf_place place);
// The same, though the wave's masked lanes may hold an older value.
mf_operand mf_last_definition(mf_function *f, mf_value value, mf_place place);
// Whether a last definition is the sole one, since it runs for each lane that is on at the place.
bool mf_writes_all_lanes_for(mf_function *f, mf_operand def, mf_place place);
// The sole definition of what the operand reads, unless that is in a bundle.
mf_operand mf_whole_input(mf_function *f, mf_operand use);
// The one operand that reads what this definition writes, or none.
mf_operand mf_sole_reader(mf_function *f, mf_operand def);
bool mf_has_reader(mf_function *f, mf_operand def);
// Whether a read that the definition may reach passes the test.
bool mf_has_such_reader(mf_function *f, mf_operand def, bool (*test)(const void *data, mf_operand use),
                        const void *data);
// Append each definition that may reach the read, and each read that the definition may reach, once.
void mf_collect_inputs(mf_function *f, mf_operand use, mf_arena *arena, mf_ids *defs);
void mf_collect_readers(mf_function *f, mf_operand def, mf_arena *arena, mf_ids *uses);

// Whether something may read it, after the place, before it is written again.
bool mf_is_live(mf_function *f, mf_value value, mf_place place);
// The same, or a masked lane may.
bool mf_is_live_in_any_lane(mf_function *f, mf_value value, mf_place place);
// As mf_is_live, for some of the track's lanes.
bool mf_is_track_live(mf_function *f, mf_track track, mf_lanes lanes, mf_place place);
// The lanes of a physical track that the block lists among its live-ins.
mf_lanes mf_listed_lanes(const mf_function *f, mf_block block, mf_track track);
// Whether it holds the same bits at both places, whenever control passes from one to the other. Either may
// come first, but one must dominate the other.
bool mf_holds_same_value(mf_function *f, mf_value value, mf_place a, mf_place b);

#endif
