// What specs ask about register pressure. It is measured when first asked for, and again after an edit.
#ifndef MF_SOLVER_PRESSURE_H
#define MF_SOLVER_PRESSURE_H

#include "solver/state.h"

// In registers, of all those banks together. Each is none where liveness is too costly to compute.
mf_datum mf_registers_at(mf_run *run, mf_place place, unsigned banks);
mf_datum mf_registers_during(mf_run *run, mf_inst inst, unsigned banks);
mf_lanes mf_live_lanes(mf_run *run, mf_reg reg, mf_place place);
// Fills the list, and gives a cursor for mf_next_listed.
mf_cursor mf_start_live_regs(mf_run *run, mf_place place, mf_ids *list);

mf_datum mf_occupancy(mf_run *run, int64_t sgprs, int64_t vgprs, int64_t agprs);
// The most that the allocator may use.
mf_datum mf_register_limit(mf_run *run, unsigned banks);

#endif
